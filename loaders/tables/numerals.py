"""Cells as numbers."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from dendrograph.engine.arrays import Bools, Bytes, Floats
from dendrograph.engine.compiled import hot_step, index, workspace_kernel
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.numbers import COMMA, POINT, read_number
from dendrograph.loaders.tables.splitting import JOINT, Split

_WORDS = dict.fromkeys(("", "na", "n/a", "#n/a", "<na>", "null", "?"), math.nan)
_WORDS |= {"true": 1.0, "false": 0.0}
_CELLS_A_JOB = 200_000
_SAMPLED_ROWS = 200
_SWAPPED_MARKS = str.maketrans(",.", ".,")
_WITH_MARK = re.compile(rf"{JOINT}[-+−]?(\d+)([.,])(\d+)(?:[eE][-+]?\d+)? *(?={JOINT}|\Z)")
_SPACE = ord(" ")

# A cell is surely text if it has a sign that no number or word has, or a digit and a word's letter.
_DIGIT, _LETTER = 1, 2
_SIGNS = np.zeros(256, np.uint8)
_SIGNS[_SPACE + 1 : 127] = _DIGIT | _LETTER
_SIGNS[list("".join([*_WORDS, "infinity"]).encode())] = _LETTER
_SIGNS[ord("A") : ord("Z") + 1] = _SIGNS[ord("a") : ord("z") + 1]
_SIGNS[list(b"0123456789")], _SIGNS[list(b"+-.,eE")] = _DIGIT, 0


def number(cell: str) -> float | None:
    """Return a cell's value: NaN if it is missing, and None if it is text."""
    if "_" in cell:  # Python would read 1_2 as 12.
        return None
    try:
        return float(cell.replace("−", "-"))
    except ValueError:
        return _WORDS.get(cell.strip().lower())


def is_number(cell: str) -> bool:
    """Tell whether a cell is written as a number, with either decimal mark."""
    return number(cell.replace(",", ".")) is not None and any(map(str.isdigit, cell))


def numbers(cells: Sequence[str]) -> tuple[Floats, Bools]:
    """Return the values of cells, with NaN for missing ones and text, and which are text."""
    record = JOINT.join(cells)
    if record.count(JOINT) >= len(cells):  # A DataFrame's text can hold anything.
        record = JOINT.join(cell.replace(JOINT, "_") for cell in cells)
    values, is_text = _grid(Split.of([record]), len(cells), POINT)
    return values[0], is_text[0]


def number_grid(rows: Split, width: int) -> tuple[Floats, Bools]:
    """Return `numbers` for rows of at most `width` cells, padded with missing values."""
    return _grid(rows, width, COMMA if _has_decimal_commas(rows) else POINT)


def _grid(rows: Split, width: int, mark: int) -> tuple[Floats, Bools]:
    """A kernel reads plain numbers and plain text, and `number` all that it is unsure of."""
    values = np.empty((rows.starts.size, width))
    is_text, unsure = np.zeros((2, *values.shape), np.bool_)
    size = 1 + _CELLS_A_JOB // max(width, 1)

    def read(first: int) -> int:
        part = slice(first, first + size)
        return _read_cells(rows.part(part), mark, values[part], is_text[part], unsure[part])

    if any(run_jobs(read, range(0, len(values), size), "Reading numbers")):
        cells = rows.texts(unsure)
        marks = _SWAPPED_MARKS if mark == COMMA else {}
        known = {cell: number(cell.translate(marks)) for cell in set(cells)}
        found = [known[cell] for cell in cells]
        values[unsure] = np.array(found, np.float64)
        is_text[unsure] = [value is None for value in found]
    return values, is_text


@workspace_kernel
def _read_cells(rows: Split, mark: int, values: Floats, is_text: Bools, unsure: Bools) -> int:
    """Return how many cells are `unsure`."""
    data, count = rows.data, 0
    for row in range(len(values)):
        place, width = rows.starts[row], min(rows.widths[row], values.shape[1])
        for column in range(width):
            value, end, sure = read_number(data, place, mark)
            while data[index(end)] == _SPACE:
                end += 1
            if data[index(end)] or not (sure or value != value):
                value, (signs, end) = np.nan, _signs(data, place)
                is_text[row, column] = signs == _DIGIT | _LETTER
                unsure[row, column] = signs != _DIGIT | _LETTER
                count += unsure[row, column]
            values[row, column], place = value, end + 1
        for column in range(width, values.shape[1]):
            values[row, column] = np.nan
    return count


@hot_step
def _signs(data: Bytes, place: int) -> tuple[int, int]:
    """Return the kinds of sign in a cell, and where it ends."""
    signs = 0
    while data[index(place)]:
        signs, place = signs | _SIGNS[data[index(place)]], place + 1
    return signs, place


@workspace_kernel
def _find_commas(rows: Split, has_comma: Bools) -> None:
    """Mark the rows that have a comma past their first cell."""
    for row in range(has_comma.size):
        rest, found = rows.data[_signs(rows.data, rows.starts[row])[1] : rows.ends[row]], False
        for place in range(rest.size):
            found |= rest[place] == COMMA
        has_comma[row] = found


def _has_decimal_commas(rows: Split) -> bool:
    """Tell whether most marks are commas, and some comma cannot be there to group thousands."""
    has_comma = np.empty(rows.starts.size, np.bool_)
    _find_commas(rows, has_comma)
    if not has_comma.any():
        return False
    points = sum(1 for _ in _marked(rows, range(has_comma.size), "."))
    commas = partial(_marked, rows, np.flatnonzero(has_comma), ",")
    return any(islice(commas(), points, None)) and any(
        len(part) != 3 or len(whole) > 3 or whole.startswith("0") for whole, _, part in commas()
    )


def _marked(rows: Split, chosen: Iterable[int], mark: str) -> Iterator[tuple[str, ...]]:
    """Yield the parts of the numbers that have `mark`, in the first of the `chosen` rows."""
    for record in map(rows.record, islice(chosen, _SAMPLED_ROWS)):
        if mark in record:
            found = _WITH_MARK.finditer(record[:5000])
            yield from (number.groups() for number in found if number[2] == mark)
