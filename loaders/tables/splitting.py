"""Rows of cells in one array of bytes, and splitting delimited text into them.

A string for each cell would take ten times the memory, and longer than all the rest of reading.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Bools, Bytes, Ints
from dendrograph.engine.compiled import hot_step, index, step, wide, workspace_kernel

JOINT = "\0"
_TAB, _LINE, _RETURN, _SPACE, _QUOTE, _FENCE = b'\t\n\r "`'
_NO_BREAK, _NO_BREAK_END = "\xa0".encode()


class Split(NamedTuple):
    """Rows in UTF-8, with `JOINT` after each cell.

    Attributes
    ----------
    starts, ends, widths
        Where each row lies in `data`, and its number of cells, without the empty ones at its end.
    lines, lengths
        The line on which it starts, and its number of cells as written.
    """

    data: Bytes
    starts: Ints
    ends: Ints
    widths: Ints
    lines: Ints
    lengths: Ints

    @classmethod
    def of(cls, records: Sequence[str]) -> "Split":
        """Take each row as its cells joined by `JOINT`."""
        encoded = [record.encode(errors="surrogatepass") for record in records]
        sizes = np.array([len(record) for record in encoded], np.int64)
        widths = np.array([record.count(0) + 1 for record in encoded], np.int64)
        ends = np.cumsum(sizes + 1) - 1
        data = np.frombuffer(bytearray(1).join([*encoded, b""]), np.uint8)
        return cls(data, ends - sizes, ends, widths, np.arange(sizes.size), widths)

    def part(self, rows: slice) -> "Split":
        return Split(self.data, *(column[rows] for column in self[1:]))

    def record(self, row: int) -> str:
        """Return a row's cells, joined by `JOINT`."""
        return str(self.data[self.starts[row] : self.ends[row]].data, "utf-8")

    def texts(self, wanted: Bools) -> list[str]:
        """Return the `wanted` cells, row by row. One row of `wanted` may stand for all."""
        out = np.empty(self.data.size + wanted.shape[1] * self.starts.size, np.uint8)
        size = _gather(self, wanted, out)
        return str(out[:size].data, "utf-8", "surrogatepass").split(JOINT)[:-1]


class QuoteError(Exception):
    """The quotes of the row that starts on line `args[0]` do not pair up."""


def split(text: Bytes, separator: str, room: int) -> Split:
    """Return the rows that are not empty, of which there are at most `room`.

    Quotes are those of RFC 4180, and spaces before a cell are dropped. If the separator is a space,
    any run of spaces and tabs is one.
    """
    rows = Split(np.empty(text.size + 1, np.uint8), *np.empty((5, room), np.int64))
    plain = np.arange(256, dtype=np.uint8)
    plain[ord(separator)] = 0
    plain[[_LINE, _RETURN, _SPACE, _QUOTE, _NO_BREAK, *[_TAB] * (separator == " ")]] = _LINE
    count = _split(text, ord(separator), plain, rows)
    if count < 0:
        raise QuoteError(-count)
    return rows.part(slice(count))


@workspace_kernel
def line_count(text: Bytes) -> int:
    """Return the number of lines, whichever way they end."""
    lines = 1
    for place in range(1, text.size):
        before = text[index(place - 1)]
        lines += (before == _LINE) | ((before == _RETURN) & (text[index(place)] != _LINE))
    return lines


@workspace_kernel
def _split(text: Bytes, separator: int, plain: Bytes, rows: Split) -> int:
    """Return the number of rows, or minus the line of one whose quotes are wrong.

    `plain` has what each byte becomes, or a line feed if that depends on its neighbours.
    """
    out, place, size, count, line = rows.data, 0, 0, 0, 1
    while place < text.size:
        start, length, rows.lines[count] = size, 1, line
        if _at(text, place) == _at(text, place + 1) == _at(text, place + 2) == _FENCE:
            while not _ends_line(_at(text, place)):
                place += 1
        while True:
            copied, joints = _copy_plain(text[place:], plain, out[size:])
            place, size, length = place + copied, size + copied, length + joints
            byte, opens = _at(text, place), size == start or out[size - 1] == 0
            if _ends_line(byte):
                break
            if byte == _QUOTE and opens:
                place, size, line = _unquote(text, place + 1, out, size, line)
                after = _past_blanks(text, place, separator)
                parted = after > place if separator == _SPACE else _at(text, after) == separator
                if place < 0 or not (parted or _ends_line(_at(text, after))):
                    return -wide(rows.lines[count])
                if separator == _SPACE and not _ends_line(_at(text, after)):
                    out[size], size, length = 0, size + 1, length + 1
                place = after
            elif byte in (_SPACE, _TAB) and (opens or separator == _SPACE):
                place = _past_blanks(text, place, separator)
                if not (opens or _ends_line(_at(text, place))):
                    out[size], size, length = 0, size + 1, length + 1
            else:
                out[size], place = _character(text, place)
                size += 1
        (_, place), line = _character(text, place), line + 1
        out[size], end, width = 0, size, length
        while end > start and out[end - 1] in (0, _SPACE, _TAB):
            end, width = end - 1, width - (out[end - 1] == 0)
        rows.starts[count], rows.ends[count] = start, end
        rows.widths[count], rows.lengths[count] = width, length
        size, count = (size + 1, count + 1) if end > start else (start, count)
    return count


@hot_step
def _copy_plain(text: Bytes, plain: Bytes, out: Bytes) -> tuple[int, int]:
    """Return how many bytes were plain, and how many of them separators."""
    joints = 0
    for place in range(text.size):
        byte = plain[text[place]]
        if byte == _LINE:
            return place, joints
        out[place], joints = byte, joints + (byte == 0)
    return text.size, joints


@hot_step
def _at(text: Bytes, place: int) -> int:
    return wide(text[index(place)]) if 0 <= place < text.size else _LINE


@hot_step
def _ends_line(byte: int) -> bool:
    return byte in (_LINE, _RETURN)


@hot_step
def _past_blanks(text: Bytes, place: int, separator: int) -> int:
    while _at(text, place) == _SPACE or (_at(text, place) == _TAB and separator == _SPACE):
        place += 1
    return place


@hot_step
def _character(text: Bytes, place: int) -> tuple[int, int]:
    """Return a byte and the next place. Every line end is a feed, and every space a plain one."""
    byte = _at(text, place)
    if byte == _RETURN:
        return _LINE, place + 1 + (_at(text, place + 1) == _LINE)
    if byte == _NO_BREAK and _at(text, place + 1) == _NO_BREAK_END:
        return _SPACE, place + 2
    return byte, place + 1


@step
def _unquote(text: Bytes, place: int, out: Bytes, size: int, line: int) -> tuple[int, int, int]:
    """Copy up to the closing quote. Return the place past it, or -1, and the size and line then."""
    while place < text.size:
        byte, place = _character(text, place)
        if byte == _QUOTE and _at(text, place) != _QUOTE:
            return place, size, line
        out[size] = byte
        place, size, line = place + (byte == _QUOTE), size + 1, line + (byte == _LINE)
    return -1, size, line


@workspace_kernel
def _gather(rows: Split, wanted: Bools, out: Bytes) -> int:
    size = 0
    for row in range(rows.starts.size):
        place, own = rows.starts[row], wanted[min(row, len(wanted) - 1)]
        reach = 0
        for column in range(own.size):
            reach = max(reach, (column + 1) * own[column])
        for column in range(reach):
            while column < rows.widths[row] and rows.data[index(place)]:
                out[index(size)] = rows.data[index(place)]
                place, size = place + 1, size + own[column]
            out[index(size)] = 0
            place, size = place + 1, size + own[column]
    return size
