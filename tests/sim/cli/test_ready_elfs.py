"""ELFs with a boot protocol of their own, and listings."""
from harness import HEADER, JobTest

OUT = ("buffers:\n"
       "  out: {format: uint32, layout: row_major, shape: 1, address: 0x30000, save: out.bin}\n")


class BootProtocols(JobTest):
    def test_brisc_releases_a_trisc_that_reads_l1_and_local_ram(self):
        self.assemble("brisc.elf", """
            li t0, 0xFFB121B0; lw t1, 0(t0); li t2, ~(1 << 13); and t1, t1, t2; sw t1, 0(t0)
        1:  j 1b""", address=0x2800)
        self.assemble("math.elf", """
            li t0, 0x1F000; lw a0, 0(t0); lw a1, 4(t0)
            lw a2, loaded; lw a3, written; add a1, a1, a2; add a1, a1, a3; sw a1, 0(a0)
            la t0, mailbox; li t1, 0x12FF; sw t1, 0(t0)
            ebreak
        mailbox: .word 0
            .data
        loaded: .word 20
        written: .word 0""", "-Wl,-Tdata=0xFFB00000")
        job = HEADER + OUT + """
kernels:
  - {elf: brisc.elf, cores: brisc}
  - {elf: math.elf, cores: trisc1}
start:
  cores: [brisc]
  writes:
    - {address: 0x1F000, value: [out.address, 3]}
    - {address: trisc1.written, value: 100}
done: {address: trisc1.mailbox, value: 0xFF, mask: 0xFF}
"""
        self.run_job(job)
        self.assertEqual(self.words("out.bin"), [123])
        self.assemble("brisc.elf", "j _start", address=0)
        self.assertIn("trisc1.mailbox is 0x0, not 0xff", self.run_job(job, status=4).stdout)

    def test_images_may_lie_side_by_side_and_share_zeroed_memory(self):
        job = HEADER + "tile: [2, 3]\nkernels:\n"
        for i, core in enumerate(["trisc2", "ncrisc"]):
            self.assemble(f"{core}.elf", f"""
                la t0, flags; li t1, 1; sw t1, {4 * i}(t0)
            1:  j 1b
                .bss
            flags: .zero 8""", "-Wl,-Tbss=0x10000", address=0x8100 + 0x40 * i)
            job += f"  - {{elf: {core}.elf, cores: {core}}}\n"
        job += "done: [{address: 0x10000, value: 1}, {address: ncrisc.flags + 4, value: 1}]\n"
        self.assertTrue(self.run_job(job).stdout.startswith("PASS"))

    def test_a_register_write_can_move_the_start(self):
        self.assemble("a.elf", """
            j _start
        other: li t0, 0x30000; li t1, 7; sw t1, 0(t0)
        1:  j 1b""")
        self.run_job(HEADER + OUT + "kernels: {elf: a.elf, cores: trisc0}\n"
                     "start: {writes: {address: 0xFFB12228, value: trisc0.other}}\n"
                     "done: {address: out.address, value: 7}\n")
        self.assertEqual(self.words("out.bin"), [7])


class LocalData(JobTest):
    """Start-up code that fills local RAM from L1."""

    PROGRAM = """
            la t0, staged; lw t1, 4(t0); la t0, second; sw t1, 0(t0)
            lw t1, 0(t0); li t0, 0x30000; sw t1, 0(t0)
        1:  j 1b
            .data
            .word 5
        second: .word 42
        """

    def job(self, keys=""):
        return (HEADER + f"kernels: {{elf: a.elf, cores: trisc2, {keys}}}\n" + OUT
                + "done: {address: out.address, value: 42}\n")

    def test_from_space_that_the_image_reserves(self):
        self.assemble("a.elf", self.PROGRAM + ".bss; staged: .zero 64",
                      "-Wl,-Tdata=0xFFB00000,-Tbss=0x9000")
        self.run_job(self.job(), status=4)
        for chip in ["blackhole", "wormhole"]:
            self.run_job(self.job("local_data: trisc2.staged"), "--chip", chip)
        self.run_job(self.job("local_data: 0x9000"))
        for address, problem in [
            ("0x8000", "the local data of trisc2 (0x8000 to 0x8007) overlaps the image of trisc2"),
            ("trisc2.second", "runs past the end of L1"),
            ("out.address", "an integer or CORE.SYMBOL"),
        ]:
            self.assert_refused(self.job(f"local_data: {address}"), 3, problem)
        self.assert_refused(HEADER + "kernels: {source: a, local_data: 0}\n", 3, "has no effect")

    def test_from_the_load_address_of_a_segment(self):
        self.write("a.ld", "SECTIONS { .text : { *(.text) } staged = 0x9000;"
                   " .data 0xFFB00000 : AT(staged) { *(.data) } }")
        self.assemble("a.elf", self.PROGRAM, "-T", "a.ld")
        self.run_job(self.job())
        self.assertEqual(self.words("out.bin"), [42])


class Listings(JobTest):
    def test_both_instruction_sets_under_their_symbols(self):
        self.assemble("a.elf", """
            addi a0, a1, 5
        _Z4stepi:
            .word 0x98000020  # MVMUL with dst 8, rotated left by two bits.
            .data
        table: .word 0x13""")
        self.assertRegex(self.tensim("disasm", "a.elf").stdout, (
            r"\Aentry 0x8000\n\nsection \.text\n\n"
            r"_start:\n +8000:  00558513  addi +a0, ?a1, ?5\n\n"
            r"step\(int\):\n +8004:  98000020  MVMUL dst=8\n\Z"))
