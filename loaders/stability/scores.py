"""Scores from replicates that are not pooled: the multiscale bootstrap, and subsampling."""

from functools import partial

import numpy as np

from dendrograph.engine.arrays import Bits, Floats, Ints
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.errors import InputError
from dendrograph.engine.stability.subsamples import Subsample, mean_scores, pair_shares
from dendrograph.loaders.stability.replicates import Batch, Draws
from dendrograph.loaders.stability.schemes import bootstrapped, subsampled

_TENTHS = range(5, 15)  # The sizes of a multiscale bootstrap, as in pvclust.


def multiscale_sizes(columns: int) -> list[int]:
    """Return how many columns are drawn at each scale."""
    return sorted({max(1, columns * tenths // 10) for tenths in _TENTHS})


def multiscale(draws: Draws, bits: Bits, count: int) -> dict[str, Floats]:
    """Return the approximately unbiased p-value of each cluster, from `count` draws a scale."""
    from dendrograph.engine.stability.multiscale import multiscale_scores

    columns = draws.data.columns
    sizes = multiscale_sizes(columns)
    held = []
    for size in sizes:
        scheme, name = partial(bootstrapped, size=size), f"multiscale {size}/{columns}"
        held.append(np.sum(draws.digested(name, scheme, count, partial(_held, bits)), axis=0))
    return multiscale_scores(np.transpose(held) / count, np.array(sizes) / columns, count)


def subsampling(
    draws: Draws, bits: Bits, count: int, share: float, groups: int | None
) -> tuple[dict[str, Floats], list[Subsample]]:
    """Return each cluster's mean scores over subsamples of the items, and the subsamples."""
    items = len(draws.data.labels)
    size = min(round(share * items), items - 1)
    if size < max(groups or 0, 2):
        raise InputError(
            f"A subsample would hold {size} of the {items} items, which is too few. Raise "
            "--subsample-share, or lower --groups."
        )
    batches = draws.digested(
        "subsample", partial(subsampled, size=size), count, partial(_matched, bits, groups)
    )
    samples, values = zip(*(outcome for batch in batches for outcome in batch), strict=True)
    scores: dict[str, Floats] = {}
    for name in values[0]:
        scores |= mean_scores(name, np.array([each[name] for each in values]))
    return scores, list(samples)


def _held(bits: Bits, batch: Batch) -> Ints:
    table = collect(batch.trees).clusters
    rows = table.find_all(bits)
    return np.where(rows < 0, 0, np.rint(table.frequency[rows] * len(batch.trees))).astype(np.int64)


def _matched(
    bits: Bits, groups: int | None, batch: Batch
) -> list[tuple[Subsample, dict[str, Floats]]]:
    assert batch.items is not None
    outcomes = []
    for row, items in enumerate(batch.items):
        sample = Subsample(items, batch.trees[row].parent)
        scores = {"jaccard": sample.best_jaccard(bits)}
        if groups:
            scores["group_jaccard"] = sample.best_jaccard(bits, groups)
            scores["consensus"] = pair_shares(sample, bits, groups)
        outcomes.append((sample, scores))
    return outcomes
