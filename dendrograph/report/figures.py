"""Pictures as parts of a page."""

from base64 import b64encode
from typing import NamedTuple

from matplotlib.figure import Figure

from dendrograph.plots.sheets import Panel, rendered, sheet


class Picture(NamedTuple):
    """An SVG image as a data address, its size in points, and what to call it and say about it."""

    source: str
    width: float
    height: float
    name: str
    caption: str


def picture(drawing: Panel | Figure, name: str, caption: str) -> Picture:
    figure = sheet([[drawing]]) if isinstance(drawing, Panel) else drawing
    source = f"data:image/svg+xml;base64,{b64encode(rendered(figure, 'svg')).decode()}"
    width, height = (72 * figure.get_size_inches()).round(1).tolist()
    return Picture(source, width, height, name, caption)
