"""The packer's conversions, optional stages and layouts."""

from __future__ import annotations

import numpy as np

from sweep import NARROW, UNTILIZE_EACH_TILE, UNTILIZE_SECTION, WHOLE_SECTION, WIDE, ZEROS
from sweep import Case, Dest, SweepTest, Tiles, side_by_side, truncate

ZERO_RELU, MIN_THRESHOLD_RELU, MAX_THRESHOLD_RELU = 1, 2, 3


class PackTest(SweepTest):
    def test_conversions_of_values_that_fit(self) -> None:
        for source, rounded, output, limit in (
            ("bfloat16", "bfloat16", "float32", 255),
            ("bfloat16", "bfloat16", "float16", 255),
            ("bfloat16", "bfp8_b", "bfp8_b", 127),
            ("bfloat16", "bfloat16", "bfp4_b", 7),
            ("bfloat16", "bfloat16", "bfp2_b", 1),
            ("float16", "float16", "bfloat16", 255),
            ("float16", "float16", "fp8", 7),
            ("float16", "bfp8_a", "bfp8_a", 127),
            ("float16", "float16", "bfp4_a", 7),
            ("float32", "float32", "float16", 2047),
            ("float32", "float16", "float16", 2047),
            ("float32", "tf32", "tf32", 2047),
            ("float32", "float32", "bfp8_b", 127),
            ("float32", "float32", "bfp8_a", 127),
        ):
            values = self.integers(limit) / 8
            dest = WIDE if source == "float32" else NARROW
            result = Tiles(values, output, rounded)
            self.verify(Case("copy", Tiles(values, source), result, dest=dest))

    def test_rounding_to_bfloat16_takes_ties_away_from_zero(self) -> None:
        values = self.normal(9)
        half_step = np.copysign(np.ldexp(1.0, np.frexp(values)[1] - 9), values)
        result = Tiles(truncate(values + half_step, 7))
        self.verify(Case("copy", Tiles(values, "float32"), result, dest=WIDE))

    def test_relu(self) -> None:
        values = self.normal()
        threshold, threshold_bits = 0.75, 0x3F40
        for mode, result in (
            (ZERO_RELU, np.maximum(values, 0)),
            (MIN_THRESHOLD_RELU | threshold_bits << 16, np.where(values > threshold, values, 0)),
            (MAX_THRESHOLD_RELU | threshold_bits << 16, np.clip(values, 0, threshold)),
        ):
            options = {"relu": mode}
            for dest in (NARROW, WIDE):
                self.verify(Case("copy", Tiles(values), Tiles(result), dest=dest, options=options))

    def test_accumulating_in_l1(self) -> None:
        for name, dest in (("bfloat16", NARROW), ("float16", NARROW), ("float32", WIDE)):
            values = self.integers(80)
            total = Tiles(values.reshape(3, 2, 32, 32).sum(axis=0), name)
            options = {"accumulate_in_l1": 1, "section_tiles": 2}
            self.verify(Case("copy", Tiles(values, name), total, dest=dest, options=options))

    def test_several_tiles_at_once(self) -> None:
        for shape in ((32, 32), (16, 32)):
            tiles = Tiles(self.integers(255, 24, shape))
            self.verify(Case("copy", tiles, tiles, options={"pack_method": WHOLE_SECTION}))

    def test_zero_output(self) -> None:
        values = self.normal()
        self.verify(Case("copy", Tiles(values), Tiles(0 * values), options={"pack_method": ZEROS}))

    def test_untilizing_each_tile(self) -> None:
        values, options = self.normal(), {"pack_method": UNTILIZE_EACH_TILE}
        self.verify(Case("copy", Tiles(values), Tiles(values, row_major=True), options=options))

    def test_untilizing_blocks(self) -> None:
        for source, output, dest, block in (
            ("bfloat16", "bfloat16", NARROW, 1),
            ("bfloat16", "bfloat16", Dest(full_sync=True), 16),
            ("bfp8_b", "float32", WIDE, 3),
            ("float32", "bfloat16", WIDE, 1),
            ("float16", "float16", NARROW, 3),
            ("int32", "int32", WIDE, 4),
        ):
            values = self.integers(127, 4 * block)
            result = Tiles(side_by_side(values, 2 * block), output, row_major=True)
            options = {"pack_method": UNTILIZE_SECTION}
            self.verify(Case("copy", Tiles(values, source), result, None, dest, 4, options))
