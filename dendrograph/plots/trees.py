"""A dendrogram with its frequencies, and two dendrograms face to face."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from dendrograph.api.result import Result
from dendrograph.api.stability import Stability
from dendrograph.engine.arrays import Bools, Floats
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Run
from dendrograph.engine.counts import brief_count
from dendrograph.engine.errors import InputError
from dendrograph.engine.pictures.differences import differences, farthest
from dendrograph.engine.pictures.layout import Layout, lay_out
from dendrograph.engine.pictures.support import Support, has_root, support_of
from dendrograph.engine.trees.consensus import representative
from dendrograph.plots import style
from dendrograph.plots.branches import PAGE_ROWS, Scale, draw_branches, rows_within, tree_size

_CORNERS = ((-1, 1), (-1, -1), (1, 0), (1, 1), (1, -1))


def dendrogram(
    result: Result,
    ax: Axes | None = None,
    *,
    support: str = "f_s",
    tree: Dendrogram | None = None,
    rows: int | None = None,
    scale: Scale = "auto",
) -> Axes:
    """Draw a dendrogram, with each uncertain branch coloured and labelled by its frequency.

    Parameters
    ----------
    result, ax
        A collection, and the axes to draw on; by default, new ones.
    support
        The frequency to show: `f_s`, `f_rs`, `f_g` or `f_rg`.
    tree
        Any dendrogram of the same items, such as a consensus. By default the most representative
        one, or the reference dendrogram of `stability`.
    rows
        The most labels down the page; by default, as many as fit. Past that, items share rows,
        those of certain branches first.
    scale
        Of the heights: `linear`, `log`, or `levels` to ignore them. `auto` takes `log` if a linear
        scale would crowd most merges together.

    Examples
    --------
    >>> from dendrograph import ties
    >>> ax = dendrogram(ties([0, 1, 2, 9]))
    >>> [text.get_text() for text in ax.texts]
    ['0.50']
    """
    found = shown_support(result, support, tree)
    rows = rows or (PAGE_ROWS if ax is None else rows_within(ax))
    ax = style.axes(ax, *tree_size(result.items, rows))
    draw_support(ax, result, found, support, rows, scale)
    if tree is not None:
        ax.set_title(_title(result, "your tree among"), fontsize=style.NORMAL + 0.5, loc="left")
    return ax


def shown_support(result: Result, support: str, tree: Dendrogram | None = None) -> Support:
    """Score the tree that stands for a result, unless another is given."""
    if tree is None and isinstance(result, Stability):
        tree = result.analysis.reference.tree
    return support_of(result.run, support, tree)


def draw_support(
    ax: Axes, result: Result, found: Support, support: str, rows: int, scale: Scale = "auto"
) -> tuple[Layout, Floats]:
    """Draw a scored tree, and return its layout and the `x` of each node."""
    value, marked = found.value, ~found.certain & ~np.isnan(found.value)
    layout = lay_out(found.tree, rows, np.where(marked, np.maximum(1 - value, 1e-9), 0))
    colours = np.asarray(style.FREQUENCY(np.nan_to_num(value)))
    x = draw_branches(ax, layout, marked, colours, scale, measure=_measure(result.run))
    nodes = np.flatnonzero(marked & layout.open)
    nodes = nodes[np.argsort(-layout.size[nodes], kind="stable")]
    ax.scatter(x[nodes], layout.y[nodes], 13, colours[nodes], linewidths=0, zorder=4, clip_on=False)
    # Where folded rows are full of fine lines, only open forks are labelled, and only on the left.
    crowded = nodes.size > layout.rows / 2 and (marked & ~layout.open).sum() > layout.rows
    nodes, corners = (nodes[~layout.folded[nodes]], _CORNERS[:2]) if crowded else (nodes, _CORNERS)
    notes = [(style.share_text(value[u], found.margin[u]), x[u], layout.y[u]) for u in nodes]
    behind = {"facecolor": "white", "edgecolor": "none", "alpha": 0.75, "pad": 0}
    style.annotate_apart(ax, notes, corners, bbox=behind, zorder=3)

    what = style.CONTRAST_NAMES[support]
    if result.run.kind == "random_ties":
        what = f"Mean {support} over random tie-breaks"
    key = f"{what}; grey is certain" if marked.any() else f"{what}: every branch is certain"
    if found.margin.any():
        key += f"\nEstimates (~) with 95% intervals, within ±{max(found.margin.max(), 0.01):.2f}"
    if not has_root(result.run):
        key += "\nUnrooted: branches are splits, and the root is arbitrary"
    (style.frequency_key if marked.any() else style.footnote)(ax, key)
    which = "a representative of" if result.run.collection.sample else "the most representative of"
    which = "the reference among" if isinstance(result, Stability) else which
    ax.set_title(_title(result, which), fontsize=style.NORMAL + 0.5, loc="left")
    return layout, x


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
    >>> from dendrograph import ties
    >>> face_to_face(ties([0, 1, 2, 9])).get_title("left")
    'Clusters that the other lacks: 1 on the left, 1 on the right'
    """
    trees, names = _two_trees(first, second)
    rooted = all(has_root(side.run) for side in (first, second) if isinstance(side, Result))
    found = differences(*trees, rooted)
    rows = rows or (PAGE_ROWS if ax is None else rows_within(ax))
    ax = style.axes(ax, *tree_size(found.trees[0].labels, rows, sides=2))
    ax.set(xlim=(0, 1), ylim=(1, 0), xticks=[], yticks=[], frame_on=False)
    left = lay_out(found.trees[0], rows, found.private[0])
    items = left.order.size
    right = lay_out(found.trees[1], rows, found.private[1], left.first[:items])

    sides = [style.axes(ax.inset_axes((place, 0, 0.3, 1))) for place in (0, 0.7)]
    for side, layout, private, name in zip(sides, (left, right), found.private, names, strict=True):
        red = np.tile(to_rgba(style.RED), (private.size, 1))
        x = draw_branches(side, layout, private, red, scale, mirrored=layout is right)
        dots = private & layout.open
        side.scatter(x[dots], layout.y[dots], 13, style.RED, linewidths=0, zorder=4, clip_on=False)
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
        among = " in a sample" * first.run.collection.sample
        return (one, farthest(first.run, one)), [
            "The most representative",
            f"The least like it{among}",
        ]
    other = representative(second.run) if isinstance(second, Result) else second
    names = [
        style.literal(side.name, 36) if isinstance(side, Result) else fallback
        for side, fallback in ((first, "First"), (second, "Second"))
    ]
    return (one, other), names


def _measure(run: Run) -> str:
    if run.kind == "imported":
        return "Height (branch lengths from the deepest item)"
    if run.kind == "swept" or "linkage" not in run.method:
        return "Height"
    return style.literal(f"Height ({run.method['metric']}, {run.method['linkage']} linkage)")


def _title(result: Result, which: str) -> str:
    run = result.run
    count = f"{brief_count(run.dendrograms)} dendrograms"
    if run.dendrograms_interval:
        bounds = map(style.rough_count, (run.dendrograms, *run.dendrograms_interval))
        count = "about {} dendrograms (95%: {} to {})".format(*bounds)
    elif "replicates" in run.method:
        count = f"{run.method['replicates']:,} {run.method['scheme']} replicates"
    elif run.kind == "random_ties":
        count += " met by random tie-breaks"
    elif run.dendrograms == 1:
        which, count = "its only" if "representative" in which else which, "dendrogram"
    return f"{style.literal(result.name, 50)}\n{which.capitalize()} {count}"
