"""Cycles per tile in the steady state, which pin our speed and the fitted rates."""

from __future__ import annotations

from jobs import CHIP, PASSED, Job, JobTest, prebuilt, run

SECTIONS = 16
STEPS_OF_A_PRODUCT = 4

# In the order of the kernel's table. A product counts each pair of tiles that it multiplies.
# For Blackhole and then Wormhole, bfloat16 and then float32.
CYCLES = {
    "copy": (34.8, 96.7, 39.0, 135.3),
    "add": (28.0, 43.6, 83.6, 163.2),
    "multiply, HiFi4": (82.0, 83.0, 87.5, 164.2),
    "matmul, LoFi": (18.3, 32.0, 30.4, 77.3),
    "matmul, HiFi4": (65.5, 66.0, 66.4, 85.9),
    "row sum": (128.7, 187.8, 128.2, 154.2),
    "row maximum": (60.5, 68.2, 56.2, 91.3),
    "column sum": (84.9, 85.7, 84.2, 98.4),
    "column maximum": (30.1, 43.6, 49.1, 97.8),
    "total sum": (130.9, 131.7, 130.5, 131.4),
    "tilize": (50.5, 97.2, 67.3, 137.7),
    "untilize": (44.8, 96.9, 38.8, 135.4),
    "matmul of single tiles": (29.3, 32.0, 69.1, 137.6),
}


def job_for(operation: str, wide: bool) -> Job:
    kernels = [prebuilt("throughput", trisc, ("FLOAT32",) * wide) for trisc in range(3)]
    return Job(kernels, [list(CYCLES).index(operation), SECTIONS], {})


class ThroughputTest(JobTest):
    def test_cycles_per_tile(self) -> None:
        for operation, figures in CYCLES.items():
            for wide in (False, True):
                with self.subTest(operation=operation, wide=wide):
                    outcome = run(job_for(operation, wide))
                    self.assertEqual(outcome.status, PASSED, outcome.printed)
                    tiles = SECTIONS * (4 if wide else 8)
                    tiles *= STEPS_OF_A_PRODUCT if operation.startswith("matmul") else 1
                    expected = figures[2 * (CHIP == "wormhole") + wide]
                    self.assertAlmostEqual(
                        outcome.zones["steady"] / tiles, expected, delta=0.04 * expected
                    )

    def test_the_schedulers_agree_while_units_contend_for_l1(self) -> None:
        for operation in ("add", "matmul, LoFi", "tilize"):
            self.check(job_for(operation, False))
