"""What all pictures share: colours, type, keys, and how numbers and users' text are written."""

from collections.abc import Sequence
from heapq import nlargest
from typing import Any
from warnings import catch_warnings

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import ScaledTranslation, Transform

from dendrograph.engine.arrays import Floats
from dendrograph.engine.counts import reach_text

# The palette of Okabe and Ito, less its yellow, which does not show on white.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
BLUE, RED, _, _, ORANGE, SKY, _ = PALETTE
MARKERS = "os^DvPX"
GREY, PALE = "#777777", "#D4D4D4"
BRANCH = "#444444"
"""Darker than `GREY`, which readers with red-green blindness cannot tell from pink or green."""
FREQUENCY = LinearSegmentedColormap.from_list(
    "frequency", ["#FDB52E", "#F0857A", "#BD55C4", "#6A26C4", "#16088C"]
)
"""Lightness falls steadily, so it reads without hue and in print."""
TINY, SMALL, NORMAL = 6, 7, 8.5
ROW = 0.135
"""The inches that a line of small type needs."""

CONTRAST_NAMES = {
    "f_g": "Graph frequency f_g",
    "f_rg": "Relaxed graph frequency f_rg",
    "f_s": "Set frequency f_s",
    "f_rs": "Relaxed set frequency f_rs",
}
_LONGEST = 60


def axes(ax: Axes | None, width: float = 4.6, height: float = 3.6) -> Axes:
    """Return `ax` in the common style, or new axes on a figure of so many inches."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(width, height), layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=SMALL + 0.5)
    return ax


def name(ax: Axes, title: str = "", x: str = "", y: str = "") -> None:
    """Give the title and the axes their words, which are already `literal`."""
    ax.set_title(title, fontsize=NORMAL + 0.5, loc="left")
    ax.set_xlabel(x, fontsize=NORMAL)
    ax.set_ylabel(y, fontsize=NORMAL)


def literal(text: str, most: int = _LONGEST) -> str:
    """Write a user's text on one line, so that matplotlib finds no formula in it."""
    text = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
    if len(text) > most:
        text = f"{text[: most // 2]}…{text[1 - most // 2 :]}"
    return text.replace("$", r"\$")


def label_inches(labels: Sequence[str]) -> float:
    """Return the width of the longest labels in small type."""
    font = FontProperties(size=SMALL)
    with catch_warnings(action="ignore"):  # Drawing will warn of a missing glyph.
        longest = map(literal, nlargest(20, labels, len))
        sizes = [text_to_path.get_text_width_height_descent(text, font, False) for text in longest]
    return max(width for width, _, _ in sizes) / 72


def inches(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi


def from_corner(ax: Axes) -> Transform:
    """Measure in inches from the lower left corner of the axes."""
    return ax.figure.dpi_scale_trans + ScaledTranslation(0, 0, ax.transAxes)  # type: ignore[arg-type]


def share_text(value: float, margin: float = 0.0) -> str:
    """Write a frequency briefly. An estimate has a tilde and the reach of its 95% interval."""
    if margin:
        return f"~{value:.2f}{reach_text(margin)}"
    return ">0.99" if value > 0.99 else "<0.01" if 0 < value < 0.01 else f"{value:.2f}"


def power_of_ten(exponent: float) -> str:
    return f"{10**exponent:,.10g}" if -4 < exponent < 5 else f"$10^{{{exponent:.0f}}}$"


def frequency_key(ax: Axes, text: str) -> None:
    """Put the scale of `FREQUENCY` under the axes."""
    bar = ax.inset_axes((0, -0.58, 1.6, 0.08), transform=from_corner(ax))
    ax.figure.colorbar(ScalarMappable(Normalize(0, 1), FREQUENCY), bar, orientation="horizontal")
    bar.tick_params(labelsize=SMALL, length=2)
    bar.text(1.1, 1.2, text, fontsize=SMALL, va="top", transform=bar.transAxes)


def legend(
    ax: Axes, *arguments: Any, columns: int = 4, title: str | None = None, drop: float = 0.44
) -> None:
    """Put a legend `drop` inches under the axes, where it hides no data."""
    place: dict[str, Any] = {"bbox_to_anchor": (0, -drop), "bbox_transform": from_corner(ax)}
    place |= {"loc": "upper left", "alignment": "left", "borderaxespad": 0, "borderpad": 0}
    spacing: dict[str, Any] = {"ncols": columns, "columnspacing": 1, "handletextpad": 0.4}
    fonts: dict[str, Any] = {"fontsize": SMALL, "title_fontsize": SMALL, "title": title}
    ax.legend(*arguments, frameon=False, **place, **spacing, **fonts)


def dot_key(colour: str, marker: str = "o") -> Line2D:
    """Return what stands for one kind of dot in a legend."""
    return Line2D([], [], color=colour, marker=marker, linestyle="", markersize=4)


def draw_dots(ax: Axes, dots: Floats, most: float, colour: str = BLUE, marker: str = "o") -> None:
    """Draw rows of x, y, whether it is an estimate, and how many things the dot stands for."""
    for hollow in (False, True):
        x, y, _, count = dots[dots[:, 2] == hollow].T
        area = 7 + 110 * np.sqrt((count - 1) / max(most, 30))
        ax.scatter(
            x,
            y,
            area,
            marker=marker,
            facecolors="none" if hollow else colour,
            edgecolors=colour,
            linewidths=0.6 * hollow,
            alpha=0.9 if hollow else 0.7,
            zorder=3,
            rasterized=len(dots) > 500,
        )


def footnote(ax: Axes, text: str) -> None:
    ax.text(0, -0.48, text, fontsize=SMALL, va="top", transform=from_corner(ax))


def count_axis(ax: Axes, which: str, least: float, most: float) -> None:
    """Scale the axis `x` or `y` for whole numbers: logarithmically if they span far."""
    axis = ax.xaxis if which == "x" else ax.yaxis
    if most <= 20 * least:
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        return
    ax.set(**{f"{which}scale": "log"})
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if most < 300 * least else (1,)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    axis.set_minor_formatter(NullFormatter())
