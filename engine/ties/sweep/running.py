"""Sizing and running one sweep."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.ties.core import Core
from dendrograph.engine.ties.met import MAX_TIED, MAX_TIES
from dendrograph.engine.ties.sweep.clusters import Clusters
from dendrograph.engine.ties.sweep.draws import Draws
from dendrograph.engine.ties.sweep.driver import GATE, SHORTFALL, WEIGHT, WORK, Sweep, advance
from dendrograph.engine.ties.sweep.groups import Groups
from dendrograph.engine.ties.sweep.nursery import Nursery
from dendrograph.engine.ties.sweep.outcomes import Outcomes
from dendrograph.engine.ties.sweep.plans import Plans
from dendrograph.engine.ties.sweep.tape import ONE, Tape
from dendrograph.engine.ties.sweep.worlds import Worlds
from dendrograph.engine.ties.workspace import Lists

_SLICE = 10**8
MOST_SPARE_SLOTS = 6_000
_MOST_GATES = 5_000_000
_MOST_GROUPS = 60_000
_MOST_ENDINGS = 1_000_000


class Swept(NamedTuple):
    """A finished sweep: its circuit and root gate, the log of its count, and what it took."""

    tape: Tape
    root: int
    log_count: float
    shortfall: float
    met: Lists
    work: int


def run_sweep(core: Core, budget: int, work: float, stream: Ints | None = None) -> Swept:
    """Sweep with at most `budget` worlds a block; without a random `stream`, exactly.

    Arrays are sized for the worst case but never cleared, so memory is taken only as it is used.

    Raises
    ------
    OutOfRoomError
        If that takes more worlds, `work` or memory than there is.
    """
    rows, exact = core.roots.size, stream is None
    # A budget of 1 must always fit. A larger one that does not is given up by the caller.
    gates = min(max(_MOST_GATES, 4 * budget), 20_000 + (4 * rows + 100) * (budget + 20))
    endings = min(max(_MOST_ENDINGS, budget), 2 * rows + (budget + 8) * (4 if exact else 100))
    slots = rows + rows // 2 + min(MOST_SPARE_SLOTS, 64 + rows * budget)
    spread = min(gates, 32 * endings)
    sweep = Sweep(
        number=np.array([ONE, 0, 0, int(work), 0]),
        amount=np.zeros(3),
        patches=np.empty(slots, np.int64),
        by_row=np.zeros((3, rows), np.int64),
        met=Lists.holding(MAX_TIES, MAX_TIED),
        tape=Tape.holding(gates),
        clusters=Clusters.starting(core.triangle, core.size, core.key[core.roots], slots),
        worlds=Worlds.holding(rows, budget),
        nursery=Nursery.holding(budget, np.zeros(1, np.int64) if stream is None else stream, exact),
        groups=Groups.holding(rows, min(_MOST_GROUPS, 2 * budget + 64 + rows), gates // 2),
        draws=Draws.holding(2 if exact else rows),
        outcomes=Outcomes.holding(endings, spread),
        plans=Plans.holding(budget, endings, spread),
    )
    while advance(sweep, core.rule, _SLICE):
        pass
    number = sweep.number.tolist()
    log_count, short = sweep.amount[[WEIGHT, SHORTFALL]].tolist()
    return Swept(sweep.tape, number[GATE], log_count, short, sweep.met, number[WORK])
