"""From sources of trees to a run."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dendrograph.engine.arrays import Floats
from dendrograph.engine.core.collecting import listed_run
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.proximities import Setting
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.naming import listed, spelling
from dendrograph.engine.trees.assembly import Assembly
from dendrograph.loaders import text
from dendrograph.loaders.trees import limits
from dendrograph.loaders.trees.leaves import Items, leaves_of
from dendrograph.loaders.trees.newick import Trees
from dendrograph.loaders.trees.sources import Source, open_sources, text_source


@dataclass(frozen=True)
class ImportOptions:
    """How to read trees; `dendrograph.import_trees` describes each option."""

    burn_in: float = 0
    rooted: bool | None = None
    outgroup: str | None = None
    common_items: bool = False
    prefix: str = ""
    labels: Sequence[str] | None = None
    instances: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if not (0 <= self.burn_in < 1 or (self.burn_in >= 1 and self.burn_in % 1 == 0)):
            raise InputError(
                f"--burn-in {self.burn_in:g} is neither a whole number of trees nor a share "
                "from 0 to below 1. Write 25% as 0.25."
            )
        if self.rooted and self.outgroup is not None:
            raise InputError("--outgroup roots unrooted trees anew. Leave it or --rooted out.")


def import_run(given: Any, options: ImportOptions) -> Run:
    """Read every tree of the sources in `given` into one collection."""
    with ExitStack() as stack:
        return _Import(open_sources(given, options.labels, stack), options).run()


def one_tree(newick: str) -> Dendrogram:
    """Read the text of a single tree, rooted as it is written."""
    collection = _Import([text_source(newick)], ImportOptions(rooted=True)).run().collection
    if len(collection.instances) > 1:
        raise InputError("The text holds several trees. Read them with import_trees.")
    return collection.dendrogram(collection.instances[0])


class _Import:
    """One import. It reads the sources once, unless an option needs to know them all first."""

    def __init__(self, sources: list[Source], options: ImportOptions) -> None:
        self._sources, self._options = sources, options
        self._burn_in = [self._trees_burnt(source) for source in sources]
        self._signs: set[str] = set()
        self._notes: list[str] = []
        self._count = self._weighted = 0
        self._items = self._chosen_items()

    def run(self) -> Run:
        collection = None
        while collection is None:
            collection = self._collection()
        if collection.cluster.max() * len(collection.labels) > limits.MAX_CLUSTER_BITS:
            raise LimitError(
                f"The trees hold {collection.cluster.max() + 1:,} distinct clusters of "
                f"{len(collection.labels):,} items. The limit on their product is "
                f"{limits.MAX_CLUSTER_BITS:,}. Thin the trees."
            )
        name = self._sources[0].stem
        return listed_run("imported", name, self._method(), collection, self._all_notes(collection))

    def _trees_burnt(self, source: Source) -> int:
        share = self._options.burn_in
        if not 0 < share < 1:
            return int(share)
        return int(share * sum(len(trees.heads) for _, trees in source.read()) + 1e-9)

    def _weighed(self, whole: bool = False) -> Iterator[tuple[Source, int, Trees, Floats]]:
        """Yield each batch with its source, the trees before it, and weights; 0 if burnt."""
        for source, burn_in in zip(self._sources, self._burn_in, strict=True):
            count, kept = 0, False
            for before, trees in source.read(whole):
                weights = np.array([head.weight for head in trees.heads])
                weights[: max(burn_in - before, 0)] = 0
                count = before + weights.size
                if weights.any():
                    kept = True
                    yield source, before, trees, weights
            if not kept:
                raise InputError(
                    f"--burn-in {burn_in} leaves none of the {count:,} trees of {source.shown}. "
                    "Lower it, or give a share such as 0.25."
                    if burn_in >= count
                    else f"Every tree of {source.shown} has the weight 0. Remove the weights."
                )

    def _chosen_items(self) -> Items | None:
        """Return the items of all trees, if trees are to be pruned to them."""
        if not self._options.common_items:
            return None
        held: Counter[str] = Counter()
        first: list[str] = []
        count = 0
        for _, _, trees, weights in self._weighed():
            first = first or leaves_of(trees, int(np.flatnonzero(weights)[0]))
            start = trees.batch.start[: weights.size + 1]
            leaf = trees.batch.leaf[: start[-1]][np.repeat(weights > 0, np.diff(start))]
            times = np.bincount(leaf[leaf >= 0])
            for number in np.flatnonzero(times).tolist():
                held[spelling(trees.labels[number])] += int(times[number])
            count += int(np.count_nonzero(weights))
        common = [label for label in first if held[spelling(label)] >= count]
        if dropped := sorted(label for label, times in held.items() if times < count):
            self._notes.append(
                f"Every tree was pruned to the {len(common):,} items that all have, leaving out "
                f"{listed(dropped)}."
            )
        return Items(common, self._options.prefix, "What all the trees share", prune=True)

    def _is_unrooted(self) -> bool:
        if self._options.rooted is not None or self._options.outgroup is not None:
            return not self._options.rooted
        return "marked" in self._signs or self._signs == {"three-way"}

    def _collection(self) -> Collection | None:
        """Read everything, or give up when a late tree shows the rooting to be the other one."""
        assembly, unrooted, keep = None, False, self._options.instances
        named: list[tuple[str, Mapping[str, str | float]]] = []
        self._count = self._weighted = 0
        for source, before, trees, weights in self._weighed(keep):
            kept = np.flatnonzero(weights).tolist()
            self._signs |= {_sign(trees.heads[i].rooted, trees.root_degrees[i]) for i in kept}
            if assembly is None:
                where = f"{source.shown}, tree {before + kept[0] + 1},"
                items = self._items or Items(leaves_of(trees, kept[0]), self._options.prefix, where)
                self._items, unrooted = items, self._is_unrooted()
                root_item = items.root_item(self._options.outgroup) if unrooted else None
                assembly = Assembly(items.labels, root_item, keep)
            elif unrooted != self._is_unrooted():
                return None
            wrong = assembly.add(trees.batch, items.numbers(trees.labels), weights)
            if wrong is not None:
                where = f"{source.shown}, tree {before + wrong + 1},"
                raise items.mismatch(leaves_of(trees, wrong), where)
            self._count += len(kept)
            self._weighted += int((weights[kept] != 1).sum())
            self._check_size(assembly)
            for i in kept if keep else ():
                name, _, weight = trees.heads[i]
                details: dict[str, str | float] = {"weight": weight} if weight != 1 else {}
                named.append((name or str(before + i + 1), {"source": source.name, **details}))
        assert assembly is not None
        collection = assembly.collection(named)
        return collection if self._options.outgroup is None else replace(collection, outgroup=True)

    def _check_size(self, assembly: Assembly) -> None:
        if assembly.table.used[0] > limits.MAX_SUBTREES:
            raise LimitError(
                f"The trees hold more than the limit of {limits.MAX_SUBTREES:,} distinct subtrees. "
                "Thin them."
            )
        nodes = 2 * self._count * len(assembly.labels)
        if self._options.instances and nodes > limits.MAX_KEPT_NODES:
            raise LimitError(
                f"The trees have more than the limit of {limits.MAX_KEPT_NODES:,} branches to "
                "keep. Thin them, or use --no-store (instances=False), which keeps none."
            )

    def _method(self) -> dict[str, Setting]:
        sources, options = self._sources, self._options
        checksums = [source.checksum for source in sources]
        checksum = text.checksum(*map(str.encode, checksums)) if sources[1:] else checksums[0]
        chosen: dict[str, Setting | None] = {
            "burn_in": options.burn_in,
            "root_at": options.outgroup,
            "common_items": options.common_items,
            "prefix": options.prefix,
            "seed": options.seed,
            "labels_checksum": text.checksum(ascii(options.labels).encode())
            if options.labels
            else "",
            "row_numbers": any(source.row_numbers for source in sources),
        }
        always: dict[str, Setting] = {
            "source": ", ".join(source.name for source in sources),
            "checksum": checksum,
            "trees": self._count,
            "rooting": "unrooted" if self._is_unrooted() else "rooted",
        }
        return always | {name: value for name, value in chosen.items() if value}

    def _all_notes(self, collection: Collection) -> list[str]:
        assert self._items is not None
        notes = [note for source in self._sources for note in source.notes]
        notes += self._notes + self._items.notes()
        if burnt := sum(self._burn_in):
            each = " in all, at the start of each file" if self._sources[1:] else ""
            notes.append(f"The burn-in left out {burnt:,} tree{'s' * (burnt > 1)}{each}.")
        if self._weighted:
            notes.append("Trees count by the weights that are written with them.")
        if self._options.rooted is None and self._options.outgroup is None:
            if not collection.rooted:
                why = (
                    "are marked [&U]"
                    if "marked" in self._signs
                    else "all split three ways at the top"
                )
                notes.append(
                    f"The trees are read as unrooted, since they {why}: a set matches either "
                    "side of a split. Use --outgroup for the other contrasts, or --rooted."
                )
            elif "three-way" in self._signs:
                notes.append(
                    "The trees are read as rooted, though some split three ways at the top. "
                    "Use --unrooted if their roots mean nothing."
                )
        return notes


def _sign(rooted: bool | None, root_degree: int) -> str:
    """Say what one tree shows of being unrooted: "marked" so, a "three-way" top, or "none"."""
    if rooted is None:
        return "three-way" if root_degree > 2 else "none"
    return "none" if rooted else "marked"
