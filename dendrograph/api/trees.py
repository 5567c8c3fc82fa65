"""Collections from trees that were made elsewhere."""

from collections.abc import Iterable
from typing import Any

from dendrograph.api.result import Result
from dendrograph.loaders.text import FilePath
from dendrograph.loaders.trees.importing import ImportOptions, import_run
from dendrograph.loaders.trees.sources import read_labels


def import_trees(
    trees: Any,
    *,
    burn_in: float = 0,
    rooted: bool | None = None,
    outgroup: str | None = None,
    common_items: bool = False,
    prefix: str = "",
    labels: Iterable[object] | FilePath | None = None,
    instances: bool = True,
    seed: int = 0,
) -> Result:
    """Read trees over the same items as one collection. Repeated trees add their weights.

    Parameters
    ----------
    trees
        A Newick, NEXUS or linkage file, gzipped or not (`-` is standard input); Newick text; a
        SciPy linkage matrix; a `Dendrogram`; or a list of any one of these.
    burn_in
        How many trees to leave out from the start of each file: a count, or a share below 1.
    rooted
        Whether the roots mean something. By default they do, unless a tree is marked `[&U]` or
        every tree splits three ways at the top.
    outgroup
        Take the trees as unrooted and root them at this item, which gives them all four contrasts.
    common_items
        Prune every tree to the items that all have. Otherwise trees that differ are an error.
    prefix
        Put this before every label, to keep the items apart from those of other collections.
    labels
        For linkage matrices, the label of each observation, or a file with one on each line.
    instances
        Keep each tree's place and branch lengths, so that an export gives the trees back. Without
        them there are no heights, and memory follows the distinct subtrees and not the file.
    seed
        Fixes the sample that is stored if the collection is past the storage budget.

    Raises
    ------
    InputError
        If a tree cannot be read, repeats a label or has other items than the first.

    Examples
    --------
    >>> trees = "((A,B),(C,(D,E))); (A,(B,(C,(D,E))));"
    >>> dg.import_trees(trees).frequency("A,B").f_s
    0.5
    >>> dg.import_trees(trees, rooted=False).frequency("A,B").f_s
    1.0
    """
    names = read_labels(labels)
    options = ImportOptions(burn_in, rooted, outgroup, common_items, prefix, names, instances, seed)
    return Result(import_run(trees, options))
