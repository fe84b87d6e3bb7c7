"""`export_jobs.py CHIP FOLDER` writes the correct kernels of the test suite as job files.

They are a few jobs from each test of tests/llk. scripts/mutate-waits runs them.
"""

import collections
import os
import shutil
import sys
import unittest
from pathlib import Path

JOBS_OF_A_TEST = 2


def export(chip, folder):
    """Runs the tests against a recorder in place of tensim. Their verdicts mean nothing."""
    os.environ["TENSIM_CHIP"] = chip
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "llk"))
    import jobs

    recorded = collections.defaultdict(list)
    nothing = jobs.Outcome(jobs.PASSED, "", None, {})

    def record(test, job, status=jobs.PASSED):
        if status != jobs.PASSED or test.id().startswith("test_examples"):
            return nothing
        copy = folder / f"{test.id().split('.', 1)[1]}_{len(recorded[test.id()])}"
        shutil.rmtree(copy, ignore_errors=True)
        if isinstance(job, Path):
            shutil.copytree(job.parent, copy)
        elif not job.buffers:  # It is only timed, and has no result that could change.
            return nothing
        elif all(Path(kernel["source"]).parent == jobs.KERNELS for kernel in job.kernels):
            copy.mkdir(parents=True)
            job.write(copy)
        else:
            return nothing
        recorded[test.id()].append(copy)
        return nothing

    def from_source(name, trisc, defines=()):
        return {
            "source": str(jobs.KERNELS / f"{name}.cpp"),
            "cores": "brisc" if trisc is None else f"trisc{trisc}",
            "defines": dict(f"{define}=1".split("=")[:2] for define in defines),
        }

    jobs.JobTest.check, jobs.prebuilt, jobs.run = record, from_source, lambda *_: nothing
    unittest.defaultTestLoader.discover(sys.path[0]).run(unittest.TestResult())
    for copies in filter(None, recorded.values()):
        step = -(-len(copies) // JOBS_OF_A_TEST)
        for unwanted in set(copies) - set(copies[::step]):
            shutil.rmtree(unwanted)


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
