"""--coverage, and tensim coverage."""
import json
import re
import subprocess
import sys
from pathlib import Path

from harness import HEADER, TENSIM, JobTest
from test_abi_exit import HOST

ROOT = Path(__file__).resolve().parents[3]
GROUPS = ["opcodes", "modifiers", "format_pairs", "dest_modes", "stall_reasons"]
SFPLOAD_BF16, SFPSTORE_FP32_UPPER, SFPNOP = 0x70020000, 0x72030100, 0x8F000000


def inline(word):
    return (word << 2 | word >> 30) & 0xFFFFFFFF


def hits(bins):
    return {name: count for name, count in bins.items() if count}


class Coverage(JobTest):
    def cover(self, name, words, *flags, chip="blackhole", status=0):
        self.assemble("kernel.elf", "".join(f".word {inline(word)}\n" for word in words) + """
            li t0, 0xFFE80004; lw t1, 0(t0); addi t1, t1, 0
            la t0, tensim_done; li t1, 1; sw t1, 0(t0)
            j .
            tensim_done: .word 0""")
        self.run_job(HEADER + "kernels: [{elf: kernel.elf, cores: trisc1}]\n", "--chip", chip,
                     "--coverage", name, "--no-check", *flags, status=status)
        return self.json(name)["coverage"][chip]

    def test_counts(self):
        words = [SFPLOAD_BF16, SFPLOAD_BF16, SFPSTORE_FP32_UPPER, 0xA2800800, SFPNOP]
        found = self.cover("a.json", words)
        self.assertEqual(hits(found["opcodes"]),
                         {"SFPLOAD": 2, "SFPSTORE": 1, "STALLWAIT": 1, "SFPNOP": 1})
        self.assertEqual(hits(found["modifiers"]), {
            "SFPLOAD.instr_mod0=2": 2, "SFPSTORE.instr_mod0=3": 1,
            "STALLWAIT.block_mask.bit=8": 1, "STALLWAIT.conditions.bit=11": 1})
        self.assertEqual(hits(found["dest_modes"]), {
            "vector.read.16b=linear": 2, "vector.write.32b=linear": 1,
            "vector.half=lower": 2, "vector.half=upper": 1})
        self.assertGreater(found["stall_reasons"]["instruction_cache"], 0)
        self.assertEqual(found["stall_reasons"]["semaphore"], 0)
        self.assertEqual(self.cover("b.json", words, "--scheduler", "clocked"), found)

    def test_a_failed_run_counts_too(self):
        found = self.cover("a.json", [SFPNOP, 0x26000000], status=4)  # MVMUL has no operands.
        self.assertEqual(hits(found["opcodes"]), {"SFPNOP": 1})
        self.assertEqual(found["stall_reasons"]["srca_data"], 2)  # The thread and the unit.

    def test_only_what_a_chip_can_reach_is_a_bin(self):
        table = re.findall(r"\| 0x.. \| (\w+) \| \w+ \| (.*) \| (.*) \|",
                           (ROOT / "docs/opcodes.md").read_text())
        names = {}
        for column, chip in enumerate(["blackhole", "wormhole"], 1):
            found = self.cover("a.json", [], chip=chip)
            self.assertEqual(set(found["opcodes"]), {
                row[0] for row in table if row[column] not in ["absent", "**not modelled**"]})
            names[chip] = {name for group in GROUPS for name in found[group]}
        self.assertLess({"packer.read.32b=remap+swizzle", "core.read.16b", "SFPMAD.instr_mod1=1",
                         "auto_sync", "PACR.dst_access_mode=1"},
                        names["blackhole"] - names["wormhole"])
        self.assertLess({"unpack_to_src.INT32->INT32", "PACR.packers=15", "PACR.flush=1"},
                        names["wormhole"] - names["blackhole"])
        self.assertNotIn("pack.INT8->BF16", names["blackhole"])

    def test_a_kernel_hits_its_formats_and_nothing_outside_the_bins(self):
        for chip in ["blackhole", "wormhole"]:
            empty = self.cover("empty.json", [], chip=chip)
            self.tensim("run", ROOT / "examples/eltwise/job_add.yaml", "--chip", chip,
                        "--coverage", "a.json")
            found = self.json("a.json")["coverage"][chip]
            self.assertEqual(set(hits(found["format_pairs"])), {
                "unpack_to_src.BF16->BF16", "matrix.BF16*BF16->16b", "pack.BF16->BF16"})
            for group in GROUPS:
                self.assertEqual(set(found[group]), set(empty[group]))

    def test_a_replay_within_a_mop(self):
        self.tensim("run", ROOT / "examples/matmul/job.yaml", "--coverage", "a.json")
        found = self.json("a.json")["coverage"]["blackhole"]
        # For each product of tiles, math replays once for each phase, and unpack once.
        products, phases = 3 * 4 * 2, 4
        self.assertEqual(found["opcodes"]["MVMUL"], products * phases * 16)
        self.assertEqual(found["modifiers"]["REPLAY.load_mode=0"], products * (phases + 1))

    def test_merging(self):
        (self.folder / "runs/more").mkdir(parents=True)
        first = self.cover("runs/a.json", [SFPNOP, SFPLOAD_BF16])
        self.cover("runs/more/b.json", [SFPNOP, SFPSTORE_FP32_UPPER])
        self.cover("runs/c.json", [SFPNOP], chip="wormhole")
        for _ in range(2):  # The sum is not one of the folder's files, and none counts twice.
            text = self.tensim("coverage", "runs", "./runs/a.json", "-o", "runs/all.json").stdout
            merged = self.json("runs/all.json")["coverage"]
            self.assertEqual(hits(merged["blackhole"]["opcodes"]),
                             {"SFPNOP": 2, "SFPLOAD": 1, "SFPSTORE": 1})
        self.assertEqual([merged[chip]["runs"] for chip in merged], [2, 1])
        self.assertRegex(text, rf"blackhole, 2 runs\n  opcodes +3 of +{len(first['opcodes'])} +2%")
        holes = re.search(r"holes in opcodes on blackhole:\n(.*?)\nholes", text, re.DOTALL)[1]
        self.assertEqual(set(holes.split()), set(first["opcodes"]) - {"SFPNOP", "SFPLOAD",
                                                                      "SFPSTORE"})
        self.assertIn(" SFPLOAD.instr_mod0=0,1,3,4,", text)
        self.tensim("coverage", "runs/all.json", "runs/c.json", "-o", "runs/all.json")
        self.assertEqual(self.json("runs/all.json")["coverage"]["wormhole"]["runs"], 2)

    def test_files_as_editors_save_them(self):
        self.cover("a.json", [SFPNOP])
        self.write("b.json", b"\xef\xbb\xbf" + self.read("a.json").replace(b"\n", b"\r\n"))
        self.assertEqual(self.tensim("coverage", "b.json").stdout,
                         self.tensim("coverage", "a.json").stdout)

    def test_bad_files(self):
        good = self.cover("good.json", [SFPNOP])
        before = self.read("good.json")
        for contents, problem in [
                ('{"format": 1,\n', "line 2"), ("[]", "'format'"), ("[" * 100000, "parse error"),
                ({"format": 2}, "has format 2"), ({"format": 1, "cycles": 5}, "'coverage'"),
                ({"format": 1, "coverage": {"x": good}}, "no chip is called 'x'"),
                ({"format": 1, "coverage": {"wormhole": {**good, "opcodes": {"NOP": -1}}}},
                 "'NOP'")]:
            self.write("bad.json", contents if isinstance(contents, str) else json.dumps(contents))
            result = self.tensim("coverage", "good.json", "bad.json", "-o", "good.json", status=2)
            self.assertRegex(result.stderr, rf"\Aerror: bad\.json: .*{problem}")
            self.assertEqual(self.read("good.json"), before)
        (self.folder / "empty").mkdir()
        self.assertIn("holds no", self.tensim("coverage", "empty", status=2).stderr)
        self.assertIn("would overwrite an input", self.tensim(
            "run", "job.yaml", "--coverage", "job.yaml", status=2).stderr)

    def test_through_the_c_abi(self):
        library = Path(TENSIM).parent.parent / "lib/libtensim_wormhole.so"
        subprocess.run(
            [sys.executable, "-c", HOST, library, "1", str(inline(SFPNOP)), str(0x6F)],
            cwd=self.folder, env={**self.environment, "TENSIM_OPTIONS": "--coverage a.json"},
            check=True)
        self.assertEqual(hits(self.json("a.json")["coverage"]["wormhole"]["opcodes"]),
                         {"SFPNOP": 1})
