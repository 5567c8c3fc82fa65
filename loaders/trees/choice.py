"""Which trees an export writes, each laid out as it will be written."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.folds import heights
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note
from dendrograph.engine.trees.assembly import FORK
from dendrograph.engine.trees.consensus import Rule, consensus, representative
from dendrograph.engine.trees.intervals import CONTRASTS, Scores
from dendrograph.engine.trees.listing import collections_of, drawn
from dendrograph.engine.trees.newick import FROM_HEIGHTS, drawing_order
from dendrograph.engine.trees.scoring import score_tree
from dendrograph.loaders.text import FilePath
from dendrograph.loaders.trees.leaves import Items, leaves_of
from dendrograph.loaders.trees.sources import open_sources


@dataclass(frozen=True)
class Choice:
    """What to export; `Result.export` describes each option."""

    consensus: Rule | None = None
    representative: bool = False
    annotate: FilePath | None = None
    sample: int | None = None
    support: str = "f_s"
    seed: int = 0

    def __post_init__(self) -> None:
        chosen = (self.consensus, self.representative, self.annotate, self.sample is not None)
        if sum(map(bool, chosen)) > 1:
            raise InputError("Give one of --consensus, --representative, --annotate and --sample.")
        if self.support not in CONTRASTS:
            raise InputError(f"--support {self.support!r} is not one of {', '.join(CONTRASTS)}.")
        if self.support != "f_s" and not self.scored:
            raise InputError("--support goes with --consensus, --representative or --annotate.")

    @property
    def scored(self) -> bool:
        return bool(self.consensus or self.representative or self.annotate)

    @property
    def everything(self) -> bool:
        return not self.scored and self.sample is None


class Laid(NamedTuple):
    """A tree in pre-order: by node, its item or `FORK`, its parent's place and its branch.

    `form` is the format of the lengths, and `scores` has a row for each node.
    """

    item: Ints
    above: Ints
    lengths: Floats
    rooted: bool
    name: str = ""
    weight: float = 1.0
    form: str = ""
    scores: Scores | None = None

    def dendrogram(self, labels: tuple[str, ...]) -> tuple[Dendrogram, Ints]:
        """Return the tree without forks of one child, and the node that each place became."""
        width = np.bincount(self.above[1:], minlength=self.item.size)
        forks = np.flatnonzero(width > 1)[::-1]
        node = self.item.astype(np.int32)
        node[forks] = len(labels) + np.arange(forks.size)
        for place in np.flatnonzero(width == 1)[::-1]:
            node[place] = node[place + 1]
        parent, height = np.full(node.max() + 1, -1, np.int32), np.empty(node.max() + 1)
        joined = np.flatnonzero(width[self.above[1:]] > 1) + 1
        parent[node[joined]] = node[self.above[joined]]
        height[node[width != 1]] = heights(self.above, self.lengths)[width != 1]
        return Dendrogram(labels, parent, height), node


def chosen_trees(run: Run, choice: Choice) -> Iterator[Laid]:
    """Yield the trees to write. Those that stand for the run come with their scores."""
    if choice.scored:
        yield from _scored_trees(run, choice)
    elif choice.sample is not None:
        yield from map(_laid, drawn(run, choice.sample, choice.seed))
    else:
        for collection in collections_of(run):
            yield from _every_tree(collection)


def _every_tree(collection: Collection) -> Iterator[Laid]:
    for instance in collection.instances:
        node, above = collection.preorder(instance.root)
        item = np.where(node < collection.dag.items, node, FORK)
        laid = Laid(item, above, instance.lengths, True, instance.name, instance.weight)
        yield laid if collection.rooted else _without_root(laid)
    for place, weight in enumerate(() if collection.instances else collection.weights.tolist()):
        yield _laid(collection.dendrogram(place))._replace(weight=weight)


def _scored_trees(run: Run, choice: Choice) -> Iterator[Laid]:
    collection = run.collection
    if choice.support != "f_s" and not (collection.rooted or collection.outgroup):
        raise InputError(
            f"{run.name} is unrooted, so it has no {choice.support}. Use --support f_s, or import "
            "it with --outgroup."
        )
    if choice.annotate:
        for laid in _written_trees(run, choice.annotate):
            tree, node = laid.dendrogram(run.labels)
            yield laid._replace(scores=score_tree(run, tree)[node])
        return
    tree = consensus(run, choice.consensus) if choice.consensus else representative(run)
    if choice.representative and collection.sample:
        note(f"This is the most representative of a sample of {collection.total:,.0f} dendrograms.")
    laid = _laid(tree, score_tree(run, tree))
    yield laid._replace(name=choice.consensus or "representative")


def _written_trees(run: Run, given: FilePath) -> Iterator[Laid]:
    """Read the user's trees, keeping their order of children, their roots and their lengths."""
    items = Items(run.labels, "", run.name)
    with ExitStack() as stack:
        (source,) = open_sources(given, None, stack)
        for before, trees in source.read(whole=True):
            batch, numbers = trees.batch, np.append(items.numbers(trees.labels), FORK)
            for place, head in enumerate(trees.heads):
                nodes = slice(batch.start[place], batch.start[place + 1])
                item = numbers[batch.leaf[nodes]]
                if not np.array_equal(np.sort(item[item != FORK]), np.arange(len(run.labels))):
                    where = f"{source.shown}, tree {before + place + 1},"
                    cure = "Give a tree with the same items."
                    raise items.mismatch(leaves_of(trees, place), where, run.name, cure)
                rooted = run.collection.rooted if head.rooted is None else head.rooted
                yield Laid(item, batch.above[nodes], batch.length[nodes], rooted, head.name)
    for message in items.notes():
        note(message)


def _laid(tree: Dendrogram, scores: Scores | None = None) -> Laid:
    order, above = drawing_order(tree)
    item = np.where(order < len(tree.labels), order, FORK)
    laid = Laid(item, above, tree.lengths[order], True, form=FROM_HEIGHTS)
    laid = laid if scores is None else laid._replace(scores=scores[order])
    return laid if tree.rooted else _without_root(laid)


def _without_root(laid: Laid) -> Laid:
    """Join the two branches of a root that is held beside an item, into a three-way top."""
    top = np.flatnonzero(laid.above == 0)
    forks = top[laid.item[top] == FORK]
    if top.size != 2 or forks.size != 1:
        return laid._replace(rooted=False)
    lengths, kept = laid.lengths.copy(), np.arange(laid.item.size) != forks[0]
    lengths[top] = lengths[top].sum()
    above = np.where(laid.above == forks[0], 0, laid.above - (laid.above > forks[0]))
    return laid._replace(
        item=laid.item[kept],
        above=above[kept].astype(np.int32),
        lengths=lengths[kept],
        rooted=False,
        scores=None if laid.scores is None else laid.scores[kept],
    )
