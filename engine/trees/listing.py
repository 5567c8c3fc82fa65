"""Going through the dendrograms of a run, whether they are listed or packed in a tie forest."""

from collections.abc import Iterator

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note


def collections_of(run: Run) -> Iterator[Collection]:
    """Yield collections that hold each dendrogram of `run` once."""
    if run.forest is not None and run.dendrograms_interval is None:
        yield from run.forest.batches()
        return
    if run.dendrograms_interval or (run.collection.sample and run.exact):
        note(
            f"{run.name} holds only a sample of its dendrograms: these are the "
            f"{run.collection.roots.size:,} distinct ones in it."
        )
    yield run.collection


def drawn(run: Run, draws: int, seed: int) -> tuple[Collection, Ints]:
    """Draw dendrograms with replacement: a collection, and the place of each draw in its roots."""
    if draws < 1:
        raise InputError(f"A sample of {draws} dendrograms is empty. Ask for one or more.")
    rng = np.random.default_rng(seed)
    if run.forest is None:
        collection = run.collection
        chances = collection.weights / collection.total
        return collection, rng.choice(chances.size, draws, p=chances)
    collection = run.forest.sample(draws, seed)
    places = np.repeat(np.arange(collection.roots.size), collection.weights.astype(np.int64))
    return collection, rng.permutation(places)
