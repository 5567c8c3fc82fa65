"""Which pictures each kind of result has, and how they are saved."""

import io
import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from matplotlib import rc_context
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
from dendrograph.engine.progress import note
from dendrograph.engine.trees.intervals import CONTRASTS
from dendrograph.loaders.outputs import PICTURES, writable
from dendrograph.loaders.text import FilePath
from dendrograph.plots import comparisons, contrasts, families, matrices, style, tables, trees
from dendrograph.plots.branches import PAGE_ROWS, tree_size
from dendrograph.plots.cliques import clique_graph

_DPI = 200
_MOST_PIXELS = 30_000
_SMALL = (4.6, 3.7)
# Text stays text, so that an editor can change it, and equal pictures give equal files.
_FILES: Any = {
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "dendrograph",
    "savefig.bbox": "standard",
}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}


class Panel(NamedTuple):
    """A picture that is yet to be drawn, and the inches that it needs."""

    draw: Callable[[Axes], object]
    size: tuple[float, float] = _SMALL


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
    >>> from dendrograph import ties
    >>> out = getfixture("tmp_path") / "tree.pdf"
    >>> save(ties([0, 1, 2, 9]), out)
    >>> out.read_bytes()[:4]
    b'%PDF'
    """
    path = writable(out, PICTURES)
    if isinstance(subject, Axes | Figure):
        figure = subject.get_figure(root=True) if isinstance(subject, Axes) else subject
    else:
        figure = sheet(_panels(subject, support, rows or PAGE_ROWS))
    assert figure is not None
    path.write_bytes(rendered(figure, path.suffix[1:].lower()))


def rendered(figure: Figure, form: str, trim: bool = True) -> bytes:
    """Return a figure as a file's content; with `trim`, of just the size that holds everything."""
    content = io.BytesIO()
    dpi = min(_DPI, _MOST_PIXELS / max(figure.get_size_inches()))
    with rc_context(_FILES), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        box = "tight" if trim else None
        figure.savefig(content, format=form, dpi=dpi, bbox_inches=box, metadata=_UNDATED[form])
    if form != "svg" and any("Glyph" in str(warning.message) for warning in caught):
        note("The font lacks some characters of the labels. An SVG file shows them.")
    return content.getvalue()


def sheet(lines: list[list[Panel]]) -> Figure:
    """Draw lines of panels on one figure."""
    width = max(sum(panel.size[0] for panel in line) for line in lines)
    heights = [max(panel.size[1] for panel in line) for line in lines]
    figure = Figure((width, sum(heights)), layout="constrained")
    grid = figure.add_gridspec(len(lines), 1, height_ratios=heights)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # `rendered` says so once.
        for place, line in enumerate(lines):
            cells = figure.add_subfigure(grid[place]).subfigures(
                1, len(line), squeeze=False, width_ratios=[panel.size[0] for panel in line]
            )
            for cell, panel in zip(cells[0], line, strict=True):
                panel.draw(style.axes(cell.add_subplot()))
    return figure


def contrast_panels(result: Result) -> dict[str, Panel]:
    """Return frequency against size for each contrast that a collection has."""
    scored = cache(partial(sized_scores, result.run))

    def draw(contrast: str, ax: Axes) -> None:
        contrasts.draw_sized(ax, result, *scored(), contrast)

    return {
        name: Panel(partial(draw, name))
        for name in (CONTRASTS if has_root(result.run) else ["f_s"])
    }


def family_panels(found: Families, rows: int = PAGE_ROWS) -> list[list[Panel]]:
    """Return the pictures of Fustinoni et al. (2022), two to a line."""
    matrix = matrices.matrix_size(found.items)
    bars = min(families.RANKED, len(found.aggregate().relevance))
    ranking = [Panel(partial(families.relevance, found), (5.6, 2 + 0.2 * bars))] if bars else []
    return [
        [
            Panel(partial(families.cut_dendrogram, found, rows=rows), tree_size(found.items, rows)),
            Panel(partial(clique_graph, found), (5.6, 5.6)),
        ],
        [Panel(partial(families.aggregate, found, ordered=way), matrix) for way in (False, True)],
        [Panel(partial(families.groups, found)), *ranking],
    ]


def comparison_panels(found: Comparison, rows: int = PAGE_ROWS) -> list[list[Panel]]:
    """Return the first two collections against each other, and the distances between all."""
    first, second = map(found.result, found.names[:2])
    facing = partial(trees.face_to_face, first, second, rows=rows)
    return [
        [
            Panel(partial(comparisons.frequencies_against, found), comparisons.SQUARE),
            Panel(partial(comparisons.distances, found), comparisons.distances_size(found)),
        ],
        [Panel(facing, tree_size(found.items, rows, sides=2))],
    ]


def stability_panels(found: Stability) -> list[Panel]:
    """Return a picture for each scheme."""
    draw = partial(comparisons.ties_against_replicates, found)
    return [Panel(partial(draw, scheme=name), comparisons.SQUARE) for name in found.collections]


def _panels(subject: Any, support: str, rows: int) -> list[list[Panel]]:
    if isinstance(subject, Families):
        return family_panels(subject, rows)
    if isinstance(subject, Comparison):
        return comparison_panels(subject, rows)
    if isinstance(subject, Result):
        draw = partial(trees.dendrogram, subject, support=support, rows=rows)
        tree = [Panel(draw, tree_size(subject.items, rows))]
        return (
            [tree, *in_pairs(stability_panels(subject))]
            if isinstance(subject, Stability)
            else [tree]
        )
    if isinstance(subject, Survey):
        counts = [
            partial(draw, subject) for draw in (contrasts.dendrogram_counts, contrasts.tie_sizes)
        ]
        sized = [partial(contrasts.frequency_by_size, subject, contrast=name) for name in CONTRASTS]
        return in_pairs([Panel(draw) for draw in counts + sized])
    if isinstance(subject, list):
        subject = DataFrame(subject)
    if isinstance(subject, DataFrame) and "representative" in subject:
        size = tables.bars_size(subject["group"].nunique())
        return [[Panel(partial(tables.group_sizes, subject), size)]]
    if isinstance(subject, DataFrame) and {"collection", "cluster"} <= set(subject):
        return [
            [Panel(partial(tables.cluster_frequencies, subject), tables.bars_size(len(subject)))]
        ]
    raise InputError(f"A {type(subject).__name__} has no picture. Give a result, axes or a figure.")


def in_pairs(panels: list[Panel]) -> list[list[Panel]]:
    return [panels[place : place + 2] for place in range(0, len(panels), 2)]
