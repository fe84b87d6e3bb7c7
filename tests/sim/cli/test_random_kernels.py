"""Kernels and ELFs that no compiler would make. tests/fuzz tries many more, without the program."""
import random
import struct

from harness import JobTest

CHIPS = "blackhole", "wormhole"
CODE = 0x8000
JUMP_TO_ITSELF = struct.pack("<I", 0x6F)
PROGBITS, SYMTAB, STRTAB = 1, 2, 3
EXECUTABLE = 4


def elf(data, segments=(), sections=()):
    """The data is loaded at CODE. Further segments are (address, zeros), and sections are
    (type, flags, offset in the data, size, link)."""
    start = 52
    loads = [(start, CODE, CODE, len(data), len(data))]
    loads += [(0, address, address, 0, zeros) for address, zeros in segments]
    segment_table = b"".join(struct.pack("<8I", 1, *load, 7, 4) for load in loads)
    section_table = bytes(40) + b"".join(
        struct.pack("<10I", 0, kind, flags, CODE, start + offset, size, link, 0, 1, 0)
        for kind, flags, offset, size, link in sections)
    tables = start + len(data)
    header = struct.pack("<16sHHIIIIIHHHHHH", b"\x7fELF\1\1\1", 2, 243, 1, CODE, tables,
                         tables + len(segment_table), 0, 52, 32, len(loads), 40, 1 + len(sections),
                         1 if sections else 0)
    return header + data + segment_table + section_table


def job(core="trisc0", chip="blackhole"):
    return (f"format: 1\nchip: {chip}\nkernels: {{elf: a.elf, cores: {core}}}\n"
            "done: {address: 0x30000, value: 0x600DF00D}\n")


class RandomKernels(JobTest):
    def test_random_bytes_end_in_a_diagnosis(self):
        dice = random.Random(1)
        for chip in CHIPS:
            for core in "brisc", "trisc0", "trisc1", "trisc2", "ncrisc":
                for flag in "--check", "--no-check":
                    self.write("a.elf", elf(dice.randbytes(1024)))
                    with self.subTest(chip=chip, core=core, flag=flag):
                        result = self.run_job(job(core, chip), flag, status=None)
                        self.assertIn(result.returncode, (3, 4, 5), result.stderr)
                        self.assertRegex(result.stdout, rf"(?s)(undefined|hang|modelled).*{core}")

    def test_a_store_beside_the_tensix_registers_is_undefined_with_the_checker_on(self):
        stores = [("trisc0", 0xFFB80024), ("brisc", 0xFFB80000), ("trisc1", 0xFFE00400),
                  ("trisc2", 0xFFEC9000), ("ncrisc", 0xFFEC0000), ("brisc", 0xFFEB0000),
                  ("trisc0", 0xFFFFFFFC)]
        for core, address in stores:
            self.assemble("a.elf", f"li t0, {address}; sw t0, 0(t0); ebreak")
            with self.subTest(core=core, address=hex(address)):
                output = self.run_job(job(core), "--check", status=3).stdout
                self.assertIn(f"nothing answers at address {address:#x}", output)


class ElfsThatStandForTooMuch(JobTest):
    def assert_elf_refused(self, contents, problem):
        self.write("a.elf", contents)
        self.assert_refused(job(), 3, problem)

    def test_segments(self):
        self.assert_elf_refused(elf(JUMP_TO_ITSELF, [(0x10000, 4)] * 1024), "1024 segments")
        self.assert_elf_refused(elf(JUMP_TO_ITSELF, [(0x10000, 1 << 20)] * 2), "together exceed")

    def test_sections_that_share_their_bytes(self):
        mebibyte = 1 << 20
        names = (STRTAB, 0, 0, 4, 0)
        code = [(PROGBITS, EXECUTABLE, 0, mebibyte, 0)] * 65
        self.assert_elf_refused(elf(bytes(mebibyte), (), [names, *code]), "64 MiB of code")
        tables = [(SYMTAB, 0, 0, 16, 1)] * 2
        self.assert_elf_refused(elf(bytes(16), (), [names, *tables]), "two symbol tables")

    def test_symbols_that_share_a_name(self):
        name = b"a" * (1 << 20) + bytes(4)
        symbols = struct.pack("<IIIBBH", 0, CODE, 0, 0, 0, 1) * 65
        sections = [(STRTAB, 0, 0, len(name), 0), (SYMTAB, 0, len(name), len(symbols), 1)]
        self.assert_elf_refused(elf(name + symbols, (), sections), "64 MiB of symbol names")
