"""How many children each world has: all that it can, or a sample that keeps the count unbiased."""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step
from dendrograph.engine.ties.hashing import KeyTable
from dendrograph.engine.ties.streams import fraction, uniform
from dendrograph.engine.ties.workspace import OutOfRoomError

BROOD, WHOLE, SOURCE, NTH, PARTNER, MOVED, SPARE = range(7)
MASS, CHOICES, SCALED, RUNNING = range(4)


class Nursery(NamedTuple):
    """Scratch space, by world, for replacing a block's worlds with their children.

    A parent has a MASS (a logarithm) spread over CHOICES, and gets a BROOD of children: every
    choice once if WHOLE, and otherwise a sample. A child is the NTH of its SOURCE, and in a join
    has a PARTNER in the other block. MOVED, SPARE, SCALED and RUNNING hold nothing for long.
    """

    number: Ints
    amount: Floats
    seen: KeyTable
    stream: Ints
    exact: bool

    @classmethod
    def holding(cls, budget: int, stream: Ints, exact: bool) -> "Nursery":
        number, amount = np.empty((7, budget), np.int64), np.empty((4, budget))
        return cls(number, amount, KeyTable.holding(budget), stream, exact)


@step
def allot(nursery: Nursery, parents: int) -> float:
    """Set each parent's brood, and return the log weight of a sampled child (NaN if none is).

    Past the budget this keeps half of it, without bias: heavy parents keep every choice, and the
    rest are resampled systematically (Fearnhead and Clifford 2003).
    """
    brood, whole = nursery.number[BROOD], nursery.number[WHOLE]
    mass, choices, scaled = nursery.amount[MASS], nursery.amount[CHOICES], nursery.amount[SCALED]
    wanted, top = 0.0, -np.inf
    for world in range(parents):
        wanted += choices[world]
        top = max(top, mass[world])
        brood[world] = min(choices[world], brood.size)
        whole[world] = True
    if wanted <= brood.size:
        return np.nan
    if nursery.exact:
        raise OutOfRoomError
    for world in range(parents):
        scaled[world] = math.exp(mass[world] - top)
        whole[world] = False
    # A sampled child weighs one `unit`. A parent whose children would weigh more keeps them all,
    # which lowers the unit for the rest.
    places, unit, growing = (brood.size + 1) // 2, np.inf, True
    while growing:
        light = 0.0
        for world in range(parents):
            light += 0.0 if whole[world] else scaled[world]
        unit, growing = light / places, False
        for world in range(parents):
            if (
                not whole[world]
                and choices[world] < places
                and scaled[world] > choices[world] * unit
            ):
                whole[world] = growing = True
                places -= brood[world]
    point, given = uniform(nursery.stream), 0
    for world in range(parents):
        if not whole[world]:
            point += scaled[world] / unit if unit else 0.0
            brood[world] = min(int(point), places) - given
            given += brood[world]
    return top + math.log(unit) if unit else -np.inf


@step
def accumulate(weight: Floats, running: Floats) -> float:
    """Turn log weights into running shares, and return the logarithm of their sum."""
    top, total = -np.inf, 0.0
    for value in weight:
        top = max(top, value)
    for i in range(weight.size):
        running[i] = total = total + math.exp(weight[i] - top)
    for i in range(weight.size):
        running[i] /= total
    return top + math.log(total)


@step
def draw(nursery: Nursery, child: int, running: Floats, salt: int) -> int:
    """Choose by running shares. A parent's children are spread evenly from a random start."""
    parent = nursery.number[SOURCE, child]
    point = fraction(nursery.stream[0] + (parent << 20) + salt + 1)
    point += nursery.number[NTH, child] / nursery.number[BROOD, parent]
    point -= int(point)
    low, high = 0, running.size - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if running[middle] <= point else (low, middle)
    return low
