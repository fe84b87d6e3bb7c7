"""Finds the waits in the device library's source."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

WAITING_CALLS = (
    r"TTI?_(?:STALLWAIT|SEMWAIT|STREAMWAIT|ATGETM)",
    r"tensix_sync|mop_sync|drain_before_config|t6_mutex_acquire",
    r"(?:\w*_)?wait(?:_\w*)?|poll_l1|cb_reserve_back|tile_regs_acquire|acquire_dst",
    r"\w+_barrier|\w+_flushed",
    r"finish_stores|load_blocking|invalidate_(?:data|l1)_cache",
)
SCOPE = r"(?<![\w:.])(?:\w+(?:::|\.))*"
CALL = re.compile(rf"{SCOPE}(?:{'|'.join(WAITING_CALLS)})(?:<[^;()]*>)?\(")
PADDING = re.compile(r"\bTTI_(?:SFP|DMA)?NOP\b")
WAIT_WORD = re.compile(rf"{SCOPE}await_banks\(")
DRAINING_SIGNAL = re.compile(rf"{SCOPE}t6_semaphore_(?:post|get)(<[^;()]*>)\(")
LOOP = re.compile(r"\bwhile \(")
EMPTY_BODY = re.compile(r"\s*(?:continue;|;|\{\s*\})")
COMMENT_OR_DIRECTIVE = re.compile(r"//.*|/\*[\s\S]*?\*/|^#(?:.*\\\n)*.*", re.MULTILINE)


@dataclass(frozen=True)
class Wait:
    """An expression in a file, and what is left of it without its waiting."""

    file: Path  # Within llk/.
    line: int
    start: int
    end: int
    text: str
    without: str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"


def after_parenthesis(code: str, opening: int) -> int:
    depth = 0
    for index in range(opening, len(code)):
        depth += {"(": 1, ")": -1}.get(code[index], 0)
        if depth == 0:
            return index + 1
    raise ValueError("unbalanced parentheses")


def spans_in(code: str) -> Iterator[tuple[int, int, str]]:
    def before(match: re.Match[str]) -> str:
        return code[: match.start()].rstrip()

    def starts_statement(match: re.Match[str]) -> bool:
        return before(match).endswith((";", "{", "}", ")", ":", "?", "else", "(("))

    for match in filter(starts_statement, CALL.finditer(code)):
        yield match.start(), after_parenthesis(code, match.end() - 1), "void()"
    for match in filter(starts_statement, PADDING.finditer(code)):
        yield match.start(), match.end(), "void()"
    for match in WAIT_WORD.finditer(code):
        if before(match).endswith(("(", ",")):
            yield match.start(), after_parenthesis(code, match.end() - 1), "TT_OP_NOP"
    for match in DRAINING_SIGNAL.finditer(code):
        end = after_parenthesis(code, match.end() - 1)
        yield match.start(), end, code[match.start() : match.start(1)] + code[match.end(1) : end]
    for match in LOOP.finditer(code):
        end = after_parenthesis(code, match.end() - 1)
        if EMPTY_BODY.match(code, end):
            yield match.end(), end - 1, "false"


def waits_in(file: Path, source: str) -> list[Wait]:
    code = COMMENT_OR_DIRECTIVE.sub(lambda match: re.sub(r".", " ", match[0]), source)
    return [
        Wait(
            file,
            code.count("\n", 0, start) + 1,
            start,
            end,
            " ".join(code[start:end].split()),
            " ".join(without.split()),
        )
        for start, end, without in sorted(spans_in(code))
    ]


def find_waits(llk: Path) -> list[Wait]:
    files = sorted(path for pattern in ("*.h", "*.cpp") for path in llk.rglob(pattern))
    return [wait for file in files for wait in waits_in(file.relative_to(llk), file.read_text())]
