"""The figures of Leal et al. (2016) on counts, ties and frequencies."""

import math
from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from dendrograph.api.result import Result
from dendrograph.api.survey import Survey
from dendrograph.engine.arrays import Floats
from dendrograph.engine.counts import reach_text
from dendrograph.engine.pictures.support import (
    check_contrast,
    contrast_column,
    margins,
    sized_scores,
)
from dendrograph.engine.ties.met import MAX_TIES
from dendrograph.engine.trees.intervals import HIGH, LOW, VALUE, Scores
from dendrograph.plots import style

_MAGNITUDES = ("1–10", "11–100", "101–1,000", "more")


def frequency_by_size(
    found: Survey | Result, ax: Axes | None = None, *, contrast: str = "f_s"
) -> Axes:
    """Draw the frequency of subtrees against their size: figure 8 of Leal et al. (2016).

    A dot grows with the number of subtrees that it stands for. Estimates are hollow.

    Parameters
    ----------
    found, ax
        A survey, or a collection, of which at most 2,000 random subtrees are shown; and the axes.
    contrast
        `f_s`, `f_rs`, `f_g` or `f_rg`.

    Examples
    --------
    >>> dg.plots.frequency_by_size(dg.ties([0, 1, 2, 9]), contrast="f_rg").get_ylabel()
    'Relaxed graph frequency f_rg'
    """
    if isinstance(found, Result):
        contrast_column(found.run, contrast)
        return draw_sized(style.axes(ax), found, *sized_scores(found.run), contrast)
    check_contrast(contrast)
    ax = style.axes(ax)
    table = found.frequencies.query("contrast == @contrast")
    table = table.assign(estimated=table["margin"] > 0)
    dots = table.groupby(["magnitude", "size", "frequency", "estimated"], as_index=False)
    dots = dots["subtrees"].sum()
    keys, names = [], []
    for magnitude, own in list(dots.groupby("magnitude"))[::-1]:
        columns = own[["size", "frequency", "estimated", "subtrees"]].to_numpy(float)
        colour, marker = style.PALETTE[magnitude], style.MARKERS[magnitude]
        style.draw_dots(ax, columns, dots["subtrees"].max(), colour, marker)
        keys.append(style.dot_key(colour, marker))
        names.append(_MAGNITUDES[magnitude])
    title = "Dendrograms of the subset"
    if dots["estimated"].any():
        title += f"; hollow: estimated, within {reach_text(table['margin'].max())} (95%)"
    style.legend(ax, keys[::-1], names[::-1], title=title)
    return _frame(ax, contrast, f"Subtrees of {len(found.runs):,} subsets", dots["size"].max())


def draw_sized(ax: Axes, result: Result, size: Floats, scores: Scores, contrast: str) -> Axes:
    """Draw one contrast of subtrees that are already scored."""
    own = scores[:, contrast_column(result.run, contrast)]
    estimated = margins(own) > 0
    points = np.c_[size, own[:, VALUE].round(2), estimated]
    dots, counts = np.unique(points, axis=0, return_counts=True)
    if estimated.any():
        bounds = own[estimated, LOW], own[estimated, HIGH]
        ax.vlines(size[estimated], *bounds, style.PALE, linewidth=0.6, rasterized=size.size > 300)
        style.footnote(ax, "Hollow: an estimate, with its 95% interval in grey")
    style.draw_dots(ax, np.c_[dots, counts], counts.max())
    collection = result.run.collection
    title = f"All {size.size:,} distinct subtrees"
    if size.size < collection.subtrees or collection.sample:
        title = f"{size.size:,} distinct subtrees, drawn at random"
    return _frame(ax, contrast, title, size.max())


def dendrogram_counts(survey: Survey, ax: Axes | None = None) -> Axes:
    """Draw the number of dendrograms of each subset by its size: figure 5 of Leal et al. (2016).

    Parameters
    ----------
    survey, ax
        What `survey` returned, and the axes to draw on.

    Examples
    --------
    >>> dg.plots.dendrogram_counts(dg.survey([0, 1, 2, 3], shares=[1], repeats=2)).get_xlabel()
    'Subset: share and number of items'
    """
    ax = style.axes(ax)
    ticks = []
    for place, (share, runs) in enumerate(survey.runs.groupby("share")):
        runs = runs.sort_values("log10_dendrograms")
        x = place + (np.linspace(-0.36, 0.36, len(runs)) if len(runs) > 1 else np.zeros(1))
        y, exact = runs["log10_dendrograms"].to_numpy(), runs["exact"].to_numpy(bool)
        ax.scatter(x[exact], y[exact], 7, style.BLUE, linewidths=0, label="One subset, exact")
        if not exact.all():
            bounds = [list(map(math.log10, pair)) for pair in runs["dendrograms_interval"][~exact]]
            low, high = np.transpose(bounds)
            ax.vlines(x[~exact], low, high, style.RED, linewidth=0.5)
            hollow: Any = {"edgecolors": style.RED, "label": "Estimate, 95% interval", "zorder": 3}
            ax.scatter(x[~exact], y[~exact], 9, "white", **hollow)
        median = y[(y.size - 1) // 2]
        ax.hlines(median, place - 0.4, place + 0.4, "black", linewidth=0.9, label="Median")
        ticks.append(f"{100 * share:g}%\n{runs['items'].iloc[0]:,}")
    step = -(-len(ticks) // 8)
    ax.set_xticks(range(0, len(ticks), step), ticks[::step])
    ax.set_ylim(-0.04 * max(1, ax.get_ylim()[1]), max(1.04, ax.get_ylim()[1]))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda exponent, _: style.power_of_ten(exponent)))
    keys = {label: key for key, label in zip(*ax.get_legend_handles_labels(), strict=True)}
    style.legend(ax, list(keys.values()), list(keys), drop=0.58)
    x_name = "Subset: share and number of items"
    style.name(ax, "Tied dendrograms of random subsets", x_name, "Dendrograms (log scale)")
    return ax


def tie_sizes(found: Survey | Result, ax: Axes | None = None) -> Axes:
    """Draw how large the clusters that take part in ties are: figure 7 of Leal et al. (2016).

    Parameters
    ----------
    found, ax
        What `survey` or `ties` returned, and the axes to draw on.

    Examples
    --------
    >>> dg.plots.tie_sizes(dg.ties([0, 1, 2, 9])).get_title("left")
    '100% of the 3 clusters in ties are single items'
    """
    if isinstance(found, Result):
        counts = Counter(len(cluster) for tie in found.run.ties for cluster in tie.clusters)
        whole = found.exact and found.run.forest is not None and counts.total() < MAX_TIES
    else:
        counts = Counter(found.tie_sizes.groupby("size")["clusters"].sum().to_dict())
        whole = found.runs["exact"].all()
    ax = style.axes(ax)
    title = "No ties were met"
    if counts:
        sizes, heights = list(counts), list(counts.values())
        ax.vlines(sizes, 0, heights, style.PALE, linewidth=1)
        ax.scatter(sizes, heights, 16, style.BLUE, zorder=3)
        style.count_axis(ax, "x", 1, max(sizes))
        style.count_axis(ax, "y", 1, max(heights))
        ax.set_ylim(bottom=0.7 if ax.get_yscale() == "log" else 0)
        total = counts.total()
        title = f"{counts[1] / total:.0%} of the {total:,} clusters in ties are single items"
        title += "" if whole else "\nOnly the ties that were recorded"
    else:
        ax.set(xticks=[], yticks=[])
    style.name(ax, title, "Cluster size (items)", "Clusters in ties")
    return ax


def _frame(ax: Axes, contrast: str, title: str, largest: float) -> Axes:
    style.count_axis(ax, "x", 2, largest)
    ax.set_ylim(-0.04, 1.06)
    style.name(ax, title, "Cluster size (items)", style.CONTRAST_NAMES[contrast])
    return ax
