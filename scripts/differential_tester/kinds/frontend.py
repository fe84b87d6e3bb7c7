"""MOP and REPLAY on up to three threads at once, which share nothing."""

from ..assembler import encode_tensix
from ..chips import INSTRUCTION_PUSH, MOP_CONFIG, TRISCS, Core
from ..gprs import Gprs, Instruction
from ..kernel import await_thread
from ..program import Program

_REPLAY_SLOTS = 32


class _Thread:
    def __init__(self, program: Program, core: Core) -> None:
        self._dice = program.dice
        self._code = program.code(core)
        self._gprs = Gprs(program, self._code, 8)
        self._recorded: set[int] = set()

    def generate(self, steps: int) -> None:
        choices = (self._record, self._record, self._replay, self._push, self._masked_mop,
                   self._nested_mop, self._nested_mop)
        for _ in range(steps):
            self._dice.pick(choices)()
        self._gprs.record()

    def _record(self) -> None:
        dice = self._dice
        start = dice.below(_REPLAY_SLOTS)
        length = dice.between(1, _REPLAY_SLOTS if dice.chance(0.2) else 8)
        self._code.tensix("REPLAY", start_idx=start, len=length, load_mode=1,
                          execute_while_loading=dice.bits(1))
        for slot in range(start, start + length):
            self._recorded.add(slot % _REPLAY_SLOTS)
            self._gprs.compute()

    def _playback(self, longest: int) -> Instruction:
        if not self._recorded:
            return self._gprs.instruction()
        start, length = self._dice.pick(sorted(self._recorded)), 1
        while length < longest and (start + length) % _REPLAY_SLOTS in self._recorded:
            length += 1
        return "REPLAY", {"start_idx": start, "len": length}

    def _replay(self) -> None:
        mnemonic, operands = self._playback(self._dice.between(1, _REPLAY_SLOTS))
        self._code.tensix(mnemonic, **operands)

    def _push(self) -> None:
        self._code.store_constant(self._word(0), INSTRUCTION_PUSH)

    def _word(self, nop_chance: float) -> int:
        if self._dice.chance(nop_chance):
            instruction: Instruction = (self._dice.pick(("NOP", "NOP", "NOP", "DMANOP")), {})
        elif self._dice.chance(0.2):
            instruction = self._playback(3)
        else:
            instruction = self._gprs.instruction()
        return encode_tensix(self._code.chip, *instruction)

    def _configure_mop(self, first: int, second: int, nop_chance: float) -> None:
        await_thread(self._code)
        for index, word in enumerate([first, second] + [self._word(nop_chance) for _ in range(7)]):
            self._code.store_constant(word, MOP_CONFIG + 4 * index)

    def _masked_mop(self) -> None:
        dice = self._dice
        self._configure_mop(0, dice.bits(2), 0.1)
        self._code.tensix("MOP_CFG", mask_high=dice.bits(16))
        self._code.tensix("MOP", loop_count=dice.bits(dice.pick((2, 3, 5))),
                          mask_low=dice.bits(16))

    def _nested_mop(self) -> None:
        dice = self._dice
        outer = dice.pick((1, 1, 2, 3, dice.between(1, 16)))
        self._configure_mop(outer, dice.between(1, 16 // outer), 0.35)
        for _ in range(dice.between(1, 2)):
            self._code.tensix("MOP", mop_type=1)


def generate(program: Program) -> None:
    chosen = program.dice.between(1, 7)
    cores = [core for index, core in enumerate(TRISCS) if chosen >> index & 1]
    for core in cores:
        _Thread(program, core).generate(6 // len(cores))
