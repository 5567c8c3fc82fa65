"""Two dendrograms face to face."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from dendrograph.api.result import Result
from dendrograph.engine.arrays import Bools
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.errors import InputError
from dendrograph.engine.pictures.differences import differences, farthest
from dendrograph.engine.pictures.layout import Layout, lay_out
from dendrograph.engine.pictures.support import has_root
from dendrograph.engine.trees.consensus import representative
from dendrograph.plots import style
from dendrograph.plots.branches import Scale, draw_branches, tree_axes


def face_to_face(
    first: Result | Dendrogram,
    second: Result | Dendrogram | None = None,
    ax: Axes | None = None,
    *,
    rows: int | None = None,
    scale: Scale = "auto",
) -> Axes:
    """Draw two dendrograms on their common items, and mark the clusters that only one has.

    This is figure 6 of Leal et al. (2016).

    Parameters
    ----------
    first, second
        Dendrograms, or collections for their most representative ones. One collection alone gives
        that dendrogram and the one least like it.
    ax, rows, scale
        As for `dendrogram`. The two trees are the `child_axes` of the axes.

    Examples
    --------
    >>> dg.plots.face_to_face(dg.ties([0, 1, 2, 9])).get_title("left")
    'Clusters that the other lacks: 1 on the left, 1 on the right'
    """
    trees, names = _two_trees(first, second)
    rooted = all(has_root(side.run) for side in (first, second) if isinstance(side, Result))
    found = differences(*trees, rooted)
    ax, rows = tree_axes(ax, found.trees[0].labels, rows, sides=2)
    ax.set(xlim=(0, 1), ylim=(1, 0), xticks=[], yticks=[], frame_on=False)
    left = lay_out(found.trees[0], rows, found.private[0])
    items = left.order.size
    right = lay_out(found.trees[1], rows, found.private[1], left.first[:items])

    sides = [style.axes(ax.inset_axes((place, 0, 0.3, 1))) for place in (0, 0.7)]
    for side, layout, private, name in zip(sides, (left, right), found.private, names, strict=True):
        red = np.tile(to_rgba(style.RED), (private.size, 1))
        drawn = draw_branches(side, layout, private, red, scale, mirrored=layout is right)
        x, y = drawn.points[private & layout.open].T
        side.scatter(x, y, 13, style.RED, linewidths=0, zorder=4, clip_on=False)
        side.set_xlabel(f"{side.get_xlabel()}\n{name}")
        if side.get_xscale() == "linear":
            side.locator_params("x", nbins=4)
    _connect(ax, sides, (left, right), found.moved)

    counts = [int(private.sum()) for private in found.private]
    title = "{} that the other lacks: {:,} on the left, {:,} on the right"
    title = title.format("Clusters" if rooted else "Splits", *counts)
    if any(len(tree.labels) > items for tree in trees):
        title += f" ({items:,} common items)"
    style.name(ax, title)
    keys = [Line2D([], [], color=style.RED, marker="o", ms=3), Line2D([], [], color=style.BLUE)]
    style.legend(ax, keys, ["Only in this tree", "Item whose first cluster differs"], drop=0.6)
    return ax


def _connect(ax: Axes, sides: list[Axes], layouts: tuple[Layout, Layout], moved: Bools) -> None:
    """Make room for the labels between the trees, and link the rows that share items."""
    widest = style.label_inches([t.get_text() for side in sides for t in side.get_yticklabels()])
    labels = min(0.36, (widest + 0.15) * ax.figure.dpi / max(ax.bbox.width, 0.9 * _cell_width(ax)))
    gap = 0.05
    tree = 0.5 - gap - labels
    for side, place in zip(sides, (0, 1 - tree), strict=True):
        side.set_axes_locator(partial(_inset, ax, Bbox.from_bounds(place, 0, tree, 1)))
    heights = [(each.row[: moved.size] + 0.9) / (each.rows + 0.6) for each in layouts]
    links = np.unique(np.c_[moved, *heights], axis=0)
    ends = [[(0.5 - gap, one), (0.5 + gap, other)] for _, one, other in links]
    colours = [style.BLUE if link[0] else style.PALE for link in links]
    ax.add_collection(LineCollection(ends, colors=colours, linewidths=0.8))


def _inset(ax: Axes, part: Bbox, *_: object) -> Bbox:
    return part.transformed(ax.transAxes - ax.figure.transSubfigure)


def _cell_width(ax: Axes) -> float:
    cell = ax.get_subplotspec()
    return ax.figure.bbox.width * len(cell.colspan) / cell.get_gridspec().ncols if cell else 0


def _two_trees(
    first: Result | Dendrogram, second: Result | Dendrogram | None
) -> tuple[tuple[Dendrogram, Dendrogram], list[str]]:
    one = representative(first.run) if isinstance(first, Result) else first
    if second is None:
        if not isinstance(first, Result):
            raise InputError("Give two dendrograms, or one collection.")
        least = "The least like it" + " in a sample" * first.run.collection.sample
        return (one, farthest(first.run, one)), ["The most representative", least]
    other = representative(second.run) if isinstance(second, Result) else second
    names = [
        style.literal(side.name, 36) if isinstance(side, Result) else fallback
        for side, fallback in ((first, "First"), (second, "Second"))
    ]
    return (one, other), names
