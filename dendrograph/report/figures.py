"""Pictures as parts of a page."""

from base64 import b64encode
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import iterparse

from matplotlib.figure import Figure

from dendrograph.plots.sheets import rendered

_CAPTIONS = {
    "dendrogram": "Coloured branches are not certain. A row in italics holds several items: a "
    "triangle is a folded subtree with nothing uncertain inside. Other such rows are drawn finely.",
    "face-to-face": "The most representative dendrogram, and the one that differs most from it.",
    "two-collections": "The most representative dendrograms of the first two collections.",
    "cooccurrence": "Dark blocks are groups; a paler cell is a pair that is not always joined. "
    "The cut goes through the uncertain merges, if there are any.",
    "tie-sizes": "The sizes of the clusters that equal distances connect.",
    "f_g": "f_g: the share of dendrograms that hold the subtree, with the same shape.",
    "f_rg": "f_rg: the mean overlap of its parts with those of the best-matching subtree.",
    "f_s": "f_s: the share of dendrograms that hold its items as a cluster, in any shape.",
    "f_rs": "f_rs: the mean overlap of its items with those of the best-matching cluster.",
    "stability": "Clusters to the left depend on ties. Those low on the right depend on the data.",
    "cut-dendrogram": "The first reduction: merges to the right of the line are kept.",
    "clique-graph": "The same reduction as a graph. Items are numbered in the order of labels.",
    "aggregate": "The sum of all reductions, with the items in the order of their labels.",
    "families": "The same sum, sorted so that each family is one block.",
    "groups": "Where a line is flat, the result hardly depends on the choice of τ.",
    "relevance": "How much of the grouping each parameter explains. 0 is chance, and 1 is all.",
    "frequencies": "A cluster on the diagonal is as frequent in one collection as in the other.",
    "distances": "The diagonal is the variety within one collection.",
}


class Picture(NamedTuple):
    """An SVG image as a data address, its size in points, and what to call it and say about it."""

    source: str
    width: float
    height: float
    name: str
    caption: str


def picture(figure: Figure, name: str, trim: bool = True) -> Picture:
    """Take a figure; without `trim` at its exact size, so that marks can be laid over it."""
    svg = rendered(figure, "svg", trim)
    _, root = next(iterparse(BytesIO(svg), ["start"]))
    width, height = map(float, root.attrib["viewBox"].split()[2:])
    source = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return Picture(source, width, height, name, _CAPTIONS[name])
