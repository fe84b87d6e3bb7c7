"""Reads encodings and configuration fields from the tables that the models are built from."""

import re
from pathlib import Path
from typing import NamedTuple

MODELS = Path(__file__).resolve().parents[2] / "models"


class Field(NamedTuple):
    word: int
    shift: int
    mask: int  # Before the shift.
    per_thread: bool = False


class TensixEncoding(NamedTuple):
    fixed_bits: int
    operands: dict[str, Field]


class RiscvEncoding(NamedTuple):
    form: str
    fixed_bits: int


def _entries(table: str, macro: str) -> list[str]:
    """The arguments of each use of a macro. Indented lines continue the one before."""
    text = re.sub(r"\n +", " ", (MODELS / table).read_text())
    return re.findall(rf"^{macro}\((.*)\)", text, re.MULTILINE)


def tensix_encodings(*tables: str) -> dict[str, TensixEncoding]:
    """A later table overrides an earlier one."""
    encodings = {}
    for table in tables:
        for entry in _entries(table, "INSTRUCTION"):
            mnemonic, opcode, _ = entry.split(", ", 2)
            operands = {
                name: Field(0, int(shift), (1 << int(width)) - 1)
                for name, shift, width in re.findall(r"F\((\w+), (\d+), (\d+)\)", entry)
            }
            encodings[mnemonic] = TensixEncoding(int(opcode, 16) << 24, operands)
        for mnemonic in _entries(table, "ABSENT"):
            del encodings[mnemonic]
    return encodings


def config_fields(column: int) -> dict[str, Field]:
    fields = {}
    for macro in ("FIELD", "THREAD_FIELD"):
        for entry in _entries("isa/config_fields.def", macro):
            if place := re.findall(r"\{(.*?)\}", entry)[column]:
                word, shift, width = map(int, place.split(","))
                fields[entry.split(",")[0]] = Field(word, shift, (1 << width) - 1, macro != "FIELD")
    return fields


def riscv_encodings() -> dict[str, RiscvEncoding]:
    rows = (entry.split(", ") for entry in _entries("riscv/instructions.def", "INSTRUCTION"))
    return {name.strip('"'): RiscvEncoding(form, int(bits, 16)) for _, name, form, bits in rows}
