"""The keys that kernels in tt-metal's style need, as far as no such kernel has to run."""
import numpy as np

from harness import COPY_JOB, HEADER, CopyJobTest

BUFFER = "buffers: {a: {format: bfloat16, shape: [64, 64], interleaved: dram}}\n"


class ProgramKeysTest(CopyJobTest):
    def test_interleaved_buffers_return_what_they_were_given(self):
        self.save("a.npy", np.arange(3 * 37 * 45).reshape(3, 37, 45) % 251)
        for chip in ("blackhole", "wormhole"):
            with self.subTest(chip):
                self.run_job(COPY_JOB + "tile: [1..3, 2]\nbuffers:\n" + "".join(
                    f"  {memory}_{layout}: {{format: uint8, layout: {layout}, input: a.npy, "
                    f"interleaved: {memory}, expect: a.npy, save: {memory}_{layout}.npy}}\n"
                    for memory in ("dram", "L1") for layout in ("tile", "row_major")),
                    "--chip", chip, "--dump", chip)
                for name in ("dram_row_major.npy", f"{chip}/interleaved/L1_tile.npy"):
                    np.testing.assert_array_equal(self.load(name), self.load("a.npy"))

    def test_pages_go_round_the_banks_at_the_chips_alignment(self):
        self.save("a.npy", np.arange(1, 6).reshape(5, 1))
        for chip, stride in (("blackhole", 64), ("wormhole", 32)):
            self.run_job(COPY_JOB + "tile: [1..2, 2]\nbuffers: {a: {format: uint8, input: a.npy, "
                         "layout: row_major, interleaved: l1, address: 0x30000}}",
                         "--chip", chip, "--dump", chip)
            for x, pages in ((1, b"\1\3\5"), (2, b"\2\4\0")):
                self.assertEqual(self.read(f"{chip}/tile_{x}_2/l1.bin")[0x30000::stride][:3], pages)

    def test_bad_interleaved_buffers(self):
        for keys, problem in (
            ("shape: 4, interleaved: host", "dram"),
            ("shape: 4, interleaved: l1, tile: [1, 2]", "excludes 'tile' and 'dram'"),
            ("shape: 4, interleaved: dram, address: 16", "not a multiple of 64"),
            ("shape: 4, interleaved: l1, address: trisc0._start", "is an integer"),
            ("shape: [1024, 1024], interleaved: l1", "in the L1 of the tiles with kernels"),
            ("shape: [30000, 1], layout: row_major, interleaved: l1", "past the end of L1"),
            ("shape: [60000000, 1], layout: row_major, interleaved: dram", "padded to 64 bytes"),
        ):
            self.assert_buffer_refused("format: bfloat16, " + keys, problem)

    def test_bad_circular_buffers(self):
        first = "circular_buffers:\n  - {index: 1, format: float32, pages: 2}\n"
        for keys, problem in (
            ("index: 32, pages: 1", "31"),
            ("index: 0", "pages"),
            ("index: 0, pages: 0", "pages"),
            ("index: 0, pages: 1, page_size: 24", "a multiple of 16"),
            ("index: 0, pages: 1, unpack_to_dest: yes", "formats of 32 bits"),
            ("index: 0, pages: 1, unpack_to_dest: maybe", "true"),
            ("index: 1, pages: 1", "already has circular buffer 1, from line 5"),
            ("index: 0, pages: 1, tile: [3, 3]", "tile 3,3, which has no kernel"),
            ("index: 0, pages: 800", "past the end of L1"),
        ):
            self.assert_refused(COPY_JOB + first + f"  - {{format: bfloat16, {keys}}}", 6, problem)
        self.assert_refused(COPY_JOB + first, 5, "no kernel uses circular buffers")

    def test_bad_job_keys(self):
        for text, problem in (
            (f"semaphores: {[0] * 17}", "has 17 items, and the limit is 16"),
            ("semaphores: [a.accessor]", "gives two"),
            (f"common_arguments: {[0] * 65}", "65 common arguments"),
            ("common_arguments: [tile.x]", "cannot depend on the tile"),
            ("common_arguments: [1]", "no kernel reads them"),
            ("arguments: [a.x]", "is interleaved"),
            ("arguments: [a.accessor + 1]", "nothing can be added"),
        ):
            self.assert_refused(COPY_JOB + BUFFER + text, 5, problem)
        self.assert_refused(COPY_JOB + "arguments: a.accessor\n"
                            "buffers: {a: {format: uint8, shape: 1}}", 4, "not 'interleaved'")

    def test_bad_kernel_keys(self):
        self.write_kernel("")
        source, elf = "source: kernel.cpp, ", "elf: copy.elf, cores: trisc0, "
        for keys, problem in (
            (source + "compile_time_arguments: [a.address]", "chosen after compiling"),
            (source + "compile_time_arguments: [a.share]", "cannot depend on the tile"),
            (source + "math_fidelity: HiFi5", "hifi4"),
            (source + "cores: brisc, math_fidelity: LoFi", "no effect on brisc or ncrisc"),
            (source + "fp32_dest_acc_en: true, defines: {DST_ACCUM_MODE: 0}", "so does 'defines'"),
            (elf + "compile_time_arguments: 1", "no effect on a ready 'elf'"),
            (elf + "fp32_dest_acc_en: true", "no effect on a ready 'elf'"),
            (elf + "tile_arguments: [[0], [0]]", "kernel's 1 tiles, and has 2"),
        ):
            self.assert_refused(HEADER + BUFFER + f"kernels: {{{keys}}}", 4, problem)

    def test_compute_settings_become_macros(self):
        self.write_kernel("static_assert(MATH_FIDELITY == 2 && DST_ACCUM_MODE && APPROX);"
                          "static_assert(!DST_SYNC_FULL);")
        self.run_job(HEADER + "kernels: {source: kernel.cpp, cores: trisc1, math_fidelity: HiFi2, "
                     "fp32_dest_acc_en: True, math_approx_mode: 1, dst_full_sync_en: off}")
