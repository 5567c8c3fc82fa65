"""From a table or matrix, in any form, to the distances between its items."""

from functools import partial
from os import PathLike
from typing import Any

import numpy as np

from dendrograph.engine.arrays import Floats
from dendrograph.engine.core.proximities import Proximities, Setting
from dendrograph.engine.errors import InputError
from dendrograph.loaders.tables import matrices
from dendrograph.loaders.tables.cells import Cells, brief, file_cells, listed, read_cells
from dendrograph.loaders.tables.labels import are_row_numbers, sorted_labels
from dendrograph.loaders.tables.matrices import Matrix
from dendrograph.loaders.tables.metrics import condensed, is_narrow, noise_of, pair_at
from dendrograph.loaders.tables.observations import Observations, observations
from dendrograph.loaders.tables.options import TableOptions
from dendrograph.loaders.tables.phylip import item_count
from dendrograph.loaders.tables.rows import Origin, read_rows
from dendrograph.loaders.tables.scaling import (
    check_suited,
    dominance_notes,
    scaled,
    without_constants,
)
from dendrograph.loaders.tables.symmetry import matrix_distances

__all__ = ["TableOptions", "proximities_of", "read_input", "read_proximities"]

_FOR_TABLES = ("metric", "columns", "exclude", "scale", "missing", "label", "row_numbers")


def read_proximities(source: Any, options: TableOptions | None = None) -> Proximities:
    """Read a path, a DataFrame or an array, and return the distances between its items."""
    options = options or TableOptions()
    return proximities_of(read_input(source, options), options)


def read_input(source: Any, options: TableOptions) -> Observations | Matrix:
    """Read a table or a matrix, and compute nothing yet."""
    is_matrix = options.distances or options.similarities
    may_be_matrix = not (options.observations or options.row_numbers)
    if isinstance(source, str | PathLike):
        rows = read_rows(source, options.sheet, are_items=not (is_matrix or options.transpose))
        counted = item_count(rows)
        if is_matrix or (may_be_matrix and counted and counted[0] == 0):
            return matrices.file_matrix(rows, options.header)
        cells = file_cells(rows, options.header)
    else:
        cells = read_cells(source)
        if is_matrix and cells.numbered and len(cells.header) == 1:
            return matrices.condensed_matrix(cells)
    if is_matrix or (may_be_matrix and matrices.is_labelled_matrix(cells)):
        return matrices.table_matrix(cells)
    if not options.observations:
        _refuse_partial_matrix(cells)
        _refuse_unlabelled_matrix(cells)
    return observations(cells, options)


def proximities_of(data: Observations | Matrix, options: TableOptions) -> Proximities:
    """Return the checked distances of what `read_input` gave."""
    if isinstance(data, Matrix):
        return _from_matrix(data, options)
    metric, scale = options.metric, options.scale
    table = without_constants(data, metric, scale)
    points = scaled(table.values, metric, scale)
    check_suited(table, points, metric)
    source = partial(condensed, points, metric)
    distances = source if is_narrow(points, metric) else source()
    if options.missing == "pairwise" and not callable(distances):
        _check_shared(distances, table, metric)
    method = _method(table.origin, options, table.row_numbers) | {"metric": metric, "scale": scale}
    notes = table.notes + dominance_notes(table, metric, scale)
    stem = table.origin.stem
    return Proximities(table.labels, distances, noise_of(metric), points, stem, method, notes)


def _from_matrix(matrix: Matrix, options: TableOptions) -> Proximities:
    origin, notes = matrix.origin, matrix.notes
    if given := [name for name in options.settings() if name in _FOR_TABLES]:
        raise InputError(
            f"{origin.shown} is read as a matrix, to which --{given[0].replace('_', '-')} does not "
            "apply. Leave it out, or give --observations if the rows are observations."
        )
    labels, order = sorted_labels(
        matrix.labels, options.prefix, origin.shown, lambda i: f"item {i + 1}"
    )
    distances, top = matrix_distances(matrix, order, options.similarities)
    if options.similarities:
        notes += (f"Took {top:g} − similarity as the distance.",)
    elif not options.distances:
        notes += (f"{origin.shown} is read as a matrix of distances.",)
    method = _method(origin, options, are_row_numbers(matrix.labels))
    method["metric"] = "similarities" if options.similarities else "distances"
    return Proximities(labels, distances, 1e-12 * abs(top), None, origin.stem, method, notes)


def _method(origin: Origin, options: TableOptions, row_numbers: bool) -> dict[str, Setting]:
    implied = ("distances", "similarities", "observations")
    method: dict[str, Setting] = {
        name: value for name, value in options.settings().items() if name not in implied
    }
    if row_numbers:
        method["row_numbers"] = True
    return method | {"source": origin.source, "checksum": origin.checksum}


def _refuse_unlabelled_matrix(cells: Cells) -> None:
    square = cells.values[:, -len(cells) :]
    if len(cells) < 2 or len(cells.header) not in (len(cells), len(cells) + 1):
        return
    diagonal = square.diagonal()
    distances = (np.abs(diagonal) < 1e-7).all()
    similarities = np.allclose(diagonal, 1) and not np.isin(square, (0, 1)).all()
    if (distances or similarities) and np.allclose(square, square.T):
        option = "--distances" if distances else "--similarities"
        raise InputError(
            f"{cells.origin.shown} is square and symmetric with {0 if distances else 1} on its "
            f"diagonal. Give {option} if it is a matrix, or --observations if it is a table."
        )


def _refuse_partial_matrix(cells: Cells) -> None:
    if not len(cells) / 2 < len(cells.header) - 1 < 2 * len(cells) or not cells.is_text[:, 0].any():
        return
    rows = {label: row for row, label in enumerate(cells.texts([0])[:, 0])}
    columns = set(cells.header[1:])
    diagonal = [
        cells.values[rows[name], k] for k, name in enumerate(cells.header) if k and name in rows
    ]
    most = len(diagonal) > max(len(rows), len(columns)) / 2
    if most and set(rows) != columns and len(np.unique(diagonal)) == 1:
        raise InputError(
            f"{cells.origin.shown} names most of its rows and columns alike, as a matrix does, but "
            f"has {listed(sorted(set(rows) ^ columns))} on one side only. Give both sides the same "
            "labels, or give --observations if it is a table."
        )


def _check_shared(distances: Floats, table: Observations, metric: str) -> None:
    place = int(distances.argmax())
    if np.isnan(distances[place]):
        a, b = (brief(table.labels[item]) for item in pair_at(place, len(table.labels)))
        raise InputError(
            f"{table.origin.shown}: {a} and {b} share too few columns for a {metric} distance. "
            "Remove one of them, or use --missing drop-items."
        )
