"""Pictures as parts of a page."""

from base64 import b64encode
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import iterparse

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
    """Draw a panel, or take a figure at its exact size, so that marks can be laid over it."""
    trim = isinstance(drawing, Panel)
    svg = rendered(sheet([[drawing]]) if isinstance(drawing, Panel) else drawing, "svg", trim)
    _, root = next(iterparse(BytesIO(svg), ["start"]))
    width, height = map(float, root.attrib["viewBox"].split()[2:])
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return Picture(source, width, height, name, caption)
