// The coprocessor alone, with a RAM on its DMA port. coprocessor.py drives it.
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

#include "Vr5_coprocessor.h"
#include "Vr5_coprocessor__Syms.h"

#define BUS(name) dut.bus___05F##name
#define DMA(name) dut.dma___05F##name

namespace {

constexpr uint32_t RAM_WORD = 0x40000000 / 4;
Vr5_coprocessor dut;
std::vector<uint32_t> ram(1 << 17);
std::minstd_rand randomness;
uint32_t stall, running_cycles, trace;
bool pipelined;

void tick() {
    dut.clk = 0;
    dut.eval();
    bool is_ready = !DMA(ack) && !DMA(err) && (randomness() >> 8 & 0xff) >= stall;
    bool answers = DMA(stb) && (pipelined || is_ready);
    uint32_t word = DMA(adr) - RAM_WORD, data = 0;
    bool inside = word < ram.size();
    if (answers && inside) {
        data = ram[word];
        for (int byte = 0; byte < 4; byte++)
            if (DMA(we) && DMA(sel) >> byte & 1)
                reinterpret_cast<uint8_t *>(&ram[word])[byte] = DMA(dat_w) >> 8 * byte;
    }
    if (dut.activity & 1) {
        running_cycles++;
        uint32_t seen = DMA(stb) ? DMA(adr) * 32 + DMA(sel) * 2 + DMA(we) : 0;
        trace = (trace * 0x01000193 ^ seen) * 0x01000193 ^ dut.activity;
    }
    dut.clk = 1;
    dut.eval();
    DMA(ack) = answers && inside, DMA(err) = answers && !inside, DMA(dat_r) = data;
}

uint32_t access(uint32_t address, bool write, uint32_t value) {
    BUS(adr) = address, BUS(we) = write, BUS(dat_w) = value, BUS(cyc) = BUS(stb) = 1;
    tick();
    uint32_t data = BUS(ack) ? BUS(dat_r) : 0xffffffff;
    tick();
    BUS(cyc) = BUS(stb) = 0;
    return data;
}

void reply(const void *data, uint32_t length) {
    fwrite(&length, 4, 1, stdout);
    fwrite(data, 1, length, stdout);
    fflush(stdout);
}

} // namespace

int main() {
    auto *bytes = reinterpret_cast<uint8_t *>(ram.data());
    for (uint32_t request[3]; fread(request, 4, 3, stdin) == 3;) {
        uint32_t a = request[1], b = request[2], result[2] = {};
        switch (request[0]) {
        case 'w':
        case 'r':
            result[0] = access(a, request[0] == 'w', b);
            break;
        case 'i': // Polls register a, b times at most, until its lowest bit is clear.
            while (((result[0] = access(a, false, 0)) & 1) && b--)
                continue;
            break;
        case 't': // a cycles, with reset at level b.
            for (dut.rst = b; a--;)
                tick();
            dut.rst = 0;
            break;
        case 'c':
            result[0] = running_cycles, result[1] = trace, running_cycles = trace = 0;
            break;
        case 's':
            stall = a, pipelined = b;
            break;
        case 'p':
            result[0] = fread(bytes + a, 1, b, stdin);
            break;
        case 'g':
            reply(bytes + a, b);
            continue;
        case 'd': // Every register and memory of the design.
            reply(dut.rootp->vlSymsp, sizeof *dut.rootp->vlSymsp);
            continue;
        }
        reply(result, sizeof result);
    }
}
