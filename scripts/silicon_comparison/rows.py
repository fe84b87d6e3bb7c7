"""Reading measurements of silicon: tables with one experiment a row, and NoC sweeps."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

CHIPS = ("blackhole", "wormhole")
TABLE_COLUMNS = {"id", "arch", "level", "workload", "conditions", "value", "unit_of_measure"}
SWEEP_VALUE = "latency (cycles)"
SWEEP_WORK = ("transaction size (bytes)", "number of transactions")
SWEEP_CORE = "risc-v processor"
SWEEP_COLUMNS = {*SWEEP_WORK, SWEEP_VALUE}
HOLD_OUT_EVERY = 3

Record = dict[str, str]


class InputError(Exception):
    """Something that the user gave cannot be used."""


@dataclass(frozen=True, eq=False)
class Row:
    id: str
    chip: str  # One of CHIPS, or whatever else the file says.
    level: str  # instruction, kernel, noc, op; or sweep for a row of a sweep file.
    workload: str  # Of a sweep: the file's name without its extension.
    conditions: str
    value: float
    unit: str
    source: str  # Rows of one source, chip and unit are variants that can be ranked.
    held_out: bool
    columns: Record  # The whole record, by column names in lower case.
    work: tuple[float, ...] = ()  # Of a sweep: SWEEP_WORK.

    def does_at_least(self, other: Row) -> bool:
        """Whether both are of one sweep and core, and this has as many and as long transfers."""
        return (
            self.level == other.level == "sweep"
            and (self.chip, self.source) == (other.chip, other.source)
            and self.columns.get(SWEEP_CORE) == other.columns.get(SWEEP_CORE)
            and all(own >= others for own, others in zip(self.work, other.work))
        )


def read_records(path: Path) -> Iterator[tuple[str, Record]]:
    """Each line that is not blank, and its place as FILE:LINE."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        reader = csv.reader(file)
        names: list[str] = []
        try:
            for line in reader:
                cells = [cell.strip() for cell in line]
                place = f"{path}:{reader.line_num}"
                if not any(cells):
                    continue
                if not names:
                    names = [cell.lower() for cell in cells]
                elif len(cells) != len(names):
                    raise InputError(f"{place}: {len(cells)} cells under {len(names)} headings")
                else:
                    yield place, dict(zip(names, cells))
        except csv.Error as error:
            raise InputError(f"{path}:{reader.line_num}: {error}") from error


def positive_number(text: str, place: str) -> float:
    """A leading ~ marks a figure that its source gives only roughly."""
    try:
        value = float(text.removeprefix("~"))
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise InputError(f"{place}: '{text}' is not a positive number")
    return value


def chip_named_in(text: str) -> str:
    return next((chip for chip in CHIPS if chip in text.lower()), text)


def table_row(record: Record, place: str) -> Row:
    number = re.search(r"\d+", record["id"])
    return Row(
        id=record["id"],
        chip=chip_named_in(record["arch"]),
        level=record["level"].lower(),
        workload=record["workload"],
        conditions=record["conditions"],
        value=positive_number(record["value"], place),
        unit=record["unit_of_measure"].lower(),
        source=record.get("source", ""),
        held_out=number is not None and int(number[0]) % HOLD_OUT_EVERY == 0,
        columns=record,
    )


def sweep_row(record: Record, place: str, path: Path, number: int) -> Row:
    chip = chip_named_in(record.get("architecture") or path.resolve().parent.name)
    if chip not in CHIPS:
        raise InputError(f"{place}: a sweep needs an Architecture column, or a folder named for it")
    return Row(
        id=f"{path.stem}:{number}",
        chip=chip,
        level="sweep",
        workload=path.stem,
        conditions=f"{record['number of transactions']} x {record['transaction size (bytes)']} B",
        value=positive_number(record[SWEEP_VALUE], place),
        unit="cycles",
        source=path.stem,
        held_out=number % HOLD_OUT_EVERY == 0,
        columns=record,
        work=tuple(positive_number(record[key], place) for key in SWEEP_WORK),
    )


def read_file(path: Path) -> Iterator[Row]:
    """Nothing, if it has other columns."""
    for number, (place, record) in enumerate(read_records(path), 1):
        if TABLE_COLUMNS <= record.keys():
            yield table_row(record, place)
        elif SWEEP_COLUMNS <= record.keys():
            yield sweep_row(record, place, path, number)
        else:
            return


def read_measurements(path: Path) -> list[Row]:
    """Those of a file, or of every CSV file under a folder."""
    files = sorted(path.rglob("*.[cC][sS][vV]")) if path.is_dir() else [path]
    rows = [row for file in files for row in read_file(file)]
    if not rows:
        raise InputError(
            f"{path}: no measurements. A table has the columns {', '.join(sorted(TABLE_COLUMNS))};"
            f" a sweep has {', '.join(sorted(SWEEP_COLUMNS))}"
        )
    return rows


def read_predictions(path: Path, rows: list[Row]) -> dict[Row, float]:
    """Predictions made elsewhere, for those of the rows that they name."""
    by_id = {}
    for place, record in read_records(path):
        if not {"id", "predicted"} <= record.keys():
            raise InputError(f"{path}: predictions need the columns id and predicted")
        by_id[record["id"]] = positive_number(record["predicted"], place)
    return {row: by_id[row.id] for row in rows if row.id in by_id}
