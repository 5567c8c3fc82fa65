"""The frequencies of clusters in stored collections, with the user's labels matched to each."""

from collections.abc import Sequence

from dendrograph.cypher.analysis.labels import matches
from dendrograph.cypher.analysis.scoring import Stored, score_all
from dendrograph.cypher.database import Database, Row
from dendrograph.engine.naming import Resolution, answer, resolve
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
    resolved: dict[Stored, list[Resolution]] = {}
    for match in matches(database, (label for query in queries for label in query.labels), names):
        resolutions = [resolve(query, match.items, match.same_as) for query in queries]
        resolved.update((Stored.of(*fields), resolutions) for fields in match.collections)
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
