"""A kernel that goes wrong on one tile of several, and what --dump keeps of it."""
from harness import COPY_JOB, HEADER, CopyJobTest

JOB = HEADER + """tile: [1..3, 4]
kernels: {source: kernel.cpp, cores: CORE}
arguments: [out.address, tile.x]
buffers:
  out: {format: uint32, layout: row_major, shape: 1}
  kept: {format: uint8, shape: 1, tile: [1, 4], save: kept.bin}
"""


class Faults(CopyJobTest):
    def check(self, statement, status, message, chip):
        """The statement is on line 7."""
        self.write_kernel("static volatile std::uint32_t local = 0xABCD00;"
                          "local = local + args[1];\n"
                          f"ckernel::store_blocking(out, local);\n{statement}\nout[0] = 0;",
                          preamble='#include "ckernel_riscv.h"\n#include "llk_assert.h"')
        core = {"blackhole": "trisc2", "wormhole": "ncrisc"}[chip]
        self.write("kept.bin", "earlier")
        output, report = self.run_with_report(JOB.replace("CORE", core), "--chip", chip,
                                              "--dump", "state", status=status)
        self.assertIn(message, output)
        (access,) = report["findings"][0]["accesses"]
        self.assertEqual((access["tile"], access["core"], access["source"]),
                         ([2, 4], core, "kernel.cpp:7"))
        self.assertLessEqual(access["cycle"], report["cycles"])
        self.assertRegex(output, rf"tile 2,4 {core} pc {access['pc']:#x}: .*\n"
                         r" +at kernel.cpp:7 \(run_kernel\)\n")

        self.assertEqual(self.read("kept.bin"), b"earlier")
        self.assertEqual(self.load("state/tile_2_4/out.npy").tolist(), [0xABCD02])
        self.assertIn(0xABCD02, self.words(f"state/tile_2_4/{core}.bin"))
        return self.words("state/tile_2_4/l1.bin")[access["pc"] // 4]

    def test_a_failed_assertion(self):
        word = self.check('LLK_ASSERT(args[1] != 2, "");', 4, "trisc2 failed an assertion",
                          "blackhole")
        self.assertEqual(word, 0x00100073)

    def test_an_illegal_instruction(self):
        word = self.check('if (args[1] == 2) asm volatile(".word 0xFFFFFFFF");', 3,
                          "illegal instruction", "wormhole")
        self.assertEqual(word, 0xFFFFFFFF)

    def test_a_wild_load(self):
        self.check("if (args[1] == 2) out[0] = out[0x10000000];", 3, "0x40020000", "blackhole")

    def test_a_wild_call(self):
        self.check("if (args[1] == 2) reinterpret_cast<void (*)()>(out + 0x10000000)();", 3,
                   "instruction fetch from 0x40020000", "blackhole")
        lines = self.read("state/tile_2_4/trisc2.txt").decode().splitlines()
        registers = {name: int(value, 0) for name, value in map(str.split, lines)}
        self.assertEqual(len(registers), 32)
        self.assertIn(0x40020000, registers.values())
        self.assertEqual(registers["sp"] >> 12, 0xFFB00)
        self.assertEqual(self.words("state/tile_2_4/l1.bin")[registers["pc"] // 4] & 0x7F, 0x67)

    def test_a_wild_store(self):
        self.check("if (args[1] == 2) out[0x10000000] = 1;", 3, "0x40020000", "wormhole")

    def test_an_assertion_comes_before_the_waits_that_it_causes(self):
        self.assemble("waits.elf", "li a0, 0x30000; 1: lw a1, 0(a0); beqz a1, 1b; tensim_done:")
        self.assemble("fails.elf", "ebreak; tensim_done: .word 0")
        _, report = self.run_with_report(
            HEADER + "kernels:\n  - {elf: waits.elf, cores: trisc0}\n"
            "  - {elf: fails.elf, cores: trisc0, tile: [7, 7]}\n", status=4)
        self.assertEqual([access["tile"] for access in report["findings"][-1]["accesses"]],
                         [[7, 7], [1, 2]])

    def test_a_dump_replaces_nothing(self):
        (self.folder / "empty").mkdir()
        for folder in ["empty", "new/"]:
            self.run_job(COPY_JOB, "--dump", folder)
            self.assertEqual(len(self.read(f"{folder}/tile_1_2/l1.bin")), 0x180000)
        for folder, problem in [("new", "new or empty folder"), ("copy.elf", "new or empty folder"),
                                ("absent/state", "absent/state"), ("", "name of a folder")]:
            self.assertIn(problem, self.run_job(COPY_JOB, "--dump", folder, status=2).stderr)
        self.run_job(HEADER, "--dump", "unused", status=2)
        self.assertFalse((self.folder / "unused").exists())
