"""The frequencies of clusters once every dendrogram is pruned to the common items."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from dendrograph.cypher.analysis.compare import read_items
from dendrograph.cypher.analysis.frequency import frequency_rows
from dendrograph.cypher.database import Database, Row
from dendrograph.engine.comparison.items import Common, common_items, pruned_classes
from dendrograph.engine.errors import InputError
from dendrograph.engine.naming import answer, listed, resolve
from dendrograph.engine.progress import note, task
from dendrograph.engine.query import Frequencies, Query, substituted


def common_frequency_rows(
    database: Database, queries: Sequence[Query], names: Sequence[str] | None, relaxed: bool
) -> list[Row]:
    """Return the rows of `frequency_rows`, with each cluster and dendrogram pruned.

    A collection with under two of a cluster's items takes no part, and only says what it lacks.
    """
    return database.consistently(lambda: _rows(database, queries, names, relaxed))


def _rows(
    database: Database, queries: Sequence[Query], names: Sequence[str] | None, relaxed: bool
) -> list[Row]:
    unpruned = frequency_rows(database, queries, names, relaxed=False)
    count = len(unpruned) // len(queries)
    rows = [
        {r["collection"]: r for r in unpruned[i : i + count]}
        for i in range(0, len(unpruned), count)
    ]
    groups = defaultdict(list)
    for number, query in enumerate(queries):
        held = (n for n, row in rows[number].items() if len(query.labels) - len(row["missing"]) > 1)
        groups[(*held,)].append(number)
    for group, numbers in groups.items():
        if not group:
            continue
        common = common_items(read_items(database, group)[1])
        pruned = [_pruned(queries[number], common) for number in numbers]
        for message in common.notes:
            note(message)
        for name, answers in _answers(database, common, pruned, relaxed).items():
            for number, query, row in zip(numbers, pruned, answers, strict=True):
                left_out = len(queries[number].labels) - len(query.labels)
                row |= {"common_items": len(common.labels)}
                if left_out:
                    said = f"{queries[number]} is {query} on the common items."
                    row["note"] = f"{said} {row.get('note', '')}".strip()
                rows[number][name] = row
    return [row for of_query in rows for row in of_query.values()]


def _pruned(query: Query, common: Common) -> Query:
    matches = (resolve(Query((label,)), common.labels, {}).query for label in query.labels)
    pruned = substituted(query, [match.labels if match else () for match in matches])
    if pruned is None:
        raise InputError(
            f"Under two items of {query} are among the {len(common.labels):,} that "
            f"{listed(common.names)} have in common. Choose fewer collections with --in."
        )
    return pruned


def _answers(
    database: Database, common: Common, queries: Sequence[Query], relaxed: bool
) -> Mapping[str, list[Row]]:
    answers = defaultdict(list)
    if whole := [name for name, rest in common.left_out.items() if not rest]:
        for row in frequency_rows(database, queries, whole, relaxed):
            answers[row["collection"]].append(row)
    with task("Pruning", len(common.names) - len(whole)) as advance:
        for name in common.names:
            if name not in answers:
                answers[name] = _scored(database, name, common.names[name], queries, relaxed)
                advance(1)
    return answers


def _scored(
    database: Database, name: str, names: Mapping[str, str], queries: Sequence[Query], relaxed: bool
) -> list[Row]:
    from dendrograph.cypher.store.loading import load_run
    from dendrograph.engine.comparison.adapting import adapted
    from dendrograph.engine.trees.scoring import score

    stored = load_run(database, name, details=False)
    run, same_as = adapted(stored, names), pruned_classes(stored.same_as, names)

    def scored(query: Query) -> Frequencies:
        found = score(run, query)
        return found if relaxed else found._replace(f_rg=None, f_rs=None)

    rows = [answer(query, resolve(query, run.labels, same_as), scored) for query in queries]
    return [
        {"collection": name, **r, "status": "present" if r["f_s"] else "absent", "kind": run.kind}
        for r in rows
    ]
