"""The cluster table of a tie forest."""

from dataclasses import replace

import numpy as np

from dendrograph.engine.arrays import Bits, Bools, Floats, Ints
from dendrograph.engine.core.cluster_table import ClusterTable
from dendrograph.engine.ties.core import Core
from dendrograph.engine.ties.estimates import frequency_estimates, pooling_weights, worth_in_draws
from dendrograph.engine.ties.forest import TieForest
from dendrograph.engine.ties.hashing import keys_of
from dendrograph.engine.ties.packed.circuit import Circuit, clique_events
from dendrograph.engine.ties.packed.cliques import inner_clusters, inner_shares
from dendrograph.engine.ties.packed.counting import exact_counts
from dendrograph.engine.ties.proof import proven

MAX_CLUSTERS = 50_000  # Beside those of one dendrogram.
_RAREST_ESTIMATE = 0.001


def tally(forest: TieForest, core: Core) -> tuple[TieForest, ClusterTable]:
    """Return the forest with its exact count or its worth filled in, and its commonest clusters."""
    bits, clusters, floor = _sets_to_list(forest)
    as_event, in_cliques, lowest, highest = set_frequencies(forest, bits, clusters)
    if forest.exact:
        count, frequency, certain = _counted(forest, clusters)
        forest = replace(forest, count=count)
        frequency += in_cliques[0]
        low = high = np.full(len(bits), np.nan)
    else:
        values = as_event + in_cliques
        forest = replace(forest, worth=worth_in_draws(values))
        frequency, low, high = frequency_estimates(values, forest.log_counts, forest.worth)
        certain = _certain(forest, core, clusters, bits, highest, frequency > 1 - 1e-9)
        frequency[certain] = 1
        low[certain] = high[certain] = np.nan
        # A cluster that is left out may be as common as the upper bound of one at the floor.
        at_floor = np.full((len(values), 1), floor)
        floor = float(frequency_estimates(at_floor, forest.log_counts, forest.worth)[2][0])
    floor = min(1.0, floor * (1 + 1e-9))
    table = ClusterTable(forest.labels, bits, frequency, low, high, certain, lowest, highest, floor)
    return forest, table.ranked()


def _sets_to_list(forest: TieForest) -> tuple[Bits, Ints, float]:
    """Return the commonest sets, their clusters, and the most that another's frequency can be.

    A set that occurs only inside cliques is no cluster of the circuit, and has -1.
    """
    circuit, members = forest.circuit, forest.members
    shares = pooling_weights(forest.log_counts) @ forest.shares
    clusters, floor = _commonest(_by_cluster(circuit, shares)[:-1], circuit.items, forest.exact)
    bits = members.bits(clusters)
    if clique_events(circuit).size:
        inner, unlisted = inner_clusters(circuit, members, shares, MAX_CLUSTERS)
        bits = np.unique(np.concatenate([bits, inner]), axis=0)
        clusters = members.find(keys_of(bits, circuit.key[: circuit.items]))
        floor += unlisted
    return bits, clusters, float(floor)


def _counted(forest: TieForest, clusters: Ints) -> tuple[int, Floats, Bools]:
    """Return the exact count, the share that make each cluster by an event, and whether all do."""
    circuit = forest.circuit
    swept = clusters >= circuit.items + circuit.fixed
    count, holding = exact_counts(circuit, forest.log_counts[0], clusters[swept])
    certain = clusters >= 0  # Which is right for the fixed ones.
    frequency = certain.astype(np.float64)
    certain[swept] = holding == count
    frequency[swept] = holding / count
    return count, frequency, certain


def set_frequencies(
    forest: TieForest, bits: Bits, clusters: Ints
) -> tuple[Floats, Floats, Floats, Floats]:
    """Measure sets of items, which are these `clusters` of the circuit, or -1 where they are none.

    Return, by sweep and set, the share of dendrograms that hold it as an event and that hold it
    inside a clique; and by set, its least and greatest height.
    """
    circuit = forest.circuit
    as_event = np.array([_by_cluster(circuit, row)[clusters] for row in forest.shares])
    lowest, highest = np.full((2, circuit.key.size + 1), np.nan)
    np.fmin.at(lowest, circuit.cluster, circuit.height)
    np.fmax.at(highest, circuit.cluster, circuit.height)
    lowest, highest, in_cliques = lowest[clusters], highest[clusters], np.zeros_like(as_event)
    for event, rows, share in inner_shares(circuit, forest.members, bits):
        in_cliques[:, rows] += forest.shares[:, event, None] * share
        lowest[rows] = np.fmin(lowest[rows], circuit.height[event])
        highest[rows] = np.fmax(highest[rows], circuit.height[event])
    return as_event, in_cliques, lowest, highest


def _by_cluster(circuit: Circuit, shares: Floats) -> Floats:
    """Add up the shares of each cluster's events. The last place stands for -1."""
    return np.asarray(np.bincount(circuit.cluster, shares, circuit.key.size + 1), np.float64)


def _commonest(frequency: Floats, items: int, exact: bool) -> tuple[Ints, float]:
    """Return the clusters to list, and the greatest frequency of one that is left out."""
    cut, most = -1.0 if exact else _RAREST_ESTIMATE, MAX_CLUSTERS + items
    if frequency.size - items > most:
        cut = max(cut, np.partition(frequency, -most - 1)[-most - 1] * (1 + 1e-9))
    return items + np.flatnonzero(frequency[items:] > cut), max(cut, 0.0)


def _certain(
    forest: TieForest, core: Core, clusters: Ints, bits: Bits, highest: Floats, always: Bools
) -> Bools:
    """Tell which of the clusters that the repeats `always` hold are in every dendrogram."""
    certain = (clusters >= 0) & (clusters < core.key.size)
    rows = np.flatnonzero(always & ~certain)
    certain[rows] = proven(core, forest.circuit, clusters[rows], bits[rows], highest[rows])
    return certain
