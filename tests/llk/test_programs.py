"""Start-up code, a chain of operations, and the library's refusals."""

from __future__ import annotations

import tempfile
from pathlib import Path

import numpy as np

from jobs import BAD_INPUT, HANG, KERNELS, ROOT, Buffer, Job, run
from sweep import COL, NARROW, UNTILIZE_EACH_TILE, WHOLE_SECTION, WIDE
from sweep import Case, Dest, SweepTest, Tiles

CORES = ("brisc", "trisc0", "trisc1", "trisc2", "ncrisc")


class ProgramTest(SweepTest):
    def kernel_from(self, text: str) -> dict[str, object]:
        folder = self.enterContext(tempfile.TemporaryDirectory())
        source = Path(folder) / "kernel.cpp"
        source.write_text(text)
        return {"source": str(source)}

    def test_kernel_of_the_manual(self) -> None:
        manual = (ROOT / "docs/llk.md").read_text()
        kernel = self.kernel_from(manual.split("```cpp")[1].split("```")[0])
        tile = self.normal()[0]
        buffers = {"a": Buffer("bfloat16", input=tile), "b": Buffer("bfloat16", expect=tile)}
        self.check(Job([kernel], ["a.address", "b.address"], buffers))

    def test_unsupported_template_argument_does_not_compile(self) -> None:
        kernel = self.kernel_from(
            '#include "llk_math_matmul.h"\n'
            "void run_kernel(const uint32_t*) { _llk_math_matmul_init_<MathFidelity::LoFi, 3>(); }"
        )
        outcome = run(Job([kernel | {"cores": "trisc1"}], [], {}))
        self.assertEqual(outcome.status, BAD_INPUT)
        self.assertIn("throttling is not supported", outcome.printed)

    def test_all_five_cores_start(self) -> None:
        source = str(KERNELS / "startup.cpp")
        kernels = [
            {"source": source, "cores": [core], "defines": {"RESULT_ROW": row}}
            for row, core in enumerate(CORES)
        ]
        words = [7, 42, 130, 0xC000, 9, 0x01010101, 0x01010101, 0x0101]
        rows = Buffer("uint32", expect=np.array([words] * len(CORES)), layout="row_major")
        self.check(Job(kernels, ["rows.address", 6], {"rows": rows}))

    def test_any_thread_may_start_late(self) -> None:
        for thread in ("unpack", "math", "pack"):
            for dest in (NARROW, WIDE):
                tiles = Tiles(self.normal(), dest.format)
                options = {f"{thread}_delay": 4000}
                self.verify(Case("copy", tiles, tiles, dest=dest, options=options))

    def test_chain_of_operations(self) -> None:
        a, b, c = self.integers(5, 3)
        maxima = (a @ b).max(axis=1, keepdims=True)
        buffers = {
            "a": Buffer("bfloat16", input=a),
            "b": Buffer("bfp8_b", input=b),
            "c": Buffer("float16", input=c),
            "ones": Buffer("bfloat16", input=np.ones((32, 32))),
            "rows": Buffer("float32", expect=a @ b, layout="row_major"),
            "tiles": Buffer("float32", expect=a @ b),
            "maxima": Buffer("float16", expect=maxima),
            "sum": Buffer("float32", expect=maxima + c),
        }
        arguments = [f"{name}.address" for name in buffers]
        self.check(Job([{"source": str(KERNELS / "chain.cpp")}], arguments, buffers))

    def test_unsupported_arguments_stop_the_core(self) -> None:
        values = self.integers(7)
        bf16, fp32, bfp8 = Tiles(values), Tiles(values, "float32"), Tiles(values, "bfp8_b")
        cases: tuple[tuple[str, Tiles, Tiles, Dest, dict[str, int]], ...] = (
            ("slot beyond the section", bf16, bf16, WIDE, {"section_tiles": 5}),
            ("three faces", bf16, bf16, NARROW, {"face_rows": 1, "face_columns": 3}),
            ("32-bit data in 16-bit DEST", fp32, bf16, NARROW, {}),
            ("32-bit broadcast", fp32, fp32, WIDE, {"broadcast": COL}),
            ("32-bit transposition", fp32, fp32, WIDE, {"transpose_within_faces": 1}),
            ("unpacker conversion", Tiles(values, "bfloat16", "float16"), bf16, NARROW, {}),
            ("packer conversion", bf16, Tiles(values, "int32", "bfloat16"), WIDE, {}),
            ("tilizing BFP", bfp8, bf16, NARROW, {"tilize": 1}),
            ("untilizing to BFP", bf16, bfp8, NARROW, {"pack_method": UNTILIZE_EACH_TILE}),
            ("several BFP tiles", bf16, bfp8, NARROW, {"pack_method": WHOLE_SECTION}),
            ("ReLU mode", bf16, bf16, NARROW, {"relu": 4}),
        )
        for about, source, result, dest, options in cases:
            with self.subTest(about):
                outcome = run(Case("copy", source, result, dest=dest, options=options).job())
                self.assertEqual(outcome.status, HANG)
                self.assertIn("ebreak", outcome.printed)
