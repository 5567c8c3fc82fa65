"""An analysis as plain rows, for tables and JSON."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dendrograph.engine.core.collection import Collection
from dendrograph.engine.families.adjacency import Family
from dendrograph.engine.families.analysis import Aggregate, Analysis
from dendrograph.engine.families.design import Design
from dendrograph.engine.families.reduction import Reduction, cut, tally
from dendrograph.engine.families.sources import surveyed_trees
from dendrograph.engine.families.thresholds import hint, ladder
from dendrograph.engine.trees.intervals import share_interval

Row = dict[str, Any]


def place_of(part: Aggregate | Reduction) -> Row:
    return {"tau": part.tau, "aspect_ratio": part.aspect_ratio, "condition": part.condition}


def family_rows(families: Sequence[Family], collection: Collection, design: Design) -> list[Row]:
    """Describe families. `levels` has the parameters of which a family lacks some level."""
    labels, rows = collection.labels, []
    counts = {parameter: len(set(design.levels[parameter])) for parameter in design.parameters}
    for family in families:
        row: Row = {"members": [labels[item] for item in family.items], "size": len(family.items)}
        if counts:
            held = {name: {design.levels[name][item] for item in family.items} for name in counts}
            row["levels"] = {
                name: _in_order(own) for name, own in held.items() if len(own) < counts[name]
            }
        if family.weakest:
            row["weakest_pair"] = [labels[item] for item in family.weakest]
        if family.weakest or collection.sample:
            row["share"] = family.share
        if collection.sample:
            row["share_interval"] = list(map(float, share_interval(family.share, collection.total)))
        if family.survival:
            row["survival"], *row["survival_interval"] = family.survival
        rows.append(row)
    return rows


def relevance_rows(aggregate: Aggregate) -> list[Row]:
    return [row._asdict() | {"parameters": list(row.parameters)} for row in aggregate.relevance]


def clique_rows(reduction: Reduction, labels: Sequence[str]) -> list[Row]:
    """List the cliques, largest first."""
    rows = []
    for clique, items in enumerate(reduction.members):
        row: Row = {"members": [labels[item] for item in items.tolist()], "size": items.size}
        if reduction.diameter is not None:
            row["diameter"] = float(reduction.diameter[clique])
        rows.append(row)
    return sorted(rows, key=lambda row: -row["size"])


def group_rows(collection: Collection, analysis: Analysis, taus: Sequence[float] = ()) -> list[Row]:
    """Count the groups at `taus`, or else at round thresholds and those that were chosen."""
    surveyed = surveyed_trees(collection)
    chosen = {(reduction.aspect_ratio, reduction.tau) for reduction in analysis.reductions}
    if not taus:
        rungs = ladder([tree for trees, _ in surveyed.values() for tree in trees])
        taus = sorted({*rungs.tolist(), *(tau for _, tau in chosen)})
    rows = []
    for ratio, (trees, weights) in surveyed.items():
        tallies = np.array([[tally(clique) for clique in cut(tree, taus)] for tree in trees])
        for tau, own in zip(taus, tallies.swapaxes(0, 1), strict=True):
            counts = own[:, 0].astype(int).tolist()
            groups, joined = np.average(own, axis=0, weights=weights).tolist()
            row: Row = {"tau": tau, "aspect_ratio": ratio, "chosen": (ratio, tau) in chosen}
            row |= {"groups": groups, "fewest": min(counts), "most": max(counts), "joined": joined}
            row["hint"] = hint(groups, joined, len(collection.labels))
            rows.append(row | {"dendrograms": len(trees)})
    return rows


def document(collection: Collection, analysis: Analysis) -> Row:
    """Return everything: the overall aggregate at the top level, and the others below it."""
    overall, *others = analysis.aggregates
    labels = collection.labels
    return {
        **_findings(overall, collection, analysis),
        "order": [labels[item] for item in overall.adjacency.order().tolist()],
        "nested": [list(pair) for pair in analysis.design.nested],
        "groups": group_rows(collection, analysis),
        "aggregates": [
            {"over": each.over, **place_of(each), **_findings(each, collection, analysis)}
            for each in others
        ],
        "reductions": [
            {**place_of(each), "weight": each.weight, "cliques": clique_rows(each, labels)}
            for each in analysis.reductions
        ],
    }


def long_rows(collection: Collection, analysis: Analysis) -> list[Row]:
    """Return everything as one list, in which `table` says what each row is."""
    rows: list[Row] = []

    def add(table: str, where: Mapping[str, Any], own: Sequence[Row]) -> None:
        rows.extend({"table": table, **where, **row} for row in own)

    for each in analysis.aggregates:
        where = {"over": each.over, **place_of(each)}
        add("family", where, family_rows(each.families, collection, analysis.design))
        add("loose_family", where, family_rows(each.loose, collection, analysis.design))
        add("relevance", where, relevance_rows(each))
    add("groups", {}, group_rows(collection, analysis))
    for one in analysis.reductions:
        where = {**place_of(one), "dendrogram": one.tree, "weight": one.weight}
        add("clique", where, clique_rows(one, collection.labels))
    return rows


def _findings(aggregate: Aggregate, collection: Collection, analysis: Analysis) -> Row:
    strict = family_rows(aggregate.families, collection, analysis.design)
    found: Row = {
        "families": [row.pop("members") for row in strict],
        "relevance": relevance_rows(aggregate),
        "total": aggregate.adjacency.total,
        "family_details": strict,
    }
    if analysis.share < 1:
        found["loose_families"] = family_rows(aggregate.loose, collection, analysis.design)
    return found


def _in_order(levels: set[str]) -> list[str]:
    try:
        return sorted(sorted(levels), key=float)
    except ValueError:
        return sorted(levels)


def headline(families: Sequence[Family], items: int, kind: str = "") -> str:
    """Say how many families there are, and how much they cover."""
    count = f"{len(families):,} {kind}{'family holds' if len(families) == 1 else 'families hold'}"
    return f"{count} {sum(len(family.items) for family in families):,} of {items:,} items"


def briefly(value: Any) -> Any:
    """Write a cell of `levels` or of labels for people, and leave any other as it is."""
    if isinstance(value, dict):
        return "; ".join(f"{name}={_some(values, '|')}" for name, values in value.items())
    return _some(value, ", ") if isinstance(value, list) and isinstance(value[0], str) else value


def _some(values: Sequence[str], joint: str, most: int = 6) -> str:
    return joint.join(values[:most]) + (
        f" and {len(values) - most:,} more" if values[most:] else ""
    )
