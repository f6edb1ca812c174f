"""How AES-GCM plugs into the fabric."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...fabric.declarations import Declaration, Unit
from . import commands

if TYPE_CHECKING:
    from ...fabric.backplane import Backplane


@dataclass(frozen=True, kw_only=True)
class AesGcmUnit(Unit):
    @property
    def declaration(self) -> Declaration:
        return Declaration(
            commands=[commands.GCM],
            sources=[commands.FROM_GCM],
            sinks=[commands.TO_GCM],
            stores=[commands.ROUND_KEYS],
            activities=[commands.CIPHERING],
            capabilities=[commands.HAS_AES_GCM],
            constants={
                "NONCE_BYTES": commands.NONCE_BYTES,
                "ROUND_KEY_ENTRIES": commands.ROUND_KEY_ENTRIES,
            },
        )

    def attach(self, plane: "Backplane") -> None:
        from .gcm import AesGcm

        gcm = plane.add("aes_gcm", AesGcm())
        plane.consume(commands.TO_GCM, gcm.i)
        plane.supply(commands.FROM_GCM, gcm.o)
        plane.wipe(commands.ROUND_KEYS, gcm.wipe, in_use=gcm.makes_hash_key)
        plane.issue(
            commands.GCM, gcm.command, waits_for=[plane.mover.busy], refused=gcm.bad_key_length
        )
        plane.show(commands.CIPHERING, gcm.working)
