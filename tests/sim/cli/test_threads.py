"""Neither host threads nor tiles that run ahead of each other change any result."""
from pathlib import Path

from harness import COPY_JOB, HEADER, CopyJobTest

EXAMPLES = Path(__file__).parents[3] / "examples"
UNOBSERVED = ("--no-check", "--no-stalls")
TWELVE_TILES = "tile: [1..4, 2..4]\n"

# Every tile counts in `out`. After `delay` turns one of them changes the first tile's step, or
# every tile from that one on stores to where nothing is.
COUNTING = """
    const std::uint32_t index = args[1], chosen = args[2], delay = args[3], faults = args[4];
    out[5] = 7;
    for (std::uint32_t turn = 0; turn < 600; ++turn) {
      ckernel::invalidate_data_cache();
      out[0] = out[0] * 3 + turn + out[1];
      if (turn != delay) continue;
      if (faults != 0 && index >= chosen) out[0x1C00'0000] = 0;
      if (faults == 0 && index == chosen) noc_async_write(args[0] + 20, {1, 2, args[0] + 4}, 4);
    }
    noc_async_full_barrier();
"""
# Every tile writes the same place of its neighbour and of the first tile, while both read it.
RACING = """
    for (std::uint32_t turn = 0; turn < 8; ++turn) {
      noc_async_write(args[0] + 512, {args[1] % 4 + 1, args[2], args[0]}, 256);
      noc_async_read({1, 2, args[0]}, args[0] + 512, 256);
      out[128] = out[1] + args[1] + turn;
      if (turn % 2 == 0) noc_async_full_barrier();
    }
"""


class Threads(CopyJobTest):
    def setUp(self):
        super().setUp()
        self.environment["TENSIM_TEST_THREADS"] = "1"
        self.runs = 0

    def outcome(self, job, *flags, status=0):
        """All that a run prints, reports and leaves in its buffers."""
        self.runs += 1
        dump = self.folder / f"dump{self.runs}"
        result = self.tensim("run", job, "--report", "report.json", "--dump", dump, *flags,
                             status=status)
        buffers = {path.relative_to(dump): path.read_bytes() for path in dump.glob("*/*.npy")}
        return result.stdout + result.stderr, self.json("report.json"), buffers

    def same_on_two_threads(self, job, *flags, status=0):
        expected = self.outcome(job, *flags, status=status)
        self.assertEqual(self.outcome(job, *flags, "--threads", "2", status=status), expected)
        return expected

    def write_job(self, body, arguments):
        self.write_kernel(body, preamble='#include "noc.h"')
        return self.write(
            "job.yaml", f"{HEADER}{TWELVE_TILES}kernels: [{{source: kernel.cpp, cores: brisc}}]\n"
            f"arguments: [out.address, {arguments}]\n"
            "buffers: {out: {format: uint32, layout: row_major, shape: 256}}\n")

    def test_examples(self):
        for job, chip in (("grid/job.yaml", "wormhole"), ("metal_add/job.yaml", "blackhole")):
            self.same_on_two_threads(EXAMPLES / job, "--chip", chip)
            self.same_on_two_threads(EXAMPLES / job, "--chip", chip, "--jitter", "3")

    def test_races_between_tiles(self):
        _, report, _ = self.same_on_two_threads(self.write_job(RACING, "tile.x, tile.y"), status=3)
        self.assertIn("noc", [finding["kind"] for finding in report["findings"]])

    def test_a_late_packet_reaches_tiles_that_ran_ahead(self):
        for chosen, delay in ((11, 5), (11, 400), (5, 130), (0, 300)):
            job = self.write_job(COUNTING, f"tile.index, {chosen}, {delay}, 0")
            fast = self.same_on_two_threads(job, *UNOBSERVED)
            self.assertEqual(self.outcome(job, *UNOBSERVED, "--scheduler", "clocked"), fast)
            first, second = (fast[2][Path(f"tile_{x}_2/out.npy")] for x in (1, 2))
            self.assertNotEqual(first, second)

    def test_the_first_of_many_faults_is_reported(self):
        job = self.write_job(COUNTING, "tile.index, 5, 200, 1")
        for flags in (UNOBSERVED, ()):
            _, report, _ = self.same_on_two_threads(job, *flags, status=3)
            _, clocked, _ = self.outcome(job, *flags, "--scheduler", "clocked", status=3)
            self.assertEqual(report["findings"][-1]["accesses"][0]["tile"], [2, 3])
            for key in ("cycles", "findings"):
                self.assertEqual(report[key], clocked[key])

    def test_a_cycle_limit_stops_every_tile_in_the_same_cycle(self):
        job = self.write_job(COUNTING, "tile.index, 99, 0, 0")
        flags = (*UNOBSERVED, "--max-cycles", "3001")
        self.assertEqual(self.same_on_two_threads(job, *flags, status=4),
                         self.outcome(job, *flags, "--scheduler", "clocked", status=4))

    def test_what_needs_one_thread_says_so(self):
        job = COPY_JOB + TWELVE_TILES
        self.assertEqual(self.run_job(job, "--threads", "Auto").stderr, "")
        self.assertIn("clocked runs on one thread",
                      self.run_job(job, "--threads", "2", "--scheduler", "clocked").stderr)
        self.assertIn("on one thread", self.run_job(job, "--threads", "2", "--vcd", "two").stderr)
        self.assertEqual(self.run_job(job, "--vcd", "one").stderr, "")
        self.assertEqual(self.read("one"), self.read("two"))

    def test_bad_counts_are_refused(self):
        for count in ("0", "-1", "257", "two", "1.5"):
            self.assertIn(f"'{count}' is not auto or an integer from 1 to 256",
                          self.run_job(COPY_JOB, f"--threads={count}", status=2).stderr)
