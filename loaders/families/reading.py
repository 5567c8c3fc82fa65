"""Reading an experiment: a row for each configuration and condition, replicates averaged."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.families.design import Design
from dendrograph.engine.families.proximity import NOISE
from dendrograph.engine.families.reduction import equal_columns
from dendrograph.loaders.families.columns import (
    Category,
    Layout,
    Roles,
    category,
    combined,
    find_roles,
    lone_value,
    pairs,
)
from dendrograph.loaders.families.experiment import Experiment
from dendrograph.loaders.tables.cells import Cells, brief, first_cell, listed, read_cells
from dendrograph.loaders.tables.labels import sorted_labels
from dendrograph.loaders.tables.limits import MAX_ITEMS

INCOMPLETE = ("drop-configurations", "drop-conditions")
MOST_CONDITIONS = 1_000
MOST_PARAMETERS = 100
EXTREMES = (1e-100, 1e100)

_DROP = f"--incomplete {' or '.join(INCOMPLETE)}"


def read_experiment(source: Any, layout: Layout) -> Experiment:
    """Read a path or a DataFrame."""
    if layout.incomplete not in (None, *INCOMPLETE):
        raise InputError(f"--incomplete is {layout.incomplete!r}. Give {' or '.join(INCOMPLETE)}.")
    if getattr(getattr(source, "index", None), "nlevels", 1) > 1:
        source = source.reset_index(allow_duplicates=True)  # As `groupby` leaves its keys.
    cells = read_cells(source, layout.sheet, header=True)
    roles = find_roles(cells, layout)
    _check_count(cells, len(roles.parameters), MOST_PARAMETERS, "parameters")
    parameters = [category(cells, column) for column in roles.parameters]
    settings = [category(cells, column) for column in roles.condition]
    labels, item = _configurations(cells, roles, parameters)
    condition = combined(settings, len(cells))
    _check_count(cells, condition.max() + 1, MOST_CONDITIONS, "conditions")
    conditions = [pairs(settings, row) or None for row in _first_rows(condition)]
    cell = condition * len(labels) + item
    _check_repeats(cells, roles, cell, [labels[i] for i in item])

    notes = list(cells.notes)
    measured = _outcomes(cells, roles, layout)
    whole = ~np.isnan(measured).any(axis=1)
    if not whole.all():
        blank = [cells.row_title(row) for row in np.flatnonzero(~whole).tolist()]
        notes.append(f"Left out what lacks an outcome: {listed(blank)}.")
    rows = np.bincount(cell[whole], minlength=len(conditions) * len(labels))
    present = rows.reshape(len(conditions), len(labels)) > 0
    if not (present.all() or layout.incomplete):
        where, which = first_cell(~present)
        more = f", and {gaps - 1:,} more are absent" if (gaps := (~present).sum()) > 1 else ""
        raise InputError(
            f"{cells.origin.shown}: the configuration {labels[which]!r} is absent from the "
            f"condition {conditions[where]!r}{more}. Add the missing rows, or {_DROP}."
            f"{lone_value(cells, parameters + settings)}"
        )
    kept_conditions, kept = _complete(cells, layout, present, conditions, labels, notes)
    if rows.max() > 1:
        notes.append(f"Averaged up to {rows.max():,} replicates of a configuration in a condition.")
    outcomes = tuple(cells.header[column] for column in roles.outcomes)
    places = np.flatnonzero(kept_conditions)[:, None] * len(labels) + np.flatnonzero(kept)
    values = _means(measured[whole], cell[whole], places)
    example = _first_rows(item)[kept].tolist()
    return Experiment(
        tuple(label for label, stays in zip(labels, kept, strict=True) if stays),
        Design({each.name: [each.at(row) for row in example] for each in parameters}),
        tuple(name for name, stays in zip(conditions, kept_conditions, strict=True) if stays),
        outcomes,
        values,
        cells.origin.stem,
        _method(cells, roles, layout),
        (*notes, *_sign_notes(outcomes, values)),
    )


def _check_count(cells: Cells, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(
            f"{cells.origin.shown} has {count:,} {what}, and the limit is {limit:,}. Give a part "
            "of it, or check that no measured column is named as a parameter or a condition."
        )


def _first_rows(number: Ints) -> Ints:
    return np.unique(number, return_index=True)[1]


def _varying(group: Ints, values: Ints) -> tuple[int, int] | None:
    """Return two rows of one group that differ in `values`."""
    _, first, number = np.unique(group, return_index=True, return_inverse=True)
    rows = np.flatnonzero(values != values[first[number]])
    return (int(first[number[rows[0]]]), int(rows[0])) if rows.size else None


def _configurations(
    cells: Cells, roles: Roles, parameters: Sequence[Category]
) -> tuple[tuple[str, ...], Ints]:
    """Return the labels, and each row's place among them."""
    named = [category(cells, column, levels=False) for column in roles.label]
    number = combined(named or parameters, len(cells))
    first = _first_rows(number).tolist()
    _check_count(cells, len(first), MAX_ITEMS, "configurations")
    if len(first) < 2:
        raise InputError(f"{cells.origin.shown} has fewer than two configurations. Add some.")
    for each in parameters if named else ():
        if clash := _varying(number, each.codes):
            one, other = (f"{brief(each.at(row))} in {cells.row_title(row)}" for row in clash)
            raise InputError(
                f"{cells.origin.shown}: the parameter {each.name!r} of {named[0].at(clash[0])!r} "
                f"is {one} but {other}. Correct it, or name that column with --condition."
            )
    written = [named[0].at(row) if named else pairs(parameters, row) for row in first]
    labels, order = sorted_labels(
        written, "", cells.origin.shown, lambda i: cells.row_title(first[i]), " with --label"
    )
    return labels, np.argsort(order)[number]


def _check_repeats(cells: Cells, roles: Roles, cell: Ints, label_of_row: Sequence[str]) -> None:
    """Refuse to average rows that a column with no role tells apart."""
    replicate = [category(cells, column, levels=False).codes for column in roles.replicate]
    group = equal_columns(np.array([cell, *replicate]))
    if group.max() + 1 == len(cells):
        return
    named = {column for columns in roles for column in columns}
    unnamed = [column for column in range(len(cells.header)) if column not in named]
    telling = []
    for column, texts in zip(unnamed, cells.texts(unnamed).T, strict=True):
        codes = np.unique(texts, return_inverse=True)[1]
        if clash := _varying(group, codes):
            telling.append((codes.max(), cells.title(column), clash))
    if telling:
        telling.sort()  # A condition has few values, and an outcome that is not used has many.
        _, title, (first, second) = telling[0]
        others = ", ".join(other for _, other, _ in telling[1:8])
        raise InputError(
            f"{cells.origin.shown}: {cells.row_title(first)} and {cells.row_title(second)} are "
            f"both {brief(label_of_row[first])} in one condition, but column {title} tells them "
            "apart. Name it with --condition if it is an operating condition, with --parameters "
            "if it is part of the configuration, or with --replicate or --ignore to average "
            f"such rows.{others and f' Repeated rows also differ in {others}.'}"
        )


def _outcomes(cells: Cells, roles: Roles, layout: Layout) -> Floats:
    measured = cells.numbers(roles.outcomes)
    size = np.abs(measured)
    for bad, fault in (
        (np.isnan(size) & (not layout.incomplete), f"is missing. Fill it in, or add {_DROP}"),
        (
            (size > EXTREMES[1]) | ((size < EXTREMES[0]) & (size > 0)),
            f"is not between {EXTREMES[0]:g} and {EXTREMES[1]:g} in size. Change its unit",
        ),
    ):
        if bad.any():
            row, place = first_cell(bad)
            raise InputError(f"{cells.place(row, roles.outcomes[place])}: the outcome {fault}.")
    return measured


def _complete(
    cells: Cells,
    layout: Layout,
    present: Bools,
    conditions: Sequence[str | None],
    labels: Sequence[str],
    notes: list[str],
) -> tuple[Bools, Bools]:
    """Return which conditions and configurations to keep, so that none of these lacks another."""
    kept: list[Any] = [np.ones(count, np.bool_) for count in present.shape]
    if not present.all():
        axis = int(layout.incomplete == "drop-configurations")
        kept[axis] = present.all(axis=1 - axis)
        what = ("conditions", "configurations")[axis]
        if kept[axis].sum() <= axis:
            raise InputError(
                f"{cells.origin.shown}: --incomplete {layout.incomplete} leaves too few {what}. "
                f"Add the missing rows, or try {INCOMPLETE[axis]}."
            )
        dropped = [str((conditions, labels)[axis][i]) for i in np.flatnonzero(~kept[axis]).tolist()]
        notes.append(f"Dropped the incomplete {what}: {listed(dropped)}.")
    return kept[0], kept[1]


def _means(measured: Floats, cell: Ints, places: Ints) -> Floats:
    """Average the rows of the cells at `places`. They are added in order of size, not of line."""
    means = np.empty((*places.shape, measured.shape[1]))
    for outcome, column in enumerate(measured.T):
        order = np.argsort(column)
        total, magnitude, rows = (
            np.bincount(cell[order], terms)[places]
            for terms in (column[order], np.abs(column[order]), None)
        )
        means[..., outcome] = np.where(np.abs(total) > NOISE * magnitude, total / rows, 0)
    return means


def _method(cells: Cells, roles: Roles, layout: Layout) -> dict[str, Setting]:
    method: dict[str, Setting] = {"source": cells.origin.source, "checksum": cells.origin.checksum}
    for role, columns in roles._asdict().items():
        if columns:
            method[role] = json.dumps([cells.header[k] for k in columns], ensure_ascii=False)
    given = {"incomplete": layout.incomplete, "sheet": layout.sheet}
    return method | {name: value for name, value in given.items() if value}


def _sign_notes(outcomes: Sequence[str], values: Floats) -> list[str]:
    return [
        f"{name!r} takes both signs. d∞* measures differences relative to the value, so its zero "
        "must be a true one (kelvin, not °C)."
        for name, column in zip(outcomes, values.T, strict=True)
        if column.min() < 0 < column.max()
    ]
