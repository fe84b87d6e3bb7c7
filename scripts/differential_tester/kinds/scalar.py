"""One thread's scalar, configuration and synchronisation instructions, and its core's accesses."""

from collections.abc import Callable

from ..assembler import VALUE
from ..chips import CONFIG, GPRS, SEMAPHORES, STREAM_REGISTERS, TRISCS
from ..gprs import Gprs
from ..kernel import BLOCK_EVERYTHING, await_thread, drain, set_gpr
from ..program import Program

# Whole words that are plain storage while the packers and unpackers rest.
_STORAGE = ("THCON_SEC0_REG0_TileDescriptor", "THCON_SEC0_REG1_L1_Dest_addr",
            "THCON_SEC0_REG3_Base_address", "THCON_SEC0_REG3_Base_cntx1_address",
            "THCON_SEC0_REG5_Dest_cntx0_address", "THCON_SEC0_REG5_Tile_x_dim_cntx0",
            "THCON_SEC1_REG3_Base_address", "THCON_SEC1_REG3_Base_cntx1_address")
_SCRATCH = ("SCRATCH_SEC0_val", "SCRATCH_SEC1_val", "SCRATCH_SEC2_val")
_STREAM_BYTES = 0x1000
# Of STREAM_REMOTE_DEST_BUF_START, which is plain storage.
_STREAM_OFFSETS = {"blackhole": 0x20, "wormhole": 0x0C}


class _Generator:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._chip = program.chip
        self._dice = program.dice
        self._code = program.code(self._dice.pick(TRISCS))
        self._emit = self._code.tensix
        self._words = [self._chip.fields[self._dice.pick(_STORAGE)].word for _ in range(3)]
        self._gprs = Gprs(program, self._code, 12)

    def generate(self) -> None:
        self._switch_bank()
        choices: list[Callable[[], None]] = [self._gprs.compute, self._write, self._read,
                                             self._modify] * 3
        choices += [self._switch_bank, self._write_four, self._from_core, self._count,
                    self._hold_mutex, self._store_to_stream,
                    self._add_scratch if self._chip.is_blackhole else self._write_flop]
        for _ in range(30):
            self._dice.pick(choices)()
        self._gprs.record()
        for bank in range(2):
            self._switch_bank(bank)
            for word, gpr in zip(self._words, self._gprs.numbers[3 * bank:]):
                self._emit_and_settle("RDCFG", gpr=gpr, cfg_reg=word)
        self._gprs.record()

    def _record(self, name: str, address: int) -> None:
        self._code.load(VALUE, address)
        self._code.store(VALUE, self._program.output(name, 4))

    def _word(self) -> int:
        return self._dice.pick(self._words)

    def _emit_and_settle(self, mnemonic: str, **operands: int) -> None:
        """The configuration unit has no interlock with the instructions after it."""
        self._emit(mnemonic, **operands)
        self._emit("NOP")
        self._emit("NOP")

    def _switch_bank(self, bank: int | None = None) -> None:
        self._emit_and_settle("SETC16", reg=self._chip.fields["CFG_STATE_ID_StateID"].word,
                              value=self._dice.bits(1) if bank is None else bank)

    def _write(self) -> None:
        self._emit_and_settle("WRCFG", gpr=self._gprs.pick(), cfg_reg=self._word())

    def _read(self, word: int | None = None) -> None:
        self._emit_and_settle("RDCFG", gpr=self._gprs.pick(), cfg_reg=word or self._word())

    def _modify(self) -> None:
        dice = self._dice
        self._emit_and_settle(f"RMWCIB{dice.bits(2)}", mask=dice.bits(8), data=dice.bits(8),
                              cfg_reg=self._word())

    def _write_four(self) -> None:
        first_word = self._chip.fields["THCON_SEC0_REG1_Row_start_section_size"].word
        first_gpr = self._gprs.pick() & ~3
        # The last two words have reserved bits in their upper halves.
        for gpr in (first_gpr + 2, first_gpr + 3):
            set_gpr(self._code, gpr, self._dice.bits(16))
        self._emit_and_settle("WRCFG", gpr=first_gpr, wr128b=1, cfg_reg=first_word)
        self._read(first_word + self._dice.bits(2))

    def _write_flop(self) -> None:
        first_word = self._chip.fields["THCON_SEC0_REG0_TileDescriptor"].word
        self._emit_and_settle("REG2FLOP", size_sel=1, flop_index=self._word() - first_word,
                              reg_index=self._gprs.pick())

    def _add_scratch(self) -> None:
        for name in _SCRATCH:
            self._emit("WRCFG", gpr=self._gprs.pick(), cfg_reg=self._chip.fields[name].word)
        self._emit_and_settle("CFGSHIFTMASK", disable_mask_on_old_val=1, operation=3, mask_width=31,
                              scratch_sel=self._dice.bits(2), cfg_reg=self._word())

    def _from_core(self) -> None:
        address = self._dice.pick((GPRS + 4 * self._gprs.pick(), CONFIG + 4 * self._word()))
        await_thread(self._code)
        self._record(f"register {address:#x}", address)
        self._code.store_constant(self._dice.bits(32), address)
        self._code.await_load(address)

    def _store_to_stream(self) -> None:
        address = STREAM_REGISTERS + _STREAM_BYTES * self._dice.between(8, 39)
        address += _STREAM_OFFSETS[self._chip.name]
        gpr = self._gprs.pick()
        set_gpr(self._code, gpr, self._dice.bits(16))
        self._emit("STOREREG", gpr_data=gpr, reg_addr=address >> 2 & 0x3FFFF)
        await_thread(self._code)
        self._record(f"stream register {address:#x}", address)

    def _count(self) -> None:
        dice, index = self._dice, self._dice.bits(3)
        limit = dice.between(1, 15)
        value = dice.between(0, limit)
        self._emit("SEMINIT", max_value=limit, init_value=value, semaphores=1 << index)
        for _ in range(dice.between(0, 4)):
            posts = value == 0 or value < limit and dice.chance(0.5)
            value += 1 if posts else -1
            if dice.bits(1):
                self._emit("SEMWAIT", block_mask=BLOCK_EVERYTHING, semaphores=1 << index,
                           conditions=2 if posts else 1)
            self._emit("SEMPOST" if posts else "SEMGET", semaphores=1 << index)
        await_thread(self._code)
        self._record(f"semaphore {index}", SEMAPHORES + 4 * index)

    def _hold_mutex(self) -> None:
        self._emit("ATGETM")
        self._modify()
        drain(self._code)
        self._emit("ATRELM")


def generate(program: Program) -> None:
    _Generator(program).generate()
