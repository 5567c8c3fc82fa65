"""The layouts in which a matrix of distances or similarities is saved."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats
from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical
from dendrograph.loaders.tables.cells import Cells, brief, file_cells
from dendrograph.loaders.tables.headers import is_matrix_header, name_key, names_agree, title_rows
from dendrograph.loaders.tables.labels import sorted_labels
from dendrograph.loaders.tables.limits import check_items
from dendrograph.loaders.tables.phylip import item_count, labelled_rows
from dendrograph.loaders.tables.rows import Origin, Rows

_DASHES = ("-", "–", "—", "*")


class Matrix(NamedTuple):
    """Values between items, in the order of the input; NaN where none is given."""

    origin: Origin
    labels: list[str]
    values: Floats
    notes: tuple[str, ...] = ()


def file_matrix(rows: Rows, header: bool | None) -> Matrix:
    """Read a matrix in any layout."""
    if counted := item_count(rows):
        row, count = counted
        return Matrix(rows.origin, *labelled_rows(rows.after(row + 1), count))
    titles = title_rows(rows)
    body = rows.after(titles).without_margin()
    headed = is_matrix_header(body) if header is None else header
    widths = set(map(body.width, range(len(body))))
    if headed or widths == {len(body)} or (widths == {3} and len(body) != 2):
        return table_matrix(file_cells(rows, headed, ragged=True))
    if titles and body.width(0) == 2 and body.width(len(body) - 1) == len(body) + 1:
        body = rows.after(titles - 1)  # The first row of a lower triangle is a lone label.
    return Matrix(rows.origin, *labelled_rows(body, len(body)))


def is_labelled_matrix(cells: Cells) -> bool:
    """Tell whether a table's rows and columns name the same items."""
    if len(cells.header) != len(cells) + 1 or len(cells) < 2:
        return False
    cells = _labels_first(cells)
    labels = cells.texts([0])[:, 0].tolist()
    if not names_agree(cells.header[1:], labels):
        return False
    # Numbers, or letters in another case, can agree by chance.
    same = set(labels) == set(cells.header[1:]) and not "".join(labels).isdecimal()
    place = {name_key(name): k for k, name in enumerate(cells.header) if k}
    by_name = cells.values[range(len(cells)), [place[name_key(label)] for label in labels]]
    return same or any(len(np.unique(own)) == 1 for own in (by_name, cells.values.diagonal(1)))


def table_matrix(cells: Cells) -> Matrix:
    """Read a list of pairs, or a square or triangle with labels on either side or none."""
    cells = _labels_first(cells)
    where, width = cells.origin.shown, len(cells.header)
    if width == 3 and (len(cells) > 3 or cells.is_text[:, 1].all()):
        return _pairs(cells)
    if width == len(cells) and not cells.is_text[:, 0].any():
        numbers = cells.lines if cells.numbered else range(1, width + 1)
        labels = cells.header if all(cells.header) else list(map(str, numbers))
        return Matrix(cells.origin, labels, cells.numbers(range(width)), cells.notes)
    if width != len(cells) + 1:
        raise InputError(
            f"{where} has {len(cells):,} rows and {width - (not cells.numbered):,} columns of "
            "values, but a matrix has as many of each. If the rows are observations, leave "
            "--distances and --similarities out."
        )
    check_items(max(len(cells), 2), where)
    rows = cells.texts([0])[:, 0].tolist()
    values = _without_dashes(cells).numbers(range(1, width))
    columns = cells.header[1:] if any(cells.header[1:]) else rows
    if columns[1:] == rows[:-1] and columns[0] not in rows:  # A lower triangle as R prints it.
        values = np.pad(values, ((1, 0), (0, 1)), constant_values=np.nan)
        return Matrix(cells.origin, [columns[0], *rows], values, cells.notes)
    if len(rows) > 1:
        sorted_labels(rows, "", where, cells.row_title)
    order = _column_order(rows, columns, where)
    return Matrix(cells.origin, rows, values if order is None else values[:, order], cells.notes)


def condensed_matrix(cells: Cells) -> Matrix:
    """Read an array in the order of `scipy.spatial.distance.pdist`."""
    count = round((1 + (1 + 8 * len(cells)) ** 0.5) / 2)
    if count * (count - 1) != 2 * len(cells):
        raise InputError(
            f"The array has {len(cells):,} values, but n items have n(n − 1)/2 distances. Give "
            "a square matrix, or one condensed as by SciPy's pdist."
        )
    check_items(count, "The array")
    values = np.full((count, count), np.nan)
    values[~np.tri(count, dtype=np.bool_)] = cells.numbers([0])[:, 0]
    return Matrix(cells.origin, list(map(str, range(count))), values)


def _labels_first(cells: Cells) -> Cells:
    """Move the last column to the front if it, and not the first, names the other columns."""
    last = len(cells.header) - 1
    if last != len(cells) or cells.is_text[:, 0].any():
        return cells
    if not names_agree(cells.header[:last], cells.texts([last])[:, 0].tolist()):
        return cells
    return replace(
        cells,
        header=[cells.header[last], *cells.header[:last]],
        values=np.roll(cells.values, 1, axis=1),
        is_text=np.roll(cells.is_text, 1, axis=1),
        texts=lambda columns: cells.texts([(k - 1) % (last + 1) for k in columns]),
    )


def _without_dashes(cells: Cells) -> Cells:
    """Take a diagonal of dashes, as in a printed matrix, for a blank one."""
    if not cells.is_text.diagonal(1).all() or cells.texts([1])[0, 0] not in _DASHES:
        return cells
    is_text = cells.is_text.copy()
    np.fill_diagonal(is_text[:, 1:], False)
    return replace(cells, is_text=is_text)


def _column_order(rows: list[str], columns: list[str], where: str) -> list[int] | None:
    if list(map(name_key, rows)) == list(map(name_key, columns)) and (
        rows == columns or set(rows) != set(columns)
    ):
        return None
    for key in (canonical, name_key):
        place = {key(name): k for k, name in enumerate(columns)}
        if len(place) == len(rows) and set(map(key, rows)) == set(place):
            return [place[key(name)] for name in rows]
    lone = next((name for name in rows if name_key(name) not in place), rows[0])
    raise InputError(
        f"{where}: row {brief(lone)} has no column of its own with that name. Give the rows and "
        "columns of a matrix the same labels."
    )


def _pairs(cells: Cells) -> Matrix:
    given = cells.numbers([2])[:, 0]
    number: dict[str, int] = {}
    names = cells.texts([0, 1]).ravel()
    ends = np.array([number.setdefault(canonical(name), len(number)) for name in names])
    first, second = ends[::2], ends[1::2]
    check_items(len(number), cells.origin.shown)
    if 2 * len(cells) < len(number) * (len(number) - 1):
        _refuse_sparse(cells, list(number), ends.tolist())
    values = np.full((len(number), len(number)), np.nan)
    values[first, second] = given
    if (clash := (values[first, second] != given) & ~np.isnan(given)).any():
        row = int(clash.argmax())
        raise InputError(
            f"{cells.place(row)}: the pair {brief(names[2 * row])}, {brief(names[2 * row + 1])} "
            "is listed again with another value. List it once."
        )
    return Matrix(cells.origin, list(number), values, cells.notes)


def _refuse_sparse(cells: Cells, labels: list[str], ends: list[int]) -> None:
    """Name a missing pair without making the matrix, which could dwarf the list."""
    pairs = set(map(frozenset, zip(ends[::2], ends[1::2], strict=True)))
    for i in range(len(labels)):
        for j in range(i):
            if frozenset((i, j)) not in pairs:
                raise InputError(
                    f"{cells.origin.shown} has no value for the pair {brief(labels[j])}, "
                    f"{brief(labels[i])}. List every pair, with no cut-off. If the rows are "
                    "observations, leave --distances and --similarities out."
                )
