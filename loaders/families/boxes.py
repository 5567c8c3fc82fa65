"""Points laid out so that the d∞* proximities of one to many are a vectorised loop."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step
from dendrograph.engine.families.proximity import grown, per_unit

LANES = 3
"""Outcomes are taken this many at a time, since each pass over the points is bound by memory."""


class Boxes(NamedTuple):
    """A point in each slot. `centre` and `rate` have a row an outcome and a column a slot.

    `distance` takes the result of `measure`, and `rank` is the same memory as integers: they sort
    as the floats do, and a search for their extreme vectorises.
    """

    weights: Floats
    centre: Floats
    rate: Floats
    distance: Floats
    rank: Ints
    reverse: Floats

    @classmethod
    def empty(cls, slots: int, weights: Floats) -> "Boxes":
        # A further outcome that is 0 everywhere changes no proximity.
        rows = -(-weights.size // LANES) * LANES
        distance = np.zeros(slots)
        centre, rate = np.zeros((rows, slots)), np.ones((rows, slots))
        weights = np.array(weights, np.float64)
        return cls(weights, centre, rate, distance, distance.view(np.int64), np.zeros(slots))


@step
def put(boxes: Boxes, slot: int, outcome: int, value: float) -> None:
    boxes.centre[outcome, slot] = value
    boxes.rate[outcome, slot] = per_unit(value, boxes.weights[outcome])


@step
def measure(boxes: Boxes, slot: int) -> None:
    """Set `distance[other]` to `box_distance` between `slot` and each slot before it."""
    centre, rate, forward, reverse = boxes.centre, boxes.rate, boxes.distance, boxes.reverse
    for first in range(0, centre.shape[0], LANES):
        x, y, z = centre[first], centre[first + 1], centre[first + 2]
        u, v, w = rate[first], rate[first + 1], rate[first + 2]
        x0, y0, z0, u0, v0, w0 = x[slot], y[slot], z[slot], u[slot], v[slot], w[slot]
        last = first + LANES == centre.shape[0]
        for other in range(slot):
            out, back = (forward[other], reverse[other]) if first else (0.0, 0.0)
            dx, dy, dz = abs(x[other] - x0), abs(y[other] - y0), abs(z[other] - z0)
            out = grown(grown(grown(out, dx, u0), dy, v0), dz, w0)
            back = grown(grown(grown(back, dx, u[other]), dy, v[other]), dz, w[other])
            if last:
                forward[other] = out if out < back else back
            else:
                forward[other], reverse[other] = out, back
