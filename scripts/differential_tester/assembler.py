"""Builds one core's code, and a listing of it."""

from .chips import Chip, Core
from .tables import RiscvEncoding, riscv_encodings

# The helpers below overwrite these two registers.
ADDRESS, VALUE = 30, 31
_DYNAMIC_ROUNDING = 7 << 12


def _float(funct5: int, funct3: int = 7, rs2: int = 0) -> int:
    return funct5 << 27 | rs2 << 20 | funct3 << 12 | 0x53


RISCV = riscv_encodings() | {
    name: RiscvEncoding(form, bits)
    for form, members in {
        "float_fused": {name: 0x43 + 4 * index | _DYNAMIC_ROUNDING for index, name
                        in enumerate(("fmadd.s", "fmsub.s", "fnmsub.s", "fnmadd.s"))},
        "float_binary": {"fadd.s": _float(0), "fsub.s": _float(1), "fmul.s": _float(2),
                         "fsgnj.s": _float(4, 0), "fsgnjn.s": _float(4, 1),
                         "fsgnjx.s": _float(4, 2), "fmin.s": _float(5, 0), "fmax.s": _float(5, 1),
                         "fle.s": _float(20, 0), "flt.s": _float(20, 1), "feq.s": _float(20, 2)},
        "float_unary": {"fcvt.w.s": _float(24), "fcvt.wu.s": _float(24, rs2=1),
                        "fcvt.s.w": _float(26), "fcvt.s.wu": _float(26, rs2=1),
                        "fmv.x.w": _float(28, 0), "fclass.s": _float(28, 1),
                        "fmv.w.x": _float(30, 0)},
        "load": {"flw": 0x2007},
        "store": {"fsw": 0x2027},
    }.items()
    for name, bits in members.items()
}


def _immediate_bits(form: str, value: int) -> int:
    if form == "store":
        return (value & 0xFE0) << 20 | (value & 31) << 7
    if form == "upper":
        return value & 0xFFFFF000
    if form == "branch":
        return ((value & 0x1000) << 19 | (value & 0x7E0) << 20 | (value & 0x1E) << 7
                | (value & 0x800) >> 4)
    if form == "jump":
        return ((value & 0x100000) << 11 | (value & 0x7FE) << 20 | (value & 0x800) << 9
                | value & 0xFF000)
    return (value & 0xFFF) << 20


def encode_tensix(chip: Chip, mnemonic: str, operands: dict[str, int]) -> int:
    word, fields = chip.instructions[mnemonic]
    for name, value in operands.items():
        _, shift, mask, _ = fields[name]
        if not 0 <= value <= mask:
            raise ValueError(f"{mnemonic}: {name}={value} does not fit")
        word |= value << shift
    return word


class Assembler:
    def __init__(self, chip: Chip, core: Core) -> None:
        self.chip = chip
        self.core = core
        self.words: list[int] = []
        # Formatted only when a listing is wanted.
        self._sources: list[tuple[str, dict[str, int]]] = []
        self._notes: dict[int, dict[str, int]] = {}

    def riscv(self, mnemonic: str, **operands: int) -> None:
        """The operands are rd, rs1, rs2, rs3 and imm; those left out are zero."""
        form, word = RISCV[mnemonic]
        get = operands.get
        word |= get("rd", 0) << 7 | get("rs1", 0) << 15 | get("rs2", 0) << 20 | get("rs3", 0) << 27
        if "imm" in operands:
            word |= _immediate_bits(form, operands["imm"])
        self.words.append(word)
        self._sources.append((mnemonic, operands))

    def tensix(self, mnemonic: str, **operands: int) -> None:
        word = encode_tensix(self.chip, mnemonic, operands)
        self.words.append((word << 2 | word >> 30) & 0xFFFFFFFF)
        self._sources.append((mnemonic, operands))

    def note(self, values: dict[str, int]) -> None:
        """Says in the listing what the next instructions set."""
        self._notes.setdefault(len(self.words), {}).update(values)

    def offset_to(self, index: int) -> int:
        """From the next instruction to the one with this index."""
        return 4 * (index - len(self.words))

    def set_register(self, register: int, value: int) -> None:
        self.riscv("lui", rd=register, imm=value + 0x800 & 0xFFFFF000)
        if value & 0xFFF:
            self.riscv("addi", rd=register, rs1=register, imm=_low_part(value))

    def load(self, register: int, address: int) -> None:
        self.riscv("lui", rd=ADDRESS, imm=address + 0x800 & 0xFFFFF000)
        self.riscv("lw", rd=register, rs1=ADDRESS, imm=_low_part(address))

    def store(self, register: int, address: int) -> None:
        self.riscv("lui", rd=ADDRESS, imm=address + 0x800 & 0xFFFFF000)
        self.riscv("sw", rs2=register, rs1=ADDRESS, imm=_low_part(address))

    def store_constant(self, value: int, address: int) -> None:
        if value:
            self.set_register(VALUE, value)
        self.store(VALUE if value else 0, address)

    def await_load(self, address: int) -> None:
        """Holds the core until the load returns, and so until earlier stores to that device act."""
        self.load(VALUE, address)
        self.riscv("andi", rd=VALUE, rs1=VALUE, imm=0)

    def copy_words(self, source: int, destination: int, count: int) -> None:
        """Overwrites x1 to x3."""
        for register, value in ((1, source), (2, destination), (3, source + 4 * count)):
            self.set_register(register, value)
        loop = len(self.words)
        self.riscv("lw", rd=VALUE, rs1=1)
        self.riscv("sw", rs2=VALUE, rs1=2)
        self.riscv("addi", rd=1, rs1=1, imm=4)
        self.riscv("addi", rd=2, rs1=2, imm=4)
        self.riscv("bne", rs1=1, rs2=3, imm=self.offset_to(loop))

    def listing(self) -> list[str]:
        lines = []
        for index, (mnemonic, operands) in enumerate(self._sources):
            lines += [f"  # {name} = {value:#x}"
                      for name, value in self._notes.get(index, {}).items()]
            text = " ".join(f"{name}={value:#x}" if value > 255 else f"{name}={value:d}"
                            for name, value in operands.items())
            address = self.core.reset_pc + 4 * index
            lines.append(f"{self.core.name} {address:#07x} {mnemonic} {text}".rstrip())
        return lines


def _low_part(value: int) -> int:
    return (value & 0xFFF ^ 0x800) - 0x800
