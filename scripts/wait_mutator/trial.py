"""Finds which jobs reach each wait, and what becomes of them without it."""

from __future__ import annotations

import enum
from collections import Counter, defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field

from wait_mutator.jobs import Finding, Job, JobError, JobFile
from wait_mutator.library import Library
from wait_mutator.waits import Wait


class Verdict(enum.Enum):
    """From the least telling to the most."""

    UNREACHED = "not reached"
    HARMLESS = "no result changed"
    WARNED = "reported by a warning"
    HUNG = "reported as a hang"
    REPORTED = "reported by an error"
    MISSED = "MISSED"


@dataclass(frozen=True)
class Effort:
    seeds: int
    kernels: int  # For each wait.
    jobs: int  # For each of those kernels.
    every_job: bool  # Rather than stop at the first that reports.


@dataclass
class Reach:
    counts: Counter[Job] = field(default_factory=Counter)

    def chosen_jobs(self, effort: Effort) -> list[Job]:
        """A wait matters most where it runs most: once is often only in a kernel's set-up."""
        by_kernels = defaultdict(list)
        for job, _ in self.counts.most_common():
            by_kernels[job.kernels].append(job)
        # An operation takes several times as long to run.
        groups = sorted(by_kernels.values(), key=lambda jobs: not isinstance(jobs[0], JobFile))
        return [job for group in groups[: effort.kernels] for job in group[: effort.jobs]]


def measure_reach(library: Library, jobs: Sequence[Job], pool: Executor) -> dict[Wait, Reach]:
    reaches = {wait: Reach() for wait in library.waits}
    for job, run in [(job, pool.submit(job.counts, library)) for job in jobs]:
        for memory in run.result():
            for wait, count in library.counts_in(memory):
                reaches[wait].counts[job] += count
    return reaches


def require_clean(library: Library, jobs: set[Job], pool: Executor) -> None:
    """Or a finding would say nothing about a removal."""
    with library.without(None) as intact:
        runs = [(job, pool.submit(job.check, intact)) for job in jobs]
        faulty = sorted(job.name for job, run in runs if run.result() != (True, []))
    if faulty:
        raise JobError(f"these fail or have findings as they are: {', '.join(faulty)}")


def verdict_of(findings: list[Finding]) -> Verdict:
    errors = {finding.kind for finding in findings if finding.severity == "error"}
    return Verdict.REPORTED if errors - {"hang"} else Verdict.HUNG if errors else Verdict.WARNED


def try_without(library: Library, wait: Wait, reach: Reach, effort: Effort) -> tuple[Verdict, str]:
    with library.without(wait) as mutant:
        return try_mutant(mutant, reach, effort)


def try_mutant(mutant: Library, reach: Reach, effort: Effort) -> tuple[Verdict, str]:
    """The most telling verdict of the wait's jobs, and where it came from."""
    results = [(Verdict.UNREACHED, "")]
    silent = []
    for job in reach.chosen_jobs(effort):
        passed, findings = job.check(mutant)
        if findings:
            kinds = ", ".join(sorted({finding.kind for finding in findings}))
            results.append((verdict_of(findings), f"{kinds} in {job.name}"))
            if not effort.every_job:
                return results[-1]
        elif passed:
            silent.append(job)
        else:
            return Verdict.MISSED, f"{job.name} goes wrong without jitter"
    for job in silent:
        if not job.survives_jitter(mutant, effort.seeds):
            return Verdict.MISSED, f"{job.name} goes wrong under jitter"
        results.append((Verdict.HARMLESS, f"in {len(silent)} jobs"))
    return max(results, key=lambda result: list(Verdict).index(result[0]))
