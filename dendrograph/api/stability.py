"""How well clusters survive resampling, noise and the choice of method."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dendrograph.api.frames import SHOWN_ROWS, frame, notebook_html
from dendrograph.api.result import Result
from dendrograph.api.ties import split_options
from dendrograph.cypher.store.request import Request
from dendrograph.engine.errors import InputError
from dendrograph.engine.families.rows import briefly
from dendrograph.engine.stability.subsamples import consensus_matrix
from dendrograph.loaders.stability.options import StabilityOptions
from dendrograph.loaders.stability.run import Analysis, analyse

if TYPE_CHECKING:
    from pandas import DataFrame


class Stability(Result):
    """What `stability` returns. As a `Result` it is the first of its `collections`.

    `Graph.add` stores them all.

    Attributes
    ----------
    collections
        What is worth storing, by scheme: `bootstrap`, `jackknife`, `noise` and `grid`, and then
        `ties` if a multiscale bootstrap or subsampling has scored the tied dendrograms.
    ties
        The tied dendrograms of the data as they are.

    Examples
    --------
    >>> table = [[0, 0, 1], [0, 1, 0], [9, 9, 8], [9, 7, 9]]
    >>> list(dg.stability(table, bootstrap=10, noise=0.1, subsample=10).collections)
    ['bootstrap', 'noise', 'ties']
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.ties = Result(analysis.reference.run)
        self.collections = {scheme: Result(pool.run) for scheme, pool in analysis.pools.items()}
        if analysis.scores:
            self.collections["ties"] = self.ties
        super().__init__(next(iter(self.collections.values())).run)
        self.notes = analysis.notes

    def support(self, scheme: str | None = None) -> DataFrame:
        """Return the clusters of the reference dendrogram, and then others that ties allow.

        Each has `ties_f_s`, its frequency under ties alone; its four frequencies among the
        replicates; and any scores of a multiscale bootstrap or of subsampling. Estimates have
        95% intervals.

        Parameters
        ----------
        scheme
            Whose replicates to count: a key of `collections`, by default the first.

        Examples
        --------
        >>> table = [[0, 0, 1], [0, 1, 0], [9, 9, 8], [9, 7, 9]]
        >>> dg.stability(table, bootstrap=100).support()[["members", "ties_f_s", "f_s"]]
                members  ties_f_s  f_s
        0        [0, 1]       1.0  1.0
        1        [2, 3]       1.0  1.0
        2  [0, 1, 2, 3]       1.0  1.0
        """
        return frame(self.support_rows(scheme))

    def support_rows(self, scheme: str | None = None) -> list[dict[str, Any]]:
        """Return `support` as plain dictionaries, ready for JSON.

        Examples
        --------
        >>> table = [[0, 0, 1], [0, 1, 0], [9, 9, 8], [9, 7, 9]]
        >>> row = dg.stability(table, bootstrap=100).support_rows()[0]
        >>> row["members"], round(row["f_s_interval"][0], 3)
        (['0', '1'], 0.963)
        """
        scheme = scheme or next(iter(self.collections))
        if scheme not in self.collections:
            raise InputError(f"No {scheme!r} was run. Choose from {', '.join(self.collections)}.")
        pool = self.analysis.pools.get(scheme)
        return self.analysis.reference.rows(pool.run if pool else None, self.analysis.scores)

    def consensus_matrix(self, groups: int) -> DataFrame:
        """Return how often each two items share a group, among the subsamples that hold both.

        A pair that no subsample holds is NaN.

        Parameters
        ----------
        groups
            The number of groups that each subsample's dendrogram is cut into.

        Examples
        --------
        >>> matrix = dg.stability([0, 1, 3, 20, 21, 23], subsample=50).consensus_matrix(2)
        >>> matrix.loc["0"].tolist()
        [1.0, 1.0, 1.0, 0.0, 0.0, 0.0]
        """
        from pandas import DataFrame

        matrix = consensus_matrix(self.analysis.subsamples, len(self.items), groups)
        return DataFrame(matrix, index=self.items, columns=self.items, copy=False)

    def _requests(
        self, name: str | None, study: str, replace: bool, store_all: bool
    ) -> list[Request]:
        """The first of `collections` takes `name`, and the others `name-scheme`."""
        schemes = list(self.collections)
        names = [name, *(name and f"{name}-{scheme}" for scheme in schemes[1:])]
        return [
            Request(each.run, own_name, study, replace, store_all)
            for each, own_name in zip(self.collections.values(), names, strict=True)
        ]

    def _repr_html_(self) -> str:
        rows = self.support().query("in_reference")
        wanted = ("members", "ties_f_s", "f_s", "au", "jaccard")
        shown = [key for key in rows if key.removesuffix("_interval") in wanted]
        largest = rows.nlargest(SHOWN_ROWS + 1, "size")[shown][1:].map(_brief)
        headline = f"{self.name}: the largest clusters of the reference."
        return notebook_html((headline, *self.notes), largest)


def _brief(value: Any) -> Any:
    if isinstance(value, list) and isinstance(value[0], float):
        return "95%: {:.3g} to {:.3g}".format(*value)
    return briefly(value)


def stability(
    source: Any,
    *,
    bootstrap: int = 0,
    jackknife: int = 0,
    noise: float | str | None = None,
    metrics: str | Sequence[str] | None = None,
    linkages: str | Sequence[str] | None = None,
    multiscale: int = 0,
    subsample: int = 0,
    replicates: int = StabilityOptions.replicates,
    jackknife_share: float = StabilityOptions.jackknife_share,
    subsample_share: float = StabilityOptions.subsample_share,
    groups: int | None = None,
    linkage: str = "average",
    seed: int = 0,
    scheduler: str | None = None,
    **options: Any,
) -> Stability:
    """Cluster perturbed data many times, breaking ties at random, and see which clusters hold.

    With no scheme named, it runs 1,000 bootstrap replicates.

    Parameters
    ----------
    source
        A table or matrix: a path, DataFrame or array.
    bootstrap, jackknife
        The number of replicates that draw the columns with replacement, and without.
    noise
        The standard deviation of normal noise on each value, or as `"5%"` on its size.
    metrics, linkages
        Cluster with every combination of these.
    multiscale
        The replicates at each scale of a multiscale bootstrap, for the p-values `au`.
    subsample
        The number of subsamples of the items, for `jaccard` and the consensus matrix.
    replicates
        The number of replicates of noise, and of each combination of metric and linkage.
    jackknife_share, subsample_share
        The share of the columns that a jackknife keeps, and of the items that a subsample does.
    groups
        Also cut each subsample into this many groups, for `group_jaccard` and `consensus`.
    linkage
        That of the reference dendrogram and of the replicates.
    seed
        Fixes the result, whatever the number of workers.
    scheduler
        The address of a Dask cluster to compute on. By default all local cores are used.
    **options
        The other options of `ties`, such as `metric`, `scale`, `unique` and `digits`.

    Examples
    --------
    >>> found = dg.stability([0, 1, 2, 10], noise=0.01, replicates=1000)
    >>> found.support()[["members", "ties_f_s", "f_s"]].round(1)
            members  ties_f_s  f_s
    0        [0, 1]       0.5  0.5
    1     [0, 1, 2]       1.0  1.0
    2  [0, 1, 2, 3]       1.0  1.0
    3        [1, 2]       0.5  0.5
    """
    schemes = StabilityOptions(
        *(bootstrap, jackknife, noise, metrics, linkages, multiscale, subsample),
        *(replicates, jackknife_share, subsample_share, groups),
    )
    options |= {"linkage": linkage, "seed": seed, "scheduler": scheduler}
    return Stability(analyse(source, *split_options(options), schemes))
