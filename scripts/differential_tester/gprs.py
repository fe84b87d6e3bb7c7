"""Random arithmetic on a thread's GPRs, whose values record what ran and in which order."""

from .assembler import Assembler
from .chips import GPRS
from .kernel import await_thread, set_gpr
from .program import Program

Instruction = tuple[str, dict[str, int]]


class Gprs:
    """A run of GPRs, with random values at first. It starts at a multiple of four."""

    def __init__(self, program: Program, code: Assembler, count: int) -> None:
        self._program = program
        self._code = code
        self._dice = program.dice
        first = 4 * self._dice.between(0, (64 - count) // 4)
        self.numbers = range(first, first + count)
        for gpr in self.numbers:
            set_gpr(code, gpr, self._dice.bits(32))

    def pick(self) -> int:
        return self._dice.pick(self.numbers)

    def instruction(self) -> Instruction:
        dice, result = self._dice, self.pick()
        if dice.chance(0.1):
            return "SETDMAREG", {"payload_sig_sel_size": dice.bits(2),
                                 "payload_sig_sel": dice.bits(14),
                                 "half_gpr": 2 * result + dice.bits(1)}
        # Mostly sums that keep the old value: products decay to zero, and forget the past.
        return ("MULDMAREG" if dice.chance(0.1) else "ADDDMAREG",
                {"gpr_result": result, "gpr_a": result if dice.chance(0.8) else self.pick(),
                 "gpr_b": self.pick()})

    def compute(self) -> None:
        mnemonic, operands = self.instruction()
        self._code.tensix(mnemonic, **operands)

    def record(self) -> None:
        first, count = self.numbers[0], len(self.numbers)
        await_thread(self._code)
        output = self._program.output(f"GPRs of {self._code.core.name} from {first}", 4 * count)
        self._code.copy_words(GPRS + 4 * first, output, count)
