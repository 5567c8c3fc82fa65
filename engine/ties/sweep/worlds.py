"""Blocks of alternative partitions, and how they multiply, merge and are thinned."""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step, wide
from dendrograph.engine.ties.hashing import (
    KeyTable,
    OutOfRoomError,
    forget,
    fraction,
    remembered,
    uniform,
)
from dendrograph.engine.ties.sweep.tape import NONE, ONE, Tape, add_gate, log_sum, product

SETTLED = -1
BROOD, WHOLE, SOURCE, NTH, PARTNER, MOVED, SPARE = range(7)
MASS, CHOICES, SCALED, RUNNING = range(4)


class Worlds(NamedTuple):
    """The state of the sweep: a product of independent blocks.

    Attributes
    ----------
    block
        By row (a starting cluster): its block, or SETTLED if it is the same in every world.
    owner
        By row and world of its block: the slot of the cluster that starts at that row, or -1.
    used
        By block: its number of worlds, or 0 if it is not in use.
    gate, weight, code
        By block and world: the forests that lead to it, the logarithm of their number, and a hash
        of its partition.
    """

    block: Ints
    owner: Ints
    used: Ints
    gate: Ints
    weight: Floats
    code: Ints

    @classmethod
    def holding(cls, rows: int, budget: int) -> "Worlds":
        shape = (rows // 3 + 2, budget)  # A choice takes three rows.
        return cls(
            np.full(rows, SETTLED),
            np.empty((rows, budget), np.int32),
            np.zeros(shape[0], np.int64),
            np.empty(shape, np.int32),
            np.empty(shape),
            np.empty(shape, np.int64),
        )


class Nursery(NamedTuple):
    """Scratch space, by world, for replacing a block's worlds with their children.

    A parent has a MASS (a logarithm) spread over CHOICES, and gets a BROOD of children: every
    choice once if WHOLE, and otherwise a sample. A child is the NTH of its SOURCE.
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
        wanted, top = wanted + choices[world], max(top, mass[world])
        brood[world], whole[world] = min(choices[world], brood.size), 1
    if wanted <= brood.size:
        return np.nan
    if nursery.exact:
        raise OutOfRoomError
    for world in range(parents):
        scaled[world], whole[world] = math.exp(mass[world] - top), 0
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
                whole[world], places, growing = 1, places - brood[world], True
    point, given = uniform(nursery.stream), 0
    for world in range(parents):
        if not whole[world]:
            point += scaled[world] / unit if unit else 0.0
            brood[world] = min(int(point), places) - given
            given += brood[world]
    return top + math.log(unit) if unit else -np.inf


@step
def breed(worlds: Worlds, nursery: Nursery, block: int) -> int:
    """Replace each world by its brood of copies, moving as few as can be; return their number."""
    brood, source, nth = nursery.number[BROOD], nursery.number[SOURCE], nursery.number[NTH]
    parents, children = worlds.used[block], 0
    for world in range(parents):
        children += brood[world]
    hole = 0
    for world in range(parents):
        for i in range(brood[world]):
            place = world
            if i or world >= children:
                while hole < parents and brood[hole]:
                    hole += 1
                place, hole = hole, hole + 1
            source[place], nth[place] = world, i
            # A place that is filled belongs to no surviving parent, so nothing is overwritten.
            worlds.gate[block, place] = worlds.gate[block, world]
            worlds.weight[block, place] = worlds.weight[block, world]
            worlds.code[block, place] = worlds.code[block, world]
    _copy_partitions(worlds, nursery, block, source[:children])
    worlds.used[block] = children
    return children


@step
def _copy_partitions(worlds: Worlds, nursery: Nursery, block: int, source: Ints) -> None:
    moved, spare, moves = nursery.number[MOVED], nursery.number[SPARE], 0
    for world in range(source.size):
        moved[moves] = world
        moves += source[world] != world
    for row in range(worlds.block.size if moves else 0):
        if worlds.block[row] == block:
            owner = worlds.owner[row]
            for i in range(moves):
                spare[i] = owner[source[moved[i]]]
            for i in range(moves):
                owner[moved[i]] = spare[i]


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


@step
def join(worlds: Worlds, nursery: Nursery, tape: Tape, block: int, other: int) -> bool:
    """Make `block` the product of itself and `other`; tell whether worlds were dropped."""
    running = nursery.amount[RUNNING, : worlds.used[other]]
    total = accumulate(worlds.weight[other, : running.size], running)
    for world in range(worlds.used[block]):
        nursery.amount[MASS, world] = worlds.weight[block, world] + total
        nursery.amount[CHOICES, world] = running.size
    sampled = allot(nursery, worlds.used[block])
    partners = nursery.number[PARTNER, : breed(worlds, nursery, block)]
    for child in range(partners.size):
        if nursery.number[WHOLE, nursery.number[SOURCE, child]]:
            partner = nursery.number[NTH, child]
            worlds.weight[block, child] += worlds.weight[other, partner]
        else:
            partner = draw(nursery, child, running, wide(0))
            worlds.weight[block, child] = sampled
        partners[child] = partner
        gates = wide(worlds.gate[block, child]), wide(worlds.gate[other, partner])
        worlds.gate[block, child] = product(tape, gates[0], gates[1])
        worlds.code[block, child] += worlds.code[other, partner]
    _copy_partitions(worlds, nursery, other, partners)
    for row in range(worlds.block.size):
        if worlds.block[row] == other:
            worlds.block[row] = block
    worlds.used[other] = 0
    return not math.isnan(sampled)


@step
def add_up_equal(worlds: Worlds, nursery: Nursery, tape: Tape, block: int) -> None:
    """Make one world of those that have reached the same partition."""
    gate, weight = worlds.gate[block], worlds.weight[block]
    forget(nursery.seen)
    for world in range(worlds.used[block]):
        first = remembered(nursery.seen, worlds.code[block, world], world)
        nursery.number[BROOD, world] = first == world
        if first != world:
            weight[first] = log_sum(weight[first], weight[world])
            share = math.exp(weight[world] - weight[first])
            gate[first] = add_gate(tape, gate[world], ONE, NONE, gate[first], share)
    breed(worlds, nursery, block)
