"""Reads, writes, multicasts and atomics between tiles, on both NoCs and all command buffers."""

from collections import Counter

from ..assembler import VALUE
from ..chips import BRISC, NCRISC, NOC_REGISTERS, Tile
from ..program import Program, Region, Write

# Other programs run on the tiles that this one reaches, so each has its own range in all of them.
_REMOTE_MEMORY = 0x70000
_TRANSFERS = 6
_TRANSFER_BYTES = 512

_ATOMIC, _WRITE, _INLINE, _RESPONDS, _MULTICAST = 1, 2, 8, 16, 32
_STATIC_CHANNEL, _RESERVES_PATH, _INCLUDES_SENDER = 1 << 7, 1 << 8, 1 << 17
_INCREMENT_32_BITS = 0x107C
_ATOMIC_RESPONSES, _WRITE_RESPONSES, _READ_RESPONSES = 0x200, 0x204, 0x208
_TARGET, _RETURN, _TAG, _CONTROL, _LENGTH = 0x00, 0x0C, 0x18, 0x1C, 0x20
_FIRST_TRANSLATED_ON_WORMHOLE = 18


class _Generator:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._chip = chip = program.chip
        self._dice = program.dice
        self._code = program.code(self._dice.pick((BRISC, NCRISC)))
        self._buffer_stride, self._data, self._start = (
            (0x800, 0x28, 0x40) if chip.is_blackhole else (0x400, 0x24, 0x28))
        self._own = self._coordinates(program.tile)
        self._remote = (_REMOTE_MEMORY
                        + program.seed % chip.tile_count * _TRANSFERS * _TRANSFER_BYTES)
        self._noc = 0
        self._responses: Counter[int] = Counter()

    def generate(self) -> None:
        choices = [self._read, self._read, self._write, self._write, self._multicast, self._atomic]
        choices += [self._write_inline] * (not self._chip.is_blackhole)
        for _ in range(_TRANSFERS):
            self._noc = self._dice.bits(1)
            self._dice.pick(choices)()
            self._remote += _TRANSFER_BYTES
        for counter, count in self._responses.items():
            self._await_value(counter, count)

    def _coordinates(self, tile: Tile) -> int:
        """Translated, and so the same on both NoCs."""
        if self._chip.is_blackhole:
            return tile.y << 6 | tile.x
        return (_FIRST_TRANSLATED_ON_WORMHOLE + self._chip.rows.index(tile.y) << 6
                | _FIRST_TRANSLATED_ON_WORMHOLE + self._chip.columns.index(tile.x))

    def _await_value(self, address: int, value: int) -> None:
        code = self._code
        code.riscv("addi", rd=1, imm=value)
        start = len(code.words)
        code.load(VALUE, address)
        code.riscv("bne", rs1=VALUE, rs2=1, imm=code.offset_to(start))

    def _remote_buffer(self, tile: Tile, name: str) -> int:
        self._program.writes.append(Write(tile, self._remote, self._dice.bytes(_TRANSFER_BYTES)))
        self._program.results.append(Region(name, tile, self._remote, _TRANSFER_BYTES))
        return self._coordinates(tile)

    def _any_remote_buffer(self, name: str) -> int:
        return self._remote_buffer(self._chip.tile_for(self._dice.bits(16)), name)

    def _span(self) -> tuple[int, int]:
        """An offset and a length within a buffer."""
        offset = self._dice.pick((0, 16 * self._dice.bits(3), self._dice.bits(7)))
        return offset, self._dice.between(1, self._dice.pick((16, 64, _TRANSFER_BYTES - offset)))

    def _request(self, control: int, target: tuple[int, int], back: tuple[int, int], length: int,
                 counter: int, responses: int = 1) -> None:
        """`target` and `back` are coordinates with an address."""
        code, dice = self._code, self._dice
        base = NOC_REGISTERS[self._noc] + self._buffer_stride * dice.bits(2)
        self._await_value(base + self._start, 0)
        for register, (coordinates, address) in ((_TARGET, target), (_RETURN, back)):
            words = ((address, 0, coordinates) if self._chip.is_blackhole
                     else (address, coordinates << 4))
            for index, word in enumerate(words):
                code.store_constant(word, base + register + 4 * index)
        channel = 4 if control & _MULTICAST else dice.bits(2)
        control |= _RESPONDS | _STATIC_CHANNEL | channel << 13
        for register, word in ((_TAG, dice.bits(4) << 10), (_CONTROL, control), (_LENGTH, length),
                               (self._data, dice.bits(32)), (self._start, 1)):
            code.store_constant(word, base + register)
        self._responses[NOC_REGISTERS[self._noc] + counter] += responses

    def _read(self) -> None:
        offset, length = self._span()
        local = self._program.output("read", _TRANSFER_BYTES)
        self._request(0, (self._any_remote_buffer("source of a read"), self._remote + offset),
                      (self._own, local + offset), length, _READ_RESPONSES)

    def _send(self, control: int, coordinates: int, responses: int) -> None:
        offset, length = self._span()
        local = self._program.input(self._dice.bytes(_TRANSFER_BYTES))
        self._request(_WRITE | control, (self._own, local + offset),
                      (coordinates, self._remote + offset), length, _WRITE_RESPONSES, responses)

    def _write(self) -> None:
        self._send(0, self._any_remote_buffer("write"), 1)

    def _multicast(self) -> None:
        chip, dice = self._chip, self._dice
        columns = chip.columns[dice.below(len(chip.columns)):][:dice.between(1, 3)]
        rows = chip.rows[dice.below(len(chip.rows)):][:dice.between(1, 3)]
        tiles = [Tile(x, y) for y in rows for x in columns]
        corners = [self._remote_buffer(tile, "multicast") for tile in tiles]
        # NoC 1 flows the other way.
        start, end = (corners[-1], corners[0]) if self._noc else (corners[0], corners[-1])
        to_sender = len(tiles) == 1 or dice.chance(0.5)
        receivers = len(tiles) - (self._program.tile in tiles and not to_sender)
        self._send(_MULTICAST | _RESERVES_PATH | _INCLUDES_SENDER * to_sender, start << 12 | end,
                   receivers)

    def _atomic(self) -> None:
        target = (self._any_remote_buffer("atomic"), self._remote + 16 * self._dice.bits(4))
        old_value = self._program.output("value before an atomic", 16)
        self._request(_ATOMIC, target, (self._own, old_value), _INCREMENT_32_BITS,
                      _ATOMIC_RESPONSES)

    def _write_inline(self) -> None:
        offset = 4 * self._dice.bits(6)
        target = (self._any_remote_buffer("inline write"), self._remote + offset)
        self._request(_WRITE | _INLINE, target, (self._own, 0), 15 << offset % 32, _WRITE_RESPONSES)


def generate(program: Program) -> None:
    _Generator(program).generate()
