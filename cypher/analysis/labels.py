"""The labels that a user writes, against the items of stored collections."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from dendrograph.cypher.database import Database
from dendrograph.engine.errors import InputError
from dendrograph.engine.naming import spelling, unknown_items


class Match(NamedTuple):
    """Collections that agree on which `items` some labels could mean, and on their `same_as`."""

    items: list[str]
    same_as: dict[str, str]
    collections: list[list[Any]]


def matches(database: Database, labels: Iterable[str], names: Sequence[str] | None) -> list[Match]:
    """Look labels up in the named collections, or in all.

    A label that no collection at all has is a mistake, not a missing item, and is refused.
    """
    spellings = {label: spelling(label) for label in labels}
    unseen = set(spellings.values())
    found = []
    for group in database.read("analysis/named_items", spellings=list(unseen), collections=names):
        entries = group["entries"]
        items = [label for label, _, dropped in entries if not dropped]
        same_as = {label: first for label, first, _ in entries if first is not None}
        found.append(Match(items, same_as, group["collections"]))
        unseen.difference_update(spelling(label) for label, _, _ in entries)
    if not found:
        raise InputError("Nothing is stored yet. Run `dendrograph ties` or `import` first.")
    if unseen:
        [elsewhere] = database.read("analysis/known_spellings", spellings=list(unseen))
        unseen.difference_update(elsewhere["spellings"])
    if unseen:
        [held] = database.read("analysis/labels", collections=names)
        raise unknown_items([x for x in spellings if spellings[x] in unseen], held["labels"])
    return found
