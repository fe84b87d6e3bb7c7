"""tt-metal's data movement tests: the sweeps, single rows of them, and their best cases."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import replace
from statistics import median

from silicon_comparison.probes.noc_boards import BOARDS, Board
from silicon_comparison.probes.noc_traffic import INCLUDE_SENDER, LINKED, Burst, Pattern, Traffic
from silicon_comparison.rows import SWEEP_CORE, Row
from silicon_comparison.simulator import Simulator

BEST_CASE = Burst(16, 65536)
# Rows with more packets than this, among all their tiles, need --long.
MOST_PACKETS = 60_000

# tt-metal's names for its best cases, as those of the sweeps that run the same code.
BEST_CASES = {
    "dram read": "dram riscv 1",
    "dram write": "dram riscv 0",
    "one to all multicast": "one to all multicast with loopback",
    "one to all linked multicast": "one to all multicast linked with loopback",
}


def is_newer(row: Row) -> bool:
    """The files of 2026 have other columns, and their tests start all tiles together."""
    return SWEEP_CORE in row.columns


def is_combined(row: Row) -> bool:
    """Such a file gives the time until the last tile is done, and the others the tiles' median."""
    return "combined bandwidth (bytes/cycle)" in row.columns


def test_of(row: Row) -> str:
    """The test's name in plain words, with the core where the file has several."""
    name = re.sub(r"[^a-z0-9]+", " ", row.workload.lower())
    name = re.sub(r"\b(packet sizes|numbers|2 0|sender|receiver|best case)\b", "", name)
    name = " ".join(name.split())
    if name == "dram":
        name += " " + row.columns.get(SWEEP_CORE, "").lower().replace("_", " ")
    return BEST_CASES.get(name, name)


def one_to_all(test: str, board: Board) -> Traffic | None:
    form = r"one to all (unicast|multicast)( linked)?(?: (\d+)x(\d+))?( with(?:out)? loopback)?"
    if not (match := re.fullmatch(form, test)):
        return None
    kind, linked, width, height, loopback = match.groups()
    tiles = board.tiles(int(width), int(height)) if width else board.tiles()
    others = tiles[1:] if loopback == " without loopback" else tiles
    if kind == "unicast":
        return Traffic(Pattern.WRITE_TO_EACH, 0, {tiles[0]: others})
    flags = (LINKED if linked else 0) | (INCLUDE_SENDER if others == tiles else 0)
    corners = {tiles[0]: [tiles[0], tiles[-1]]}
    return Traffic(Pattern.MULTICAST, 0, corners, flags, len(others), harvested=board.harvested)


def traffic_of(test: str, board: Board) -> Traffic | None:
    first, second, tiles = board.tile(0, 0), board.tile(1, 1), board.tiles()
    return {
        "one to one": Traffic(Pattern.WRITE, 0, {first: [second]}),
        "one from one": Traffic(Pattern.READ, 1, {first: [second]}),
        "loopback": Traffic(Pattern.WRITE, 0, {first: [first]}),
        "one from all": Traffic(Pattern.READ_FROM_EACH, 1, {first: tiles}),
        "all to all": Traffic(Pattern.WRITE_TO_EACH, 0, dict.fromkeys(tiles, tiles)),
        "all from all": Traffic(Pattern.READ_FROM_EACH, 1, dict.fromkeys(tiles, tiles)),
        "dram riscv 0": Traffic(Pattern.BANK_WRITE, 0, {first: board.banks[0]}),
        "dram riscv 1": Traffic(Pattern.BANK_READ, 1, {first: board.banks[1]}),
        "dram interleaved page write": Traffic(Pattern.PAGE_WRITE, 0, {first: board.banks[0]}),
        "dram interleaved page read": Traffic(Pattern.PAGE_READ, 1, {first: board.banks[1]}),
        "multi interleaved read sizes": Traffic(
            Pattern.PAGE_READ, 0, dict.fromkeys(tiles, board.banks[0]), banks=range(len(tiles))
        ),
        "multi interleaved write sizes": Traffic(
            Pattern.PAGE_WRITE, 1, dict.fromkeys(tiles, board.banks[1]), banks=range(len(tiles))
        ),
    }.get(test) or one_to_all(test, board)


def peers_served(traffic: Traffic) -> int:
    goes_round = traffic.pattern in (Pattern.WRITE_TO_EACH, Pattern.READ_FROM_EACH)
    return len(next(iter(traffic.senders.values()))) if goes_round else 1


def burst_of(row: Row, traffic: Traffic) -> Burst | None:
    peers = peers_served(traffic)
    if "best case" in row.workload.lower():
        return Burst(max(1, BEST_CASE.transfers // peers), BEST_CASE.size)
    form = r"(\d+) (?:x|transactions of) (\d+) B\b"
    if not (match := re.search(form, row.conditions, re.IGNORECASE)):
        return None
    transfers, size = map(int, match.groups())
    # Newer files count the transfers to all peers, and older ones add up their sizes.
    if is_newer(row):
        transfers, rest = divmod(transfers, peers)
    else:
        size, rest = divmod(size, peers)
    return Burst(transfers, size) if transfers and 0 < size <= BEST_CASE.size and not rest else None


def packets_of(burst: Burst, traffic: Traffic, board: Board) -> int:
    each = burst.transfers * -(-burst.size // board.packet_bytes)
    return each * peers_served(traffic) * len(traffic.senders)


def predict(rows: list[Row], simulator: Simulator) -> dict[Row, float]:
    board = BOARDS[simulator.chip]
    tests = defaultdict(list)
    for row in rows:
        if row.level in ("sweep", "noc"):
            tests[test_of(row), is_newer(row)].append(row)
    predictions = {}
    for (test, newer), members in tests.items():
        if not (traffic := traffic_of(test, board)):
            continue
        traffic = replace(traffic, launch_interval=0 if newer else board.launch_interval)
        bursts = {
            row: burst
            for row in members
            if (burst := burst_of(row, traffic))
            and (simulator.long or packets_of(burst, traffic, board) <= MOST_PACKETS)
        }
        distinct = sorted(set(bursts.values()))
        runs = dict(zip(distinct, traffic.run(distinct, simulator)))
        for row, burst in bursts.items():
            cycles = float(max(runs[burst]) if is_combined(row) else median(runs[burst]))
            moved = burst.transfers * burst.size * peers_served(traffic)
            predictions[row] = cycles if row.unit == "cycles" else moved / cycles
    return predictions
