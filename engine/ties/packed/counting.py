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
    """Return the number of dendrograms, which is near exp(`log_count`), and how many hold each of
    these clusters as an event.
    """
    up, down = np.empty((2, len(circuit.gate)), np.int64)
    held = np.empty(circuit.key.size, np.int64)
    trees = np.empty(int(np.diff(circuit.start).max()) + 1, np.int64)
    counts, modulus = np.zeros(clusters.size + 1, object), 1
    for prime in _primes():
        _count_modulo(circuit, prime, trees, up, down, held)
        residues = np.concatenate([up[-1:], held[clusters]]).astype(object)
        if modulus > 1:
            residues = (residues - counts) * pow(modulus, -1, prime) % prime * modulus + counts
        counts = residues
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
    """Count each gate's forests on the way up, and the ways to complete them on the way down."""
    trees[1] = 1
    for width in range(2, trees.size):
        trees[width] = trees[width - 1] * (2 * width - 3) % prime
    up[ONE] = 1
    for number in range(1, up.size):
        gate = circuit.gate[number]
        ways = up[gate[LEFT]] * up[gate[RIGHT]] % prime
        if gate[EVENT] != NONE:
            ways *= trees[circuit.start[gate[EVENT] + 1] - circuit.start[gate[EVENT]]]
        up[number], down[number] = (
            (ways + (0 if gate[OTHER] == NONE else up[gate[OTHER]])) % prime,
            0,
        )
    for cluster in range(held.size):
        held[cluster] = up[-1] if cluster < circuit.items + circuit.fixed else 0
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
