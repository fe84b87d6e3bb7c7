"""scripts/accuracy, on made-up measurements whose true values the documentation gives."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

COMMAND = Path(__file__).resolve().parents[2] / "scripts/accuracy"
HEADING = "id,arch,level,workload,conditions,value,unit_of_measure\n"
NO_LIMITS = "chip,level,median,p90,worst,misranked\n"


def kernel_rows(*values):
    rows = (f"K{n},blackhole,kernel,k{n},,{value},cycles\n" for n, value in enumerate(values, 1))
    return HEADING + "".join(rows)


def predictions(*values):
    return "id,predicted\n" + "".join(f"K{n},{value}\n" for n, value in enumerate(values, 1))


def loop_row(name, probe, value):
    conditions = f"riscvbench probe {probe}; loops of 64; n=4 took 1, n=12 took 2"
    return f'{name},Wormhole_B0,instruction,{probe},"{conditions}",{value},cycles/instr\n'


class Accuracy(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compare(self, measurements, *flags, status=0, limits=NO_LIMITS, **files):
        """The lines of its output, with single spaces. Each of `files` is given to that option."""
        command = [sys.executable, "-B", COMMAND, "measurements", "--tensim", os.environ["TENSIM"]]
        for name, text in {"measurements": measurements, "limits": limits, **files}.items():
            (self.folder / name).write_bytes(text.encode())
            command += [f"--{name}", name] if name != "measurements" else []
        done = subprocess.run([*command, *flags], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return [" ".join(line.split()) for line in (done.stdout + done.stderr).splitlines()]

    def test_every_third_row_is_held_out_and_scored_apart(self):
        lines = self.compare(
            kernel_rows(100, 200, 400, 800, 5), predictions=predictions(101, 194, 480, 840)
        )
        self.assertIn("K2 blackhole k2 200 194 cycles -3.0% fitted, from a file", lines)
        self.assertIn("blackhole kernel fitted 3 3.0% 5.0% 5.0%", lines)
        self.assertIn("blackhole kernel held out 1 20.0% 20.0% 20.0%", lines)
        self.assertIn("Rows without a probe: 1", lines)
        self.assertIn("blackhole kernel, k5: K5", lines)

    def test_only_pairs_more_than_five_percent_apart_are_ranked(self):
        lines = self.compare(kernel_rows(100, 104, 120), predictions=predictions(110, 100, 105))
        self.assertIn("blackhole kernel: 1 of 2 ranked alike", lines)
        self.assertIn("K1 < K3: measured 100 and 120, predicted 110 and 105", lines)

    def test_a_misranked_pair_names_the_row_that_contradicts_it(self):
        sweep = "Architecture,Transaction Size (bytes),Number of Transactions,Latency (cycles)\n"
        sweep += "wormhole,64,1,100\nwormhole,128,1,150\nwormhole,256,1,104\nwormhole,64,4,140\n"
        given = "id,predicted\n" + "".join(
            f"measurements:{n},{value}\n" for n, value in enumerate((100, 100, 104, 90), 1)
        )
        lines = self.compare(sweep, predictions=given)
        self.assertIn(
            "measurements:1 < measurements:2: measured 100 and 150, predicted 100 and 100;"
            " but measurements:3 does more in 104",
            lines,
        )
        self.assertIn(
            "measurements:1 < measurements:4: measured 100 and 140, predicted 100 and 90", lines
        )

    def test_a_file_from_a_spreadsheet_reads_like_a_clean_one(self):
        clean = kernel_rows(100, 200)
        saved = "\ufeff\r\n" + clean.replace("id,arch", "ID, Arch").replace("\n", "\r\n,,,\r\n\r\n")
        given = predictions(90, 210)
        self.assertEqual(
            self.compare(saved, predictions=given), self.compare(clean, predictions=given)
        )

    def test_bad_input_is_named(self):
        for text, message in [
            (kernel_rows(1, "fast"), "measurements:3: 'fast' is not a positive number"),
            (kernel_rows(0), "measurements:2: '0' is not a positive number"),
            (HEADING + "K1,blackhole\n", "measurements:2: 2 cells under 7 headings"),
            ("name,cycles\na,1\n", "measurements: no measurements"),
            (kernel_rows(1), "none of the 1 chosen rows has a probe"),
        ]:
            with self.subTest(message):
                self.assertIn(message, self.compare(text, status=2)[-1])

    def test_the_plot_marks_each_row_and_its_error(self):
        self.compare(kernel_rows(10, 900), "--plot=plot.svg", predictions=predictions(12, 800))
        plot = ElementTree.parse(self.folder / "plot.svg")
        self.assertEqual(len(plot.findall(".//{*}circle[@r='2']")), 4)

    def test_a_matrix_stream_starts_in_the_state_that_its_source_had(self):
        row = '{},blackhole,instruction,MVMUL stream,tensixbench; loops of 64,{},cycles/instr,{}\n'
        rows = row.format("A", 6, "clean.csv") + row.format("B", 1.03, "dirty.csv")
        limits = NO_LIMITS + "blackhole,instruction,1,1,1,0\n"
        lines = self.compare(HEADING.replace("\n", ",source\n") + rows, limits=limits)
        self.assertEqual(lines[-1], "PASS")

    def test_probes_run_on_the_given_description_and_are_held_to_the_limits(self):
        rows = HEADING + loop_row("A", "rv_load_chase", 8) + loop_row("B", "rv_mul_dep", 2.031)
        limits = NO_LIMITS + "wormhole,instruction,1,1,1,0\n"
        self.assertEqual(self.compare(rows, limits=limits)[-1], "PASS")
        slower = "base: wormhole\nriscv: {load_latency_l1: 10}\n"
        lines = self.compare(rows, limits=limits, wormhole=slower, status=1)
        self.assertIn("A wormhole rv_load_chase 8 10 cycles/instr +25.0% fitted", lines)
        self.assertIn("FAIL wormhole instruction: worst 25.00% is past its limit, 1.0%", lines)
