"""Runs scripts/differential on the libraries that the environment names."""

import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

TOOL = Path(__file__).resolve().parents[2] / "scripts" / "differential"
BLACKHOLE, WORMHOLE, FAULTY = (os.environ[name]
                               for name in ("BLACKHOLE", "WORMHOLE", "FAULTY_WORMHOLE"))
KINDS = ("riscv", "frontend", "scalar", "unpack", "matrix", "pack", "vector", "noc")
# For each chip.
PROGRAMS_OF_A_KIND = 100


def differential(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-B", TOOL, *arguments], capture_output=True, text=True)


def counts(output: str, kind: str) -> list[int]:
    """Same, different, refused by A, refused by B, refused by both."""
    [row] = re.findall(rf"^{kind} +([\d ]+)$", output, re.MULTILINE)
    return [int(count) for count in row.split()]


def cases(output: str, verdict: str) -> list[str]:
    return [line for line in output.splitlines() if line.startswith(f"{verdict}: ")]


class Schedulers(unittest.TestCase):
    def test_agree_on_every_kind_of_program(self) -> None:
        for library in (BLACKHOLE, WORMHOLE):
            with self.subTest(library):
                run = differential(library, library, "--options-a=--scheduler fast",
                                   "--options-b=--scheduler clocked", "--no-listings", "--jobs=2",
                                   f"--programs={PROGRAMS_OF_A_KIND * len(KINDS)}")
                self.assertEqual(run.returncode, 0, run.stdout + run.stderr)
                for kind in KINDS:
                    self.assertEqual(counts(run.stdout, kind), [PROGRAMS_OF_A_KIND, 0, 0, 0, 0])


class PlantedFaults(unittest.TestCase):
    PROGRAMS = ("--only=matrix", "--programs=40")
    found: subprocess.CompletedProcess[str]

    @classmethod
    def setUpClass(cls) -> None:
        cls.found = differential(WORMHOLE, FAULTY, *cls.PROGRAMS)

    def test_are_counted_apart_and_fail_the_run(self) -> None:
        wrong, refused = (len(cases(self.found.stdout, verdict))
                          for verdict in ("different", "B refused"))
        self.assertEqual(self.found.returncode, 1)
        self.assertTrue(wrong and refused)
        self.assertEqual(counts(self.found.stdout, "matrix"),
                         [40 - wrong - refused, wrong, 0, refused, 0])

    def test_a_difference_shows_the_word_and_the_program(self) -> None:
        word, buffer, in_a, in_b = (int(number, 16) for number in re.findall(
            r"word (\w+) \(DEST .* at (\w+)\): A has (\w+), B has (\w+);", self.found.stdout)[0])
        self.assertEqual((word - buffer, in_a ^ in_b), (4, 1))
        self.assertRegex(self.found.stdout, r"\n    T0 0x\w+ UNPACR unpacker=1")

    def test_a_refusal_shows_the_last_words_of_the_library(self) -> None:
        self.assertIn("planted refusal (exit status 7)", cases(self.found.stdout, "B refused")[0])

    def test_the_printed_flags_reproduce_a_case_alone(self) -> None:
        case = cases(self.found.stdout, "different")[-1]
        alone = differential(WORMHOLE, FAULTY, *case.split(": ")[1].split())
        self.assertEqual(cases(alone.stdout, "different"), [case])

    def test_refusal_by_both_is_no_difference(self) -> None:
        run = differential(FAULTY, FAULTY, *self.PROGRAMS)
        refused = counts(self.found.stdout, "matrix")[3]
        self.assertEqual(run.returncode, 0)
        self.assertEqual(counts(run.stdout, "matrix"), [40 - refused, 0, 0, 0, refused])


class BadInput(unittest.TestCase):
    def test_is_named_with_status_2(self) -> None:
        for arguments, message in (
            ((WORMHOLE, BLACKHOLE), "is a wormhole, but"),
            ((WORMHOLE, "missing.so"), "missing.so"),
            ((WORMHOLE, WORMHOLE, "--options-b=--scheduler sundial"), "sundial"),
            ((WORMHOLE, WORMHOLE, "--programs=0"), "not a positive integer"),
        ):
            with self.subTest(message):
                run = differential(*arguments)
                self.assertEqual(run.returncode, 2)
                self.assertIn(message, run.stderr)
