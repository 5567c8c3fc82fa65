"""Every tied dendrogram of a table or matrix."""

from dataclasses import fields
from typing import Any

from dendrograph.api.result import Result
from dendrograph.engine.core.proximities import Proximities
from dendrograph.engine.naming import near_matches
from dendrograph.loaders.tables.proximities import TableOptions, read_proximities
from dendrograph.loaders.ties.options import TieOptions
from dendrograph.loaders.ties.run import tie_run


def ties(table: Any, **options: Any) -> Result:
    """Find every dendrogram that tied distances allow, and how often each cluster occurs.

    Parameters
    ----------
    table
        A path, DataFrame or array, with a row for each item.
    metric, distances, similarities, transpose, columns, exclude, scale, missing, prefix
        How to read and compare the rows, as the options of the command do.
    linkage : str, default "average"
        single, complete, average, weighted, ward, centroid, median or dinf.
    unique : bool, default False
        Keep only the first of each class of identical items.
    digits : int, optional
        Let distances tie when they agree to this many decimals.
    tolerance : float, default 1e-9
        The relative rounding noise within which distances tie; at most 1e-6.
    budget : int, optional
        The most alternatives to hold at once; past it the answer is estimated. Under
        `weighting="random"`, the number of runs. By default it suits the input.
    weighting : str, default "distinct"
        "distinct" weighs each dendrogram equally, as Leal et al. (2016) do. "random" gives the
        chance of a cluster when each tie is broken fairly.
    seed : int, default 0
        Fixes every random choice.
    scheduler : str, optional
        The address of a Dask cluster to estimate on.

    Raises
    ------
    InputError
        If the table or an option cannot be used.

    Examples
    --------
    >>> import pandas as pd
    >>> line = pd.DataFrame({"x": [0, 1, 2, 3]}, index=["a", "b", "c", "d"])
    >>> forest = dg.ties(line)
    >>> forest.count
    3
    >>> round(forest.frequency("a,b").f_s, 3)
    0.333
    """
    return Result(tie_run(*read_with_options(table, options), overwrite=True))


def read_with_options(table: Any, options: dict[str, Any]) -> tuple[Proximities, TieOptions]:
    """Read a table by the options that concern it, and return the others."""
    reading, chosen = split_options(options)
    return read_proximities(table, reading), chosen


def split_options(options: dict[str, Any]) -> tuple[TableOptions, TieOptions]:
    """Part the options of `ties` into those for reading and those for clustering."""
    reading, clustering = ({f.name for f in fields(kind)} for kind in (TableOptions, TieOptions))
    for name in options.keys() - reading - clustering:
        near = near_matches(name, reading | clustering)
        cure = f"Did you mean {near[0]}?" if near else "See help(dendrograph.ties)."
        raise TypeError(f"There is no option {name!r}. {cure}")
    return (
        TableOptions(**{name: options[name] for name in options.keys() & reading}),
        TieOptions(**{name: options[name] for name in options.keys() & clustering}),
    )
