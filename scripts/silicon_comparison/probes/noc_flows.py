"""Flows placed by hand: tt-sim's nocbench, and the ISA documentation's tables for DRAM."""

from __future__ import annotations

import random
import re
from statistics import mean

from silicon_comparison.probes.noc_boards import BOARDS, WORMHOLE_BANKS
from silicon_comparison.probes.noc_traffic import STATIC_CHANNEL, Burst, Pattern, Place, Traffic
from silicon_comparison.rows import Row
from silicon_comparison.simulator import Simulator

# From 1,2 on Blackhole: a round trip goes round one axis of the torus, or both.
PEER_BY_ROUND_TRIP = {12: (1, 3), 17: (2, 2), 29: (2, 3)}
RANDOM_PLACEMENTS = 8
WORMHOLE_TILES = [(x, y) for x in (1, 2, 3, 4, 6, 7, 8, 9) for y in range(1, 12) if y != 6]


def nocbench(row: Row, simulator: Simulator) -> float | None:
    form = r"(\d+) transactions of (\d+) B[^;]*; (\d+) (round-trip hops|shared links?)"
    if "nocbench" not in row.conditions or not (match := re.search(form, row.conditions)):
        return None
    transfers, size, number = map(int, match.groups()[:3])
    flows: dict[Place, Place]
    if match[4] == "round-trip hops" and number in PEER_BY_ROUND_TRIP:
        flows = {(1, 2): PEER_BY_ROUND_TRIP[number]}
    elif match[4] != "round-trip hops" and number <= 5:
        # The first flow wraps around and runs along row 2 to column 6, and the second joins it.
        flows = {(15, 2): (6, 3), (6 - number, 2): (14 - number if number < 5 else 10, 4)}
    else:
        return None
    traffic = Traffic(Pattern.FLOW, 0, {sender: [peer] for sender, peer in flows.items()})
    cycles = mean(traffic.run([Burst(transfers, size)], simulator)[0])
    return cycles if row.unit == "cycles" else cycles / transfers


def beside(bank: Place, downstream: bool) -> Place:
    """The Tensix tile one hop from a bank, in the direction of NoC 0 or against it."""
    return (bank[0] + (1 if downstream else -1)) % 10, bank[1]


def dram_table(row: Row, simulator: Simulator) -> float | None:
    form = r"(\d+) (random |well-placed )?tiles?, (1|12) channels?, (static|dynamic) VC, NoC ([01])"
    if not row.workload.startswith("DRAM") or not (match := re.search(form, row.conditions)):
        return None
    count, channels, noc = int(match[1]), int(match[3]), int(match[5])
    reads = "read" in row.workload
    placements = [random.Random(seed).sample(WORMHOLE_TILES, min(count, len(WORMHOLE_TILES)))
                  for seed in range(RANDOM_PLACEMENTS if count > 1 else 1)]
    if match[2] == "well-placed ":
        placements = [[beside(bank, reads == (noc == 0)) for bank in WORMHOLE_BANKS]]
    if len(placements[0]) != count:
        return None
    board = BOARDS["wormhole"]
    burst = Burst(2**20 // board.packet_bytes, board.packet_bytes)
    rates = []
    for tiles in placements:
        traffic = Traffic(
            Pattern.BANK_READ if reads else Pattern.BANK_WRITE,
            noc,
            dict.fromkeys(tiles, WORMHOLE_BANKS),
            flags=STATIC_CHANNEL if match[4] == "dynamic" else 0,
            banks=[index % channels for index in range(count)],
        )
        rates.append(count * 2**20 * board.gigahertz / max(traffic.run([burst], simulator)[0]))
    return mean(rates)


def predict(rows: list[Row], simulator: Simulator) -> dict[Row, float]:
    probe = nocbench if simulator.chip == "blackhole" else dram_table
    values = {row: probe(row, simulator) for row in rows if row.level == "noc"}
    return {row: value for row, value in values.items() if value is not None}
