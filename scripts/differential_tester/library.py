"""Runs programs on one library, in child processes that it is free to end."""

import ctypes
import functools
import os
import pickle
import signal
import struct
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from .chips import ALL_IN_RESET, CHIPS, SOFT_RESET, Chip
from .device import Device
from .program import DONE_FLAGS, Program

Item = TypeVar("Item")

_POLL_CLOCKS = 256
_MAX_CLOCKS = 50_000
_MAX_SECONDS = 120


class UnusableLibrary(Exception):
    pass


class Outcome(NamedTuple):
    """The contents of a program's result regions, or why there are none."""

    regions: tuple[bytes, ...] = ()
    refusal: str = ""
    hung: bool = False


def _run_together(device: Device, programs: Sequence[Program]) -> list[Outcome]:
    for program in programs:
        for write in program.writes:
            device.write(*write)
        device.write(program.tile, SOFT_RESET, struct.pack("<I", program.soft_reset_to_run))
    running = list(programs)
    for _ in range(_MAX_CLOCKS // _POLL_CLOCKS):
        device.clock(_POLL_CLOCKS)
        for program in tuple(running):
            flags = program.flags_when_done
            if device.read(program.tile, DONE_FLAGS, len(flags)) == flags:
                # A core that spins at its end would cost time.
                device.write(program.tile, SOFT_RESET, struct.pack("<I", ALL_IN_RESET))
                running.remove(program)
        if not running:
            break
    return [
        Outcome(hung=True) if program in running
        else Outcome(tuple(device.read(*region[1:]) for region in program.results))
        for program in programs
    ]


def _run_in_turn(device: Device, programs: Sequence[Program]) -> Iterator[Outcome]:
    for program in programs:
        yield from _run_together(device, [program])


@functools.cache
def _load(path: str) -> ctypes.CDLL:
    try:
        return ctypes.CDLL(os.path.abspath(path))
    except OSError as error:
        raise UnusableLibrary(str(error)) from error


@dataclass(frozen=True)
class Library:
    path: str
    options: str | None = None  # For TENSIM_OPTIONS.

    def chip(self) -> Chip:
        names, ending = self.in_child(lambda device: [device.chip.name])
        if not names:
            raise UnusableLibrary(f"{self.path} does not open a chip: {ending}")
        return CHIPS[names[0]]

    def run(self, programs: Sequence[Program]) -> list[Outcome]:
        """Runs programs that have a tile each: at once, or in turn if one ends the process."""
        outcomes, _ = self.in_child(lambda device: _run_together(device, programs))
        while rest := programs[len(outcomes):]:
            finished, ending = self.in_child(lambda device: _run_in_turn(device, rest))
            outcomes += finished
            if len(finished) < len(rest):
                outcomes.append(Outcome(refusal=ending))
        return outcomes

    def in_child(self, work: Callable[[Device], Iterable[Item]]) -> tuple[list[Item], str]:
        """What `work` produced on a new chip before the process ended, and its last words."""
        library = _load(self.path)
        sys.stdout.flush()
        with open(os.memfd_create("items"), "w+b") as items, \
                open(os.memfd_create("log"), "w+", errors="replace") as log:
            if (child := os.fork()) == 0:
                try:
                    self._prepare_child(log.fileno())
                    device = Device(library)
                    for item in work(device):
                        pickle.dump(item, items)
                        items.flush()
                    device.close()
                except Exception:
                    traceback.print_exc()
                finally:
                    os._exit(0)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            size = items.seek(0, os.SEEK_END)
            items.seek(0)
            produced = []
            while items.tell() < size:
                produced.append(pickle.load(items))
            log.seek(0)
            last_line = log.read().strip().rpartition("\n")[2]
            return produced, f"{last_line} (exit status {status})"

    def _prepare_child(self, log: int) -> None:
        os.dup2(log, 1)
        os.dup2(log, 2)
        signal.alarm(_MAX_SECONDS)
        if self.options is not None:
            os.environ["TENSIM_OPTIONS"] = self.options
