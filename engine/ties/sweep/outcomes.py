"""The endings of ties: sets of merges that leave no two clusters of a tie still tied."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import step, wide
from dendrograph.engine.ties.hashing import KeyTable, mix, remembered
from dendrograph.engine.ties.linkage import WEIGHTED, Rule, height_of, log_trees, noise_top
from dendrograph.engine.ties.sweep.clusters import KEY, SET, Clusters, between
from dendrograph.engine.ties.sweep.groups import GATE, SHAPE, SIZE, Groups, expand, shape_of
from dendrograph.engine.ties.sweep.tape import NONE, ONE, Tape, add_gate
from dendrograph.engine.ties.workspace import Lists, append, close

SYMBOLIC_CLIQUE = 7  # From this size on, a clique is one event and its groups are not listed.
BORN_KEY, BORN_SLOT = range(2)


class Outcomes(NamedTuple):
    """How the ties of one patch end.

    Attributes
    ----------
    merges
        The slots that make each new cluster, and the distance between them. `share` runs beside
        the entries; `born` has each one's BORN_KEY, and its BORN_SLOT or -1.
    endings
        Pairs of a merge and the gate of its trees, with the log weight of them all.
    known
        Merges, ties and plans by their keys, so that worlds share them.
    """

    merges: Lists
    share: Floats
    born: Ints
    endings: Lists
    known: KeyTable

    @classmethod
    def holding(cls, endings: int, entries: int) -> "Outcomes":
        return cls(
            Lists.holding(endings, entries),
            np.empty(entries),
            np.empty((endings, 2), np.int64),
            Lists.holding(endings, entries),
            KeyTable.holding(endings),
        )


@step
def _merge_of(outcomes: Outcomes, key: int, members: Ints, shares: Floats, level: float) -> int:
    """Return the number of the merge of these slots into the cluster `key`; add it if new."""
    merges, made_of = outcomes.merges, key
    for member in members:  # Another world may make the same cluster from other parts.
        made_of += mix(member)
    merge = remembered(outcomes.known, made_of, merges.used[0])
    if merge == merges.used[0]:
        for i in range(members.size):
            append(merges, members[i])
            outcomes.share[merges.used[1] - 1] = shares[i]
        close(merges, level)
        outcomes.born[merge, BORN_KEY], outcomes.born[merge, BORN_SLOT] = key, -1
    return merge


@step
def add_ending(endings: Lists, groups: Groups, chosen: Ints, weight: float) -> None:
    """Add an ending in terms of groups, for `name_merges` to finish."""
    for group in chosen:
        if groups.fact[SIZE, group] > 1:
            append(endings, group)
            append(endings, group)
    close(endings, weight)


@step
def name_merges(
    outcomes: Outcomes, groups: Groups, clusters: Clusters, rule: Rule, level: float, first: int
) -> None:
    """In the endings from `first` on, replace each recorded group by its merge and its gate."""
    endings = outcomes.endings
    for ending in range(first, endings.used[0]):
        for i in range(endings.start[ending], endings.start[ending + 1], 2):
            group = endings.entry[i]
            size = expand(groups, clusters, rule.linkage, group, wide(0))
            members, shares = groups.member[0, :size], groups.share[0, :size]
            key = groups.fact[SHAPE, group]
            endings.entry[i] = _merge_of(outcomes, key, members, shares, level)
            endings.entry[i + 1] = groups.fact[GATE, group]
            endings.value[ending] += groups.weight[group]


@step
def is_symbolic(clusters: Clusters, rule: Rule, tie: Ints, level: float) -> bool:
    """Tell whether every tree on a tie's clusters is possible and leads to the same distances."""
    if tie.size < SYMBOLIC_CLIQUE:
        return False
    top = noise_top(rule, level)
    for a in range(tie.size):
        for b in range(a):
            if between(clusters, tie[a], tie[b]) > top:
                return False
    if rule.linkage != WEIGHTED:
        return True
    for other in clusters.live[: clusters.used[0]]:
        least, most = np.inf, 0.0
        for member in tie:
            distance = between(clusters, member, other)
            least, most = min(least, distance), max(most, distance)
        if noise_top(rule, least) < most < np.inf:
            return False
    return True


@step
def end_clique(
    outcomes: Outcomes, clusters: Clusters, rule: Rule, tape: Tape, tie: Ints, shares: Floats
) -> None:
    """Add the one ending of a symbolic clique. `shares` is scratch space."""
    level, key = between(clusters, tie[0], tie[1]), 0
    for i in range(tie.size):
        append(tape.events, clusters.fact[SET, tie[i]])
        key, shares[i] = key + clusters.fact[KEY, tie[i]], clusters.size[tie[i]]
    event = close(tape.events, height_of(rule, level))
    append(outcomes.endings, _merge_of(outcomes, shape_of(rule.linkage, key), tie, shares, level))
    append(outcomes.endings, add_gate(tape, ONE, ONE, event, NONE, 1.0))
    close(outcomes.endings, log_trees(tie.size))
