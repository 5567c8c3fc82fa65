"""Which pictures each kind of result has."""

from functools import cache, partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame

from dendrograph.api.comparison import Comparison
from dendrograph.api.families_result import Families
from dendrograph.api.result import Result
from dendrograph.api.stability import Stability
from dendrograph.api.survey import Survey
from dendrograph.engine.errors import InputError
from dendrograph.engine.pictures.support import has_root, sized_scores
from dendrograph.engine.trees.intervals import CONTRASTS
from dendrograph.loaders.outputs import PICTURES, writable
from dendrograph.loaders.text import FilePath
from dendrograph.plots import comparisons, contrasts, families, matrices, tables
from dendrograph.plots.branches import PAGE_ROWS, tree_size
from dendrograph.plots.cliques import clique_graph
from dendrograph.plots.facing import face_to_face
from dendrograph.plots.sheets import Panel, rendered, sheet
from dendrograph.plots.trees import dendrogram


def save(subject: Any, out: FilePath, *, support: str = "f_s", rows: int | None = None) -> None:
    """Write a result's pictures on one sheet, as `--plot` does, or write a figure.

    Parameters
    ----------
    subject
        What any analysis returned; or axes, or a figure.
    out
        A file that ends in `.png`, `.svg` or `.pdf`.
    support, rows
        As for `dendrogram`.

    Examples
    --------
    >>> dg.plots.save(dg.ties([0, 1, 2, 9]), "tree.pdf")
    >>> from pathlib import Path
    >>> Path("tree.pdf").read_bytes()[:4]
    b'%PDF'
    """
    path = writable(out, PICTURES)
    if isinstance(subject, Axes | Figure):
        figure = subject.get_figure(root=True) if isinstance(subject, Axes) else subject
    else:
        figure = sheet(_lines(subject, support, rows or PAGE_ROWS))
    assert figure is not None
    path.write_bytes(rendered(figure, path.suffix[1:].lower()))


def collection_panels(result: Result, support: str) -> list[Panel]:
    """Return every picture that says something about a collection."""
    run, panels = result.run, [_tree_panel(result, support, PAGE_ROWS)]
    if run.collection.roots.size > 1:
        facing = partial(face_to_face, result, None, rows=PAGE_ROWS)
        panels.append(Panel("face-to-face", facing, tree_size(result.items, sides=2)))
    panels += _stability_panels(result)
    if has_root(run):
        together = partial(matrices.cooccurrence, result)
        panels.append(Panel("cooccurrence", together, matrices.matrix_size(result.items)))
    if run.ties:
        panels.append(Panel("tie-sizes", partial(contrasts.tie_sizes, result)))
    if run.dendrograms > 1:
        scored = cache(partial(sized_scores, run))  # One scoring serves all four.

        def draw(contrast: str, ax: Axes) -> None:
            contrasts.draw_sized(ax, result, *scored(), contrast)

        names = CONTRASTS if has_root(run) else ["f_s"]
        panels += [Panel(name, partial(draw, name)) for name in names]
    return panels


def family_panels(found: Families, rows: int = PAGE_ROWS) -> list[Panel]:
    """Return the pictures of Fustinoni et al. (2022)."""
    cut, matrix = partial(families.cut_dendrogram, rows=rows), matrices.matrix_size(found.items)
    panels = [
        Panel("cut-dendrogram", partial(cut, found), tree_size(found.items, rows)),
        Panel("clique-graph", partial(clique_graph, found), (5.6, 5.6)),
        Panel("aggregate", partial(families.aggregate, found, ordered=False), matrix),
        Panel("families", partial(families.aggregate, found), matrix),
        Panel("groups", partial(families.groups, found)),
    ]
    if bars := min(families.RANKED, len(found.aggregate().relevance)):
        panels.append(Panel("relevance", partial(families.relevance, found), (5.6, 2 + 0.2 * bars)))
    return panels


def comparison_panels(found: Comparison, rows: int = PAGE_ROWS) -> list[Panel]:
    """Return the first two collections against each other, and the distances between all."""
    first, second = map(found.result, found.names[:2])
    facing = partial(face_to_face, first, second, rows=rows)
    return [
        Panel("frequencies", partial(comparisons.frequencies_against, found), comparisons.SQUARE),
        Panel(
            "distances", partial(comparisons.distances, found), comparisons.distances_size(found)
        ),
        Panel("two-collections", facing, tree_size(found.items, rows, sides=2)),
    ]


def _tree_panel(result: Result, support: str, rows: int) -> Panel:
    draw = partial(dendrogram, result, support=support, rows=rows)
    return Panel("dendrogram", draw, tree_size(result.items, rows))


def _stability_panels(result: Result) -> list[Panel]:
    if not isinstance(result, Stability):
        return []
    draw = partial(comparisons.ties_against_replicates, result)
    schemes = result.collections
    return [Panel("stability", partial(draw, scheme=name), comparisons.SQUARE) for name in schemes]


def _survey_panels(found: Survey) -> list[Panel]:
    sized = partial(contrasts.frequency_by_size, found)
    return [
        Panel("counts", partial(contrasts.dendrogram_counts, found)),
        Panel("tie-sizes", partial(contrasts.tie_sizes, found)),
        *(Panel(name, partial(sized, contrast=name)) for name in CONTRASTS),
    ]


def _lines(subject: Any, support: str, rows: int) -> list[list[Panel]]:
    if isinstance(subject, Families):
        return _in_pairs(family_panels(subject, rows))
    if isinstance(subject, Comparison):
        return _in_pairs(comparison_panels(subject, rows))
    if isinstance(subject, Result):
        return [[_tree_panel(subject, support, rows)], *_in_pairs(_stability_panels(subject))]
    if isinstance(subject, Survey):
        return _in_pairs(_survey_panels(subject))
    table = DataFrame(subject) if isinstance(subject, list | DataFrame) else DataFrame()
    if "representative" in table:
        size = tables.bars_size(table["group"].nunique())
        return [[Panel("group-sizes", partial(tables.group_sizes, table), size)]]
    if {"collection", "cluster"} <= set(table):
        size = tables.bars_size(len(table))
        return [[Panel("frequencies", partial(tables.cluster_frequencies, table), size)]]
    raise InputError(f"A {type(subject).__name__} has no picture. Give a result, axes or a figure.")


def _in_pairs(panels: list[Panel]) -> list[list[Panel]]:
    return [panels[place : place + 2] for place in range(0, len(panels), 2)]
