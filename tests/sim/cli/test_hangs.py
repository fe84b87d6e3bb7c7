"""Deadlocks: when they are noticed, and how they are explained."""
from harness import HEADER, JobTest

# Each kernel serves many cases, so that it is compiled once: args[0] picks one.
SPINS = r"""
#include "noc.h"
#include "tensim_kernel.h"
using std::uint32_t;
volatile uint32_t turns;
void run_kernel(const uint32_t* args) {
  auto* word = ckernel::register_at(0x80000);
  auto* copy = ckernel::register_at(0x80040);
  uint32_t count = 0, seen = 0;
  switch (args[0]) {
    case 0: while (*word == 0) ++count; break;  // counts
    case 1: while (*word == 0) turns = turns + 1; break;  // counts in local RAM
    case 2: while (*word == 0) ckernel::store_blocking(copy, ++count); break;  // beats
    case 3: while (*word == 0) *copy = 7; break;  // stores
    case 4:
      while (*word == 0) {  // backs off
        const uint32_t start = ckernel::read_wall_clock();
        while (uint32_t(ckernel::read_wall_clock()) - start < 50) continue;
      }
      break;
    case 5:
      do {
        noc_async_read(get_noc_addr(args[1], 2, 0x80000), 0x80040, 4);
        noc_async_full_barrier();
      } while (*copy == 0);  // reads afar
      break;
    case 6:
      do asm volatile(".insn r 0x2F, 2, 0x20, %0, %1, zero" : "=r"(seen) : "r"(word));  // atomic
      while (seen == 0);
      break;
    case 7:
      do asm volatile(".insn i SYSTEM, 2, %0, zero, -0x43E" : "=r"(seen));  // csr
      while (seen == 0);
      break;
    case 8: while (ckernel::reg_read(tensim::map::kDestWindow) == 0) continue; break;  // dest
    case 9: while (*word == 0 && ++count < 5000) continue; break;
    case 10:
      while (++count < 20000) asm volatile("");
      *word = 1;
      break;
    case 11:
      for (;;) ckernel::reg_write(tensim::map::kSemaphores, ++count);  // busy
    case 12: while (*copy < 600) ckernel::invalidate_data_cache(); break;
    case 13: while (tensim_done == 0 && ++count != 4000) *copy = count; break;
  }
  *ckernel::register_at(0x80080) = count;
}
"""

THREADS = r"""
#include "ckernel.h"
#include "tensim_kernel.h"
using namespace ckernel;
[[gnu::noinline]] static void take(unsigned index) {
  t6_semaphore_wait_on_zero<p_stall::STALL_SYNC>(1);  // inner wait
  if (index == 1) t6_semaphore_get(1);
}
void run_kernel(const std::uint32_t* args) {
#if defined(LLK_TRISC_MATH)
  if (args[0] == 0) {
    t6_semaphore_post(1);  // only post
  } else if (args[0] == 1) {
    t6_semaphore_wait_on_zero<p_stall::STALL_SYNC>(4);
    t6_semaphore_post(3);
  } else if (args[0] == 2) {
    mailbox_read(PackThreadId);
    semaphore_post(0);
  } else if (args[0] == 3) {
    t6_mutex_acquire(4);
    mailbox_write(PackThreadId, 1);
  }
#elif defined(LLK_TRISC_PACK)
  if (args[0] == 0) {
    take(args[1]);
    take(args[1]);  // second take
    asm volatile("nop");
  } else if (args[0] == 1) {
    t6_semaphore_wait_on_zero<p_stall::STALL_SYNC>(3);
    t6_semaphore_post(4);
  } else if (args[0] == 2) {
    while (semaphore_read(0) == 0) continue;
    mailbox_write(MathThreadId, 1);
  } else if (args[0] == 3) {
    mailbox_read(MathThreadId);
    for (int i = 0; i < 4; ++i) TTI_NOP;
    t6_mutex_acquire(4);
  }
#endif
}
"""

# Each tile waits for a signal, and only then signals the next.
RING = r"""
#include "noc.h"
void run_kernel(const std::uint32_t* args) {
  noc_semaphore_wait(ckernel::register_at(args[0]), 1);  // waits
  noc_semaphore_inc(get_noc_addr(tensim::noc::here(0).x % 3 + 1, 2, args[0]), 1);
}
"""

PAGES = r"""
#include "dataflow_api.h"
void kernel_main() {
  for (std::uint32_t i = 0; i < get_arg_val<std::uint32_t>(1); ++i) {
    if (get_arg_val<std::uint32_t>(0) == 0) {
      cb_reserve_back(3, 1);  // reserves
      cb_push_back(3, 1);  // pushes
    } else {
      cb_wait_front(3, 1);  // waits
      cb_pop_front(3, 1);
    }
  }
}
"""


def pages_job(pushes, pops):
    return (HEADER + "circular_buffers: [{index: 3, format: bfloat16, pages: 2}]\nkernels:\n"
            f"- {{source: kernel.cpp, cores: ncrisc, arguments: [0, {pushes}]}}\n"
            f"- {{source: kernel.cpp, cores: brisc, arguments: [1, {pops}]}}\n")


class HangTest(JobTest):
    def use(self, kernel):
        self.kernel = kernel
        self.write("kernel.cpp", kernel)

    def line(self, comment):
        lines = self.kernel.splitlines()
        return f"kernel.cpp:{1 + [line.endswith('// ' + comment) for line in lines].index(True)}"

    def hang(self, job, *flags):
        self.output, self.report = self.run_with_report(job, "--max-cycles=50000", *flags, status=4)
        (finding,) = [each for each in self.report["findings"] if each["kind"] == "hang"]
        return finding


class Loops(HangTest):
    def setUp(self):
        super().setUp()
        self.use(SPINS)

    def job(self, *cases):
        return HEADER + "kernels:\n" + "".join(
            f"- {{source: kernel.cpp, cores: trisc0, tile: [{tile}, 2], arguments: [{case}, 2]}}\n"
            for tile, case in cases)

    def test_loops_that_never_park_are_deadlocks_too(self):
        loops = ["counts", "counts in local RAM", "beats", "stores", "backs off", "reads afar",
                 "atomic", "csr", "dest"]
        for case, loop in enumerate(loops):
            with self.subTest(loop):
                finding = self.hang(self.job((1, case)), "--no-check")
                self.assertTrue(finding["message"].startswith("deadlock"), self.output)
                self.assertLess(self.report["cycles"], 10000)
                self.assertEqual(finding["accesses"][0]["source"], self.line(loop), self.output)

    def test_a_wait_that_is_also_the_cause_is_told_once(self):
        self.write("kernel.cpp", "void kernel_main() { for (volatile int i = 0;;) i = i + 1; }\n")
        finding = self.hang(self.job((1, 0)), "--no-check")
        self.assertEqual(finding["message"].count("trisc0 is in a loop that it cannot leave"), 1,
                         finding["message"])

    def test_both_schedulers_notice_in_the_same_cycle(self):
        for flags in ([], ["--jitter", "3"]):
            job = self.job((1, 5), (2, 2), (3, 6))
            self.hang(job, "--no-check", *flags)
            fast = self.report
            self.hang(job, "--no-check", "--scheduler", "clocked", *flags)
            self.assertEqual(fast, self.report)

    def test_a_loop_that_can_still_end_is_left_alone(self):
        for cases in ([(1, 9)], [(1, 5), (2, 10)], [(1, 13)]):
            with self.subTest(cases):
                _, report = self.run_with_report(self.job(*cases), "--no-check")
                self.assertGreater(report["cycles"], 10000)

    def test_a_word_that_another_loop_counts_up_may_yet_be_enough(self):
        job = self.job((1, 12)) + "- {source: kernel.cpp, cores: trisc1, arguments: [4]}\n"
        self.hang(job, "--no-check")
        self.assertIn("deadlock (trisc0.tensim_done is 0x0, not 0x1; trisc1", self.output)
        self.hang(job.replace("[4]", "[2]"), "--no-check")
        self.assertIn("deadlock (trisc1.tensim_done is 0x0, not 0x1)", self.output)

    def test_the_cycle_limit_is_explained_in_the_same_way(self):
        finding = self.hang(self.job((1, 0), (2, 11)), "--no-check")
        self.assertIn("limit of --max-cycles", finding["message"])
        self.assertEqual([(each["role"], each["source"]) for each in finding["accesses"]][0],
                         ("trisc0 polls the L1 word at 0x80000, which stays 0x0",
                          self.line("counts")))
        self.assertIn("on tile 2,2, trisc0 is still running", finding["causes"])


class Threads(HangTest):
    def setUp(self):
        super().setUp()
        self.use(THREADS)

    def case(self, number):
        return self.hang(
            HEADER + "kernels: {source: kernel.cpp, cores: [trisc1, trisc2], "
            f"arguments: [{number}, 1]}}\n", "--no-check")

    def test_who_waits_for_whom(self):
        finding = self.case(0)
        self.assertEqual(finding["causes"],
                         ["trisc1 finished too early: thread2 still needs it to post semaphore 1"])
        blocked, wait, post, get, core = finding["accesses"]
        self.assertIn("semaphore 1 (MATH_PACK, value 0)", blocked["role"])
        self.assertEqual(blocked["needs"], "trisc1, which has finished")
        self.assertEqual((wait["source"], wait["function"]), (self.line("inner wait"), "take"))
        self.assertEqual((wait["callers"], wait["caller_functions"]),
                         ([self.line("second take")], ["run_kernel"]))
        self.assertEqual(wait["inlined_functions"], ["t6_semaphore_wait_on_zero"])
        self.assertEqual((post["core"], post["source"]), ("trisc1", self.line("only post")))
        self.assertLess(post["cycle"], get["cycle"])
        self.assertEqual(core["needs"], "thread2")

        self.assertEqual(self.case(1)["causes"],
                         ["a circle of waits: thread1 -> thread2 -> thread1"])
        self.assertEqual(self.case(2)["causes"], ["a circle of waits: trisc1 -> trisc2 -> trisc1"])
        self.assertEqual(self.case(3)["causes"],
                         ["trisc1 finished too early: thread2 still needs it to release the mutex"])


class Tiles(HangTest):
    def test_a_circle_across_tiles_though_nothing_was_ever_sent(self):
        self.use(RING)
        finding = self.hang(
            HEADER + "buffers: {go: {format: uint32, shape: [4], layout: row_major}}\n"
            "tile: [1..3, 2]\n"
            "kernels: {source: kernel.cpp, cores: brisc, arguments: [go.address]}\n", "--no-check")
        self.assertEqual(finding["causes"], [
            "on tile 1,2, a circle of waits: "
            "brisc -> brisc of tile 3,2 -> brisc of tile 2,2 -> brisc"])
        self.assertEqual({each["source"] for each in finding["accesses"]}, {self.line("waits")})
        self.assertIn("(go), which stays 0x0", self.output)

    def test_circular_buffers(self):
        self.use(PAGES)
        finding = self.hang(pages_job(3, 4), "--no-check")
        self.assertRegex(finding["causes"][0],
                         "^ncrisc finished too early.* push to circular buffer 3")
        self.assertIn("pages in circular buffer 3, which holds 0 (3 pushed, 3 popped)", self.output)
        self.assertEqual(finding["accesses"][0]["source"], self.line("waits"))
        finding = self.hang(pages_job(4, 1), "--no-check")
        self.assertRegex(finding["causes"][0],
                         "^brisc finished too early.* pop from circular buffer 3")
        self.assertIn("room in circular buffer 3, which holds 2 (3 pushed, 1 popped)", self.output)

    def test_the_checker_adds_who_touched_it_last(self):
        self.use(PAGES)
        finding = self.hang(pages_job(3, 4))
        self.assertEqual(finding["accesses"][0]["needs"], "ncrisc, which has finished")
        push = finding["accesses"][1]
        self.assertEqual((push["role"], push["core"], push["source"]),
                         ("circular buffer 3 was last pushed here", "ncrisc", self.line("pushes")))

    def test_counts_that_a_circular_buffer_cannot_hold(self):
        self.use(PAGES.replace("cb_reserve_back(3, 1);", "").replace("cb_wait_front(3, 1);", ""))
        self.run_job(pages_job(2, 0))
        for pushes, pops, problem in ((3, 0, "more pages than it has"), (0, 1, "fewer pages")):
            _, report = self.run_with_report(pages_job(pushes, pops), status=3)
            (finding,) = report["findings"]
            self.assertEqual((finding["kind"], finding["count"]), ("cb", 1))
            self.assertIn(f"{pushes} pushed, {pops} popped", finding["message"])
            self.assertIn(problem, finding["message"])
