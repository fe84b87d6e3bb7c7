"""Runs clang-tidy on every translation unit of a build, skipping what has passed before."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tensim" / "tidy"


class Unit(NamedTuple):
    source: Path
    flags: list[str]


def units_of(build: Path) -> list[Unit]:
    units: dict[str, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        if source.is_relative_to(build) and not {"joined", "Unity"} & set(source.parts):
            continue  # Generated.
        words = shlex.split(entry["command"])
        # A source that is built for both chips is checked once.
        units.setdefault(source.read_text(), Unit(source, words[1 : words.index("-o")]))
    return list(units.values())


@cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def key_of(unit: Unit, tool_version: str) -> str:
    rule = subprocess.check_output(["g++", "-M", *unit.flags, unit.source], text=True)
    inputs = sorted({Path(word) for word in shlex.split(rule.replace("\\\n", " "))[1:]} | {CONFIG})
    text = repr((tool_version, unit, [digest_of(file) for file in inputs]))
    return hashlib.sha256(text.replace(str(ROOT), "").encode()).hexdigest()


def check(unit: Unit, tool_version: str) -> bool:
    stamp = PASSED / key_of(unit, tool_version)
    if stamp.exists():
        return True
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", str(unit.source), "--"]
    command += [*unit.flags, "-Wno-unknown-warning-option"]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    units = units_of(Path(sys.argv[1]).resolve())
    version = subprocess.check_output(["clang-tidy", "--version"], text=True).strip().split("\n")[0]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: check(unit, version), units))
    print(f"clang-tidy: {results.count(True)} of {len(results)} translation units are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
