"""Running kernels/noc_transfers.cpp: tiles that each time some bursts of NoC transfers."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from silicon_comparison.simulator import KERNELS, Simulator, result_buffer

Place = tuple[int, int]

ARGUMENT_WORDS = 256
HEADER_WORDS = 9
WORDS_PER_BURST = 4  # Two stamps, each the clock's high and low half.
STAMPS_IN_DRAM = {"dram": 0, "address": 0x1000_0000}  # Where they are gathered afterwards.

# Bits of NOC_CTRL.
LINKED = 1 << 6
STATIC_CHANNEL = 1 << 7
INCLUDE_SENDER = 1 << 17


class Pattern(Enum):
    """The kernel has these names, in lower case."""

    WRITE = auto()
    READ = auto()
    MULTICAST = auto()  # Its two peers are the rectangle's corners.
    BANK_WRITE = auto()  # For these four, the peers are the banks of DRAM.
    BANK_READ = auto()
    PAGE_WRITE = auto()
    PAGE_READ = auto()
    WRITE_TO_EACH = auto()
    READ_FROM_EACH = auto()
    FLOW = auto()


class Burst(NamedTuple):
    transfers: int  # To each peer, where a pattern goes round them.
    size: int


@dataclass(frozen=True)
class Traffic:
    pattern: Pattern
    noc: int  # brisc drives NoC 0 and ncrisc NoC 1, as in the measured programs.
    senders: Mapping[Place, Sequence[Place]]  # With the peers of each.
    flags: int = 0
    multicast_receivers: int = 0
    banks: Sequence[int] = ()  # Of each sender; by default the first.
    launch_interval: int = 0  # From one sender's start to the next's.
    harvested: dict[str, Sequence[int]] | None = None  # The chip's tensix_columns and tensix_rows.

    def run(self, bursts: Sequence[Burst], simulator: Simulator) -> list[list[int]]:
        """The cycles of each burst, on each sender."""
        most_peers = max(len(peers) for peers in self.senders.values())
        room = (ARGUMENT_WORDS - HEADER_WORDS) // 2 - most_peers
        # Several senders would not begin a second burst together.
        per_run = 1 if len(self.senders) > 1 else room
        return [
            cycles
            for first in range(0, len(bursts), per_run)
            for cycles in self._run_once(bursts[first : first + per_run], simulator)
        ]

    def _run_once(self, bursts: Sequence[Burst], simulator: Simulator) -> list[list[int]]:
        stride = WORDS_PER_BURST * len(bursts)
        stamps = result_buffer("stamps", stride * len(self.senders)) | STAMPS_IN_DRAM
        kernel = {
            "source": KERNELS / "noc_transfers.cpp",
            "cores": ("brisc", "ncrisc")[self.noc],
            "defines": {
                "NOC_INDEX": self.noc,
                "PATTERN": self.pattern.name.lower(),
                "SENDERS": len(self.senders),
            },
            "tile": list(self.senders),
            "tile_arguments": [
                self._arguments(index, peers, bursts, 4 * stride * index)
                for index, peers in enumerate(self.senders.values())
            ],
        }
        chip = json.dumps({"base": str(simulator.description), **(self.harvested or {})})
        job = {"chip": "board.yaml", "kernels": [kernel], "buffers": {"stamps": stamps}}
        words = simulator.run(job, {"board.yaml": chip}).words["stamps"]
        return [
            [(words[at + 3] - words[at + 1]) % 2**32 for at in range(first, len(words), stride)]
            for first in range(0, stride, WORDS_PER_BURST)
        ]

    def _arguments(
        self, index: int, peers: Sequence[Place], bursts: Sequence[Burst], offset: int
    ) -> list[Any]:
        return [
            self.flags,
            self.multicast_receivers,
            self.banks[index] if self.banks else 0,
            index * self.launch_interval,
            "stamps.x",
            "stamps.y",
            f"stamps.address + {offset}",
            len(bursts),
            len(peers),
            *(word for pair in (*peers, *bursts) for word in pair),
        ]
