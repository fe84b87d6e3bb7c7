"""A temporary installation of tensim, whose llk/ can count its waits or leave one out.

Each kernel is compiled once, into tensim's cache. A variant of the library is a patched copy of
that cache.
"""

from __future__ import annotations

import copy
import itertools
import os
import shlex
import shutil
import struct
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wait_mutator.switches import COUNTS_BYTES, HEADER, with_switches_set
from wait_mutator.waits import Wait, find_waits

COMPILER = "riscv64-unknown-elf-g++"

# tensim preprocesses a kernel to look it up in the cache, but here no source ever changes. The
# switches may not fit where the largest kernels only just do.
COMPILER_WRAPPER = """#!/bin/sh
case " $* " in *" -E "* | *" --version "*) exit 0 ;; esac
[ -z "$KERNELS_ARE_PATCHED" ] || {{ echo "it was not built with the others"; exit 1; }}
{compiler} "$@" || exec {compiler} "$@" -Os
"""

# This padding is recorded for replay, so the length of the recording has to shrink with it.
RECORDED_PADDING = Path("include/blackhole/unpack.h")
RECORDER = Path("include/llk_unpack_AB_matmul.h")
RECORDING_LENGTH = "constexpr std::uint32_t kLength = TileStream::kAdvanceLength"


def wrapped(source: str, numbered: list[tuple[int, Wait]]) -> str:
    """Keeps every line where it was."""
    insertions = []
    for number, wait in numbered:
        cast = "(void)" if wait.without == "void()" else ""
        opening = f"(is_wait_removed<{number}>() ? {wait.without} : {cast}("
        insertions += [(wait.start, opening), (wait.end, "))")]
    for position, text in sorted(insertions, reverse=True):
        source = source[:position] + text + source[position:]
    return source


def with_shorter_recording(source: str, padding: int) -> str:
    before, after = source.split(RECORDING_LENGTH)
    length = RECORDING_LENGTH.replace("constexpr", "const")
    on_blackhole = "tensim::kKernelGeneration == tensim::Generation::blackhole"
    return f"{before}{length} - ({on_blackhole} && is_wait_removed<{padding}>()){after}"


class Library:
    """As it is made, it compiles what it is asked for, and its kernels count their waits."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.folder = folder
        self.program = folder / "bin/tensim"
        self.program.parent.mkdir(parents=True)
        shutil.copy(program, self.program)
        build = program.resolve().parents[1]
        self.python_folder = folder / "python"
        if (build / "python").is_dir():
            shutil.copytree(build / "python", self.python_folder)
        root = folder / "share/tensim"
        for part in "models", "llk":
            shutil.copytree(build / "share/tensim" / part, root / part, symlinks=True)
        self.waits = find_waits(root / "llk")
        assert 4 * len(self.waits) <= COUNTS_BYTES
        self._add_switches(root / "llk")

        wrapper = self.program.with_name(COMPILER)
        compiler = shutil.which(COMPILER)
        if compiler is None:
            raise FileNotFoundError(f"{COMPILER} is not on PATH")
        wrapper.write_text(COMPILER_WRAPPER.format(compiler=shlex.quote(compiler)))
        wrapper.chmod(0o755)
        self.environment = os.environ | {
            "PATH": f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}",
            "TENSIM_LIBRARY_ROOT": str(root),
            "XDG_CACHE_HOME": str(folder),
        }

    def _add_switches(self, llk: Path) -> None:
        header = llk / "switches.h"
        header.write_text(HEADER)
        with (llk / "boot/compile_flags.txt").open("a") as flags:
            # Source lines would take time to compile, and no verdict needs them.
            flags.write(f"-include\n{header}\n-g0\n")
        for file, group in itertools.groupby(enumerate(self.waits), lambda pair: pair[1].file):
            (llk / file).write_text(wrapped((llk / file).read_text(), list(group)))
        (padding,) = (n for n, wait in enumerate(self.waits) if wait.file == RECORDED_PADDING)
        (llk / RECORDER).write_text(with_shorter_recording((llk / RECORDER).read_text(), padding))

    @contextmanager
    def without(self, wait: Wait | None) -> Iterator[Library]:
        """It has only the kernels that have been compiled so far."""
        removed = self.waits.index(wait) if wait else None
        with tempfile.TemporaryDirectory(dir=self.folder) as cache:
            Path(cache, "tensim").mkdir()
            for elf in self.folder.glob("tensim/*.elf"):
                patched = with_switches_set(elf.read_bytes(), removed)
                Path(cache, "tensim", elf.name).write_bytes(patched)
            variant = copy.copy(self)
            changes = {"XDG_CACHE_HOME": cache, "KERNELS_ARE_PATCHED": "1"}
            variant.environment = self.environment | changes
            yield variant

    def counts_in(self, memory: bytes) -> Iterable[tuple[Wait, int]]:
        """From L1 at COUNTS_ADDRESS: each wait that ran, and how often."""
        counts = struct.unpack_from(f"<{len(self.waits)}I", memory)
        return ((wait, count) for wait, count in zip(self.waits, counts) if count)
