"""The subtrees that collections share, and one collection's clusters scored in another."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.run import Run
from dendrograph.engine.trees.intervals import as_frequencies, frequency_fields, share_interval
from dendrograph.engine.trees.newick import subtree_texts
from dendrograph.engine.trees.rows import check_listed
from dendrograph.engine.trees.scoring import score_subtrees

Row = dict[str, Any]


def holder_counts(collections: Sequence[Collection]) -> list[Row]:
    """Count the `subtrees` and `dendrograms` that each set of `holders`, and no other, has."""
    counts: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for nodes in _holders(collections):
        holder, node = next(iter(nodes.items()))
        own = collections[holder]
        counts["subtrees"][(*nodes,)] += 1
        counts["dendrograms"][(*nodes,)] += bool(own.size[node] == own.dag.items)
    return [
        {"holders": list(holders), **{what: count[holders] for what, count in counts.items()}}
        for holders in counts["subtrees"]
    ]


def shared_subtrees(named: Mapping[str, Collection], most: int | None = None) -> list[Row]:
    """Return the subtrees that two or more hold, largest first, each with its `f_g` in them all.

    Where the roots mean nothing, only whole dendrograms are listed.
    """
    collections = list(named.values())
    first = collections[0]
    shared = []
    for nodes in _holders(collections):
        holder, node = next(iter(nodes.items()))
        size = int(collections[holder].size[node])
        if len(nodes) > 1 and (first.rooted or first.outgroup or size == first.dag.items):
            shared.append((size, holder, node, nodes))
    totals = [collection.total for collection in collections]

    def shares(nodes: dict[int, int]) -> dict[int, float]:
        return {i: float(collections[i].count[node] / totals[i]) for i, node in nodes.items()}

    shared.sort(key=lambda entry: (-entry[0], -len(entry[3]), -min(shares(entry[3]).values())))
    shared = shared[:most]
    check_listed(sum(entry[0] for entry in shared), "The shared subtrees")
    texts = [
        iter(subtree_texts(collection, np.array([e[2] for e in shared if e[1] == i], np.int64)))
        for i, collection in enumerate(collections)
    ]
    rows = []
    for size, holder, _, nodes in shared:
        row = {"subtree": next(texts[holder]), "size": size, "dendrogram": size == first.dag.items}
        f_g = shares(nodes)
        row["f_g"] = {name: f_g.get(i, 0.0) for i, name in enumerate(named)}
        intervals = {
            name: list(share_interval(f_g.get(i, 0.0), totals[i]))
            for i, name in enumerate(named)
            if collections[i].sample
        }
        rows.append(row | ({"f_g_interval": intervals} if intervals else {}))
    return rows


def scored_in(run: Run, within: Run, most: int | None = None) -> list[Row]:
    """Score the clusters of `run` in another, commonest first, each as its commonest subtree."""
    of, table = run.collection, run.clusters
    items = of.dag.items
    commonest_first = np.argsort(-of.count[items:], kind="stable")
    subtree = commonest_first[np.unique(of.cluster[commonest_first], return_index=True)[1]]
    rows = table.ranking[table.size[table.ranking] < items - (not of.rooted)]
    found = of.clusters.find_all(table.bits[rows])
    rows, nodes = rows[found >= 0][:most], items + subtree[found[found >= 0]][:most]
    if not rows.size:
        return []
    check_listed(int(of.size[nodes].sum()), f"The clusters of {run.name}")
    texts = subtree_texts(of, nodes) if of.rooted or of.outgroup else [None] * rows.size
    answers = []
    for row, text, scores in zip(rows, texts, score_subtrees(within, nodes, of), strict=True):
        members = table.members(row)
        if text is None and 2 * len(members) > items:
            members = sorted(set(table.labels).difference(members))
        answer: Row = {"members": members, "subtree": text, "own_f_s": float(table.frequency[row])}
        fields = frequency_fields(as_frequencies(scores))
        if not np.isnan(table.low[row]):
            answer["own_f_s_interval"] = [float(table.low[row]), float(table.high[row])]
            fields["exact"] = False
        answers.append(answer | fields)
    return answers


def _holders(collections: Sequence[Collection]) -> list[dict[int, int]]:
    """For each distinct subtree: its node in each collection that holds it."""
    holders: dict[bytes, dict[int, int]] = defaultdict(dict)
    for number, collection in enumerate(collections):
        items = collection.dag.items
        for node, digest in enumerate(collection.digests[items:], items):
            holders[digest][number] = node
    return list(holders.values())
