"""What the C ABI reports when the host closes the chip."""
import subprocess
import sys
from pathlib import Path

from harness import TENSIM, JobTest

# Runs some words on trisc0, polls a word of L1 so many times, and leaves.
HOST = """
import ctypes, struct, sys
lib = ctypes.CDLL(sys.argv[1])
def access(function, address, data):
    function(1, 2, ctypes.c_uint64(address), data, len(data))
lib.libttsim_init()
words = [int(word) for word in sys.argv[3:]]
access(lib.libttsim_tile_wr_bytes, 0x6000, struct.pack(f"<{len(words)}I", *words))
access(lib.libttsim_tile_wr_bytes, 0xFFB121B0, struct.pack("<I", 0x46800))
for _ in range(int(sys.argv[2])):
    lib.libttsim_clock(500)
    access(lib.libttsim_tile_rd_bytes, 0x100, ctypes.create_string_buffer(4))
lib.libttsim_exit()
"""

IDLE = [0x0000006F]  # j .
MVMUL = [0x26000000 << 2]
POLL = [0x10002083, 0xFE008EE3]  # 1: lw x1, 0x100(x0); beqz x1, 1b
COUNT_AND_POLL = [0x00110113, 0x10002083, 0xFE008CE3]  # The same, after addi x2, x2, 1.
POLL_SEMAPHORE = [0xFFE80137, 0x02012083, 0xFE008EE3]
READ_PC_BUFFER = [0xFFE80137, 0x00012083, 0x00108093]
READ_MAILBOX = [0xFFEC0137, 0x00012083, 0x00108093]


class Exit(JobTest):
    def close(self, words, polls, flags=""):
        library = Path(TENSIM).parents[1] / "lib/libtensim_blackhole.so"
        result = subprocess.run(
            [sys.executable, "-c", HOST, library, *map(str, [polls, *words, *IDLE])],
            env={**self.environment, "TENSIM_OPTIONS": f"--report report.json {flags}"},
            cwd=self.folder, capture_output=True, text=True, check=True)
        self.printed = result.stderr
        return [each for each in self.json("report.json")["findings"] if each["kind"] == "hang"]

    def test_what_is_blocked_is_a_hang(self):
        for words, wait in ((MVMUL, "thread0 waits for unpacker 0"),
                            (READ_MAILBOX, "trisc0 waits for a word in the mailbox"),
                            (POLL_SEMAPHORE, "trisc0 polls semaphore 0")):
            (hang,) = self.close(words, 1)
            self.assertIn(wait, hang["message"])
            self.assertEqual((hang["severity"], self.printed), ("error", ""))
        self.close(MVMUL, 1, "--check")
        self.assertIn("tensim: hang: the chip was closed in a deadlock\n", self.printed)

    def test_idling_is_a_hang_only_if_the_host_was_waiting(self):
        for words in (POLL, COUNT_AND_POLL, READ_PC_BUFFER):
            self.assertEqual(self.close(words, 1), [])
            self.assertEqual(len(self.close(words, 8)), 1)
        self.assertEqual(self.close([], 8), [])
