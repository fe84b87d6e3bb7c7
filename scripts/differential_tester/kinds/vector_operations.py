"""The vector unit's computing instructions, with the values that each operand may take."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from ..chips import Chip
from ..dice import Dice

_ZERO, _ONE = (9,), (10,)
_WRITABLE = range(8)
_READABLE = (*_WRITABLE, *_WRITABLE, *range(16))
_SIGNED_8 = (*range(0x80), *range(0xF80, 0x1000))
_ANY_12 = range(1 << 12)
# As BF16: mostly of ordinary size.
_FLOAT_16 = (*range(0x3E00, 0x4100, 3), *range(0xBE00, 0xC100, 3), *range(0, 0x10000, 0x40))


class Operation(NamedTuple):
    mnemonic: str
    choices: dict[str, Sequence[int]]

    def operands(self, dice: Dice) -> dict[str, int]:
        return {name: dice.pick(values) for name, values in self.choices.items()}


def _writing(mnemonic: str, *modes: int, **choices: Sequence[int]) -> Operation:
    return Operation(mnemonic, {"lreg_dest": _WRITABLE, "instr_mod1": modes or (0,), **choices})


def _unary(mnemonic: str, *modes: int, immediate: Sequence[int] = (0,)) -> Operation:
    return _writing(mnemonic, *modes, lreg_c=_READABLE, imm12_math=immediate)


def _ternary(mnemonic: str, *modes: int, a: Sequence[int] = _READABLE,
             c: Sequence[int] = _READABLE) -> Operation:
    return _writing(mnemonic, *modes, lreg_src_a=a, lreg_src_b=_READABLE, lreg_src_c=c)


_COMMON = [
    *[_ternary("SFPMAD")] * 3,
    _ternary("SFPADD", a=_ONE),
    _ternary("SFPMUL", c=_ZERO),
    _writing("SFPMULI", imm16_math=_FLOAT_16),
    _writing("SFPADDI", imm16_math=_FLOAT_16),
    Operation("SFPLUT", {"lreg_ind": _WRITABLE, "instr_mod0": (4,)}),
    _writing("SFPLUTFP32", 2),
    _unary("SFPDIVP2", 0, 1, immediate=_SIGNED_8),
    _unary("SFPEXEXP", 0, 1, 2, 10),
    _unary("SFPEXMAN", 0, 1),
    _unary("SFPIADD", 0, 2, 4, 6, 8, 10),
    _unary("SFPIADD", 1, 5, 9, immediate=_ANY_12),
    _unary("SFPSHFT"),
    _unary("SFPSHFT", 1, immediate=_SIGNED_8),
    _unary("SFPMOV", 0, 1, 2),
    _unary("SFPABS", 0, 1),
    *map(_unary, ("SFPAND", "SFPOR", "SFPXOR", "SFPNOT", "SFPSETMAN", "SFPSETSGN")),
    _unary("SFPLZ", 0, 2, 4),
    _unary("SFPSETEXP", 0, 2),
    _unary("SFPSETEXP", 1, immediate=range(256)),
    _unary("SFPSETMAN", 1),
    _unary("SFPSETSGN", 1, immediate=(0, 1)),
    Operation("SFPTRANSP", {}),
    *[_writing("SFP_STOCH_RND", 1, 2, 3, 6, 7, lreg_src_c=_READABLE)] * 2,
    _writing("SFPCAST", lreg_src_c=_READABLE),
    _writing("SFPSWAP", 0, 1, 2, 3, 9, lreg_src_c=_READABLE, lreg_dest=range(12)),
    _writing("SFPSHFT2", 3, lreg_src_c=_READABLE),
    _writing("SFPSHFT2", 5, lreg_src_c=_READABLE, imm12_math=_READABLE),
]
_BLACKHOLE_ONLY = [
    _ternary("SFPMAD", 1, 2, 3),
    _ternary("SFPADD", 1, 2, 3, a=_ONE),
    _ternary("SFPMUL", 1, c=_ZERO),
    _ternary("SFPMUL24", 0, 1, c=_ZERO),
    _unary("SFPSHFT", 2),
    _unary("SFPSHFT", 3, 5, 7, immediate=_SIGNED_8),
    _unary("SFPAND", 1, immediate=_READABLE),
    _unary("SFPOR", 1, immediate=_READABLE),
    _unary("SFPLE", 1, 8),
    _unary("SFPGT", 1, 8),
    _unary("SFPARECIP"),
    _writing("SFPCAST", 3, lreg_src_c=_READABLE),
    _writing("SFPSHFT2", 4, lreg_src_c=_READABLE),
]
DRAW_RANDOM_BITS = _writing("SFPMOV", 8, lreg_c=(9,))


@functools.cache
def operations_of(chip: Chip) -> list[Operation]:
    return _COMMON + _BLACKHOLE_ONLY * chip.is_blackhole
