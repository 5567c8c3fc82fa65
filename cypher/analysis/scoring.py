"""The four frequencies in stored collections, each by the quickest way that is as exact.

`f_s` and `f_g` are read by id. The relaxed ones are walks in Cypher where those are short. A long
walk, many clusters, and whatever a stored sample cannot tell exactly go to the engine.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from dendrograph.cypher.database import Database
from dendrograph.engine.identity import cluster_id, item_digest, key_id, subtree_digest
from dendrograph.engine.naming import UNDEFINED
from dendrograph.engine.progress import task
from dendrograph.engine.query import Estimate, Frequencies, Query

LONGEST_WALK = 1_000_000  # Subtrees that span the certain superset, times its items.
WIDEST_WALK = 500  # Items in that superset. The walks on a chain grow with their square.
MOST_WALKS = 20  # For one collection. Past that, loading it once is quicker.
_ONE = Estimate(1.0)


class Stored(NamedTuple):
    """What the choice needs to know of a collection. `root_item` is None if it is rooted."""

    name: str
    kind: str
    items: int
    stored: int
    sample: bool
    exact: bool
    floor: float
    root_item: str | None = None
    outgroup: bool = False
    item_set: str = ""

    @classmethod
    def of(cls, *fields: Any) -> "Stored":
        return cls(*fields[:-1], *(fields[-1] or ()))


Scores = dict[Stored, dict[Query, Frequencies]]
Statuses = dict[Stored, dict[Query, str]]


def score_all(
    database: Database, asked: Mapping[Stored, set[Query]], relaxed: bool
) -> tuple[Scores, Statuses]:
    """Score each collection's queries, whose labels are all its items."""
    scores, statuses, unlisted = _strict(database, asked, relaxed)
    walks: dict[tuple[str, Query], list[Stored]] = defaultdict(list)
    for stored, found in scores.items():
        wanted = {q: _relaxed_wanted(stored, q, found) for q in found} if relaxed else {}
        open_queries = [query for query, contrasts in wanted.items() if contrasts]
        if stored in unlisted or (open_queries and not _walkable(database, stored, open_queries)):
            found |= _by_engine(database, stored, list(found), relaxed)
            for query in unlisted.get(stored, ()):
                f_s = found[query].f_s
                if statuses[stored][query] == "below_floor" and f_s == Estimate(0.0):
                    statuses[stored][query] = "absent"
        else:
            for query in open_queries:
                for contrast in wanted[query]:
                    walks[contrast, query].append(stored)
    for (contrast, query), group in walks.items():
        values = _by_walk(database, contrast, query, [stored.name for stored in group])
        for stored in group:
            before = scores[stored][query]
            scores[stored][query] = before._replace(**{contrast: Estimate(values[stored.name])})
    return scores, statuses


def _strict(
    database: Database, asked: Mapping[Stored, set[Query]], relaxed: bool
) -> tuple[Scores, Statuses, dict[Stored, list[Query]]]:
    """Read `f_s` and `f_g`, and name the queries that the stored values do not settle."""
    ids = {q: (cluster_id(q.labels), _subtree_id(q)) for q in set().union(*asked.values())}
    sides = {
        (stored, query): _held_side(stored, query, ids[query][0])
        for stored, queries in asked.items()
        for query in queries
    }
    rows = database.read(
        "analysis/frequencies_by_id",
        clusters=list(set(sides.values())),
        subtrees=[subtree for _, subtree in ids.values() if subtree],
    )
    held = {(row["id"], name): rest for row in rows for name, *rest in row["held"]}
    scores: Scores = {stored: {} for stored in asked}
    statuses: Statuses = {stored: {} for stored in asked}
    unlisted = defaultdict(list)
    for (stored, query), side in sides.items():
        trivial = stored.root_item in query.labels and stored.items - len(query.labels) < 2
        as_set = [1.0, None, None, True] if trivial else held.get((side, stored.name))
        f_s = Estimate(*as_set[:3]) if as_set else Estimate(0.0)
        f_g = None
        if query.parts and _rooted_for(stored, query):
            as_graph = held.get((ids[query][1], stored.name), [0.0])
            f_g = f_s if len(query.labels) == 2 else Estimate(as_graph[0])
        sampled = stored.sample and f_g is not None and len(query.labels) > 2
        if sampled if as_set else stored.floor or not stored.exact:
            unlisted[stored].append(query)
        scores[stored][query] = UNDEFINED._replace(f_g=f_g, f_s=f_s)
        absent = "below_floor" if stored.floor else "absent"
        statuses[stored][query] = "present" if as_set else absent
        if relaxed and as_set and as_set[3] and _rooted_for(stored, query):
            scores[stored][query] = scores[stored][query]._replace(f_rs=_ONE)
    return scores, statuses, unlisted


def _relaxed_wanted(stored: Stored, query: Query, found: dict[Query, Frequencies]) -> list[str]:
    """Fill in the relaxed frequencies that follow from the strict ones, and name the others."""
    if not _rooted_for(stored, query):
        return []
    if len(query.labels) == 2:
        found[query] = found[query]._replace(f_rg=found[query].f_g)
    contrasts = ("f_rg", "f_rs") if query.parts else ("f_rs",)
    return [contrast for contrast in contrasts if getattr(found[query], contrast) is None]


def _walkable(database: Database, stored: Stored, queries: list[Query]) -> bool:
    if stored.sample or len(queries) > MOST_WALKS:
        return False

    def short(query: Query, items: int, tops: int) -> bool:
        return items <= WIDEST_WALK and tops * items * (1 + len(query.labels) // 8) <= LONGEST_WALK

    for query in queries:
        if not short(query, stored.items, stored.stored):
            [region] = database.read("analysis/region", name=stored.name, labels=list(query.labels))
            if not short(query, region["items"], min(region["tops"], stored.stored)):
                return False
    return True


def _by_walk(database: Database, contrast: str, query: Query, names: list[str]) -> dict[str, float]:
    if contrast == "f_rs":
        labels = list(query.labels)
        rows = database.read("analysis/relaxed_set_frequency", labels=labels, collections=names)
    else:
        parts = members_of_parts(query)
        rows = database.read("analysis/relaxed_graph_frequency", parts=parts, collections=names)
    return {row["collection"]: row[contrast] for row in rows}


def _by_engine(
    database: Database, stored: Stored, queries: list[Query], relaxed: bool
) -> dict[Query, Frequencies]:
    with task(f"Scoring in {stored.name}", len(queries)) as advance:
        from dendrograph.cypher.store.loading import load_run
        from dendrograph.engine.trees.scoring import score

        run, scores = load_run(database, stored.name, details=False), {}
        for query in queries:
            found = score(run, query)
            scores[query] = found if relaxed else found._replace(f_rg=None, f_rs=None)
            advance(1)
    return scores


def members_of_parts(query: Query) -> list[list[str]]:
    """Return a subtree as the .cypher files take it: the labels under each of its parts."""
    members = [[label] for label in query.labels]
    for children in query.parts:
        members.append([label for child in children for label in members[child]])
    return members[len(query.labels) :]


def _subtree_id(query: Query) -> str | None:
    if not query.parts:
        return None
    digests = [item_digest(label) for label in query.labels]
    for children in query.parts:
        digests.append(subtree_digest(digests[child] for child in children))
    return digests[-1].hex()


def _rooted_for(stored: Stored, query: Query) -> bool:
    """Tell whether the contrasts that depend on the root are defined."""
    return stored.root_item is None or (stored.outgroup and stored.root_item not in query.labels)


def _held_side(stored: Stored, query: Query, cluster: str) -> str:
    """Return a cluster's id, or that of the other side of its split if that is the one stored."""
    if stored.root_item not in query.labels:
        return cluster
    sums = zip(stored.item_set.split("-"), cluster.split("-"), strict=True)
    return key_id(*(int(whole) - int(part) for whole, part in sums))
