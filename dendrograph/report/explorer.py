"""The tree and the table of clusters that a reader searches and chooses from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from dendrograph.api.comparison import Comparison
from dendrograph.api.result import Result
from dendrograph.cypher.statements import statement
from dendrograph.engine.arrays import Bits, Floats, Ints
from dendrograph.engine.core.cluster_table import ClusterTable, item_bits
from dendrograph.engine.pictures.spans import spans_of
from dendrograph.engine.pictures.support import Support, node_bits
from dendrograph.engine.trees.intervals import CONTRASTS
from dendrograph.plots import style
from dendrograph.plots.branches import tree_size
from dendrograph.plots.trees import draw_support
from dendrograph.report.figures import Picture, picture

MOST_COLUMNS = 8
_EVERY_ITEM = 160
_FOLDED_ROWS = 100


class Explorer(NamedTuple):
    """The picture of a tree, what the page's script needs, and remarks on the table."""

    tree: Picture
    data: dict[str, Any]
    remarks: list[str]


class _Drawn(NamedTuple):
    """A tree's picture and order of items, with the points on it of each place and each fork."""

    picture: Picture
    order: Ints
    places: Floats
    forks: Floats


def collection_explorer(result: Result, found: Support) -> Explorer:
    """List a collection's clusters, the uncertain ones first."""
    table = result.run.clusters.ranked()
    table = table.take(np.argsort(table.certain, kind="stable"))
    columns = {"f_s": np.c_[table.frequency, table.low, table.high]}
    for name, values in table.scores.items():
        if not name.endswith(("_low", "_high")):
            bounds = (
                table.scores.get(f"{name}_{side}", values * np.nan) for side in ("low", "high")
            )
            columns[name] = np.column_stack([values, *bounds])
    rooted = result.run.collection.rooted
    explorer, rows = _explorer(result, found, table, columns, [result.name], rooted)
    explorer.data["certain"] = table.certain[rows].astype(int).tolist()
    if np.isfinite(table.max_height).any():
        explorer.data["heights"] = _plain(np.c_[table.min_height, table.max_height][rows])
    if "bp" in table.scores:
        explorer.remarks.append("bp and au_fit are estimates too, from the fit that gives au.")
    return explorer


def comparison_explorer(found: Comparison, first: Result, drawn: Support) -> Explorer:
    """List the clusters of all the collections beside the first one's tree."""
    joined, names = found.table, found.names[:MOST_COLUMNS]
    larger = np.bitwise_count(joined.bits).sum(axis=1, keepdims=True) > joined.size[:, None]
    bits = np.where(larger, _other_side(joined.bits, len(found.items)), joined.bits)
    estimates = np.stack([joined.frequency, joined.low, joined.high], axis=-1)
    columns = {f"f_s in {name}": estimates[:, place] for place, name in enumerate(names)}
    table = replace(first.run.clusters, bits=bits)  # Only its members are read.
    explorer, rows = _explorer(first, drawn, table, columns, found.names, found.rooted)
    explorer.data["status"] = joined.status[rows].tolist()
    explorer.data["frequencies"] = len(names)
    explorer.remarks.append("The largest differences come first.")
    if len(names) < len(found.names):
        explorer.remarks.append(f"The columns are the first {len(names)} collections.")
    return explorer


def _explorer(
    result: Result,
    found: Support,
    table: ClusterTable,
    columns: Mapping[str, Floats],
    names: Sequence[str],
    rooted: bool,
) -> tuple[Explorer, Ints]:
    """Return what all explorers have, and the rows of `table` that it lists."""
    drawn, items = _drawn(result, found), len(result.items)
    own = node_bits(found.tree)
    row_of = table.find_all(own) if len(table) else np.full(len(own), -1)
    if not rooted and len(table):
        row_of = np.where(row_of < 0, table.find_all(_other_side(own, items)), row_of)
    fork_of = {row: fork for fork, row in enumerate(row_of.tolist()) if row >= 0}
    in_tree = np.isin(np.arange(len(table)), row_of)
    spans = spans_of(table.bits, drawn.order, np.argsort(~in_tree, kind="stable"))
    rows = np.array(sorted(spans), np.int64)
    sides = [table.bits[rows]]
    if not rooted and len(names) > 1:  # Each collection stores the side without its own root.
        sides.append(_other_side(sides[0], items))
    points, scores = _plain(drawn.forks), _plain(found.scores[items:])
    query = statement("analysis/clusters_by_id").splitlines()
    data = {
        "labels": [result.items[item] for item in drawn.order.tolist()],
        "places": _plain(drawn.places),
        "rooted": rooted,
        "spans": [spans[row] for row in rows.tolist()],
        "forks": {
            place: {"point": points[fork_of[row]], "scores": scores[fork_of[row]]}
            for place, row in enumerate(rows.tolist())
            if row in fork_of
        },
        "contrasts": CONTRASTS,
        "columns": [{"name": k, "values": _plain(v[rows].T)} for k, v in columns.items()],
        "frequencies": 1,
        "ids": [replace(table, bits=side).ids for side in sides],
        "collections": list(names),
        "query": "\n".join(line for line in query if not line.startswith("//")),
    }
    remarks = []
    if rows.size < len(table):
        remarks.append(
            f"The table has {rows.size:,} of the {len(table):,} clusters: those of the tree, and "
            "the first of the others. Search and rivals cover these only."
        )
    return Explorer(drawn.picture, data, remarks), rows


def _drawn(result: Result, found: Support) -> _Drawn:
    rows = _EVERY_ITEM if len(result.items) <= _EVERY_ITEM else _FOLDED_ROWS
    figure = Figure(tree_size(result.items, rows), layout="constrained")
    ax = style.axes(figure.add_subplot())
    layout, nodes, _ = draw_support(ax, result, found, rows)
    image = picture(figure, "dendrogram", trim=False)
    to_page = ax.transData + figure.transFigure.inverted()

    def on_page(points: Floats) -> Floats:
        across, up = to_page.transform(points).T
        return np.column_stack([across * image.width, (1 - up) * image.height]).round(1)

    # An item takes up its share of its row, so a run of places is a band.
    tops = np.interp(np.arange(layout.order.size + 1), layout.edges, np.arange(layout.rows + 1))
    places = on_page(np.c_[np.zeros(tops.size), tops - 0.5])[:, 1]
    return _Drawn(image, layout.order, places, on_page(nodes[layout.order.size :]))


def _other_side(bits: Bits, items: int) -> Bits:
    return bits ^ item_bits(range(items), items)


def _plain(values: Floats) -> Any:
    """Return nested lists of short numbers, with None for what JSON cannot hold."""
    short = [
        float(f"{value:.6g}") if np.isfinite(value) else None for value in values.ravel().tolist()
    ]
    return np.array(short, object).reshape(values.shape).tolist()
