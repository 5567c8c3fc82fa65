"""Heat maps of items against items."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from pandas import DataFrame

from dendrograph.api.result import Result
from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.counts import reach_text
from dendrograph.engine.errors import InputError
from dendrograph.engine.pictures import cooccurrence as engine
from dendrograph.engine.trees.intervals import share_interval
from dendrograph.plots import style

NAMED_ROWS = 60


def cooccurrence(
    found: Result | DataFrame,
    ax: Axes | None = None,
    *,
    groups: int | None = None,
    height: float | None = None,
) -> Axes:
    """Draw how often each two items share a group, ordered so that groups show as blocks.

    Parameters
    ----------
    found, ax
        A collection, or a square table of shares such as a consensus matrix; and the axes.
    groups, height
        Cut each dendrogram into at most so many groups, or at this height. By default the cut goes
        through the middle of the uncertain merges.

    Examples
    --------
    >>> ax = dg.plots.cooccurrence(dg.ties([0, 1, 2, 9]), groups=3)
    >>> ax.images[0].get_array().max(axis=0).tolist(), ax.get_title("left")
    ([1.0, 1.0, 1.0, 1.0], 'Each dendrogram cut into at most 3 groups')
    """
    if isinstance(found, Result):
        labels = found.items
        if groups is not None and height is not None:
            raise InputError("Give a number of groups or a height, not both.")
        if groups is None and height is None:
            groups = engine.telling_groups(found.run)
        items, shares, draws = engine.cooccurrence(found.run, groups or 0, height)
        cut = f"into at most {groups:,} groups" if height is None else f"at height {height:g}"
        title, key = f"Each dendrogram cut {cut}", "Share of dendrograms that join the pair"
        key += sampling_error(draws)
    else:
        labels = tuple(map(str, found.index))
        if found.shape[0] != found.shape[1] or len(found) < 2:
            raise InputError("A heat map needs a square table, with a row and a column an item.")
        items = engine.thinned(np.arange(len(found)))
        shares = found.to_numpy(float)[np.ix_(items, items)]
        title, key = "Consensus matrix", "Share of replicates that join the pair (an estimate)"
    ax = style.axes(ax, *matrix_size(labels))
    order = engine.block_order(shares)
    draw_matrix(ax, shares[np.ix_(order, order)], 1, key)
    name_items(ax, labels, items[order], title, "in blocks")
    return ax


def sampling_error(draws: float) -> str:
    """Say how far a share of so many draws may be off; nothing if there were none."""
    if not draws:
        return ""
    return f"\nEstimated, within {reach_text(_widest(draws))} (95%)"


def _widest(draws: float) -> float:
    """Return the longest reach of any share's interval, which with few draws is not at a half."""
    shares = np.linspace(0, 0.5, 51)
    return float((share_interval(shares, draws)[1] - shares).max())


def matrix_size(labels: Sequence[str]) -> tuple[float, float]:
    """Return the inches that a heat map of these items needs."""
    if len(labels) > NAMED_ROWS:
        return 6.2, 5.0
    side = max(3.0, 1.1 * style.ROW * len(labels))
    return side + 2.1 + style.label_inches(labels), side + 1.0


def draw_matrix(ax: Axes, values: Floats, top: float, key: str) -> None:
    """Draw a square matrix from white at 0 to dark at `top`, with its scale."""
    colours = colormaps["Blues"].with_extremes(bad=style.PALE)
    blending = "none" if len(values) <= 300 else "antialiased"
    image = ax.imshow(values, colours, vmin=0, vmax=top, interpolation=blending)
    bar = ax.figure.colorbar(image, ax.inset_axes((1.03, 0, 0.035, 1)))
    bar.set_label(key, fontsize=style.NORMAL - 1)
    bar.ax.tick_params(labelsize=style.SMALL)
    ax.spines[:].set(visible=True, color=style.GREY, linewidth=0.5)


def name_items(ax: Axes, labels: Sequence[str], items: Ints, title: str, order: str) -> None:
    """Name the rows if there is room, and give the columns the rows' numbers."""
    if items.size <= min(NAMED_ROWS, 1.2 * min(style.inches(ax)) / style.ROW):
        names = [f"{style.literal(labels[item])}  [{item + 1}]" for item in items.tolist()]
        ax.set_yticks(range(items.size), names)
        ax.set_xticks(range(items.size), map(str, items + 1), rotation=90 * (items.size > 20))
        ax.tick_params(length=0, labelsize=style.SMALL - 0.5)
        style.name(ax, title, "Item, by its number", "Item")
        return
    some = f"{items.size:,} of the " * (items.size < len(labels))
    what = f"{some}{len(labels):,} items, {order}".capitalize()
    style.name(ax, title, what, what)
