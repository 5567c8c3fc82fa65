"""Blocks of alternative partitions, and how they multiply and add up."""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step, wide
from dendrograph.engine.ties.hashing import forget, remembered
from dendrograph.engine.ties.sweep.nursery import (
    BROOD,
    CHOICES,
    MASS,
    MOVED,
    NTH,
    PARTNER,
    RUNNING,
    SOURCE,
    SPARE,
    WHOLE,
    Nursery,
    accumulate,
    allot,
    draw,
)
from dendrograph.engine.ties.sweep.tape import NONE, ONE, Tape, add_gate, log_sum, product

SETTLED = -1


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


@step
def open_block(worlds: Worlds) -> int:
    """Return a new block of one world, with no rows yet."""
    block = 0
    while worlds.used[block]:
        block += 1
    worlds.used[block] = 1
    worlds.gate[block, 0] = ONE
    worlds.weight[block, 0] = 0.0
    worlds.code[block, 0] = 0
    return block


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
    """Give each world, in the rows of a block, the partition that its `source` world had."""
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
        own, theirs = wide(worlds.gate[block, child]), wide(worlds.gate[other, partner])
        worlds.gate[block, child] = product(tape, own, theirs)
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
