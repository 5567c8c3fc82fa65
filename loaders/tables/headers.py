"""Finding the header among the first rows of a file."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical
from dendrograph.loaders.tables.limits import MAX_TITLES
from dendrograph.loaders.tables.numerals import is_number, number
from dendrograph.loaders.tables.rows import JOINT, Rows

_RUN_OF_NAMES = 8  # This many consecutive integers are years or bit numbers, not measurements.
_YEARS = range(1800, 2101)


def name_key(name: str) -> str:
    """Return what is left of a name whatever its case and punctuation, and R's X before a digit."""
    return re.sub(r"^x(?=\d)|[\W_]+", "", canonical(name).casefold())


def names_agree(first: Sequence[str], second: Sequence[str]) -> bool:
    """Tell whether two lists name the same things, as the two sides of a matrix do."""
    return len(first) == len(second) and set(map(name_key, first)) == set(map(name_key, second))


def title_rows(rows: Rows) -> int:
    """Return how many rows stand above the table: titles, comments and names of column groups."""
    lower_half = range(len(rows) // 2, len(rows))
    width = max(map(rows.width, lower_half))
    longest = max(rows.lengths[row] for row in lower_half)
    for row in range(min(len(rows) - 1, MAX_TITLES)):
        cells = rows.cells(row)
        if cells[0].startswith("#") and (_is_wordy(rows, row + 1) or _is_comment(rows, row)):
            continue
        # A header names every column but perhaps the first, for which R writes no cell at all.
        as_r = rows.lengths[row] == len(cells) == width - 1 and not _is_wordy(rows, row + 1)
        if as_r or (width <= len(cells) <= longest and cells.count("") <= len(cells) - width + 1):
            if _is_wordy(rows, row) or not cells[0]:
                return row
            break
    row = 0
    while row < len(rows) - 1 and (rows.width(row) == 1 < width or _is_comment(rows, row)):
        row += 1
    return row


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
        if (len(names) >= _RUN_OF_NAMES and _count_up(names)) or _are_years(rows):
            return True
    elif not (_recurs(rows) or _is_like_next(rows)) or _are_years(rows):
        return True
    raise InputError(
        f"{rows.place(0)}: the first row ({', '.join(first[:4])[:80]}) could hold column names or "
        "an item. Add --header or --no-header, or --distances if this is a matrix."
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


def _is_wordy(rows: Rows, row: int) -> bool:
    cells = rows.cells(row)
    names = cells[1:] or cells
    return not any(map(is_number, names)) and any(number(name) is None for name in names)


def _is_comment(rows: Rows, row: int) -> bool:
    """`#1` may be a label and `#OTU ID` a header, so a comment must not fit the table."""
    return (
        rows.records[row].startswith("#")
        and rows.lengths[row] != rows.lengths[-1]
        and (rows.lengths[row] != rows.lengths[row + 1] or rows.records[row + 1].startswith("#"))
    )


def _count_up(names: Sequence[str]) -> bool:
    return all(name.isdecimal() and len(name) < 10 for name in names) and all(
        int(after) == int(before) + 1 for before, after in pairwise(names)
    )


def _are_years(rows: Rows) -> bool:
    """Tell whether the first row's numbers are three or more years, and the next row has none."""
    first, second = (
        [number(cell) for cell in rows.cells(row)[1:] if is_number(cell)]
        for row in (0, min(1, len(rows) - 1))
    )
    distinct = len(set(first)) == len(first) >= 3
    return distinct and set(first) <= set(_YEARS) and set(second).isdisjoint(_YEARS)


def _is_like_next(rows: Rows) -> bool:
    """Tell whether the first two rows have numbers, and in the same columns."""
    kinds = [list(map(is_number, rows.cells(row)[1:])) for row in range(min(2, len(rows)))]
    return len(kinds) == 2 and any(kinds[0]) and kinds[0] == kinds[1]


def _recurs(rows: Rows) -> bool:
    """Tell whether half the first row's cells, its label aside, are found again in their column."""
    names = rows.cells(0)[1:]
    unseen = {k: name for k, name in enumerate(names, 1) if name}
    named = len(unseen)
    for row in range(1, min(len(rows), 100)):
        cells = rows.cells(row)
        unseen = {k: name for k, name in unseen.items() if cells[k : k + 1] != [name]}
    return 2 * len(unseen) <= named > 0
