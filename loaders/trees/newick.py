"""Reading Newick and NEXUS text as a stream of batches of trees."""

import re
from codecs import BOM_UTF8
from collections.abc import Generator, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from dendrograph.engine.arrays import Ints
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.identity import canonical
from dendrograph.engine.trees.assembly import Batch
from dendrograph.loaders.tables.limits import MAX_LABEL
from dendrograph.loaders.trees import limits, scanner
from dendrograph.loaders.trees.scanner import (
    BODY,
    DEGREE,
    HEAD,
    PADDING,
    STOP,
    TAIL,
    Spellings,
    scan,
)

_TREES_AT_ONCE = 4096
_NEXUS = re.compile(rb"(?:\A|[\r\n])[ \t]*(?:#nexus|begin[ \t]+trees[ \t]*;)", re.IGNORECASE)
_WORD = re.compile(r"""\[[^\[\]]*+\]|'(?:[^']|'')*+'|"[^"]*+"|[^\s\[\],=;]++|[\[\],]""")
_FIRST_WORDS = re.compile(rb"\S[^\r\n]{0,29}")
_ROOTING = re.compile(rb"\[\s*&([RU])\s*\]|\A\s*(U)TREE\s", re.IGNORECASE)
_WEIGHT = re.compile(rb"\[\s*&W\s([^\]]{0,100})\]", re.IGNORECASE)
_PHYLIP_WEIGHT = re.compile(rb"\[\s*(\d+\.\d+)\s*\];\Z")
_PROBLEMS = {
    scanner.END: "the file ends inside a tree, a quote or a comment. Close it, or if the program "
    "that wrote the file was stopped, delete the unfinished last tree",
    scanner.NO_TREE: "this is not a tree. Give Newick such as ((a,b),c); or NEXUS",
    scanner.NO_LABEL: "a leaf has no label. Name it, or remove the extra comma or brackets",
    scanner.NO_NUMBER: "a branch length is not a number. Write it as 0.5 or 5e-1, and put single "
    "quotes around a label that holds a colon",
    scanner.MISPLACED: "this is not Newick. Check the brackets and commas, and put single quotes "
    "around a label that holds punctuation",
    scanner.UNCLOSED: "the tree ends with a bracket still open. Close it",
    scanner.NO_SEMICOLON: "a tree begins before the last one has ended. End each tree with ;",
    scanner.TOO_DEEP: f"brackets nest deeper than the limit of {limits.MAX_NESTING:,}",
    scanner.TOO_LARGE: f"the tree has more than the limit of {limits.MAX_NODES:,} nodes. Prune it",
    scanner.TOO_LONG: f"a label is longer than the limit of {MAX_LABEL:,} characters. Shorten it",
    scanner.TOO_MANY: f"the file has more than the limit of {limits.MAX_SPELLINGS:,} labels",
}


class Head(NamedTuple):
    """What a file says about a tree. `rooted` is None if it does not say."""

    name: str = ""
    rooted: bool | None = None
    weight: float = 1.0


_UNSAID = Head()


class Trees(NamedTuple):
    """Some trees of one source. The numbers in `batch.leaf` are places in `labels`.

    A source hands out the same list of labels, grown, for as long as its numbers keep their sense.
    """

    batch: Batch
    labels: list[str]
    heads: list[Head]
    root_degrees: list[int]


def is_nexus(start: bytes) -> bool:
    return bool(_NEXUS.search(start.removeprefix(BOM_UTF8).partition(b"(")[0]))


class NewickReader:
    """The trees in a stream, with the lines and the TRANSLATE table passed so far.

    Names and branch lengths are read only if the trees are wanted `whole`.
    """

    def __init__(self, pieces: Iterator[bytes], shown: str, nexus: bool, whole: bool) -> None:
        self._pieces, self._shown, self._whole = pieces, shown, whole
        self._spellings = Spellings.empty()
        self._labels: list[str] = []
        self._taxa: dict[str, str] = {}
        self._translation: dict[str, str] = {}
        self._nexus = nexus
        self._data, self._lines, self._trees = b"", 0, 0
        self.notes: set[str] = set()

    def __iter__(self) -> Iterator[Trees]:
        rest = next(self._pieces, b"").removeprefix(BOM_UTF8)
        while more := self._more(len(rest)):
            done = yield from self._scanned(b"".join((rest, *more, PADDING)))
            self._lines += int(np.count_nonzero(np.frombuffer(self._data, np.uint8, done) == 10))
            rest = self._data[done : -len(PADDING)]
            if len(rest) >= limits.MAX_STATEMENT:
                raise LimitError(
                    f"{self._place(done)}: no semicolon within the limit of "
                    f"{limits.MAX_STATEMENT:,} bytes. Give Newick or NEXUS trees."
                )
        # The last semicolon is often left out, and one too many does no harm.
        done = yield from self._scanned(rest + b"\n;" + PADDING, last=True)
        if done < len(rest):
            raise self._error(scanner.END, len(rest.rstrip()) - 1)

    def _more(self, least: int) -> list[bytes]:
        """Read on. Doubling an unfinished statement keeps its repeated scans linear in all."""
        more = []
        while least >= 0 and (piece := next(self._pieces, b"")):
            more.append(piece)
            least -= len(piece)
        return more

    def _scanned(self, data: bytes, last: bool = False) -> Generator[Trees, None, int]:
        """Yield the whole trees in `data`, and return where its unfinished statement starts."""
        self._data, place = data, 0
        while True:
            batch = Batch.with_room(_TREES_AT_ONCE, min(len(data) - place, 2 * limits.MAX_NODES))
            columns = np.empty((_TREES_AT_ONCE + 1, 5), np.int64)
            count, status, place = scan(
                np.frombuffer(data, np.uint8),
                place,
                self._nexus,
                self._whole,
                self._spellings,
                batch,
                columns,
            )
            if count:
                yield self._described(batch, columns[:count])
            begin = int(columns[count, HEAD])
            if status == scanner.END:
                return begin
            if status == scanner.COMMAND:
                self._obey(begin, place)
                place += 1
            elif last and place == len(data) - len(PADDING) - 1 and status != scanner.NO_TREE:
                return begin
            elif status == scanner.NO_TREE:  # Point at where the text starts, not where it ends.
                line = _FIRST_WORDS.search(data, begin, place)
                raise self._error(status, line.end() - 1 if line else place)
            elif status != scanner.DONE:
                raise self._error(status, place)

    def _described(self, batch: Batch, columns: Ints) -> Trees:
        heads = []
        for begin, body, tail, stop in columns[:, (HEAD, BODY, TAIL, STOP)].tolist():
            plain = body - begin < 3 and not self._data.endswith(b"]", tail, stop - 1)
            heads.append(_UNSAID if plain else self._head(begin, body, self._data[tail:stop]))
            self._trees += 1
        start, text = self._spellings.start, self._spellings.text
        # Spellings are numbered as they come, so these trees have all up to their greatest.
        for number in range(len(self._labels), batch.leaf[: batch.start[len(heads)]].max() + 1):
            self._labels.append(self._label(text[start[number] : start[number + 1]].tobytes()))
        return Trees(batch, self._labels, heads, columns[:, DEGREE].tolist())

    def _head(self, begin: int, body: int, tail: bytes) -> Head:
        head = self._data[begin:body]
        rooting = _ROOTING.search(head)
        rooted = rooting and rooting[1] in (b"R", b"r")
        weight = 1.0
        if written := _WEIGHT.search(head) or _PHYLIP_WEIGHT.search(tail):
            weight = _weight(written[1])
            if not 0 <= weight < 1e100:
                raise InputError(
                    f"{self._place(body)}: the weight {written[1].decode(errors='replace')!r} is "
                    "not a number from 0 up. Write it as [&W 0.5] or [&W 1/2]."
                )
        name = ""
        if self._nexus and self._whole:
            words = [word for word in _words(head.decode(errors="replace")) if word != "*"]
            name = _unquoted(words[-1])[:MAX_LABEL] if len(words) > 1 else ""
        return Head(name, rooted, weight)

    def _label(self, spelling: bytes) -> str:
        word = self._text(spelling)
        if word[0] not in "'\"" and len(lines := word.splitlines()) > 1:
            word = "".join(lines)
            self.notes.add(f"{self._shown} breaks lines inside labels, which were joined.")
        word = _unquoted(word)
        label = canonical(self._translation.get(word) or self._taxa.get(word, word))
        if not 0 < len(label) <= MAX_LABEL:
            status = scanner.TOO_LONG if label else scanner.NO_LABEL
            raise self._error(status, self._data.find(spelling), numbered=False)
        return label

    def _obey(self, begin: int, end: int) -> None:
        """Take from a NEXUS command what bears on the labels of later trees."""
        opening = _words(self._data[begin : min(end, begin + (1 << 16))].decode(errors="replace"))
        command = next((word.lower() for word in opening if not word.startswith("#")), "")
        if command not in ("begin", "taxlabels", "translate"):
            return
        words = _words(self._text(self._data[begin:end]))
        words = words[[word.lower() for word in words].index(command) + 1 :]
        self._labels, self._translation = [], {}
        if command == "taxlabels":
            taxa = [_unquoted(word) for word in words if word != ","]
            numbered = {str(number): label for number, label in enumerate(taxa, 1)}
            self._taxa = numbered | {label: label for label in taxa}
        elif command == "translate":
            for comma, group in groupby(words, lambda word: word == ","):
                key, *label = map(_unquoted, group)
                if not comma and (len(label) != 1 or key in self._translation):
                    raise InputError(
                        f"{self._place(end)}: TRANSLATE must give {key!r} one label. Put commas "
                        "between its entries, and single quotes around a label with spaces."
                    )
                self._translation |= {} if comma else {key: label[0]}
        if self._spellings.used[0]:
            self._spellings = Spellings.empty()

    def _text(self, raw: bytes) -> str:
        try:
            return raw.decode()
        except UnicodeDecodeError as error:
            raise self._not_text(self._data.find(raw) + error.start) from None

    def _not_text(self, place: int) -> InputError:
        return InputError(
            f"{self._place(place)}: this is not UTF-8 text. Save the file with the encoding UTF-8."
        )

    def _place(self, place: int) -> str:
        line = self._lines + self._data.count(b"\n", 0, place) + 1
        return f"{self._shown}, line {line}"

    def _error(self, status: int, place: int, numbered: bool = True) -> InputError:
        if b"\0" in self._data[: -len(PADDING)]:
            return self._not_text(self._data.index(b"\0"))
        before = self._data[max(place - 30, 0) : place + 1].decode(errors="ignore").strip()
        tree = f", tree {self._trees + 1}" if numbered else ""
        kind = LimitError if status >= scanner.TOO_DEEP else InputError
        return kind(f"{self._place(place)}{tree}, at {before!r}: {_PROBLEMS[status]}.")


def _words(text: str) -> list[str]:
    """Split NEXUS text into words and commas, without its comments."""
    words, depth = [], 0
    for word in _WORD.findall(text):
        depth = max(depth + (word == "[") - (word == "]"), 0)
        if not depth and word[0] not in "[]":
            words.append(word)
    return words


def _unquoted(word: str) -> str:
    quote = word[0]
    return word[1:-1].replace(2 * quote, quote) if quote in "'\"" and word[-1] == quote else word


def _weight(written: bytes) -> float:
    above, _, below = written.partition(b"/")
    try:
        return float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        return -1
