"""From a matrix as it was written to checked distances."""

import numpy as np

from dendrograph.engine.arrays import Floats, magnitude
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.loaders.tables.cells import brief
from dendrograph.loaders.tables.limits import MAX_VALUE
from dendrograph.loaders.tables.matrices import Matrix
from dendrograph.loaders.tables.metrics import new_distances

_RELATIVE_ERROR = 1e-9
_ERROR_AT_ZERO = 1e-7  # Of the largest value: what the matrix-product shortcut leaves there.


def matrix_distances(matrix: Matrix, order: list[int], similar: bool) -> tuple[Floats, float]:
    """Return condensed distances between the items in `order`, and the diagonal's value.

    A similarity s becomes top − s, where top is the similarity of an item to itself.
    """
    largest = magnitude(matrix.values)
    if largest > MAX_VALUE:
        raise LimitError(
            f"{matrix.origin.shown} holds {largest:g}, which is past the limit of {MAX_VALUE:g}. "
            "Use larger units."
        )
    top = _top(matrix, largest) if similar else _check_zero_diagonal(matrix, largest)
    out = new_distances(len(order))
    items, start = np.array(order), 0
    for done, i in enumerate(order[:-1], 1):
        others = items[done:]
        there, back = matrix.values[i, others], matrix.values[others, i]
        low, high = np.fmin(there, back), np.fmax(there, back)
        value = (low + high) / 2
        distances = top - value if similar else value
        uneven = high - low > _RELATIVE_ERROR * np.abs(high) + 1e-15 * largest
        if (wrong := uneven | ~(distances >= -_RELATIVE_ERROR * largest)).any():
            raise _bad_pair(
                matrix, i, int(others[wrong.argmax()]), bool(uneven[wrong.argmax()]), top
            )
        out[start : start + others.size] = np.maximum(distances, 0)
        start += others.size
    return out, top


def _check_zero_diagonal(matrix: Matrix, largest: float) -> float:
    diagonal = matrix.values.diagonal()
    if not (wrong := np.abs(diagonal) > _ERROR_AT_ZERO * largest).any():
        return 0.0
    i = int(wrong.argmax())
    if diagonal[i] >= largest * (1 - _ERROR_AT_ZERO):
        raise InputError(
            f"{matrix.origin.shown} has {diagonal[i]:g} on its diagonal and smaller values "
            "elsewhere, so it holds similarities, not distances. Give --similarities."
        )
    raise InputError(
        f"{matrix.origin.shown}: the distance from {brief(matrix.labels[i])} to itself is "
        f"{diagonal[i]:g}. Make it 0, or give --observations if this is not a distance matrix."
    )


def _top(matrix: Matrix, largest: float) -> float:
    diagonal = matrix.values.diagonal()
    if np.isnan(diagonal).all():
        return 1.0 if largest <= 1 + _RELATIVE_ERROR else max(100.0, largest)
    top = float(np.nanmax(diagonal))
    if (wrong := top - diagonal > _ERROR_AT_ZERO * abs(top)).any():
        i = int(wrong.argmax())
        raise InputError(
            f"{matrix.origin.shown}: the similarity of {brief(matrix.labels[i])} to itself is "
            f"{diagonal[i]:g}, and another item's is {top:g}. Normalise the matrix so that they "
            "are equal."
        )
    return top


def _bad_pair(matrix: Matrix, i: int, j: int, uneven: bool, top: float) -> InputError:
    where, a, b = matrix.origin.shown, brief(matrix.labels[i]), brief(matrix.labels[j])
    there, back = float(matrix.values[i, j]), float(matrix.values[j, i])
    value = np.fmax(there, back)
    if uneven:
        half = " If only a triangle is meant, leave the other blank." * (there == 0 or back == 0)
        return InputError(
            f"{where} is not symmetric: row {a}, column {b} has {there}, but row {b}, column {a} "
            f"has {back}. Make them equal, or give --observations if this is not a matrix.{half}"
        )
    if np.isnan(value):
        return InputError(f"{where} has no value for row {a}, column {b}. Give every pair one.")
    if value < 0 and not top:
        return InputError(f"{where}: the distance from {a} to {b} is {value:g}. Make it 0 or more.")
    return InputError(
        f"{where}: the similarity of {a} and {b} is {value:g}, more than the {top:g} of an item "
        "with itself. If these are distances, give --distances."
    )
