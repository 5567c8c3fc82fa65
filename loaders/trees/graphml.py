"""A run's subtrees, or some trees, as GraphML."""

import io
import re
from collections.abc import Iterable
from math import isfinite
from typing import Any

import numpy as np

from dendrograph.engine.core.folds import heights
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note
from dendrograph.engine.trees.assembly import FORK
from dendrograph.engine.trees.intervals import CONTRASTS, share_interval
from dendrograph.loaders.trees.choice import Laid

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def graphml(run: Run, trees: Iterable[Laid] | None) -> bytes:
    """Write `trees`, or else each distinct subtree once, with edges from parents to children."""
    import networkx as nx

    if unfit := [label for label in run.labels if _NOT_XML.search(label)]:
        raise InputError(
            f"The label {unfit[0]!r} holds a control character, which XML cannot. Export Newick."
        )
    graph = nx.DiGraph(name=_NOT_XML.sub("", run.name))
    if trees is None:
        _add_subtrees(graph, run)
    for number, laid in enumerate(trees or (), 1):
        _add_tree(graph, laid, run.labels, f"{number}.")
    out = io.BytesIO()
    nx.write_graphml_xml(graph, out, named_key_ids=True)
    return out.getvalue()


def _add_subtrees(graph: Any, run: Run) -> None:
    collection = run.collection
    dag, ids = collection.dag, [digest.hex() for digest in collection.digests]
    table, share = run.clusters, np.minimum(collection.count / collection.total, 1)
    # Row -1 stands for the items, and for a cluster below the floor of the table.
    row = np.r_[
        np.full(dag.items, -1), table.find_all(collection.clusters.bits)[collection.cluster]
    ]
    columns = {"size": collection.size, "height": collection.height}
    for name, values in (
        ("f_s", table.frequency),
        ("f_s_low", table.low),
        ("f_s_high", table.high),
    ):
        columns[name] = np.append(values, np.nan)[row]
    columns["f_g"] = share = np.r_[np.full(dag.items, np.nan), share[dag.items :]]
    if collection.sample:
        note(f"These are the subtrees of a sample of {collection.total:,.0f} dendrograms.")
        columns["f_g_low"], columns["f_g_high"] = share_interval(share, collection.total)
    for node, *own in zip(ids, *(column.tolist() for column in columns.values()), strict=True):
        graph.add_node(node, kind="subtree", **_known(dict(zip(columns, own, strict=True))))
    for node, label in zip(ids, collection.labels, strict=False):
        graph.nodes[node].update(kind="item", label=label)
    for root in collection.roots.tolist():
        graph.nodes[ids[root]]["kind"] = "dendrogram"
    parents = dag.items + np.repeat(np.arange(collection.subtrees), np.diff(dag.start))
    graph.add_edges_from((ids[a], ids[b]) for a, b in zip(parents, dag.child, strict=True))
    graph.graph["rooted"] = collection.rooted


def _add_tree(graph: Any, laid: Laid, labels: tuple[str, ...], prefix: str) -> None:
    height, lengths = heights(laid.above, laid.lengths).tolist(), laid.lengths.tolist()
    for place, item in enumerate(laid.item.tolist()):
        numbers = {"height": height[place]}
        if laid.scores is not None:
            for name, three in zip(CONTRASTS, laid.scores[place].tolist(), strict=True):
                numbers |= zip((name, f"{name}_low", f"{name}_high"), three, strict=True)
        texts = {"kind": "subtree" if place else "dendrogram"}
        texts = texts if item == FORK else {"kind": "item", "label": labels[item]}
        graph.add_node(f"{prefix}{place}", **texts, **_known(numbers))
        if place:
            length = _known({"length": lengths[place]})
            graph.add_edge(f"{prefix}{laid.above[place]}", f"{prefix}{place}", **length)
    graph.graph["rooted"] = laid.rooted


def _known(numbers: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in numbers.items() if isfinite(value)}
