"""The dendrogram that a picture shows, with the frequencies of its nodes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bits, Bools, Floats
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError
from dendrograph.engine.trees.consensus import representative
from dendrograph.engine.trees.intervals import CONTRASTS, HIGH, LOW, VALUE, Scores
from dendrograph.engine.trees.scoring import score_subtrees, score_tree

SCORED_SUBTREES = 2_000


class Support(NamedTuple):
    """A tree's `scores` by node, and of one `contrast` the `value`, its `margin` and its certainty.

    The margin is how far the 95% interval reaches, and 0 where the value is exact.
    """

    tree: Dendrogram
    scores: Scores
    contrast: str
    value: Floats
    margin: Floats
    certain: Bools


def support_of(run: Run, contrast: str, tree: Dendrogram | None = None) -> Support:
    """Score a tree over the run's items; by default the most representative dendrogram."""
    column = contrast_column(run, contrast)
    tree = tree or representative(run)
    if tree.labels != run.labels:
        odd = sorted(set(tree.labels) ^ set(run.labels))[0]
        raise InputError(f"Only one of the tree and {run.name} has {odd!r}. Give the same items.")
    scores = score_tree(run, tree)
    value, margin = scores[:, column, VALUE], margins(scores[:, column])
    certain = (value >= 1 - 1e-12) & (margin == 0)
    if contrast in ("f_s", "f_rs"):  # Rounding can make 1 of a frequency just below it.
        rows = run.clusters.find_all(node_bits(tree))
        certain[len(run.labels) :] &= (rows < 0) | run.clusters.certain[rows]
    certain[: len(run.labels)] = True
    return Support(tree, scores, contrast, value, margin, certain)


def check_contrast(contrast: str) -> None:
    if contrast not in CONTRASTS:
        raise InputError(f"There is no frequency {contrast!r}. Choose f_s, f_rs, f_g or f_rg.")


def contrast_column(run: Run, contrast: str) -> int:
    """Return a contrast's place in `Scores`, if the run has that contrast."""
    check_contrast(contrast)
    if contrast != "f_s" and not has_root(run):
        raise InputError(f"{run.name} is unrooted, so it has f_s alone. Import it with --outgroup.")
    return CONTRASTS.index(contrast)


def has_root(run: Run) -> bool:
    return run.listed is None or run.listed.rooted or run.listed.outgroup


def estimate_in(row: Mapping[Any, Any], name: str) -> Floats:
    """Return a value of a row with its bounds, and NaN for whatever the row lacks."""
    interval = row.get(f"{name}_interval")
    bounds = interval if isinstance(interval, list | tuple) else (None, None)
    return np.array([row[name], *bounds], np.float64)


def margins(estimates: Floats) -> Floats:
    """Return how far each interval reaches from its value, given rows of value, low and high."""
    value = estimates[..., VALUE]
    reach: Floats = np.maximum(estimates[..., HIGH] - value, value - estimates[..., LOW])
    return np.nan_to_num(reach)


def node_bits(tree: Dendrogram) -> Bits:
    """Return the members of each node past the items."""
    own = collect([tree])
    return own.clusters.bits[own.cluster]


def sized_scores(run: Run) -> tuple[Floats, Scores]:
    """Return the size and scores of the run's distinct subtrees, or of a random 2,000."""
    collection = run.collection
    chosen = np.random.default_rng(0).permutation(collection.subtrees)[:SCORED_SUBTREES]
    nodes = collection.dag.items + np.sort(chosen)
    return collection.size[nodes].astype(np.float64), score_subtrees(run, nodes)
