// VexRiscv as RV32IMC with the ports of LiteX's `imac` core. Expanding compressed instructions gets
// a pipeline stage of its own, which is what lets it run at 100 MHz on an Artix-7.
package r5soc

import spinal.core._
import spinal.lib._
import vexriscv._
import vexriscv.ip.{DataCacheConfig, InstructionCacheConfig}
import vexriscv.plugin.CsrAccess.{READ_ONLY, WRITE_ONLY}
import vexriscv.plugin._

// LiteX's mask and pending registers, for the first few of its 32 interrupt lines.
class FewInterrupts(count: Int) extends Plugin[VexRiscv] {
  override def build(pipeline: VexRiscv): Unit = {
    val csr = pipeline.service(classOf[CsrPlugin])
    val lines = in(Bits(32 bits)).setName("externalInterruptArray")
    val mask = Reg(Bits(count bits)).init(0)
    val pending = mask & RegNext(lines.resize(count))
    csr.externalInterrupt.setAsDirectionLess() := pending.orR
    csr.rw(0xbc0, mask)
    csr.r(0xfc0, pending)
  }
}

object Pipelined extends App {
  def core(): VexRiscv = {
    // The Wishbone bridges never report a bus error, so the caches need not catch one.
    val fetch = new IBusCachedPlugin(
      resetVector = null, prediction = STATIC, compressedGen = true, injectorStage = true,
      relaxedPcCalculation = true, // Or a stall in the last stage sets the cache's address.
      config = InstructionCacheConfig(
        cacheSize = 4096, bytePerLine = 32, wayCount = 1,
        addressWidth = 32, cpuDataWidth = 32, memDataWidth = 32,
        catchIllegalAccess = false, catchAccessFault = false,
        asyncTagMemory = false, twoCycleCache = true))
    val data = new DBusCachedPlugin(
      dBusCmdMasterPipe = true, dBusCmdSlavePipe = true,
      config = DataCacheConfig(
        cacheSize = 4096, bytePerLine = 32, wayCount = 1,
        addressWidth = 32, cpuDataWidth = 32, memDataWidth = 32,
        catchAccessError = false, catchIllegal = false, catchUnaligned = true))
    val csrs = CsrPluginConfig.small(mtvecInit = null).copy(
      catchIllegalAccess = true, ecallGen = true, ebreakGen = true, wfiGenAsNop = true,
      mtvecAccess = WRITE_ONLY, mcycleAccess = READ_ONLY, ucycleAccess = READ_ONLY)

    val cpu = new VexRiscv(VexRiscvConfig(List(
      fetch,
      data,
      new StaticMemoryTranslatorPlugin(ioRange = _.msb),
      new DecoderSimplePlugin(catchIllegalInstruction = true),
      // In LUTs: a block RAM in front of the bypass network is slow.
      // They start at zero, so x0 needs no gates to clear it after a reset.
      new RegFilePlugin(regFileReadyKind = plugin.ASYNC, zeroBoot = true, x0Init = false),
      new IntAluPlugin,
      new SrcPlugin(executeInsertion = true),
      // The shifter and the multiplier take the same time for any operands.
      new FullBarrelShifterPlugin,
      new MulPlugin,
      new DivPlugin,
      new HazardSimplePlugin(
        bypassExecute = true, bypassMemory = true,
        bypassWriteBack = true, bypassWriteBackBuffer = true),
      new BranchPlugin(earlyBranch = false),
      new CsrPlugin(csrs),
      new FewInterrupts(4))))

    cpu.rework {
      master(fetch.iBus.setAsDirectionLess().toWishbone()).setName("iBusWishbone")
      master(data.dBus.setAsDirectionLess().toWishbone()).setName("dBusWishbone")
      // Or these registers move into the multiplier's DSPs, far from the bypass network.
      for (name <- List("decode_to_execute_RS1", "decode_to_execute_RS2"))
        cpu.reflectBaseType(name).addAttribute("keep")
      // The caches' tags would otherwise take LUTs.
      cpu.children.foreach(_.dslBody.walkDeclarations {
        case memory: Mem[_] => memory.addAttribute("ram_style", "block")
        case _ =>
      })
    }
    cpu
  }

  SpinalConfig(
    defaultConfigForClockDomains = ClockDomainConfig(resetKind = spinal.core.SYNC),
    inlineRom = true) // Or the registers' zeros go to a file of their own.
    .generateVerilog(core())
}
