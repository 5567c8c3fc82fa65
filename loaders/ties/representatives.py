"""From distances to each item's group and its representative."""

import math
from typing import Any

import numpy as np

from dendrograph.engine.core.proximities import Proximities
from dendrograph.engine.errors import InputError
from dendrograph.engine.progress import note
from dendrograph.engine.ties.representatives import (
    groups_below,
    height_for,
    medoids,
    nearest_to_centroid,
    reliable,
)
from dendrograph.loaders.ties.options import TieOptions
from dendrograph.loaders.ties.run import tie_run

CENTRES = ("medoid", "centroid")


def representative_rows(
    proximities: Proximities,
    options: TieOptions,
    min_frequency: float,
    height: float | None,
    groups: int | None,
    centre: str,
) -> list[dict[str, Any]]:
    """Return a row for each item. Groups are numbered from 1, largest first."""
    _check(proximities, min_frequency, height, groups, centre)
    run = tie_run(proximities, options)
    for text in run.notes:
        note(text)
    nested = reliable(run.clusters, min_frequency)
    cut = height_for(nested, groups) if groups is not None else height
    assert cut is not None
    labels = proximities.labels
    row_of = dict(zip(run.labels, groups_below(nested, cut).tolist(), strict=True))
    # A group is a row of `nested`, or else -1 and a lone item. Dropped repeats rejoin it.
    members: dict[tuple[int, str], list[int]] = {}
    for item, label in enumerate(labels):
        kept = label if label in row_of else run.same_as[label]
        members.setdefault((row_of[kept], kept if row_of[kept] < 0 else ""), []).append(item)
    largest_first = sorted(members.items(), key=lambda group: -len(group[1]))
    rows = []
    for number, ((row, _), items) in enumerate(largest_first, 1):
        clustered = np.array([item for item in items if labels[item] in row_of])
        if centre == "medoid" or proximities.points is None:
            central = medoids(proximities.distances, len(labels), clustered)
        else:
            central = nearest_to_centroid(proximities.points, clustered)
        first, *tied = (labels[item] for item in central.tolist())
        shared = {"group": number, "size": len(items), "f_s": 1.0, "height": 0.0}
        if row >= 0:
            shared |= {"f_s": float(nested.frequency[row]), "height": float(nested.max_height[row])}
        extra: dict[str, Any] = {"representative": first, "tied": tied}
        if row >= 0 and not math.isnan(nested.low[row]):
            extra["f_s_interval"] = [float(nested.low[row]), float(nested.high[row])]
        rows += [{"item": labels[item], **shared, **extra} for item in items]
    return rows


def _check(
    proximities: Proximities,
    min_frequency: float,
    height: float | None,
    groups: int | None,
    centre: str,
) -> None:
    if not 0.5 < min_frequency <= 1:
        raise InputError(
            f"--min-frequency must be above 0.5 and at most 1, not {min_frequency:g}: rarer "
            "clusters can overlap."
        )
    if (height is None) == (groups is None):
        raise InputError("Give one of --height and --groups.")
    if height is not None and not height >= 0:
        raise InputError(f"--height must be 0 or more, not {height:g}.")
    if centre not in CENTRES:
        raise InputError(f"--centre is medoid or centroid, not {centre!r}.")
    if centre == "centroid" and (proximities.points is None or np.isnan(proximities.points).any()):
        raise InputError("--centre centroid needs a table with no missing value. Use the medoid.")
