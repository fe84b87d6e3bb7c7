"""The vector unit's instructions in any order, under nested predication."""

from collections.abc import Callable

from ..chips import CONFIG
from ..counters import RowCounters
from ..data import Format
from ..kernel import Kernel, await_thread
from ..program import Program
from ..staging import Window, dump_dest, fill_dest
from .vector_operations import DRAW_RANDOM_BITS, Operation, operations_of

_INPUT_ROWS = 64
_RESULT_ROWS = 64
_FLAG_STACK_DEPTH = 8
_SEEDING_CYCLES = 600  # Nothing signals the end of seeding; kernels wait this long.
_CONSTANTS = range(11, 15)  # The registers that SFPCONFIG writes.
_RAW_32, _RAW_LOW, _RAW_HIGH = 4, 14, 15
_LOADI_MODES = (0, 1, 2, 4, 8, 10)
_SET_BOTH_FLAGS = 10
_LANE_CONFIG = 15
_CARRIES_INDICES, _SWAPS_REVERSED = 0x4, 0x100
_TWO_CYCLES = ("SFPMAD", "SFPADD", "SFPMUL", "SFPMULI", "SFPADDI", "SFPLUT", "SFPLUTFP32",
               "SFPMUL24")
# Blackhole stalls a reader of such a result by itself, but overlooks some reads by these.
_OVERLOOKED = ("SFPAND", "SFPOR", "SFPIADD", "SFPSHFT", "SFPCONFIG", "SFPSWAP", "SFPSHFT2")


class _Generator:
    def __init__(self, program: Program) -> None:
        self._kernel = kernel = Kernel(program)
        self._dice = dice = program.dice
        self._blackhole = program.chip.is_blackhole
        held = dice.pick((Format.FP32,) * 4 + (Format.INT32, Format.BF16, Format.FP16))
        self._window = Window.random(dice, _INPUT_ROWS + _RESULT_ROWS, held.bits == 32)
        fill_dest(kernel, self._window, held)
        kernel.hand_over(dice.below(3))
        self._counters = RowCounters(kernel, (0, 0, 2, 2, 4, 8, -2), 2 * dice.bits(9))
        kernel.configure(ALU_ACC_CTRL_SFPU_Fp32_enabled=self._window.is_32_bit,
                         ALU_ACC_CTRL_Fp32_enabled=self._window.is_32_bit,
                         ALU_FORMAT_SPEC_REG1_SrcB=held if held.bits == 16 else Format.BF16)
        if self._window.is_32_bit:
            self._load_modes: tuple[int, ...] = (0, 3, 4, 12)
            self._store_modes: tuple[int, ...] = (4, 4, 4, 7, 9, 12) + (0, 3) * self._blackhole
        else:
            self._load_modes = self._store_modes = (0, 0, 0, 2, 6, _RAW_LOW, _RAW_HIGH)
        kernel.commit()
        self._previous = ""
        self._results = 0
        self._predicated = True
        self._stack: list[bool] = []

    def generate(self) -> None:
        kernel, dice = self._kernel, self._dice
        self._set_predication(True)
        for constant in _CONSTANTS:
            self._set_constant(constant)
        for register in range(8):
            self._load(register)
        # A few operations at a time, so that more of their results survive to be seen.
        operations = [dice.pick(operations_of(kernel.chip)) for _ in range(dice.pick((2, 6, 30)))]
        if dice.chance(0.1):
            self._seed_prng()
            operations += [DRAW_RANDOM_BITS] * (1 + len(operations) // 4)
        others: list[Callable[[], None]] = [self._load] * 6 + [self._predicate] * 5 + [
            self._load_immediate, self._load_immediate, self._reconfigure]
        for _ in range(60):
            if dice.chance(0.55):
                self._compute(dice.pick(operations))
            else:
                dice.pick(others)()
        self._set_predication(False)
        self._results = 0
        for register in range(8):
            for mode in (_RAW_32,) if self._window.is_32_bit else (_RAW_LOW, _RAW_HIGH):
                self._access("SFPSTORE", register, mode, 2 * self._results)
                self._results += 1
        kernel.hand_over(dice.below(3))
        dump_dest(kernel, self._window)
        kernel.finish()

    def _seed_prng(self) -> None:
        code = self._kernel.code
        await_thread(code)
        code.store_constant(self._dice.bits(32),
                            CONFIG + 4 * code.chip.fields["PRNG_SEED_Seed_Val"].word)
        code.riscv("addi", rd=1, imm=_SEEDING_CYCLES // 2)
        code.riscv("addi", rd=1, rs1=1, imm=-1)
        code.riscv("bne", rs1=1, imm=-4)

    def _emit(self, mnemonic: str, **operands: int) -> None:
        if self._blackhole:
            too_soon = self._previous in _TWO_CYCLES and mnemonic in _OVERLOOKED
        else:
            too_soon = self._previous in _TWO_CYCLES or self._previous == "SFPSHFT2"
        if too_soon:
            self._kernel.emit("SFPNOP")
        self._kernel.emit(mnemonic, **operands)
        self._previous = mnemonic

    def _access(self, mnemonic: str, register: int, mode: int, row: int) -> None:
        address = self._window.first + row - self._counters.dest_row & 1023
        self._emit(mnemonic, lreg_ind=register, instr_mod0=mode, dest_reg_addr=address,
                   sfpu_addr_mode=self._counters.use_mode(steps_fidelity=False))

    def _load(self, register: int | None = None) -> None:
        dice = self._dice
        # The first load of a register must set all of its bits.
        mode = dice.pick(self._load_modes) if register is None else 0
        self._access("SFPLOAD", dice.bits(3) if register is None else register, mode,
                     dice.below(_INPUT_ROWS) & -2)

    def _load_immediate(self) -> None:
        dice = self._dice
        self._emit("SFPLOADI", lreg_ind=dice.bits(3), instr_mod0=dice.pick(_LOADI_MODES),
                   imm16=dice.bits(dice.pick((5, 16, 16))))

    def _compute(self, operation: Operation) -> None:
        operands = operation.operands(self._dice)
        self._emit(operation.mnemonic, **operands)
        if self._results < _RESULT_ROWS // 2 and self._dice.chance(0.85):
            register = operands.get("lreg_dest", operands.get("lreg_ind", self._dice.below(12)))
            self._access("SFPSTORE", register, self._dice.pick(self._store_modes),
                         _INPUT_ROWS + 2 * self._results)
            self._results += 1

    def _set_predication(self, enabled: bool) -> None:
        """Also enables every lane."""
        self._emit("SFPENCC", imm12_math=2 + enabled, instr_mod1=_SET_BOTH_FLAGS)
        self._predicated = enabled

    def _predicate(self) -> None:
        dice, choice = self._dice, self._dice.below(10)
        if choice < 3 and self._predicated:
            self._emit("SFPSETCC", lreg_c=dice.bits(3), instr_mod1=dice.pick((0, 0, 2, 4, 4, 6)))
        elif choice < 5 and len(self._stack) < _FLAG_STACK_DEPTH:
            self._emit("SFPPUSHC")
            self._stack.append(self._predicated)
        elif choice < 6 and self._stack:
            self._emit("SFPPOPC")
            self._predicated = self._stack.pop()
        elif choice < 7 and self._predicated and all(self._stack[-1:]):
            self._emit("SFPCOMPC")
        elif choice < 8:
            self._emit("SFPENCC")
        else:
            self._set_predication(dice.chance(0.7))

    def _set_constant(self, register: int) -> None:
        dice = self._dice
        self._emit("SFPLOADI", instr_mod0=0, imm16=dice.bits(10) + 0x3E00 | dice.bits(1) << 15)
        self._emit("SFPLOADI", instr_mod0=10, imm16=dice.bits(16))
        self._emit("SFPCONFIG", config_dest=register)

    def _reconfigure(self) -> None:
        dice = self._dice
        self._emit("SFPENCC")
        if dice.bits(1):
            self._set_constant(dice.pick(_CONSTANTS))
            return
        self._set_lane_config(dice.pick((_CARRIES_INDICES, _SWAPS_REVERSED,
                                         _CARRIES_INDICES | _SWAPS_REVERSED)))
        self._emit("SFPSWAP", lreg_src_c=dice.bits(2), lreg_dest=dice.bits(2),
                   instr_mod1=dice.pick((0, 1, 2, 3, 9)))
        self._set_lane_config(0)

    def _set_lane_config(self, value: int) -> None:
        self._emit("SFPCONFIG", imm16_math=value, config_dest=_LANE_CONFIG, instr_mod1=1)
        self._emit("SFPNOP")


def generate(program: Program) -> None:
    _Generator(program).generate()
