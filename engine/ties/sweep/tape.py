"""The circuit as the sweep records it; `packed.circuit` says what its gates mean."""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step
from dendrograph.engine.ties.workspace import Lists, OutOfRoomError

ONE, NONE = 0, -1
LEFT, RIGHT, EVENT, OTHER = range(4)


class Tape(NamedTuple):
    """`used[0]` gates. An event lists the set keys of the clusters that merge, at its height."""

    used: Ints
    gate: Ints
    share: Floats
    events: Lists

    @classmethod
    def holding(cls, gates: int) -> "Tape":
        gate, share = np.empty((gates, 4), np.int32), np.empty(gates)
        gate[ONE], share[ONE] = (ONE, ONE, NONE, NONE), 1
        return cls(np.ones(1, np.int64), gate, share, Lists.holding(gates, 2 * gates))


@step
def add_gate(tape: Tape, left: int, right: int, event: int, other: int, share: float) -> int:
    number = int(tape.used[0])
    if number == tape.share.size:
        raise OutOfRoomError
    gate = tape.gate[number]
    gate[LEFT], gate[RIGHT], gate[EVENT], gate[OTHER] = left, right, event, other
    tape.share[number] = share
    tape.used[0] = number + 1
    return number


@step
def product(tape: Tape, left: int, right: int) -> int:
    """Return a gate for every forest of `left` beside every forest of `right`."""
    if left == ONE or right == ONE:
        return left + right
    return add_gate(tape, left, right, NONE, NONE, 1.0)


@step
def log_sum(a: float, b: float) -> float:
    """Return log(exp(a) + exp(b)). One of the two may be minus infinity."""
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))
