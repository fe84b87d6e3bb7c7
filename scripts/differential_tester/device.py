"""A simulated chip behind ttsim's C ABI, reached through the first TLB window."""

import ctypes
import struct

from .chips import CHIPS, Tile

_TLB_REGISTERS = 0x1FC00000


class Device:
    """The ABI has one chip for a process, and ends the process on any error."""

    def __init__(self, library: ctypes.CDLL) -> None:
        self._read = library.libttsim_pci_mem_rd_bytes
        self._write = library.libttsim_pci_mem_wr_bytes
        self._read.argtypes = self._write.argtypes = (
            ctypes.c_uint64, ctypes.c_char_p, ctypes.c_uint32)
        self.clock = library.libttsim_clock
        self.close = library.libttsim_exit
        library.libttsim_init()
        identity, bar_low, bar_high = (
            library.libttsim_pci_config_rd32(0, offset) & 0xFFFFFFFF for offset in (0, 0x10, 0x14))
        self.chip = {chip.device_id: chip for chip in CHIPS.values()}[identity >> 16]
        self._bar: int = bar_high << 32 | bar_low & ~15
        self._aim: tuple[Tile, int] | None = None

    def _bus_address(self, tile: Tile, address: int) -> int:
        """No program has a buffer that crosses the end of a window."""
        blackhole = self.chip.is_blackhole
        page, offset = divmod(address, 1 << 21 if blackhole else 1 << 20)
        if self._aim != (tile, page):
            self._aim = (tile, page)
            place = tile.y << 6 | tile.x
            words = (page, place << 11, 0) if blackhole else (place << 16 | page, 0)
            for index, word in enumerate(words):
                self._write(self._bar + _TLB_REGISTERS + 4 * index, struct.pack("<I", word), 4)
        return self._bar + offset

    def write(self, tile: Tile, address: int, data: bytes) -> None:
        self._write(self._bus_address(tile, address), data, len(data))

    def read(self, tile: Tile, address: int, size: int) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        self._read(self._bus_address(tile, address), buffer, size)
        return buffer.raw
