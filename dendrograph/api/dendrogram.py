"""One dendrogram, and its forms in other libraries."""

from collections.abc import Iterable
from typing import Any, Self

from dendrograph.api.frames import SHOWN_ROWS, notebook_html
from dendrograph.engine.arrays import Floats
from dendrograph.engine.core import dendrogram
from dendrograph.engine.core.collecting import collect
from dendrograph.engine.families.rows import briefly
from dendrograph.engine.trees import conversions
from dendrograph.engine.trees.newick import tree_newick
from dendrograph.engine.trees.rows import cluster_rows
from dendrograph.loaders.trees.importing import one_tree


class Dendrogram(dendrogram.Dendrogram):
    """An unordered tree over labelled items.

    Attributes
    ----------
    labels
        The items, sorted. Node `i` below `len(labels)` is item `i`.
    parent
        Each node's parent, which comes after it. The root is last, and its parent is -1.
    height
        Each node's height; NaN where it is unknown.
    rooted
        False for a tree of an unrooted collection, whose root only holds it.

    Examples
    --------
    >>> tree = dg.Dendrogram.from_linkage([[0, 1, 1, 2], [2, 3, 4, 3]], "abc")
    >>> tree.labels, tree.parent.tolist(), tree.height.tolist()
    (('a', 'b', 'c'), [3, 3, 4, 4, -1], [0.0, 0.0, 0.0, 1.0, 4.0])
    """

    def __repr__(self) -> str:
        text = self.to_newick()
        return f"<Dendrogram {text if len(text) < 200 else f'of {len(self.labels):,} items'}>"

    def _repr_html_(self) -> str:
        from pandas import DataFrame

        items, own = len(self.labels), collect([self]).clusters
        top = cluster_rows(own.take((-own.size).argsort()[:SHOWN_ROWS]))
        table = DataFrame(top[::-1], columns=["size", "max_height", "members"]).map(briefly)
        headline = f"A dendrogram of {items:,} items. Its largest clusters:"
        return notebook_html([headline], table.rename(columns={"max_height": "height"}))

    @classmethod
    def _of(cls, tree: dendrogram.Dendrogram) -> Self:
        return cls(tree.labels, tree.parent, tree.height, tree.rooted)

    @classmethod
    def from_linkage(cls, matrix: Any, labels: Iterable[object] | None = None) -> Self:
        """Read a SciPy linkage matrix.

        Parameters
        ----------
        matrix
            As `scipy.cluster.hierarchy.linkage` returns it.
        labels
            One for each observation, in their order. By default, their numbers from 0.

        Examples
        --------
        >>> dg.Dendrogram.from_linkage([[0, 1, 1, 2], [2, 3, 4, 3]], ["x", "b", "a"])
        <Dendrogram (a:4,(b:1,x:1):3);>
        """
        return cls._of(conversions.from_linkage(matrix, labels))

    @classmethod
    def from_newick(cls, text: str) -> Self:
        """Read one tree, rooted as it is written.

        Parameters
        ----------
        text
            Newick. Heights are measured from the deepest leaf, and need every branch length.

        Examples
        --------
        >>> dg.Dendrogram.from_newick("(c:3,(b:1,a:1):2);").height.tolist()
        [0.0, 0.0, 0.0, 1.0, 3.0]
        """
        return cls._of(one_tree(text))

    @classmethod
    def from_networkx(cls, graph: Any) -> Self:
        """Read a networkx tree.

        Parameters
        ----------
        graph
            A `DiGraph` with edges from parents to children. Its leaves are the items, and nodes
            may have a `height`.

        Examples
        --------
        >>> import networkx as nx
        >>> dg.Dendrogram.from_networkx(nx.DiGraph([(0, 1), (0, "c"), (1, "a"), (1, "b")]))
        <Dendrogram ((a,b),c);>
        """
        return cls._of(conversions.from_networkx(graph))

    def to_linkage(self) -> Floats:
        """Return the SciPy linkage matrix, in which observation `i` is `labels[i]`.

        A node with more than two children becomes several merges at one height. If heights are
        unknown, a merge's height is its number of items less one.

        Examples
        --------
        >>> dg.Dendrogram.from_linkage([[1, 2, 1, 2], [0, 3, 4, 3]], "cab").to_linkage().tolist()
        [[0.0, 1.0, 1.0, 2.0], [2.0, 3.0, 4.0, 3.0]]
        """
        return conversions.to_linkage(self)

    def to_newick(self) -> str:
        """Return Newick text, with differences of height as branch lengths; `[&U]` if unrooted.

        Examples
        --------
        >>> dg.Dendrogram.from_linkage([[0, 1, 1.5, 2]], ["it's", "b"]).to_newick()
        "(b:1.5,'it''s':1.5);"
        """
        return tree_newick(self)

    def to_networkx(self) -> Any:
        """Return a `DiGraph` from parents to children, with the `height` of each node.

        Items are named by their labels, and the other nodes by their numbers.

        Examples
        --------
        >>> list(dg.Dendrogram.from_linkage([[0, 1, 1, 2]], "ab").to_networkx().edges)
        [(2, 'a'), (2, 'b')]
        """
        return conversions.to_networkx(self)
