"""A slice of scripts/mutate-waits, and that it fails on a checker which finds nothing."""

import subprocess
import sys
from pathlib import Path

from hazard import HERE, TENSIM

ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT / "scripts"))

from wait_mutator.jobs import project_jobs  # noqa: E402
from wait_mutator.waits import waits_in  # noqa: E402


def mutate(program, only):
    job = ROOT / "examples/remap_race/job_16bit.yaml"
    command = [ROOT / "scripts/mutate-waits", job, "--chip=blackhole", "--tensim", program]
    return subprocess.run([*command, "--only", only], capture_output=True, text=True)


def test_each_form_of_wait_is_found_and_nothing_else():
    source = """
        inline void wait_for_room(int pages) {  // tensix_sync();
          while (read(counter) < pages) continue;
          while (pages-- > 0) push(TT_OP_NOP);
          if (pages) ckernel::drain_before_config(f(1, 2));
          TTI_SFPNOP;
          t6_semaphore_post<kUnits>(index);
          issue(await_banks(kA));
        }"""
    assert [(wait.line, wait.text, wait.without) for wait in waits_in(Path("x.h"), source)] == [
        (3, "read(counter) < pages", "false"),
        (5, "ckernel::drain_before_config(f(1, 2))", "void()"),
        (6, "TTI_SFPNOP", "void()"),
        (7, "t6_semaphore_post<kUnits>(index)", "t6_semaphore_post(index)"),
        (8, "await_banks(kA)", "TT_OP_NOP"),
    ]


def test_the_librarys_tests_can_be_exported_as_jobs(tmp_path):
    names = {job.name.split(".")[0] for job in project_jobs("blackhole", tmp_path)}
    assert {"ComputeApiTest", "CopyTest", "DataflowTest", "ReduceTest"} <= names


def test_removals_are_reported_harmless_or_not_reached():
    done = mutate(TENSIM, r"semaphore_read\(semaphore::MATH_PACK|mop_sync|blackhole/unpack.h")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "3 waits, 1 jobs: 1 not reached, 1 no result changed" in done.stdout
    assert "1 reported by an error, 0 MISSED" in done.stdout


def test_a_blind_checker_fails(tmp_path):
    blind = tmp_path / "bin/tensim"
    blind.parent.mkdir()
    # The program finds llk/ from where it is, so the real one goes beside each copy of this.
    blind.write_text(f'#!/bin/sh\ncp -n "{TENSIM}" "$0.real"\nexec "$0.real" "$@" --no-check\n')
    blind.chmod(0o755)
    (tmp_path / "share").symlink_to(Path(TENSIM).parents[1] / "share")
    done = mutate(blind, r"semaphore_read\(semaphore::MATH_PACK")
    assert done.returncode == 1, done.stdout + done.stderr
    assert "1 MISSED" in done.stdout
