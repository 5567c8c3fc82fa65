"""How much effort goes into a sweep: exactly if that is within reach, or else in repeats.

Effort is counted in cells visited and never in seconds, so a result is the same on any machine.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from dendrograph.engine.errors import LimitError
from dendrograph.engine.progress import task
from dendrograph.engine.ties.core import Core
from dendrograph.engine.ties.estimates import count_estimate, pooling_weights
from dendrograph.engine.ties.forest import TieForest
from dendrograph.engine.ties.packed.circuit import Piece, assemble, pruned
from dendrograph.engine.ties.streams import new_stream
from dendrograph.engine.ties.sweep.running import MOST_SPARE_SLOTS, run_sweep
from dendrograph.engine.ties.workspace import Lists, OutOfRoomError, OutOfWorkError
from dendrograph.loaders.jobs import run_jobs
from dendrograph.loaders.ties.options import TieOptions

MAX_TIED_CLUSTERS = 15_000
REPEATS, FEWEST_REPEATS = 20, 8
_EXACT_BUDGETS = (2**4, 2**9, 2**14, 2**19)
_PILOT_BUDGETS = (1, 4, 16, 64, 256, 1024, 4096)
_EXACT_WORK, _REPEAT_WORK = 3e9, 1e9  # For one sweep.
_REPEAT_GATES = 60_000  # The forest is stored, so it has to stay small.
_WORLD_CELLS = 2**26  # Rows times worlds.
_UNLIMITED = 1e18


class Solved(NamedTuple):
    """A forest whose count, if exact, is still to be taken; and the budget that was used."""

    forest: TieForest
    interval: tuple[int, int] | None
    budget: int
    met: Lists


class _Repeat(NamedTuple):
    piece: Piece
    log_count: float
    shortfall: float
    work: int
    met: Lists


def solve(labels: tuple[str, ...], core: Core, options: TieOptions, effort: float) -> Solved:
    """Sweep a core. `effort` scales the work that is spent when the user gives no budget."""
    rows = core.roots.size
    if rows > MAX_TIED_CLUSTERS:
        raise LimitError(
            f"Ties reach {rows:,} clusters, and the limit for counting dendrograms is "
            f"{MAX_TIED_CLUSTERS:,}. Use --weighting random, or fewer items."
        )
    with task("Counting dendrograms"):
        budget, repeats = _exactly(core, options.budget, effort)
    if not repeats:
        budget, repeats = _in_repeats(core, options, effort)
    log_counts = np.array([repeat.log_count for repeat in repeats])
    pieces = [repeat.piece for repeat in repeats]
    circuit, roots = assemble(core, pieces, pooling_weights(log_counts))
    count, interval = 0, None
    if len(repeats) > 1:
        short = float(np.mean([repeat.shortfall for repeat in repeats]))
        count, interval = count_estimate(log_counts, budget, rows, short)
    forest = TieForest(labels, circuit, count, roots, log_counts)
    return Solved(forest, interval, budget, repeats[0].met)


def _sweep(core: Core, budget: int, work: float, seeds: tuple[int, int] | None) -> _Repeat:
    """Sweep once; exactly, if there are no `seeds`."""
    swept = run_sweep(core, budget, work, new_stream(*seeds) if seeds else None)
    piece = pruned(swept.tape, swept.root)
    return _Repeat(piece, swept.log_count, swept.shortfall, swept.work, swept.met)


def _exactly(core: Core, given: int | None, effort: float) -> tuple[int, list[_Repeat]]:
    """Try growing budgets, since a small one is quicker to set up. No repeat means failure."""
    rows = core.roots.size
    if given:
        most = min(given, 16 * _WORLD_CELLS // rows)
    else:
        most = min(_EXACT_BUDGETS[-1], _WORLD_CELLS // rows)
    work = max(_EXACT_WORK * effort, 10_000 * (given or 0)) + 30 * rows**2
    for budget in (*(budget for budget in _EXACT_BUDGETS if budget < most), most):
        try:
            return budget, [_sweep(core, budget, work, None)]
        except OutOfWorkError:
            break
        except OutOfRoomError:
            continue
    return 0, []


def _in_repeats(core: Core, options: TieOptions, effort: float) -> tuple[int, list[_Repeat]]:
    """Repeat a thinned sweep. If any repeat runs out of memory, all start again with less."""
    rows, count = core.roots.size, REPEATS
    if options.budget:
        budget = min(options.budget, _WORLD_CELLS // rows)
    else:
        with task("Choosing a budget"):
            budget, work = _pilot(core, options.seed, _REPEAT_WORK * effort)
        count = int(np.clip(3 * REPEATS * _REPEAT_WORK * effort / work, FEWEST_REPEATS, REPEATS))
    seeds = [(options.seed, repeat) for repeat in range(1, count + 1)]
    while True:
        sweep = partial(_sweep, core, budget, _UNLIMITED)
        memory = 4 * (rows + MOST_SPARE_SLOTS) ** 2 + 4 * rows**2
        try:
            return budget, run_jobs(sweep, seeds, "Estimating", options.scheduler, job_bytes=memory)
        except OutOfRoomError:
            if budget == 1:
                raise
            budget //= 2


def _pilot(core: Core, seed: int, allowed: float) -> tuple[int, int]:
    """Return the largest budget at which one sweep keeps to the work allowed, and its work."""
    budget, work = 1, _sweep(core, 1, _UNLIMITED, (seed, 0)).work
    allowed = max(allowed, min(3 * work, 4 * allowed))  # Many items take much work at any budget.
    for larger in _PILOT_BUDGETS[1:]:
        try:
            if work > allowed or larger * core.roots.size > _WORLD_CELLS:
                break
            repeat = _sweep(core, larger, allowed, (seed, 0))
        except OutOfRoomError:
            break
        if len(repeat.piece.gate) > _REPEAT_GATES:
            break
        budget, work = larger, repeat.work
    return budget, work
