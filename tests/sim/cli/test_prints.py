"""Kernels that print."""
import re

import numpy as np
from debugging import EXAMPLE, EXAMPLES, DebuggingTest
from harness import HEADER

JOB = HEADER + """kernels: {source: kernel.cpp, cores: CORES}
arguments: [out.address, 3, -7, 0.5]
buffers:
  out: {format: uint32, layout: row_major, shape: 1024}
"""
INCLUDES = '#include "ckernel.h"\n#include "api/debug/dprint.h"'


def lines_in(output):
    """Tile, core, cycle and text."""
    lines = re.findall(r"^\[(\S+) (\w+) cycle (\d+)\] (.*)$", output, re.M)
    return [(tile, core, int(cycle), text) for tile, core, cycle, text in lines]


class Prints(DebuggingTest):
    def run_body(self, body, *flags, cores="trisc1", status=0):
        self.write_kernel(body, preamble=INCLUDES)
        self.result = self.run_job(JOB.replace("CORES", cores), "--report", "report.json", *flags,
                                   status=status)
        self.assertNotIn("warning", self.result.stderr)
        return [text for *_, text in lines_in(self.result.stdout)]

    def assert_free(self, body, *flags, **options):
        """The report is that of the same kernel with every print deleted."""
        printed = self.run_body(body, *flags, **options)
        result, report = self.result, self.json("report.json")
        self.assertEqual(self.run_body(re.sub("(DPRINT <<|DEVICE_PRINT)[^;]*;", ";", body), *flags,
                                       **options), [])
        self.assertEqual(report, self.json("report.json"))
        self.result = result
        return printed

    def test_values_of_every_type(self):
        printed = self.assert_free(r"""
            [[maybe_unused]] const int count = args[1], negative = args[2];
            [[maybe_unused]] const float half = __builtin_bit_cast(float, args[3]);
            [[maybe_unused]] static char name[] = "local";
            [[maybe_unused]] static volatile std::int16_t narrow[2] = {-2, 9};
            enum class Colour : std::uint8_t { red = 200 };
            DPRINT << "100% \"text\"\t" << count << ' ' << negative << ' ' << (count > 0) << ENDL();
            DPRINT << HEX() << negative << ' ' << 255 << BIN() << ' ' << count << DEC() << ENDL();
            DPRINT << half * 3 << ' ' << 0.1f << ' ' << 0.1 << ' ' << BF16(0x4049) << ENDL();
            DPRINT << FIXED() << SETPRECISION(2) << SETW(7) << half << SETW(3) << 1 << 2 << ENDL();
            DPRINT << negative * 10000000000LL << ' ' << std::int8_t(negative);
            DPRINT << ' ' << narrow[0] << ENDL();
            DPRINT << name << (count > 1 ? " many " : " one ") << out;
            DPRINT << ' ' << Colour::red << ENDL();
            DEVICE_PRINT("{:#06x} {:>5.2f} {} {}\n{{two}}\n", count, half, name, true);
            DEVICE_PRINT("{:q}\n", count);
            [[maybe_unused]] const char digit[] = {static_cast<char>('0' + count), 0};
            [[maybe_unused]] const char word[] = "on the stack";
            DPRINT << digit << ' ' << word << ENDL();
            out[1] = 42;
            DPRINT << out[1] << ' ' << out[0x10000000] << '\a' << ENDL();
            DPRINT << L1Slice(args[0], DataFormat::UInt32, SliceRange{.h1 = 2, .w1 = 3});
            DPRINT << "no end";""")
        self.assertEqual(printed, [
            '100% "text"\t3 -7 1', "fffffff9 ff 11", "1.5 0.1 0.1 3.140625", "   0.50  12",
            "-70000000000 -7 -2", "local many 0x20000 200", "0x0003  0.50 local true", "{two}",
            "<invalid type specifier> {:q}", "3 on the stack",
            r"42 <cannot read 0x40020000>\x07", "0 42 0", "0 0 0", "no end"])
        self.assertIn("the prints change the code of trisc1", self.result.stderr)

    def test_a_print_takes_no_room_and_is_passed_only_on_its_own_path(self):
        printed = self.run_body("""
            DPRINT << "before" << ENDL();
            do { out[0] = out[0] + 1; } while (out[0] < 3);
            DPRINT << "at the label" << ENDL();
            asm volatile("1: lw t0, 0(%0); addi t0, t0, 1; sw t0, 0(%0); li t1, 6; blt t0, t1, 1b"
                         : : "r"(out) : "t0", "t1");
            for (std::uint32_t i = 0; i < args[1] + 5; ++i) {
              if (i % 4 == 1) DPRINT << "if " << i << ENDL();
              switch (i) {
                case 0: DPRINT << "case 0" << ENDL(); [[fallthrough]];
                case 1: DPRINT << "case 1" << ENDL(); break;
                case 2: out[2] = 1; break;
                case 3: out[3] = 1; break;
                case 4: out[4] = 1; break;
                case 6: DPRINT << "case 6" << ENDL(); break;
              }
            }""")
        self.assertEqual(printed, ["before", "at the label", "case 0", "case 1", "if 1", "case 1",
                                   "if 5", "case 6"])

    def test_prints_that_leave_the_code_alone_have_the_cycles_of_the_run_itself(self):
        printed = self.assert_free("""
            ckernel::reg_write(0xFFEC0000, args[1]);
            const std::uint32_t now = ckernel::reg_read(0xFFB121F0);
            DPRINT << now << ENDL();
            TTI_NOP;
            DPRINT << "between" << ENDL();
            TTI_NOP;
            asm volatile("" : : "r"(now));""", "--no-check")
        self.assertEqual(self.result.stderr, "")
        self.assertEqual(printed[1:], ["between"])
        self.assertEqual(lines_in(self.result.stdout)[0][:3], ("1,2", "trisc1", int(printed[0])))

    def test_a_value_is_printed_once_its_load_has_an_answer_and_before_a_hang(self):
        printed = self.run_body("""
            #ifdef LLK_TRISC_UNPACK
            for (int i = 0; i < 50; ++i) out[i] = i;
            ckernel::reg_write(0xFFEC2000, 1234);
            #else
            DPRINT << "got " << ckernel::reg_read(0xFFEC1000) << ENDL();
            DPRINT << "then " << ckernel::reg_read(0xFFEC1000) << ENDL();
            out[99] = ckernel::reg_read(0xFFEC1000);
            #endif""", cores="[trisc0, trisc1]", status=None)
        self.assertEqual(printed, ["got 1234", "then <its load never got an answer>"])

    def test_the_example_prints_tiles_as_each_thread_has_them(self):
        a, total = (np.load(EXAMPLES / f"metal_add/{name}.npy") for name in ("a", "sum"))
        for chip in ("blackhole", "wormhole"):
            output = self.tensim("run", EXAMPLE, "--chip", chip).stdout
            lines = lines_in(output)
            self.assertEqual(sorted(lines, key=lambda line: line[2]), lines)
            for core, name, matrix in (("trisc0", "a", a), ("trisc1", "DEST", total),
                                       ("trisc2", "sum", total)):
                corners = [matrix[tile // 5 * 32, tile % 5 * 32:][:4] for tile in range(15)]
                self.assertEqual([text for _, own, _, text in lines if own == core],
                                 [f"{name} {tile}: " + " ".join(f"{value:g}" for value in corner)
                                  for tile, corner in enumerate(corners)])
            clocked = self.tensim("run", EXAMPLE, "--chip", chip, "--scheduler", "clocked")
            self.assertEqual(clocked.stdout, output)
