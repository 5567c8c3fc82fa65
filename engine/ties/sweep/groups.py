"""Groups: what the clusters of one tie can merge into at its level.

A tie of k clusters ends as a partition of them into groups, no two of which are still tied. Each
group has its own number of trees, so the orders of the merges never need to be told apart.
"""

import math
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step, wide
from dendrograph.engine.ties.hashing import KeyTable, forget, mix, remembered
from dendrograph.engine.ties.linkage import COMPLETE, SINGLE, WEIGHTED, Rule, height_of
from dendrograph.engine.ties.sweep.clusters import KEY, SET, Clusters, between
from dendrograph.engine.ties.sweep.tape import NONE, ONE, Tape, add_gate, log_sum
from dendrograph.engine.ties.workspace import append, close

MAX_LISTED = 256  # The groups of a larger tie are not listed.
SHAPE, ITEMS, SIZE, SPLIT, GATE, NEXT = range(6)


class Groups(NamedTuple):
    """The groups of one tie. The first are its clusters, whose slots `tie` holds.

    Attributes
    ----------
    used
        The numbers of groups and of splits.
    fact
        By group. SHAPE: its key, which under weighted linkage depends on its tree. ITEMS: its set
        key. SIZE: its number of clusters. SPLIT: its last split, or -1. GATE: its trees. NEXT:
        the next group with the same first cluster.
    weight
        By group: the log count of its trees.
    split
        Two groups, and the split of the same group before this one.
    mask, near
        By word and group: its clusters; and the clusters tied with any of them or, where only
        cliques can merge, with all of them.
    member, share, stack
        Scratch space for two lists of a group's clusters.
    chosen, covered
        Scratch space for a partition into groups, and the mask of its clusters.
    """

    used: Ints
    tie: Ints
    fact: Ints
    weight: Floats
    split: Ints
    mask: Ints
    near: Ints
    member: Ints
    share: Floats
    stack: Ints
    chosen: Ints
    covered: Ints
    seen: KeyTable

    @classmethod
    def holding(cls, rows: int, groups: int, splits: int) -> "Groups":
        groups = max(groups, 2 * rows)
        return cls(
            used=np.zeros(2, np.int64),
            tie=np.empty(rows, np.int64),
            fact=np.empty((6, groups), np.int64),
            weight=np.empty(groups),
            split=np.empty((max(splits, rows), 3), np.int32),
            mask=np.empty((MAX_LISTED // 64, groups), np.int64),
            near=np.empty((MAX_LISTED // 64, groups), np.int64),
            member=np.empty((2, rows), np.int64),
            share=np.empty((2, rows)),
            stack=np.empty((rows + 1, 2), np.int64),
            chosen=np.empty(rows, np.int64),
            covered=np.empty(MAX_LISTED // 64, np.int64),
            seen=KeyTable.holding(groups + 1),
        )


@step
def start_groups(groups: Groups, clusters: Clusters, tie: Ints) -> None:
    """Make each cluster of `tie` a group."""
    fact = groups.fact
    for i in range(tie.size):
        groups.tie[i], groups.weight[i] = tie[i], 0.0
        fact[SHAPE, i], fact[ITEMS, i] = clusters.fact[KEY, tie[i]], clusters.fact[SET, tie[i]]
        fact[SIZE, i], fact[SPLIT, i], fact[GATE, i] = 1, -1, ONE
    groups.used[0], groups.used[1] = tie.size, 0


@step
def shape_of(linkage: int, key: int) -> int:
    """Turn the sum of some clusters' keys into the key of their union."""
    return mix(key) if linkage == WEIGHTED else key


@step
def add_split(groups: Groups, linkage: int, a: int, b: int, group: int) -> None:
    """Record that `a` and `b` merge into `group`, which is new if it is the next one."""
    fact, split = groups.fact, groups.used[1]
    if group == groups.used[0]:
        fact[SHAPE, group] = shape_of(linkage, fact[SHAPE, a] + fact[SHAPE, b])
        fact[ITEMS, group] = fact[ITEMS, a] + fact[ITEMS, b]
        fact[SIZE, group], fact[SPLIT, group] = fact[SIZE, a] + fact[SIZE, b], -1
        groups.used[0] += 1
    groups.split[split, 0], groups.split[split, 1] = a, b
    groups.split[split, 2] = fact[SPLIT, group]
    fact[SPLIT, group] = split
    groups.used[1] += 1


@step
def expand(groups: Groups, clusters: Clusters, linkage: int, group: int, side: int) -> int:
    """List a group's slots in `member[side]` and their weights in `share[side]`."""
    stack, listed, depth = groups.stack, 0, 1
    stack[0, 0], stack[0, 1] = group, 0
    while depth:
        depth -= 1
        group, halvings = stack[depth, 0], stack[depth, 1]
        split = groups.fact[SPLIT, group]
        if split < 0:
            slot = groups.member[side, listed] = groups.tie[group]
            halved = math.ldexp(1.0, -min(halvings, 1000))
            groups.share[side, listed] = halved if linkage == WEIGHTED else clusters.size[slot]
            listed += 1
        else:
            for i in range(2):
                stack[depth, 0], stack[depth, 1] = groups.split[split, i], halvings + 1
                depth += 1
    return listed


@step
def group_distance(groups: Groups, clusters: Clusters, linkage: int, a: int, b: int) -> float:
    """Return the distance between two groups under single, complete or a mean linkage."""
    in_a = expand(groups, clusters, linkage, a, wide(0))
    in_b = expand(groups, clusters, linkage, b, wide(1))
    least, most, total, weight = np.inf, 0.0, 0.0, 0.0
    for i in range(in_a):
        for j in range(in_b):
            distance = between(clusters, groups.member[0, i], groups.member[1, j])
            share = groups.share[0, i] * groups.share[1, j]
            least, most = min(least, distance), max(most, distance)
            total, weight = total + share * distance, weight + share
    return least if linkage == SINGLE else most if linkage == COMPLETE else total / weight


@step
def only_cliques(rule: Rule) -> bool:
    """Tell whether two groups are tied only when every pair across them is.

    A mean of distances that are all at or above the level is at it only if each one is.
    """
    return rule.linkage == COMPLETE or (rule.linkage != SINGLE and not rule.rounding)


@step
def are_tied(
    groups: Groups, clusters: Clusters, rule: Rule, top: float, words: int, a: int, b: int
) -> bool:
    """Tell whether two listed groups are disjoint and may merge."""
    shared, touching, apart = 0, 0, 0
    for word in range(words):
        shared |= groups.mask[word, a] & groups.mask[word, b]
        touching |= groups.near[word, a] & groups.mask[word, b]
        apart |= ~groups.near[word, a] & groups.mask[word, b]
    if shared or not touching:
        return False
    if only_cliques(rule):
        return not apart
    return rule.linkage == SINGLE or group_distance(groups, clusters, rule.linkage, a, b) <= top


@step
def list_groups(groups: Groups, clusters: Clusters, rule: Rule, top: float, reach: int) -> bool:
    """Find every group and split of the started tie; False if they pass `reach`."""
    size, mask, near = groups.used[0], groups.mask, groups.near
    words = (size + 63) >> 6
    most_groups = min(groups.weight.size, reach + size)
    most_splits = min(len(groups.split), 16 * reach)
    for a in range(size):
        for word in range(words):
            mask[word, a] = near[word, a] = 0
        mask[a >> 6, a] = 1 << (a & 63)
        for b in range(size):
            if between(clusters, groups.tie[a], groups.tie[b]) <= top:
                near[b >> 6, a] |= 1 << (b & 63)
    forget(groups.seen)
    a = wide(0)
    while a < groups.used[0]:  # Each group meets every earlier one, and new ones join the queue.
        own, others = mask[0, a], mask[0]
        for b in range(a):
            if own & others[b] or not are_tied(groups, clusters, rule, top, words, a, b):
                continue
            key = shape_of(rule.linkage, groups.fact[SHAPE, a] + groups.fact[SHAPE, b])
            group = remembered(groups.seen, key, groups.used[0])
            if group == most_groups or groups.used[1] == most_splits:
                return False
            for word in range(words if group == groups.used[0] else 0):
                mask[word, group] = mask[word, a] | mask[word, b]
                both, either = near[word, a] & near[word, b], near[word, a] | near[word, b]
                near[word, group] = both if only_cliques(rule) else either
            add_split(groups, rule.linkage, a, b, group)
        a += 1
    return True


@step
def record_group(
    groups: Groups, clusters: Clusters, rule: Rule, tape: Tape, level: float, group: int
) -> None:
    """Give a group the gate and log count of its trees. Its parts have theirs.

    `level` is the distance of its merges, or NaN if each must be worked out.
    """
    fact, gate, total = groups.fact, NONE, -np.inf
    split = fact[SPLIT, group]
    while split >= 0:
        a, b = wide(groups.split[split, 0]), wide(groups.split[split, 1])
        distance = level
        if np.isnan(level):
            distance = group_distance(groups, clusters, rule.linkage, a, b)
        append(tape.events, fact[ITEMS, a])
        append(tape.events, fact[ITEMS, b])
        event = close(tape.events, height_of(rule, distance))
        weight = groups.weight[a] + groups.weight[b]
        total = log_sum(total, weight)
        gate = add_gate(tape, fact[GATE, a], fact[GATE, b], event, gate, math.exp(weight - total))
        split = groups.split[split, 2]
    fact[GATE, group], groups.weight[group] = gate, total


@step
def record_groups(
    groups: Groups, clusters: Clusters, rule: Rule, tape: Tape, level: float, size: int
) -> None:
    """Record every listed group of a tie of `size` clusters, smallest first."""
    distance = np.nan if rule.rounding else level  # Coarse ties merge at different distances.
    for members in range(2, size + 1):
        for group in range(size, groups.used[0]):
            if groups.fact[SIZE, group] == members:
                record_group(groups, clusters, rule, tape, distance, group)
