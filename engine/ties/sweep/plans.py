"""Plans: the ties that a patch has in each world, and the worlds that their endings make."""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step, wide
from dendrograph.engine.ties.hashing import mix, remembered
from dendrograph.engine.ties.linkage import Rule
from dendrograph.engine.ties.sweep.clusters import PATCH, ROW, Clusters, between, slot_of
from dendrograph.engine.ties.sweep.nursery import (
    CHOICES,
    MASS,
    NTH,
    SOURCE,
    WHOLE,
    Nursery,
    allot,
    draw,
)
from dendrograph.engine.ties.sweep.outcomes import BORN_KEY, BORN_SLOT, Outcomes
from dendrograph.engine.ties.sweep.tape import ONE, Tape, product
from dendrograph.engine.ties.sweep.worlds import Worlds, breed
from dendrograph.engine.ties.workspace import Lists, append, close, entries

DEMAND, TOTAL = range(2)
_PLAN_SALT, _TIE_SALT = 1, 2  # A plan and a tie of the same slots need different keys.


class Plans(NamedTuple):
    """The distinct ties of one patch, and which of them each world has.

    Attributes
    ----------
    ties
        The slots of each connected component of a world's tied pairs, and its least distance.
    amount, first
        By tie: the share of the block's weight that has it (its DEMAND), the log TOTAL of its
        endings, and the number of its first ending.
    plans, plan
        Lists of ties, and each world's.
    running, gate
        By ending: the running share within its tie, and its gate or -1.
    """

    ties: Lists
    amount: Floats
    first: Ints
    plans: Lists
    plan: Ints
    running: Floats
    gate: Ints

    @classmethod
    def holding(cls, budget: int, endings: int, slots: int) -> "Plans":
        return cls(
            Lists.holding(endings, slots),
            np.empty((2, endings)),
            np.empty(endings + 1, np.int64),
            Lists.holding(budget, slots),
            np.empty(budget, np.int64),
            np.empty(endings),
            np.empty(endings, np.int64),
        )


@step
def make_plan(plans: Plans, outcomes: Outcomes, clusters: Clusters, top: float, held: Ints) -> int:
    """Return the plan of a world that has these slots of the patch, which are reordered."""
    key = _PLAN_SALT
    for slot in held:
        key += mix(slot)
    plan = remembered(outcomes.known, key, plans.plans.used[0])
    if plan < plans.plans.used[0]:
        return plan
    first = 0
    while first < held.size:  # Breadth first: held[first:end] is the tie found so far.
        place, end = first, first + 1
        key, least = _TIE_SALT, np.inf
        while place < end:
            slot = held[place]
            key += mix(slot)
            place += 1
            for i in range(end, held.size):
                distance = between(clusters, slot, held[i])
                if distance <= top:
                    held[i], held[end] = held[end], held[i]
                    least = min(least, distance)
                    end += 1
        if end > first + 1:
            tie = remembered(outcomes.known, key, plans.ties.used[0])
            if tie == plans.ties.used[0]:
                for slot in held[first:end]:
                    append(plans.ties, slot)
                plans.amount[DEMAND, close(plans.ties, least)] = 0.0
            append(plans.plans, tie)
        first = end
    return close(plans.plans, 0.0)


@step
def slots_in(clusters: Clusters, owners: Ints, rows: Ints, patch: int, found: Ints) -> int:
    """List the slots of a patch that one world, with these `owners`, has in these rows."""
    count = 0
    for row in rows:
        found[count] = slot = owners[row]
        count += slot >= 0 and clusters.fact[PATCH, slot] == patch
    return count


@step
def follow_plans(
    plans: Plans,
    outcomes: Outcomes,
    clusters: Clusters,
    worlds: Worlds,
    nursery: Nursery,
    rule: Rule,
    tape: Tape,
    block: int,
) -> bool:
    """Replace each world by those that its ties end in; tell whether some were dropped."""
    first = plans.first
    for world in range(worlds.used[block]):
        mass, choices = worlds.weight[block, world], 1.0
        for tie in entries(plans.plans, plans.plan[world]):
            mass += plans.amount[TOTAL, tie]
            choices *= first[tie + 1] - first[tie]
        nursery.amount[MASS, world], nursery.amount[CHOICES, world] = mass, min(choices, 1e18)
    sampled = allot(nursery, worlds.used[block])
    for child in range(breed(worlds, nursery, block)):
        parent, nth = nursery.number[SOURCE, child], nursery.number[NTH, child]
        for tie in entries(plans.plans, plans.plan[parent]):
            if nursery.number[WHOLE, parent]:
                nth, ending = divmod(nth, first[tie + 1] - first[tie])
                worlds.weight[block, child] += outcomes.endings.value[first[tie] + ending]
            else:
                ending = draw(nursery, child, plans.running[first[tie] : first[tie + 1]], tie)
            ending += first[tie]
            worlds.code[block, child] += _end(outcomes, clusters, worlds, rule, ending, child)
            if plans.gate[ending] < 0:
                plans.gate[ending] = ONE
                for gate in entries(outcomes.endings, ending)[1::2]:
                    plans.gate[ending] = product(tape, plans.gate[ending], gate)
            gate = wide(worlds.gate[block, child])
            worlds.gate[block, child] = product(tape, gate, plans.gate[ending])
        if not nursery.number[WHOLE, parent]:
            worlds.weight[block, child] = sampled
    return not math.isnan(sampled)


@step
def _end(
    outcomes: Outcomes, clusters: Clusters, worlds: Worlds, rule: Rule, ending: int, world: int
) -> int:
    """Make an ending's merges in one world, and return the change in its code."""
    merges, born, change = outcomes.merges, outcomes.born, 0
    for merge in entries(outcomes.endings, ending)[::2]:
        members = entries(merges, merge)
        if born[merge, BORN_SLOT] < 0:
            key, shares = born[merge, BORN_KEY], outcomes.share[merges.start[merge] :]
            level = merges.value[merge]
            born[merge, BORN_SLOT] = slot_of(clusters, rule.linkage, key, members, shares, level)
        for member in members:
            worlds.owner[clusters.fact[ROW, member], world] = -1
            change -= mix(member)
        slot = born[merge, BORN_SLOT]
        worlds.owner[clusters.fact[ROW, slot], world] = slot
        change += mix(slot)
    return change
