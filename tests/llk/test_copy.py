"""Unpacking one operand, copying it to DEST and transposing it."""

from __future__ import annotations

import numpy as np

from sweep import ALL_DESTS, COL, NARROW, ROW, SCALAR, WIDE
from sweep import Case, SweepTest, Tiles, broadcast, side_by_side, truncate


class CopyTest(SweepTest):
    def test_every_slot_of_dest(self) -> None:
        for dest in ALL_DESTS:
            tiles = Tiles(self.normal(23 if dest.wide else 7, 3 * dest.capacity), dest.format)
            self.verify(Case("copy", tiles, tiles, dest=dest))

    def test_narrow_floats_expand(self) -> None:
        limits = {"bfp8_b": 127, "bfp4_b": 7, "bfp2_b": 1, "bfloat16": 255}
        limits |= {"bfp8_a": 127, "bfp4_a": 7, "bfp2_a": 1, "float16": 2047, "fp8": 7}
        for name, limit in limits.items():
            values = self.integers(limit) * 2.0 ** self.random.randint(-4, 4, (6, 32, 1))
            expansion = "bfloat16" if name.endswith("_b") or name == "bfloat16" else "float16"
            source = Tiles(values, name, expansion)
            self.verify(Case("copy", source, Tiles(values, expansion)))
            self.verify(Case("copy", source, Tiles(values, "float32"), dest=WIDE))

    def test_float32_is_truncated_on_its_way_to_srca(self) -> None:
        values = self.normal(23)
        for name, bits in (("tf32", 10), ("bfloat16", 7), ("float16", 10)):
            dest = WIDE if name == "tf32" else NARROW
            result = Tiles(truncate(values, bits), "float32" if dest.wide else name)
            self.verify(Case("copy", Tiles(values, "float32", name), result, dest=dest))
        tf32 = truncate(values, 10)
        self.verify(Case("copy", Tiles(tf32, "tf32"), Tiles(tf32, "float32"), dest=WIDE))

    def test_integers(self) -> None:
        limits = {"int32": 2**31 - 1, "uint32": 2**32 - 1, "uint16": 65535}
        limits |= {"int8": 127, "uint8": 255}
        for name, limit in limits.items():
            values = self.integers(limit)
            tiles = Tiles(abs(values) if name.startswith("u") else values, name)
            self.verify(Case("copy", tiles, tiles, dest=NARROW if name == "uint16" else WIDE))

    def test_partial_tiles(self) -> None:
        for shape in ((16, 16), (16, 32)):
            for dest in (NARROW, WIDE):
                tiles = Tiles(self.integers(255, shape=shape), dest.format)
                self.verify(Case("copy", tiles, tiles, dest=dest))

    def test_broadcasts(self) -> None:
        for kind in (COL, ROW, SCALAR):
            for dest in (NARROW, WIDE):
                values = self.normal()
                result = Tiles(broadcast(values, kind), dest.format)
                options = {"broadcast": kind}
                self.verify(Case("copy", Tiles(values), result, dest=dest, options=options))

    def test_transposing_while_unpacking(self) -> None:
        values = self.normal()
        faces = values.reshape(-1, 2, 16, 2, 16)
        for exchange, within in ((1, 0), (0, 1), (1, 1)):
            moved = faces.swapaxes(1, 3) if exchange else faces
            moved = moved.swapaxes(2, 4) if within else moved
            options = {"transpose_faces": exchange, "transpose_within_faces": within}
            result = Tiles(moved.reshape(values.shape))
            self.verify(Case("copy", Tiles(values), result, options=options))

    def test_transposing_in_dest_keeps_every_bit(self) -> None:
        for source, dest in (
            (Tiles(self.normal(7)), NARROW),
            (Tiles(self.normal(10), "float16"), NARROW),
            (Tiles(abs(self.integers(65535)), "uint16"), NARROW),
            (Tiles(self.normal(23), "float32"), WIDE),
            (Tiles(self.integers(2**31 - 1), "int32"), WIDE),
        ):
            result = Tiles(np.swapaxes(source.values, 1, 2), source.format)
            for unpacker_exchanges_faces in (0, 1):
                options = {"transpose_in_dest": 1, "transpose_faces": unpacker_exchanges_faces}
                self.verify(Case("copy", source, result, dest=dest, options=options))

    def test_tilize(self) -> None:
        for name, register, output, dest, width in (
            ("bfloat16", "bfloat16", "bfloat16", NARROW, 1),
            ("bfloat16", "bfloat16", "bfp8_b", NARROW, 8),
            ("float16", "float16", "float16", NARROW, 3),
            ("float32", "tf32", "float32", WIDE, 3),
            ("int32", "int32", "int32", WIDE, 4),
        ):
            values = self.integers(127, 3 * width)
            source = Tiles(side_by_side(values, width), name, register, row_major=True)
            result = Tiles(values, output)
            self.verify(Case("copy", source, result, dest=dest, options={"tilize": 1}))
