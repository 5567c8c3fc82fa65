"""Drawing a laid-out dendrogram on axes."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.ticker import MaxNLocator, NullLocator

from dendrograph.engine.arrays import Bools, Floats
from dendrograph.engine.errors import InputError
from dendrograph.engine.families.reduction import members_of
from dendrograph.engine.pictures.layout import Layout, levels, summed_up
from dendrograph.plots import style

Scale = Literal["auto", "linear", "log", "levels"]
PAGE_ROWS = 64
MOST_ROWS = 3_000
_FINE = "#C0C0C0"
_MARGINS = 1.35
"""The inches above and below the rows."""


class Branches(NamedTuple):
    """A drawn tree: each node's point, and two corners of each line and triangle."""

    layout: Layout
    points: Floats
    boxes: Floats


def tree_axes(
    ax: Axes | None, labels: Sequence[str], rows: int | None, sides: int = 1
) -> tuple[Axes, int]:
    """Return axes for one or two trees, and the most rows to fold them into."""
    rows = rows or (PAGE_ROWS if ax is None else rows_within(ax))
    return style.axes(ax, *tree_size(labels, rows, sides)), rows


def tree_size(
    labels: Sequence[str], rows: int | None = None, sides: int = 1
) -> tuple[float, float]:
    """Return the inches that a picture of one or two trees needs."""
    if rows is not None and not 2 <= rows <= MOST_ROWS:
        raise InputError(f"A picture has 2 to {MOST_ROWS:,} rows, not {rows:,}.")
    items = len(labels)
    rows = min(items, rows or PAGE_ROWS)
    names = style.label_inches(labels) + 0.85 * (rows < items)
    return 2.6 + sides * (2.8 + names), _MARGINS + max(rows * style.ROW, 1.6) + 0.2


def rows_within(ax: Axes) -> int:
    """Return how many labels fit down the axes, once titles and a key have their room."""
    cell = ax.get_subplotspec()
    share = len(cell.rowspan) / cell.get_gridspec().nrows if cell else 1
    whole = ax.figure.bbox.height / ax.figure.dpi * share
    return max(2, int(min(whole - _MARGINS, 1.2 * style.inches(ax)[1]) / style.ROW))


def draw_branches(
    ax: Axes,
    layout: Layout,
    marked: Bools,
    colours: Floats,
    scale: Scale = "auto",
    *,
    measure: str = "Height",
    mirrored: bool = False,
) -> Branches:
    """Draw a tree with its `marked` nodes in their `colours`.

    A folded subtree with no mark inside becomes a triangle. Any other row is drawn in full, finely.
    """
    tree, y = layout.tree, layout.y
    items, parent = len(tree.labels), tree.parent
    x = _height_axis(ax, layout, scale, measure)
    grey = np.where(layout.open[:, None], to_rgba(style.BRANCH), to_rgba(_FINE))
    colour = np.where(marked[:, None], colours, grey)
    # An item's own branch is always there. In a crowded row it shows what the item joins.
    colour[:items] = np.where(layout.open[:items, None], colour[:items], colour[parent[:items]])
    width = np.where(layout.open, np.where(marked, 1.7, 0.8), np.where(marked, 0.8, 0.4))

    triangles = np.flatnonzero(layout.folded & (summed_up(tree, marked) == marked))
    inside = np.isin(layout.row, layout.row[triangles]) & ~layout.open
    inside &= layout.first + layout.size <= layout.edges[layout.row + 1]
    tips = np.minimum.reduceat(x[layout.order], layout.edges[:-1])
    rows = layout.row[triangles]
    corners = np.c_[x[triangles], rows, tips[rows], rows - 0.4, tips[rows], rows + 0.4]
    shapes = list(corners.reshape(-1, 3, 2))
    ax.add_collection(PolyCollection(shapes, fc=style.PALE, ec=style.GREY, linewidths=0.5))

    stems = np.flatnonzero(~inside[:-1])
    bars = np.setdiff1d(np.flatnonzero(~inside & (layout.size > 1)), triangles)
    low, high = layout.spans
    ends = np.r_[
        np.c_[x[stems], y[stems], x[parent[stems]], y[stems]],
        np.c_[x[bars], low[bars], x[bars], high[bars]],
    ]
    _draw_lines(ax, ends, np.c_[marked, width, colour][np.r_[stems, bars]])
    short = np.flatnonzero(tips > ax.get_xlim()[0] + 1e-6 * np.ptp(x))
    ax.hlines(short, ax.get_xlim()[0], tips[short], _FINE, ":", linewidth=0.5)
    _label_rows(ax, layout, mirrored)
    if not mirrored:
        ax.invert_xaxis()
    return Branches(layout, np.c_[x, y], np.r_[ends, corners[:, [0, 3, 4, 5]]])


def _draw_lines(ax: Axes, ends: Floats, looks: Floats) -> None:
    """Draw lines of one look (marked, width, colour) as one path, which keeps a file small."""
    distinct, look = np.unique(looks, axis=0, return_inverse=True)
    broken = np.c_[ends, np.full((len(ends), 2), np.nan)]
    paths = [broken[lines].reshape(-1, 2) for lines in members_of(look)]
    colours, widths = distinct[:, 2:], distinct[:, 1]
    ax.add_collection(
        LineCollection(paths, colors=colours, linewidths=widths, capstyle="round", clip_on=False)
    )


def _height_axis(ax: Axes, layout: Layout, scale: Scale, measure: str) -> Floats:
    if scale not in ("auto", "linear", "log", "levels"):
        raise InputError(f"There is no scale {scale!r}. Choose auto, linear, log or levels.")
    x = layout.tree.height.copy()
    finite = x[np.isfinite(x)]
    if scale == "levels" or np.isnan(x).any() or finite.max() <= 0:
        x, measure = levels(layout.tree), "Merges above the items (not heights)"
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        finite = x
    top = finite.max()
    seen = x[layout.open & (layout.size > 1) & (x > 1e-12 * top) & np.isfinite(x)]
    crowded = seen.size > 0 and np.median(seen) < 0.03 * top and not x[: layout.order.size].any()
    stretch = 1.04
    if scale == "log" or (scale == "auto" and crowded):
        linear = 10 ** np.floor(np.log10(np.quantile(np.r_[seen, top], 0.1)))
        ax.set_xscale("symlog", linthresh=linear, linscale=1)
        decades = np.arange(np.log10(linear), np.log10(top) + 1e-9)
        decades = decades[:: -(-decades.size // 5)]
        ax.set_xticks([0, *10**decades], ["0", *map(style.power_of_ten, decades)])
        ax.xaxis.set_minor_locator(NullLocator())
        measure, stretch = f"{measure}; log above {linear:g}", (10 * top / linear) ** 0.04
    if np.isinf(x).any():
        top *= stretch**3
        x[np.isinf(x)] = top
        ax.text(top, 0, "∞", ha="center", va="bottom", transform=ax.get_xaxis_transform())
    ax.set_xlim(min(0, x.min()), top * stretch)
    ax.set_xlabel(measure, fontsize=style.NORMAL)
    return x


def _label_rows(ax: Axes, layout: Layout, mirrored: bool) -> None:
    held = np.diff(layout.edges).tolist()
    names = [
        style.literal(layout.tree.labels[item]) + (f" and {count - 1:,} more" if count > 1 else "")
        for item, count in zip(layout.order[layout.edges[:-1]].tolist(), held, strict=True)
    ]
    ax.spines["left"].set_visible(False)
    ax.yaxis.set_ticks_position("left" if mirrored else "right")
    ax.set_ylim(layout.rows - 0.3, -0.9)
    ax.set_yticks(range(layout.rows), names)
    size = style.SMALL * min(1, 1.15 * rows_within(ax) / layout.rows)
    ax.tick_params("y", length=0, pad=3, labelsize=size)
    for label, count in zip(ax.get_yticklabels(), held, strict=True):
        if count > 1:
            label.set(color="#595959", fontstyle="italic")
