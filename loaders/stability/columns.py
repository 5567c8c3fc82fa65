"""The distances of a table under many draws of its columns.

A sum over drawn columns is a sum over all of them, weighted by how often each was drawn. So a small
table computes each term once for many draws, which lie in the vector lanes. Every pair's terms are
added in the same order, and equal distances stay equal.
"""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Floats, Ints
from dendrograph.engine.compiled import hot_step, index, step, workspace_kernel
from dendrograph.loaders.tables import pair_sums as sums
from dendrograph.loaders.tables.metrics import COMPILED, condensed, normalised
from dendrograph.loaders.tables.options import BIT_METRICS

LANES = 64
MAX_ITEMS = 350  # The distances of one draw for each lane then take 31 MB.
_MAX_COLUMNS, _MAX_BITS = 50_000, 200
_MAX_TERMS = 500_000_000  # One call of the kernel then takes under a second.
_DEPTH = 8  # Columns taken in one pass over the lanes.
_COSINE, _CORRELATION = -1, -2  # Two more endings, since a draw changes the rows' lengths.
_ANGLES = {"cosine": _COSINE, "correlation": _CORRELATION}
_FAINT = 0.003  # Of a squared length. Below it, an angle's error could pass the metric's noise.


class _Block(NamedTuple):
    """Scratch space for `LANES` draws: `weight` by column, and the rest by item.

    `length` is the size that the metric's ending takes, and `sum` is to the item in hand.
    """

    weight: Floats
    sum: Floats
    mean: Floats
    length: Floats


def can_weigh(points: Floats, metric: str) -> bool:
    """Tell whether `drawn_distances` takes many draws at once."""
    additive = metric in COMPILED and COMPILED[metric][0] != sums.LARGEST_GAP
    items, columns = points.shape
    # Past some hundreds of columns, bits are quicker packed into words.
    widest = _MAX_BITS if metric in BIT_METRICS and items > LANES else _MAX_COLUMNS
    small = items <= MAX_ITEMS and columns <= min(widest, _MAX_TERMS // items**2)
    return additive and small and not np.isnan(points).any()


def drawn_distances(points: Floats, metric: str, drawn: Ints) -> Floats:
    """Return a row of condensed distances for each row of column numbers in `drawn`."""
    if not can_weigh(points, metric):
        return stacked([condensed(points.take(columns, axis=1), metric) for columns in drawn])
    items, columns = points.shape
    rows = np.zeros((items, -(-columns // _DEPTH) * _DEPTH))
    rows[:, :columns] = normalised(points, metric)
    term, ending = COMPILED[metric]
    block = _Block(*(sums.aligned(size * LANES) for size in (rows.shape[1], items, items, items)))
    out, doubtful = np.empty((len(drawn), items * (items - 1) // 2)), np.zeros(len(drawn), np.bool_)
    _fill(term, _ANGLES.get(metric, ending), rows, drawn, block, out, doubtful)
    for draw in np.flatnonzero(doubtful):
        out[draw] = condensed(points.take(drawn[draw], axis=1), metric)
    return out


def stacked(rows: list[Floats]) -> Floats:
    """Make one array of some rows. A lone one may be huge, and is not copied."""
    return rows[0][None] if len(rows) == 1 else np.array(rows)


@workspace_kernel
def _fill(
    term: int, ending: int, rows: Floats, drawn: Ints, block: _Block, out: Floats, doubtful: Bools
) -> None:
    items = len(rows)
    for first in range(0, len(drawn), LANES):
        used = min(LANES, len(drawn) - first)
        _weigh(drawn[first : first + used], block.weight)
        _measure(term, ending, rows, drawn.shape[1], block)
        if ending < 0:
            _doubt(block, drawn.shape[1], doubtful[first : first + used])
        pair = 0
        for i in range(items - 1):
            _sum_from(i, term, rows, block)
            _finish(i, ending, items, drawn.shape[1], block)
            for lane in range(used):
                row, found = out[first + lane, pair:], block.sum[(i + 1) * LANES + lane :]
                for j in range(items - i - 1):
                    row[j] = found[j * LANES]
            pair += items - i - 1


@step
def _weigh(drawn: Ints, weight: Floats) -> None:
    for place in range(weight.size):
        weight[place] = 0.0
    for lane in range(len(drawn)):
        for column in drawn[lane]:
            weight[index(column * LANES + lane)] += 1.0


@step
def _measure(term: int, ending: int, rows: Floats, size: int, block: _Block) -> None:
    """Find each row's `length` in draws of `size` columns; for a correlation, about its `mean`."""
    for i in range(len(rows)):
        mean, length = block.mean[i * LANES :], block.length[i * LANES :]
        for lane in range(LANES):
            mean[lane] = 0.0
            length[lane] = 0.0 if ending != sums.DIVIDED else size if term == sums.UNEQUAL else 1.0
        if ending == sums.ROOT or ending == sums.DIVIDED:
            continue
        for k in range(rows.shape[1] if ending == _CORRELATION else 0):
            share, weight = rows[i, k] / size, block.weight[k * LANES :]
            for lane in range(LANES):
                mean[lane] += weight[lane] * share
        for k in range(rows.shape[1]):
            value, weight = rows[i, k], block.weight[k * LANES :]
            for lane in range(LANES):
                length[lane] += weight[lane] * sums.term_of(term, value, mean[lane])
        for lane in range(LANES if ending < 0 else 0):
            length[lane] = math.sqrt(length[lane])


@step
def _doubt(block: _Block, size: int, doubtful: Bools) -> None:
    """Mark the draws in which some row has almost no direction."""
    for lane in range(doubtful.size):
        least, most = np.inf, 1.0
        for place in range(lane, block.length.size, LANES):
            square = block.length[place] ** 2
            least, most = min(least, square), max(most, square + size * block.mean[place] ** 2)
        doubtful[lane] = least < _FAINT * most


@step
def _sum_from(i: int, term: int, rows: Floats, block: _Block) -> None:
    """Sum the terms between item `i` and each later one."""
    later = block.sum[(i + 1) * LANES :]
    for place in range(later.size):
        later[place] = 0.0
    for first in range(0, rows.shape[1], _DEPTH):
        own, weight = rows[i, first:], block.weight[first * LANES :]
        for j in range(i + 1, len(rows)):
            terms, total = _terms(term, own, rows[j, first:]), block.sum[j * LANES :]
            for lane in range(LANES):
                added = total[lane]
                for k in range(_DEPTH):
                    added += terms[k] * weight[index(k * LANES + lane)]
                total[lane] = added


@hot_step
def _terms(term: int, x: Floats, y: Floats) -> tuple[float, ...]:
    """Return `_DEPTH` terms, as a tuple so that they stay in registers."""
    of = sums.term_of
    return (
        *(of(term, x[0], y[0]), of(term, x[1], y[1]), of(term, x[2], y[2]), of(term, x[3], y[3])),
        *(of(term, x[4], y[4]), of(term, x[5], y[5]), of(term, x[6], y[6]), of(term, x[7], y[7])),
    )


@step
def _finish(i: int, ending: int, items: int, size: int, block: _Block) -> None:
    """Turn the sums into distances.

    The squared distance of two rows has three parts, none negative: from the gap between their
    means, from that between their lengths, and from their angle.
    """
    mean, length = block.mean[i * LANES :], block.length[i * LANES :]
    for j in range(i + 1, items):
        total, other = block.sum[j * LANES :], block.length[j * LANES :]
        if ending < 0:
            for lane in range(LANES):
                shift = mean[lane] - block.mean[index(j * LANES + lane)]
                rest = size * shift**2 + (length[lane] - other[lane]) ** 2
                total[lane] = max(total[lane] - rest, 0.0) / (2 * length[lane] * other[lane])
        else:
            for lane in range(LANES):
                total[lane] = sums.ended(ending, total[lane], length[lane], other[lane])
