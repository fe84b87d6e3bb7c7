"""The benchmark command, on a little of its work."""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BENCHMARK = Path(__file__).parents[2] / "scripts/benchmark"
WORMHOLE = os.environ["WORMHOLE"]

# Flips a bit of every long read. The library that it links to supplies the rest of the ABI.
FLIPPING = """
#include <dlfcn.h>
extern "C" void libttsim_pci_mem_rd_bytes(unsigned long address, char* bytes, unsigned size) {
  using Read = decltype(&libttsim_pci_mem_rd_bytes);
  reinterpret_cast<Read>(dlsym(RTLD_NEXT, "libttsim_pci_mem_rd_bytes"))(address, bytes, size);
  if (size > 4) bytes[0] ^= 1;
}
"""


def benchmark(*arguments):
    return subprocess.run(
        [sys.executable, "-B", BENCHMARK, "--build", Path(WORMHOLE).parents[1], "--shrink", "1000",
         "--repeats", "1", *arguments], capture_output=True, text=True, check=False)


class Benchmark(unittest.TestCase):
    def test_a_library_is_timed_beside_that_of_its_chip(self):
        result = benchmark("--only", "*grid", WORMHOLE)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        rows = [line.split("|")[1].strip() for line in result.stdout.strip().splitlines()]
        self.assertEqual(rows, ["Wormhole", "---", "`matmul_grid`", "Geometric mean"])

    def test_another_output_fails(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["c++", "-shared", "-fPIC", "-Wl,--no-as-needed", WORMHOLE, "-xc++", "-",
                            f"-Wl,-rpath,{Path(WORMHOLE).parent}", "-o", f"{folder}/other.so"],
                           input=FLIPPING, text=True, check=True)
            result = benchmark("--only", "noc_stream", f"{folder}/other.so")
        self.assertEqual(result.returncode, 1, result.stdout + result.stderr)
        self.assertIn("gives another output", result.stdout)

    def test_bad_input(self):
        for arguments, message in ((["absent.so"], "absent.so"), (["--only", "x"], "matches none")):
            result = benchmark(*arguments)
            self.assertEqual(result.returncode, 2)
            self.assertIn(message, result.stderr)
