"""The tie forest: every tied dendrogram of a run, packed."""

import io
import math
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.collection import Collection, distinct_roots
from dendrograph.engine.errors import LimitError
from dendrograph.engine.progress import task
from dendrograph.engine.ties.estimates import effective, repeat_weights
from dendrograph.engine.ties.packed.circuit import Circuit, parts_of
from dendrograph.engine.ties.packed.listing import MOST_RANKS, Lister, Ranking, rank
from dendrograph.engine.ties.packed.members import Members
from dendrograph.engine.ties.packed.passes import event_shares
from dendrograph.engine.ties.streams import new_stream
from dendrograph.engine.trees.selection import subset

STORED_SUBTREES = 1_000_000
SAMPLE_DENDROGRAMS = 10_000
SAMPLE_SUBTREES = 200_000


@dataclass(frozen=True, eq=False)
class TieForest:
    """A circuit over labelled items.

    Attributes
    ----------
    count
        The number of dendrograms; an estimate unless `exact`.
    roots, log_counts
        The gate and log count of each sweep: one if it was exact, or else independent repeats.
        The circuit's last gate pools them.
    worth
        How many independent dendrograms one repeat is worth.
    """

    labels: tuple[str, ...]
    circuit: Circuit
    count: int
    roots: Ints
    log_counts: Floats
    worth: float = 0.0

    @property
    def exact(self) -> bool:
        return self.roots.size == 1

    @cached_property
    def members(self) -> Members:
        return Members(self.circuit)

    @cached_property
    def shares(self) -> Floats:
        """By sweep and event: the share of the dendrograms that hold it."""
        return np.array([event_shares(self.circuit, root) for root in self.roots.tolist()])

    @cached_property
    def subtree_bound(self) -> float:
        """An upper bound on the number of distinct subtrees of an exact forest.

        A cluster has no more `shapes` than its splits allow, nor than the dendrograms `holding` it.
        Each tree on a clique may add its own forks `inside`.
        """
        circuit, count = self.circuit, float(min(self.count, 10**100))
        holding = np.bincount(circuit.cluster, self.shares[0]) * count + 0.5
        shapes = np.r_[np.ones(circuit.items), np.zeros(holding.size - circuit.items)]
        inside, seen = 0.0, set()
        for event in np.argsort(self.members.size[circuit.cluster], kind="stable").tolist():
            parts, cluster = parts_of(circuit, event).tolist(), circuit.cluster[event]
            if (split := frozenset(parts)) not in seen:
                seen.add(split)
                odd = range(1, 2 * min(len(parts), 50) - 2, 2) if event >= circuit.fixed else ()
                ways = min(math.prod(shapes[parts].tolist()) * math.prod(odd), holding[cluster])
                shapes[cluster] = min(shapes[cluster] + ways, holding[cluster])
                inside += ways * max(0, len(odd) - 1)
        return float(np.floor(shapes[circuit.items :]).sum() + inside)

    def pack(self) -> bytes:
        """Return the forest as a compressed .npz file of plain arrays."""
        packed = io.BytesIO()
        count = np.frombuffer(self.count.to_bytes(self.count.bit_length() // 8 + 1), np.uint8)
        own: dict[str, Any] = {
            "roots": self.roots,
            "log_counts": self.log_counts,
            "worth": self.worth,
        }
        np.savez_compressed(
            packed, allow_pickle=False, count=count, **own, **self.circuit._asdict()
        )
        return packed.getvalue()

    @classmethod
    def unpack(cls, data: bytes, labels: tuple[str, ...]) -> "TieForest":
        with np.load(io.BytesIO(data)) as arrays:
            fields = (arrays[name] for name in Circuit._fields[2:])
            circuit = Circuit(int(arrays["items"]), int(arrays["fixed"]), *fields)
            count, worth = int.from_bytes(arrays["count"].tobytes()), float(arrays["worth"])
            return cls(labels, circuit, count, arrays["roots"], arrays["log_counts"], worth)

    def collection(self) -> Collection:
        """Return every dendrogram."""
        [collection] = self.batches(np.inf)
        return collection

    def batches(self, subtrees: float = SAMPLE_SUBTREES) -> Iterator[Collection]:
        """Yield every dendrogram, in collections of about this many subtrees."""
        if not self.exact:
            raise LimitError(
                "These dendrograms were estimated, so they cannot all be listed. Take a sample of "
                "them (export --sample), or try a larger --budget."
            )
        return self._batches(subtrees)

    def _batches(self, subtrees: float) -> Generator[Collection, None, None]:
        first = 0
        with task("Listing dendrograms", min(self.count, MOST_RANKS)) as advance:
            while first < self.count:
                lister = self._lister(self._ranking, self._whole)
                while first < self.count and (not lister.roots or lister.table.used[0] <= subtrees):
                    stop = min(self.count, first + lister.batch)
                    lister.add_ranks(first, stop)
                    advance(stop - first)
                    first = stop
                yield self._collected(lister)

    def sample(
        self, draws: int, seed: int, subtrees: float = np.inf, sweep: int | None = None
    ) -> Collection:
        """Draw dendrograms uniformly, stopping early once they hold this many `subtrees`.

        An estimated forest draws from all its repeats, or from the one `sweep`.
        """
        gate = len(self.circuit.gate) - 1 if sweep is None else int(self.roots[sweep])
        lister = self._lister(self._ranking, self._whole, seed, gate)
        with task("Drawing dendrograms", draws) as advance:
            for first in range(0, draws, lister.batch):
                lister.add_draws(gate, min(lister.batch, draws - first))
                advance(lister.roots[-1].size)
                if lister.table.used[0] >= subtrees:
                    break
        return replace(self._collected(lister), sample=True)

    def storable(self, seed: int) -> Collection:
        """Return every dendrogram if they are within the storage budget, and otherwise a sample."""
        listed = self.listed_within(STORED_SUBTREES)
        return listed or self.sample(self.telling(SAMPLE_DENDROGRAMS), seed, SAMPLE_SUBTREES)

    def telling(self, draws: int) -> int:
        """Cut a number of draws to what an estimate is worth, so that their intervals are true."""
        if self.exact:
            return draws
        return min(draws, 1 + math.ceil(self.worth * effective(repeat_weights(self.log_counts))))

    def listed_within(self, subtrees: int) -> Collection | None:
        """Return every dendrogram, unless they hold more than this many distinct subtrees."""
        if not self.exact or self.count > subtrees:
            return None
        with closing(self._batches(subtrees)) as batches:
            listed = next(batches)
        return listed if listed.subtrees <= subtrees else None

    def region(self, items: Ints) -> Collection | None:
        """Return the subtrees of a certain cluster with their shares; None if they are too many."""
        inside = self.members.shared_with(items) == self.members.size
        ranking = rank(self.circuit, inside)
        ranks = max(1, int(ranking.gate[-1]))
        if ranks > STORED_SUBTREES:
            return None
        lister = self._lister(ranking, self.members.cluster_of(items))
        for first in range(0, ranks, lister.batch):
            lister.add_ranks(first, min(ranks, first + lister.batch))
            if lister.table.used[0] > STORED_SUBTREES:
                return None
        return self._collected(lister, np.concatenate(lister.shares))

    @property
    def _whole(self) -> int:
        """The cluster of all the items."""
        return int(self.members.size.argmax())

    @cached_property
    def _ranking(self) -> Ranking:
        return rank(self.circuit, np.ones(self.circuit.key.size, np.bool_))

    def _lister(self, ranking: Ranking, cluster: int, *seeds: int) -> Lister:
        return Lister(self.circuit, ranking, cluster, new_stream(0, *seeds))

    def _collected(self, lister: Lister, weights: Floats | None = None) -> Collection:
        """Return what a lister has built, without the subtrees whose `weights` underflowed."""
        roots, summed, _ = distinct_roots(np.concatenate(lister.roots), weights)
        height = lister.height[: lister.table.nodes].copy()
        collection = Collection(self.labels, lister.table.dag(), roots, summed, height)
        if weights is None:
            return collection
        return subset(collection, np.flatnonzero(summed), summed[summed > 0])
