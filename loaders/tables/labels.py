"""Checking and sorting the labels of items."""

from collections.abc import Callable, Sequence

from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.identity import canonical
from dendrograph.loaders.tables.cells import brief
from dendrograph.loaders.tables.limits import MAX_LABEL, check_items


def sorted_labels(
    written: Sequence[str], prefix: str, where: str, place: Callable[[int], str], cure: str = ""
) -> tuple[tuple[str, ...], list[int]]:
    """Return the labels as they are stored, sorted, and where each stands among the `written`."""
    check_items(len(written), where)
    first: dict[str, int] = {}
    for i, name in enumerate(written):
        label = canonical(prefix + name)
        if not name:
            raise InputError(f"{where}, {place(i)}: the label is blank. Name the item{cure}.")
        if len(label) > MAX_LABEL:
            raise LimitError(
                f"{where}, {place(i)}: the label {brief(label)} is longer than the limit of "
                f"{MAX_LABEL:,} characters. Shorten it{cure}."
            )
        if first.setdefault(label, i) != i:
            raise InputError(
                f"{where}, {place(i)}: the label {brief(name)} repeats that of "
                f"{place(first[label])}. Give each item its own{cure}."
            )
    labels = tuple(sorted(first))
    return labels, [first[label] for label in labels]


def are_row_numbers(written: Sequence[str]) -> bool:
    """Tell whether labels merely count the rows, in any order."""
    start = 0 if "0" in written else 1
    return set(written) == set(map(str, range(start, start + len(written))))
