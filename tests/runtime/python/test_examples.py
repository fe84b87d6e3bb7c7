import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import tensim

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(tensim.__file__).parents[2]


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_transformer_blocks_async_on_and_async_off(chip, tmp_path):
    """With no compiler on the path."""
    script = [sys.executable, ROOT / "examples/runtime/transformer_blocks.py", "--chip", chip]
    bare = os.environ | {"PATH": str(tmp_path)}
    printed = output_of(*script, env=bare)
    assert output_of(*script, "--async", "--profile", tmp_path, env=bare) == printed
    operations = re.findall(r"(\w+) +[\d,]+ cycles on +(\d+) cores", printed)
    assert [name for name, _ in operations[:4]] == ["matmul", "add", "gelu", "matmul"]
    assert max(int(cores) for _, cores in operations) == {"blackhole": 140, "wormhole": 80}[chip]
    assert len((tmp_path / "ops_perf_results.csv").read_text().splitlines()) == len(operations) + 1


def test_custom_operation_async_on():
    printed = output_of(BUILD / "examples/custom_operation")
    assert re.fullmatch(r"cubes: 1 8 27 -64 125 0.125\ncycles: (\d+), predicted \1\n", printed)


def test_the_dispatch_benchmark_async_on_and_async_off():
    header, *rows = output_of(
        sys.executable, ROOT / "benchmarks/dispatch.py", "--count", "1"
    ).splitlines()
    assert header.startswith("op,mode,count,python min dispatch time (ms),")
    assert len(rows) == 19 * 2 * 2
    assert all(float(time) > 0 for row in rows for time in row.split(",")[3:])


def test_the_stubs_describe_the_module(tmp_path):
    stubs = {}
    source = (BUILD / "python/tensim/__init__.pyi").read_text()
    exec("from __future__ import annotations\n" + source, stubs)
    for name, thing in vars(tensim).items():
        if name.startswith("_"):
            continue
        assert name in stubs or name in stubs["__annotations__"], name
        if inspect.isclass(thing):
            described = set(dir(stubs[name])).union(
                *map(inspect.get_annotations, stubs[name].mro())
            )
            assert {member for member in vars(thing) if member[0] != "_"} <= described, name
        elif inspect.isbuiltin(thing):
            parameters = list(inspect.signature(stubs[name]).parameters)
            if name == "matmul":
                assert parameters.pop() == "compute_kernel_config"
            if thing.__text_signature__:
                assert parameters == list(inspect.signature(thing).parameters), name
            elif "args" not in parameters:
                assert parameters == re.findall(
                    r"(?:\(|, )(\w+): ", thing.__doc__.splitlines()[0]
                ), name
