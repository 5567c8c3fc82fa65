"""The clusters of one agglomeration and the distances between them.

Each row keeps a lower bound on its distances to later rows, and is scanned only when that bound is
the least (Müllner 2011). A merged cluster takes the earlier of its two rows.
"""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Floats, Ints
from dendrograph.engine.compiled import index, prefetch, step, wide, workspace_kernel
from dendrograph.engine.errors import InputError
from dendrograph.engine.families.proximity import box_distance, mean_of
from dendrograph.engine.ties.linkage import DINF, WARD, Rule, height_of, merged_distance

# Distances are not negative, so their bits sort as integers do, and a minimum over integers
# vectorises. NEVER is above them all.
NEVER = 2**63 - 1
_AHEAD, _CHUNK, _BAND = 128, 256, 64


class Matrix(NamedTuple):
    """Rows `live[:used[0]]` are clusters; `distance[offset[a] + b]` is for rows `a < b`.

    By row: `gone` is NEVER once merged away and 0 before, and `shown` is always 0. `bound` was
    the distance to row `nearest`; it has the bits of NEVER in a row that is set aside.
    No bound in a band of rows is below the band's `floor`.
    `loaded` has the distances of the two rows about to merge, by place in `live`.
    """

    distance: Floats
    offset: Ints
    used: Ints
    live: Ints
    gone: Ints
    shown: Ints
    bound: Floats
    nearest: Ints
    floor: Floats
    size: Floats
    height: Floats
    loaded: Floats
    points: Floats
    unit: Floats

    @property
    def rows(self) -> Ints:
        return self.live[: self.used[0]]

    def compacted(self, *, overwrite: bool = False) -> "Matrix":
        """Return the live rows alone, none set aside. With `overwrite`, this matrix is used up."""
        rows = self.rows
        pairs = rows.size * (rows.size - 1) // 2
        distances = self.distance[:pairs] if overwrite else np.empty(pairs)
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
        _square(distances)
    return _laid_out(distances, np.ones(items), np.zeros(items), centres)


def _square(distances: Floats) -> None:
    try:
        with np.errstate(under="raise"):
            np.square(distances, out=distances)
    except FloatingPointError:
        raise InputError(
            "This linkage squares the distances, and some are too small for that (below 1e-154). "
            "Scale them up, or use single, complete, average or weighted linkage."
        ) from None


def bare_matrix(distances: Floats, items: int) -> Matrix:
    """Return a matrix to read from. Nothing is squared, so it is not for merging."""
    return _laid_out(distances, np.ones(items), np.zeros(items), np.zeros((0, 0)))


def row_offsets(items: int) -> Ints:
    """Return what takes a later item to its place among condensed distances, for each item."""
    rows = np.arange(items)
    return rows * (2 * items - rows - 3) // 2 - 1


def _laid_out(distances: Floats, size: Floats, height: Floats, points: Floats) -> Matrix:
    items = size.size
    matrix = Matrix(
        distance=distances,
        offset=row_offsets(items),
        used=np.empty(1, np.int64),
        live=np.empty(items, np.int64),
        gone=np.empty(items, np.int64),
        shown=np.zeros(items, np.int64),
        bound=np.zeros(items),
        nearest=np.zeros(items, np.int64),
        floor=np.empty(-(-items // _BAND)),
        size=size,
        height=height,
        loaded=np.empty((2, items)),
        points=points,
        unit=np.ones(points.shape[1]),
    )
    open_rows(matrix)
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
        later, first, row = rows[i + 1 :], matrix.offset[rows[i]], distances[place:]
        for j in range(later.size):
            row[j] = matrix.distance[index(first + later[j])]
        place += later.size


@step
def as_bits(distance: float) -> int:
    return wide(np.float64(distance).view(np.int64)) & NEVER


@step
def from_bits(bits: int) -> float:
    return np.int64(bits).view(np.float64)


@step
def cell(matrix: Matrix, a: int, b: int) -> int:
    """Return where the distance between two rows is kept."""
    return int(matrix.offset[min(a, b)] + max(a, b))


@step
def _least(values: Floats, hidden: Ints) -> tuple[int, int]:
    """Return the bits of the least of `values` that is not hidden by NEVER, and its place."""
    least, found = NEVER, 0
    for begin in range(0, hidden.size, _CHUNK):
        chunk, mask, own = values[begin:], hidden[begin : begin + _CHUNK], NEVER
        for i in range(mask.size):
            own = min(own, as_bits(chunk[i]) | mask[i])
        if own < least:
            least, found = own, begin
    while least < NEVER and as_bits(values[found]) | hidden[found] != least:
        found += 1
    return least, found


@step
def _scan(matrix: Matrix, row: int) -> None:
    later = matrix.distance[matrix.offset[row] + row + 1 :]
    least, place = _least(later, matrix.gone[row + 1 :])
    matrix.bound[row], matrix.nearest[row] = from_bits(least), row + 1 + place


@workspace_kernel
def open_rows(matrix: Matrix) -> None:
    """Make every row live, and bound its distances."""
    matrix.used[0] = matrix.live.size
    for row in range(matrix.live.size):
        matrix.live[row], matrix.gone[row], matrix.floor[row // _BAND] = row, 0, 0.0
    for row in range(matrix.bound.size):
        _scan(matrix, row)


@step
def set_bound(matrix: Matrix, row: int, bound: float, nearest: int) -> None:
    """Set a row's bound where that may lower it."""
    matrix.bound[row], matrix.nearest[row], band = bound, nearest, row // _BAND
    matrix.floor[band] = from_bits(min(as_bits(bound), as_bits(matrix.floor[band])))


@step
def closest_row(matrix: Matrix) -> int:
    """Return the row whose bound is least and true, or -1 if every bound is NEVER."""
    while True:
        floor, band = _least(matrix.floor, matrix.shown[: matrix.floor.size])
        if floor == NEVER:
            return -1
        first = band * _BAND
        least, place = _least(matrix.bound[first:], matrix.gone[first : first + _BAND])
        matrix.floor[band], row = from_bits(least), first + place
        if least > floor:
            continue
        other = matrix.nearest[row]
        if not matrix.gone[other] and as_bits(matrix.distance[matrix.offset[row] + other]) == least:
            return row
        _scan(matrix, row)
        if as_bits(matrix.bound[row]) <= least:
            return row


@step
def next_within(matrix: Matrix, row: int, after: int, top: float) -> int:
    """Return the first row past `after` that is within `top` of `row`, or -1."""
    later, gone = matrix.distance[matrix.offset[row] + after + 1 :], matrix.gone[after + 1 :]
    for begin in range(0, gone.size, _CHUNK):
        chunk, mask, found = later[begin:], gone[begin : begin + _CHUNK], NEVER
        for i in range(mask.size):
            found = min(found, i | mask[i] if chunk[i] <= top else NEVER)
        if found < NEVER:
            return after + 1 + begin + found
    return -1


@step
def _place_of(matrix: Matrix, row: int) -> int:
    low, high = 0, min(row, matrix.used[0] - 1)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if matrix.live[middle] < row else (low, middle)
    return low


@step
def _load_row(matrix: Matrix, row: int, loaded: Floats) -> int:
    """Copy a row's distances to the live rows, and return its own place among them."""
    distance, offset, own = matrix.distance, matrix.offset, _place_of(matrix, row)
    earlier, later = matrix.live[:own], matrix.live[own + 1 : matrix.used[0]]
    for i in range(earlier.size):  # Down a column, each cell is a cache miss.
        prefetch(distance, offset[index(earlier[min(i + _AHEAD, own - 1)])] + row)
        loaded[i] = distance[index(offset[index(earlier[i])] + row)]
    rest, first = loaded[own + 1 :], offset[row]
    for i in range(later.size):
        rest[i] = distance[index(first + later[i])]
    return own


@step
def load(matrix: Matrix, a: int, b: int) -> float:
    """Load the distances of rows `a < b`, and return the least of them to any third row."""
    from_a, from_b, least = matrix.loaded[0], matrix.loaded[1], as_bits(np.inf)
    for place in (_load_row(matrix, a, from_a), _load_row(matrix, b, from_b)):
        from_a[place] = from_b[place] = np.inf
    for i in range(matrix.used[0]):
        least = min(least, as_bits(from_a[i]), as_bits(from_b[i]))
    return from_bits(least)


@step
def _work_out(matrix: Matrix, rule: Rule, a: int, b: int) -> None:
    """Replace the loaded distances of row `a` by those of its union with row `b`."""
    new, from_b, live, size = matrix.loaded[0], matrix.loaded[1], matrix.live, matrix.size
    between, size_a, size_b = matrix.distance[matrix.offset[a] + b], size[a], size[b]
    if rule.linkage == DINF:
        for column in range(matrix.points.shape[1]):
            own, other = size_a * matrix.points[a, column], size_b * matrix.points[b, column]
            matrix.points[a, column] = mean_of(own + other, abs(own) + abs(other), size_a + size_b)
        for i in range(matrix.used[0]):
            new[i] = box_distance(matrix.points, a, live[i], matrix.unit)
    # With the linkage fixed, each of these loops vectorises.
    elif rule.linkage == WARD:
        for i in range(matrix.used[0]):
            third = size[index(live[i])]
            new[i] = merged_distance(wide(WARD), new[i], from_b[i], between, size_a, size_b, third)
    else:
        for i in range(matrix.used[0]):
            new[i] = merged_distance(rule.linkage, new[i], from_b[i], between, size_a, size_b, 0.0)


@step
def merge(matrix: Matrix, rule: Rule, a: int, b: int) -> float:
    """Merge the loaded rows `a < b` into `a`, and return its least distance to another row."""
    distance, offset, bound = matrix.distance, matrix.offset, matrix.bound
    between, used = distance[offset[a] + b], matrix.used[0]
    _work_out(matrix, rule, a, b)
    own, other, new = _place_of(matrix, a), _place_of(matrix, b), matrix.loaded[0]
    new[other], least = between, NEVER  # The pair's own cell stays, so that this can be undone.
    for i in range(own):
        row, least = index(matrix.live[i]), min(least, as_bits(new[i]))
        distance[index(offset[row] + a)] = new[i]
        if new[i] < bound[row]:
            set_bound(matrix, wide(row), new[i], a)
    later, rest, first = matrix.live[own + 1 : used], new[own + 1 : used], offset[a]
    for i in range(later.size):
        distance[index(first + later[i])] = rest[i]
    new[other] = from_bits(NEVER)
    nearest, place = _least(rest, matrix.shown[: later.size])
    set_bound(matrix, a, from_bits(nearest), later[place])
    matrix.gone[b] = NEVER
    behind = matrix.live[other:used]
    for i in range(behind.size - 1):
        behind[i] = behind[i + 1]
    height = height_of(rule, between)
    if rule.linkage == DINF:  # A box only grows.
        height = max(height, matrix.height[a], matrix.height[b])
    matrix.used[0], matrix.height[a] = used - 1, height
    matrix.size[a] += matrix.size[b]
    return np.inf if used == 2 else from_bits(min(least, nearest))
