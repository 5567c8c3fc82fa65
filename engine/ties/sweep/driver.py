"""The sweep: level by level, and in each level patch by patch.

It rests on reducibility. A merge never brings a cluster closer to a third than both its parts
were, so the ties of a level end independently, and what follows depends on the partition alone.
"""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step, wide, workspace_kernel
from dendrograph.engine.ties.hashing import forget
from dendrograph.engine.ties.linkage import Rule, height_of, level_top
from dendrograph.engine.ties.sweep.clusters import PATCH, ROW, SET, Clusters
from dendrograph.engine.ties.sweep.covers import list_endings
from dendrograph.engine.ties.sweep.draws import Draws, draw_ending, shortfall
from dendrograph.engine.ties.sweep.groups import (
    MAX_LISTED,
    Groups,
    list_groups,
    record_groups,
    start_groups,
)
from dendrograph.engine.ties.sweep.levels import announce, find_patches, next_level, tidy
from dendrograph.engine.ties.sweep.nursery import MOVED, RUNNING, Nursery, accumulate
from dendrograph.engine.ties.sweep.outcomes import (
    BORN_SLOT,
    Outcomes,
    add_ending,
    end_clique,
    is_symbolic,
    name_merges,
)
from dendrograph.engine.ties.sweep.plans import (
    DEMAND,
    TOTAL,
    Plans,
    follow_plans,
    make_plan,
    slots_in,
)
from dendrograph.engine.ties.sweep.tape import Tape, product
from dendrograph.engine.ties.sweep.worlds import SETTLED, Worlds, add_up_equal, join, open_block
from dendrograph.engine.ties.workspace import (
    Lists,
    OutOfRoomError,
    OutOfWorkError,
    append,
    close,
    entries,
    keep,
)

GATE, PENDING, WORK, MOST_WORK, WIDEST = range(5)
WEIGHT, TOP, SHORTFALL = range(3)
TOUCHED, ROWS, SLOTS = range(3)
_LEAST_REACH = 64
_DRAW_CELLS = 3 * 10**8  # Draws of one tie stop here, whatever the budget.


class Sweep(NamedTuple):
    """All that a sweep works in.

    Attributes
    ----------
    number
        GATE: the product of the blocks that have settled. PENDING: how many of `patches` are
        still to do. WORK: a count of array cells visited, which may not pass MOST_WORK. WIDEST:
        the most worlds that a block has had.
    amount
        WEIGHT: the log count of GATE. TOP: the greatest distance of this level. SHORTFALL: the
        logarithm by which the draws of ties may have fallen short.
    by_row
        TOUCHED marks the rows of the patch at hand. ROWS and SLOTS are scratch lists.
    met
        The set keys of the first ties of three or more clusters, with their heights.
    """

    number: Ints
    amount: Floats
    patches: Ints
    by_row: Ints
    met: Lists
    tape: Tape
    clusters: Clusters
    worlds: Worlds
    nursery: Nursery
    groups: Groups
    draws: Draws
    outcomes: Outcomes
    plans: Plans


@workspace_kernel
def advance(sweep: Sweep, rule: Rule, work: int) -> bool:
    """Do about this much work, and tell whether more remains."""
    number, clusters, worlds, nursery = sweep.number, sweep.clusters, sweep.worlds, sweep.nursery
    scratch = nursery.number[MOVED]
    stop = number[WORK] + work
    while number[WORK] < stop:
        if not number[PENDING]:
            level, scans = next_level(clusters, worlds, scratch)
            if level == np.inf:
                return False
            top = sweep.amount[TOP] = level_top(rule, level)
            number[PENDING] = find_patches(clusters, worlds, top, scratch, sweep.patches)
            _spend(number, scans * (2 * clusters.used[0] + number[WIDEST] // 2))
        number[PENDING] -= 1
        patch, touched = sweep.patches[number[PENDING]], sweep.by_row[TOUCHED]
        block, thinned = _gather(clusters, worlds, nursery, sweep.tape, patch, touched)
        if block == SETTLED:  # Thinning has left nothing of this patch.
            continue
        _plan(sweep, block, patch)
        for tie in range(sweep.plans.ties.used[0]):
            _end_tie(sweep, rule, tie)
        thinned |= follow_plans(
            sweep.plans, sweep.outcomes, clusters, worlds, nursery, rule, sweep.tape, block
        )
        _finish(sweep, block, patch, thinned)
    return True


@step
def _spend(number: Ints, work: int) -> None:
    """Count work. The callers' factors are rough costs, and decide the default budget."""
    number[WORK] += work
    if number[WORK] > number[MOST_WORK]:
        raise OutOfWorkError


@step
def _gather(
    clusters: Clusters, worlds: Worlds, nursery: Nursery, tape: Tape, patch: int, touched: Ints
) -> tuple[int, bool]:
    """Bring a patch into one block and mark its rows. Tell too whether worlds were dropped."""
    block, thinned, live = SETTLED, False, clusters.live[: clusters.used[0]]
    for slot in live:
        if clusters.fact[PATCH, slot] == patch:
            other = worlds.block[clusters.fact[ROW, slot]]
            if block == SETTLED:
                block = other
            elif other != SETTLED and other != block:
                thinned |= join(worlds, nursery, tape, block, other)
    for slot in live:
        if clusters.fact[PATCH, slot] == patch:
            row = clusters.fact[ROW, slot]
            touched[row] = 1
            if block == SETTLED:
                block = open_block(worlds)
            if worlds.block[row] == SETTLED:
                worlds.block[row] = block
                for world in range(worlds.used[block]):
                    worlds.owner[row, world] = slot
    return block, thinned


@step
def _plan(sweep: Sweep, block: int, patch: int) -> None:
    """Find each world's ties, and how much of the block's weight rests on each tie."""
    plans, outcomes, worlds, clusters = sweep.plans, sweep.outcomes, sweep.worlds, sweep.clusters
    forget(outcomes.known)
    for lists in (plans.ties, plans.plans, outcomes.merges, outcomes.endings):
        keep(lists, wide(0))
    rows, slots, count = sweep.by_row[ROWS], sweep.by_row[SLOTS], 0
    for row in range(rows.size):
        rows[count] = row
        count += sweep.by_row[TOUCHED, row]
    running = sweep.nursery.amount[RUNNING, : worlds.used[block]]
    accumulate(worlds.weight[block, : running.size], running)
    for world in range(running.size):
        held = slots[: slots_in(clusters, worlds.owner[:, world], rows[:count], patch, slots)]
        known = plans.plans.used[0]
        plan = plans.plan[world] = make_plan(plans, outcomes, clusters, sweep.amount[TOP], held)
        for tie in entries(plans.plans, plan):
            plans.amount[DEMAND, tie] += running[world] - (running[world - 1] if world else 0.0)
        _spend(sweep.number, 60 + 5 * count + (plan == known) * held.size**2)
    plans.first[0] = 0


@step
def _end_tie(sweep: Sweep, rule: Rule, tie: int) -> None:
    """Give a tie its endings: symbolic if it is a clique, listed if they are few, else drawn."""
    plans, outcomes, groups, clusters = sweep.plans, sweep.outcomes, sweep.groups, sweep.clusters
    tape, endings, top = sweep.tape, outcomes.endings, sweep.amount[TOP]
    slots, level, first = entries(plans.ties, tie), plans.ties.value[tie], plans.first[tie]
    _remember(sweep.met, clusters, slots, height_of(rule, level))
    # A tie gets the part of the budget that the worlds which have it are worth.
    budget = plans.plan.size
    effort = budget * (1.0 if sweep.nursery.exact else plans.amount[DEMAND, tie])
    reach = _LEAST_REACH + int(2 * effort)
    listed = False
    start_groups(groups, clusters, slots)
    if is_symbolic(clusters, rule, slots, level):
        end_clique(outcomes, clusters, rule, tape, slots, groups.share[0])
        listed = True
    elif slots.size <= MAX_LISTED and list_groups(groups, clusters, rule, top, reach):
        listed = list_endings(endings, groups, clusters, rule, top, slots.size, reach)
        if listed:
            record_groups(groups, clusters, rule, tape, level, slots.size)
            name_merges(outcomes, groups, clusters, rule, level, first)
    _spend(sweep.number, groups.used[0] ** 2 // 2 + 200 * (groups.used[0] + groups.used[1]))
    _spend(sweep.number, 50 * (endings.used[1] - endings.start[first]))
    if not listed:
        if sweep.nursery.exact:
            raise OutOfRoomError
        keep(endings, first)
        draws = 1 + min(int(effort), _DRAW_CELLS // slots.size**2)
        for _ in range(draws):
            _spend(sweep.number, 5 * slots.size**2 + 100 * slots.size)
            start_groups(groups, clusters, slots)
            left, weight = draw_ending(
                sweep.draws, groups, clusters, rule, tape, top, sweep.nursery.stream
            )
            add_ending(endings, groups, sweep.draws.group[:left], weight - math.log(draws))
            name_merges(outcomes, groups, clusters, rule, level, endings.used[0] - 1)
    last = plans.first[tie + 1] = endings.used[0]
    plans.amount[TOTAL, tie] = accumulate(endings.value[first:last], plans.running[first:last])
    if not listed:
        short = shortfall(endings.value[first:last], plans.amount[TOTAL, tie])
        sweep.amount[SHORTFALL] += plans.amount[DEMAND, tie] * short
    for ending in range(first, last):
        plans.gate[ending] = -1


@step
def _remember(met: Lists, clusters: Clusters, slots: Ints, height: float) -> None:
    """Note a tie that leaves a choice, while there is room."""
    fits = met.used[0] < met.value.size and met.used[1] + slots.size <= met.entry.size
    if slots.size > 2 and fits:
        for slot in slots:
            append(met, clusters.fact[SET, slot])
        close(met, height)


@step
def _finish(sweep: Sweep, block: int, patch: int, thinned: bool) -> None:
    """Add up equal worlds, and let go of what they all share or all lack."""
    number, clusters, worlds, outcomes = sweep.number, sweep.clusters, sweep.worlds, sweep.outcomes
    number[WIDEST] = max(number[WIDEST], worlds.used[block])
    add_up_equal(worlds, sweep.nursery, sweep.tape, block)
    touched, rows = sweep.by_row[TOUCHED], 0
    for row in range(touched.size):  # Where worlds were lost, any row may have settled.
        if worlds.block[row] == block:
            touched[row] |= thinned or worlds.used[block] == 1
            rows += touched[row]
    for slot in clusters.live[: clusters.used[0]]:
        if clusters.fact[PATCH, slot] == patch:
            clusters.fact[PATCH, slot] = -1
    tidy(clusters, worlds, block, touched)
    _spend(number, 5 * (touched.size + clusters.used[0]) + (30 + 3 * rows) * worlds.used[block])
    for slot in outcomes.born[: outcomes.merges.used[0], BORN_SLOT]:
        if slot >= 0:
            announce(clusters, worlds, slot, sweep.nursery.number[MOVED])
            _spend(number, 15 * clusters.used[0] + worlds.used[block])
    if worlds.used[block] == 1:
        number[GATE] = product(sweep.tape, number[GATE], wide(worlds.gate[block, 0]))
        sweep.amount[WEIGHT] += worlds.weight[block, 0]
        worlds.used[block] = 0
