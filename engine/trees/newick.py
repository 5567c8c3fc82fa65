"""Writing Newick."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isfinite
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bytes, Floats, Ints
from dendrograph.engine.compiled import kernel, step
from dendrograph.engine.core.collection import Collection
from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.core.folds import least_up, preorder
from dendrograph.engine.core.subtrees import Dag
from dendrograph.engine.query import quoted

FROM_HEIGHTS = ".12g"  # A difference of heights has their rounding noise in its last digits.

_CHUNK_BYTES = 1 << 22
_OPEN, _COMMA, _CLOSE = b"(,)"


class _Pieces(NamedTuple):
    """Piece `i` is `text[start[i]:start[i + 1]]`: the labels, what surrounds a tree, the rest."""

    text: Bytes
    start: Ints


def newick_label(label: str) -> str:
    """Quote a label unless every Newick and NEXUS reader takes it as written.

    That rules out `_`, which outside quotes stands for a space.
    """
    return label if re.fullmatch(r"(?:[^\W_]|\.)+", label) else "'" + label.replace("'", "''") + "'"


def newick_chunks(collection: Collection, names: Sequence[str]) -> Iterator[bytes]:
    """Yield each distinct dendrogram as a line of UTF-8, with heights as branch lengths.

    `names` stand for the items as they are, unquoted.
    """
    dag, height = _by_least_item(collection.dag), collection.height
    with np.errstate(invalid="ignore"):
        lengths = np.repeat(height[dag.items :], np.diff(dag.start)) - height[dag.child]
    distinct = np.unique(lengths)
    pieces = [*names, "[&R] ", ";\n"]
    branch = len(pieces) + np.searchsorted(distinct, lengths)
    pieces += _branches(distinct, FROM_HEIGHTS)
    for text, _ in _written(dag, collection.roots, pieces, branch):
        yield text


def subtree_texts(collection: Collection, nodes: Ints) -> list[str]:
    """Write subtrees without lengths, as a cluster is asked for."""
    dag = _by_least_item(collection.dag)
    pieces = [*map(quoted, collection.labels), "", ""]
    branch = np.full(dag.child.size, dag.items)
    return [
        text[begin:end].decode()
        for text, ends in _written(dag, nodes, pieces, branch)
        for begin, end in pairwise([0, *ends])
    ]


def tree_newick(tree: Dendrogram) -> str:
    """Write one dendrogram, with heights as branch lengths."""
    order, above = drawing_order(tree)
    names = [*map(newick_label, tree.labels), *[""] * (order.size - len(tree.labels))]
    ordered = [names[node] for node in order.tolist()]
    text = preorder_newick(ordered, above, tree.lengths[order], FROM_HEIGHTS)
    return text if tree.rooted else f"[&U] {text}"


def preorder_newick(names: Sequence[str], above: Ints, lengths: Floats, form: str = "") -> str:
    """Write a tree given in pre-order: each node's name, its parent's place and its branch."""
    texts = list(map(str.__add__, names, _branches(lengths, form)))
    written, opened = [], [-1]
    for place, following in enumerate([*above[1:].tolist(), -1]):
        if following == place:
            written.append("(")
            opened.append(place)
            continue
        written.append(texts[place])
        while opened[-1] != following:
            written += (")", texts[opened.pop()])
        written.append("," if following >= 0 else ";")
    return "".join(written)


def drawing_order(tree: Dendrogram) -> tuple[Ints, Ints]:
    """Return the nodes in pre-order, children by their least item, and each parent's place."""
    dag = Dag.of_parents(tree.parent, len(tree.labels))
    return preorder(_by_least_item(dag), tree.parent.size - 1)


def _branches(lengths: Floats, form: str) -> list[str]:
    return [f":{length:{form}}" if isfinite(length) else "" for length in lengths.tolist()]


def _by_least_item(dag: Dag) -> Dag:
    """Order children by their least item, so that a subtree has one spelling everywhere."""
    owner = np.repeat(np.arange(dag.start.size - 1), np.diff(dag.start))
    least = least_up(dag, np.arange(dag.items))
    order = np.argsort(owner * dag.items + least[dag.child], kind="stable")
    return dag._replace(child=dag.child[order])


def _written(
    dag: Dag, roots: Ints, texts: Sequence[str], branch: Ints
) -> Iterator[tuple[bytes, list[int]]]:
    """Yield the text of `roots` in chunks, with where each tree ends in its chunk."""
    encoded = [text.encode() for text in texts]
    start = np.cumsum([0, *map(len, encoded)])
    pieces = _Pieces(np.frombuffer(b"".join(encoded), np.uint8), start)
    width = _widths(dag, start, branch)
    roots = np.asarray(roots, np.int64)
    ends = np.cumsum(width[roots] + (start[dag.items + 2] - start[dag.items]))
    seen = np.full(width.size, -1)
    first = offset = 0
    while first < roots.size:
        last = min(int(np.searchsorted(ends, offset + _CHUNK_BYTES)) + 1, roots.size)
        out = np.empty(ends[last - 1] - offset, np.uint8)
        _write(dag, roots[first:last], pieces, branch, width, seen, offset, out)
        yield out.tobytes(), (ends[first:last] - offset).tolist()
        first, offset = last, int(ends[last - 1])


@kernel
def _widths(dag: Dag, start: Ints, branch: Ints) -> Ints:
    """Return the bytes in each node's text."""
    width = np.ones(dag.items + dag.start.size - 1, np.int64)
    for item in range(dag.items):
        width[item] = start[item + 1] - start[item]
    for subtree in range(dag.start.size - 1):
        for link in range(dag.start[subtree], dag.start[subtree + 1]):
            length = start[branch[link] + 1] - start[branch[link]]
            width[dag.items + subtree] += width[dag.child[link]] + length + 1
    return width


@step
def _copy(source: Bytes, begin: int, size: int, out: Bytes, place: int) -> int:
    for i in range(size):  # Unsigned indices cannot wrap round, which lets the loop vectorise.
        out[np.uint64(place + i)] = source[np.uint64(begin + i)]
    return place + size


@step
def _put(pieces: _Pieces, piece: int, out: Bytes, place: int) -> int:
    begin = pieces.start[piece]
    return _copy(pieces.text, begin, pieces.start[piece + 1] - begin, out, place)


@kernel
def _write(
    dag: Dag,
    roots: Ints,
    pieces: _Pieces,
    branch: Ints,
    width: Ints,
    seen: Ints,
    offset: int,
    out: Bytes,
) -> None:
    """Fill `out`, which starts at `offset` of the whole text.

    `seen` has where each subtree was last written. One that is already in `out` is copied.
    """
    stack = np.empty((dag.items, 2), np.int64)
    end = 0
    for root in roots:
        stack[0, 0], stack[0, 1], depth = root, _put(pieces, dag.items, out, end), 1
        end = _put(pieces, dag.items + 1, out, stack[0, 1] + width[root])
        while depth:
            depth -= 1
            node, place = stack[depth, 0], stack[depth, 1]
            if node < dag.items:
                _put(pieces, node, out, place)
            elif seen[node] >= offset:
                _copy(out, seen[node] - offset, width[node], out, place)
            else:
                seen[node], mark = offset + place, _OPEN
                for link in range(dag.start[node - dag.items], dag.start[node - dag.items + 1]):
                    out[place], mark = mark, _COMMA
                    stack[depth, 0], stack[depth, 1] = dag.child[link], place + 1
                    depth += 1
                    place = _put(pieces, branch[link], out, place + 1 + width[dag.child[link]])
                out[place] = _CLOSE
