"""Cells as numbers."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from dendrograph.engine.arrays import Bools, Floats
from dendrograph.loaders.tables.rows import JOINT

_WORDS = dict.fromkeys(("", "na", "n/a", "#n/a", "<na>", "null", "?"), math.nan)
_WORDS |= {"true": 1.0, "false": 0.0}
_MAY_BE_NUMBER = re.compile(rf"\n(?:[^a-z]|inf|nan|(?:{'|'.join(map(re.escape, _WORDS))})\s)")
_CELLS_AT_ONCE = 20_000
_SWAPPED_MARKS = str.maketrans(",.", ".,")
_WITH_MARK = re.compile(rf"{JOINT}[-+−]?(\d+)([.,])(\d+)(?:[eE][-+]?\d+)? *(?={JOINT}|\Z)")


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
    if not _MAY_BE_NUMBER.search("\n".join(["", *cells, ""]).lower()):  # As in a column of labels.
        return np.full(len(cells), np.nan), np.ones(len(cells), np.bool_)
    known = {cell: number(cell) for cell in set(cells)}
    values = [known[cell] for cell in cells]
    return np.array(values, np.float64), np.array([value is None for value in values], np.bool_)


def number_grid(records: Sequence[str], width: int) -> tuple[Floats, Bools]:
    """Return `numbers` for rows of joined cells, padded to `width` with missing values."""
    values = np.full((len(records), width), np.nan)
    is_text = np.zeros(values.shape, np.bool_)
    swap = _has_decimal_commas(records)
    size = 1 + _CELLS_AT_ONCE // width
    for start in range(0, len(records), size):
        block = records[start : start + size]
        parts = [(r.translate(_SWAPPED_MARKS) if swap else r).partition(JOINT) for r in block]
        rows = slice(start, start + len(block))
        values[rows, 0], is_text[rows, 0] = numbers([first for first, _, _ in parts])
        _fill([rest for _, _, rest in parts], values[rows, 1:], is_text[rows, 1:])
    return values, is_text


def _fill(records: list[str], values: Floats, is_text: Bools) -> None:
    """Read rows of plain numbers all at once, and any others cell by cell."""
    with suppress(ValueError):
        if all(records):
            plain = np.loadtxt(records, delimiter=JOINT, comments=None, ndmin=2)
            if len(plain) == len(records):
                values[:, : plain.shape[1]] = plain
                return
    for row, record in enumerate(records):
        cells = record.split(JOINT) if record else []
        try:
            if "_" in record:
                raise ValueError
            values[row, : len(cells)] = cells
        except ValueError:
            values[row, : len(cells)], is_text[row, : len(cells)] = numbers(cells)


def _has_decimal_commas(records: Sequence[str]) -> bool:
    """Tell whether most marks are commas, and some comma cannot be there to group thousands."""
    with_commas = [record for record in records if record.find(",", record.find(JOINT)) > 0]
    if not with_commas:
        return False
    commas = [parts for parts in _marked(with_commas) if parts[1] == ","]
    return len(commas) > sum(parts[1] == "." for parts in _marked(records)) and any(
        len(part) != 3 or len(whole) > 3 or whole.startswith("0") for whole, _, part in commas
    )


def _marked(records: Sequence[str]) -> list[tuple[str, str, str]]:
    return [parts for record in records[:200] for parts in _WITH_MARK.findall(record[:5000])]
