"""What `Graph.compare` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, get_args

from dendrograph.api.frames import SHOWN_ROWS, frame, notebook_html
from dendrograph.cypher.analysis.compare import Ground
from dendrograph.engine.comparison.summary import flat
from dendrograph.engine.errors import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

    from dendrograph.api.result import Result

Row = dict[str, Any]
Status = Literal["shared", "partial", "private", "unknown", "conflicting"]
Measure = Literal["robinson_foulds", "spread"]


class Comparison:
    """Collections against each other, on the items that all of them have.

    `result`, `subtrees` and `contrasts` read dendrograms, so the graph must still be open.

    Attributes
    ----------
    names, kinds
        The collections, and the kind of each.
    items
        The common items, as the first collection spells them.
    rooted
        If false, the clusters are splits, each named by its smaller side.
    exact
        Whether every frequency and distance is free of sampling error and floors.
    headline, notes
        The answer in a line, and what you should know about it.
    table
        The frequencies as arrays.

    Examples
    --------
    >>> _ = graph.add(dg.import_trees("((a,b),c);"), "x")
    >>> _ = graph.add(dg.import_trees("((a,c),b);"), "y")
    >>> graph.compare("x", "y").headline
    '2 collections on 3 common items hold 2 clusters: 0 shared, 2 private to one.'
    """

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._summary = summary = ground.summary()
        self.names, self.kinds, self.notes = summary.names, summary.kinds, summary.notes
        self.table, self.headline = summary.table, summary.headline()
        self.items, self.rooted, self.exact = self.table.labels, self.table.rooted, summary.exact

    def clusters(self, status: Status | None = None, most: int | None = None) -> DataFrame:
        """Return the clusters with their `f_s` in each collection, the largest difference first.

        Parameters
        ----------
        status
            Keep those `shared` by all, `private` to one, `partial`, or `unknown` for a floor. Or
            the `conflicting`: those in one collection's majority that another's majority excludes.
        most
            Stop after this many rows.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> graph.compare("x", "y").clusters("conflicting")[["members", "rival"]]
          members   rival
        0  [a, c]  [a, b]
        1  [a, b]  [a, c]
        """
        return _frame(self.cluster_rows(status, most), ["members", "size", "status", "difference"])

    def cluster_rows(self, status: Status | None = None, most: int | None = None) -> list[Row]:
        """Return `clusters` as plain dictionaries, ready for JSON.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> graph.compare("x", "y").cluster_rows()[0]["f_s"]
        {'x': 0.25, 'y': 1.0}
        """
        if status not in (None, *get_args(Status)):
            raise InputError(f"There is no status {status!r}. Use {', '.join(get_args(Status))}.")
        return self._summary.cluster_rows(status, most)

    def pairs(self) -> DataFrame:
        """Return a row for each pair: their distances, and counts of what they share.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> graph.compare("x", "y").pairs()[["a", "b", "shared", "shared_dendrograms"]]
           a  b  shared  shared_dendrograms
        0  x  y       2                   1
        """
        return _frame(self._summary.pair_rows(), [])

    def distances(self, measure: Measure = "robinson_foulds") -> DataFrame:
        """Return a matrix of distances. Its `attrs` hold `exact`, and else `low` and `high` too.

        Parameters
        ----------
        measure
            `robinson_foulds` is the mean distance between a dendrogram of each, so its diagonal is
            the variety within one collection. `spread` is the mean standard deviation of the
            frequencies of the clusters that reach 0.1 in either.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> graph.compare("x", "y").distances()
              x    y
        x  0.75  1.5
        y  1.50  0.0
        """
        from pandas import DataFrame

        if measure not in get_args(Measure):
            raise InputError(f"There is no measure {measure!r}. Use robinson_foulds or spread.")
        found = self._summary.spreads if measure == "spread" else self._summary.robinson_foulds
        matrix = DataFrame(found[..., 0], self.names, self.names)
        matrix.attrs["exact"] = not (found[..., 1] >= 0).any()
        if not matrix.attrs["exact"]:
            matrix.attrs |= {"low": found[..., 1].tolist(), "high": found[..., 2].tolist()}
        return matrix

    def subtrees(self, most: int | None = None) -> DataFrame:
        """Return the subtrees that two or more collections hold, dendrograms first, with `f_g`.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> graph.compare("x", "y").subtrees(1)
                 subtree  size  dendrogram  f_g:x  f_g:y
        0  (((a,c),b),d)     4        True   0.25    1.0
        """
        return _frame(self.subtree_rows(most), ["subtree", "size", "dendrogram"])

    def subtree_rows(self, most: int | None = None) -> list[Row]:
        """Return `subtrees` as plain dictionaries, ready for JSON.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> [row["subtree"] for row in graph.compare("x", "y").subtree_rows()]
        ['(((a,c),b),d)', '((a,c),b)', '(a,c)']
        """
        from dendrograph.engine.comparison.subtrees import shared_subtrees

        return shared_subtrees({n: self._ground.run(n).collection for n in self.names}, most)

    def contrasts(self, of: str, within: str, most: int | None = None) -> DataFrame:
        """Return the four frequencies, in the collection `within`, of the clusters `of` another.

        They come commonest first, and each is scored as its commonest subtree.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> graph.compare("x", "y").contrasts("x", "y")[["subtree", "f_g", "f_s"]]
             subtree  f_g  f_s
        0  ((a,b),c)  0.0  1.0
        1      (a,b)  0.0  0.0
        2      (a,c)  1.0  1.0
        """
        return _frame(self.contrast_rows(of, within, most), ["members", "subtree"])

    def contrast_rows(self, of: str, within: str, most: int | None = None) -> list[Row]:
        """Return `contrasts` as plain dictionaries, ready for JSON.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> graph.compare("x", "y").contrast_rows("y", "x")[0]["f_s"]
        0.25
        """
        from dendrograph.engine.comparison.subtrees import scored_in

        return scored_in(self._ground.run(of), self._ground.run(within), most)

    def result(self, name: str) -> Result:
        """Return one collection as it was compared: on the common items, and unrooted if any is.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> graph.compare("x", "y").result("x").consensus()
        <Dendrogram (((a,b),c),d);>
        """
        from dendrograph.api.result import Result

        return Result(self._ground.run(name))

    def report(self, most: int | None = None) -> Row:
        """Return the totals, collections, pairs and the first `most` clusters, ready for JSON.

        Examples
        --------
        >>> _ = graph.add(dg.import_trees(3 * "(((a,b),c),d);" + "(((a,c),b),d);"), "x")
        >>> _ = graph.add(dg.import_trees("(((a,c),b),d);"), "y")
        >>> graph.compare("x", "y").report()["totals"]["private"]
        1
        """
        return {
            "items": len(self.items),
            "rooted": self.rooted,
            "exact": self.exact,
            "notes": list(self.notes),
            "totals": self._summary.totals(),
            "collections": self._summary.collection_rows(),
            "pairs": self._summary.pair_rows(),
            "clusters": self.cluster_rows(most=most),
        }

    def __repr__(self) -> str:
        return f"<Comparison: {self.headline}>"

    def _repr_html_(self) -> str:
        lines = (self.headline, *self.notes)
        return notebook_html(lines, self.pairs(), self.clusters(most=SHOWN_ROWS))


def _frame(rows: list[Row], columns_if_empty: list[str]) -> DataFrame:
    return frame(list(map(flat, rows)), columns_if_empty)
