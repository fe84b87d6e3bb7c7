"""A probe gets every row of one chip, and predicts those that it knows how to reproduce.

It goes by a row's workload and conditions, never by its id or its value.
"""

from collections.abc import Callable

from silicon_comparison.probes import (
    instructions,
    matmul_loop,
    noc_flows,
    noc_sweeps,
    zone_overhead,
)
from silicon_comparison.rows import Row
from silicon_comparison.simulator import Simulator

Probe = Callable[[list[Row], Simulator], dict[Row, float]]

PROBES: list[Probe] = [
    noc_sweeps.predict,
    noc_flows.predict,
    instructions.predict,
    matmul_loop.predict,
    zone_overhead.predict,
]
