"""Follows the hardware's address counters, so that a generator can keep addresses valid."""

from typing import NamedTuple

from .dice import Dice
from .kernel import Kernel


class Step(NamedTuple):
    """What an address mode does to one counter."""

    increment: int = 0
    carriage_return: bool = False
    clear: bool = False
    save: bool = False

    @staticmethod
    def random(dice: Dice, increment: int) -> "Step":
        return Step(increment, dice.chance(0.25), dice.chance(0.15))


class Counter:
    """A value, and the start of line to which a carriage return goes back."""

    def __init__(self, bits: int) -> None:
        self._mask = (1 << bits) - 1
        self.value = self._line_start = 0

    def set(self, value: int) -> None:
        self.value = self._line_start = value & self._mask

    def step(self, step: Step) -> None:
        if step.clear:
            self.set(0)
        elif step.carriage_return:
            self.set(self._line_start + step.increment)
        elif step.save:
            self.set(self.value + step.increment)
        else:
            self.value = self.value + step.increment & self._mask


class _AddressMode(NamedTuple):
    steps: dict[str, Step]
    fidelity: Step
    flips_bias: bool


class RowCounters:
    """The counters of the matrix and vector units, under random address modes.

    `rows` has those of SrcA, SrcB and DEST, by the names that SETRWC has for them.
    """

    _SELECT = {"rwc_a": 1, "rwc_b": 2, "rwc_d": 4}

    def __init__(self, kernel: Kernel, increments: tuple[int, ...], dest_offset: int) -> None:
        self._kernel = kernel
        self.dest_offset = dest_offset
        self.rows = {"rwc_a": Counter(6), "rwc_b": Counter(6), "rwc_d": Counter(10)}
        self.fidelity = Counter(2)
        self._biased = False
        self._always_biased = not kernel.chip.is_blackhole and kernel.dice.chance(0.2)
        if self._always_biased:
            kernel.configure(ADDR_MOD_SET_Base=1)
        kernel.configure(DEST_TARGET_REG_CFG_MATH_Offset=dest_offset)
        self._modes = [self._define_mode(index, increments) for index in range(8)]
        kernel.emit("SETRWC", bit_mask=15)

    def _define_mode(self, index: int, increments: tuple[int, ...]) -> _AddressMode:
        kernel, dice = self._kernel, self._kernel.dice
        a, b = (Step.random(dice, dice.pick(increments) & 63) for _ in range(2))
        dest = Step.random(dice, dice.pick(increments) & 1023)
        if dice.chance(0.15):
            dest = Step(dest.increment, save=True)
        fidelity = Step(dice.bits(2), clear=dice.chance(0.25))
        flips_bias = not kernel.chip.is_blackhole and dice.chance(0.25)
        stride = kernel.chip.words_between("ADDR_MOD_AB_SEC0_SrcAIncr", "ADDR_MOD_AB_SEC1_SrcAIncr")
        kernel.configure(
            index * stride, ADDR_MOD_AB_SEC0_SrcAIncr=a.increment,
            ADDR_MOD_AB_SEC0_SrcACR=a.carriage_return, ADDR_MOD_AB_SEC0_SrcAClear=a.clear,
            ADDR_MOD_AB_SEC0_SrcBIncr=b.increment, ADDR_MOD_AB_SEC0_SrcBCR=b.carriage_return,
            ADDR_MOD_AB_SEC0_SrcBClear=b.clear)
        kernel.configure(
            index, ADDR_MOD_DST_SEC0_DestIncr=dest.increment,
            ADDR_MOD_DST_SEC0_DestCR=dest.carriage_return, ADDR_MOD_DST_SEC0_DestClear=dest.clear,
            ADDR_MOD_DST_SEC0_DestCToCR=dest.save,
            ADDR_MOD_DST_SEC0_FidelityIncr=fidelity.increment,
            ADDR_MOD_DST_SEC0_FidelityClear=fidelity.clear, ADDR_MOD_BIAS_SEC0_BiasIncr=flips_bias)
        return _AddressMode({"rwc_a": a, "rwc_b": b, "rwc_d": dest}, fidelity, flips_bias)

    @property
    def dest_row(self) -> int:
        """What an instruction's DEST operand is added to."""
        return self.dest_offset + self.rows["rwc_d"].value

    def use_mode(self, steps_fidelity: bool = True) -> int:
        """Picks an instruction's address mode, and takes its steps: call this last."""
        operand = self._kernel.dice.bits(3 if self._kernel.chip.is_blackhole else 2)
        mode = self._modes[operand + 4 * (self._biased or self._always_biased)]
        for name, step in mode.steps.items():
            self.rows[name].step(step)
        if steps_fidelity:
            self.fidelity.step(mode.fidelity)
        self._biased ^= mode.flips_bias
        return operand

    def set(self, name: str, value: int, carriage_return: bool = False) -> None:
        select = self._SELECT[name]
        self._kernel.emit("SETRWC", bit_mask=select, rwc_cr=select * carriage_return,
                          **{name: value})
        if carriage_return:
            self.rows[name].step(Step(value, carriage_return=True))
        else:
            self.rows[name].set(value)

    def advance(self, name: str, increment: int, carriage_return: bool = False) -> None:
        self._kernel.emit("INCRWC", rwc_cr=self._SELECT[name] * carriage_return,
                          **{name: increment})
        self.rows[name].step(Step(increment, carriage_return))

    def align(self, name: str, multiple: int) -> int:
        if shortfall := -self.rows[name].value % multiple:
            self.advance(name, shortfall)
        return self.rows[name].value

    def clear_fidelity(self) -> None:
        self._kernel.emit("SETRWC", bit_mask=8)
        self.fidelity.set(0)
