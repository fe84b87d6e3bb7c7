"""`export_jobs.py CHIP FOLDER` writes the correct kernels of the test suite as job files.

They are the fixed hazards, and a few jobs from each test of tests/llk. scripts/mutate-waits runs
them.
"""

import collections
import os
import sys
import unittest
from pathlib import Path

from catalogue import HAZARDS
from hazard import HERE

JOBS_OF_A_TEST = 4


def jobs_of_library_tests(chip):
    """Runs the tests against a recorder in place of tensim. Their verdicts mean nothing."""
    os.environ["TENSIM_CHIP"] = chip
    sys.path.insert(0, str(HERE.parent / "llk"))
    import jobs

    recorded = collections.defaultdict(list)
    nothing = jobs.Outcome(jobs.PASSED, "", None)

    def record(test, job, status=jobs.PASSED):
        if isinstance(job, jobs.Job) and status == jobs.PASSED:
            if all(Path(kernel["source"]).is_relative_to(jobs.ROOT) for kernel in job.kernels):
                recorded[test.id().rsplit(".")[-1]].append(job)
        return nothing

    def from_source(name, trisc):
        return {"source": str(jobs.KERNELS / f"{name}.cpp"), "cores": f"trisc{trisc}"}

    jobs.JobTest.check, jobs.prebuilt, jobs.run = record, from_source, lambda *_: nothing
    unittest.defaultTestLoader.discover(sys.path[0]).run(unittest.TestResult())
    for name, all_jobs in recorded.items():
        step = -(-len(all_jobs) // JOBS_OF_A_TEST)
        yield from ((f"{name}_{index}", job) for index, job in enumerate(all_jobs[::step]))


def export(chip, folder):
    def new_folder(name):
        (folder / name).mkdir(parents=True)
        return folder / name

    for hazard in HAZARDS:
        if chip in hazard.chips:
            hazard.write(new_folder(hazard.source.stem), chip, with_bug=False)
    for name, job in jobs_of_library_tests(chip):
        job.write(new_folder(name))


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
