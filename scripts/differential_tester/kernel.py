"""Builds a Tensix program in which one thread at a time works, so that nothing races."""

from .assembler import Assembler
from .chips import TENSIX_SYNC, TRISCS
from .program import Program

BLOCK_EVERYTHING = 0x1FF
UNPACKER_0, UNPACKER_1, PACKERS = 1, 2, 4  # As the address-counter instructions select them.
_WAIT_WHILE_ZERO = 1


def drain(code: Assembler) -> None:
    """Later instructions of the thread wait for the earlier ones."""
    code.tensix("STALLWAIT", block_mask=BLOCK_EVERYTHING, conditions=code.chip.busy_conditions)


def await_thread(code: Assembler) -> None:
    """The core waits for its thread."""
    drain(code)
    code.tensix("DMANOP")
    code.store(0, TENSIX_SYNC)
    code.await_load(TENSIX_SYNC)


def set_half_gpr(code: Assembler, half_gpr: int, value: int) -> None:
    code.tensix("SETDMAREG", payload_sig_sel_size=value >> 14, payload_sig_sel=value & 0x3FFF,
                half_gpr=half_gpr)


def set_gpr(code: Assembler, gpr: int, value: int) -> None:
    set_half_gpr(code, 2 * gpr, value & 0xFFFF)
    set_half_gpr(code, 2 * gpr + 1, value >> 16)


class Kernel:
    """Starts on thread 0. Configuration is gathered by `configure` and written by `commit`."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.chip = program.chip
        self.dice = program.dice
        self._bank = self.dice.bits(1)
        self._threads: list[int] = []
        # By owner and word; the owner of shared configuration is None. All is zero after reset.
        self._written: dict[tuple[int | None, int], int] = {}
        self._pending: dict[tuple[int | None, int], int] = {}
        self._enter(0)

    def _enter(self, thread: int) -> None:
        self._thread = thread
        self.code = self.program.code(TRISCS[thread])
        self.emit = self.code.tensix
        if thread not in self._threads:
            self._threads.append(thread)
            self.emit("SETC16", reg=self.chip.fields["CFG_STATE_ID_StateID"].word, value=self._bank)
            self.emit("NOP")

    def hand_over(self, thread: int) -> None:
        """The rest of the program runs on `thread`, once all before it is complete."""
        if thread == self._thread:
            return
        semaphore = 1 << thread
        drain(self.code)
        self.emit("SEMINIT", max_value=1, semaphores=semaphore)
        self.emit("SEMPOST", semaphores=semaphore)
        self._enter(thread)
        self.emit("SEMWAIT", block_mask=BLOCK_EVERYTHING, semaphores=semaphore,
                  conditions=_WAIT_WHILE_ZERO)
        self.emit("SEMGET", semaphores=semaphore)

    def configure(self, words_on: int = 0, /, **values: int) -> None:
        """`words_on` reaches a later member of a group whose first member is named."""
        self.code.note({f"{name}+{words_on}": value for name, value in values.items()}
                       if words_on else values)
        for name, value in values.items():
            word, shift, mask, per_thread = self.chip.fields[name]
            if not 0 <= value <= mask:
                raise ValueError(f"{name}={value} does not fit")
            self.configure_bits(self._thread if per_thread else None, word + words_on,
                                mask << shift, value << shift)

    def configure_bits(self, owner: int | None, word: int, mask: int, bits: int) -> None:
        key = (owner, word)
        old = self._pending[key] if key in self._pending else self._written.get(key, 0)
        self._pending[key] = old & ~mask | bits

    def commit(self) -> None:
        """Waits for the units to be idle, and writes the words that have changed."""
        drain(self.code)
        for gpr, (key, value) in enumerate(self._pending.items()):
            owner, word = key
            if value == self._written.get(key, 0):
                continue
            if owner is None:
                set_gpr(self.code, gpr, value)
                self.emit("WRCFG", gpr=gpr, cfg_reg=word)
            else:
                self.emit("SETC16", reg=word, value=value)
        self.emit("NOP")
        self._written |= self._pending
        self._pending.clear()

    def finish(self) -> None:
        for thread in self._threads:
            await_thread(self.program.code(TRISCS[thread]))
