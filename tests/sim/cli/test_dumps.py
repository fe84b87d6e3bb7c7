"""The Tensix state in --dump, and --dump-at."""
import numpy as np
from debugging import EXAMPLE, EXAMPLES, DebuggingTest, line_of, rows_in
from harness import HEADER


def tile_of(name, index):
    return np.load(EXAMPLES / f"metal_add/{name}.npy")[:32, 32 * index:32 * index + 32]


def folder_of(moment):
    return "state/at_" + "".join(one if one.isalnum() or one == "." else "_" for one in moment)


class Dumps(DebuggingTest):
    def test_at_a_cycle_and_at_a_line(self):
        added = f"trisc1@{line_of('tile_regs_commit')}#2"
        packed = f"trisc2@debugging/{line_of('tile_regs_release')}"
        plain = self.tensim("run", EXAMPLE, "--report", "plain.json")
        moments = ["0", "0x7d0", added, packed, "99999999"]
        result = self.tensim("run", EXAMPLE, "--report", "dumped.json", "--dump", "state",
                             *(f"--dump-at={moment}" for moment in moments))
        self.assertEqual(self.json("dumped.json"), self.json("plain.json"))
        self.assertEqual(result.stdout, plain.stdout)
        self.assertIn("--dump-at 99999999: the run ended before that", result.stderr)

        self.assertIn(b"pc 0x0000c000\n", self.read("state/at_0/tile_1_2/trisc1.txt"))
        self.assertRegex(self.read("state/at_2000/tile_1_2/state.txt"),
                         rb"\Atile 1,2, cycle 2000\n")

        # The core is far ahead of its thread, and the second tile goes to the upper half.
        self.assertFalse(self.load(f"{folder_of(added)}/tile_1_2/tensix/dest.npy").any())
        drained = f"{folder_of(added)}_drained/tile_1_2"
        np.testing.assert_array_equal(self.load(f"{drained}/tensix/dest_tiles.npy")[8],
                                      tile_of("sum", 1))
        text = self.read(f"{drained}/state.txt").decode()
        self.assertEqual(rows_in(text.split("DEST as bfloat16\n")[1]),
                         self.load(f"{drained}/tensix/dest.npy").tolist())
        np.testing.assert_array_equal(self.load(f"{drained}/tensix/srcb1.npy")[:16],
                                      tile_of("b", 1)[16:, 16:])
        self.assertEqual(self.load(f"{drained}/tensix/semaphores.npy")[1, 1], 2)

        l1 = np.frombuffer(self.read(f"{folder_of(packed)}_drained/tile_1_2/l1.bin"), "<u2")
        last_face = (l1[0x11000 + 768:][:256].astype(np.uint32) << 16).view(np.float32)
        np.testing.assert_array_equal(last_face.reshape(16, 16), tile_of("sum", 0)[16:, 16:])

    def test_dest_has_the_format_and_the_mapping_in_use(self):
        source = np.load(EXAMPLES / "data/float32.npy")
        lines = (EXAMPLES / "stages.h").read_text().splitlines()
        line = next(number for number, text in enumerate(lines, 1) if "math_dest_section" in text)
        moment = f"trisc1@stages.h:{line}"
        self.tensim("run", str(EXAMPLES / "pack_untilize/job_32bit.yaml"), "--dump", "state",
                    "--dump-at", moment)
        tiles = self.load(f"{folder_of(moment)}_drained/tile_1_2/tensix/dest_tiles.npy")
        self.assertEqual(tiles.shape, (8, 32, 32))
        np.testing.assert_array_equal(np.hstack(tiles[:2]), source[:32, :64])

    def test_at_a_call_in_the_unrolled_loop_of_a_template(self):
        self.write("kernel.cpp", """\
            #include "ckernel.h"
            inline void put(volatile std::uint32_t* word) { ckernel::store_blocking(word, 7); }
            template <int kWords>
            void fill(volatile std::uint32_t* out) {
            #pragma GCC unroll 4
              for (int i = 0; i < kWords; ++i)
                put(out + i);
            }
            void run_kernel(const std::uint32_t* args) {
              fill<4>(reinterpret_cast<volatile std::uint32_t*>(args[0]));
            }""")
        moments = [f"kernel.cpp:7#{arrival}" for arrival in (1, 2, 4)]
        self.run_job(HEADER + "kernels: {source: kernel.cpp, cores: trisc1}\n"
                     "arguments: out.address\n"
                     "buffers: {out: {format: uint32, layout: row_major, shape: 4}}\n",
                     "--dump", "state", *(f"--dump-at={moment}" for moment in moments))
        stored = [self.load(f"{folder_of(moment)}/tile_1_2/out.npy").tolist() for moment in moments]
        self.assertEqual(stored, [[0, 0, 0, 0], [7, 0, 0, 0], [7, 7, 7, 0]])

    def test_at_a_fault(self):
        self.write_kernel(
            "TTI_SFPLOADI(3, 0, 0x4049); TTI_SETDMAREG(0, 0x1234, 0, 10); ckernel::tensix_sync();\n"
            "ckernel::reg_write(0xFFEC1000, 0x77); TTI_SEMWAIT(0x1FF, 4, 1);\n"
            "TTI_SFPLOADI(4, 0, 1); out[0] = 0; out[0x10000000] = out[0];",
            preamble='#include "ckernel.h"')
        self.run_job(HEADER + "kernels: {source: kernel.cpp, cores: trisc1}\narguments: 0x20000\n",
                     "--dump", "state", status=3)
        tensix = "state/tile_1_2/tensix"
        self.assertEqual(self.load(f"{tensix}/lregs.npy")[3].tolist(), [3.140625] * 32)
        self.assertEqual(self.load(f"{tensix}/lreg_bits.npy")[3, 0], 0x40490000)
        self.assertEqual(self.load(f"{tensix}/gprs.npy")[1, 5], 0x1234)
        self.assertEqual(self.load(f"{tensix}/config.npy").shape, (2, 224))
        text = self.read("state/tile_1_2/state.txt").decode()
        self.assertRegex(text, r"FIFO of thread1: 1 instructions\n  pc 0xc\w+: SFPLOADI")
        self.assertIn("mailbox from trisc1 to trisc0: 0x77\n", text)
        self.assertIn("thread1 waits for semaphore 2", text)

    def test_bad_moments(self):
        for moment, problem in (("-5", "neither a cycle nor"), ("compute.cpp:x", "neither a cycle"),
                                ("math@compute.cpp:1", "the cores are brisc, trisc0"),
                                ("ute.cpp:1", "no core has code from ute.cpp")):
            result = self.tensim("run", EXAMPLE, "--dump=state", f"--dump-at={moment}", status=2)
            self.assertIn(problem, result.stderr)
        self.assertIn("--dump", self.tensim("run", EXAMPLE, "--dump-at=5", status=2).stderr)
        self.assertFalse((self.folder / "state").exists())
