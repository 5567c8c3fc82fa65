"""The figures of Fustinoni et al. (2022)."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from dendrograph.api.families_result import Families
from dendrograph.engine.families.analysis import Aggregate
from dendrograph.engine.families.reduction import Reduction, merge_levels, reach
from dendrograph.engine.pictures.cooccurrence import thinned
from dendrograph.engine.pictures.layout import lay_out
from dendrograph.plots import style
from dendrograph.plots.branches import Scale, draw_branches, tree_axes
from dendrograph.plots.matrices import draw_matrix, matrix_size, name_items, sampling_error

RANKED = 15
# Blues and oranges take turns, since every colour-blind reader can tell those apart.
_CLIQUE_COLOURS = to_rgba_array([style.BLUE, style.ORANGE, style.SKY, style.RED])


def cut_dendrogram(
    found: Families,
    ax: Axes | None = None,
    *,
    rows: int | None = None,
    scale: Scale = "auto",
    **which: Any,
) -> Axes:
    """Draw a dendrogram with its τ line, and a colour for each clique.

    Parameters
    ----------
    found, ax
        What `families` returned, and the axes to draw on.
    rows, scale
        As for `dendrogram`.
    **which
        The `tau`, `aspect_ratio` and `condition` of one reduction; by default, the first.

    Examples
    --------
    >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
    >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
    >>> dg.plots.cut_dendrogram(found).get_title("left")
    '2 cliques\\nτ = 0.2, AR 1'
    """
    reduction = chosen_reduction(found, which)
    tree = found.tree(reduction)
    ax, rows = tree_axes(ax, tree.labels, rows)
    kept = merge_levels(tree) <= reach(np.array(reduction.tau))
    layout = lay_out(tree, rows, ~kept)
    clique = reduction.clique[layout.order]
    joined = reduction.sizes[clique] > 1
    turn = np.cumsum((np.diff(clique, prepend=-1) != 0) & joined)[layout.first] - 1
    colours = _CLIQUE_COLOURS[turn % len(_CLIQUE_COLOURS)]
    marked = kept & joined[layout.first]
    measure = "Relative distance d∞*" if found.run.method.get("metric") == "dinf" else "Height"
    draw_branches(ax, layout, marked, colours, scale, measure=measure)
    ax.set_xlim(max(ax.get_xlim()[0], 1.04 * reduction.tau), ax.get_xlim()[1])
    line = ax.axvline(reduction.tau, color="black", linestyle="--", linewidth=0.9)
    style.legend(ax, [line], [f"τ = {reduction.tau:g}; each run of one colour is a clique"])
    style.name(ax, cliques_title(reduction), ax.get_xlabel())
    return ax


def aggregate(
    found: Families, ax: Axes | None = None, *, ordered: bool = True, **which: Any
) -> Axes:
    """Draw an aggregate: in how many reductions each two items share a clique.

    Parameters
    ----------
    found, ax
        What `families` returned, and the axes to draw on.
    ordered
        Sort the items into families and outline those. Otherwise they come by label.
    **which
        The `tau`, `aspect_ratio` and `condition` that are not summed over.

    Examples
    --------
    >>> table = {"fin": ["a", "b", "c"], "heat": [10, 20, 11]}
    >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
    >>> dg.plots.aggregate(found).images[0].get_array().tolist()
    [[1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
    """
    chosen = found.aggregate(**which)
    adjacency, collection = chosen.adjacency, found.run.collection
    items = thinned(adjacency.order() if ordered else np.arange(len(found.items)))
    ax = style.axes(ax, *matrix_size(found.items))
    key = f"Reductions that join the pair, of {adjacency.total:,.10g}"
    key += sampling_error(collection.total * collection.sample)
    draw_matrix(ax, adjacency.among(items).matrix(), adjacency.total, key)
    title, order = "The aggregate as it comes", "by label"
    if ordered:
        for family in chosen.families:
            places = np.flatnonzero(np.isin(items, family.items))
            if places.size:
                corner, side = (places[0] - 0.5,) * 2, places.size
                width = 1.2 if side > items.size / 100 else 0.4
                ax.add_patch(Rectangle(corner, side, side, fill=False, ec=style.ORANGE, lw=width))
        title, order = f"Sorted into families ({len(chosen.families):,}, outlined)", "by family"
    name_items(ax, found.items, items, title + _place(chosen), order)
    return ax


def groups(found: Families, ax: Axes | None = None) -> Axes:
    """Draw the number of groups against τ, with a line for each aspect ratio.

    Parameters
    ----------
    found, ax
        What `families` returned, and the axes to draw on.

    Examples
    --------
    >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
    >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
    >>> dg.plots.groups(found).get_xlabel()
    'Threshold τ (log scale)'
    """
    ax = style.axes(ax)
    table = found.groups()
    keys, names = [], []
    for turn, (ratio, own) in enumerate(table.groupby("aspect_ratio", sort=False, dropna=False)):
        colour, marker = style.PALETTE[turn % 7], style.MARKERS[(turn + turn // 7) % 7]
        ax.fill_between(own.tau, own.fewest, own.most, color=colour, alpha=0.15, linewidth=0)
        keys += ax.plot(own.tau, own.groups, color=colour, marker=marker, ms=2.5, lw=1)
        names.append(f"AR {style.literal(ratio, 20)}" if isinstance(ratio, str) else "Mean")
    chosen = table[table.chosen]
    keys += ax.plot(chosen.tau, chosen.groups, "o", ms=7, mfc="none", mec="black", mew=0.7)
    ax.set_xscale("log")
    wide = table.tau.max() > 200 * table.tau.min()
    ax.xaxis.set_major_locator(LogLocator(subs=(1,) if wide else (1, 2, 5)))
    ax.xaxis.set(
        major_formatter=FuncFormatter(lambda tau, _: f"{tau:g}"), minor_formatter=NullFormatter()
    )
    style.count_axis(ax, "y", 1, table.most.max())
    trees = table.dendrograms.max()
    title = f"Mean and range over {trees:,} dendrograms" if trees > 1 else None
    style.legend(ax, keys, [*names, "τ in use"], title=title)
    style.name(ax, "Groups by threshold and aspect ratio", "Threshold τ (log scale)", "Groups")
    return ax


def relevance(found: Families, ax: Axes | None = None, *, most: int = RANKED, **which: Any) -> Axes:
    """Draw the relevance of the parameters, best first, and then of their best combinations.

    Parameters
    ----------
    found, ax
        What `families` returned, and the axes to draw on.
    most
        The most bars.
    **which
        As for `aggregate`.

    Examples
    --------
    >>> table = {"fin": list("aabb"), "paint": list("xyxy"), "heat": [10, 11, 20, 21]}
    >>> found = dg.families(table, parameters="fin,paint", outcomes="heat", tau=0.2)
    >>> [label.get_text() for label in dg.plots.relevance(found).get_yticklabels()]
    ['fin', 'paint']
    """
    chosen = found.aggregate(**which)
    scored = [row for row in chosen.relevance if row.relevance is not None]
    rows = sorted(scored, key=lambda row: (len(row.parameters) > 1, -(row.relevance or 0)))[:most]
    ax = style.axes(ax, 5.6, 1.5 + 0.2 * max(len(rows), 5))
    values = [row.relevance or 0.0 for row in rows]
    colours = [style.BLUE if len(row.parameters) == 1 else style.PALE for row in rows]
    ax.barh(range(len(rows)), values, 0.7, color=colours)
    for place, (row, value) in enumerate(zip(rows, values, strict=True)):
        text = f" {value:.2f}" + (f", p = {row.p_holm:.2g}" if row.p_holm is not None else "")
        text += f", gain {row.gain:+.2f}" if row.gain is not None else ""
        ax.text(max(value, 0), place, text.replace("-", "−"), fontsize=style.SMALL, va="center")
    ax.set_yticks(range(len(rows)), [style.literal(" + ".join(row.parameters), 40) for row in rows])
    ax.set(xlim=(min([0, *values]) - 0.02, 1.45), ylim=(max(len(rows), 3) - 0.4, -0.6))
    ax.set_xticks([tick for tick in np.arange(-1, 1.1, 0.25) if tick >= ax.get_xlim()[0]])
    ax.axvline(0, color="black", linewidth=0.6)
    ax.spines["left"].set_visible(False)
    ax.tick_params("y", length=0)
    keys = [Patch(color=style.BLUE), Patch(color=style.PALE)]
    single = "Parameter (p by permutation, Holm-corrected)"
    style.legend(ax, keys, [single, "Combination (gain over its best part)"], columns=1)
    title = "Relevance" if rows else "No parameter has a relevance"
    style.name(ax, title + _place(chosen), "Relevance (adjusted R²)")
    return ax


def chosen_reduction(found: Families, which: dict[str, Any]) -> Reduction:
    return found.reduction(**which) if which else found.analysis.reductions[0]


def cliques_title(reduction: Reduction) -> str:
    count = reduction.sizes.size
    return f"{count:,} clique{'s' * (count > 1)}{_place(reduction)}"


def _place(part: Aggregate | Reduction) -> str:
    """Say what a reduction was made under, on a line of its own."""
    words = [part.tau and f"τ = {part.tau:g}", part.aspect_ratio and f"AR {part.aspect_ratio}"]
    text = ", ".join(word for word in (*words, part.condition) if word)
    return f"\n{style.literal(text)}" if text else ""
