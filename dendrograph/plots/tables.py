"""Pictures of the tables that `representatives` and `frequency` return."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from pandas import DataFrame

from dendrograph.engine.pictures.support import estimate_in, margins
from dendrograph.engine.trees.intervals import CONTRASTS
from dendrograph.plots import style

BARS = 30


def group_sizes(table: DataFrame, ax: Axes | None = None, *, most: int = BARS) -> Axes:
    """Draw the largest groups, named by their representatives and coloured by their frequency.

    Parameters
    ----------
    table, ax
        What `representatives` returned, and the axes to draw on.
    most
        The most bars.

    Examples
    --------
    >>> ax = dg.plots.group_sizes(dg.representatives([0, 1, 9], groups=2))
    >>> [int(bar.get_width()) for bar in ax.patches]
    [2, 1]
    """
    groups = table.drop_duplicates("group")
    rows = groups.head(most).to_dict("records")
    ax = style.axes(ax, *bars_size(len(rows)))
    estimates = np.array([estimate_in(row, "f_s") for row in rows])
    shares, sizes = estimates[:, 0], [row["size"] for row in rows]
    bars = ax.barh(range(len(rows)), sizes, color=style.FREQUENCY(shares))
    texts = [
        style.share_text(share, margin) if margin or share < 1 else ""
        for share, margin in zip(shares, margins(estimates), strict=True)
    ]
    ax.bar_label(bars, texts, padding=2, fontsize=style.SMALL)
    _name_rows(ax, [style.literal(row["representative"], 36) for row in rows])
    ax.margins(x=0.18)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    style.frequency_key(ax, "Set frequency f_s")
    some = f"The {len(rows)} largest of " * (len(rows) < len(groups))
    title = f"{some}{len(groups):,} groups of {len(table):,} items"
    style.name(ax, title, "Items in the group", "Representative")
    return ax


def cluster_frequencies(table: DataFrame, ax: Axes | None = None, *, most: int = BARS) -> Axes:
    """Draw the four frequencies of clusters in each collection that has their items.

    Parameters
    ----------
    table, ax
        What `Graph.frequency` returned, and the axes to draw on.
    most
        The most rows.

    Examples
    --------
    >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
    >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
    >>> ax = dg.plots.cluster_frequencies(graph.frequency("a,b"))
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['a,b in x', 'a,b in y']
    """
    answered = table[table["f_s"].notna()]
    rows = answered.head(most).to_dict("records")
    ax = style.axes(ax, *bars_size(len(rows)))
    keys = []
    for turn, contrast in enumerate(CONTRASTS):
        value, low, high = np.reshape([estimate_in(row, contrast) for row in rows], (-1, 3)).T
        y = np.arange(len(rows)) + 0.17 * (turn - 1.5)
        colour, marker = style.PALETTE[turn], style.MARKERS[turn]
        ax.hlines(y, low, high, colour, linewidth=0.8)
        faces = ["white" if bound >= 0 else colour for bound in low]
        ax.scatter(value, y, 14, marker=marker, facecolors=faces, edgecolors=colour, zorder=3)
        keys.append(style.dot_key(colour, marker))
    ax.hlines(np.arange(1, len(rows)) - 0.5, -0.03, 1.03, style.PALE, linewidth=0.5)
    pairs = [[style.literal(row[key], 32) for key in ("cluster", "collection")] for row in rows]
    _name_rows(ax, [" in ".join(pair) for pair in pairs])
    ax.set_xlim(-0.03, 1.03)
    hollow = None if answered["exact"].all() else "Hollow: an estimate, with its 95% interval"
    style.legend(ax, keys, CONTRASTS, title=hollow)
    title = f"The first {len(rows)} of {len(answered):,} answers" * (len(rows) < len(answered))
    style.name(ax, title if rows else "No collection has these items", "Frequency")
    return ax


def bars_size(rows: int) -> tuple[float, float]:
    return 6.8, 1.4 + 0.24 * max(4, min(rows, BARS))


def _name_rows(ax: Axes, names: list[str]) -> None:
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(max(len(names), 2) - 0.4, -0.6)
    ax.tick_params("y", length=0)
