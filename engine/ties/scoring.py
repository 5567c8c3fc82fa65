"""The four frequencies of one cluster in a tie forest."""

import math
from functools import cache, partial

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.cluster_table import bit_items, item_bits, item_numbers
from dendrograph.engine.core.run import Run
from dendrograph.engine.query import Estimate, Frequencies, Query
from dendrograph.engine.ties.estimates import frequency_estimates
from dendrograph.engine.ties.forest import SAMPLE_SUBTREES, TieForest
from dendrograph.engine.ties.packed.circuit import clique_events, parts_of
from dendrograph.engine.ties.packed.mixes import Mixes
from dendrograph.engine.ties.packed.passes import most_hits
from dendrograph.engine.ties.tally import set_frequencies
from dendrograph.engine.trees.contrasts import frequencies
from dendrograph.engine.trees.intervals import reconciled

_DRAWS_PER_REPEAT = 200
_ROUNDING = 1e-13
_ALWAYS = Estimate(1.0)


def forest_frequencies(run: Run, query: Query) -> Frequencies:
    """Return the frequencies of a cluster whose labels are all items of a run with a forest.

    `f_rg` has no form on the circuit. It is exact when the subtrees of the cluster's smallest
    certain superset can be listed, and otherwise comes from a sample.
    """
    forest = run.forest
    assert forest is not None
    items = item_numbers(query.labels, run.labels)
    f_s = _set_frequency(run, forest, items)
    listed = cache(partial(_by_listing, run, query, items))
    if f_s == _ALWAYS:
        f_rs: Estimate | None = _ALWAYS
    else:
        best = _relaxed_set(forest, items)
        f_rs = listed().f_rs if best is None else _pooled(forest, best)
    f_g = f_rg = None
    if query.parts:
        f_g = _graph(forest, query, items)
        f_rg = f_g if items.size == 2 or f_g == _ALWAYS else listed().f_rg
    return reconciled(Frequencies(f_g, f_rg, f_s, f_rs), f_s, items.size == 2)


def _pooled(forest: TieForest, values: Floats) -> Estimate:
    """Make one frequency of each sweep's."""
    if forest.exact:
        return _tidy(Estimate(float(values[0])))
    estimates = frequency_estimates(values[:, None], forest.log_counts, forest.worth)
    return Estimate(*(float(column[0]) for column in estimates))


def _tidy(estimate: Estimate) -> Estimate:
    """Drop the digits that are rounding noise, so that a half is 0.5."""
    short = float(f"{estimate.value:.11g}")
    close = abs(short - estimate.value) <= _ROUNDING * short
    return estimate._replace(value=short) if close else estimate


def _set_frequency(run: Run, forest: TieForest, items: Ints) -> Estimate:
    table, bits = run.clusters, item_bits(items, len(run.labels))
    if (row := table.find(bits)) is not None:
        bounds = () if math.isnan(table.low[row]) else (table.low[row], table.high[row])
        return Estimate(*map(float, (table.frequency[row], *bounds)))
    cluster = np.array([forest.members.cluster_of(items)])
    as_event, in_cliques, _, _ = set_frequencies(forest, bits[None], cluster)
    return _pooled(forest, (as_event + in_cliques)[:, 0])


def _matches(forest: TieForest, query: Query, items: Ints) -> tuple[Ints, Ints, Ints]:
    """Lay a subtree over the circuit.

    Return 1 for each event that is one of its merges; its node for each cluster, or -1; and each
    node's parent, which is negative for the root and for -1.
    """
    circuit = forest.circuit
    keys = np.r_[circuit.key[items], np.zeros(len(query.parts), np.int64)]
    above = np.full(keys.size + 1, -2)
    for parent, children in enumerate(query.parts, items.size):
        keys[parent], above[list(children)] = keys[list(children)].sum(), parent
    node = np.full(circuit.key.size + 1, -1)
    node[forest.members.find(keys)] = np.arange(keys.size)
    fits = above[node[circuit.part]] == np.repeat(node[circuit.cluster], np.diff(circuit.start))
    return np.logical_and.reduceat(fits, circuit.start[:-1]).astype(np.int64), node, above


def _graph(forest: TieForest, query: Query, items: Ints) -> Estimate:
    """A dendrogram holds the subtree if it makes all of its merges, and none can make more."""
    hits, node, above = _matches(forest, query, items)
    if hits[: forest.circuit.fixed].sum() == len(query.parts):
        return _ALWAYS
    chance = np.ones(hits.size)
    for event in clique_events(forest.circuit).tolist():
        ready = node[parts_of(forest.circuit, event)].tolist()
        hits[event], waiting, left = 0, set(), len(ready)
        for child in ready:  # Grows as merges inside the clique become possible.
            parent = int(above[child])
            if parent in waiting and len(query.parts[parent - items.size]) == 2:
                ready.append(parent)
                # One of F(k) trees in 2k − 3 holds a given pair, and F(k − 1) remain.
                hits[event], chance[event] = hits[event] + 1, chance[event] / (2 * left - 3)
                left -= 1
            elif parent >= 0:
                waiting.add(parent)
    most, share = most_hits(forest.circuit, forest.roots, hits, chance)
    return _pooled(forest, np.where(most == len(query.parts), share, 0.0))


def _relaxed_set(forest: TieForest, items: Ints) -> Floats | None:
    """Add up, over the Jaccard indices, the share of dendrograms that reach each.

    None if a clique has too many kinds of part.
    """
    circuit, size = forest.circuit, forest.members.size
    shared = forest.members.shared_with(items)
    jaccard = (shared / (size + items.size - shared))[circuit.cluster]
    # Every dendrogram reaches this much, through a fixed cluster or its root.
    floor = jaccard[: circuit.fixed].max(initial=items.size / circuit.items)
    mixes: dict[bytes, tuple[Mixes, list[int]]] = {}  # Cliques with the same kinds of part.
    for event in clique_events(circuit).tolist():
        if shared[circuit.cluster[event]] > floor * items.size:
            parts = parts_of(circuit, event)
            kind = np.sort(shared[parts] * (circuit.items + 1) + size[parts]).tobytes()
            if kind not in mixes:
                mixes[kind] = Mixes(shared[parts], size[parts], items.size), []
            mixes[kind][1].append(event)
    inside = [mix.jaccard for mix, _ in mixes.values() if mix.jaccard is not None]
    if len(inside) < len(mixes):
        return None
    levels = np.unique(np.concatenate([jaccard, *inside]))
    # By sweep, `missed` is the share of dendrograms that reach none of the levels so far.
    total, missed = np.zeros(forest.roots.size), np.ones(forest.roots.size)
    no_hits = np.zeros(jaccard.size, np.int64)
    for level in levels[levels > floor][::-1].tolist():
        chance = (jaccard < level).astype(np.float64)
        for mix, events in mixes.values():
            chance[events] = mix.share_below(level)
        still = most_hits(circuit, forest.roots, no_hits, chance)[1]
        total, missed = total + level * (missed - still), still
        if not missed.any():
            break
    return total + float(floor) * missed


def _by_listing(run: Run, query: Query, items: Ints) -> Frequencies:
    """Return the frequencies among listed subtrees, or else among drawn dendrograms."""
    forest, table = run.forest, run.clusters
    assert forest is not None
    if not forest.exact:
        return _by_drawing(forest, query, int(run.method.get("seed", 0)))
    bits = item_bits(items, len(run.labels))
    supersets = np.flatnonzero(table.certain & ((table.bits & bits) == bits).all(axis=1))
    around = bit_items(table.bits[supersets[table.size[supersets].argmin()]])
    region = forest.region(around) if around.size < len(run.labels) else None
    return Frequencies(*(e and _tidy(e) for e in frequencies(region or run.collection, query)))


def _by_drawing(forest: TieForest, query: Query, seed: int) -> Frequencies:
    """Draw from each repeat apart, so that the intervals cover how much the repeats differ."""
    room = SAMPLE_SUBTREES / forest.roots.size
    by_repeat = [
        frequencies(forest.sample(_DRAWS_PER_REPEAT, seed, room, repeat), query)
        for repeat in range(forest.roots.size)
    ]
    pooled = (
        _pooled(forest, np.array([e.value for e in estimates])) if estimates[0] else None
        for estimates in zip(*by_repeat, strict=True)
    )
    return Frequencies(*pooled)
