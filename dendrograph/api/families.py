"""Families of configurations that behave alike, and the parameters that decide them."""

from typing import Any

from dendrograph.api.families_result import Families
from dendrograph.api.result import Result
from dendrograph.engine.errors import InputError
from dendrograph.loaders.families.columns import Layout, Names
from dendrograph.loaders.families.options import FamilyOptions, Named
from dendrograph.loaders.families.reading import read_experiment
from dendrograph.loaders.families.reducing import reduced_run
from dendrograph.loaders.families.run import families_run

__all__ = ["Families", "families"]


def families(
    source: Any,
    *,
    parameters: Names = None,
    outcomes: Names = None,
    condition: Names = None,
    tau: Named | None = None,
    aspect_ratio: Named | None = None,
    share: float = 1.0,
    uncertainty: Named | None = None,
    replicate: Names = None,
    ignore: Names = None,
    label: str | None = None,
    incomplete: str | None = None,
    sheet: str | None = None,
    order: int | None = None,
    permutations: int = 999,
    repeats: int = 100,
    seed: int = 0,
    scheduler: str | None = None,
) -> Families:
    """Find which configurations behave alike in every condition (Fustinoni et al. 2022).

    Each condition is clustered by d∞* at each aspect ratio and cut at each threshold. The cuts are
    summed into aggregates, and each aggregate gives families and a ranking of the parameters.

    Parameters
    ----------
    source
        A path or a DataFrame with a row for each configuration and condition. Or a `Result` with
        heights, such as `Graph.load` returns: then its own dendrograms are cut, whatever their
        metric, and the options that name columns do not apply.
    parameters, outcomes, condition
        Columns, as `"a,b"` or a list: the categories that define a configuration, the measured
        numbers, which need a true zero, and what makes up the operating condition.
    tau
        Thresholds: 0.2 joins what differs by up to 20%. A mapping, such as
        `{"1": [0.2], "x=5": [0.1, 0.2]}`, gives each aspect ratio its own. By default a few are
        proposed.
    aspect_ratio
        Such as `{"x": [1, 5]}`. At 5, differences in `x` count a fifth as much. Ratios for several
        outcomes are taken in every combination.
    share
        Below 1, also find loose families: items linked by pairs that are together in at least
        this share of the reductions.
    uncertainty
        The relative standard uncertainty of every outcome, or of each in a mapping. Every family
        then gets its survival over `repeats` analyses of perturbed outcomes.
    replicate, ignore
        Columns that tell repeated rows apart, though these are to be averaged.
    label
        The column that names the configurations. By default a label is `a=1;b=2`.
    incomplete
        `drop-configurations` or `drop-conditions`, if some configuration lacks some condition.
    sheet
        The sheet of an xlsx workbook.
    order
        The most parameters in a scored combination. By default, all, or as many as keep the
        combinations to 1,023.
    permutations
        How many make each p-value; 0 for none.
    repeats
        See `uncertainty`.
    seed
        Fixes the permutations and perturbations.
    scheduler
        The address of a Dask cluster to compute on.

    Raises
    ------
    InputError
        If a column is unknown, an outcome or a row is missing, or a column with no role tells
        repeated rows apart.

    Examples
    --------
    >>> found = dg.families(
    ...     {"fin": list("aabb"), "paint": list("xyxy"), "heat": [100, 104, 200, 210]},
    ...     parameters="fin,paint", outcomes="heat", tau=0.1,
    ... )
    >>> found.families().members.tolist()
    [['fin=a;paint=x', 'fin=a;paint=y'], ['fin=b;paint=x', 'fin=b;paint=y']]
    >>> trees = dg.import_trees("((a:1,b:1):2,c:3); ((a:2,b:2):1,c:3);")
    >>> dg.families(trees, tau=2).families().members.tolist()
    [['a', 'b']]
    """
    options = FamilyOptions(
        tau, aspect_ratio, uncertainty, share, order, permutations, repeats, seed
    )
    layout = Layout(parameters, outcomes, condition, replicate, ignore, label, incomplete, sheet)
    if not isinstance(source, Result):
        return Families(*families_run(read_experiment(source, layout), options, scheduler))
    if named := [name for name, value in vars(layout).items() if value is not None]:
        raise InputError(
            f"--{named[0]} is for a table, and {source.name!r} is a collection. Leave it out."
        )
    earlier = source.analysis if isinstance(source, Families) else None
    return Families(*reduced_run(source.run, earlier, options, scheduler))
