"""A temporary installation of tensim, whose llk/ can count its waits or leave one out.

Each wait is wrapped once, in a condition that the compiler folds, and a forced header chooses. So
a core that does not run the wait keeps its preprocessed text, and its build comes from the cache.
"""

from __future__ import annotations

import copy
import itertools
import shutil
from collections.abc import Iterable
from pathlib import Path

from wait_mutator.waits import Wait, find_waits

CORE_MACROS = ("LLK_BRISC", "LLK_TRISC_UNPACK", "LLK_TRISC_MATH", "LLK_TRISC_PACK", "LLK_NCRISC")

# A byte for each core and wait, near the end of the smaller chip's L1.
COUNTS_ADDRESS, COUNTS_PER_CORE = 0x16C000, 1024
COUNTS_BYTES = len(CORE_MACROS) * COUNTS_PER_CORE

# Where padding is recorded for replay, the length of the recording has to shrink with it.
RECORDING_LENGTHS = {"include/blackhole/unpack.h": "kAdvanceLength = 2"}

# The compiler looks for these in the working folder, so that several choices can run at once.
HEADER_NAME, FLAGS_NAME = "mutation.h", "flags"
HEADER = """
constexpr int kRemovedWait = {removed};
[[gnu::always_inline]] constexpr void count_wait(int) {{}}
"""
COUNTING_HEADER = """
constexpr int kRemovedWait = -1;
[[gnu::noinline]] inline void count_wait(int wait) {{
  volatile unsigned char& count = reinterpret_cast<volatile unsigned char*>({address})[wait];
  if (count != 255) count = count + 1;
}}
"""


def wrapped(source: str, numbered: list[tuple[int, Wait]]) -> str:
    """Keeps every line where it was."""
    insertions = []
    for number, wait in numbered:
        cast = "(void)" if wait.without == "void()" else ""
        removed = f"(kRemovedWait == {number})"
        opening = f"({removed} ? {wait.without} : (count_wait({number}), {cast}("
        insertions += [(wait.start, opening), (wait.end, ")))")]
        if length := RECORDING_LENGTHS.get(wait.file.as_posix()):
            insertions.append((source.index(length) + len(length), f" - {removed}"))
    for position, text in sorted(insertions, reverse=True):
        source = source[:position] + text + source[position:]
    return source


class Library:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = folder / "bin/tensim"
        self.root = folder / "share/tensim"
        self.program.parent.mkdir(parents=True)
        shutil.copy(program, self.program)
        build = program.resolve().parents[1]
        self.python_folder = folder / "python"
        if (build / "python").is_dir():
            shutil.copytree(build / "python", self.python_folder)
        original = build / "share/tensim"
        shutil.copytree(original / "models", self.root / "models")
        shutil.copytree(original / "llk", self.root / "llk", symlinks=True)
        llk = self.root / "llk"
        with (llk / "boot/compile_flags.txt").open("a") as flags:
            # Source lines would take time to compile, and no verdict needs them.
            flags.write(f"-include\n{HEADER_NAME}\n-g0\n@{FLAGS_NAME}\n")

        self.waits = find_waits(llk)
        assert len(self.waits) <= COUNTS_PER_CORE
        for file, group in itertools.groupby(enumerate(self.waits), lambda pair: pair[1].file):
            (llk / file).write_text(wrapped((llk / file).read_text(), list(group)))
        self.working_folder: Path = self._choose("intact", {}).working_folder

    def _choose(self, name: str, headers: dict[int, str], flags: str = "") -> Library:
        chosen = copy.copy(self)
        chosen.working_folder = self.root.parent / name
        chosen.working_folder.mkdir()
        intact = HEADER.format(removed=-1)
        parts = (
            f"#ifdef {macro}{headers.get(core, intact)}#endif\n"
            for core, macro in enumerate(CORE_MACROS)
        )
        (chosen.working_folder / HEADER_NAME).write_text("".join(parts))
        (chosen.working_folder / FLAGS_NAME).write_text(flags)
        return chosen

    def counting(self) -> Library:
        addresses = (COUNTS_ADDRESS + core * COUNTS_PER_CORE for core in range(len(CORE_MACROS)))
        headers = (COUNTING_HEADER.format(address=address) for address in addresses)
        # The counting must fit where the largest kernels only just do.
        return self._choose("counting", dict(enumerate(headers)), "-Os")

    def without(self, wait: Wait, cores: Iterable[int]) -> Library:
        number = self.waits.index(wait)
        header = HEADER.format(removed=number)
        return self._choose(f"without_{number}", dict.fromkeys(cores, header))

    def counts_in(self, memory: bytes) -> Iterable[tuple[Wait, int, int]]:
        """From L1 at COUNTS_ADDRESS: each wait that ran, with its core and how often."""
        for core in range(len(CORE_MACROS)):
            counts = memory[core * COUNTS_PER_CORE :][: len(self.waits)]
            yield from ((wait, core, count) for wait, count in zip(self.waits, counts) if count)
