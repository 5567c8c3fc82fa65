"""Groups that hold under ties, and one item for each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from dendrograph.api.ties import read_with_options
from dendrograph.loaders.ties.representatives import representative_rows

if TYPE_CHECKING:
    from pandas import DataFrame


def representatives(
    table: Any,
    *,
    height: float | None = None,
    groups: int | None = None,
    min_frequency: float = 1.0,
    centre: str = "medoid",
    **options: Any,
) -> DataFrame:
    """Group the items by clusters that hold under ties, and choose one item for each group.

    Parameters
    ----------
    table, options
        As for `ties`.
    height, groups
        Take the largest clusters that are never above `height`, or the height that gives this
        many `groups`. Other items stand alone.
    min_frequency
        The least `f_s` of a group; above 0.5.
    centre
        "medoid", or "centroid" for the item nearest to the group's mean.

    Returns
    -------
    A row for each item: its `group`, and the group's `size`, `f_s`, greatest `height` and
    `representative`. `tied` lists the items that are just as central.

    Examples
    --------
    >>> import pandas as pd
    >>> line = pd.DataFrame({"x": [0, 1, 2, 9]}, index=["a", "b", "c", "d"])
    >>> dg.representatives(line, groups=2)[["item", "group", "representative"]]
      item  group representative
    0    a      1              b
    1    b      1              b
    2    c      1              b
    3    d      2              d
    """
    from pandas import DataFrame

    read = read_with_options(table, options)
    return DataFrame(representative_rows(*read, min_frequency, height, groups, centre))
