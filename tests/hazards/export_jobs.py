"""`export_jobs.py CHIP FOLDER` writes the correct kernels of the test suite as job files.

They are a few jobs from each test of tests/llk. scripts/mutate-waits runs them.
"""

import collections
import os
import sys
import unittest
from pathlib import Path

JOBS_OF_A_TEST = 2


def jobs_of_library_tests(chip):
    """Runs the tests against a recorder in place of tensim. Their verdicts mean nothing."""
    os.environ["TENSIM_CHIP"] = chip
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "llk"))
    import jobs

    recorded = collections.defaultdict(list)
    nothing = jobs.Outcome(jobs.PASSED, "", None)

    def record(test, job, status=jobs.PASSED):
        if isinstance(job, jobs.Job) and status == jobs.PASSED:
            if all(Path(kernel["source"]).parent == jobs.KERNELS for kernel in job.kernels):
                recorded[test.id().rsplit(".")[-1]].append(job)
        return nothing

    def from_source(name, trisc, defines=()):
        return {
            "source": str(jobs.KERNELS / f"{name}.cpp"),
            "cores": "brisc" if trisc is None else f"trisc{trisc}",
            "defines": dict(f"{define}=1".split("=")[:2] for define in defines),
        }

    jobs.JobTest.check, jobs.prebuilt, jobs.run = record, from_source, lambda *_: nothing
    unittest.defaultTestLoader.discover(sys.path[0]).run(unittest.TestResult())
    for name, all_jobs in recorded.items():
        step = -(-len(all_jobs) // JOBS_OF_A_TEST)
        yield from ((f"{name}_{index}", job) for index, job in enumerate(all_jobs[::step]))


def export(chip, folder):
    for name, job in jobs_of_library_tests(chip):
        (folder / name).mkdir(parents=True, exist_ok=True)
        job.write(folder / name)


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
