"""What the command line does with races: exit status, suppressions and jitter."""
import shlex
from pathlib import Path

from harness import HEADER, JobTest

RACY = (Path(__file__).parents[3] / "examples/remap_race/job_16bit_racy.yaml").as_posix()
SOUND = RACY.replace("_racy", "")

# trisc1 reads a word that trisc0 wrote some time before, with nothing but that time between them.
LUCKY = """
#ifdef LLK_TRISC_UNPACK
  out[4] = 7;
#else
  for (int i = 0; i < 20; ++i) asm volatile("nop");
  out[0] = out[4];
  while (args[1] != 0 && out[0] == 0) continue;
#endif
"""


def lucky_job(hangs):
    return (HEADER +
            "buffers: {out: {format: uint32, layout: row_major, shape: 8, save: out.npy}}\n"
            "kernels: {source: kernel.cpp, cores: [trisc0, trisc1], "
            f"arguments: [out.address, {hangs}]}}\n")


class FindingsTest(JobTest):
    def example(self, job, *flags, status):
        output = self.tensim("run", job, "--report", "report.json", *flags, status=status).stdout
        return output, self.json("report.json")


class Races(FindingsTest):
    def test_a_race_outranks_its_wrong_result_and_can_be_suppressed(self):
        output, report = self.example(RACY, status=3)
        race = next(each for each in report["findings"] if each["severity"] == "error")
        self.assertIn(f"\n{race['kind']}: ", output)
        access = race["accesses"][0]
        file, line = Path(access["source"]).name.split(":")
        writer = report["mismatches"][0]["first"]["last_writer"]
        self.assertEqual((writer["core"], writer["instruction"].split()[0]), ("trisc2", "PACR"))
        self.assertIn(f"at {writer['source']} ({writer['function']})", output.split("mismatch:")[1])

        _, unchecked = self.example(RACY, "--no-check", status=1)
        self.assertEqual((unchecked["cycles"], unchecked["findings"]), (report["cycles"], []))

        def is_silenced_by(rule):
            self.write("known.yaml", f"format: 1\nsuppress:\n- {{{rule}, reason: tested}}\n")
            self.tensim("run", RACY, "--report", "report.json", "--suppressions", "known.yaml",
                        status=None)
            after = self.json("report.json")
            (use,) = after["suppressions"]
            self.assertEqual(use, {"rule": "known.yaml:3",
                                   "findings": len(report["findings"]) - len(after["findings"])})
            return race not in after["findings"]

        for rule in (f"kind: {race['kind'].upper()}", f"file: {file}, line: {line}", "file: '*.h'",
                     f"function: ckernel::{access['inlined_functions'][0]}",
                     f"pc: {access['pc']:#x}",
                     "field: '*REMAP*'", f"message: '{race['message'][3:20]}'"):
            self.assertTrue(is_silenced_by(rule), rule)
        for rule in ("kind: noc", f"file: {file}, line: 9999", f"file: {file[1:]}", "pc: 2",
                     f"kind: {race['kind']}, function: other", "field: REMAP", "message: '[a-z]'"):
            self.assertFalse(is_silenced_by(rule), rule)

        self.write("all.yaml", "format: 1\nsuppress: {message: '*'}\n")
        output, _ = self.example(RACY, "--suppressions", "all.yaml", status=1)
        self.assertIn(f"suppressed: {len(report['findings'])} finding", output)

    def test_a_buffer_without_input_holds_zeros_that_a_kernel_may_read(self):
        self.write_kernel("out[0] = out[args[1]] + 1;")
        for word, kinds in ((7, []), (4096, ["undefined"])):
            _, report = self.run_with_report(lucky_job(word).replace("trisc0, trisc1", "trisc0"))
            self.assertEqual([finding["kind"] for finding in report["findings"]], kinds)
            self.assertEqual(self.load("out.npy")[0], 1)

    def test_bad_suppressions_name_their_line(self):
        for text, line, problem in (
                ("suppress: []", 1, "missing key 'format'"),
                ("format: 2", 1, "must be 1"),
                ("format: 1\nsuppress:\n- kind: hang", 3, "use one of cfg-cross-thread"),
                ("format: 1\nsuppress:\n- kind: cb\n  line: 4", 4, "needs a 'file'"),
                ("format: 1\nsuppress:\n- reason: none", 3, "a rule needs one of"),
                ("format: 1\nsuppress:\n- file: ''", 3, "must not be empty"),
                ("format: 1\nsuppress:\n- files: a.cpp", 3, "unknown key 'files'")):
            self.write("known.yaml", text)
            error = self.tensim("run", RACY, "--suppressions", "known.yaml", status=2).stderr
            self.assertRegex(error, rf"\Aerror: known.yaml:{line}: .*{problem}")

    def test_a_fault_is_never_suppressed(self):
        self.write("all.yaml", "format: 1\nsuppress: {kind: undefined}\n")
        self.assemble("wild.elf", ".word 0xffffffff\ntensim_done: .word 0")
        job = HEADER + "kernels: {elf: wild.elf, cores: trisc0}\n"
        self.run_job(job, "--suppressions", "all.yaml", status=3)
        self.run_job(job, "--suppressions", "all.yaml", "--report", "all.yaml", status=2)


class Jitter(FindingsTest):
    def test_a_sound_kernel_keeps_its_result_under_both_schedulers(self):
        output, report = self.example(SOUND, "--jitter-runs", "25", "--no-check", status=0)
        self.assertIn("jitter: seeds 1 to 25 all end as the run without jitter does", output)
        cycles = {report["cycles"]}
        for seed in ("0", "7", "0x10"):
            _, fast = self.example(SOUND, "--jitter", seed, status=0)
            _, clocked = self.example(SOUND, "--jitter", seed, "--scheduler", "clocked", status=0)
            self.assertEqual(fast, clocked)
            cycles.add(fast["cycles"])
        self.assertEqual(len(cycles), 4)

    def test_the_command_that_it_prints_repeats_a_difference_or_a_hang(self):
        self.write_kernel(LUCKY)
        for hangs, status, sign in ((0, 1, "got 0 (0x0), without jitter 7"), (1, 4, "deadlock")):
            self.run_job(lucky_job(hangs), "--no-check")
            self.assertEqual(self.load("out.npy")[0], 7)
            output, report = self.run_with_report(
                lucky_job(hangs), "--no-check", "--jitter-runs", "40", "--jitter", "100",
                status=status)
            self.assertIn(sign, output)
            seed = report["jitter_runs"]["differing_seeds"][0]
            command = f"tensim run job.yaml --no-check --jitter {seed}"
            self.assertIn(f"\n  {command}\n", output)
            self.assertIn(seed, range(100, 140))
            self.tensim(*shlex.split(command)[1:], status=4 if hangs else 0)
            self.assertEqual(self.load("out.npy")[0], 7 if hangs else 0)

    def test_bad_flags(self):
        for flags in ("--jitter=-1", "--jitter=x", "--jitter-runs=0", "--check --no-check"):
            self.assertIn("--", self.tensim("run", SOUND, *flags.split(), status=2).stderr)
