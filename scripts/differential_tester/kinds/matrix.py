"""The matrix unit's arithmetic and moves, on random formats, phases and address modes."""

from collections.abc import Callable

from ..counters import RowCounters
from ..data import BLOCK_FORMATS, Format, as_bytes, floats
from ..kernel import Kernel, drain
from ..program import Program
from ..staging import (MOVE_8_ROWS, ROW_DATUMS, SRC_ROWS, Window, dump_dest, fill_dest, fill_source,
                       ignore_implied_formats)

# Each format is a pair: that in L1, and that in the register file.
_TF32 = (Format.FP32, Format.TF32)
_WIDE_EXPONENT = [_TF32] * 3 + [(Format.BF16, Format.BF16)] * 3 + [
    (Format.FP32, Format.BF16), *((form, form) for form in BLOCK_FORMATS)]
_FP16 = [(Format.FP16, Format.FP16), (Format.FP32, Format.FP16)]
_FAMILIES = [_WIDE_EXPONENT] * 6 + [_FP16] * 2 + [[(Format.FP8, Format.FP8)],
                                                  [(Format.INT8, Format.INT8)]]
_MOVABLE = (Format.TF32, Format.BF16, Format.FP16, Format.BFP8, Format.BFP4)
_INCREMENTS = (0, 0, 8, 8, 16, 16, 32, -8, -16, 4, 1)
_MOVE_4_ROWS = 2


class _Generator:
    def __init__(self, program: Program) -> None:
        self._kernel = kernel = Kernel(program)
        self._dice = dice = program.dice
        self._blackhole = program.chip.is_blackhole
        family = dice.pick(_FAMILIES)
        self._formats = [dice.pick(family), dice.pick(family)]
        if self._formats[1] == _TF32:
            self._formats[0] = _TF32
        self._a, self._b = (in_register for _, in_register in self._formats)
        self._is_integer = self._a == Format.INT8
        self._narrow_exponent = family is not _WIDE_EXPONENT
        self._window = Window.random(dice, 64, self._is_integer or dice.chance(0.5))
        self._implied = self._blackhole and dice.chance(0.5)
        self._keeps_denormals = dice.chance(0.2)
        self._keeps_banks = dice.chance(0.2)
        self._phase_base = 0 if self._blackhole or dice.chance(0.75) else dice.bits(2)
        self._absolute_clears = not self._blackhole or dice.chance(0.5)
        # What is still true of the data in SrcB.
        self._b_starts_with_ones = self._b_has_no_zeros = False

        if self._window.is_32_bit:
            dest_format = Format.INT32 if self._is_integer else Format.FP32
        else:
            dest_format = Format.FP16 if self._narrow_exponent else Format.BF16
        fill_dest(kernel, self._window, dest_format)

    def generate(self) -> None:
        kernel, dice = self._kernel, self._dice
        self._fill_sources()
        thread = dice.below(3)
        kernel.hand_over(thread)
        offset = dice.pick((0, self._window.first, dice.below(self._window.first + 1) & -8))
        self._counters = RowCounters(kernel, _INCREMENTS, offset)
        self._configure()
        self._run_instructions()
        if dice.chance(0.3):
            # The other pair of banks.
            kernel.hand_over(0)
            self._fill_sources()
            kernel.hand_over(thread)
            # Moves out of DEST do not wait for the unpackers by themselves.
            drain(kernel.code)
            self._run_instructions()
        kernel.hand_over(dice.below(3))
        dump_dest(kernel, self._window)
        kernel.finish()

    def _fill_sources(self) -> None:
        kernel, dice = self._kernel, self._dice
        kernel.configure(ALU_FORMAT_SPEC_REG0_SrcAUnsigned=self._is_integer and dice.chance(0.5),
                         ALU_FORMAT_SPEC_REG0_SrcBUnsigned=self._is_integer and dice.chance(0.5))
        fill_source(kernel, 0, self._formats[0])
        stored = self._formats[1][0]
        self._b_starts_with_ones = self._b_has_no_zeros = False
        if stored != Format.BF16 and self._b != Format.TF32:
            fill_source(kernel, 1, self._formats[1])
            return
        values = floats(dice, stored, SRC_ROWS * ROW_DATUMS)
        low_bits = stored.bits - 16
        if self._keeps_denormals:
            values |= 1 << low_bits
            self._b_has_no_zeros = True
        if dice.chance(0.5):
            values[:ROW_DATUMS] = 0x3F80 << low_bits
            self._b_starts_with_ones = True
        fill_source(kernel, 1, self._formats[1], as_bytes(values, stored))

    def _configure(self) -> None:
        kernel, dice = self._kernel, self._dice
        ignore_implied_formats(kernel, not self._implied)
        kernel.configure(
            ALU_FORMAT_SPEC_REG0_SrcA=dice.pick(_MOVABLE) if self._implied else self._a,
            ALU_FORMAT_SPEC_REG1_SrcB=dice.pick(_MOVABLE) if self._implied else self._b,
            ALU_ACC_CTRL_Fp32_enabled=self._window.is_32_bit,
            ALU_ACC_CTRL_INT8_math_enabled=self._is_integer,
            ALU_ACC_CTRL_Zero_Flag_disabled_src=self._keeps_denormals,
            CLR_DVALID_SrcA_Disable=self._keeps_banks, CLR_DVALID_SrcB_Disable=self._keeps_banks,
            FIDELITY_BASE_Phase=self._phase_base)
        if self._blackhole:
            kernel.configure(DEST_ACCESS_CFG_zeroacc_absolute_tile_mode=self._absolute_clears)
        kernel.commit()

    def _run_instructions(self) -> None:
        dice = self._dice
        choices: list[Callable[[], None]] = [
            self._multiply, self._multiply, self._multiply, self._element_wise, self._element_wise,
            self._element_wise, self._max_pool, self._move_a_to_dest, self._move_b_to_dest,
            self._move_from_dest, self._rearrange_sources, self._clear_dest, self._move_counter]
        for _ in range(dice.between(8, 20)):
            dice.pick(choices)()
        self._release_banks()

    def _release_banks(self) -> None:
        kernel, choice = self._kernel, self._dice.below(3)
        if choice == 0:
            self._emit_arithmetic("ELWMUL", 8, 8, clear_dvalid=3)
        else:
            kernel.emit("SETRWC" if choice == 1 else "CLEARDVALID", clear_dvalid=3)
        if self._keeps_banks and choice < 2:
            # That only switched banks, so switch back and release them for real.
            kernel.emit("SETRWC", clear_dvalid=3)
            self._multiply()
            kernel.emit("CLEARDVALID", clear_dvalid=3)

    def _dest_operand(self, multiple: int, rows: int = 0) -> int:
        """Aims at a random place in the window, first moving the counter back if need be."""
        window, counters = self._window, self._counters
        target = window.first + (self._dice.below(window.rows) & -max(multiple, rows))
        counters.align("rwc_d", multiple)
        if counters.dest_row > target:
            counters.set("rwc_d", 0)
        return target - counters.dest_row

    def _source_operand(self, counter: str, multiple: int) -> int:
        return self._dice.below(SRC_ROWS - self._counters.align(counter, multiple)) & -multiple

    def _emit(self, mnemonic: str, **operands: int) -> None:
        self._kernel.emit(mnemonic, addr_mode=self._counters.use_mode(), **operands)

    def _emit_arithmetic(self, mnemonic: str, a_rows: int, dest_rows: int, **operands: int) -> None:
        self._counters.align("rwc_a", a_rows)
        self._counters.align("rwc_b", 8)
        self._emit(mnemonic, dst=self._dest_operand(dest_rows), **operands)

    def _multiply(self) -> None:
        if self._keeps_denormals or Format.BFP2 in (self._a, self._b):
            return
        if self._dice.chance(0.75):
            self._emit_arithmetic("MVMUL", 16, 8)
        else:
            self._emit_arithmetic("GAPOOL", 16, 4, instr_mod=1)

    def _element_wise(self) -> None:
        dice = self._dice
        may_add = not self._phase_base and (not self._keeps_denormals or self._b_has_no_zeros)
        if not may_add or dice.chance(0.4):
            self._emit_arithmetic("ELWMUL", 8, 8, instr_mod=dice.bits(2))
            return
        if self._counters.fidelity.value:
            self._counters.clear_fidelity()
        self._emit_arithmetic(dice.pick(("ELWADD", "ELWSUB")), 8, 8, instr_mod=dice.bits(2),
                              dest_accum_en=dice.bits(1))

    def _max_pool(self) -> None:
        if self._b_starts_with_ones and self._a != Format.BFP2:
            self._counters.set("rwc_b", 0)
            self._emit_arithmetic("GMPOOL", 16, 4, instr_mod=1)

    def _move_to_dest(self, mnemonic: str, form: Format, counter: str, rows: int,
                      mode: int) -> None:
        low_half = self._window.is_32_bit and form != Format.TF32
        if low_half and self._narrow_exponent or form == Format.TF32 and not self._window.is_32_bit:
            return
        self._emit(mnemonic, dest_32b_lo=low_half, src=self._source_operand(counter, rows),
                   instr_mod=mode, dst=self._dest_operand(rows))

    def _move_a_to_dest(self) -> None:
        self._move_to_dest("MOVA2D", self._a, "rwc_a", 8, MOVE_8_ROWS)

    @property
    def _format_of_b_moves(self) -> Format:
        return self._b if self._implied else self._a

    def _move_b_to_dest(self) -> None:
        if self._format_of_b_moves in _MOVABLE:
            mode = self._dice.between(2, 5)
            self._move_to_dest("MOVB2D", self._format_of_b_moves, "rwc_b", 8 if mode < 4 else 4,
                               mode)

    def _move_from_dest(self) -> None:
        dice, is_32_bit = self._dice, self._window.is_32_bit
        to_b = dice.chance(0.5)
        form = self._format_of_b_moves if to_b else self._a
        if form not in _MOVABLE or form == (Format.FP16 if is_32_bit else Format.TF32):
            return
        if not to_b:
            self._emit("MOVD2A", src=self._source_operand("rwc_a", 4), instr_mod=_MOVE_4_ROWS,
                       dst=self._dest_operand(4))
            return
        self._b_starts_with_ones = self._b_has_no_zeros = False
        self._emit("MOVD2B", dest_32b_lo=is_32_bit and form != Format.TF32 and dice.chance(0.3),
                   src=self._source_operand("rwc_b", 4), instr_mod=_MOVE_4_ROWS * dice.bits(1),
                   dst=self._dest_operand(4))

    def _rearrange_sources(self) -> None:
        choice = self._dice.below(8)
        if choice < 4:
            self._emit("MOVB2A", srca=self._source_operand("rwc_a", 4), instr_mod=_MOVE_4_ROWS,
                       srcb=self._source_operand("rwc_b", 4))
        elif choice < 7:
            self._kernel.emit("TRNSPSRCB")
            self._kernel.emit("GATESRCRST", reset_srcb_gate_control=1, reset_srca_gate_control=1)
        else:
            self._b_starts_with_ones = self._b_has_no_zeros = False
            if self._dice.chance(0.2):
                self._kernel.emit("ZEROSRC", bank_mask=1, src_mask=3)
            else:
                self._kernel.emit("ZEROSRC", write_mode=1, src_mask=self._dice.between(1, 3))

    def _clear_dest(self) -> None:
        dice, window = self._dice, self._window
        if dice.chance(0.1):
            mode = dice.between(2, 3)
            self._kernel.emit("ZEROACC", clear_mode=mode, where=dice.bits(1) if mode == 2 else 0)
        elif dice.chance(0.5):
            below_erratum = not self._blackhole and window.first + window.rows <= 128
            if not window.is_32_bit or below_erratum and not self._is_integer:
                self._emit("ZEROACC", where=self._dest_operand(1))
        elif self._blackhole or not window.is_32_bit:
            block = (self._dest_operand(1, rows=16) + self._counters.dest_row) // 16
            half = 256 if window.is_32_bit else 512
            if not self._absolute_clears and self._counters.dest_row >= half:
                block -= half // 16
            elif not self._absolute_clears and self._counters.dest_row + block >= half:
                return
            wide = {"use_32_bit_mode": 1} if window.is_32_bit else {}
            self._emit("ZEROACC", clear_mode=1, where=block, **wide)

    def _move_counter(self) -> None:
        dice = self._dice
        name = dice.pick(tuple(self._counters.rows))
        if dice.bits(1):
            self._counters.set(name, dice.bits(4), dice.chance(0.5))
        else:
            self._counters.advance(name, dice.bits(4), name == "rwc_d" and dice.chance(0.5))


def generate(program: Program) -> None:
    _Generator(program).generate()
