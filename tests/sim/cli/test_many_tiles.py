"""Kernels on many tiles, and buffers in any tile's L1."""
import numpy as np

from harness import COPY_JOB, COPY_PROGRAM, HEADER, CopyJobTest

ROW = "format: uint32, layout: row_major"
# Copies its own arguments to `out`.
ECHO = "trisc0.tensim_args, out.address, 8"


def copy_on(tile, keys=""):
    return f"  - {{elf: copy.elf, cores: trisc0, tile: {tile}, {keys}}}\n"


class ManyTiles(CopyJobTest):
    def tiles_of(self, tile, *flags):
        _, report = self.run_with_report(f"{COPY_JOB}tile: {tile}\n", *flags)
        return [tuple(profile["tile"]) for profile in report["tiles"]]

    def test_lists_rectangles_and_the_whole_grid(self):
        self.assertEqual(self.tiles_of("[[4, 5], [1, 2..3]]"), [(1, 2), (1, 3), (4, 5)])
        self.assertEqual(self.tiles_of("[7..10, 2 .. 3]"), [(7, 2), (10, 2), (7, 3), (10, 3)])
        self.assertEqual(len(set(self.tiles_of("all"))), 140)
        self.assertEqual(len(set(self.tiles_of("All", "--chip", "wormhole"))), 80)

    def test_a_five_line_chip_with_another_grid(self):
        self.write("small.yaml", "format: 1\nbase: wormhole\nname: small\n"
                   "tensix_columns: [2, 3]\ntensix_rows: [4]\n")
        job = COPY_JOB.replace("blackhole", "small.yaml")
        _, report = self.run_with_report(job + "tile: all\n")
        self.assertEqual([profile["tile"] for profile in report["tiles"]], [[2, 4], [3, 4]])
        self.assert_refused(job, 2, "small has no Tensix tile at [1, 2]")

    def test_each_tile_gets_its_own_arguments(self):
        job = (f"{HEADER}arguments: [{ECHO}, tile.x, tile.y, tile.index + 10, tile.count, far.y]\n"
               "kernels:\n" + copy_on("[[3, 4], [1..2, 2]]")
               + copy_on("[4, 4]", f"arguments: [{ECHO}, 77]")
               + f"buffers:\n  out: {{{ROW}, shape: 8}}\n"
               f"  far: {{{ROW}, shape: 1, tile: [6, 9]}}\n")
        for chip in ["blackhole", "wormhole"]:
            result = self.run_with_report(job, "--chip", chip, "--dump", chip)
            self.assertEqual(self.run_with_report(job, "--chip", chip, "--scheduler", "clocked"),
                             result)
            for tile, words in [("3_4", [3, 4, 10, 3, 9]), ("1_2", [1, 2, 11, 3, 9]),
                                ("2_2", [2, 2, 12, 3, 9]), ("4_4", [77, 0, 0, 0, 0])]:
                self.assertEqual(self.load(f"{chip}/tile_{tile}/out.npy")[3:].tolist(), words)

    def test_every_tile_is_awaited_checked_and_profiled(self):
        self.assemble("copy.elf", COPY_PROGRAM.replace("j 3b", "ecall"))  # A loop counts as busy.
        self.save("a.npy", np.arange(1, 65))
        output, report = self.run_with_report(
            f"{HEADER}kernels:\n" + copy_on("[1, 2]", "arguments: [a.address, out.address, 1]")
            + copy_on("[2..3, 2]", "arguments: [a.address, out.address, tile.index + 63]")
            + f"buffers:\n  a: {{{ROW}, input: a.npy}}\n  out: {{{ROW}, expect: a.npy}}\n",
            status=1)
        self.assertEqual([(each["tile"], each["wrong_values"]) for each in report["mismatches"]],
                         [([1, 2], 63), ([2, 2], 1)])
        self.assertIn("1 of 64 values in 'out' on tile 2,2 are wrong", output)
        busy = [tile["units"][1]["busy_cycles"] for tile in report["tiles"]]
        self.assertTrue(busy[0] < busy[1] < busy[2] <= report["cycles"], busy)
        self.assertRegex(output, rf"tile +trisc0\n1,2 .*\n2,2 .*\n"
                         rf"3,2 +{busy[2] / report['cycles']:.1%}\n\Z")

    def test_a_shared_buffer_avoids_what_any_of_its_tiles_has(self):
        self.run_job(
            f"{COPY_JOB}tile: [1..2, 2]\narguments: [{ECHO}]\nbuffers:\n"
            f"  out: {{{ROW}, shape: 8}}\n"
            f"  a: {{{ROW}, shape: 4, tile: [2, 2], address: 0x20000}}\n"
            f"  b: {{{ROW}, shape: 4, tile: [1, 2], address: 0x20020}}\n", "--dump", "state")
        self.assertEqual(self.load("state/tile_1_2/out.npy")[1], 0x20030)

    def test_writes_and_done_words_can_name_their_tiles(self):
        job = (f"{COPY_JOB}tile: [1..2, 2]\narguments: [0x30000, 0x30010, 1]\n"
               "start: {writes: {tile: [2, 2], address: 0x30000, value: tile.x + 5}}\n"
               "done: {address: 0x30010, value: 7")
        self.run_job(job + ", tile: [2, 2]}\n")
        self.assertIn("deadlock (the word at 0x30010 on tile 1,2 is 0x0, not 0x7)",
                      self.run_job(job + "}\n", status=4).stdout)

    def test_a_deadlock_lists_every_stuck_tile_and_no_other(self):
        self.assemble("stuck.elf", "li a0, 0x30000; 9: lw a1, 0(a0); beqz a1, 9b" + COPY_PROGRAM)
        output, report = self.run_with_report(
            f"{HEADER}kernels:\n" + copy_on("[1, 2]")
            + "  - {elf: stuck.elf, cores: trisc0, tile: [1..7, 3..4]}\n", status=4)
        self.assertEqual([access["tile"] for access in report["findings"][-1]["accesses"]],
                         [[x, y] for y in (3, 4) for x in range(1, 8)])
        self.assertIn("on tile 5,3 is 0x0, not 0x1; and 9 more)", output)
        self.assertRegex(output, r"trisc0 polls .*\n +tile 1,3 .*\n"
                         r" +also on 2,3 3,3 .* 6,4\n +also on 7,4\n\Z")

    def test_one_source_is_built_once_and_zones_are_kept_apart(self):
        self.write_kernel('for (std::uint32_t i = 0; i < args[1]; ++i) { ZONE_SCOPED("step") }',
                          preamble='#include "profiler.h"')
        output, report = self.run_with_report(HEADER + "kernels:\n" + "".join(
            f"  - {{source: kernel.cpp, cores: brisc, tile: [{x}, 2], arguments: [0, {x}]}}\n"
            for x in (2, 3)))
        self.assertEqual([tile["zones"][0]["count"] for tile in report["tiles"]], [2, 3])
        self.assertRegex(output, r"2,2 +brisc +step +2 .*\n3,2 +brisc +step +3 ")
        self.assertEqual(len(list(self.folder.glob("cache/*/*"))), 1)


class Mistakes(CopyJobTest):
    def test_tiles(self):
        for tile, problem in [
            ("[1..17, 2]", "blackhole has no Tensix tile at [17, 2]"),
            ("[[1, 2], [8, 2]]", "has no Tensix tile at [8, 2]"),
            ("[3..1, 2]", "the range 3..1, which runs backwards"),
            ("[1-3, 2]", "a range such as 1..4, not '1-3'"),
            ("[1.., 2]", "a range such as 1..4"),
            ("[[1..3, 2], [2, 2..4]]", "tile 2,2 is listed twice"),
            ("[]", "needs the form"),
            ("", "needs the form"),
            ("{x: 1, y: 2}", "needs the form"),
            ("[[1, 2], 3]", "needs the form"),
            ("[1, 2, 3]", "needs the form"),
        ]:
            self.assert_refused(f"{HEADER}kernels:\n{copy_on(tile)}", 4, problem)

    def test_two_kernels_on_one_core(self):
        self.assert_refused(f"{HEADER}kernels:\n{copy_on('[1..3, 2]')}{copy_on('[3, 2..3]')}", 5,
                            "trisc0 already has the kernel of line 4 on tile 3,2")

    def test_arguments_that_no_kernel_gets(self):
        self.assert_refused(f"{HEADER}arguments: 1\nkernels:\n{copy_on('all', 'arguments: 2')}", 3,
                            "every kernel has its own")

    def test_what_needs_one_tile_or_this_tile(self):
        self.assemble("other.elf", COPY_PROGRAM, address=0x9000)
        job = (f"{HEADER}kernels:\n{copy_on('[1, 2]')}"
               "  - {elf: other.elf, cores: trisc0, tile: [2, 2]}\n")
        buffer = f"buffers: {{a: {{{ROW}, shape: 4"
        for text, problem in [
            (buffer + ", save: a.npy}}", "'save' needs a buffer in one place"),
            (buffer + ", address: trisc0.tensim_args}}", "buffer 'a' needs one address"),
            (buffer + ", address: trisc0.tensim_args, tile: [3, 3]}}", "no kernel on tile 3,3"),
            ("arguments: a.x\n" + buffer + "}}", "buffer 'a' is on 2 tiles"),
            ("done: {address: a.address, value: 1}\n" + buffer + ", tile: [1, 2]}}",
             "buffer 'a' is not in the L1 of tile 2,2"),
            ("done: {address: 0, value: 1, tile: [0, 0]}", "no Tensix tile at [0, 0]"),
            ("tile: [0, 1]", "no Tensix tile at [0, 1]"),
        ]:
            self.assert_refused(f"{job}{text}\n", 6, problem)
