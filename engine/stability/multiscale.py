"""Approximately unbiased p-values from bootstraps of several sizes (Shimodaira 2002, 2004)."""

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri

from dendrograph.engine.arrays import Floats
from dendrograph.engine.trees.intervals import share_interval

FEWEST_SCALES = 3
_EXTREME = 0.001  # Nearer to 0 or 1 than this, a share says nothing about its z-value.


def multiscale_scores(shares: Floats, scales: Floats, draws: int) -> dict[str, Floats]:
    """Fit z = v·√r + c/√r to each cluster's row of `shares`, which has a column for each scale r.

    `au` is 1 − Φ(v − c), with its 95% interval. `bp` is the fitted share at r = 1, and `au_fit`
    the p-value of the fit itself. With too few shares to fit, `au` and `bp` are 0 or 1, as in
    pvclust. The shares then bound `au` from below, and nothing does from above: a cluster that is
    almost never seen can still have a large one.
    """
    usable = (shares > _EXTREME) & (shares < 1 - _EXTREME)
    fitted = usable.sum(axis=1) >= FEWEST_SCALES
    mean = shares.mean(axis=1)
    low = share_interval(mean, draws)[0]
    au = (mean >= 0.5).astype(np.float64)
    scores = {"au": au, "au_low": np.minimum(low, au), "au_high": np.ones(au.size)}
    scores |= {"bp": au.copy(), "au_fit": np.full(au.size, np.nan)}

    share = np.where(usable, shares, 0.5)[fitted]
    z = -ndtri(share)
    weight = usable[fitted] * draws * np.exp(-z * z) / (2 * np.pi * share * (1 - share))
    terms = np.c_[np.sqrt(scales), 1 / np.sqrt(scales)]
    covariance = np.linalg.inv(np.einsum("cs,si,sj->cij", weight, terms, terms))
    v, c = np.einsum("cij,sj,cs->ic", covariance, terms, weight * z)
    half = ndtri(0.975) * np.sqrt(covariance @ [1, -1] @ [1, -1])
    misfit = (weight * (z - np.c_[v, c] @ terms.T) ** 2).sum(axis=1)
    for name, value in (("au", v - c), ("au_low", v - c + half), ("au_high", v - c - half)):
        scores[name][fitted] = ndtr(-value)
    scores["bp"][fitted] = ndtr(-(v + c))
    scores["au_fit"][fitted] = chdtrc(usable[fitted].sum(axis=1) - 2, misfit)
    return scores
