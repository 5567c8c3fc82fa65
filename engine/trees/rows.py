"""The clusters and subtrees of a run as rows of plain Python values."""

from typing import Any

import numpy as np

from dendrograph.engine.arrays import Floats
from dendrograph.engine.core.cluster_table import ClusterTable
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import LimitError
from dendrograph.engine.trees.intervals import as_frequencies, frequency_fields
from dendrograph.engine.trees.newick import subtree_texts
from dendrograph.engine.trees.scoring import score_subtrees

MAX_LISTED_ITEMS = 200_000_000


def cluster_rows(table: ClusterTable, most: int | None = None) -> list[dict[str, Any]]:
    """Return the `most` commonest clusters, or all. Only an estimate has an interval."""
    if most and most < len(table):
        table = table.take(table.frequency >= np.partition(table.frequency, -most)[-most])
    table = table.take(table.ranking[:most])
    columns = {
        "members": [table.members(row) for row in range(len(table))],
        "size": table.size.tolist(),
        "f_s": table.frequency.tolist(),
        "f_s_interval": np.c_[table.low, table.high].tolist(),
        "certain": table.certain.tolist(),
        "min_height": _known(table.min_height),
        "max_height": _known(table.max_height),
    } | {name: _known(values) for name, values in table.scores.items()}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    for exact in np.flatnonzero(np.isnan(table.low)):
        del rows[exact]["f_s_interval"]
    return rows


def subtree_rows(run: Run, most: int | None = None) -> list[dict[str, Any]]:
    """Return the `most` commonest subtrees of `run.collection`, or all, with all four contrasts."""
    collection = run.collection
    items, table = collection.dag.items, collection.clusters
    rank = np.argsort(table.ranking)[collection.cluster]
    subtrees = np.lexsort((rank, -collection.count[items:]))[:most]
    named = int(collection.size[items + subtrees].sum())
    check_listed(named, f"The {subtrees.size:,} subtrees of {run.name}")
    rows = collection.cluster[subtrees].tolist()
    members = {row: table.members(row) for row in set(rows)}
    texts = subtree_texts(collection, items + subtrees)
    return [
        {"subtree": text, "members": members[row], "size": len(members[row])}
        | frequency_fields(as_frequencies(scores))
        for text, row, scores in zip(
            texts, rows, score_subtrees(run, items + subtrees), strict=True
        )
    ]


def check_listed(items: int, what: str) -> None:
    """Refuse a listing whose rows name too many `items` in all."""
    if items > MAX_LISTED_ITEMS:
        raise LimitError(
            f"{what} name more than the limit of {MAX_LISTED_ITEMS:,} items in all. Ask for the "
            "first ones only."
        )


def _known(values: Floats) -> list[float | None]:
    return [value if value == value else None for value in values.tolist()]
