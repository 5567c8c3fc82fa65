"""What an analysis returns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from dendrograph.api.dendrogram import Dendrogram
from dendrograph.api.frames import SHOWN_ROWS, frame, notebook_html
from dendrograph.cypher.store.request import Request
from dendrograph.engine.core.run import Run
from dendrograph.engine.counts import count_text, described_count
from dendrograph.engine.naming import answer_in
from dendrograph.engine.query import Query, parse_cluster
from dendrograph.engine.trees.consensus import Rule, consensus, representative
from dendrograph.engine.trees.listing import collections_of, drawn
from dendrograph.engine.trees.rows import cluster_rows, subtree_rows
from dendrograph.engine.trees.scoring import score
from dendrograph.loaders.text import FilePath
from dendrograph.loaders.trees.choice import Choice
from dendrograph.loaders.trees.export import Form, export

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_SHOWN_LABELS = 8


class Result:
    """A collection of dendrograms over the same items, with the frequency of each cluster.

    Attributes
    ----------
    name
        The name that it is stored under by default.
    items
        The labels, sorted.
    count, count_interval
        The number of distinct dendrograms, and its 95% interval if it is an estimate. If it has
        none and the result is not `exact`, these are the ones that a sample met.
    exact
        Whether the count and every `f_s` are free of sampling error.
    notes
        What you should know about the input and the answer.

    Examples
    --------
    >>> result = dg.import_trees("((a,b),c); ((a,b),c); ((a,c),b);")
    >>> result.count, result.items, result.exact
    (2, ('a', 'b', 'c'), True)
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self.name = run.name
        self.items = run.labels
        self.count = run.dendrograms
        self.count_interval = run.dendrograms_interval
        self.exact = run.exact
        self.notes = run.notes

    def summary(self) -> dict[str, Any]:
        """Return the name and counts, ready for JSON. Counts of dendrograms are strings.

        Examples
        --------
        >>> dg.import_trees("((a,b),c); ((a,c),b);").summary()
        {'name': 'trees', 'items': 3, 'dendrograms': '2', 'exact': True}
        """
        summary = {
            "name": self.name,
            "items": len(self.items),
            "dendrograms": count_text(self.count),
        }
        if self.count_interval:
            summary["dendrograms_interval"] = [count_text(bound) for bound in self.count_interval]
        floor = self.run.clusters.floor
        return summary | {"exact": self.exact} | ({"floor": floor} if floor else {})

    def clusters(self, contrasts: bool = False, most: int | None = None) -> DataFrame:
        """Return the clusters, commonest first.

        Parameters
        ----------
        contrasts
            Give a row for each distinct subtree instead, with all four frequencies. If there are
            too many dendrograms to list, these are the subtrees of a sample.
        most
            Stop after this many rows.

        Examples
        --------
        >>> dg.import_trees("((a,b),c); ((a,c),b);").clusters()[["members", "f_s"]]
             members  f_s
        0  [a, b, c]  1.0
        1     [a, b]  0.5
        2     [a, c]  0.5
        """
        return frame(self.cluster_rows(contrasts, most))

    def cluster_rows(
        self, contrasts: bool = False, most: int | None = None
    ) -> list[dict[str, Any]]:
        """Return `clusters` as plain dictionaries, ready for JSON.

        Examples
        --------
        >>> row = dg.import_trees("((a,b),c); ((a,c),b);").cluster_rows(contrasts=True)[-1]
        >>> row["subtree"], row["f_g"], round(row["f_rs"], 3)
        ('(a,c)', 0.5, 0.833)
        """
        return subtree_rows(self.run, most) if contrasts else cluster_rows(self.run.clusters, most)

    def frequency(self, cluster: str | Iterable[str]) -> Series:
        """Return the four frequencies of a cluster, with the interval of each estimate.

        Parameters
        ----------
        cluster
            A set, as `"a,b,c"` or labels in any container, or a subtree, as `"((a,b),c)"`. A set
            of three or more has no graph frequencies.

        Raises
        ------
        InputError
            If a label is not an item. The message names the nearest ones.

        Examples
        --------
        >>> found = dg.import_trees("(((a,b),c),d); (((a,c),b),d);").frequency("((a,b),c)")
        >>> found.f_g, found.f_s
        (0.5, 1.0)
        """
        from pandas import Series

        return Series(self.frequency_row(cluster))

    def frequency_row(self, cluster: str | Iterable[str] | Query) -> dict[str, Any]:
        """Return `frequency` as a plain dictionary, ready for JSON.

        Examples
        --------
        >>> dg.import_trees("((a,b),c); ((a,c),b);").frequency_row({"a", "b"})["f_s"]
        0.5
        """
        run = self.run
        row = answer_in(parse_cluster(cluster), run.labels, run.same_as, partial(score, run))
        return {"collection": self.name, **row}

    def dendrograms(self) -> Iterator[Dendrogram]:
        """Yield each distinct dendrogram once; an imported one with the lengths it first had.

        Examples
        --------
        >>> list(dg.import_trees("((a,b),c); (c,(b,a)); ((a,c),b);").dendrograms())
        [<Dendrogram ((a,b),c);>, <Dendrogram ((a,c),b);>]
        """
        for collection in collections_of(self.run):
            for place in range(collection.roots.size):
                yield Dendrogram._of(collection.dendrogram(place))

    def sample(self, n: int, seed: int = 0) -> list[Dendrogram]:
        """Draw dendrograms at random, with replacement: tied ones uniformly, others by weight.

        Parameters
        ----------
        n
            How many to draw.
        seed
            Fixes the draws.

        Examples
        --------
        >>> len(dg.import_trees("((a,b),c); ((a,c),b);").sample(5))
        5
        """
        return list(map(Dendrogram._of, drawn(self.run, n, seed)))

    def consensus(self, rule: Rule = "majority") -> Dendrogram:
        """Return a consensus tree.

        Parameters
        ----------
        rule
            `strict` keeps the certain clusters, and `majority` those in more than half of the
            dendrograms. `greedy` adds rarer ones, commonest first, as long as they fit.

        Examples
        --------
        >>> dg.import_trees("(((a,b),c),d); (((a,c),b),d);").consensus("strict")
        <Dendrogram ((a,b,c),d);>
        """
        return Dendrogram._of(consensus(self.run, rule))

    def representative(self) -> Dendrogram:
        """Return the dendrogram with the least mean Robinson-Foulds distance to all of them.

        If there are too many dendrograms to list, it is the best of a sample.

        Examples
        --------
        >>> dg.import_trees("((a,c),b); ((a,b),c); ((a,b),c);").representative()
        <Dendrogram ((a,b),c);>
        """
        return Dendrogram._of(representative(self.run))

    def export(
        self,
        out: FilePath = "-",
        format: Form | None = None,
        *,
        consensus: Rule | None = None,
        representative: bool = False,
        annotate: FilePath | None = None,
        sample: int | None = None,
        support: str = "f_s",
        seed: int = 0,
    ) -> None:
        """Write every dendrogram, or the trees that one of the options chooses.

        Parameters
        ----------
        out
            A file, gzipped if its name ends in `.gz`, or `-` for standard output.
        format
            `newick`, `nexus`, `linkage`, `tsv` or `graphml`. By default the ending of `out`
            decides, and otherwise it is Newick.
        consensus, representative
            Write the tree that the method of this name gives, with its frequencies.
        annotate
            Write the trees of this file or Newick text, with their frequencies here.
        sample, seed
            Write this many random dendrograms.
        support
            The frequency that labels the nodes: `f_s`, `f_rs`, `f_g` or `f_rg`.

        Examples
        --------
        >>> result = dg.import_trees("(((a,b),c),d); (((a,b),c),d); (((a,b),d),c);")
        >>> result.export(consensus="majority")
        [&R] (((a,b)1,c)0.666667,d);
        """
        choice = Choice(consensus, representative, annotate, sample, support, seed)
        export(self.run, out, format, choice)

    def _requests(
        self, name: str | None, study: str, replace: bool, store_all: bool
    ) -> list[Request]:
        """Return what `Graph.add` is to store for these options."""
        return [Request(self.run, name, study, replace, store_all)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {self._headline()}>"

    def _headline(self) -> str:
        table = self.run.clusters
        count = described_count(self.count, self.count_interval)
        found = f"{count} dendrogram{'s' * (self.count != 1)} of {len(self.items):,} items"
        if self.exact or self.count_interval:
            return f"{found}; {table.certain.sum():,} of {len(table):,} clusters are certain"
        always = (table.frequency == 1).sum()
        return f"{found} in a sample; {always:,} of {len(table):,} clusters are in every draw"

    def _repr_html_(self) -> str:
        return notebook_html((f"{self.name}: {self._headline()}.", *self.notes), *self._tables())

    def _tables(self) -> list[DataFrame]:
        """Return what a notebook shows under the headline."""
        table, shown = self.run.clusters, []
        for row in cluster_rows(table.take(~table.certain), SHOWN_ROWS):
            members = ", ".join(row["members"][:_SHOWN_LABELS])
            if row["size"] > _SHOWN_LABELS:
                members += f" and {row['size'] - _SHOWN_LABELS:,} more"
            f_s = ">0.9999" if 0.9999 < row["f_s"] < 1 else f"{row['f_s']:.4g}"
            if "f_s_interval" in row:
                f_s += " (95%: {:.4g} to {:.4g})".format(*row["f_s_interval"])
            shown.append({"Commonest uncertain clusters": members, "f_s": f_s})
        return [frame(shown)]
