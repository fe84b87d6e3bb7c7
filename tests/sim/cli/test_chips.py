"""Choosing the chip, and what differs between the two."""
from harness import COPY_JOB, COPY_PROGRAM, HEADER, CopyJobTest

CORES = ["brisc", "trisc0", "trisc1", "trisc2", "ncrisc"]


class Chips(CopyJobTest):
    def test_every_wormhole_core_starts_at_its_entry(self):
        job = "format: 1\nchip: Wormhole\nkernels:\n"
        for i, core in enumerate(CORES):
            self.assemble(f"{core}.elf", f"""
                lw a0, local; li t0, {0x30000 + 4 * i}; sw a0, 0(t0)
                la t0, tensim_done; li t1, 1; sw t1, 0(t0)
            1:  j 1b
            tensim_done: .word 0
                .data
            local: .word {i + 1}""", "-Wl,-Tdata=0xFFB00000", address=0x7700 + 0x100 * i)
            job += f"  - {{elf: {core}.elf, cores: {core}}}\n"
        self.run_job(job + "buffers: {out: {format: uint32, layout: row_major, shape: 5, "
                     "address: 0x30000, save: out.bin}}\n")
        self.assertEqual(self.words("out.bin"), [1, 2, 3, 4, 5])

    def test_setting_wormholes_reset_addresses_leaves_no_trace(self):
        job = COPY_JOB + ("buffers: {low: {format: uint32, layout: row_major, shape: 8, "
                          "address: 0x30000, save: low.bin}}\narguments: [0, low.address, 8]\n")
        result = self.run_with_report(job, "--chip", "wormhole")
        self.assertEqual(self.words("low.bin"), [0] * 8)
        self.assertEqual(result[1]["tiles"][0]["units"][0], {"name": "brisc", "busy_cycles": 0})
        self.assertEqual(self.run_with_report(job, "--chip", "wormhole", "--scheduler", "clocked",
                                              "--max-cycles", str(result[1]["cycles"])), result)

    def test_the_flag_replaces_the_jobs_chip(self):
        self.assemble("copy.elf", "clz a0, a0" + COPY_PROGRAM, "-march=rv32im_zbb")
        self.run_job(COPY_JOB)
        self.run_job(COPY_JOB, "--chip", "wormhole", status=3)
        self.write("chips/mine.yaml", "format: 1\nbase: wormhole\n")
        self.run_job(COPY_JOB, "--chip", "chips/mine.yaml", status=3)
        self.assertEqual(self.run_job(COPY_JOB, "--chip", "mine", status=2).stderr,
                         "error: --chip: no chip is called 'mine', and there is no file mine\n")
        self.assertIn("clz a0,a0", self.tensim("disasm", "copy.elf").stdout)
        self.assertNotIn("clz", self.tensim("disasm", "copy.elf", "--chip", "wormhole").stdout)

    def test_a_base_of_the_description_is_an_input(self):
        self.write("base.yaml", "format: 1\nbase: blackhole\n")
        self.write("mine.yaml", "format: 1\nbase: base.yaml\n")
        result = self.run_job(COPY_JOB, "--chip", "mine.yaml", "--report", "base.yaml", status=2)
        self.assertIn("would overwrite an input", result.stderr)

    def test_sources_are_built_for_the_chip(self):
        self.write_kernel("#if defined(ARCH_WORMHOLE) && !defined(__riscv_zbb)\nout[0] = 1;\n"
                          "#elif defined(ARCH_BLACKHOLE) && defined(__riscv_zbb)\nout[0] = 2;\n"
                          "#endif")
        job = HEADER + ("kernels: {source: kernel.cpp, cores: ncrisc}\narguments: out.address\n"
                        "buffers: {out: {format: uint32, shape: 1, save: out.bin}}\n")
        for chip, mark in [("wormhole", 1), ("blackhole", 2)]:
            self.run_job(job, "--chip", chip)
            self.assertEqual(self.words("out.bin")[0], mark)

    def test_the_stack_starts_at_the_end_of_the_descriptions_local_ram(self):
        self.write("mine.yaml", "format: 1\nbase: blackhole\n"
                   "brisc_ram_bytes: 2048\ntrisc_ram_bytes: 8192\n")
        self.write_kernel("out[0] = args[1]; out[1] = args[2];")
        self.run_job(HEADER + "kernels: {source: kernel.cpp, cores: [brisc, trisc1]}\n"
                     "arguments: [tops.address, brisc.tensim_stack_top,"
                     " trisc1.tensim_stack_top]\n"
                     "buffers: {tops: {format: uint32, layout: row_major, shape: 2, "
                     "save: tops.bin}}\n", "--chip", "mine.yaml")
        self.assertEqual(self.words("tops.bin"), [0xFFB00800, 0xFFB02000])
