"""How well each parameter, or combination, accounts for an aggregate.

The indicators are reconstructed from the prose of Fustinoni et al. (2022). With C = Λ / total, each
is a sum of C over pairs in a block, and so a mean of counts over the reductions. Those are counted
once for each reduction, in time linear in the items, and every aggregate weighs them.
"""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import kernel
from dendrograph.engine.families.design import Design, Factor
from dendrograph.engine.families.proximity import NOISE

CELLS_AT_ONCE = 20_000_000


class Relevance(NamedTuple):
    """The indicators of one factor on one aggregate; None where one is not defined.

    Attributes
    ----------
    blocks
        The number of sets of items that agree on the parameters.
    relevance, r2
        PERMANOVA's R² on squared distances 1 − C: adjusted for the number of blocks, and plain.
    within, between, contrast
        The mean of C over pairs in one block, over pairs in different blocks, and their difference.
    gain
        A combination's relevance less that of its best part.
    p, p_holm
        A single parameter's permutation p-value: raw, and corrected for the other parameters.
    reason
        Why the relevance or the p-value is missing.
    """

    parameters: Factor
    blocks: int
    relevance: float | None = None
    r2: float | None = None
    within: float | None = None
    between: float | None = None
    contrast: float | None = None
    gain: float | None = None
    p: float | None = None
    p_holm: float | None = None
    reason: str | None = None


class Trial(NamedTuple):
    """The permutation test of one parameter: an independent job.

    `cliques` has a row for each reduction. A row of `mix` has an aggregate's shares of them.
    """

    cliques: Ints
    mix: Floats
    blocks: Ints
    strata: Ints
    permutations: int
    seed: tuple[int, int]


def p_values(trial: Trial) -> Floats:
    """Return each aggregate's p-value; NaN if no permutation within the strata changes a block."""
    cliques, mix, blocks, strata, permutations, seed = trial
    fixed = np.unique(strata * blocks.size + blocks).size == strata.max() + 1
    if fixed or blocks.max() + 1 == blocks.size:
        return np.full(len(mix), np.nan)
    rng = np.random.default_rng(seed)
    seats = np.argsort(strata, kind="stable")
    by_block = np.argsort(blocks[seats], kind="stable")
    bounds = _bounds(blocks)
    seen = _pairs(cliques, seats[by_block][None], bounds)[1] @ mix.T
    as_high = np.zeros(len(mix))
    batch = max(1, CELLS_AT_ONCE // (blocks.size * max(len(cliques), 20)))
    for done in range(0, permutations, batch):
        seated = np.argsort(2 * strata + rng.random((min(batch, permutations - done), blocks.size)))
        found = _pairs(cliques, np.ascontiguousarray(seated[:, by_block]), bounds)[1] @ mix.T
        as_high += (found >= seen * (1 - NOISE)).sum(axis=0)
    return (1 + as_high) / (1 + permutations)


def holm(p: Floats) -> Floats:
    """Correct a list of p-values for their number. NaNs stay, and are not counted."""
    order = np.argsort(p)
    remaining = np.count_nonzero(~np.isnan(p)) - np.arange(p.size)
    corrected = np.empty(p.size)
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * remaining), 1)
    return corrected


def rank(
    cliques: Ints, mix: Floats, design: Design, order: int, p: Mapping[str, Floats]
) -> list[tuple[Relevance, ...]]:
    """Score the factors of up to `order` parameters on each aggregate, as laid out in `Trial`."""
    items = cliques.shape[1]
    everywhere = mix @ _pairs(cliques, np.arange(items)[None], np.array([0, items]))[0][0]
    unknown = np.full(len(mix), np.nan)
    raw = np.array([p.get(parameter, unknown) for parameter in design.parameters])
    raw[:, _is_whole(everywhere, items)] = np.nan
    corrected = np.apply_along_axis(holm, 0, raw)
    best: dict[Factor, Floats] = {(): unknown}
    tables: list[list[Relevance]] = [[] for _ in mix]
    for place, factor in enumerate(design.factors(order)):
        blocks = design.blocks(factor)
        scores = _indicators(cliques, mix, blocks, everywhere)
        of_parts = np.fmax.reduce([best[part] for part in combinations(factor, len(factor) - 1)])
        best[factor] = np.fmax(of_parts, scores[0])
        tested = (raw[place], corrected[place]) if len(factor) == 1 else (unknown, unknown)
        columns = np.array([*scores, np.round(scores[0] - of_parts, 12) + 0.0, *tested]).T
        count = int(blocks.max()) + 1
        for table, values in zip(tables, columns.tolist(), strict=True):
            row = Relevance(factor, count, *(x if x == x else None for x in values))
            table.append(row._replace(reason=_reason(row, items, bool(p))))
    return [tuple(sorted(table, key=ranking)) for table in tables]


def ranking(row: Relevance) -> tuple[int, float, Factor]:
    """Sort single parameters first, then pairs and so on, each by falling relevance."""
    score = np.inf if row.relevance is None else -round(row.relevance, 12)
    return len(row.parameters), score, row.parameters


def _indicators(cliques: Ints, mix: Floats, blocks: Ints, everywhere: Floats) -> list[Floats]:
    items, sizes = blocks.size, np.bincount(blocks)
    counted = _pairs(cliques, np.argsort(blocks)[None], _bounds(blocks))
    inside, scaled = mix @ counted[0][0], mix @ counted[1][0]
    pairs = sizes @ (sizes - 1) / 2
    spread = np.where(_is_whole(everywhere, items), np.nan, (items - 1) / 2 - everywhere / items)
    unexplained = ((items - sizes.size) / 2 - scaled) / spread
    within = inside / (pairs or np.nan)
    between = (everywhere - inside) / (items * (items - 1) / 2 - pairs or np.nan)
    adjusted = 1 - unexplained * (items - 1) / (items - sizes.size or np.nan)
    # Rounding noise would show a factor that explains nothing as -2e-16.
    scores = (adjusted, 1 - unexplained, within, between, within - between)
    return [np.round(score, 13) + 0.0 for score in scores]


def _is_whole(everywhere: Floats, items: int) -> list[bool]:
    return list(everywhere >= items * (items - 1) / 2 * (1 - NOISE))


def _reason(row: Relevance, items: int, tested: bool) -> str | None:
    if row.blocks == items:
        return "no two configurations agree on it"
    if row.relevance is None:
        return "all configurations are in one clique"
    if len(row.parameters) > 1 or row.p is not None or not tested:
        return None
    if row.blocks == 1:
        return "it has one level"
    return "it never varies among configurations that agree on the other parameters"


def _bounds(blocks: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(np.bincount(blocks))])


@kernel
def _pairs(cliques: Ints, orders: Ints, bounds: Ints) -> tuple[Floats, Floats]:
    """Count the pairs in one block and one clique, for each order and reduction.

    Block `b` is `order[bounds[b]:bounds[b + 1]]`. In the second count, each pair weighs one over
    the size of its block.
    """
    plain = np.zeros((orders.shape[0], cliques.shape[0]))
    scaled = np.zeros((orders.shape[0], cliques.shape[0]))
    met = np.zeros(cliques.shape[1], np.int64)
    for reduction in range(cliques.shape[0]):
        clique = cliques[reduction]
        for which in range(orders.shape[0]):
            for block in range(bounds.size - 1):
                members = orders[which, bounds[block] : bounds[block + 1]]
                pairs = 0
                for i in range(members.size):
                    own = np.uint32(clique[np.uint64(members[i])])
                    pairs += met[own]
                    met[own] += 1
                for i in range(members.size):
                    met[np.uint32(clique[np.uint64(members[i])])] = 0
                plain[which, reduction] += pairs
                scaled[which, reduction] += pairs / members.size
    return plain, scaled
