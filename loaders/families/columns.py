"""The roles of the columns of an experiment, and the categories that they hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.errors import InputError
from dendrograph.engine.families.reduction import equal_columns
from dendrograph.engine.identity import canonical
from dendrograph.loaders.tables.cells import Cells, brief, listed

Names = str | Iterable[str] | None


@dataclass(frozen=True)
class Layout:
    """Which column is what, by name. `dendrograph.families` describes each option."""

    parameters: Names = None
    outcomes: Names = None
    condition: Names = None
    replicate: Names = None
    ignore: Names = None
    label: str | None = None
    incomplete: str | None = None
    sheet: str | None = None


class Roles(NamedTuple):
    """The columns of each role, by number, in order of name."""

    parameters: list[int]
    outcomes: list[int]
    condition: list[int]
    replicate: list[int]
    ignore: list[int]
    label: list[int]


class Category(NamedTuple):
    """A column of categories: its distinct `values` in order, and each row's place among them."""

    name: str
    values: list[str]
    codes: Ints

    def at(self, row: int) -> str:
        return self.values[int(self.codes[row])]


def find_roles(cells: Cells, layout: Layout) -> Roles:
    """Find the columns that `layout` names."""
    role_of: dict[int, str] = {}
    for role in Roles._fields:
        for name in _names(getattr(layout, role), cells):
            column = cells.column(name)
            if role_of.setdefault(column, role) != role:
                raise InputError(
                    f"{cells.origin.shown}: column {cells.title(column)} is named by both "
                    f"--{role_of[column]} and --{role}. Give it one role."
                )
    by_name = sorted(role_of, key=lambda column: cells.header[column])
    roles = Roles(*([k for k in by_name if role_of[k] == role] for role in Roles._fields))
    free = listed([name for k, name in enumerate(cells.header) if name and k not in role_of], 20)
    for missing, wanted in (
        (not roles.outcomes, "the measured columns with --outcomes"),
        (not roles.parameters + roles.label, "what defines a configuration with --parameters"),
        (len(roles.label) > 1, "one column with --label"),
    ):
        if missing:
            left = f" The columns without a role are {free}." if free else ""
            raise InputError(f"{cells.origin.shown}: name {wanted}.{left}")
    return roles


def category(cells: Cells, column: int, *, levels: bool = True) -> Category:
    """Read a column with no blanks. If it holds `levels`, each must have one spelling."""
    written = [canonical(text) for text in cells.texts([column])[:, 0]]
    if "" in written:
        raise InputError(
            f"{cells.place(written.index(''), column)} is blank. Give every row its own value, "
            "also where it repeats the row above."
        )
    numbers = cells.values[:, column]
    numeric = levels and not np.isnan(numbers).any()
    folded = [text.casefold() for text in written] if levels else written
    keys = numbers if numeric else np.array(folded, object)
    _, first, codes = np.unique(keys, return_index=True, return_inverse=True)
    for row, model in enumerate(first[codes].tolist()):
        if written[row] != written[model]:
            raise InputError(
                f"{cells.place(row, column)}: {brief(written[row])} and {brief(written[model])} of "
                f"{cells.row_title(model)} {'are one number' if numeric else 'differ only in case'}"
                ". Write them alike or, if they are different levels, rename one."
            )
    values = [_with_point(written[row], numbers[row]) if numeric else written[row] for row in first]
    return Category(canonical(cells.header[column]), values, codes)


def lone_value(cells: Cells, categories: Sequence[Category]) -> str:
    """Point out a value that only one row has, among values that recur: it may be misspelt."""
    for each in categories:
        counts = np.bincount(each.codes)
        if counts.min() == 1 < np.median(counts):
            row = int(np.argmax(each.codes == counts.argmin()))
            return (
                f" Only {cells.row_title(row)} has {brief(each.at(row))} as its {each.name!r}: "
                "check its spelling."
            )
    return ""


def combined(categories: Sequence[Category], rows: int) -> Ints:
    """Number each row's combination of values, in the order of the values."""
    codes = np.array([each.codes for each in categories] or [np.zeros(rows, np.int64)])
    order = np.lexsort(codes[::-1])
    number = np.empty(rows, np.int64)
    number[order] = equal_columns(codes[:, order])
    return number


def pairs(categories: Sequence[Category], row: int) -> str:
    """Write a row's values as `name=value;name=value`."""
    return ";".join(f"{each.name}={each.at(row)}" for each in categories)


def _names(given: Names, cells: Cells) -> list[str]:
    if given is None:
        return []
    if not isinstance(given, Iterable):  # A DataFrame's columns may be named by numbers.
        return [str(given)]
    if not isinstance(given, str):
        return [str(name) for name in given]
    return [given] if given in cells.header else [name for name in given.split(",") if name.strip()]


def _with_point(text: str, number: float) -> str:
    """A level is the same whichever decimal mark the file has."""
    whole, comma, fraction = text.partition(",")
    return f"{whole}.{fraction}" if comma and abs(number) < 10 ** len(whole) else text
