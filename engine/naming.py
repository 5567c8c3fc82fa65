"""From the labels that a user writes to the items of a run, and the row that answers."""

from collections.abc import Callable, Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from dendrograph.engine.errors import InputError
from dendrograph.engine.query import Frequencies, Query, quoted, substituted

Score = Callable[[Query], Frequencies]
UNDEFINED = Frequencies(None, None, None, None)
_NAMED = 5


class Resolution(NamedTuple):
    """A cluster in the terms of one run.

    Attributes
    ----------
    query
        The cluster as the run spells it; None if some of its labels are not items.
    missing
        Those labels.
    whole
        If it splits a class of identical items or names a dropped label: the cluster with each
        such class entire.
    """

    query: Query | None
    missing: tuple[str, ...] = ()
    whole: Query | None = None
    notes: tuple[str, ...] = ()


def spelling(label: str) -> str:
    """Return the form in which labels that differ only by `_` and space agree."""
    return label.replace("_", " ")


def listed(labels: Iterable[str]) -> str:
    """Name a few labels in a message."""
    names = [quoted(label) for label in labels]
    rest = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + rest


def near_matches(name: str, known: Iterable[str]) -> list[str]:
    """Return the known names that `name` may have been meant as."""
    folded = {spelling(other).casefold(): other for other in sorted(known)}
    return [folded[match] for match in get_close_matches(spelling(name).casefold(), folded)]


def unknown_items(missing: Collection[str], known: Iterable[str]) -> InputError:
    """Return the error for labels that are nowhere, with near matches of the first."""
    near = near_matches(next(iter(missing)), known)
    cure = (
        f"Did you mean {' or '.join(map(quoted, near))}?"
        if near
        else "Check the spelling, and put single quotes around a label that holds a comma."
    )
    return InputError(f"Unknown item{'s' * (len(missing) > 1)} {listed(missing)}. {cure}")


def refuse_unknown(labels: Iterable[str], known: Collection[str]) -> None:
    """Refuse the labels that are not `known` in any spelling."""
    spellings = set(map(spelling, known))
    if unknown := [label for label in labels if spelling(label) not in spellings]:
        raise unknown_items(unknown, known)


def resolve(query: Query, labels: Iterable[str], same_as: Mapping[str, str]) -> Resolution:
    """Match a cluster with a run's `labels` and `Run.same_as`.

    They need cover only the labels that the cluster could mean, and those identical to them.
    """
    items = set(labels)
    known = items | set(same_as)
    found = {label: label for label in query.labels if label in known}
    notes = []
    if len(found) < len(query.labels):
        respelt = _respelt([label for label in query.labels if label not in found], known, found)
        if respelt:
            notes.append(f"Read {listed(respelt)} as {listed(respelt.values())}.")
        found |= respelt
    missing = tuple(label for label in query.labels if found.get(label) not in items)
    if len(found) < len(query.labels):
        return Resolution(None, missing, None, tuple(notes))
    query = Query(tuple(found[label] for label in query.labels), query.parts)
    classes = _classes(query.labels, same_as)
    if missing:
        dropped = [found[label] for label in missing]
        kept = listed(same_as[label] for label in dropped)
        notes.append(f"--unique dropped {listed(dropped)} as identical to {kept}.")
    classes = {first: [x for x in members if x in items] for first, members in classes.items()}
    split = [members for members in classes.values() if _splits(query, members)]
    if split:
        notes.append(f"It splits the identical items {listed(split[0])}, which merge at once.")
    whole = _widened(query, classes, same_as) if missing or split else None
    return Resolution(None if missing else query, missing, whole, tuple(notes))


def answer(query: Query, resolution: Resolution, score: Score) -> dict[str, Any]:
    """Return the row that reports a cluster's frequencies in one run."""
    from dendrograph.engine.trees.intervals import frequency_fields

    found = score(resolution.query) if resolution.query else UNDEFINED
    row = {"cluster": str(query), **frequency_fields(found), "missing": list(resolution.missing)}
    if whole := resolution.whole:
        row["whole_class"] = {"cluster": str(whole), **frequency_fields(score(whole))}
    if resolution.notes:
        row["note"] = " ".join(resolution.notes)
    return row


def answer_in(
    query: Query, labels: Collection[str], same_as: Mapping[str, str], score: Score
) -> dict[str, Any]:
    """Answer for a single run, where a label that it has never seen is an error."""
    resolution = resolve(query, labels, same_as)
    if resolution.missing:
        refuse_unknown(resolution.missing, [*labels, *same_as])
    return answer(query, resolution, score)


def _respelt(labels: list[str], known: set[str], taken: Collection[str]) -> dict[str, str]:
    """Match each label with the one item, if there is just one, that is spelt like it."""
    alike: dict[str, list[str]] = {}
    for item in known.difference(taken):
        alike.setdefault(spelling(item), []).append(item)
    return {x: alike[spelling(x)].pop() for x in labels if len(alike.get(spelling(x), ())) == 1}


def _classes(labels: Iterable[str], same_as: Mapping[str, str]) -> dict[str, list[str]]:
    """Return the class of each of `labels`, by its first."""
    classes = {first: [first] for first in (same_as.get(label, label) for label in labels)}
    for label, first in sorted(same_as.items()):
        if first in classes:
            classes[first].append(label)
    return classes


def _splits(query: Query, members: list[str]) -> bool:
    if len(members) < 2:
        return False
    inside = set(members)
    places = {place for place, label in enumerate(query.labels) if label in inside}
    return len(places) < len(members) or bool(query.parts and places not in map(set, query.parts))


def _widened(
    query: Query, classes: Mapping[str, list[str]], same_as: Mapping[str, str]
) -> Query | None:
    """Put each class where its first-named member stands, and take its other members out."""
    unplaced = dict(classes)
    whole = substituted(query, [unplaced.pop(same_as.get(x, x), []) for x in query.labels])
    # A pair was written as a set, so its widening is a set too, unless that is a single class.
    if whole and len(query.labels) == 2 and len(whole.parts) > 1:
        return Query(whole.labels)
    return whole
