"""Cases that crash or never end, and regressions that are stopped."""
import os
import signal

from suites import FILES, STUCK, SuiteTest, job


class Isolation(SuiteTest):
    def test_a_case_that_is_out_of_time_fails_alone_and_leaves_nothing(self):
        self.suite(a=STUCK, b=job(more="regress: {timeout: 100}"))
        self.environment["TMPDIR"] = str(self.write("tmp/only", "").parent)
        self.regress("suite", "--timeout", "1.5", status=1)
        self.assertEqual(self.column("outcome"), {"a.yaml": "timeout", "b.yaml": "pass"})
        self.assertEqual(self.processes(), {})
        self.assertEqual(os.listdir(self.folder / "tmp"), ["only"])
        self.assertEqual(os.listdir(self.folder / self.cases["a.yaml"]["folder"]), ["log.txt"])
        self.assertEqual(self.shell(self.cases["a.yaml"]["command"]).returncode, 124)

    def test_a_case_that_crashes_fails_alone_and_its_compiler_ends(self):
        self.suite(a=STUCK, b=job())
        regression = self.start("suite", "-j1", *FILES)
        os.kill(os.getpgid(self.wait_for_compiler()), signal.SIGKILL)
        self.assertEqual(regression.wait(), 1)
        self.take_summary()
        self.assertEqual(self.column("outcome"), {"a.yaml": "crash", "b.yaml": "pass"})
        self.assertIn("signal 9", self.junit().find(".//error").get("message"))
        self.assertEqual(self.processes(), {})

    def test_cases_run_at_once_and_two_regressions_share_no_folder(self):
        self.suite(a=STUCK, b=job())
        first = self.start("suite", "-j2")
        self.assertIn("PASS  b.yaml", first.stdout.readline())
        self.regress("suite", "--filter", "a.yaml", "--timeout", "0.01", status=1)
        self.assertRegex(self.cases["a.yaml"]["folder"], r"-[0-9a-f]{8}-2$")
        first.terminate()


class Stopping(SuiteTest):
    def test_a_signal_stops_everything_and_keeps_the_results_so_far(self):
        self.suite(a=job())
        self.regress("suite", "--baseline", "baseline.yaml", "--update-baseline")
        baseline = self.read("baseline.yaml")
        self.suite(a=job(8), b=STUCK, c=job())
        for number in (signal.SIGINT, signal.SIGTERM):
            regression = self.start("suite", "-j1", "--baseline", "baseline.yaml",
                                    "--update-baseline", *FILES, start_new_session=True)
            self.wait_for_compiler()
            os.killpg(regression.pid, number)
            self.assertEqual(regression.wait(), -number)
            self.assertEqual(self.processes(), {})
            self.take_summary()
            self.assertEqual(list(self.column("outcome").values()), ["pass", "not-run", "not-run"])
            self.assertEqual(self.junit().get("errors"), "2")
            self.assertEqual(self.read("baseline.yaml"), baseline)

    def test_a_case_that_is_signalled_just_before_the_regression_has_not_crashed(self):
        self.suite(a=STUCK)
        for stops, outcome in ((True, "not-run"), (False, "crash")):
            regression = self.start("suite", *FILES)
            case = os.getpgid(self.wait_for_compiler())
            os.kill(case, signal.SIGTERM)
            self.wait_for(lambda: not os.path.exists(f"/proc/{case}"))
            if stops:
                regression.terminate()
            self.assertEqual(regression.wait(), -signal.SIGTERM if stops else 1)
            self.take_summary()
            self.assertEqual(self.column("outcome"), {"a.yaml": outcome})

    def test_cases_end_even_if_the_regression_is_killed(self):
        self.suite(a=STUCK)
        regression = self.start("suite")
        self.wait_for_compiler()
        regression.kill()
        self.wait_for(lambda: not self.processes())
