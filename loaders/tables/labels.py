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
    labels = [prefix + name for name in written] if prefix else written
    if not "".join(labels).isascii():
        labels = list(map(canonical, labels))
    if len(set(labels)) < len(labels) or not all(written) or max(map(len, labels)) > MAX_LABEL:
        _refuse(written, labels, where, place, cure)
    order = sorted(range(len(labels)), key=labels.__getitem__)
    return tuple([labels[i] for i in order]), order


def _refuse(
    written: Sequence[str],
    labels: Sequence[str],
    where: str,
    place: Callable[[int], str],
    cure: str,
) -> None:
    """Raise the error of the first label that is blank, too long or repeated."""
    first: dict[str, int] = {}
    for i, (name, label) in enumerate(zip(written, labels, strict=True)):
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


def are_row_numbers(written: Sequence[str]) -> bool:
    """Tell whether labels merely count the rows, in any order."""
    start = 0 if "0" in written else 1
    numbers = range(start, start + len(written))
    return str(start) in written and set(written) == set(map(str, numbers))
