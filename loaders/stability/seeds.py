"""The random numbers of replicates, which do not depend on how those are shared among jobs."""

from collections.abc import Iterator
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.random import PCG64, Generator, default_rng

from dendrograph.engine.arrays import Floats, Ints


class Seeds(NamedTuple):
    """Some replicates of a scheme, by their ascending `numbers`. Each `attempt` draws afresh."""

    seed: int
    scheme: str
    numbers: Ints
    attempt: int = 0

    def of(self, rows: Ints | slice) -> "Seeds":
        return self._replace(numbers=self.numbers[rows])

    def split(self, size: int) -> list["Seeds"]:
        return [self.of(slice(first, first + size)) for first in range(0, self.numbers.size, size)]

    def integers(self, bound: int, size: int) -> Ints:
        """Return, for each replicate, `size` integers below `bound`."""
        return (self._uniform(size) * bound).astype(np.int64)

    def chosen(self, count: int, size: int) -> Ints:
        """Return, for each replicate, `size` different integers below `count`."""
        return np.ascontiguousarray(self._uniform(count).argsort()[:, :size])

    def generators(self) -> Iterator[Generator]:
        """Yield one for each replicate. That is slow beside the clustering of a few items."""
        return (default_rng([*self._words, i, self.attempt]) for i in self.numbers.tolist())

    def _uniform(self, size: int) -> Floats:
        """Replicate i gets row i of one long table."""
        first, bits = int(self.numbers[0]), PCG64([*self._words, self.attempt])
        bits.advance(first * size)
        return Generator(bits).random((self.numbers[-1] - first + 1, size))[self.numbers - first]

    @property
    def _words(self) -> list[int]:
        return [self.seed, crc32(self.scheme.encode())]
