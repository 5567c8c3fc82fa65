"""Random numbers for kernels, which depend on a seed alone."""

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.compiled import step
from dendrograph.engine.ties.hashing import mix


@step
def fraction(key: int) -> float:
    """Return a number in [0, 1) that is uniform over keys."""
    return (mix(key) & (2**53 - 1)) / 2.0**53


@step
def uniform(stream: Ints) -> float:
    """Return the next number of a stream, in [0, 1)."""
    stream[0] += 0x2545F4914F6CDD1D
    return fraction(stream[0])


def new_stream(*seeds: int) -> Ints:
    """Return the state of the random stream that these seeds fix."""
    return np.random.SeedSequence(seeds).generate_state(1, np.uint64).view(np.int64)
