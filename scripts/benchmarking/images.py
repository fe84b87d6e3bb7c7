"""Compiles a kernel into bytes that any library can start."""

import functools
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from differential_tester.assembler import Assembler
from differential_tester.chips import CORES, Chip, Core

ROOT = Path(__file__).resolve().parents[2]
_BOOT = ROOT / "llk/boot"
_MACROS = ("LLK_BRISC", "LLK_TRISC_UNPACK", "LLK_TRISC_MATH", "LLK_TRISC_PACK", "LLK_NCRISC")
_MOST_BYTES = 0x2000  # A longer image would cover an address at which a core leaves reset.


class Image(NamedTuple):
    writes: list[tuple[int, bytes]]
    arguments: int
    done: int


def _tool(name: str, *arguments: object) -> str:
    return subprocess.run([f"riscv64-unknown-elf-{name}", *map(str, arguments)], check=True,
                          stdout=subprocess.PIPE, text=True).stdout


@functools.cache
def build(chip: Chip, core: Core, kernel: str, defines: tuple[str, ...]) -> Image:
    index = CORES.index(core)
    with tempfile.TemporaryDirectory() as folder:
        elf, binary = Path(folder, "elf"), Path(folder, "binary")
        _tool("g++", f"@{_BOOT / 'compile_flags.txt'}", f"@{_BOOT / chip.name}_flags.txt",
              "-g0", f"-I{ROOT / 'llk/include'}", f"-I{ROOT}", f"-D{_MACROS[index]}",
              *(f"-D{define}" for define in defines), f"-Wl,--defsym=TENSIM_CORE={index}",
              "-T", _BOOT / "kernel.ld", Path(__file__).parent / "kernels" / kernel,
              _BOOT / "start.cpp", "-o", elf)
        _tool("objcopy", "-O", "binary", "-R", ".bss", elf, binary)
        symbols = {words[2]: int(words[0], 16)
                   for words in map(str.split, _tool("nm", "--defined-only", elf).splitlines())}
        code = binary.read_bytes()
    start = symbols["_start"]
    # The zones' log, which no workload uses, may hang over.
    code = code.rstrip(b"\0")
    code += bytes(-len(code) % 4)
    if max(start + len(code), symbols["tensim_done"], symbols["tensim_args"]) > start + _MOST_BYTES:
        raise ValueError(f"{kernel} is too long to start from a jump at the reset address")
    writes = [(start, code)]
    if start != core.reset_pc:
        jump = Assembler(chip, core)
        jump.riscv("jal", imm=start - core.reset_pc)
        writes.append((core.reset_pc, struct.pack("<I", *jump.words)))
    return Image(writes, symbols["tensim_args"], symbols["tensim_done"])
