"""The frequencies of clusters in stored collections, with the user's labels matched to each."""

from collections.abc import Sequence

from dendrograph.cypher.analysis.scoring import Stored, score_all
from dendrograph.cypher.database import Database, Row
from dendrograph.engine.errors import InputError
from dendrograph.engine.naming import Resolution, answer, resolve, spelling, unknown_items
from dendrograph.engine.query import Query


def frequency_rows(
    database: Database,
    queries: Sequence[Query],
    names: Sequence[str] | None = None,
    relaxed: bool = True,
) -> list[Row]:
    """Return a row for each query in each of the named collections, or in all."""
    return database.consistently(lambda: _rows(database, queries, names, relaxed))


def _rows(
    database: Database, queries: Sequence[Query], names: Sequence[str] | None, relaxed: bool
) -> list[Row]:
    spellings = {spelling(label) for query in queries for label in query.labels}
    groups = database.read("analysis/named_items", spellings=list(spellings), collections=names)
    if not groups:
        raise InputError("Nothing is stored yet. Run `dendrograph ties` or `import` first.")
    resolved: dict[Stored, list[Resolution]] = {}
    for group in groups:
        labels = [label for label, _, dropped in group["entries"] if not dropped]
        same_as = {label: first for label, first, _ in group["entries"] if first is not None}
        spellings.difference_update(spelling(entry[0]) for entry in group["entries"])
        resolutions = [resolve(query, labels, same_as) for query in queries]
        resolved.update((Stored.of(*fields), resolutions) for fields in group["collections"])
    if spellings:
        _refuse_unknown(database, queries, spellings, names)
    asked = {
        stored: {query for r in resolutions for query in (r.query, r.whole) if query}
        for stored, resolutions in resolved.items()
    }
    scores, statuses = score_all(database, asked, relaxed)
    place = {name: number for number, name in enumerate(names or ())}
    order = sorted(resolved, key=lambda stored: (place.get(stored.name), stored.name))
    rows = []
    for number, query in enumerate(queries):
        for stored in order:
            resolution = resolved[stored][number]
            row = answer(query, resolution, scores[stored].__getitem__)
            status = statuses[stored][resolution.query] if resolution.query else "items_missing"
            floor = {"floor": stored.floor} if status == "below_floor" else {}
            rows.append(
                {"collection": stored.name, **row, "status": status, **floor, "kind": stored.kind}
            )
    return rows


def _refuse_unknown(
    database: Database, queries: Sequence[Query], unseen: set[str], names: Sequence[str] | None
) -> None:
    """A label that no collection at all has is a mistake, not a missing item."""
    [known] = database.read("analysis/known_spellings", spellings=list(unseen))
    unseen = unseen.difference(known["spellings"])
    labels = (label for query in queries for label in query.labels)
    if unknown := dict.fromkeys(label for label in labels if spelling(label) in unseen):
        [held] = database.read("analysis/labels", collections=names)
        raise unknown_items(unknown, held["labels"])
