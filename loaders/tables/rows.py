"""A delimited text file or a spreadsheet as rows of cells."""

import codecs
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from operator import call
from typing import Any, NamedTuple

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.errors import InputError
from dendrograph.loaders import text
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.tables.limits import MAX_ITEMS, MAX_TITLES, check_items, check_shape
from dendrograph.loaders.tables.splitting import JOINT, QuoteError, Split, line_count, split
from dendrograph.loaders.tables.workbooks import sheet_rows

_SEPARATORS = "\t;,|"
_ALONE_BYTES = 2_000_000  # Less does not repay a second thread for the checksum.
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
    """The rows of a file that are not empty."""

    origin: Origin
    split: Split

    def __len__(self) -> int:
        return self.split.starts.size

    @property
    def widths(self) -> Ints:
        """How many cells each row has, without the empty ones at its end."""
        return self.split.widths

    @property
    def lengths(self) -> Ints:
        """How many cells each row has as written."""
        return self.split.lengths

    def record(self, row: int) -> str:
        return self.split.record(row)

    def cells(self, row: int) -> list[str]:
        return [cell.strip() for cell in self.record(row).split(JOINT)]

    def labels(self) -> list[str]:
        """Return the first cell of each row."""
        return self.split.texts(np.ones((1, 1), np.bool_))

    def place(self, row: int) -> str:
        return f"{self.origin.shown}, line {self.split.lines[row]}"

    def after(self, rows: int) -> "Rows":
        return Rows(self.origin, self.split.part(slice(rows, None)))

    def without_margin(self) -> "Rows":
        """Leave out the empty columns on the left."""
        data, starts, ends, widths, lines, lengths = self.split
        margin = 0
        while not data[starts + margin].any():
            margin += 1
        moved = Split(data, starts + margin, ends, widths - margin, lines, lengths - margin)
        return Rows(self.origin, moved)


def read_rows(path: text.FilePath, sheet: str | None = None, *, are_items: bool = False) -> Rows:
    """Read a file. If its rows `are_items`, refuse too many before their cells are read."""
    data = text.read_bytes(path)
    where = text.shown(path)
    if data.startswith(b"PK\x03\x04"):
        splitting = partial(_workbook_rows, data, sheet, where)
    elif sheet is not None:
        raise InputError(f"{where} is not an xlsx workbook. Leave --sheet out.")
    else:
        splitting = partial(_delimited_rows, data, path)
    steps: list[Callable[[], Any]] = [splitting, partial(text.checksum, data)]
    at_once = len(data) > _ALONE_BYTES
    found, content = run_jobs(call, steps, "Reading") if at_once else map(call, steps)
    rows = Rows(Origin(where, text.source_name(path), text.stem(path), content), found)
    if not rows:
        raise InputError(f"{where} is empty. Give a table or a matrix.")
    check_shape(len(rows), int(rows.lengths.max()), where)
    may_wrap = rows.record(0).strip().isdecimal()  # As the rows of a PHYLIP matrix do.
    if are_items and len(rows) > MAX_ITEMS and not may_wrap:
        check_items(len(rows) - MAX_TITLES, where)
    return rows.without_margin()


def _workbook_rows(data: bytes, sheet: str | None, where: str) -> Split:
    records, widest = {}, 0
    for line, cells in sheet_rows(data, sheet, where):
        if record := JOINT.join(cells).replace("\xa0", " ").rstrip(JOINT + " \t"):
            records[line], widest = record, max(widest, len(cells))
            check_shape(len(records), widest, where)
    lines, lengths = np.array(list(records), np.int64), np.full(len(records), widest)
    return Split.of(list(records.values()))._replace(lines=lines, lengths=lengths)


def _delimited_rows(data: bytes, path: text.FilePath) -> Split:
    where = text.shown(path)
    if not data.isascii():
        text.decoded(data, path)  # Refuses what is not UTF-8.
    if JOINT.encode() in data:
        raise InputError(f"{where} holds NUL characters. Save it as UTF-8 text or as xlsx.")
    body = np.frombuffer(data, np.uint8)[len(codecs.BOM_UTF8) * data.startswith(codecs.BOM_UTF8) :]
    check_shape(lines := line_count(body), 1, where)
    separator = _separator(filter(str.strip, io.TextIOWrapper(io.BytesIO(data), "utf-8-sig")))
    if separator == ";":
        _refuse_thousands_points(data, where)
    try:
        return split(body, separator, lines)
    except QuoteError as error:
        raise InputError(
            f"{where}, line {error.args[0]}: this row cannot be split into cells. Close its "
            'quotes, and write a quote inside quotes as "".'
        ) from None


def _refuse_thousands_points(data: bytes, where: str) -> None:
    """Where semicolons part the cells, the decimal mark is often a comma and 1.234 is 1234."""
    if b"." in data and not _SURELY_DECIMAL.search(data) and (found := _MAYBE_GROUPED.search(data)):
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
