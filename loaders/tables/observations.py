"""From the cells of a table to one row of numbers for each item."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import islice

import numpy as np

from dendrograph.engine.arrays import Bools, Floats
from dendrograph.engine.errors import InputError
from dendrograph.loaders.tables.cells import Cells, Texts, brief, first_cell, listed
from dendrograph.loaders.tables.labels import are_row_numbers, sorted_labels
from dendrograph.loaders.tables.limits import check_items
from dendrograph.loaders.tables.options import BIT_METRICS, TableOptions
from dendrograph.loaders.tables.rows import Origin

_LABEL_CURE = (
    ", name the column of labels with --label, or add --row-numbers if there is none. A list of "
    "pairs needs --distances"
)


@dataclass(frozen=True, eq=False)
class Observations:
    """A table's items in sorted order, and their values before any scaling.

    Attributes
    ----------
    columns
        What messages call each column.
    values
        NaN where missing. Categories are numbered.
    row_numbers
        Whether the labels merely count the rows.
    """

    origin: Origin
    labels: tuple[str, ...]
    columns: list[str]
    values: Floats
    row_numbers: bool = False
    notes: tuple[str, ...] = ()


def observations(cells: Cells, options: TableOptions) -> Observations:
    """Take the labels and the chosen columns of a table, and settle its missing values."""
    where = cells.origin.shown
    label = _label_column(cells, options)
    columns = _chosen_columns(cells, options, label)
    numbers = cells.lines if cells.numbered else range(1, len(cells) + 1)
    written = list(map(str, numbers)) if label is None else cells.texts([label])[:, 0].tolist()
    if options.transpose:
        titles = [brief(name) for name in written]
        unnamed = not any(cells.header)
        written = [cells.title(k) if unnamed else cells.header[k] for k in columns]
        labels, order = sorted_labels(
            written, options.prefix, where, lambda i: f"column {columns[i] + cells.in_file}"
        )
        values = _values(cells, columns, options).T
    else:
        titles = [cells.title(k) for k in columns]
        labels, order = sorted_labels(written, options.prefix, where, cells.row_title, _LABEL_CURE)
        bits = _bit_strings(cells, columns, options.metric)
        values = _values(cells, columns, options) if bits is None else bits
        titles = titles if bits is None else [f"bit {k + 1}" for k in range(bits.shape[1])]
    notes = cells.notes
    numbered = (label is None and not options.transpose) or are_row_numbers(written)
    if label and options.label is None:
        notes += (f"Took the labels from column {cells.title(label)}.",)
    elif label == 0 and options.label is None and not (numbered or options.transpose):
        notes += _numeric_label_notes(cells)
    if options.metric == "hamming":
        notes += _case_notes(cells, columns)
    table = Observations(cells.origin, labels, titles, values.take(order, axis=0), numbered, notes)
    return _without_missing(table, options.missing)


def _numeric_label_notes(cells: Cells) -> tuple[str, ...]:
    if not (cells.in_file and cells.header[0]) or cells.is_text[:, 0].any():
        return ()
    return (
        f"Took the numbers in column {cells.title(0)} as the labels. If they are values, add "
        "--row-numbers.",
    )


def _case_notes(cells: Cells, columns: list[int]) -> tuple[str, ...]:
    """Case may matter, as in the genotypes Aa and aa, so it is kept and pointed out."""
    wordy = _with_text(cells, columns)
    for column, texts in zip(wordy, cells.texts(wordy).T, strict=True):
        first: dict[str, str] = {}
        for word in sorted(set(texts[cells.is_text[:, column]])):
            if (other := first.setdefault(word.casefold(), word)) != word:
                return (
                    f"{brief(other)} and {brief(word)} in column {cells.title(column)} count as "
                    "different categories. If they are one, write them alike.",
                )
    return ()


def _with_text(cells: Cells, columns: list[int]) -> list[int]:
    has_text = np.asarray(cells.is_text.any(axis=0)).tolist()
    return [k for k in columns if has_text[k]]


def _label_column(cells: Cells, options: TableOptions) -> int | None:
    if options.label is not None:
        return cells.column(options.label)
    if options.row_numbers or not cells.header:
        return None
    if cells.numbered:
        if not cells.is_text[:, 0].any() or len(cells.header) == 1:
            return None
        categories = options.metric == "hamming" and 2 * _distinct(cells, 0) <= len(cells)
        return None if categories else 0
    if _is_saved_index(cells) and cells.is_text[:, 1].all() and _distinct(cells, 1) == len(cells):
        return 1
    first = cells.values[:, 0]
    if not (np.isfinite(first).all() and (first != first.round()).any()):
        return 0
    if not cells.in_file or options.transpose or (any(cells.header) and not cells.header[0]):
        return 0
    wordy = np.flatnonzero(cells.is_text.all(axis=0))[:20].tolist()
    named = [k for k in wordy if _distinct(cells, k) == len(cells)]
    if len(named) == 1:
        return int(named[0])
    raise InputError(
        f"{cells.origin.shown}: the first column should hold the labels, but column "
        f"{cells.title(0)} holds measurements. Name the column of labels with --label, or add "
        "--row-numbers if there is none. A matrix needs --distances."
    )


def _is_saved_index(cells: Cells) -> bool:
    """Tell whether the first column is the row numbers that R and pandas write without a name."""
    unnamed = cells.header[0] in ("", "Unnamed: 0") and any(cells.header[1:])
    return unnamed and all(map(str.isdecimal, cells.texts([0])[:, 0]))


def _distinct(cells: Cells, column: int) -> int:
    return len(set(cells.texts([column])[:, 0]))


def _chosen_columns(cells: Cells, options: TableOptions, label: int | None) -> list[int]:
    chosen = set(range(len(cells.header)))
    if options.columns is not None:
        chosen = _named(cells, options.columns)
    elif label != 0 and cells.header and _is_saved_index(cells):
        chosen.remove(0)
    if options.exclude is not None:
        chosen -= _named(cells, options.exclude)
    if cells.in_file:  # A column with neither name nor values is spacing.
        blank = [k for k in chosen if not cells.header[k] and not cells.is_text[:, k].any()]
        chosen -= {k for k in blank if np.isnan(cells.values[:, k]).all()}
    if columns := sorted(chosen - {label}):
        return columns
    raise InputError(
        f"{cells.origin.shown} has no column of values beside its labels. Check --columns and "
        "--exclude, and that commas, semicolons, tabs or spaces separate the cells; or add "
        "--row-numbers if the only column holds values."
    )


def _named(cells: Cells, given: object) -> set[int]:
    """Return the columns that names and patterns such as `Sepal*` stand for."""
    if isinstance(given, str):
        given = [given] if given in cells.header else given.split(",")
    titles = [name or cells.title(k) for k, name in enumerate(cells.header)]
    found: set[int] = set()
    for name in filter(None, map(str, np.atleast_1d(np.asarray(given, object)))):
        exact = [k for k, title in enumerate(titles) if title == name.strip()]
        pattern = name.strip().casefold().replace("[", "[[]")
        found.update(
            exact
            or [k for k, title in enumerate(titles) if fnmatchcase(title.casefold(), pattern)]
            or [cells.column(name)]
        )
    return found


def _bit_strings(cells: Cells, columns: list[int], metric: str) -> Floats | None:
    """Return the bits of a table whose only column holds a string of them for each item."""
    if len(columns) != 1:
        return None
    strings = cells.texts(columns)[:, 0].tolist()
    longest = max(map(len, strings))
    # Under other metrics, 10 and 11 are more likely numbers.
    shortest = 2 if metric in (*BIT_METRICS, "hamming", "tanimoto") else 8
    if longest < shortest or not re.fullmatch("[01]*", "".join(strings)):
        return None
    for row, string in enumerate(strings):
        if len(string) not in (0, longest):
            raise InputError(
                f"{cells.place(row, columns[0])}: this fingerprint has {len(string)} bits and "
                f"another has {longest}. Give each the same number, with its leading zeros."
            )
    codes = np.frombuffer("".join(string or "?" * longest for string in strings).encode(), np.uint8)
    return np.where(codes == ord("?"), np.nan, codes == ord("1")).reshape(len(strings), longest)


def _values(cells: Cells, columns: list[int], options: TableOptions) -> Floats:
    if options.metric == "hamming":
        return _categories(cells, columns)
    wordy = (k for k in _with_text(cells, columns) if np.isnan(cells.values[:, k]).all())
    if texts := [k for k in islice(wordy, 8) if not _spelt_oddly(cells, k)]:
        names = [cells.header[k] or cells.title(k) for k in texts]
        raise InputError(
            f"{cells.origin.shown}: column {listed(names)} holds text, not numbers. Leave it out "
            f"with --exclude {brief(','.join(names))}, take the labels from it with --label, or "
            "compare categories with --metric hamming."
        )
    return cells.numbers(columns, "leave its column out with --exclude")


def _spelt_oddly(cells: Cells, column: int) -> bool:
    """Tell whether a column of text starts with a number that could not be read."""
    return bool(re.fullmatch(r"[-+\d][\d.,\s]*%?", cells.texts([column])[0, 0]))


def _categories(cells: Cells, columns: list[int]) -> Floats:
    values = cells.values.take(columns, axis=1)
    is_text = cells.is_text.take(columns, axis=1) | np.isinf(values)
    wordy = np.flatnonzero(is_text.any(axis=0))
    if not wordy.size:
        return values
    texts: Texts = cells.texts([columns[k] for k in wordy])
    words, codes = np.unique(texts[is_text[:, wordy]].astype(str), return_inverse=True)
    is_number = np.isfinite(values)
    values[is_number] = len(words) + np.unique(values[is_number], return_inverse=True)[1]
    values[is_text] = codes
    return values


def _without_missing(table: Observations, rule: str) -> Observations:
    missing = np.isnan(table.values)
    where = table.origin.shown
    if rule == "pairwise" or not missing.any():
        return table
    if rule == "error":
        row, column = first_cell(missing)
        more = f" ({missing.sum():,} are missing in all)" * int(missing.sum() > 1)
        raise InputError(
            f"{where}: row {brief(table.labels[row])} has no value in column "
            f"{table.columns[column]}{more}. Fill it in, or choose --missing drop-items, "
            "drop-columns or pairwise."
        )
    if rule == "drop-items":
        gone = missing.any(axis=1)
        names = np.array(table.labels, object)
        check_items(int((~gone).sum()), f"{where}, less its rows with missing values,")
        note = f"Left out for their missing values: {listed(names[gone].tolist())}."
        table = replace(table, labels=tuple(names[~gone]), values=table.values[~gone])
        return replace(table, notes=(*table.notes, note))
    return without_columns(table, np.asarray(missing.any(axis=0)), "missing values")


def without_columns(table: Observations, gone: Bools, reason: str) -> Observations:
    """Leave out the columns that have `reason`, and say so."""
    if gone.all():
        raise InputError(f"{table.origin.shown}: every column has {reason}, so none is left.")
    if not gone.any():
        return table
    names = np.array(table.columns, object)
    note = f"Left out the columns with {reason}: {listed(names[gone].tolist(), quote=str)}."
    kept = ~gone
    return replace(
        table,
        columns=names[kept].tolist(),
        values=np.ascontiguousarray(table.values[:, kept]),
        notes=(*table.notes, note),
    )
