"""Unpacking with random formats, shapes, contexts and counters, to SrcA, SrcB and DEST."""

from ..counters import Counter, Step
from ..data import BLOCK_FORMATS, Format, datums
from ..kernel import Kernel, drain
from ..program import Program
from ..staging import (ROW_DATUMS, SRC_ROWS, UNPACKER_0_ORIGIN, Window, dump_dest, header_address,
                       move_srca_to_dest, unpacker_words, view_sources_as)

_TO_SOURCE = [(Format.FP32, out) for out in (Format.TF32, Format.BF16, Format.FP16)] + [
    (form, form) for form in (Format.FP16, Format.BF16, Format.INT16, Format.FP8, Format.INT8,
                              *BLOCK_FORMATS)]
_TO_DEST = [(Format.FP32, Format.FP32), (Format.FP32, Format.TF32), (Format.INT32, Format.INT32)]
_INPUT_DATUMS = 2048
_MOVE_4_ROWS = 4
_SET_DVALID = 7
# Each counter's operand in the instructions for X and Y; those for Z and W take the same places.
_OPERANDS = {(0, "y"): "ch0_y", (0, "z"): "ch0_x", (0, "w"): "ch0_y",
             (1, "y"): "ch1_y", (1, "z"): "ch1_x"}
_SELECT = {"ch0_x": 1, "ch0_y": 2, "ch1_x": 4, "ch1_y": 8}


class _Round:
    """Several UNPACRs under one configuration, into 64 rows."""

    def __init__(self, kernel: Kernel, window: Window, to_dest: bool) -> None:
        self._kernel = kernel
        self._window = window
        self._dice = dice = kernel.dice
        self._unpacker = int(not to_dest and dice.chance(0.3))
        self._to_dest = to_dest
        self._to_srca = self._unpacker == 0 and not self._to_dest
        self._input, self._output = dice.pick(_TO_DEST if self._to_dest else _TO_SOURCE)
        self._transposes = self._to_srca and dice.chance(0.25)
        self._tilizes = self._unpacker == 0 and self._input.bits >= 8 and dice.chance(0.25)
        # Both of these read whole lines of L1.
        self._grain = 128 // self._input.bits if self._transposes or self._tilizes else 1
        self._x_dim = dice.pick((16, 32, 64, 256, dice.between(1, 128)))
        self._x_dim += -self._x_dim % self._grain
        self._y_dim, self._z_dim = dice.between(1, 2), dice.between(0, 3)
        # A burst into SrcA must not straddle a set of rows.
        row_grain = 8 if self._to_srca else 1
        self._y_rows = 0 if self._unpacker else row_grain * dice.below(16 // row_grain + 1)
        self._z_rows = row_grain * dice.below(16 // row_grain + 1)
        self._first_row = 0 if self._unpacker else row_grain * dice.below(32 // row_grain)
        self._adds_counters = not self._to_srca or dice.chance(0.75)
        self._counters = {key: Counter(8) for key in _OPERANDS}

    def generate(self) -> None:
        kernel = self._kernel
        self._configure()
        for key in self._counters:
            self._set_counter(key, 0)
        if not self._to_dest:
            self._clear_bank()
        for _ in range(self._dice.between(1, 4)):
            self._move_counter()
            self._unpack()
        if self._to_dest:
            return
        self._hand_over_bank()
        # Seen as TF32, a datum of any format shows all of its 19 bits.
        if self._to_srca:
            move_srca_to_dest(kernel, Format.TF32, self._window.first)
            return
        view_sources_as(kernel, Format.TF32)
        for row in range(0, SRC_ROWS, 4):
            kernel.emit("MOVB2D", src=row, instr_mod=_MOVE_4_ROWS, dst=self._window.first + row)
        kernel.emit("CLEARDVALID", clear_dvalid=2)

    def _configure(self) -> None:
        kernel, dice, unpacker = self._kernel, self._dice, self._unpacker
        context = dice.bits(1)
        words = unpacker_words(kernel.chip, unpacker)
        forces_exponent = unpacker == 0 and dice.chance(0.2)
        tile_datums = self._x_dim * self._y_dim * max(self._z_dim, 1)
        exponents = 0 if forces_exponent else (tile_datums + 255) // 256 * 16
        address = kernel.program.input(datums(dice, self._input, _INPUT_DATUMS, exponents))
        offset = 0 if unpacker else dice.bits(dice.pick((0, 4, 12)))
        kernel.configure(
            words, THCON_SEC0_REG0_InDataFormat=self._input, THCON_SEC0_REG0_IsUncompressed=1,
            THCON_SEC0_REG0_XDim=self._x_dim, THCON_SEC0_REG0_YDim=self._y_dim,
            THCON_SEC0_REG0_ZDim=self._z_dim, THCON_SEC0_REG2_Out_data_format=self._output,
            THCON_SEC0_REG2_Throttle_mode=dice.below(3),
            THCON_SEC0_REG2_Haloize_mode=self._transposes,
            THCON_SEC0_REG2_Tileize_mode=self._tilizes,
            THCON_SEC0_REG2_Force_shared_exp=forces_exponent,
            THCON_SEC0_REG2_Shift_amount_cntx0=dice.bits(4) * self._tilizes,
            THCON_SEC0_REG2_Shift_amount_cntx1=self._tilizes and dice.chance(0.2),
            **{f"THCON_SEC0_REG2_Disable_zero_compress_cntx{context}": 1,
               f"THCON_SEC0_REG2_Unpack_if_sel_cntx{context}": self._to_dest})
        kernel.configure(words + context,
                         THCON_SEC0_REG3_Base_address=header_address(address) - offset)
        if kernel.chip.is_blackhole:
            kernel.configure(words, THCON_SEC0_REG1_Unp_LF8_4b_exp=dice.bits(1))
        row_bytes = ROW_DATUMS * self._output.stride_bytes
        kernel.configure(**{
            "SRCA_SET_SetOvrdWithAddr": not self._to_dest,
            f"UNPACK_MISC_CFG_CfgContextOffset_{unpacker}": context,
            f"ALU_FORMAT_SPEC_REG0_Src{'AB'[unpacker]}Unsigned": dice.bits(1),
            f"UNP{unpacker}_ADDR_CTRL_XY_REG_1_Ystride": self._y_rows * row_bytes,
            f"UNP{unpacker}_ADDR_CTRL_ZW_REG_1_Zstride": self._z_rows * row_bytes})
        if unpacker == 0:
            first_row = self._first_row + self._window.first * self._to_dest
            kernel.configure(context, THCON_SEC0_REG7_Offset_address=offset)
            kernel.configure(
                UNP0_FORCED_SHARED_EXP_shared_exp=dice.bits(8),
                UNP0_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr=self._adds_counters,
                **{f"THCON_SEC0_REG5_Tile_x_dim_cntx{context}": self._x_dim,
                   f"THCON_SEC0_REG5_Dest_cntx{context}_address":
                   UNPACKER_0_ORIGIN + ROW_DATUMS * first_row})
        kernel.commit()

    def _clear_bank(self) -> None:
        minus_infinity = self._to_srca and self._dice.chance(0.3)
        operands = ({"unpack_pop": 1, "src_clr_val_ctrl": minus_infinity}
                    if self._kernel.chip.is_blackhole else {"action": 1 + 4 * minus_infinity})
        self._kernel.emit("UNPACR_NOP", unpacker=self._unpacker, **operands)

    def _hand_over_bank(self) -> None:
        kernel = self._kernel
        if kernel.chip.is_blackhole or self._dice.chance(0.5):
            self._unpack(hands_over=True)
        elif self._to_srca or self._dice.chance(0.5):
            kernel.emit("UNPACR_NOP", unpacker=self._unpacker, action=_SET_DVALID)
        else:
            drain(kernel.code)
            kernel.emit("SETDVALID", setvalid=2)

    def _set_counter(self, key: tuple[int, str], value: int) -> None:
        self._kernel.emit("SETADC", units=1 << self._unpacker, channel_index=key[0],
                          dimension_index="xyzw".index(key[1]), value=value)
        self._counters[key].set(value)

    def _move_counter(self) -> None:
        key, amount = self._dice.pick(tuple(_OPERANDS)), self._dice.bits(2)
        action = self._dice.pick(("SETADC", "INCADC", "ADDRCR"))
        operands = {"units": 1 << self._unpacker, _OPERANDS[key]: amount}
        if action != "INCADC":
            operands["bit_mask"] = _SELECT[_OPERANDS[key]]
        self._kernel.emit(action + ("XY" if key[1] == "y" else "ZW"), **operands)
        if action == "SETADC":
            self._counters[key].set(amount)
        else:
            self._counters[key].step(Step(amount, carriage_return=action == "ADDRCR"))

    def _output_row(self) -> int:
        counted = (self._counters[1, "y"].value * self._y_rows
                   + self._counters[1, "z"].value * self._z_rows)
        return self._first_row + counted * self._adds_counters

    def _first_datum(self) -> int:
        y, z, w = (self._counters[0, dimension].value for dimension in "yzw")
        return ((w * max(self._z_dim, 1) + z) * self._y_dim + y) * self._x_dim

    def _unpack(self, hands_over: bool = False) -> None:
        kernel, dice = self._kernel, self._dice
        for dimension in "wzy":
            if self._first_datum() > _INPUT_DATUMS // 2:
                self._set_counter((0, dimension), 0)
        for dimension in "zy":
            if self._output_row() >= SRC_ROWS:
                self._set_counter((1, dimension), 0)
        room = ROW_DATUMS * (SRC_ROWS - self._output_row())
        count = min(room, dice.pick((16, 64, 256, 256, 16 * dice.between(1, 32),
                                     dice.between(1, 256))))
        x_start = dice.pick((0, 16 * dice.bits(4), dice.bits(8))) & -self._grain
        kernel.emit("SETADCXX", units=1 << self._unpacker, x_start=x_start,
                    x_end=x_start + count - 1)
        increments = dice.bits(8) & dice.bits(8)
        kernel.emit("UNPACR", unpacker=self._unpacker, addr_mode=increments, ovrd_thread_id=1,
                    set_dat_valid=hands_over, last=1)
        for place, key in enumerate(((0, "z"), (0, "y"), (1, "z"), (1, "y"))):
            self._counters[key].step(Step(increments >> 2 * place & 3))


def generate(program: Program) -> None:
    kernel = Kernel(program)
    window = Window.random(program.dice, SRC_ROWS, is_32_bit=True)
    for number in range(2):
        # A round into DEST writes only part of the window, so the one before has to fill it.
        _Round(kernel, window, to_dest=number > 0 and program.dice.chance(0.4)).generate()
        dump_dest(kernel, window, f"round {number}: DEST")
    kernel.finish()
