"""Results to draw, and what a drawn figure shows."""

from functools import cache
from itertools import combinations, product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.text import Text

import dendrograph as dg

EXAMPLES = Path(__file__).parents[2] / "examples"
AWKWARD = ["<b>x</b>", "a$b$", '"; DROP', "</script><!--", "{{ 1 }}", "_u\\$", "a,b", "=1&amp;"]


@cache
def awkward():
    """Six dendrograms: the first three items are tied, and so are the next four."""
    return dg.ties(pd.DataFrame({"x": [0, 1, 2, 10, 11, 12, 13, 30]}, index=AWKWARD))


@cache
def iris():
    return dg.ties(EXAMPLES / "iris.csv")


@cache
def noisy_iris():
    return dg.stability(EXAMPLES / "iris.csv", noise=0.05, replicates=20)


@cache
def bush(items=2_000):
    points = np.random.default_rng(0).normal(size=(items, 3))
    return dg.stability(points, noise=0.01, replicates=4)


@cache
def ladder(items=3_000):
    """Two ladders that differ in one step, far down."""

    def newick(order):
        return "(" * (items - 1) + f"L{order[0]}" + "".join(f",L{i})" for i in order[1:]) + ";"

    swapped = [*range(40), 41, 40, *range(42, items)]
    return dg.import_trees(newick(range(items)) + newick(swapped))


@cache
def experiment(*shape):
    table = pd.DataFrame(product(*map(range, shape), (1, 2)), columns=["a$", "b$", "speed"])
    noise = np.random.default_rng(0).lognormal(0, 0.05, len(table))
    table["x"] = 10 * 1.5 ** table["a$"] * 1.02 ** table["b$"] * noise
    layout = {"parameters": "a$,b$", "outcomes": "x", "condition": "speed"}
    return dg.families(table, **layout, tau="0.05,0.2", permutations=19)


def drawn_texts(figure, monkeypatch):
    """Draw a figure, and return each text that appears on it with its box."""
    boxes, draw = {}, Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            boxes[text] = text.get_window_extent(renderer)
        draw(text, renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", record)
        figure.draw(RendererAgg(*map(int, figure.bbox.size), figure.dpi))
    return [(text.get_text(), box) for text, box in boxes.items()]


def overlapping(texts):
    return [
        (a, b)
        for (a, one), (b, other) in combinations(texts, 2)
        if one.padded(-0.5).overlaps(other)
    ]


def svg_texts(svg):
    return ["".join(text.itertext()) for text in ElementTree.fromstring(svg).findall(".//{*}text")]
