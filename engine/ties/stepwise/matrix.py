"""The clusters of one agglomeration and the distances between them.

Each row keeps a lower bound on its distances to later rows, and is scanned only when that bound is
the least (Müllner 2011). A merged cluster takes the earlier of its two rows.
"""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import prefetch, step, workspace_kernel
from dendrograph.engine.families.proximity import box_distance
from dendrograph.engine.ties.linkage import DINF, Rule, height_of, merged_distance

# Distances are not negative, so their bits sort as integers do, and a minimum over integers
# vectorises. NEVER is above them all.
NEVER = 2**63 - 1
_AHEAD = 24


class Matrix(NamedTuple):
    """Rows `live[:used[0]]` are clusters; `distance[offset[a] + b]` is for rows `a < b`.

    By row: `gone` is NEVER once merged away and 0 before; `bound` holds a distance's bits.
    `loaded` has the distances of the two rows about to merge, by place in `live`.
    """

    distance: Floats
    offset: Ints
    used: Ints
    live: Ints
    gone: Ints
    bound: Ints
    size: Floats
    height: Floats
    loaded: Floats
    points: Floats
    unit: Floats

    @property
    def rows(self) -> Ints:
        return self.live[: self.used[0]]

    def compacted(self) -> "Matrix":
        """Return a copy that has only the live rows, and none of them set aside."""
        rows = self.rows
        distances = np.empty(rows.size * (rows.size - 1) // 2)
        _copy_live(self, distances)
        points = self.points[rows] if self.points.size else self.points
        return _laid_out(distances, self.size[rows], self.height[rows], points)


def new_matrix(distances: Floats, items: int, rule: Rule, points: Floats | None = None) -> Matrix:
    """Start an agglomeration that overwrites `distances`. d∞* linkage also needs the `points`."""
    centres = np.zeros((0, 0))
    if rule.linkage == DINF:
        centres = np.array(points, np.float64, order="C")
        _measure_boxes(centres, np.ones(centres.shape[1]), distances)
    if rule.squared:
        np.square(distances, out=distances)
    return _laid_out(distances, np.ones(items), np.zeros(items), centres)


def bare_matrix(distances: Floats, items: int) -> Matrix:
    """Return a matrix to read from. Nothing is squared, so it is not for merging."""
    return _laid_out(distances, np.ones(items), np.zeros(items), np.zeros((0, 0)))


def _laid_out(distances: Floats, size: Floats, height: Floats, points: Floats) -> Matrix:
    items, rows = size.size, np.arange(size.size)
    matrix = Matrix(
        distance=distances,
        offset=rows * (2 * items - rows - 3) // 2 - 1,
        used=np.array([items]),
        live=rows,
        gone=np.zeros(items, np.int64),
        bound=np.zeros(items, np.int64),
        size=size,
        height=height,
        loaded=np.empty((2, items)),
        points=points,
        unit=np.ones(points.shape[1]),
    )
    _bound_rows(matrix)
    return matrix


@workspace_kernel
def _measure_boxes(points: Floats, unit: Floats, distances: Floats) -> None:
    place = 0
    for a in range(len(points)):
        for b in range(a + 1, len(points)):
            distances[place] = box_distance(points, a, b, unit)
            place += 1


@workspace_kernel
def _copy_live(matrix: Matrix, distances: Floats) -> None:
    place, rows = 0, matrix.live[: matrix.used[0]]
    for i in range(rows.size):
        for b in rows[i + 1 :]:
            distances[place] = matrix.distance[matrix.offset[rows[i]] + b]
            place += 1


@step
def as_bits(distance: float) -> int:
    return np.float64(distance).view(np.int64)  # type: ignore[return-value]


@step
def from_bits(bits: int) -> float:
    return np.int64(bits).view(np.float64)


@step
def cell(matrix: Matrix, a: int, b: int) -> int:
    """Return where the distance between two rows is kept."""
    return int(matrix.offset[min(a, b)] + max(a, b))


@step
def _row_least(matrix: Matrix, row: int) -> int:
    gone = matrix.gone[row + 1 :]
    later = matrix.distance[matrix.offset[row] + row + 1 :]
    least = NEVER
    for i in range(gone.size):
        least = min(least, (as_bits(later[i]) & NEVER) | gone[i])
    return least


@workspace_kernel
def _bound_rows(matrix: Matrix) -> None:
    for row in range(matrix.bound.size):
        matrix.bound[row] = _row_least(matrix, row)


@step
def closest_row(matrix: Matrix) -> int:
    """Return the row whose bound is least and true, or -1 if every bound is NEVER."""
    bound = matrix.bound
    while True:
        least = NEVER
        for row in range(bound.size):
            least = min(least, bound[row])
        if least == NEVER:
            return -1
        row = 0
        while bound[row] != least:
            row += 1
        bound[row] = _row_least(matrix, row)
        if bound[row] <= least:
            return row


@step
def next_within(matrix: Matrix, row: int, after: int, top: float) -> int:
    """Return the first row past `after` that is within `top` of `row`, or -1."""
    for other in range(after + 1, matrix.gone.size):
        if matrix.distance[matrix.offset[row] + other] <= top and not matrix.gone[other]:
            return other
    return -1


@step
def load(matrix: Matrix, a: int, b: int) -> float:
    """Load the distances of rows `a < b`, and return the least of them to any third row."""
    count, least = matrix.used[0], NEVER
    for place in range(count):
        ahead = matrix.live[min(place + _AHEAD, count - 1)]
        if ahead < b:  # Down a column, each cell is a cache miss.
            prefetch(matrix.distance, matrix.offset[ahead] + b)
            prefetch(matrix.distance, cell(matrix, ahead, a))
        row = matrix.live[place]
        if row != a and row != b:
            from_a = matrix.loaded[0, place] = matrix.distance[cell(matrix, row, a)]
            from_b = matrix.loaded[1, place] = matrix.distance[cell(matrix, row, b)]
            least = min(least, as_bits(from_a), as_bits(from_b))
    return np.inf if least == NEVER else from_bits(least)


@step
def merge(matrix: Matrix, rule: Rule, a: int, b: int) -> float:
    """Merge the loaded rows `a < b` into `a`, and return its least distance to another row."""
    between = matrix.distance[matrix.offset[a] + b]
    size_a, size_b = matrix.size[a], matrix.size[b]
    for column in range(matrix.points.shape[1]):
        total = size_a * matrix.points[a, column] + size_b * matrix.points[b, column]
        matrix.points[a, column] = total / (size_a + size_b)
    kept, earlier, later = 0, NEVER, NEVER
    for place in range(matrix.used[0]):
        row = matrix.live[place]
        matrix.live[kept] = row
        kept += row != b
        if row == a or row == b:  # noqa: SIM109
            continue
        if rule.linkage == DINF:
            distance = box_distance(matrix.points, a, row, matrix.unit)
        else:
            from_a, from_b = matrix.loaded[0, place], matrix.loaded[1, place]
            distance = merged_distance(
                rule.linkage, from_a, from_b, between, size_a, size_b, matrix.size[row]
            )
        matrix.distance[cell(matrix, row, a)] = distance
        bits = as_bits(distance)
        if row > a:
            later = min(later, bits)
        else:
            earlier = min(earlier, bits)
            if bits < matrix.bound[row] < NEVER:
                matrix.bound[row] = bits
    height = height_of(rule, between)
    if rule.linkage == DINF:  # A box only grows.
        height = max(height, matrix.height[a], matrix.height[b])
    matrix.used[0], matrix.size[a], matrix.height[a] = kept, size_a + size_b, height
    matrix.bound[a], matrix.bound[b], matrix.gone[b] = later, NEVER, NEVER
    return np.inf if kept == 1 else from_bits(min(earlier, later))
