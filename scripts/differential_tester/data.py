"""Random data in the hardware's number formats."""

from enum import IntEnum

import numpy as np

from .dice import Dice, Words


class Format(IntEnum):
    FP32 = 0
    FP16 = 1
    BFP8A = 2
    TF32 = 4
    BF16 = 5
    BFP8 = 6
    BFP4 = 7
    INT32 = 8
    INT16 = 9
    FP8 = 10
    INT8 = 14
    BFP2 = 15

    @property
    def bits(self) -> int:
        return {Format.BFP4: 4, Format.BFP2: 2}.get(self, 32 >> (self & 3))

    @property
    def stride_bytes(self) -> int:
        """What a datum counts for in the strides of the address generators."""
        return max(self.bits // 8, 1)


BLOCK_FORMATS = (Format.BFP8, Format.BFP4, Format.BFP2)
# The widths of exponent and mantissa.
_FLOAT_LAYOUTS = {Format.FP32: (8, 23), Format.FP16: (5, 10), Format.BF16: (8, 7)}
_INTEGER_CORNERS = np.array(
    [0, 1, 2, 31, 32, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF, 0x7FFFFFFF, 0x80000000,
     0x80000001, 0xFFFFFFFE, 0xFFFFFFFF], np.uint32)


def _exponents(dice: Dice, noise: Words, width: int) -> Words:
    """A band of exponents: ordinary, wide, tiny, huge, anywhere, or all of them."""
    limit = 1 << width
    ordinary = (limit // 2 - 3, 6)
    first, span = dice.pick((ordinary, ordinary, ordinary, (limit // 2 - 1, 2),
                             (limit // 2 - 12, 28), (limit // 4, limit // 2), (0, 4),
                             (limit - 4, 4), (dice.below(limit - 8), 8), (0, limit)))
    return ((noise & 0xFF) % span + first).astype(np.uint32)


def _sprinkle(values: Words, noise: Words, corners: Words) -> Words:
    chosen = corners[(noise >> 16) % len(corners)]
    return np.where(noise & 0x300, values, chosen)


def floats(dice: Dice, form: Format, count: int) -> Words:
    exponent_width, mantissa_width = _FLOAT_LAYOUTS[form]
    raw, noise = dice.words(count), dice.words(count)
    unit = 1 << mantissa_width
    # Short mantissas make ties and exact cancellations likely.
    step = unit >> dice.between(1, mantissa_width) if dice.chance(0.3) else 1
    values = raw & np.uint32(unit - step)
    values |= _exponents(dice, noise, exponent_width) << np.uint32(mantissa_width)
    if dice.chance(0.3):
        infinity = (unit << exponent_width) - unit
        corners = (0, 0, 1, unit - 1, unit, infinity // 2 & -unit, infinity - 1, infinity,
                   infinity + 1, infinity + unit // 2, infinity + unit - 1)
        values = _sprinkle(values, noise, np.array(corners, np.uint32))
    return values | raw & np.uint32(unit << exponent_width)


def integers(dice: Dice, count: int) -> Words:
    """Of every size, with sign and magnitude or in two's complement."""
    raw, noise = dice.words(count), dice.words(count)
    magnitudes = raw >> (noise & 31)
    signed = magnitudes | raw << np.uint32(31) if dice.bits(1) else magnitudes ^ -(raw & 1)
    return _sprinkle(signed.astype(np.uint32), noise, _INTEGER_CORNERS)


def as_bytes(values: Words, form: Format) -> bytes:
    return values.astype(f"<u{form.stride_bytes}").tobytes()


def datums(dice: Dice, form: Format, count: int, exponent_count: int | None = None) -> bytes:
    """As they lie in L1. A block format's exponents come first, by default one for 16 datums."""
    if form in _FLOAT_LAYOUTS:
        return as_bytes(floats(dice, form, count), form)
    if form == Format.INT32:
        return as_bytes(integers(dice, count), form)
    body = dice.bytes(count * form.bits // 8)
    if form not in BLOCK_FORMATS:
        return body
    noise = dice.words(count // 16 if exponent_count is None else exponent_count)
    return as_bytes(_exponents(dice, noise, 8), form) + body
