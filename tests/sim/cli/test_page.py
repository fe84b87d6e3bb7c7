"""The page, in headless Chromium."""
import html
import json
import os
import re
import shutil
import subprocess

from harness import HEADER
from test_views import DELAY, EXAMPLES, FINISH, ViewTest
from view_files import page_records, programs_in

MARKUP = "<img src=x onerror=alert(1)><!--<script>"

# Acts as a user would, and leaves what the page showed in an element.
USER = """<script>
const seen = {};
const canvas = byId("timeline");
const send = (type, lane, cycle, more) => {
  const box = canvas.getBoundingClientRect();
  const at = {clientX: box.left + timeline.xOf(cycle + 0.5),
              clientY: box.top + timeline.yOf(lane) + 9};
  canvas.dispatchEvent(new (type === "wheel" ? WheelEvent : MouseEvent)(type, {...at, ...more}));
};
for (const id of ["title", "facts", "bottleneck", "range", "breakdown", "lines",
                  "findings", "limits"])
  seen[id] = byId(id).textContent;
const lane = run.lanes.indexOf("matrix");
const add = timeline.lanes[lane].slices.find((slice) => slice.label.name === "ELWADD");
for (let turn = 0; turn < 12; ++turn) send("wheel", lane, add.start, {deltaY: -100});
send("mousemove", lane, add.start);
seen.zoomed = timeline.to - timeline.from;
seen.tooltip = byId("tooltip").textContent;
const corner = [timeline.xOf(add.start + 0.5), timeline.yOf(lane) + 2];
seen.pixel = [...timeline.pen.getImageData(...corner, 1, 1).data];
seen.cells = [...document.querySelectorAll("#grid button")].map((cell) => cell.title);
document.querySelector("#grid button:not(.chosen)").click();
seen.chosen = [document.querySelector("#grid .chosen").title, byId("tile").value, timeline.tile];
seen.images = document.images.length;
document.body.replaceChildren(element("output", "", JSON.stringify(seen)));
</script>"""


class Page(ViewTest):
    def browse(self, page):
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                 "--disable-sync", "--disable-background-networking", "--disable-component-update",
                 "--window-size=1400,1000", f"--user-data-dir={self.folder / 'profile'}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        result = subprocess.run(["chromium", *flags, "--dump-dom", page.as_uri()],
                                capture_output=True, text=True, timeout=200, check=True)
        shown = re.search(r'<output class="">(.*)</output>', result.stdout)
        self.assertTrue(shown, result.stderr)
        return json.loads(html.unescape(shown[1]))

    def test_zoom_hover_and_panels_with_markup_in_names(self):
        shutil.copytree(EXAMPLES / "metal_add", self.folder / MARKUP)
        job = self.folder / MARKUP / "job.yaml"
        job.write_text(job.read_text().replace("expect: sum.npy", "expect: a.npy"))
        self.view(f"{MARKUP}/job.yaml", status=1)
        seen = self.browse(self.write("used.html", self.read("p.html") + USER.encode()))

        cycles, stalls = self.report["cycles"], self.report["stalls"]
        self.assertEqual((seen["title"], seen["images"]), (f"{MARKUP}/job.yaml", 0))
        self.assertEqual(seen["facts"], f"blackhole, {cycles:,} cycles, 1 finding")
        self.assertEqual(seen["range"], f"cycles 0 to {cycles - 1:,}")
        self.assertIn(stalls["bottleneck"]["sentence"], seen["bottleneck"])
        self.assertIn("poll_noc_read", seen["breakdown"])
        self.assertIn(f"{MARKUP}/reader.cpp:", seen["lines"])
        self.assertIn("wrong result", seen["findings"])
        self.assertTrue(seen["limits"].startswith("A page holds about 400,000 slices"))
        self.assertLess(seen["zoomed"], cycles / 50)
        self.assertRegex(seen["tooltip"],
                         rf"(?s)^matrix: ELWADD\n.*\nELWADD.*\n{re.escape(MARKUP)}/compute.cpp:\d")
        self.assertEqual(seen["pixel"], [0x4D, 0xB8, 0x87, 0xFF])
        self.assertEqual(seen["cells"], ["tile 1,2", "tile 2,2", "tile 1,3", "tile 2,3"])
        self.assertEqual({name.removeprefix("tile ") for name in seen["chosen"]},
                         {seen["chosen"][1]})

    def test_a_long_run_is_cut_and_says_so(self):
        self.assemble("count.elf", DELAY(35000) + FINISH)
        self.run_job(HEADER + "tile: [1..5, 2..3]\nkernels: [{elf: count.elf, cores: trisc0}]\n",
                     "--no-check", "--html", "p.html")
        records = page_records(self.read("p.html").decode())
        slices = [record for record in records if isinstance(record, list)]
        self.assertAlmostEqual(len(slices), 400_000, delta=8 * 32)
        self.assertEqual(len({tuple(piece[:2]) for piece in slices}), 8)
        self.assertEqual(max(piece[3] + piece[4] for piece in slices), records[-1]["timeline_end"])
        self.assertTrue(records[-1]["is_cut"] and records[-1]["tiles_left_out"])
        self.assertGreater(programs_in(records)[0]["stalls"]["cycles"], 70000)
