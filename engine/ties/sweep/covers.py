"""Every ending of a tie, as the partitions of its clusters into groups that cannot merge."""

from dendrograph.engine.compiled import lowest_bit, step, wide
from dendrograph.engine.ties.linkage import SINGLE, Rule
from dendrograph.engine.ties.sweep.clusters import Clusters
from dendrograph.engine.ties.sweep.groups import NEXT, SIZE, Groups, are_tied
from dendrograph.engine.ties.sweep.outcomes import add_ending
from dendrograph.engine.ties.workspace import Lists

_TRIES_PER_ENDING = 64


@step
def list_endings(
    endings: Lists,
    groups: Groups,
    clusters: Clusters,
    rule: Rule,
    top: float,
    size: int,
    reach: int,
) -> bool:
    """Add every ending of a tie of `size` whose groups are listed; False if they pass `reach`.

    The search gives the first cluster that has no group each of its groups in turn.
    """
    fact, chosen, covered = groups.fact, groups.chosen, groups.covered
    words = (size + 63) >> 6
    stop = endings.used[0] + reach
    if rule.linkage == SINGLE:  # A tie is connected, so it ends as one cluster.
        chosen[0] = size
        while fact[SIZE, chosen[0]] < size:
            chosen[0] += 1
        add_ending(endings, groups, chosen[:1], 0.0)
        return True
    _chain_by_first(groups, size)
    for word in range(words):
        covered[word] = 0
    depth, group, left = 0, wide(0), size
    for _ in range(_TRIES_PER_ENDING * reach):
        if group >= 0 and _fits(groups, clusters, rule, top, words, depth, group):
            chosen[depth] = group
            depth += 1
            left -= _toggle(groups, words, group)
            group = _first_uncovered(groups) if left else -1
            if not left:
                if endings.used[0] == stop:
                    return False
                add_ending(endings, groups, chosen[:depth], 0.0)
        elif group >= 0:
            group = fact[NEXT, group]
        elif depth:
            depth -= 1
            left += _toggle(groups, words, chosen[depth])
            group = fact[NEXT, chosen[depth]]
        else:
            return True
    return False


@step
def _chain_by_first(groups: Groups, size: int) -> None:
    """Link each cluster, through NEXT, to all the groups whose first cluster it is."""
    following = groups.fact[NEXT]
    for group in range(groups.used[0]):
        word = 0
        while not groups.mask[word, group]:
            word += 1
        first = 64 * word + lowest_bit(groups.mask[word, group])
        following[group] = following[first] if group >= size else -1
        following[first] = group if group >= size else -1


@step
def _fits(
    groups: Groups, clusters: Clusters, rule: Rule, top: float, words: int, depth: int, group: int
) -> bool:
    """Tell whether a group neither overlaps the `depth` chosen ones nor is tied with any."""
    for word in range(words):
        if groups.mask[word, group] & groups.covered[word]:
            return False
    for i in range(depth - 1, -1, -1):
        if are_tied(groups, clusters, rule, top, words, groups.chosen[i], group):
            return False
    return True


@step
def _toggle(groups: Groups, words: int, group: int) -> int:
    """Cover or uncover a group's clusters, and return their number."""
    for word in range(words):
        groups.covered[word] ^= groups.mask[word, group]
    return int(groups.fact[SIZE, group])


@step
def _first_uncovered(groups: Groups) -> int:
    word = 0
    while groups.covered[word] == -1:
        word += 1
    return 64 * word + lowest_bit(~groups.covered[word])
