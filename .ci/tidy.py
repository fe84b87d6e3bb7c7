"""Runs clang-tidy on every C++ source of a build, skipping what has passed before.

Nearly all of clang-tidy's time goes to system headers, so the sources of a folder are checked as
one translation unit. A group that fails is checked again file by file, which settles whether it
failed only because two files use the same private name.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "tensim" / "tidy"


class Group(NamedTuple):
    sources: list[Path]
    flags: list[str]


def groups_of(build: Path) -> list[Group]:
    groups: dict[tuple[Path, tuple[str, ...]], set[Path]] = defaultdict(set)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        words = shlex.split(entry["command"])
        flags = tuple(words[1 : words.index("-o")])
        if source.parent.name == "Unity":
            for member in re.findall(r'#include "(.*)"', source.read_text()):
                groups[source, flags].add(Path(member))
        if source.is_relative_to(build):
            continue
        # Such a source includes itself once for each instruction set.
        alone = "HWY_TARGET_INCLUDE" in source.read_text()
        groups[source if alone else source.parent, flags].add(source)
    found = [Group(sorted(sources), list(flags)) for (_, flags), sources in groups.items()]
    return sorted(found, key=lambda group: -len(group.sources))


@cache
def digest_of(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def key_of(group: Group, tool_version: str) -> str:
    rules = subprocess.check_output(["g++", "-M", *group.flags, *group.sources], text=True)
    words = shlex.split(rules.replace("\\\n", " "))
    inputs = sorted({Path(word) for word in words if not word.endswith(":")} | {CONFIG})
    text = repr((tool_version, group, [digest_of(file) for file in inputs]))
    return hashlib.sha256(text.replace(str(ROOT), "").encode()).hexdigest()


def complaints_about(source: Path, flags: list[str]) -> str:
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", str(source), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True)
    return "" if result.returncode == 0 else result.stdout + result.stderr


def passes_together(group: Group) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        for source in group.sources:
            print(f'#include "{source}"  // NOLINT(bugprone-suspicious-include)', file=joined)
        joined.flush()
        return not complaints_about(Path(joined.name), group.flags)


def check(group: Group, tool_version: str) -> bool:
    stamp = PASSED / key_of(group, tool_version)
    if stamp.exists():
        return True
    if len(group.sources) == 1 or not passes_together(group):
        if complaints := "".join(complaints_about(file, group.flags) for file in group.sources):
            print(complaints, flush=True)
            return False
    stamp.touch()
    return True


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    groups = groups_of(Path(sys.argv[1]).resolve())
    version = subprocess.check_output(["clang-tidy", "--version"], text=True).strip().split("\n")[0]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda group: check(group, version), groups))
    print(f"clang-tidy: {results.count(True)} of {len(results)} groups of sources are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
