"""The items that several collections have in common."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical
from dendrograph.engine.naming import listed, refuse_unknown, spelling
from dendrograph.engine.query import quoted

_SHORTEST_CUT = 10  # PHYLIP's width. A shorter label that begins another is likely by chance.


class Common(NamedTuple):
    """The items that every collection has.

    Attributes
    ----------
    labels
        Those items, sorted, as the first collection spells them.
    names
        For each collection: the common label of each of its items that has one.
    left_out
        For each collection: its other items.
    """

    labels: tuple[str, ...]
    names: dict[str, dict[str, str]]
    left_out: dict[str, list[str]]
    notes: tuple[str, ...]


def common_items(
    items: Mapping[str, Collection[str]], same: Mapping[str, str] | None = None
) -> Common:
    """Match the labels of each collection. `same` reads some labels as others."""
    same = {canonical(old): canonical(new) for old, new in (same or {}).items()}
    keyed = _keyed(items, same)
    first = next(iter(keyed.values()))
    keys = set(first).intersection(*keyed.values())
    names = {name: {own[key]: first[key] for key in keys} for name, own in keyed.items()}
    left_out = {name: sorted(set(items[name]).difference(names[name])) for name in items}
    labels = tuple(sorted(first[key] for key in keys))
    notes = []
    pairs = {pair for renamed in names.values() for pair in renamed.items()}
    if respelt := sorted((a, b) for a, b in pairs if a != b and spelling(a) == spelling(b)):
        notes.append(
            "Labels that differ only by _ and space are matched, such as {} and {}.".format(
                *map(quoted, respelt[0])
            )
        )
    if others := [f"{name} loses {listed(rest)}" for name, rest in left_out.items() if rest]:
        notes.append(
            f"Each dendrogram is pruned to the {len(labels):,} common items: "
            f"{'; '.join(others[:4])}{'; and so on' * (len(others) > 4)}."
        )
    return Common(labels, names, left_out, tuple(notes))


def cut_short(common: Common) -> dict[str, str]:
    """Return the unmatched labels that are the beginning of just one other, with that one."""
    holders: dict[str, set[str]] = {}
    written: dict[str, str] = {}
    for name, labels in common.left_out.items():
        for label in labels:
            holders.setdefault(spelling(label), set()).add(name)
            written.setdefault(spelling(label), label)
    keys = sorted(holders)
    found = {}
    for place, key in enumerate(keys):
        longer = [other for other in keys[place + 1 : place + 3] if other.startswith(key)]
        if len(key) >= _SHORTEST_CUT and len(longer) == 1 and not holders[key] & holders[longer[0]]:
            found[written[key]] = written[longer[0]]
    return found


def pruned_classes(same_as: Mapping[str, str], names: Mapping[str, str]) -> dict[str, str]:
    """Return a run's `same_as` with only the items in `names`, renamed."""
    firsts: dict[str, str] = {}
    first_of = {
        names[label]: firsts.setdefault(same_as.get(label, label), names[label])
        for label in sorted(names)
    }
    return {label: first for label, first in first_of.items() if label != first}


def _keyed(
    items: Mapping[str, Collection[str]], same: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """Key each collection's labels by their spelling, unless one tells `a_b` from `a b`."""
    distinct: set[str] = set()
    for labels in items.values():
        distinct.update(key for key, times in Counter(map(spelling, labels)).items() if times > 1)

    def key_of(label: str) -> str:
        return label if spelling(label) in distinct else spelling(label)

    read_as = {key_of(old): key_of(new) for old, new in same.items()}
    if same:
        refuse_unknown([*same, *same.values()], set().union(*items.values()))
    keyed: dict[str, dict[str, str]] = {name: {} for name in items}
    for name, labels in items.items():
        for label in labels:
            key = key_of(label)
            other = keyed[name].setdefault(read_as.get(key, key), label)
            if other != label:
                raise InputError(
                    f"--same makes one item of {listed(sorted([label, other]))}, which {name} "
                    "tells apart. Leave that pair out."
                )
    return keyed
