"""Integer and floating-point code on any core, with branches, loops and memory accesses."""

from collections.abc import Callable

from ..assembler import ADDRESS, RISCV
from ..chips import CORES, LOCAL_RAM
from ..data import Format, datums
from ..program import Program

_L1_BASE, _LOCAL_BASE, _LOOP_COUNT = 27, 28, 29
_SCRATCH_BYTES = 128
_RV32IM = """add sub sll slt sltu xor srl sra or and mul mulh mulhsu mulhu div divu rem remu
    addi slti sltiu xori ori andi slli srli srai lui auipc""".split()
_ACCESS_BYTES = {"lb": 1, "lbu": 1, "lh": 2, "lhu": 2, "lw": 4, "sb": 1, "sh": 2, "sw": 4}


def _with_form(*forms: str) -> list[str]:
    return [name for name, encoding in RISCV.items() if encoding.form in forms and name != "grevi"]


_BLACKHOLE_INTEGER = _with_form("registers", "immediate", "shift", "unary", "upper")
_FLOAT = _with_form("float_fused", "float_binary", "float_unary")
_BRANCHES = _with_form("branch")
_ATOMICS = _with_form("atomic")
_SOURCES = {"registers": ("rs1", "rs2"), "float_binary": ("rs1", "rs2"), "upper": (),
            "float_fused": ("rs1", "rs2", "rs3")}


class _Generator:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._dice = dice = program.dice
        self._code = program.code(dice.pick(CORES))
        blackhole = program.chip.is_blackhole
        self._uses_floats = blackhole and dice.chance(0.5)
        # Few registers make for many dependences, and many keep more results.
        others = list(range(1, _L1_BASE))
        dice.shuffle(others)
        self._registers = [0, *others[:dice.pick((4, 8, 16))]]
        self._bases = (_L1_BASE, _LOCAL_BASE) if dice.chance(0.3) else (_L1_BASE,)
        self._integer = _BLACKHOLE_INTEGER if blackhole else _RV32IM
        self._accesses = list(_ACCESS_BYTES) + ["flw", "fsw"] * 4 * self._uses_floats
        self._choices = [self._compute_integer] * 4 + [self._access_memory] * 2
        self._choices += [self._compute_float] * 8 * self._uses_floats

    def generate(self) -> None:
        program, code, dice = self._program, self._code, self._dice
        form = Format.FP32 if self._uses_floats else Format.INT32
        scratch = program.output("scratch", datums(dice, form, _SCRATCH_BYTES // 4))
        if _LOCAL_BASE in self._bases:
            code.copy_words(scratch, LOCAL_RAM, _SCRATCH_BYTES // 4)
        code.set_register(_L1_BASE, scratch)
        code.set_register(_LOCAL_BASE, LOCAL_RAM)
        count = len(self._registers)
        self._move_registers("lw", "rd", program.input(datums(dice, Format.INT32, count)))
        if self._uses_floats:
            self._move_registers("flw", "rd", program.input(datums(dice, Format.FP32, count)))
        blocks: list[Callable[[], None]] = [self._straight, self._straight, self._branch,
                                            self._jump, self._loop]
        blocks += [self._atomic] * program.chip.is_blackhole
        for block in range(24):
            dice.pick(blocks)()
            if block % 8 == 7:
                self._record_registers()
        if _LOCAL_BASE in self._bases:
            code.copy_words(LOCAL_RAM, program.output("local RAM", _SCRATCH_BYTES),
                            _SCRATCH_BYTES // 4)

    def _move_registers(self, mnemonic: str, operand: str, address: int) -> None:
        self._code.set_register(ADDRESS, address)
        for index, register in enumerate(self._registers):
            self._code.riscv(mnemonic, rs1=ADDRESS, imm=4 * index, **{operand: register})

    def _record_registers(self) -> None:
        for mnemonic in ("sw", "fsw")[:1 + self._uses_floats]:
            address = self._program.output(f"registers ({mnemonic})", 4 * len(self._registers))
            self._move_registers(mnemonic, "rs2", address)

    def _register(self) -> int:
        return self._dice.pick(self._registers)

    def _compute(self, mnemonic: str) -> None:
        dice, form = self._dice, RISCV[mnemonic].form
        operands = {name: self._register() for name in ("rd", *_SOURCES.get(form, ("rs1",)))}
        if form == "immediate":
            operands["imm"] = dice.pick((0, 1, -1, 2047, -2048, *[dice.bits(12) - 2048] * 5))
        elif form == "shift":
            operands["imm"] = dice.bits(5)
        elif form == "upper":
            operands["imm"] = dice.bits(20) << 12
        self._code.riscv(mnemonic, **operands)

    def _compute_integer(self) -> None:
        self._compute(self._dice.pick(self._integer))

    def _compute_float(self) -> None:
        self._compute(self._dice.pick(_FLOAT))

    def _access_memory(self) -> None:
        mnemonic = self._dice.pick(self._accesses)
        operand = "rs2" if RISCV[mnemonic].form == "store" else "rd"
        offset = self._dice.below(_SCRATCH_BYTES) & -_ACCESS_BYTES.get(mnemonic, 4)
        self._code.riscv(mnemonic, rs1=self._dice.pick(self._bases), imm=offset,
                         **{operand: self._register()})

    def _straight(self, length: int = 5) -> None:
        for _ in range(length):
            self._dice.pick(self._choices)()

    def _branch(self) -> None:
        skipped = self._dice.between(1, 4)
        self._code.riscv(self._dice.pick(_BRANCHES), rs1=self._register(), rs2=self._register(),
                         imm=4 + 4 * skipped)
        self._straight(skipped)

    def _jump(self) -> None:
        if self._dice.bits(1):
            self._code.riscv("jal", rd=self._register(), imm=8)
        else:
            self._code.riscv("auipc", rd=ADDRESS, imm=0)
            self._code.riscv("jalr", rd=self._register(), rs1=ADDRESS, imm=12)
        self._straight(2)

    def _loop(self) -> None:
        code = self._code
        code.riscv("addi", rd=_LOOP_COUNT, imm=self._dice.between(1, 5))
        start = len(code.words)
        self._straight(2)
        self._branch()
        code.riscv("addi", rd=_LOOP_COUNT, rs1=_LOOP_COUNT, imm=-1)
        code.riscv("bne", rs1=_LOOP_COUNT, imm=code.offset_to(start))

    def _atomic(self) -> None:
        code = self._code
        code.riscv("addi", rd=ADDRESS, rs1=_L1_BASE, imm=self._dice.below(_SCRATCH_BYTES) & -4)
        code.riscv(self._dice.pick(_ATOMICS), rd=self._register(), rs1=ADDRESS,
                   rs2=self._register())


def generate(program: Program) -> None:
    _Generator(program).generate()
