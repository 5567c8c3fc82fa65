"""The items of a circuit's clusters."""

from functools import cached_property

import numpy as np

from dendrograph.engine.arrays import Bits, Ints
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.ties.packed.circuit import Circuit


class Members:
    """Each cluster's items, known through the first event that makes it."""

    def __init__(self, circuit: Circuit) -> None:
        self._circuit = circuit
        self._maker = np.empty(circuit.key.size, np.int64)
        self._maker[circuit.cluster[::-1]] = np.arange(circuit.cluster.size)[::-1]
        self._by_key = np.argsort(circuit.key)

    @cached_property
    def size(self) -> Ints:
        return self.shared_with(np.arange(self._circuit.items))

    def shared_with(self, items: Ints) -> Ints:
        """Return how many of these items each cluster holds."""
        shared = np.zeros(self._maker.size, np.int64)
        shared[items] = 1
        _add_up(self._circuit, self._maker, shared)
        return shared

    def find(self, keys: Ints) -> Ints:
        """Return the cluster that has each set key, or -1."""
        known = self._circuit.key
        place = np.searchsorted(known, keys, sorter=self._by_key)
        cluster = self._by_key[np.minimum(place, known.size - 1)]
        return np.where(known[cluster] == keys, cluster, -1)

    def cluster_of(self, items: Ints) -> int:
        """Return the cluster that has just these items, or -1."""
        return int(self.find(self._circuit.key[items].sum(keepdims=True))[0])

    def bits(self, clusters: Ints) -> Bits:
        """Return a row of item bits for each cluster."""
        bits = np.zeros((clusters.size, -(-self._circuit.items // 64)), np.uint64)
        row = np.full(self._maker.size, -1)
        stack = np.empty(self._circuit.items, np.int64)
        clusters = clusters.astype(np.int64)
        _fill_bits(self._circuit, self._maker, clusters, clusters.argsort(), row, stack, bits)
        return bits


@workspace_kernel
def _add_up(circuit: Circuit, maker: Ints, value: Ints) -> None:
    for cluster in range(circuit.items, value.size):
        for link in range(circuit.start[maker[cluster]], circuit.start[maker[cluster] + 1]):
            value[cluster] += value[circuit.part[link]]


@workspace_kernel
def _fill_bits(
    circuit: Circuit, maker: Ints, clusters: Ints, order: Ints, row: Ints, stack: Ints, bits: Bits
) -> None:
    """Walk down from each of `clusters`, in rising `order`, as far as items or filled rows."""
    for place in order:
        stack[0], depth = clusters[place], 1
        while depth:
            depth -= 1
            cluster = stack[depth]
            if cluster < circuit.items:
                bits[place, cluster >> 6] |= np.uint64(1) << np.uint64(cluster & 63)
            elif row[cluster] >= 0:
                for word in range(bits.shape[1]):
                    bits[place, word] |= bits[row[cluster], word]
            else:
                for link in range(circuit.start[maker[cluster]], circuit.start[maker[cluster] + 1]):
                    stack[depth] = circuit.part[link]
                    depth += 1
        row[clusters[place]] = place
