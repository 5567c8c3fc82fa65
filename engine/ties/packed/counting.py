"""Exact counts. They pass 2^63, so they are taken modulo several primes and then put together."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from dendrograph.engine.arrays import Ints
from dendrograph.engine.compiled import workspace_kernel
from dendrograph.engine.ties.packed.circuit import Circuit
from dendrograph.engine.ties.sweep.tape import EVENT, LEFT, NONE, ONE, OTHER, RIGHT


def exact_counts(
    circuit: Circuit, log_count: float, clusters: Ints
) -> tuple[int, NDArray[np.object_]]:
    """Return the number of dendrograms, and how many make each of these `clusters` by an event.

    None of the clusters is fixed. `log_count` is near the logarithm of the number.
    """
    up, down = np.empty((2, len(circuit.gate)), np.int64)
    held = np.empty(circuit.key.size, np.int64)
    trees = np.empty(int(np.diff(circuit.start).max()) + 1, np.int64)
    counts, modulus = np.zeros(clusters.size + 1, object), 1
    for prime in _primes():
        _count_modulo(circuit, prime, trees, up, down, held)
        residues = np.concatenate([up[-1:], held[clusters]]).astype(object)
        if modulus == 1:
            counts = residues
        else:  # The Chinese remainder theorem.
            counts += (residues - counts % prime) * pow(modulus, -1, prime) % prime * modulus
        modulus *= prime
        if math.log(modulus) > log_count + 1:
            break
    return counts[0], counts[1:]


def _primes() -> Iterator[int]:
    """Yield primes downward from 2^31. Miller and Rabin's test with these bases is exact there."""
    yield 2**31 - 1
    for odd in count(2**31 - 5, -4):  # Half of one less is odd, so the test is one power.
        if all(pow(base, odd // 2, odd) in (1, odd - 1) for base in (2, 7, 61)):
            yield odd


@workspace_kernel
def _count_modulo(
    circuit: Circuit, prime: int, trees: Ints, up: Ints, down: Ints, held: Ints
) -> None:
    """Count each gate's forests on the way `up`, and the ways to complete them on the way `down`.

    `trees` gets the binary trees on each number of parts, and `held` the dendrograms by cluster.
    """
    trees[1] = 1
    for width in range(2, trees.size):
        trees[width] = trees[width - 1] * (2 * width - 3) % prime
    up[ONE] = 1
    for number in range(1, up.size):
        gate = circuit.gate[number]
        ways = up[gate[LEFT]] * up[gate[RIGHT]] % prime
        if gate[EVENT] != NONE:
            ways *= trees[circuit.start[gate[EVENT] + 1] - circuit.start[gate[EVENT]]]
        if gate[OTHER] != NONE:
            ways += up[gate[OTHER]]
        up[number] = ways % prime
        down[number] = 0
    for cluster in range(held.size):
        held[cluster] = 0
    down[-1] = 1
    for number in range(up.size - 1, 0, -1):
        gate, ways = circuit.gate[number], down[number] % prime
        if gate[OTHER] != NONE:
            down[gate[OTHER]] += ways
        if gate[EVENT] != NONE:
            ways = ways * trees[circuit.start[gate[EVENT] + 1] - circuit.start[gate[EVENT]]] % prime
        beside_right = ways * up[gate[RIGHT]] % prime
        down[gate[LEFT]] += beside_right
        down[gate[RIGHT]] += ways * up[gate[LEFT]] % prime
        if gate[EVENT] != NONE:
            cluster = circuit.cluster[gate[EVENT]]
            held[cluster] = (held[cluster] + beside_right * up[gate[LEFT]]) % prime
