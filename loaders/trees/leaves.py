"""Matching the leaves of written trees to the items of a collection."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.identity import canonical
from dendrograph.engine.naming import listed, spelling, unknown_items
from dendrograph.engine.trees.assembly import PRUNED, UNKNOWN
from dendrograph.loaders.tables.limits import MAX_ITEMS, MAX_LABEL
from dendrograph.loaders.trees.newick import Trees

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def leaves_of(trees: Trees, place: int) -> list[str]:
    leaf = trees.batch.leaf[trees.batch.start[place] : trees.batch.start[place + 1]]
    return [trees.labels[number] for number in leaf[leaf >= 0].tolist()]


class Items:
    """The items that every tree must have. A leaf may swap `_` and space if that is unambiguous."""

    def __init__(self, leaves: Sequence[str], prefix: str, where: str, prune: bool = False) -> None:
        _refuse_repeats(leaves, where)
        if len(leaves) < 2:
            raise InputError(f"{where} has fewer than two items. A dendrogram needs two or more.")
        if len(leaves) > MAX_ITEMS:
            raise LimitError(f"{where} has more than the limit of {MAX_ITEMS:,} items. Prune it.")
        self._written = sorted(leaves, key=lambda label: canonical(prefix + label))
        self.labels = tuple(canonical(prefix + label) for label in self._written)
        if max(map(len, self.labels)) > MAX_LABEL:
            raise LimitError(f"{where} has a label past the limit of {MAX_LABEL:,} characters.")
        if not all(leaves) or _NOT_TEXT.search("".join(self.labels)):
            raise InputError(f"{where} has a label that is empty or not text. Rename that item.")
        self._exact = {label: item for item, label in enumerate(self._written)}
        alike = Counter(map(spelling, leaves))
        self._loose = {
            spelling(k): item for k, item in self._exact.items() if alike[spelling(k)] == 1
        }
        self._other = PRUNED if prune else UNKNOWN
        self._respelt: dict[str, str] = {}
        self._last: tuple[list[str], Ints] = [], np.zeros(0, np.int32)

    def numbers(self, labels: list[str]) -> Ints:
        """Return the item of each label, or else `PRUNED` or `UNKNOWN`."""
        known = self._last[1][: self._last[1].size if labels is self._last[0] else 0]
        fresh = np.array([self._number(label) for label in labels[known.size :]], np.int32)
        self._last = labels, np.concatenate([known, fresh])
        return self._last[1]

    def root_item(self, outgroup: str | None) -> str:
        if outgroup is None:
            return self.labels[0]
        outgroup = canonical(outgroup)
        if outgroup in self.labels:
            return outgroup
        if spelling(outgroup) not in self._loose:
            raise InputError(f"--outgroup: {unknown_items([outgroup], self.labels)}")
        return self.labels[self._loose[spelling(outgroup)]]

    def mismatch(
        self, leaves: Sequence[str], where: str, other: str = "the first tree", cure: str = ""
    ) -> InputError:
        """Return the error for a tree that has not each item exactly once."""
        numbers = [self._number(label) for label in leaves]
        _refuse_repeats((self._written[item] for item in numbers if item >= 0), where)
        extra = sorted(leaf for leaf, item in zip(leaves, numbers, strict=True) if item == UNKNOWN)
        found = set(numbers)
        missing = [label for item, label in enumerate(self._written) if item not in found]
        faults = [f"{verb} {listed(x)}" for verb, x in (("lacks", missing), ("adds", extra)) if x]
        cure = cure or "Use --common-items to prune every tree to the items that all have."
        return InputError(f"{where} differs from {other}: it {' and '.join(faults)}. {cure}")

    def notes(self) -> list[str]:
        if not self._respelt:
            return []
        label, item = next(iter(self._respelt.items()))
        return [
            f"Labels that differ only by _ and space were matched, such as {label!r} and {item!r}."
        ]

    def _number(self, label: str) -> int:
        if label in self._exact:
            return self._exact[label]
        item = self._loose.get(spelling(label), self._other)
        if item >= 0:
            self._respelt[label] = self._written[item]
        return item


def _refuse_repeats(leaves: Iterable[str], where: str) -> None:
    if repeated := [label for label, times in Counter(leaves).items() if times > 1]:
        raise InputError(
            f"{where} holds {listed(repeated)} more than once. Give each leaf its own label."
        )
