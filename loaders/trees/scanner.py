"""The compiled scanner of Newick, on its own or inside NEXUS. Its input ends with `PADDING`."""

from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bytes, Ints
from dendrograph.engine.compiled import hot_step, kernel, step
from dendrograph.engine.trees.assembly import FORK, Batch
from dendrograph.loaders.tables.limits import MAX_LABEL
from dendrograph.loaders.trees.limits import MAX_NESTING, MAX_NODES, MAX_SPELLINGS
from dendrograph.loaders.trees.numbers import read_number

_WORD = 8
PADDING = bytes(_WORD)

# Why a scan stops.
(DONE, END, COMMAND, NO_TREE, NO_LABEL, NO_NUMBER, MISPLACED, UNCLOSED, NO_SEMICOLON) = range(9)
(TOO_DEEP, TOO_LARGE, TOO_LONG, TOO_MANY) = range(9, 13)
_EMPTY = -1
# The columns of a scanned tree: where its statement, its first bracket, the text after its last
# bracket and its end are, and how many children its root has.
HEAD, BODY, TAIL, STOP, DEGREE = range(5)

_OPEN, _CLOSE, _COMMA, _COLON, _SEMICOLON, _COMMENT, _UNCOMMENT = b"(),:;[]"
_QUOTE, _DOUBLE_QUOTE, _SPACE, _EQUALS, _HASH, _TAB = b"'\" =#\t"
_N, _A, _U = b"nau"
_LOWER_CASE = 32
_TREE = int.from_bytes(b"tree")
_UTREE = int.from_bytes(b"utree")
_ENDS_LABEL = np.isin(np.arange(256), list(b"(),:;[]\0"))
_IN_NUMBER = np.isin(np.arange(256), list(b"0123456789.eE+-\r\n"))


class Spellings(NamedTuple):
    """Each distinct leaf as it is written: number `i` is `text[start[i]:start[i + 1]]`."""

    used: Ints
    start: Ints
    text: Bytes
    slot: Ints  # One more than a spelling's number, by open addressing.

    @classmethod
    def empty(cls) -> "Spellings":
        start, slot = np.zeros(MAX_SPELLINGS + 1, np.int64), np.zeros(2 * MAX_SPELLINGS, np.int32)
        return cls(np.zeros(1, np.int64), start, np.empty(256 * MAX_SPELLINGS, np.uint8), slot)


@kernel
def scan(
    data: Bytes,
    place: int,
    nexus: bool,
    measured: bool,
    spellings: Spellings,
    batch: Batch,
    trees: Ints,
) -> tuple[int, int, int]:
    """Read trees from `place` into `batch`, whose leaves become numbers of `spellings`.

    Return how many there were, why the scan stopped and where. `trees` gets their columns, and
    the start of the statement that came next. Unless `measured`, lengths are passed over.
    `batch` has room for a node a byte, or for twice `MAX_NODES`.
    """
    count = 0
    while True:
        trees[count, HEAD] = place
        if count + 1 == len(trees) or batch.start[count] > MAX_NODES:
            return count, DONE, place
        status, place = _head(data, place, nexus)
        if status == _EMPTY:
            continue
        if status == DONE:
            trees[count, BODY] = place
            status, place = _body(data, place, measured, spellings, batch, trees, count)
        if status != DONE:
            return count, END if place == data.size - _WORD else status, place
        trees[count, STOP] = place
        count += 1


@hot_step
def _at(data: Bytes, place: int) -> int:
    """Return `data[place]`, without the test for a negative index."""
    return int(data[np.uint64(place)])


@step
def _skip(data: Bytes, place: int) -> int:
    """Pass blanks and comments, which may nest."""
    depth = 0
    while data[place] and (depth or data[place] <= _SPACE or data[place] == _COMMENT):
        depth += (data[place] == _COMMENT) - (data[place] == _UNCOMMENT)
        place += 1
    return place


@hot_step
def _label_end(data: Bytes, place: int) -> int:
    """Pass a label, in quotes or up to the next punctuation."""
    quote = data[place]
    if quote != _QUOTE and quote != _DOUBLE_QUOTE:
        while not _ENDS_LABEL[_at(data, place)]:
            place += 1
        return place
    while data[place] == quote:  # A doubled quote stands for itself.
        place += 1
        while data[place] and data[place] != quote:
            place += 1
        place += data[place] != 0
    return place


@step
def _head(data: Bytes, place: int, nexus: bool) -> tuple[int, int]:
    """Pass what comes before a tree's first bracket, or else a whole NEXUS command."""
    place = _skip(data, place)
    while data[place] == _HASH:  # The word #NEXUS, or in Newick a line of remarks.
        while data[place] >= _SPACE + nexus or (data[place] == _TAB and not nexus):
            place += 1
        place = _skip(data, place)
    if data[place] == _SEMICOLON:
        return _EMPTY, place + 1
    word = letters = 0
    while letters < 6 and _A <= data[place + letters] | _LOWER_CASE <= _U:
        word, letters = word << 8 | data[place + letters] | _LOWER_CASE, letters + 1
    is_tree = not nexus or word in (_TREE, _UTREE)
    named, fresh = not nexus, True
    while data[place] and data[place] != _SEMICOLON:
        byte = data[place]
        if is_tree and named and (byte in (_OPEN, _CLOSE)):
            return DONE if byte == _OPEN else MISPLACED, place
        if byte == _COMMENT:
            place = _skip(data, place)
        elif fresh and (byte in (_QUOTE, _DOUBLE_QUOTE)):
            place = _label_end(data, place)
        else:
            place += 1
        named |= byte == _EQUALS
        fresh = byte <= _SPACE or byte in (_COMMA, _EQUALS, _COMMENT)
    return COMMAND if data[place] and not is_tree else NO_TREE, place


@hot_step
def _body(
    data: Bytes,
    place: int,
    measured: bool,
    spellings: Spellings,
    batch: Batch,
    trees: Ints,
    tree: int,
) -> tuple[int, int]:
    """Read one tree from its first bracket to just past its semicolon."""
    first = batch.start[tree]
    nodes, fork, depth, degree = 0, -1, 0, 0
    while True:
        if _at(data, place) <= _SPACE or _at(data, place) == _COMMENT:
            place = _skip(data, place)
        if nodes == MAX_NODES or depth > MAX_NESTING:
            return TOO_LARGE if nodes == MAX_NODES else TOO_DEEP, place
        node, nodes, degree = nodes, nodes + 1, degree + (depth == 1)
        batch.above[first + node], batch.leaf[first + node] = fork, FORK
        if _at(data, place) == _OPEN:
            fork, depth, place = node, depth + 1, place + 1
            continue
        end = _label_end(data, place)
        if end == place or not _at(data, end):
            return NO_LABEL, end
        number = _spelling(data, place, end, spellings)
        if number < 0:
            return -number, place
        batch.leaf[first + node], place = number, end
        while True:
            batch.length[first + node], place = _length(data, place, measured)
            if place < 0:
                return NO_NUMBER, -place
            if _at(data, place) != _CLOSE or not depth:
                break
            node, fork, depth = fork, batch.above[first + fork], depth - 1
            trees[tree, TAIL] = place = place + 1
            if _at(data, place) != _COLON:  # The label of a fork is a name or a support.
                place = _label_end(data, _skip(data, place))
        if depth and _at(data, place) == _COMMA:
            place += 1
        elif depth:
            return UNCLOSED if _at(data, place) == _SEMICOLON else MISPLACED, place
        elif _at(data, place) != _SEMICOLON:
            return NO_SEMICOLON if _at(data, place) == _OPEN else MISPLACED, place
        else:
            batch.start[tree + 1], trees[tree, DEGREE] = first + nodes, degree
            return DONE, place + 1


@hot_step
def _length(data: Bytes, place: int, measured: bool) -> tuple[float, int]:
    """Read a branch length if there is one. The place is negated if it is not a number."""
    if _at(data, place) <= _SPACE or _at(data, place) == _COMMENT:
        place = _skip(data, place)
    if _at(data, place) != _COLON:
        return np.nan, place
    place += 1
    if _at(data, place) <= _SPACE or _at(data, place) == _COMMENT:
        place = _skip(data, place)
    length, end = read_number(data, place) if measured else (np.nan, place)
    while not measured and _IN_NUMBER[_at(data, end)]:
        end += 1
    if _at(data, end) != _COMMA and _at(data, end) != _CLOSE:
        while length != length and _at(data, end) | _LOWER_CASE in (_N, _A):
            end += 1  # R writes NA or NaN for an unknown length.
        end = _skip(data, end)
        if not _ENDS_LABEL[_at(data, end)]:
            # Perhaps only the end of the buffer cut the number short.
            rest = _label_end(data, end)
            return length, -(place if data[rest] else rest)
    return length, -place if abs(length) == np.inf else end


@hot_step
def _spelling(data: Bytes, begin: int, end: int, spellings: Spellings) -> int:
    """Return the number of `data[begin:end]`, which is added if new; or a status, negated."""
    while _at(data, end - 1) <= _SPACE:
        end -= 1
    code = 0
    for i in range(begin, end, _WORD):
        code = (code ^ code >> 29 ^ _word_before(data, i, end)) * 0x2545F4914F6CDD1D
    slot = (code >> 45) & (spellings.slot.size - 1)
    while spellings.slot[slot]:
        number = spellings.slot[slot] - 1
        first = spellings.start[number]
        if spellings.start[number + 1] - first == end - begin:
            differs = 0
            for i in range(0, end - begin, _WORD):
                known = _word_before(spellings.text, first + i, first + end - begin)
                differs |= known ^ _word_before(data, begin + i, end)
            if not differs:
                return int(number)
        slot = (slot + 1) & (spellings.slot.size - 1)
    number = spellings.used[0]
    first = spellings.start[number]
    if end - begin > 5 * MAX_LABEL:
        return -TOO_LONG
    if number == MAX_SPELLINGS or first + end - begin + _WORD > spellings.text.size:
        return -TOO_MANY
    for i in range(end - begin):
        spellings.text[first + i] = data[begin + i]
    spellings.start[number + 1] = first + end - begin
    spellings.slot[slot] = spellings.used[0] = number + 1
    return int(number)


@hot_step
def _word_before(data: Bytes, place: int, end: int) -> int:
    """Return up to eight bytes as one integer. The compiler makes the loop a single load."""
    word = np.int64(0)
    for i in range(_WORD):
        word |= np.int64(_at(data, place + i)) << 8 * i
    return int(word) << 8 * max(place + _WORD - end, 0)
