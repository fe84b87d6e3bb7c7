"""Packing with random conversions, ReLU, edge masks, accumulation, strides and packers."""

from typing import NamedTuple

from ..counters import Counter, Step
from ..data import BLOCK_FORMATS, Format, datums, floats
from ..kernel import PACKERS, Kernel
from ..program import Program
from ..staging import (ROW_DATUMS, Window, configure_pack_formats, fill_dest, header_address,
                       packer_words, reset_address_counters)


class _Conversion(NamedTuple):
    dest: Format
    intermediate: Format
    output: Format
    rounds_to_10_bits: bool = False  # Only Blackhole has these conversions.

    @property
    def works_in_groups(self) -> bool:
        """Blackhole then completes a tile's last 128 bytes of input with zeros."""
        return (self.intermediate, self.output) in (
            (Format.FP32, Format.FP16), (Format.FP16, Format.FP8),
            *((Format.BF16, form) for form in BLOCK_FORMATS))


def _conversions(dest: Format, intermediate: Format, *outputs: Format) -> list[_Conversion]:
    return [_Conversion(dest, intermediate, output) for output in outputs]


_CONVERSIONS = [
    *_conversions(Format.FP16, Format.FP16, Format.FP32, Format.FP16, Format.BF16),
    *_conversions(Format.FP16, Format.BFP8A, Format.BFP8),
    *_conversions(Format.BF16, Format.BF16, Format.FP32, Format.BF16, *BLOCK_FORMATS),
    *_conversions(Format.BF16, Format.BFP8, Format.FP32, Format.BF16, Format.BFP8, Format.BFP4),
    *_conversions(Format.INT16, Format.INT16, Format.INT16),
    *_conversions(Format.FP32, Format.FP32, Format.FP32, Format.FP16, *BLOCK_FORMATS),
    *_conversions(Format.FP32, Format.BF16, Format.BF16),
    *_conversions(Format.FP32, Format.BFP8, Format.BFP8, Format.BFP4),
    *_conversions(Format.INT32, Format.INT32, Format.INT32),
    *_conversions(Format.INT32, Format.INT8, Format.INT8),
]
_BLACKHOLE_CONVERSIONS = _CONVERSIONS + [
    _Conversion(Format.FP16, Format.FP16, Format.FP8),
    _Conversion(Format.BF16, Format.FP16, Format.FP8, True),
    _Conversion(Format.FP32, Format.FP16, Format.FP16, True),
    _Conversion(Format.FP32, Format.FP16, Format.FP8, True),
]
_ACCUMULABLE = (Format.FP32, Format.FP16, Format.BF16)
_MOST_ROWS = 16  # That one packer writes in a job.
_EXPONENT_LINES = 3
_OTHERS_ARE_RELATIVE = 1 << 31
_OUTPUT_SLACK_BYTES = 256
_NO_RELU, _ZERO_RELU, _MINIMUM_RELU, _MAXIMUM_RELU = range(4)


class _Job:
    """Several PACRs under one configuration, into one buffer for each packer."""

    def __init__(self, kernel: Kernel, window: Window, conversion: _Conversion,
                 may_stride: bool) -> None:
        self._kernel = kernel
        self._window = window
        self._conversion = conversion
        self._dice = dice = kernel.dice
        self._blackhole = kernel.chip.is_blackhole
        self._strided = may_stride and dice.chance(0.5)
        self._y_rows, self._z_rows, self._w_rows = (dice.pick((0, 1, 1, 2, 4, 8)) for _ in range(3))
        self._y, self._z, self._w = Counter(13), Counter(8), Counter(8)
        # For each packer, the rows of the window before its DEST offset.
        self._skipped = [0 if self._strided else dice.below(32) & -dice.pick((1, 4, 4))
                         for _ in range(1 if self._blackhole else dice.pick((1, 2, 4)))]
        self._masked = dice.chance(0.3)
        self._accumulates = conversion.output in _ACCUMULABLE and dice.chance(0.4)
        self._plane_rows = dice.pick((1, 16, 16, dice.between(1, 16)))
        self._total_rows = dice.between(1, _MOST_ROWS)
        if conversion.works_in_groups:
            self._total_rows += -self._total_rows % 4
        self._modes: list[tuple[Step, Step]] = []

    def generate(self) -> None:
        kernel, dice = self._kernel, self._dice
        self._configure_conversion()
        self._configure_edges()
        self._configure_input()
        self._configure_output()
        kernel.commit()
        reset_address_counters(kernel, PACKERS)
        self._set_counter(self._w, 3, dice.bits(1))
        if self._blackhole:
            self._pack_with_interfaces()
        else:
            self._pack_with_packers()

    def _configure_conversion(self) -> None:
        kernel, dice = self._kernel, self._dice
        _, intermediate, output, rounds = self._conversion
        configure_pack_formats(kernel, intermediate, output, self._window.is_32_bit,
                               self._plane_rows)
        modes = {Format.INT16: _NO_RELU, Format.INT8: _NO_RELU, Format.INT32: _ZERO_RELU,
                 Format.FP32: _MINIMUM_RELU}.get(intermediate, _MAXIMUM_RELU)
        narrow = intermediate in (Format.FP16, Format.BFP8A)
        threshold = int(floats(dice, Format.FP16 if narrow else Format.BF16, 1)[0]) & 0x7FFF
        kernel.configure(
            PCK_DEST_RD_CTRL_Round_10b_mant=rounds,
            PCK_DEST_RD_CTRL_Read_unsigned=output == Format.INT8 and dice.chance(0.5),
            STACC_RELU_ApplyRelu=dice.between(0, modes) * dice.bits(1),
            STACC_RELU_ReluThreshold=threshold)
        if self._blackhole:
            kernel.configure(THCON_SEC0_REG1_Pac_LF8_4b_exp=output == Format.FP8)

    def _configure_edges(self) -> None:
        kernel, dice = self._kernel, self._dice
        masked = self._masked
        if self._blackhole:
            kernel.configure(THCON_SEC0_REG1_pack_dis_y_pos_start_offset=masked)
        masks = (0, 1, 0xFFFF, 0xFFFF) if masked else (0xFFFF,)
        kernel.configure(PCK_EDGE_OFFSET_SEC0_mask=dice.pick(masks),
                         PCK_EDGE_OFFSET_SEC1_mask=dice.pick(masks),
                         PCK_EDGE_TILE_ROW_SET_SELECT_select=dice.bits(8) & 0x55)
        for row_set in range(2):
            name = f"TILE_ROW_SET_MAPPING_{row_set}_row_set_mapping_0"
            mapping = dice.bits(32) & 0x55555555 if masked else 0
            kernel.code.note({f"{name} to 15": mapping})
            kernel.configure_bits(None, kernel.chip.fields[name].word, 0xFFFFFFFF, mapping)

    def _configure_input(self) -> None:
        kernel, dice = self._kernel, self._dice
        row_bytes = ROW_DATUMS * self._conversion.intermediate.stride_bytes
        kernel.configure(PCK0_ADDR_CTRL_XY_REG_0_Ystride=self._y_rows * row_bytes,
                         PCK0_ADDR_CTRL_ZW_REG_0_Zstride=self._z_rows * row_bytes,
                         PCK0_ADDR_CTRL_ZW_REG_0_Wstride=self._w_rows * row_bytes)
        for packer, skipped in enumerate(self._skipped):
            kernel.configure(packer,
                             DEST_TARGET_REG_CFG_PACK_SEC0_Offset=self._window.first + skipped)
        _, intermediate, output, _ = self._conversion
        may_step_output = not self._blackhole or intermediate == output not in BLOCK_FORMATS
        for index in range(4):
            y, z = Step.random(dice, dice.bits(3)), Step(dice.bits(1), clear=dice.chance(0.2))
            self._modes.append((y, z))
            kernel.configure(
                index, ADDR_MOD_PACK_SEC0_YsrcIncr=y.increment,
                ADDR_MOD_PACK_SEC0_YsrcCR=y.carriage_return, ADDR_MOD_PACK_SEC0_YsrcClear=y.clear,
                ADDR_MOD_PACK_SEC0_ZsrcIncr=z.increment, ADDR_MOD_PACK_SEC0_ZsrcClear=z.clear,
                ADDR_MOD_PACK_SEC0_YdstIncr=dice.bits(2) * may_step_output)

    def _configure_output(self) -> None:
        kernel, dice, output = self._kernel, self._dice, self._conversion.output
        accumulates = self._accumulates
        count = _MOST_ROWS * ROW_DATUMS + _OUTPUT_SLACK_BYTES // output.stride_bytes
        if self._blackhole:
            kernel.configure(PCK0_ADDR_CTRL_XY_REG_1_Ystride=16 * dice.bits(2))
        # Wormhole's other packers may count their addresses from the first one's.
        relative, origin = not self._blackhole and dice.chance(0.5), 0
        for packer, words in enumerate(packer_words(kernel.chip)):
            kernel.configure(words, THCON_SEC0_REG1_Pack_L1_Acc=accumulates)
            if packer < len(self._skipped):
                address = kernel.program.output(
                    f"packer {packer}, {'>'.join(form.name for form in self._conversion[:3])}",
                    datums(dice, output, count) if accumulates else count * output.stride_bytes)
                line = header_address(address - origin)
                if relative and packer == 0:
                    line, origin = line | _OTHERS_ARE_RELATIVE, address
                kernel.configure(words, THCON_SEC0_REG1_L1_Dest_addr=line,
                                 THCON_SEC0_REG1_Exp_section_size=dice.between(1, _EXPONENT_LINES))

    def _set_counter(self, counter: Counter, dimension: int, value: int) -> None:
        self._kernel.emit("SETADC", units=PACKERS, dimension_index=dimension, value=value)
        counter.set(value)

    def _start_row(self) -> int:
        """Within the window. First takes the counters back if they have gone far."""
        def counted() -> int:
            return (self._y.value * self._y_rows + self._z.value * self._z_rows
                    + self._w.value * self._w_rows)

        for dimension, counter in ((1, self._y), (2, self._z)):
            if counted() >= 16:
                self._set_counter(counter, dimension, 0)
        return self._skipped[0] + counted()

    def _pack(self, count: int, last: bool, **selection: int) -> None:
        mode = self._dice.bits(2)
        self._kernel.emit("SETADCXX", units=PACKERS, x_end=count - 1)
        self._kernel.emit("PACR", addr_mode=mode, last=last, **selection)
        self._y.step(self._modes[mode][0])
        self._z.step(self._modes[mode][1])

    def _pack_with_packers(self) -> None:
        dice = self._dice
        for left in range(dice.between(1, 4), 0, -1):
            self._start_row()
            shortest = 4
            if self._conversion.output.bits > 8 and dice.chance(0.3):
                shortest = 3 if self._accumulates else 0
            self._pack(1 << dice.between(shortest, 6), left == 1,
                       packers=(1 << len(self._skipped)) - 1)

    def _pack_with_interfaces(self) -> None:
        dice = self._dice
        self._kernel.emit("SETADC", units=PACKERS, channel_index=1, dimension_index=1,
                          value=dice.bits(2))
        rows = 0
        while rows < self._total_rows:
            room = min(self._total_rows - rows, self._plane_rows - rows % self._plane_rows)
            position = self._start_row() % (1 if self._strided else 4)
            interfaces = dice.pick([
                mask for mask in ((1, 3, 15) if self._strided else (1, 3, 5, 10, 15, 15))
                if mask << position < 16 and mask.bit_count() <= room])
            rows += interfaces.bit_count()
            halves = interfaces == 1 and self._conversion.output.bits > 8 and dice.chance(0.2)
            # Half a row moves the tile position as far as a whole one.
            for part in range(parts := 2 if halves and not self._masked else 1):
                if part:
                    self._start_row()
                self._pack(ROW_DATUMS // parts, rows == self._total_rows and part == parts - 1,
                           read_intf_sel=interfaces % 15, dst_access_mode=self._strided)


def generate(program: Program) -> None:
    kernel, dice = Kernel(program), program.dice
    conversions = _BLACKHOLE_CONVERSIONS if program.chip.is_blackhole else _CONVERSIONS
    held = dice.pick(conversions).dest
    # Strided packing needs these, and they must not change between writing DEST and reading it.
    may_stride = program.chip.is_blackhole and dice.chance(0.3)
    window = Window.random(dice, 64, held.bits == 32, alignment=64 if may_stride else 16)
    if may_stride:
        kernel.configure(DEST_ACCESS_CFG_remap_addrs=1, DEST_ACCESS_CFG_swizzle_32b=1)
    fill_dest(kernel, window, held)
    kernel.hand_over(dice.below(3))
    for _ in range(2):
        conversion = dice.pick([each for each in conversions if each.dest == held])
        _Job(kernel, window, conversion, may_stride).generate()
    kernel.finish()
