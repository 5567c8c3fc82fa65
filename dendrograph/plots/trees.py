"""A dendrogram with its frequencies."""

import numpy as np
from matplotlib.axes import Axes

from dendrograph.api.result import Result
from dendrograph.api.stability import Stability
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Run
from dendrograph.engine.counts import described_count, reach_text
from dendrograph.engine.pictures.layout import lay_out
from dendrograph.engine.pictures.support import Support, has_root, support_of
from dendrograph.plots import style
from dendrograph.plots.branches import Branches, Scale, draw_branches, tree_axes
from dendrograph.plots.labels import Labels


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
    >>> ax = dg.plots.dendrogram(dg.ties([0, 1, 2, 9]))
    >>> [text.get_text() for text in ax.texts]
    ['0.50']
    """
    found = shown_support(result, support, tree)
    ax, rows = tree_axes(ax, result.items, rows)
    draw_support(ax, result, found, rows, scale)
    if tree is not None:
        style.name(ax, _title(result, "Your tree against"), ax.get_xlabel())
    return ax


def shown_support(result: Result, support: str, tree: Dendrogram | None = None) -> Support:
    """Score the tree that stands for a result, unless another is given."""
    if tree is None and isinstance(result, Stability):
        tree = result.analysis.reference.tree
    return support_of(result.run, support, tree)


def draw_support(
    ax: Axes, result: Result, found: Support, rows: int, scale: Scale = "auto"
) -> Branches:
    """Draw a scored tree, with its key and title."""
    value, marked = found.value, ~found.certain & ~np.isnan(found.value)
    layout = lay_out(found.tree, rows, np.where(marked, np.maximum(1 - value, 1e-9), 0))
    colours = np.asarray(style.FREQUENCY(np.nan_to_num(value)))
    drawn = draw_branches(ax, layout, marked, colours, scale, measure=_measure(result.run))
    nodes = np.flatnonzero(marked & layout.open)
    nodes = nodes[np.argsort(-layout.size[nodes], kind="stable")]
    x, y = drawn.points[nodes].T
    ax.scatter(x, y, 13, colours[nodes], linewidths=0, zorder=4, clip_on=False)
    texts = [style.share_text(value[node], found.margin[node]) for node in nodes]
    Labels(ax, texts, drawn.points[nodes], drawn.boxes)

    what = style.CONTRAST_NAMES[found.contrast]
    if result.run.kind == "random_ties":
        what = f"Mean {found.contrast} over random tie-breaks"
    key = f"{what}; grey is certain" if marked.any() else f"{what}: every branch is certain"
    if found.margin.any():
        key += f"\nEstimates (~) with 95% intervals, within {reach_text(found.margin.max())}"
    if not has_root(result.run):
        key += "\nUnrooted: branches are splits, and the root is arbitrary"
    (style.frequency_key if marked.any() else style.footnote)(ax, key)
    style.name(ax, _title(result, _which(result)), ax.get_xlabel())
    return drawn


def _measure(run: Run) -> str:
    if run.kind == "imported":
        return "Height (branch lengths from the deepest item)"
    if run.kind == "swept" or "linkage" not in run.method:
        return "Height"
    return style.literal(f"Height ({run.method['metric']}, {run.method['linkage']} linkage)")


def _which(result: Result) -> str:
    replicated = "replicates" in result.run.method
    if replicated and isinstance(result, Stability):
        return "The reference dendrogram against"
    if replicated or result.run.collection.sample:
        return "A representative of"
    return "The most representative of" if result.count > 1 else "There is only"


def _title(result: Result, which: str) -> str:
    run = result.run
    among = f"{described_count(result.count, result.count_interval)} dendrogram"
    among += "s" * (result.count > 1)
    if "replicates" in run.method:
        among = f"{run.method['replicates']:,} {run.method['scheme']} replicates"
    elif run.kind == "random_ties":
        among += " met by random tie-breaks"
    return f"{style.literal(result.name, 50)}\n{which} {among}"
