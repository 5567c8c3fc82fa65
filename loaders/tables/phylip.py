"""Matrices without column names, as PHYLIP and mothur write them."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats
from dendrograph.engine.errors import InputError
from dendrograph.loaders.tables.cells import brief
from dendrograph.loaders.tables.limits import check_items, check_shape
from dendrograph.loaders.tables.numerals import number_grid
from dendrograph.loaders.tables.rows import JOINT, Rows


class _Line(NamedTuple):
    """A line's first words, how many of them are surely a label, and all of them as numbers."""

    words: list[str]
    named: int
    values: Floats


def item_count(rows: Rows) -> tuple[int, int] | None:
    """Return the row that holds only the number of items, and that number, if there is one."""
    for row in range(len(rows) - 1):
        record = rows.records[row].strip(JOINT + " ")
        if record.isascii() and record.isdecimal() and len(record) < 10:
            return (row, int(record)) if rows.width(len(rows) - 1) > 1 or row == 0 else None
        if any(map(str.isdigit, record.partition(JOINT)[2][:1])) and not record.startswith("#"):
            break
    return None


def labelled_rows(rows: Rows, count: int) -> tuple[list[str], Floats]:
    """Read `count` items, each a label and then values that may run on over several lines.

    The values fill a square, or either triangle with or without the diagonal.
    """
    check_items(count, rows.origin.shown)
    if count > len(rows):
        raise InputError(
            f"{rows.origin.shown} announces {count:,} items but has {len(rows):,} rows. Give the "
            "whole matrix, or correct the number above it."
        )
    lines = _lines(rows)
    layouts = (
        [(0, count)] * count,
        [(0, i) for i in range(count)],
        [(i + 1, count) for i in range(count)],
        [(0, i + 1) for i in range(count)],
        [(i, count) for i in range(count)],
    )
    furthest = (-1, 0, 0)
    # A number that ends a label, as in "Site 1", is looked for only if nothing fits without it.
    for slack in (0, 1):
        for spans in layouts:
            items, line = _fit(lines, [end - begin for begin, end in spans], slack)
            if len(items) == count and line == len(lines):
                values = np.full((count, count), np.nan)
                for i, (begin, end) in enumerate(spans):
                    values[i, begin:end] = items[i][1]
                if spans is layouts[0] or len(np.unique(values.diagonal())) == 1:
                    return [label for label, _ in items], values
            elif len(items) > furthest[0]:
                begin, end = spans[min(len(items), count - 1)]
                furthest = (len(items), line, end - begin)
    _, line, expected = furthest
    if line == len(lines):
        raise InputError(f"{rows.origin.shown} ends before its {count:,} items do. Give them all.")
    start = brief(" ".join(rows.cells(line)))
    if furthest[0] == count:
        raise InputError(f"{rows.place(line)}: {start} follows the matrix. Give one matrix alone.")
    raise InputError(
        f"{rows.place(line)}: expected a label and {expected:,} numbers in the row that starts "
        f"{start}. Give a full square or triangle."
    )


def _lines(rows: Rows) -> list[_Line]:
    records = []
    for record in rows.records:
        first, _, rest = record.lstrip(JOINT).partition(JOINT)
        records.append(JOINT.join([first.strip(), *rest.replace(JOINT, " ").split()]))
    widths = [record.count(JOINT) + 1 for record in records]
    check_shape(len(records), max(widths), rows.origin.shown)
    values, is_text = number_grid(records, max(widths))
    is_text |= ~np.isfinite(values)
    lines = []
    for row, width in enumerate(widths):
        named = int(np.flatnonzero(is_text[row, :width]).max(initial=-1)) + 1
        lines.append(
            _Line(records[row].split(JOINT, named + 2)[: named + 2], named, values[row, :width])
        )
    return lines


def _fit(lines: list[_Line], sizes: list[int], slack: int) -> tuple[list[tuple[str, Floats]], int]:
    """Take items of these sizes until one does not fit. Return them, and the line reached."""
    items: list[tuple[str, Floats]] = []
    by_names = sum(line.named > 0 for line in lines) == len(sizes)
    start = 0
    for size in sizes:
        if start == len(lines):
            break
        words, named, _ = lines[start]
        named, end, held = max(named, 1), start + 1, lines[start].values.size
        while end < len(lines) and not lines[end].named and (by_names or held - named < size):
            held += lines[end].values.size
            end += 1
        spare = held - named - size
        if spare and not (spare == slack and "".join(words[named : named + 1]).isdecimal()):
            break
        values = np.concatenate([line.values for line in lines[start:end]])
        items.append((" ".join(words[: named + spare]), values[held - size :]))
        start = end
    return items, start
