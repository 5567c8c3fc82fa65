"""A table as named columns of cells, from a file, a DataFrame or an array."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Bools, Floats
from dendrograph.engine.errors import InputError
from dendrograph.loaders.tables.headers import has_header, name_key, names_agree, title_rows
from dendrograph.loaders.tables.limits import check_shape
from dendrograph.loaders.tables.numerals import is_number, number_grid, numbers
from dendrograph.loaders.tables.rows import JOINT, Origin, Rows, read_rows
from dendrograph.loaders.text import checksum

Texts = NDArray[np.object_]

_TOTALS = ("total", "totals", "grandtotal", "sum")
_MEANS = ("mean", "average")


@dataclass(frozen=True, eq=False)
class Cells:
    """The body of a table.

    Attributes
    ----------
    header
        Each column's name; empty where it has none.
    values, is_text
        Each cell as a number, which is NaN if it is missing or text, and which cells are text.
    texts
        Given column numbers, returns their cells as written, less outer spaces.
    lines
        Each row's line in the file, or its number in a DataFrame or array.
    numbered
        Whether this is an array, or a DataFrame whose index holds row numbers. Any other index
        is the first column.
    """

    origin: Origin
    header: list[str]
    values: Floats
    is_text: Bools
    texts: Callable[[Sequence[int]], Texts]
    lines: Sequence[int]
    numbered: bool = False
    in_file: bool = False
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def title(self, column: int) -> str:
        """Return what messages call a column."""
        name = self.header[column]
        return brief(name) if name else str(column + self.in_file)

    def row_title(self, row: int) -> str:
        return f"{'line' if self.in_file else 'row'} {self.lines[row]}"

    def place(self, row: int, column: int | None = None) -> str:
        place = f"{self.origin.shown}, {self.row_title(row)}"
        if column is None:
            return place
        if column and self.is_text[row, 0]:
            place += f" ({brief(self.texts([0])[row, 0])})"
        return f"{place}, column {self.title(column)}"

    def column(self, name: str) -> int:
        """Find a column by its name, whatever its case and punctuation if that is unambiguous."""
        keys = (str, name_key) if name_key(name) else (str,)
        for key in keys:
            wanted = key(name.strip())
            found = [k for k, known in enumerate(self.header) if key(known) == wanted]
            if len(found) == 1:
                return found[0]
            if found:
                raise InputError(
                    f"{self.origin.shown} has {len(found)} columns named {name!r}. Rename them."
                )
        near = get_close_matches(name, self.header[:10_000], 3)
        hint = f"Did you mean {listed(near)}?" if near else f"It has {listed(self.header)}."
        raise InputError(f"{self.origin.shown} has no column {name!r}. {hint}")

    def numbers(self, columns: Sequence[int], cure: str = "") -> Floats:
        """Return columns of finite numbers, with NaN where one is missing."""
        values = self.values.take(columns, axis=1)
        bad = self.is_text.take(columns, axis=1) | np.isinf(values)
        if bad.any():
            row, column = first_cell(bad)
            cell = self.texts([columns[column]])[row, 0]
            grouped = is_number("".join(cell.replace(",", "").split())) and len(cell) < 40
            form = "Write numbers as 1234.5, with no marks between thousands" if grouped else ""
            raise InputError(
                f"{self.place(row, columns[column])}: {brief(cell)} is not a finite number. "
                f"{form or 'Correct it'}{cure and ', or '}{cure}."
            )
        return values


def brief(text: str) -> str:
    """Quote a user's text in a message."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def listed(names: Sequence[str], most: int = 8, quote: Callable[[str], str] = brief) -> str:
    """Quote the first few of some names in a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quote, names[:most])) + more


def first_cell(marked: Bools) -> tuple[int, int]:
    """Return the row and column of the first marked cell."""
    return divmod(int(marked.argmax()), int(marked.shape[1]))


def read_cells(source: Any, sheet: str | None = None, header: bool | None = None) -> Cells:
    """Read a path, a DataFrame or an array. `header` overrules the search for a header row."""
    if isinstance(source, str | PathLike):
        return file_cells(read_rows(source, sheet), header)
    if isinstance(source, np.ndarray) and source.dtype.kind in "biuf":
        return _array_cells(source)
    return _frame_cells(source)


def file_cells(rows: Rows, header: bool | None = None, *, ragged: bool = False) -> Cells:
    """Set the body of a file apart from its titles, header and totals."""
    notes = []
    if titles := title_rows(rows):
        rows = rows.after(titles).without_margin()
        notes.append(f"Skipped what stands above line {rows.lines[0]} as a title.")
    headed = has_header(rows) if header is None else header
    body = rows.after(headed)
    if not body:
        raise InputError(f"{rows.place(0)}: there is nothing below this header. Give some rows.")
    names = _names(rows, ragged) if headed else [""] * max(map(body.width, range(len(body))))
    labels = [record.partition(JOINT)[0] for record in body.records]
    _check_widths(body, len(names), ragged or names_agree(names[1:], labels))
    check_shape(len(body), len(names), rows.origin.shown)
    values, is_text = number_grid(body.records, len(names))
    if _gives_units(values, is_text):
        raise InputError(
            f"{body.place(0)} holds text above columns of numbers. Remove it if it gives units."
        )
    count = len(body)
    while count > 2 and _sums_up(labels[count - 1], values[:count]):
        count -= 1
        notes.append(f"Left out line {body.lines[count]}, which sums up the rows above it.")

    def texts(columns: Sequence[int]) -> Texts:
        picked = np.empty((count, len(columns)), object)
        reach = max(columns, default=0) + 1
        for row in range(count):
            cells = body.records[row].split(JOINT, reach)
            picked[row] = [cells[k].strip() if k < len(cells) else "" for k in columns]
        return picked

    return Cells(
        *(rows.origin, names, values[:count], is_text[:count], texts, body.lines[:count]),
        in_file=True,
        notes=tuple(notes),
    )


def _names(rows: Rows, ragged: bool) -> list[str]:
    names = rows.cells(0)
    widths = Counter(map(rows.width, range(1, len(rows))))
    longer = sum(length > rows.lengths[0] for length in rows.lengths[1:])
    one_short = rows.lengths[0] == len(names) == max(widths) - 1
    if names[0] and one_short and (ragged or 2 * longer >= len(rows) - 1):
        return ["", *names]  # R writes no name above the labels.
    return names + [""] * (min(max(widths), rows.lengths[0]) - len(names))


def _check_widths(body: Rows, width: int, may_be_short: bool) -> None:
    for row, length in enumerate(body.lengths):
        if body.width(row) > width or (length < width and not may_be_short):
            raise InputError(
                f"{body.place(row)} has {length} cell{'s' * (length > 1)} where {width} are "
                "expected. Give every row a cell for each column, put double quotes around text "
                "that holds the separator, and remove any notes. A triangle needs --distances."
            )


def _gives_units(values: Floats, is_text: Bools) -> bool:
    """Tell whether the first row has no number, and has text above several columns of them."""
    if len(values) < 3 or not np.isnan(values[0]).all():
        return False
    numeric = ~is_text[1:].any(axis=0) & ~np.isnan(values[1:]).all(axis=0)
    return bool((is_text[0] & numeric).sum() > 1)


def _sums_up(label: str, values: Floats) -> bool:
    key = name_key(label)
    if key not in _TOTALS + _MEANS:
        return False
    with np.errstate(all="ignore"):
        summary = np.nansum(values[:-1], axis=0) / (len(values) - 1 if key in _MEANS else 1)
        given = ~np.isnan(values[-1])
        return bool(2 * np.isclose(values[-1], summary, rtol=0.01).sum() > given.sum())


def _array_cells(array: NDArray[Any]) -> Cells:
    if array.ndim not in (1, 2):
        raise InputError(f"The array has {array.ndim} dimensions. Give one row for each item.")
    array = np.ma.filled(array.astype(np.float64), np.nan) if np.ma.is_masked(array) else array
    grid = np.ascontiguousarray(array[:, None] if array.ndim == 1 else array)
    check_shape(len(grid), grid.shape[1], "The array")
    content = checksum(f"{grid.shape}{grid.dtype}".encode(), grid.reshape(-1).view(np.uint8).data)
    return Cells(
        Origin("The array", "array", "table", content),
        [""] * grid.shape[1],
        grid.astype(np.float64, copy=False),
        np.zeros(grid.shape, np.bool_),
        lambda columns: grid.take(columns, axis=1).astype(str).astype(object),
        range(len(grid)),
        numbered=True,
    )


def _frame_cells(source: Any) -> Cells:
    import pandas as pd

    try:
        frame = pd.DataFrame(source.toarray() if hasattr(source, "toarray") else source)
    except (TypeError, ValueError):
        raise InputError(
            f"Cannot read a table from this {type(source).__name__}. Give a path, a DataFrame or "
            "an array with one row for each item."
        ) from None
    check_shape(len(frame), frame.shape[1], "The DataFrame")
    numbered = frame.index.name is None and frame.index.dtype.kind in "iu"
    named = not isinstance(frame.columns, pd.RangeIndex)
    if named and len(frame) == frame.shape[1] and set(frame.index) == set(frame.columns):
        numbered = False  # The integers are labels, as on both sides of a matrix.
    header = [str(name).strip() * named for name in frame.columns.tolist()]
    kinds = [dtype.kind for dtype in frame.dtypes.tolist()]
    index, first = frame.index.to_flat_index(), int(not numbered)
    if first:
        header, kinds = [str(frame.index.name or ""), *header], [index.dtype.kind, *kinds]

    @cache
    def written(k: int) -> list[str]:
        column = index if k < first else frame.iloc[:, k - first]
        cells = zip(column.tolist(), column.isna().tolist(), strict=True)
        return ["" if missing else str(cell).strip() for cell, missing in cells]

    def texts(columns: Sequence[int]) -> Texts:
        return np.array([written(k) for k in columns], object).reshape(len(columns), len(frame)).T

    values = np.empty((len(frame), len(kinds)))
    is_text = np.zeros(values.shape, np.bool_)
    words = {k: written(k) for k, kind in enumerate(kinds) if kind not in "biuf"}
    for k, column in words.items():
        values[:, k], is_text[:, k] = numbers(column)
    if first and 0 not in words:
        values[:, 0] = index.to_numpy(np.float64, na_value=np.nan)
    plain = np.array([k not in words for k in range(first, len(kinds))], np.bool_)
    numeric = frame if plain.all() else frame.iloc[:, plain]
    values[:, first:][:, plain] = numeric.to_numpy(np.float64, na_value=np.nan)
    lines = frame.index.tolist() if numbered else range(len(frame))
    content = checksum(repr((header, words, list(lines))).encode(), values.reshape(-1).data)
    origin = Origin("The DataFrame", "DataFrame", "table", content)
    return Cells(origin, header, values, is_text, texts, lines, numbered)
