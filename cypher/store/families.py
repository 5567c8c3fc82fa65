"""Storing an analysis of families beside its collection, and reading it back."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dendrograph.cypher.database import Database, Row
from dendrograph.cypher.store.clusters import ensure_clusters
from dendrograph.cypher.store.writer import Pending
from dendrograph.engine.core.cluster_table import item_bits
from dendrograph.engine.families.adjacency import Family
from dendrograph.engine.families.analysis import Aggregate, Analysis
from dendrograph.engine.families.design import Design
from dendrograph.engine.families.reduction import Reduction
from dendrograph.engine.families.relevance import Relevance, ranking
from dendrograph.engine.families.rows import place_of
from dendrograph.engine.query import Estimate


def write_analysis(pending: Pending, labels: Sequence[str], analysis: Analysis) -> None:
    """Add the levels, aggregates, reductions, cliques, families and factors."""
    sets: dict[tuple[int, ...], int] = {}
    cliques, families = _clique_rows(analysis, sets), _family_rows(analysis, labels, sets)
    levels = _level_rows(analysis.design, labels)
    factors = _factor_rows(analysis)
    bits = np.array([item_bits(items, len(labels)) for items in sets])
    ids = ensure_clusters(pending, labels, bits)
    for row in (*cliques, *families):
        row["id"] = ids[row["id"]]
    for name, rows, weights in (
        ("levels", levels, [len(row["labels"]) for row in levels]),
        ("aggregates", _aggregate_rows(analysis), None),
        ("reductions", _reduction_rows(analysis), None),
        ("cliques", cliques, None),
        ("families", families, None),
        ("memberships", ids, [len(items) for items in sets]),
        ("factors", factors, [len(analysis.aggregates)] * len(factors)),
    ):
        pending.write_rows(f"store/analyses/add/{name}", rows, weights)


def load_analysis(database: Database, name: str, labels: Sequence[str]) -> Analysis | None:
    """Return the analysis that is stored with the collection `name`, if it has one."""
    stored = database.read("store/analyses/load/reductions", collection=name)
    if not stored:
        return None
    number = {label: item for item, label in enumerate(labels)}
    levels: dict[str, list[str]] = {}
    for row in database.read("store/analyses/load/levels", collection=name):
        values = levels.setdefault(row["parameter"], [""] * len(labels))
        for label in row["labels"]:
            values[number[label]] = row["value"]
    reductions = tuple(_reduction(row["properties"], row["cliques"], number) for row in stored)
    stored = database.read("store/analyses/load/aggregates", collection=name)
    aggregates = tuple(_aggregate(row, reductions, number) for row in stored)
    return Analysis(reductions, aggregates, Design(levels), stored[0]["properties"]["share"])


def _level_rows(design: Design, labels: Sequence[str]) -> list[Row]:
    found: dict[tuple[str, str], list[str]] = {}
    for parameter, values in design.levels.items():
        for label, value in zip(labels, values, strict=True):
            found.setdefault((parameter, value), []).append(label)
    return [{"parameter": key[0], "value": key[1], "labels": own} for key, own in found.items()]


def _aggregate_rows(analysis: Analysis) -> list[Row]:
    return [
        {"position": i, "over": each.over, "total": each.adjacency.total, "share": analysis.share}
        | place_of(each)
        for i, each in enumerate(analysis.aggregates)
    ]


def _reduction_rows(analysis: Analysis) -> list[Row]:
    rows: dict[Reduction, Row] = {}
    for i, each in enumerate(analysis.reductions):
        properties = {"position": i, "tree": each.tree, "weight": each.weight, **place_of(each)}
        rows[each] = {"properties": properties, "aggregates": []}
    for position, aggregate in enumerate(analysis.aggregates):
        for each in aggregate.reductions:
            rows[each]["aggregates"].append(position)
    return list(rows.values())


def _clique_rows(analysis: Analysis, sets: dict[tuple[int, ...], int]) -> list[Row]:
    """A row's `id` is, for now, the place of its items in `sets`, to which they are added."""
    return [
        {
            "reduction": position,
            "id": sets.setdefault(tuple(items.tolist()), len(sets)),
            "diameter": None if reduction.diameter is None else float(reduction.diameter[clique]),
        }
        for position, reduction in enumerate(analysis.reductions)
        for clique, items in enumerate(reduction.members)
    ]


def _family_rows(
    analysis: Analysis, labels: Sequence[str], sets: dict[tuple[int, ...], int]
) -> list[Row]:
    rows = []
    for position, aggregate in enumerate(analysis.aggregates):
        for family in (*aggregate.families, *aggregate.loose):
            own: Row = dict(zip(("survival", "low", "high"), family.survival or (), strict=False))
            if family.weakest:
                own |= {"weakest": [labels[item] for item in family.weakest], "share": family.share}
            place = sets.setdefault(family.items, len(sets))
            loose = family.weakest is not None
            rows.append({"aggregate": position, "id": place, "loose": loose, "properties": own})
    return rows


def _factor_rows(analysis: Analysis) -> list[Row]:
    rows: dict[tuple[str, ...], Row] = {}
    for aggregate in analysis.aggregates:
        for relevance in aggregate.relevance:
            scores = relevance._asdict()
            factor = {"parameters": list(scores.pop("parameters")), "blocks": scores.pop("blocks")}
            rows.setdefault(relevance.parameters, factor | {"scores": []})["scores"].append(scores)
    return list(rows.values())


def _reduction(own: Row, cliques: list[list[Any]], number: Mapping[str, int]) -> Reduction:
    cliques.sort(key=lambda stored: min(stored[0]))
    clique = np.zeros(len(number), np.int32)
    for place, (members, _) in enumerate(cliques):
        clique[[number[label] for label in members]] = place
    diameter = None if cliques[0][1] is None else np.array([stored[1] for stored in cliques])
    source = own.get("condition"), own.get("aspect_ratio")
    return Reduction(own["tau"], clique, own["tree"], *source, own["weight"], diameter)


def _aggregate(row: Row, reductions: Sequence[Reduction], number: Mapping[str, int]) -> Aggregate:
    own = row["properties"]
    scores = [Relevance(**x | {"parameters": tuple(x["parameters"])}) for x in row["relevance"]]
    return Aggregate(
        own["over"],
        tuple(reductions[position] for position in sorted(row["reductions"])),
        own.get("tau"),
        own.get("aspect_ratio"),
        own.get("condition"),
        _families(row["families"], number),
        _families(row["loose"], number),
        tuple(sorted(scores, key=ranking)),
    )


def _families(rows: Sequence[Row], number: Mapping[str, int]) -> tuple[Family, ...]:
    families = [
        Family(
            tuple(sorted(number[label] for label in row["members"])),
            (number[row["weakest"][0]], number[row["weakest"][1]]) if "weakest" in row else None,
            row.get("share", 1.0),
            Estimate(row["survival"], row["low"], row["high"]) if "survival" in row else None,
        )
        for row in rows
    ]
    return tuple(sorted(families, key=lambda family: (-len(family.items), family.items)))
