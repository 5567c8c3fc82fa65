"""Texts beside points, placed so that they cover nothing."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.transforms import IdentityTransform

from dendrograph.engine.arrays import Bools, Floats
from dendrograph.plots import style

# Steps from a point to its text, best first. All sizes here are in typographic points.
_BESIDE = np.array([(-2.5, 1.5), (-2.5, -1.5), (-3, 0), (3, 0), (2.5, 1.5), (2.5, -1.5)])
_FARTHER = np.array([(-left, up) for left in range(6, 40, 3) for up in (-3, 3, -6, 6, -10, 10)])
_DOT = 2.0
_GAP = 0.9


class Labels(Artist):
    """Writes texts beside their points, the first ones first, as far as there is room.

    A text that has no room beside its point stands farther off, with a dotted line to it. Places
    are chosen at every drawing, so they hold at whatever size the axes end up.

    Parameters
    ----------
    drawn
        The boxes that no text may touch, as rows of two corners in data coordinates.
    """

    def __init__(self, ax: Axes, texts: Sequence[str], points: Floats, drawn: Floats) -> None:
        super().__init__()
        self.ax, self.points, self.drawn = ax, points, drawn
        look: Any = {"size": style.TINY, "va": "bottom", "in_layout": False}
        self.notes = [
            ax.annotate(text, point, (0, 0), textcoords="offset points", **look)
            for text, point in zip(texts, points, strict=True)
        ]
        self.leaders = Line2D([], [], linewidth=0.5, linestyle=(0, (1, 1)), color="black")
        self.leaders.set(transform=IdentityTransform(), in_layout=False, zorder=3)
        self.set(zorder=-1, in_layout=False)  # It must come before the texts that it moves.
        ax.add_artist(self.leaders)
        ax.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        unit = self.ax.figure.dpi / 72
        points = self.ax.transData.transform(self.points) / unit
        corners = self.ax.transData.transform(self.drawn.reshape(-1, 2)) / unit
        lines = _boxes(corners[::2], corners[1::2], _GAP)
        for note in self.notes:
            note.set_visible(True)  # A hidden text has no size.
        sizes = np.array([note.get_window_extent(renderer).size for note in self.notes]) / unit
        offsets, leaders = _placed(points, sizes, lines, np.array(self.ax.bbox.extents) / unit)
        for place, note in enumerate(self.notes):
            note.set(visible=place in offsets, position=offsets.get(place, (0, 0)))
        self.leaders.set_data(leaders.T * unit)


def _placed(
    points: Floats, sizes: Floats, lines: Floats, frame: Floats
) -> tuple[dict[int, Floats], Floats]:
    """Return the offset of each text that has room, and the dotted lines, parted by NaN."""
    dots = _boxes(points, points, _DOT)
    drawn, written = np.r_[lines, dots], np.empty((0, 4))
    offsets: dict[int, Floats] = {}
    leaders = []
    for steps, far in ((_BESIDE, False), (_FARTHER, True)):
        # A text extends away from its point, but is centred on the end of a dotted line.
        direction = np.sign(steps) * (1, not far)
        for place, (point, size) in enumerate(zip(points, sizes, strict=True)):
            if place in offsets:
                continue
            corners = point + steps + (direction - 1) * size / 2
            boxes, ways = _boxes(corners, corners + size), _boxes(point, point + steps)
            free = (boxes[:, :2] >= frame[:2]).all(axis=1) & (boxes[:, 2:] <= frame[2:]).all(axis=1)
            free &= ~_touching(boxes, drawn) & ~_touching(boxes, written)
            if far:
                free &= ~_touching(ways, np.r_[written, np.delete(dots, place, axis=0)])
            if free.any():
                best = free.argmax()
                offsets[place] = corners[best] - point
                written = np.vstack([written, boxes[best] + (-1, 0, 1, 0)])
                if far:
                    written = np.vstack([written, ways[best]])
                    leaders += [point, point + steps[best], (np.nan, np.nan)]
    return offsets, np.reshape(leaders, (-1, 2))


def _boxes(one: Floats, other: Floats, pad: float = 0) -> Floats:
    """Return rows of left, bottom, right and top, given two opposite corners of each box."""
    return np.hstack([np.minimum(one, other) - pad, np.maximum(one, other) + pad])


def _touching(boxes: Floats, others: Floats) -> Bools:
    """Tell for each of a few neighbouring boxes whether it overlaps any of the others."""
    near = others[(others[:, 3] > boxes[:, 1].min()) & (others[:, 1] < boxes[:, 3].max())]
    overlap = (boxes[:, None, :2] < near[:, 2:]) & (boxes[:, None, 2:] > near[:, :2])
    return np.asarray(overlap.all(axis=2).any(axis=1))
