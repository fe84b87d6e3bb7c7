"""tensim run --gdb, with Debian's gdb-multiarch."""
import re
import signal
import socket
import subprocess
from pathlib import Path

import numpy as np
from debugging import CACHE, EXAMPLE, EXAMPLES, DebuggingTest, line_of, rows_in
from harness import HEADER

# Every core runs it, each from an ELF of its own and with `count` at the same address.
KERNEL = """\
#include <cstdint>
#include "ckernel_riscv.h"
volatile std::uint32_t count = 100;
[[gnu::noinline]] void add(std::uint32_t amount) {
  count = count + amount;  // line 5
}
void run_kernel(const std::uint32_t* args) {
  auto* out = reinterpret_cast<volatile std::uint32_t*>(args[0]) + SLOT;
  for (std::uint32_t turn = 1; turn <= 3; ++turn) {
    add(turn * args[1] * (SLOT + 1));  // line 10
    *out = count;
  }
  if (args[2] == 1) out[0x10000000] = out[0x10000000];  // line 13
  while (args[2] == 2 && out[8] == 0) ckernel::invalidate_data_cache();
  while (args[2] == 3 && count != 0) count = count + 1, *out = count;  // Long, but no hang.
  ckernel::store_blocking(out, count);
}
"""
BEHAVE, FAULT, DEADLOCK, SPIN = range(4)


class Gdb(DebuggingTest):
    def write_job(self, behaviour=BEHAVE, tiles="[1, 2]"):
        # The same path each time, so that it is built once.
        source = Path(CACHE.name, "kernel.cpp")
        source.write_text(KERNEL)
        self.write("job.yaml", HEADER + f"""\
tile: {tiles}
kernels:
  - {{source: {source}, cores: trisc0, defines: {{SLOT: 0}}, arguments: [out.address, tile.x, 0]}}
  - {{source: {source}, cores: trisc1, defines: {{SLOT: 1}}}}
arguments: [out.address, tile.x, {behaviour}]
buffers:
  out: {{format: uint32, layout: row_major, shape: 16}}
""")
        return "job.yaml"

    def test_each_thread_has_its_own_symbols_and_local_ram(self):
        self.converse(self.write_job(), [
            ("info threads", r'1 .*"tile 1,2 trisc0".*\n +2 .*"tile 1,2 trisc1"'),
            ("break add if amount == 6", "2 locations"),
            ("continue", r'Thread 2 "tile 1,2 trisc1" hit Breakpoint 1.*amount=6'),
            ("backtrace", r"#0 +add .*kernel.cpp:5\n#1 .*run_kernel .*kernel.cpp:10\n"),
            ("print count", "= 106"),
            ("print &count", "0xffb00000"),
            ("finish", r"run_kernel .*kernel.cpp:11\n"),
            ("print count", "= 112"),
            ("monitor symbol tensim_done", "of trisc1: 4 bytes at 0xc"),
            "thread 1",
            ("print &count", "0xffb00000"),
            ("print count", "= 10[36]"),
            ("continue", "exited normally")])

    def test_no_hit_is_lost_when_cores_reach_a_breakpoint_together(self):
        *_, printed = self.gdb(self.write_job(tiles="[1..3, 2]"), [
            r'dprintf add,"hit %d %d\n", $_thread, amount', "continue"])
        hits = re.findall(r"hit (\d+) (\d+)", printed)
        for x in (1, 2, 3):
            for slot in (0, 1):
                own = [int(amount) for thread, amount in hits if int(thread) == 2 * x - 1 + slot]
                self.assertEqual(own, [turn * x * (slot + 1) for turn in (1, 2, 3)])

    def test_stepping(self):
        answers = self.converse(self.write_job(), [
            "break kernel.cpp:10 thread 2", "continue", "delete",
            ("step", r"add \(amount=.*2\).*line 5"),
            "print/x $pc", "stepi", "print/x $pc",
            "finish", ("next", r"\A9\t +for"), ("next", r"\A10\t")])
        before, after = (int(answers[index].split()[-1], 16) for index in (4, 6))
        self.assertEqual(after, before + 4)

    def test_watchpoints(self):
        self.converse(self.write_job(), [
            "tbreak add thread 2", "continue",
            ("watch count", "Hardware watchpoint"),
            ("continue", "trisc1.*Old value = 100\nNew value = 102"),
            ("continue", "trisc1.*Old value = 102\nNew value = 106"),
            "delete", "rwatch count",
            ("continue", r"trisc1.*read watchpoint.*Value = 106.*\n11\t"),
            "delete", "watch *(unsigned*)0x20004",
            ("continue", "Old value = 102\nNew value = 106"),  # It is still in the store queue.
            "delete", "awatch *(unsigned*)0x20004",
            ("continue", "access .*Old value = 106\nNew value = 112")])

    def test_changing_registers_and_memory(self):
        self.converse(self.write_job(), [
            "tbreak add thread 2", "continue", "set var $a0 = 1000", "set var count = 20000",
            "set var *(unsigned*)0x20010 = 77", "set var $ft3 = 1.5", "stepi",
            ("print $ft3", "= 1.5"),
            ("x/x 0x40000000", "Cannot access memory"),
            ("set var *(unsigned*)0x40000000 = 1", "Cannot access memory"),
            "continue"], "--dump", "state", "--no-check")
        self.assertEqual(self.load("state/tile_1_2/out.npy")[:5].tolist(), [106, 21010, 0, 0, 77])

    def test_lines_that_only_call_an_inlined_function(self):
        script = []
        for thread, call in ((3, "add_tiles(k"), (3, "tile_regs_commit"), (4, "pack_tile")):
            line = line_of(call)
            script += [(f"break {line} thread {thread}", f"line {line.split(':')[1]}|locations"),
                       ("continue", rf"Thread {thread} .*kernel_main \(\) at \S*{line}\n"),
                       "delete"]
        self.converse(EXAMPLE, [*script, "step", ("backtrace", r"#0 +ckernel::pack_tile"),
                                ("continue", "exited normally")])

    def test_a_call_that_begins_with_repeated_assembly(self):
        self.write("pause.h", r'inline void pause() { asm volatile(".rept 3\n nop\n .endr"); }')
        self.write("kernel.cpp", """\
            #include <cstdint>
            #include "pause.h"
            void run_kernel(const std::uint32_t*) {
              pause();
              pause();
            }""")
        self.write("job.yaml", HEADER + "kernels: {source: kernel.cpp, cores: trisc1}\n")
        self.converse("job.yaml", [
            "break kernel.cpp:5", ("continue", r"run_kernel .*kernel.cpp:5\n"),
            ("continue", "exited normally")])

    def test_a_fault_stops_with_its_explanation(self):
        self.converse(self.write_job(FAULT), [
            ("continue", r"undefined: .*0x40020004.*kernel.cpp:13.*trisc1. received .* SIGABRT"),
            ("print count", "= 112"),
            ("continue", "exited with code 03")], status=3)

    def test_a_deadlock_stops_and_can_be_undone(self):
        stop = ("continue", r"hang: deadlock.*out \+ 36.*trisc1. received signal SIGSTOP")
        self.converse(self.write_job(DEADLOCK), [stop, ("continue", "code 04")], status=4)
        self.converse(self.write_job(DEADLOCK), [
            stop, "set var *(unsigned*)0x20024 = 1", ("continue", "exited normally")], "--no-check")

    def test_the_cycle_limit_stops(self):
        self.converse(self.write_job(SPIN), [
            ("continue", "limit of --max-cycles.*SIGXCPU"), ("monitor cycle", "cycle 3000\n")],
            "--max-cycles", "3000", status=4)

    def test_control_c_interrupts(self):
        command = self.serve(self.write_job(SPIN), "--max-cycles", "100000000000")
        script = ["set debug remote 1", "continue", "set debug remote 0", "thread 2",
                  "print count > 112", "kill"]
        with subprocess.Popen([*command, "-nx", "-batch", *(f"-ex={step}" for step in script)],
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, errors="replace") as gdb:
            next(line for line in gdb.stdout if "$vCont;c" in line)
            gdb.send_signal(signal.SIGINT)
            self.assertRegex(gdb.stdout.read(), r"(?s)received signal SIGINT.*\$1 = true")
        self.wait(2)
        self.assertIn("GDB killed the run", self.errors)

    def test_tiles_with_different_code_at_one_address(self):
        self.converse(str(EXAMPLES / "grid/job.yaml"), [
            ("info inferiors", r"\n +2 "),
            "tbreak worker.cpp:run_kernel", "tbreak collector.cpp:run_kernel",
            ("continue", "Thread 1.1 .*worker.cpp"),
            ("continue", 'Thread 2.1 "tile 6,4 brisc" .*collector.cpp'),
            ("continue", "exited normally")])

    def test_debugging_changes_nothing(self):
        looks = ["info threads", "thread apply all backtrace", "x/64x 0x20000", "x/8x 0xffec0000",
                 "x/x 0xffb121f0", "x/x 0xffe80000", "x/8x 0xffe80020", "x/64x 0xffef0000",
                 *(f"monitor {what}" for what in ("dest", "srca", "lregs", "cfg", "fifos", "cbs",
                                                  "cores", "buffer sum", "l1 0x22000 bfloat16"))]
        script = ["break wait_for_count", ("continue", "hit Breakpoint"), *looks, "stepi 9",
                  "delete", f"break {line_of('pack_tile')}", "continue 3", "continue", "next",
                  "monitor drain", *looks, "step", "delete", "awatch *(int*)0x22000",
                  ("continue", "watchpoint"), "continue", "delete",
                  f"break {line_of('cb_pop_front(kB')} if 0"]
        for flags, end in ((["--chip", "blackhole"], "continue"),
                           (["--chip", "wormhole"], "detach"),
                           (["--scheduler", "clocked", "--jitter", "3"], "continue")):
            with self.subTest(flags):
                plain = self.tensim("run", EXAMPLE, *flags, "--report", "plain.json")
                self.converse(EXAMPLE, [*script, end], *flags, "--report", "debugged.json")
                self.assertEqual(self.json("debugged.json"), self.json("plain.json"))
                self.assertEqual(self.output, plain.stdout)

    def test_monitor_commands(self):
        a, b, total = (np.load(EXAMPLES / f"metal_add/{name}.npy")[:32, :32]
                       for name in ("a", "b", "sum"))
        answers = self.converse(EXAMPLE, [
            f"tbreak {line_of('tile_regs_commit')} thread 3", "continue",
            ("monitor fifos", r"FIFO of thread1: [1-9].*: MOP"),
            ("monitor drain", "thread1 has finished"),
            ("monitor dest tile 0", r"\Atile 1,2, cycle \d+\nDEST as bfloat16\n"),
            ("monitor srca bank 1 0..15", "SrcA bank 1 as bfloat16"),
            "monitor 1,2 SRCB bank 1 0..15",
            "monitor buffer b tile 0",
            "monitor l1 0x20000 Float16_b",
            "monitor dest 0 hex",
            ("monitor lregs 10", r"10:( 1){32}\n"),
            ("monitor lregs 15 int32", r"15: +0 +2 +4 .* 62\n"),
            ("monitor cfg sec0_reg2_out", r"THCON_SEC0_REG2_Out_data_format +5 \(bfloat16\)"),
            ("monitor semaphores", "1: value . max 2 "),
            ("monitor gprs", "GPRs of thread2\n +0: 0x"),
            ("monitor counters", "RWC: srca 0"),
            ("monitor cbs", "0: holds 1 of 2 pages"),
            ("monitor cores", "brisc polls"),
            ("monitor disasm", "=> 0xc.*"),
            ("monitor help", "drain"),
            ("monitor dest 1024", "error: the rows are numbered 0 to 1023"),
            ("monitor dest bfp8_b", "error: DEST cannot be read as bfp8_b"),
            ("monitor 9,9 dest", "error: the job does not use tile 9,9"),
            ("monitor nothing", "error: there is no command 'nothing'"),
            "watch *(int*)0x22000",
            ("continue", "written by thread2's PACR.*trisc2. hit Hardware watchpoint"),
            "delete", "rwatch *(int*)0x20800",
            ("continue", "read by thread0's UNPACR")])
        for index, expected in zip(range(4, 9), (total, a[16:, 16:], b[16:, 16:], b, a)):
            self.assertEqual(rows_in(answers[index]), expected.tolist())
        bits = total[0, :16].astype(np.float32).view(np.uint32) >> 16
        self.assertIn(" ".join(f"{word:04x}" for word in bits), answers[9])

    def test_a_breakpoint_leaves_memory_alone_and_a_lost_client_lets_the_run_finish(self):
        plain = self.tensim("run", self.write_job()).stdout
        client = self.connect("job.yaml")
        self.assertEqual(client.ask("Z0,c008,4"), "OK")
        self.assertEqual(client.ask("vCont;c"), "T05thread:2;")
        code = client.ask("mc008,4")
        self.assertEqual((client.ask("z0,c008,4"), client.ask("mc008,4")), ("OK", code))
        client.socket.sendall(b"$g#00")
        self.assertEqual(client.take(), "-")
        self.assertEqual(client.ask("m" + "0" * 20000 + ",4"), "E01")
        self.assertEqual(client.ask("vFile:open:" + b"job.yaml".hex() + ",0,0"), "F-1,2")
        client.socket.sendall(b"$mc0")
        client.socket.close()
        self.wait(0)
        self.assertEqual(self.output, plain)
        self.assertIn("the connection to GDB was lost", self.errors)

    def test_ports(self):
        port = int(self.serve(self.write_job())[-1].rsplit(":", 1)[1])
        listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()]
        self.assertIn(f"{socket.htonl(0x7F000001):08X}:{port:04X}", listening)
        for text, problem in ((str(port), "Address already in use"), ("65536", "is not a port")):
            self.assertIn(problem, self.tensim("run", "job.yaml", "--gdb", text, status=2).stderr)
