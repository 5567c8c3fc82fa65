"""The preliminary analysis: how the number of groups falls as τ grows."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dendrograph.engine.arrays import Floats
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.families.proximity import NOISE
from dendrograph.engine.families.reduction import cut, merge_levels, reach

ROUND_VALUES = (1, 1.5, 2, 3, 5, 7)
MOST_PROPOSED = 5


def ladder(trees: Sequence[Dendrogram]) -> Floats:
    """Return the round thresholds from just below the first merge to just above the last."""
    levels = np.concatenate([merge_levels(tree) for tree in trees])
    levels = levels[np.isfinite(levels)]
    levels = levels[levels > NOISE * levels.max()]
    low, high = (levels.min(), levels.max()) if levels.size else (0.1, 0.1)
    powers = range(int(np.floor(np.log10(low))) - 1, int(np.floor(np.log10(high))) + 2)
    rungs = np.array([float(f"{value}e{power}") for power in powers for value in ROUND_VALUES])
    first, last = np.searchsorted(reach(rungs), [low, high])
    return rungs[first - 1 : last + 1]


def proposed(trees: Sequence[Dendrogram]) -> tuple[float, ...]:
    """Return a few consecutive round thresholds over which the number of groups changes least.

    They leave between 2 and 2√n groups on average. If none does, the closest is returned.
    """
    items, rungs = len(trees[0].labels), ladder(trees)
    groups = np.mean([cut(tree, rungs.tolist()).max(axis=1) + 1 for tree in trees], axis=0)
    miss = np.abs(np.log(groups / np.clip(groups, 2, max(2, min(2 * items**0.5, items - 1)))))
    fitting = np.flatnonzero(miss == 0) if (miss == 0).any() else np.array([miss.argmin()])
    runs = sliding_window_view(fitting, min(MOST_PROPOSED, fitting.size))
    change = groups[runs[:, 0]] / groups[runs[:, -1]]
    steadiest = runs[change == change.min()]
    return tuple(rungs[steadiest[len(steadiest) // 2]].tolist())


def hint(groups: float, joined: float, items: int) -> str | None:
    """Say if nearly all of Λ is 0 or maximal, given the mean groups and share of pairs joined."""
    if joined > 0.9:
        return "too inclusive"
    return "too selective" if joined < 0.01 and groups > items / 2 else None
