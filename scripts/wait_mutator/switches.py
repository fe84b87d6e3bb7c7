"""A switch in front of each wait, which is set by patching one instruction of the built kernel.

As compiled, a switch is a call that counts the wait. Patched, it is a NOP, or a jump past the wait.
"""

from __future__ import annotations

import itertools
import re
import struct

# A word for each wait, near the end of the smaller chip's L1.
COUNTS_ADDRESS, COUNTS_BYTES = 0x16C000, 4096

# The compiler leaves gp and tp alone. The linker keeps a section with a debugger's name, and puts
# zeros in it for the code that it drops.
HEADER = rf"""
asm(R"(.pushsection .text.count_wait
count_wait:
  sw t0, -4(sp)
  lui t0, %hi({COUNTS_ADDRESS})
  add gp, gp, t0
  lw t0, (gp)
  addi t0, t0, 1
  sw t0, (gp)
  lw t0, -4(sp)
  jr tp
.popsection)");

template <int kWait>
[[gnu::always_inline]] inline bool is_wait_removed() {{
  asm inline goto(R"(1: jal tp, count_wait_%0
  .ifndef count_wait_%0
  .pushsection .text.count_wait_%0
  count_wait_%0: li gp, 4 * %0
    j count_wait
  .popsection
  .endif
  .pushsection .debug_switches
    .ascii "A SWITCH"
    .word %0, 1b, %l1
  .popsection)" : : "i"(kWait) : : removed);
  return false;
removed:
  return true;
}}
"""
ENTRY = re.compile(rb"A SWITCH(.{12})", re.DOTALL)
CALL_THROUGH_TP, JUMP, NOP = 0x26F, 0x6F, 0x13
LOADED = 1


def jump_by(distance: int) -> int:
    fields = ((20, 1, 31), (1, 10, 21), (11, 1, 20), (12, 8, 12))
    return JUMP | sum((distance >> low & (1 << bits) - 1) << to for low, bits, to in fields)


def place_of_code(elf: bytes) -> tuple[int, int]:
    """In the file and in memory. It is the first segment that is loaded."""
    (segments,) = struct.unpack_from("<I", elf, 28)
    headers = (struct.unpack_from("<3I", elf, at) for at in itertools.count(segments, 32))
    return next((offset, address) for kind, offset, address in headers if kind == LOADED)


def with_switches_set(elf: bytes, removed: int | None) -> bytes:
    code_in_file, code_address = place_of_code(elf)
    patched = bytearray(elf)
    for entry in ENTRY.findall(elf):
        wait, switch, past_wait = struct.unpack("<3I", entry)
        if switch == 0:
            continue
        in_file = switch - code_address + code_in_file
        if struct.unpack_from("<I", elf, in_file)[0] & 0xFFF != CALL_THROUGH_TP:
            raise ValueError(f"there is no switch at {switch:#x}")
        instruction = jump_by(past_wait - switch) if wait == removed else NOP
        struct.pack_into("<I", patched, in_file, instruction)
    return bytes(patched)
