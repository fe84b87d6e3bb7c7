"""The timeline, the waveform and the log: against cycles known by hand, the stall accounts, and
each other."""
import collections
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import HEADER, TENSIM, JobTest
from test_abi_exit import HOST, IDLE, MVMUL
from view_files import Trace, Waveform, page_records, programs_in, read_log

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
ADD = EXAMPLES / "metal_add/job.yaml"
FILES = {"--trace": "t.json", "--vcd": "w.vcd", "--log": "i.log", "--html": "p.html"}
ALL_VIEWS = [word for pair in FILES.items() for word in pair]
BLANK = ("idle", "finished", "reset")

FINISH = """
    la t0, tensim_done; li t1, 1; sw t1, 0(t0)
9:  j 9b
    .balign 16
tensim_done: .word 0
"""
PUSH = "li s0, 0xFFE40000; li s1, {:#x}; sw s1, 0(s0)\n".format
SYNC = "li s0, 0xFFE80004; sw zero, 0(s0); lw s1, 0(s0); add s1, s1, s1\n"
DELAY = "li a0, {}; 1: addi a0, a0, -1; bnez a0, 1b\n".format
SEMINIT_3, SEMPOST_3, SEMWAIT_3, NOP = 0xA3200020, 0xA4000020, 0xA6FF8021, 0x02000000


class ViewTest(JobTest):
    def view(self, job, *flags, status=0):
        self.tensim("run", job, "--report", "r.json", *ALL_VIEWS, *flags, status=status)
        self.report = self.json("r.json")
        return self.read_views()

    def read_views(self):
        self.trace = Trace(self.json("t.json"))
        self.waves = Waveform(self.read("w.vcd").decode())
        self.log = read_log(self.read("i.log").decode())
        (self.program,) = programs_in(page_records(self.read("p.html").decode()))
        return [self.read(name) for name in FILES.values()]

    def write_job(self, **programs):
        for index, (core, program) in enumerate(programs.items()):
            self.assemble(f"{core}.elf", program + FINISH, address=0x8000 * (index + 1))
        kernels = ", ".join(f"{{elf: {core}.elf, cores: {core}}}" for core in programs)
        return self.write("job.yaml", HEADER + f"tile: [1, 2]\nkernels: [{kernels}]\n")


class Examples(ViewTest):
    @classmethod
    def setUpClass(cls):
        cls.kernel_cache = cls.enterClassContext(tempfile.TemporaryDirectory())

    def setUp(self):
        super().setUp()
        self.environment["XDG_CACHE_HOME"] = self.kernel_cache

    def test_views_agree_with_the_accounts_under_both_schedulers(self):
        for job, chip in ((ADD, "blackhole"), (ADD, "wormhole"),
                          (EXAMPLES / "sfpu/job_32bit.yaml", "wormhole"),
                          (EXAMPLES / "grid/job.yaml", "blackhole")):
            with self.subTest(job=job, chip=chip):
                clocked = self.view(job, "--chip", chip, "--scheduler", "clocked")
                self.assertTrue(self.view(job, "--chip", chip) == clocked, "the schedulers differ")
                self.tensim("run", job, "--chip", chip, "--report", "plain.json")
                self.assertEqual(self.json("plain.json"), self.report)
                self.assertEqual(self.waves.end, self.report["cycles"])
                for tile in self.report["stalls"]["tiles"]:
                    for part in tile["parts"]:
                        self.assert_part_agrees("{},{}".format(*tile["tile"]), part)
                for line in self.log:
                    self.assertTrue(line.push < line.issue <= (line.completion or line.issue), line)
                self.assertEqual([line.issue for line in self.log],
                                 sorted(line.issue for line in self.log))

    def assert_part_agrees(self, tile, part):
        name = part["part"]
        accounts = collections.Counter({"busy": part["busy"], **part["stalls"]})
        module = name if "risc" in name else f"tensix.{name}"
        scope = f"chip.tile_{tile.replace(',', '_')}.{module}"
        self.assertEqual(self.waves.stalls(scope), accounts)
        drawn = collections.Counter({reason: accounts[reason] for reason in BLANK})
        for piece in self.trace.slices[tile, name]:
            drawn["busy" if piece["cat"] == "busy" else piece["name"]] += piece["dur"]
        self.assertEqual(drawn, accounts)
        if name.startswith("thread"):
            issued = [line for line in self.log if (line.tile, line.thread) == (tile, name)]
            self.assertEqual(len(issued), part["busy"])

    def test_a_pipeline_shows_its_resources_and_who_ends_each_wait(self):
        self.view(ADD)
        for track in ("DEST half 0", "DEST half 1", "SrcA bank 1", "SrcB bank 0", "NoC 0", "NoC 1"):
            self.assertTrue(self.trace.slices["1,2", track], track)
        self.assertEqual([piece["name"] for piece in self.trace.slices["1,2", "DEST half 0"]][:2],
                         ["matrix", "packer"])
        moved = collections.Counter()
        for transfer in self.trace.transfers:
            moved[transfer["name"]] += transfer["args"]["bytes"]
        self.assertEqual(moved, {"NoC 0 read": 2 * 15 * 2048, "NoC 1 write": 15 * 2048})
        self.assertLessEqual({("NoC 0", "poll_noc_read", "ncrisc"),
                              ("NoC 1", "poll_noc_write", "brisc"),
                              ("ncrisc", "poll_buffer_data", "trisc0"),
                              ("thread2", "poll_buffer_data", "brisc"),
                              ("thread0", "srca_data", "thread1"),
                              ("thread1", "semaphore", "thread2")},
                             {(arrow.source[1], arrow.reason, arrow.target[1])
                              for arrow in self.trace.arrows})
        add = next(line for line in self.log if line.text.startswith("ELWADD"))
        text = (EXAMPLES / "metal_add/compute.cpp").read_text().splitlines()
        self.assertIn("add_tiles(", text[int(add.text.rsplit(":")[-1]) - 1])
        self.assertGreater(add.completion, add.issue)

    def test_a_wait_for_another_tile(self):
        self.view(EXAMPLES / "grid/job.yaml")
        (arrow,) = [arrow for arrow in self.trace.arrows if arrow.source[0] != arrow.target[0]]
        self.assertEqual((arrow.reason, arrow.target), ("poll_l1", ("6,4", "brisc")))

    def test_limits_cut_a_piece_out_of_the_whole(self):
        self.view(ADD)
        whole, waves, log = self.trace, self.waves, self.log
        self.view(ADD, "--trace-tiles", "2,2..", "--trace-tiles", " 1, 0x3", "--trace-cycles",
                  "1000..1999")
        tiles = {"2,2", "2,3", "1,3"}
        self.assertEqual({tile for tile, _ in self.trace.slices} - {"chip"}, tiles)
        self.assertEqual(self.log, [line for line in log
                                    if line.tile in tiles and 1000 <= line.issue < 2000])
        for track in [track for track in whole.slices if track[0] in tiles]:
            cut = [{**piece, "ts": start, "dur": end - start} for piece in whole.slices[track]
                   if (start := max(piece["ts"], 1000)) < (
                       end := min(piece["ts"] + piece["dur"], 2000))]
            self.assertEqual(self.trace.slices[track], cut)
        for signal, changes in self.waves.changes.items():
            before = [value for at, value in waves.changes[signal] if at <= 1000]
            within = [(at, value) for at, value in waves.changes[signal] if 1000 < at < 2000]
            if signal != "chip.running":
                self.assertEqual(changes, [(1000, before[-1]), *within])
        self.view(ADD, "--trace-cycles", "1000000..")
        self.assertEqual((self.log, self.trace.arrows), ([], []))


class Programs(ViewTest):
    def test_a_long_wait_for_a_semaphore(self):
        self.view(self.write_job(
            trisc0=DELAY(500) + PUSH(SEMPOST_3),
            trisc1=PUSH(SEMINIT_3) + PUSH(SEMWAIT_3) + PUSH(NOP) + SYNC,
            trisc2=DELAY(300) + PUSH(NOP)))
        _, wait, _, post, nop = self.log
        self.assertEqual([line.text.split()[0] for line in (wait, post, nop)],
                         ["SEMWAIT", "SEMPOST", "NOP"])
        self.assertGreater(post.issue, 1000)
        self.assertTrue(nop.push < 200 and post.issue <= wait.completion <= nop.issue)
        self.assertEqual(self.waves.changes["chip.tile_1_2.tensix.sync_unit.semaphore3"],
                         [(0, 0), (post.issue, 1)])
        (arrow,) = [arrow for arrow in self.trace.arrows if arrow.reason == "semaphore"]
        self.assertEqual((arrow.source, arrow.cause["name"], arrow.cause["ts"], arrow.target),
                         (("1,2", "thread0"), "SEMPOST", post.issue, ("1,2", "thread1")))

    def test_files_are_complete_after_a_hang_or_a_fault(self):
        wait = PUSH(SEMWAIT_3) + PUSH(NOP) + DELAY(50)
        for ending, status in ((SYNC, 4), ("li a0, 0x70000000; sw a0, 0(a0)\n" + SYNC, 3)):
            self.view(self.write_job(trisc1=wait + ending), status=status)
            self.assertEqual([line.completion for line in self.log], [None])
            last = self.trace.slices["1,2", "thread1"][-1]
            self.assertEqual((last["name"], last["ts"] + last["dur"]),
                             ("semaphore", self.report["cycles"]))
            self.assertIn(("hang: deadlock" if status == 4 else "0x70000000"),
                          self.program["remarks"][-1]["text"])

    def test_a_ten_times_longer_run_takes_no_more_memory(self):
        self.write_job(trisc0="1:" + PUSH(NOP) + "j 1b\n")
        peaks = []
        for cycles in (10_000, 100_000):
            # A process's peak counts that of its parent, so a small one goes between.
            subprocess.run(["/usr/bin/time", "-qo", "peak", "-f", "%M", TENSIM, "run", "job.yaml",
                            "--max-cycles", str(cycles), "--no-check", *ALL_VIEWS],
                           cwd=self.folder, stdout=subprocess.DEVNULL, check=False)
            peaks.append(int(self.read("peak")))
        self.assertGreater(os.path.getsize(self.folder / "t.json"), 10_000_000)
        self.assertLess(peaks[1], peaks[0] + 1024)

    def test_bad_flags_are_refused_before_anything_is_written(self):
        self.write_job(trisc0="")
        self.write("kept", "earlier")
        for flags, problem in (
                (["--vcd", "missing/w.vcd"], "its folder does not exist"),
                (["--html", "."], "it is a folder"),
                (["--log", "job.yaml"], "would overwrite an input"),
                (["--log", "./kept"], "would be written twice"),
                (["--trace-tiles", "0,0"], "no Tensix tile there"),
                (["--trace-tiles", "1"], "'1' is not a tile"),
                (["--trace-cycles", "9..3"], "'9..3' is not a range"),
                (["--trace-cycles", "100"], "'100' is not a range")):
            result = self.tensim("run", "job.yaml", "--trace", "kept", *flags, status=2)
            self.assertIn(problem, result.stderr)
            self.assertEqual((result.stdout, self.read("kept")), ("", b"earlier"))

    def test_a_full_disk_is_reported_and_spares_the_other_files(self):
        self.write_job(trisc0=DELAY(500))
        result = self.tensim("run", "job.yaml", "--trace", "/dev/full", "--vcd", "w.vcd", status=2)
        self.assertIn("cannot write /dev/full: No space left", result.stderr)
        self.assertGreater(Waveform(self.read("w.vcd").decode()).end, 1000)

    def host(self, words, flags):
        library = Path(TENSIM).parents[1] / "lib/libtensim_blackhole.so"
        return subprocess.run(
            [sys.executable, "-c", HOST, library, *map(str, [2, *words, *IDLE])],
            env={**self.environment, "TENSIM_OPTIONS": " ".join(flags)}, cwd=self.folder,
            capture_output=True, text=True, check=False)

    def test_through_the_c_abi(self):
        wild_store = [0x70000137, 0x00012023]
        for words, status in ((MVMUL, 0), (wild_store, 3)):
            self.assertEqual(self.host([NOP << 2] * 20 + words, ALL_VIEWS).returncode, status)
            self.read_views()
            self.assertEqual(self.log[0].text, "NOP")
            self.assertEqual(self.waves.end == 1000, status == 0)
            self.assertTrue(self.program["remarks"][0]["error"])
        refused = self.host([], ["--trace", "same", "--report", "./same"])
        self.assertEqual(refused.returncode, 2)
        self.assertIn("would overwrite", refused.stderr)
