"""Going through the dendrograms of a run, whether they are listed or packed in a tie forest."""

from collections.abc import Iterator

import numpy as np

from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.progress import note

MAX_DRAWS = 10_000_000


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


def drawn(run: Run, draws: int, seed: int) -> Iterator[Dendrogram]:
    """Draw dendrograms with replacement. Where there are instances, each has its own lengths."""
    if draws < 1:
        raise InputError(f"A sample of {draws} dendrograms is empty. Ask for one or more.")
    if draws > MAX_DRAWS:
        raise LimitError(f"A sample is limited to {MAX_DRAWS:,} dendrograms. Ask for fewer.")
    if seed < 0:
        raise InputError(f"The seed {seed} is negative. Give 0 or more.")
    rng = np.random.default_rng(seed)
    if run.forest is not None:
        if run.dendrograms_interval:
            note(f"{run.name} is an estimate, so these draws are only roughly uniform.")
        collection = run.forest.sample(draws, seed)
        places = np.repeat(np.arange(collection.roots.size), collection.weights.astype(np.int64))
        return map(collection.dendrogram, rng.permutation(places))
    collection, instances = run.collection, run.collection.instances
    weights = np.array([instance.weight for instance in instances] or collection.weights)
    places = rng.choice(weights.size, draws, p=weights / weights.sum()).tolist()
    return (collection.dendrogram(instances[place] if instances else place) for place in places)
