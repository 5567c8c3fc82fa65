"""Putting pictures on a sheet, and a sheet into a file."""

import io
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dendrograph.engine.progress import note
from dendrograph.plots import style

_DPI = 200
_MOST_PIXELS = 30_000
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

    name: str
    draw: Callable[[Axes], object]
    size: tuple[float, float] = (4.6, 3.7)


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
