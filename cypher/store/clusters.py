"""Writing what is made of sets of items: the items, the cluster table and the ties."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from dendrograph.cypher.store.writer import Pending
from dendrograph.engine.arrays import Bits, Floats
from dendrograph.engine.core.cluster_table import ClusterTable, bit_items, item_bits
from dendrograph.engine.core.run import Run
from dendrograph.engine.identity import item_key
from dendrograph.engine.naming import spelling

COLUMNS = ("frequency", "low", "high", "min_height", "max_height")


def plain(values: Floats) -> list[Any]:
    """Return numbers as properties take them: an unknown one is left out."""
    numbers = values.tolist()
    return [None if math.isnan(x) else x for x in numbers] if np.isnan(values).any() else numbers


def write_items(pending: Pending, run: Run, height: Floats) -> None:
    items = dict(zip(run.labels, plain(height[: len(run.labels)]), strict=True))
    twins = Counter(run.same_as.values())
    rows = []
    for label in sorted({*items, *run.same_as}):
        others = twins[run.same_as.get(label, label)]
        has = {
            "same_as": run.same_as.get(label),
            "class_size": others + 1 if others else None,
            "dropped": None if label in items else True,
            "height": items.get(label),
        }
        key = list(item_key(label))
        rows.append({"label": label, "key": key, "spelling": spelling(label), "has": has})
    pending.write_rows("store/add/items", rows)


def ensure_clusters(pending: Pending, labels: Sequence[str], bits: Bits) -> list[str]:
    """Make a node for each row of item bits that has none, and return the ids of all the rows."""
    unknown, uncertain = np.full(len(bits), np.nan), np.zeros(len(bits), np.bool_)
    table = ClusterTable(
        tuple(labels), bits, unknown, unknown, unknown, uncertain, unknown, unknown
    )
    return ensure_table(pending, table)


def ensure_table(pending: Pending, table: ClusterTable) -> list[str]:
    row_of = {cluster: row for row, cluster in enumerate(table.ids)}
    unseen = [cluster for cluster in row_of if cluster not in pending.new_clusters]
    found = pending.write_rows("store/add/missing_clusters", unseen)
    missing = [cluster for batch in found for cluster in batch["ids"]]
    labels = np.array(table.labels, object)

    def row(cluster: str) -> dict[str, Any]:
        return {"id": cluster, "members": labels[bit_items(table.bits[row_of[cluster]])].tolist()}

    sizes = [table.size[row_of[cluster]] for cluster in missing]
    pending.write_rows("store/add/clusters", missing, sizes, row)
    pending.new_clusters.update(missing)
    return table.ids


def write_table(pending: Pending, table: ClusterTable) -> None:
    ids = ensure_table(pending, table)
    named = {name: getattr(table, name) for name in COLUMNS} | dict(table.scores)
    columns = {name: plain(values) for name, values in named.items()}
    columns["certain"] = table.certain.tolist()
    words = table.bits.shape[1]
    large = table.size > max(32, words)

    def row(place: int) -> dict[str, Any]:
        has = {name: values[place] for name, values in columns.items() if values[place] is not None}
        if large[place]:
            has["bits"] = table.bits[place].astype("<u8").tobytes()
        return {"id": ids[place], "has": has}

    pending.write_rows("store/add/cluster_links", range(len(table)), (large * words).tolist(), row)


def write_ties(pending: Pending, run: Run) -> None:
    if not run.ties:
        return
    names = {cluster: run.labels[cluster[0]] for tie in run.ties for cluster in tie.clusters}
    if groups := [cluster for cluster in names if len(cluster) > 1]:
        bits = np.array([item_bits(cluster, len(run.labels)) for cluster in groups])
        names.update(zip(groups, ensure_clusters(pending, run.labels, bits), strict=True))
    rows = [
        {
            "position": position,
            "height": float(tie.height),
            "sizes": [len(cluster) for cluster in tie.clusters],
            "joins": [names[cluster] for cluster in tie.clusters],
        }
        for position, tie in enumerate(run.ties)
    ]
    pending.write_rows("store/add/ties", rows, [10 * len(tie.clusters) for tie in run.ties])
