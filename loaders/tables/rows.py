"""A delimited text file or a spreadsheet as rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

from dendrograph.engine.errors import InputError
from dendrograph.loaders import text
from dendrograph.loaders.tables.limits import MAX_COLUMNS, MAX_TITLES, check_items, check_shape
from dendrograph.loaders.tables.workbooks import sheet_rows

JOINT = "\0"
_SEPARATORS = "\t;,|"
_SAMPLED_LINES = 30
_NUMBER = re.compile(r"\s*[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?\s*")
_MAYBE_GROUPED = re.compile(rb';[ "]*([-+]?[1-9]\d{0,2}\.\d{3})[ "]*(?:[;\r\n]|\Z)')
_SURELY_DECIMAL = re.compile(rb';[ "]*[-+]?(?:\d*[.,](?:\d\d?|\d{4,})\b|(?:0|\d{4,})?[.,]\d)')


class Origin(NamedTuple):
    """Where an input came from: its name in messages, and what a run records of it."""

    shown: str
    source: str
    stem: str
    checksum: str


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows that are not empty.

    Attributes
    ----------
    records
        Each row's cells, joined by `JOINT`: a string for each cell would take ten times the
        memory. Empty cells at the end of a row are left off.
    lines
        The line on which each row starts.
    lengths
        How many cells each row has as written, the empty ones included.
    """

    origin: Origin
    records: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    lengths: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.records)

    def cells(self, row: int) -> list[str]:
        return [cell.strip() for cell in self.records[row].split(JOINT)]

    def width(self, row: int) -> int:
        return self.records[row].count(JOINT) + 1

    def place(self, row: int) -> str:
        return f"{self.origin.shown}, line {self.lines[row]}"

    def after(self, rows: int) -> "Rows":
        return Rows(self.origin, self.records[rows:], self.lines[rows:], self.lengths[rows:])

    def without_margin(self) -> "Rows":
        """Leave out the empty columns on the left."""
        margin = min(len(record) - len(record.lstrip(JOINT)) for record in self.records)
        records = [record[margin:] for record in self.records]
        return Rows(self.origin, records, self.lines, [length - margin for length in self.lengths])


def read_rows(path: text.FilePath, sheet: str | None = None, *, are_items: bool = False) -> Rows:
    """Read a file. If its rows `are_items`, stop as soon as they are too many."""
    data = text.read_bytes(path)
    where = text.shown(path)
    rows = Rows(Origin(where, text.source_name(path), text.stem(path), text.checksum(data)))
    if is_workbook := data.startswith(b"PK\x03\x04"):
        numbered = _joined(sheet_rows(data, sheet, where))
    elif sheet is not None:
        raise InputError(f"{where} is not an xlsx workbook. Leave --sheet out.")
    elif JOINT in text.decoded(data, path):
        raise InputError(f"{where} holds NUL characters. Save it as UTF-8 text or as xlsx.")
    else:
        numbered = _delimited_rows(data, where)
    widest = 0
    for line, joined in numbered:
        if record := joined.replace("\xa0", " ").rstrip(JOINT + " \t"):
            rows.records.append(record)
            rows.lines.append(line)
            rows.lengths.append(joined.count(JOINT) + 1)
            widest = max(widest, rows.lengths[-1])
            if len(rows.lines) % 256 == 0:
                check_shape(len(rows), widest, where)
                if are_items and not rows.records[0].strip().isdecimal():  # PHYLIP rows wrap.
                    check_items(len(rows) - MAX_TITLES, where)
    check_shape(len(rows), widest, where)
    if not rows:
        raise InputError(f"{where} is empty. Give a table or a matrix.")
    if is_workbook:
        rows.lengths[:] = [widest] * len(rows)
    return rows.without_margin()


def _lines(data: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig")


def _joined(rows: Iterable[tuple[int, list[str]]]) -> Iterator[tuple[int, str]]:
    return ((line, JOINT.join(cells)) for line, cells in rows)


def _delimited_rows(data: bytes, where: str) -> Iterator[tuple[int, str]]:
    check_shape(max(data.count(b"\n"), data.count(b"\r")), 1, where)
    separator = _separator(filter(str.strip, _lines(data)))
    if separator == ";":
        _refuse_thousands_points(data, where)
    lines = enumerate((_tidied(line, separator, where) for line in _lines(data)), 1)
    for number, line in lines:
        if separator != " " and '"' not in line and " " not in line:  # Nothing for csv to do.
            yield number, line[:-1].replace(separator, JOINT)
            continue
        onwards = chain([line], (later for _, later in lines))
        reader = csv.reader(onwards, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield number, JOINT.join(next(reader))
        except csv.Error as error:
            raise InputError(
                f"{where}, line {number}: this row cannot be split into cells ({error}). Close its "
                'quotes, and write a quote inside quotes as "".'
            ) from None


def _tidied(line: str, separator: str, where: str) -> str:
    if separator == " ":
        line = line.replace("\t", " ")
    if len(line) > MAX_COLUMNS:
        check_shape(1, len(re.findall(f"[{separator}] *", line[: 40 * MAX_COLUMNS])), where)
    return "\n" if line.startswith("```") else line.strip(" \n") + "\n"


def _refuse_thousands_points(data: bytes, where: str) -> None:
    """Where semicolons part the cells, the decimal mark is often a comma and 1.234 is 1234."""
    if (found := _MAYBE_GROUPED.search(data)) and not _SURELY_DECIMAL.search(data):
        line, cell = data.count(b"\n", 0, found.start()) + 1, found[1].decode()
        raise InputError(
            f"{where}, line {line}: '{cell}' could be a decimal or {cell.replace('.', '')}, since "
            "every point has three digits after it. Write numbers with no marks between "
            f"thousands or, if these are decimals, write this one as {cell}0."
        )


def _separator(lines: Iterable[str]) -> str:
    """Of the marks that split most lines, return the one that sets most numbers apart.

    `csv.Sniffer` wants rows of equal length, which titles and triangular matrices lack.
    """
    sample = [re.sub('"[^"]*"', "x", line[:2000]) for line in islice(lines, _SAMPLED_LINES)]
    sample = [line.strip(" \n") for line in sample if not line.startswith("#")] or sample
    scores = {}
    for mark in _SEPARATORS:
        split = [line.split(mark) for line in sample if mark in line.rstrip()]
        if split and 2 * len(split) >= len(sample):
            numbers = sum(bool(_NUMBER.fullmatch(cell)) for row in split for cell in row[1:50])
            scores[mark] = (numbers, len(split))
    return max(scores, key=scores.__getitem__, default=" ")
