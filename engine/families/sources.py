"""The dendrograms of a collection that reductions cut, each with its own heights."""

from typing import NamedTuple

from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.dendrogram import Dendrogram

SURVEYED = 100
"""Outside an experiment, thresholds are proposed and groups counted on this many dendrograms."""


class Source(NamedTuple):
    condition: str | None
    aspect_ratio: str | None
    weight: float


def sources(collection: Collection) -> list[Source]:
    """Describe each instance or, if there are none, each distinct dendrogram."""
    if not collection.instances:
        return [Source(None, None, weight) for weight in collection.weights.tolist()]
    described = []
    for instance in collection.instances:
        condition, ratio = (instance.details.get(key, "") for key in Source._fields[:2])
        described.append(Source(str(condition) or None, str(ratio) or None, instance.weight))
    return described


def tree_at(collection: Collection, place: int) -> Dendrogram:
    """Return the dendrogram at a place in `sources`."""
    return collection.dendrogram(collection.instances[place] if collection.instances else place)


def surveyed_trees(
    collection: Collection,
) -> dict[str | None, tuple[list[Dendrogram], list[float]]]:
    """Return each aspect ratio's dendrograms and weights; outside an experiment, an even spread."""
    places: dict[str | None, list[tuple[int, float]]] = {}
    for place, source in enumerate(sources(collection)):
        places.setdefault(source.aspect_ratio, []).append((place, source.weight))
    surveyed = {}
    for ratio, every in places.items():
        some = every if ratio else every[:: -(-len(every) // SURVEYED)]
        surveyed[ratio] = [tree_at(collection, place) for place, _ in some], [w for _, w in some]
    return surveyed
