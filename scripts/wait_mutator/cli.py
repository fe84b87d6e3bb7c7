"""Removes each wait in llk/ in turn, and fails if that changes a result without a finding."""

from __future__ import annotations

import argparse
import os
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from wait_mutator.jobs import ROOT, Job, JobError, JobFile, project_jobs
from wait_mutator.library import Library
from wait_mutator.operations import CASES, OperationJob
from wait_mutator.trial import Effort, Verdict, measure_reach, require_clean, try_without

CHIPS = ("blackhole", "wormhole")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="JOB", help="default: the project's own jobs")
    add("--tensim", type=Path, default=ROOT / "build/bin/tensim", help="the program to test")
    add("--chip", choices=CHIPS, help="default: both")
    add("--only", type=pattern, default="", metavar="REGEX", help="on 'FILE:LINE TEXT'")
    add("--seeds", type=positive, default=50, help="of jitter, for a removal with no finding")
    add("--kernels", type=positive, default=2, help="tried for each wait")
    add("--jobs", type=positive, default=1, help="tried for each of those kernels")
    add("--every-job", action="store_true", help="go on after a job has reported the removal")
    add("--workers", type=positive, default=os.cpu_count(), help="runs at a time")
    add("--keep", type=Path, metavar="FOLDER", help="for the exported jobs, to look into a miss")
    return parser.parse_args()


def mutate(chip: str, folder: Path, arguments: argparse.Namespace) -> Counter[Verdict]:
    library = Library(arguments.tensim, folder)
    jobs: list[Job] = [JobFile(file.resolve(), chip) for file in arguments.files]
    if not jobs:
        jobs = project_jobs(chip, (arguments.keep or folder).resolve() / chip)
        jobs += [OperationJob(name, chip) for name in CASES]
    effort = Effort(arguments.seeds, arguments.kernels, arguments.jobs, arguments.every_job)
    waits = [wait for wait in library.waits if arguments.only.search(f"{wait.place} {wait.text}")]

    verdicts: Counter[Verdict] = Counter()
    with ThreadPoolExecutor(arguments.workers) as pool:
        reaches = measure_reach(library, jobs, pool)
        require_clean(library, {j for w in waits for j in reaches[w].chosen_jobs(effort)}, pool)
        results = pool.map(lambda wait: try_without(library, wait, reaches[wait], effort), waits)
        for wait, (verdict, where) in zip(waits, results):
            verdicts[verdict] += 1
            print(f"{chip} {wait.place} {wait.text[:40]}: {verdict.value} {where}", flush=True)
    counts = ", ".join(f"{verdicts[verdict]} {verdict.value}" for verdict in Verdict)
    print(f"{chip}: {verdicts.total()} waits, {len(jobs)} jobs: {counts}")
    return verdicts


def main() -> int:
    arguments = parse_arguments()
    verdicts: Counter[Verdict] = Counter()
    try:
        for chip in [arguments.chip] if arguments.chip else CHIPS:
            with tempfile.TemporaryDirectory() as folder:
                verdicts += mutate(chip, Path(folder), arguments)
        if verdicts.total() == verdicts[Verdict.UNREACHED]:
            raise JobError("no job reaches any of the chosen waits")
    except (JobError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 1 if verdicts[Verdict.MISSED] else 0
