"""A cluster's members as a statement returns them: its labels, or its `bits` if it is large."""

from collections.abc import Mapping

import numpy as np

from dendrograph.engine.arrays import Bits
from dendrograph.engine.core.cluster_table import item_bits


def member_bits(members: list[str] | bytes, number: Mapping[str, int]) -> Bits:
    """Return them as a row of a bit matrix. `number` places every item of the collection."""
    if isinstance(members, list):
        return item_bits(map(number.__getitem__, members), len(number))
    return np.frombuffer(members, "<u8")
