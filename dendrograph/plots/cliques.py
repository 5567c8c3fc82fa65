"""The clique graph of a reduction."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle

from dendrograph.api.families_result import Families
from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.families.reduction import members_of
from dendrograph.plots import style
from dendrograph.plots.families import chosen_reduction, cliques_title

_MOST_WIRED = 20


def clique_graph(found: Families, ax: Axes | None = None, **which: Any) -> Axes:
    """Draw a reduction's cliques, with their items marked by the most relevant parameter.

    An item's number is its place in `found.items`, from 1, and is shown if there is room. Past 20
    items a clique is a disc, since its edges would fill one.

    Parameters
    ----------
    found, ax, **which
        As for `cut_dendrogram`.

    Examples
    --------
    >>> table = {"fin": ["a", "b", "c"], "heat": [10, 11, 20]}
    >>> found = dg.families(table, parameters="fin", outcomes="heat", tau=0.2)
    >>> dg.plots.clique_graph(found).get_title("left").splitlines()[0]
    '2 cliques'
    """
    reduction = chosen_reduction(found, which)
    ax = style.axes(ax, 5.6, 5.6)
    parameter, levels, level = _colouring(found)
    cliques = sorted(reduction.members, key=lambda items: -items.size)
    shapes = [_shape(items.size) for items in cliques]
    radii = np.array([np.hypot(*shape.T).max() + 0.9 for shape in shapes])
    places, beside = np.zeros((2, len(found.items), 2))
    edges = []
    for items, shape, radius, centre in zip(cliques, shapes, radii, _shelved(radii), strict=True):
        by_level = items[np.argsort(level[items], kind="stable")]
        ring = 1 < items.size <= _MOST_WIRED
        places[by_level] = centre + shape
        beside[by_level] = centre + (
            shape * (radius - 0.4) / (radius - 0.9) if ring else shape - (0, 0.5)
        )
        if items.size > _MOST_WIRED:
            ax.add_patch(Circle(centre, radius - 0.2, facecolor="#E8E8E8", edgecolor=style.GREY))
        else:
            edges += list(places[items[np.transpose(np.triu_indices(items.size, 1))]])
    ax.add_collection(LineCollection(edges, colors="#AAAAAA", linewidths=0.4))

    low, high = places.min(axis=0) - 1, places.max(axis=0) + 1
    unit = 72 * min(np.array(style.inches(ax)) / (high - low))  # Points between neighbours.
    keys, numbered = [], unit >= 12
    area = min((0.42 if numbered else 0.7) * unit, 8) ** 2
    for items, colour, marker in zip(members_of(level), style.PALETTE, style.MARKERS, strict=False):
        x, y = places[items].T
        ax.scatter(x, y, area, colour, marker=marker, linewidths=0, zorder=3)
        keys.append(style.dot_key(colour, marker))
    if numbered:
        for number, (x, y) in enumerate(beside, 1):
            ax.text(x, y, str(number), size=min(7, 0.4 * unit), ha="center", va="center")
    if levels:
        names = [style.literal(name, 16) for name in levels]
        style.legend(ax, keys, names, columns=7, title=style.literal(parameter), drop=0.3)
    ax.set(xlim=(low[0], high[0]), ylim=(high[1], low[1]), aspect="equal", anchor="NW")
    ax.set(xticks=[], yticks=[], frame_on=False)
    discs = "; a disc is a large clique" * (cliques[0].size > _MOST_WIRED)
    style.name(ax, cliques_title(reduction), f"An edge joins items of one clique{discs}")
    return ax


def _colouring(found: Families) -> tuple[str, list[str], Ints]:
    """Return the best parameter that has a colour for each level, its levels, and each item's."""
    for row in found.aggregate().relevance:
        if len(row.parameters) == 1:
            values = found.analysis.design.levels[row.parameters[0]]
            levels, level = np.unique(values, return_inverse=True)
            if levels.size <= len(style.PALETTE):
                return row.parameters[0], levels.tolist(), level
    return "", [], np.zeros(len(found.items), np.int64)


def _shape(size: int) -> Floats:
    """Place a clique's items about a unit apart: on a ring, or like the seeds of a sunflower."""
    turn = np.arange(size)
    if size > _MOST_WIRED:
        radius, angle = 0.62 * np.sqrt(turn + 0.5), turn * np.pi * (3 - 5**0.5)
    else:
        radius, angle = np.full(size, (size > 1) * (0.3 + size / 6)), turn * 2 * np.pi / size
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _shelved(radii: Floats) -> Floats:
    """Return centres that put circles, largest first, in rows that fill about a square."""
    width = max(2.2 * np.sqrt(radii @ radii), 2.01 * radii[:2].sum())
    centres, x, top, shelf = [], 0.0, 0.0, radii[0]
    for radius in radii:
        if x + 2 * radius > width:
            x, top, shelf = 0.0, top + 2 * shelf, radius
        centres.append((x + radius, top + shelf))
        x += 2 * radius
    return np.array(centres)
