"""The line that a terminal shows during a long run. The runs last long by sleeping."""
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

from harness import COPY_JOB, COPY_PROGRAM, TENSIM, CopyJobTest

BUILD = Path(TENSIM).parents[1]
LINE = r"[\d,]+ cycles, [\d,]+ cycles/s, [\d,]+ (Tensix )?operations? done"

ABI_HOST = """
import ctypes, struct, sys, time
lib = ctypes.CDLL(sys.argv[1])
lib.libttsim_init()
program = struct.pack("<3I", 0x02000000 << 2, 0x00108093, 0xFF9FF06F)  # NOP; addi; j back
lib.libttsim_tile_wr_bytes(1, 2, ctypes.c_uint64(0x6000), program, len(program))
lib.libttsim_tile_wr_bytes(1, 2, ctypes.c_uint64(0xFFB121B0), struct.pack("<I", 0x46800), 4)
end = time.monotonic() + float(sys.argv[2])
while time.monotonic() < end:
    lib.libttsim_clock(1000)
    time.sleep(0.02)
"""

RUNTIME_HOST = """
import numpy, sys, tensim, time
with tensim.open_device(grid=(1, 1), enable_async=sys.argv[1] == "async") as device:
    a = tensim.from_numpy(numpy.ones((32, 32), numpy.float32), device=device)
    tensim.to_numpy(tensim.relu(a))
    end = time.monotonic() + 2.6
    while time.monotonic() < end:
        tensim.to_numpy(tensim.relu(tensim.relu(a)))
        print("a", flush=True)
        time.sleep(0.02)
"""


def screen_after(output):
    """The lines that a terminal is left with."""
    lines = []
    for line in output.split("\n"):
        shown = ""
        for piece in line.split("\r"):
            shown = piece + shown[len(piece):]
        lines.append(shown.rstrip())
    return lines


def processor_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) / os.sysconf("SC_CLK_TCK")


class Progress(CopyJobTest):
    def start(self, *command, on_terminal=True):
        reader, writer = pty.openpty() if on_terminal else os.pipe()
        process = subprocess.Popen(
            command, cwd=self.folder, stdout=writer, stderr=writer,
            env={**self.environment, "PYTHONPATH": str(BUILD / "python")})
        os.close(writer)
        return process, reader

    def output_of(self, process, reader):
        output = b""
        with open(reader, "rb", buffering=0) as stream:
            try:
                while piece := stream.read(4096):
                    output += piece
            except OSError:  # A terminal's way to end.
                pass
        self.assertEqual(process.wait(), 0, output)
        return output.decode()

    def test_tensim_run(self):
        self.assemble("copy.elf", "li t2, 300000\n9: addi t2, t2, -1; bnez t2, 9b\n" + COPY_PROGRAM)
        self.write("job.yaml", COPY_JOB)
        runs = [self.start(TENSIM, "run", "job.yaml", "--scheduler", "clocked", on_terminal=choice)
                for choice in (True, False)]
        for process, _ in runs:
            while process.poll() is None and processor_seconds(process) < 0.05:
                time.sleep(0.005)
            process.send_signal(signal.SIGSTOP)
        time.sleep(2.1)
        for process, _ in runs:
            process.send_signal(signal.SIGCONT)
        shown, piped = (self.output_of(*run) for run in runs)
        self.assertRegex(shown, LINE)
        self.assertNotIn("\r", piped)
        self.assertEqual(screen_after(shown), screen_after(piped))

    def test_the_abi_even_if_the_host_never_closes_it(self):
        library = BUILD / "lib/libtensim_blackhole.so"
        long, short = (self.output_of(*self.start(sys.executable, "-c", ABI_HOST, library, seconds))
                       for seconds in ("2.6", "0.1"))
        self.assertRegex(long, r"[1-9][\d,]+ Tensix operations done")
        self.assertEqual(screen_after(long), [""])
        self.assertEqual(short, "")

    def test_the_runtime_leaves_what_the_host_prints_alone(self):
        runs = [self.start(sys.executable, "-c", RUNTIME_HOST, mode) for mode in ("sync", "async")]
        for output in [self.output_of(*run) for run in runs]:
            self.assertRegex(output, r"cycles/s, [1-9][\d,]* operations done")
            self.assertEqual(set(screen_after(output)), {"a", ""})
