"""Frequencies in one collection against another, and the distances between collections."""

from typing import Literal

import numpy as np
from matplotlib.axes import Axes

from dendrograph.api.comparison import Comparison
from dendrograph.api.stability import Stability
from dendrograph.engine.arrays import Floats
from dendrograph.engine.errors import InputError
from dendrograph.engine.pictures.support import estimate_in, margins
from dendrograph.plots import style
from dendrograph.plots.matrices import NAMED_ROWS, draw_matrix

_MEASURES = {
    "robinson_foulds": "Mean Robinson-Foulds distance",
    "spread": "Mean spread of cluster frequencies",
}
_MOST_WRITTEN = 8
SQUARE = (4.2, 4.5)


def frequencies_against(
    comparison: Comparison, ax: Axes | None = None, *, x: str | None = None, y: str | None = None
) -> Axes:
    """Draw each cluster's frequency in one collection against that in another.

    Parameters
    ----------
    comparison, ax
        What `Graph.compare` returned, and the axes to draw on.
    x, y
        The names of two of its collections; by default, the first two.

    Examples
    --------
    >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
    >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
    >>> dg.plots.frequencies_against(graph.compare("x", "y")).get_xlabel()
    'f_s in x'
    """
    names, table = comparison.names, comparison.table
    x = x or next(name for name in names if name != y)
    y = y or next(name for name in names if name != x)
    if unknown := [name for name in (x, y) if name not in names]:
        raise InputError(f"{unknown[0]!r} was not compared. Choose from {', '.join(names)}.")
    pair = [names.index(x), names.index(y)]
    estimates = np.stack([table.frequency, table.low, table.high], axis=-1)[:, pair]
    estimates = np.where(np.isnan(estimates[..., :1]) & [True, False, False], 0, estimates)
    estimates = estimates[(estimates[..., 0] > 0).any(axis=1)]
    what = f"{len(estimates):,} {'clusters' if comparison.rooted else 'splits'}"
    ax = _against(ax, estimates)
    title = f"{what} of {len(comparison.items):,} common items"
    style.name(ax, title, *(f"f_s in {style.literal(name, 44)}" for name in (x, y)))
    return ax


def ties_against_replicates(
    found: Stability, ax: Axes | None = None, *, scheme: str | None = None
) -> Axes:
    """Draw each cluster's frequency among the replicates against that under ties alone.

    Parameters
    ----------
    found, ax
        What `stability` returned, and the axes to draw on.
    scheme
        As for `Stability.support`. For `ties`, the score is `au`, or else `jaccard`.

    Examples
    --------
    >>> found = dg.stability([0, 1, 2, 9], noise=0.1, replicates=20)
    >>> dg.plots.ties_against_replicates(found).get_ylabel()
    'f_s among the noise replicates'
    """
    scheme = scheme or next(iter(found.collections))
    rows = [row for row in found.support_rows(scheme) if row["ties_f_s"] is not None]
    score, name = "f_s", f"f_s among the {scheme} replicates"
    if scheme == "ties":
        score = "au" if "au" in rows[0] else "jaccard"
        name = {"au": "Approximately unbiased p-value", "jaccard": "Mean best Jaccard index"}[score]
    ax = _against(ax, np.array([[estimate_in(r, "ties_f_s"), estimate_in(r, score)] for r in rows]))
    style.name(ax, "What ties cause, and what the data cause", "f_s under ties alone", name)
    return ax


def distances(
    comparison: Comparison,
    ax: Axes | None = None,
    *,
    measure: Literal["robinson_foulds", "spread"] = "robinson_foulds",
) -> Axes:
    """Draw the matrix of distances between collections.

    Parameters
    ----------
    comparison, ax
        What `Graph.compare` returned, and the axes to draw on.
    measure
        As for `Comparison.distances`.

    Examples
    --------
    >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
    >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
    >>> [text.get_text() for text in dg.plots.distances(graph.compare("x", "y")).texts]
    ['0.75', '1.5', '1.5', '0']
    """
    matrix = comparison.distances(measure)
    values, count = matrix.to_numpy(float), len(matrix)
    bounds = [matrix.attrs.get(side, values) for side in ("low", "high")]
    margin = margins(np.stack([values, *bounds], axis=-1))
    ax = style.axes(ax, *distances_size(comparison))
    top = float(np.nan_to_num(values).max()) or 1.0
    key = _MEASURES[measure] + f"\nEstimates (~), within ±{margin.max():.2g}" * bool(margin.any())
    draw_matrix(ax, values, top, key)
    if count <= _MOST_WRITTEN:
        for (row, column), value in np.ndenumerate(values):
            off = margin[row, column]
            text = f"{value:,.0f}" if value >= 100 else f"{value:.3g}" if value == value else "–"
            text = f"~{text}\n±{off:.2g}" if off else text
            colour = "white" if value > 0.55 * top else "black"
            ax.text(column, row, text, color=colour, size=style.SMALL, ha="center", va="center")
    if count <= NAMED_ROWS:
        names = [f"{style.literal(name, 32)}  [{i}]" for i, name in enumerate(comparison.names, 1)]
        ax.set_yticks(range(count), names)
        ax.set_xticks(range(count), map(str, range(1, count + 1)), rotation=90 * (count > 16))
        ax.tick_params(length=0, labelsize=style.SMALL)
    style.name(ax, "Distances between collections", "Collection, by its number", "Collection")
    return ax


def distances_size(comparison: Comparison) -> tuple[float, float]:
    count = len(comparison.names)
    side = max(3.2, 1.1 * style.ROW * count) if count <= NAMED_ROWS else 4.5
    return side + 1.8 + min(2.0, style.label_inches(comparison.names)), side + 0.9


def _against(ax: Axes | None, estimates: Floats) -> Axes:
    """Draw clusters, given for each of two axes their value and its bounds."""
    ax = style.axes(ax, *SQUARE)
    ax.plot([0, 1], [0, 1], color=style.GREY, linewidth=0.6, linestyle="--")
    distinct = np.unique(estimates.round(3).reshape(-1, 6), axis=0)
    x, left, right, y, bottom, top = distinct[(distinct[:, [1, 4]] >= 0).any(axis=1)].T
    ax.hlines(y, left, right, style.PALE, linewidth=0.6, rasterized=x.size > 300)
    ax.vlines(x, bottom, top, style.PALE, linewidth=0.6, rasterized=x.size > 300)
    points = np.c_[estimates[..., 0].round(3), margins(estimates).any(axis=1)]
    dots, counts = np.unique(points, axis=0, return_counts=True)
    style.draw_dots(ax, np.c_[dots, counts], counts.max(initial=1))
    text = f"A larger dot is more clusters, up to {counts.max(initial=1):,}"
    style.footnote(ax, text + "\nHollow: an estimate, with its 95% interval in grey" * (x.size > 0))
    ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), aspect="equal")
    return ax
