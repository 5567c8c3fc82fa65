"""Finding the header among the first rows of a file."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical
from dendrograph.loaders.tables.numerals import is_number, number
from dendrograph.loaders.tables.rows import JOINT, Rows

_RUN_OF_NAMES = 8  # This many consecutive integers are years or bit numbers, not measurements.


def name_key(name: str) -> str:
    """Return what is left of a name whatever its case and punctuation, and R's X before a digit."""
    return re.sub(r"^x(?=\d)|[\W_]+", "", canonical(name).casefold())


def names_agree(first: Sequence[str], second: Sequence[str]) -> bool:
    """Tell whether two lists name the same things, as the two sides of a matrix do."""
    return len(first) == len(second) and set(map(name_key, first)) == set(map(name_key, second))


def title_rows(rows: Rows) -> int:
    """Return how many rows stand above the table: titles, comments and names of column groups."""
    width = max(map(rows.width, range(len(rows) // 2, len(rows))))
    for row in range(len(rows) - 1):
        cells = rows.cells(row)
        filled = sum(map(bool, cells))
        lone = len(cells) == 1 and width > 1 + (rows.lengths[row] == 1 and _is_r_header(rows, row))
        # A header names every column but perhaps the first, and no second header follows it.
        partial = filled < width - 1 or cells[0].startswith("#") or len(cells) < width
        if not (lone or (partial and not _has_numbers(cells) and _may_be_header(rows, row + 1))):
            return row
    return len(rows) - 1


def has_header(rows: Rows) -> bool:
    """Tell whether the first row names the columns. Where it could be an item too, ask."""
    first = rows.cells(0)
    names = first[1:] or first
    if not first[0] or _names_the_rows(rows):
        return True
    if all(is_number(name) or number(name) is not None for name in names) and any(
        is_number(name) or name.lower() in ("true", "false") for name in names
    ):
        if len(set(names)) < len(names) or re.fullmatch("[01]{8,}", names[0]):
            return False
        if len(names) >= _RUN_OF_NAMES and _count_up(names):
            return True
    elif not _recurs(rows):
        return True
    square = ", or --distances if this is a matrix" * (len(rows) in (len(names), len(first)))
    raise InputError(
        f"{rows.place(0)}: the first row ({', '.join(first[:4])[:80]}) could hold column names or "
        f"an item. Add --header or --no-header{square}."
    )


def is_matrix_header(rows: Rows) -> bool:
    """Tell whether the first row of a matrix or of a list of pairs holds names."""
    first = rows.cells(0)
    if not first[0] or _names_the_rows(rows):
        return True
    return len(first) > 1 and not is_number(first[-1]) and number(first[-1]) is None


def _names_the_rows(rows: Rows) -> bool:
    first = rows.cells(0)
    if len(first) not in (len(rows) - 1, len(rows)) or len(rows) < 3:
        return False
    labels = [record.partition(JOINT)[0] for record in rows.records[1:]]
    return names_agree(first[-len(labels) :], labels)


def _has_numbers(cells: Sequence[str]) -> bool:
    return sum(map(is_number, cells[1:])) > (len(cells) < 3 or cells[0].startswith("#")) * len(
        cells
    )


def _may_be_header(rows: Rows, row: int) -> bool:
    """Tell whether a row is free of numbers, in a table that is not, or is itself a title."""
    cells = rows.cells(row)
    if not cells[0] or cells[0].startswith("#") or len(cells) == 1:
        return True
    above = rows.cells(row - 1)
    far_shorter = len(above) < len(cells) - 1 or above[0].startswith("# ")
    numeric = any(map(is_number, rows.cells(len(rows) - 1)[1:]))
    return not any(map(is_number, cells[1:])) and (numeric or far_shorter)


def _is_r_header(rows: Rows, row: int) -> bool:
    """R writes no name above the labels, so the header of one column is a lone cell."""
    below = rows.cells(row + 1)
    return len(below) == 2 and is_number(below[1]) and not rows.records[row].startswith("#")


def _count_up(names: Sequence[str]) -> bool:
    return all(name.isdecimal() and len(name) < 10 for name in names) and all(
        int(after) == int(before) + 1 for before, after in pairwise(names)
    )


def _recurs(rows: Rows) -> bool:
    """Tell whether each cell of the first row, its label aside, is found again in its column."""
    unseen = dict(enumerate(rows.cells(0)[1:], 1))
    if not unseen:
        return False
    for row in range(1, min(len(rows), 100)):
        cells = rows.cells(row)
        if cells == rows.cells(0):
            continue
        unseen = {k: name for k, name in unseen.items() if cells[k : k + 1] != [name]}
    return not unseen
