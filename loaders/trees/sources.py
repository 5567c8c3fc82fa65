"""Whatever may hold trees, as something that can be read more than once."""

import hashlib
import io
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from itertools import chain, islice, starmap
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO, TypeVar

import numpy as np

from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.progress import task
from dendrograph.engine.trees.assembly import FORK, Batch
from dendrograph.engine.trees.conversions import from_linkage
from dendrograph.engine.trees.newick import drawing_order
from dendrograph.loaders import text
from dendrograph.loaders.trees import limits
from dendrograph.loaders.trees.linkage import is_linkage, read_linkages
from dendrograph.loaders.trees.newick import Head, NewickReader, Trees, is_nexus

Value = TypeVar("Value")

CHUNK_BYTES = 1 << 19
_START_BYTES = 1 << 16  # What is looked at to tell the format.
_SHORT_TREE_BYTES = 256
_TREE_TEXT = re.compile(r"\s*[(\[#].*[;)]\s*", re.DOTALL)


class Source:
    """A file, Newick text or trees in memory. A whole reading sets `checksum` and `notes`."""

    shown = name = stem = "trees"
    checksum = ""
    notes: Iterable[str] = ()
    row_numbers = False

    def read(self, whole: bool = False) -> Iterator[tuple[int, Trees]]:
        """Yield batches of trees, each with the number of trees before it.

        Unless they are wanted `whole`, they may lack their names and branch lengths.
        """
        count = 0
        for trees in self._batches(whole):
            yield count, trees
            count += len(trees.heads)
            self._check_count(count)
        if not count:
            raise InputError(
                f"{self.shown} holds no tree. Give Newick, NEXUS or a SciPy linkage matrix."
            )

    def _batches(self, whole: bool) -> Iterator[Trees]:
        raise NotImplementedError

    def _check_count(self, trees: int) -> None:
        if trees > limits.MAX_TREES:
            raise LimitError(
                f"{self.shown} has more than the limit of {limits.MAX_TREES:,} trees. Thin it."
            )


class _Stream(Source):
    def __init__(self, content: text.FilePath | BinaryIO, labels: Sequence[str] | None) -> None:
        self._content, self._labels = content, labels

    def _opened(self) -> tuple[AbstractContextManager[BinaryIO], int | None]:
        if isinstance(self._content, str | PathLike):
            path = Path(self._content).expanduser()
            size = path.stat().st_size if path.is_file() and path.suffix != ".gz" else None
            return text.open_bytes(self._content), size
        self._content.seek(0)
        return nullcontext(self._content), None

    def _count_short_trees(self) -> None:
        """Refuse too many before any is read. For short trees, counting is far the quicker."""
        with self._opened()[0] as stream:
            count = stream.read(_START_BYTES).count(b";")
            short = count * _SHORT_TREE_BYTES > _START_BYTES
            while short and (piece := stream.read(CHUNK_BYTES)):
                count += piece.count(b";")
                self._check_count(count)

    def _batches(self, whole: bool) -> Iterator[Trees]:
        self._count_short_trees()
        opened, size = self._opened()
        digest = hashlib.sha256()
        with opened as stream, task(f"Reading {self.shown}", size) as advance:

            def read() -> Iterator[bytes]:
                while piece := stream.read(CHUNK_BYTES):
                    digest.update(piece)
                    advance(len(piece))
                    yield piece

            with _ahead(read()) as pieces:
                first = list(islice(pieces, 1 + _START_BYTES // CHUNK_BYTES))
                start = b"".join(first)[:_START_BYTES]
                if is_linkage(start) and not is_nexus(start):
                    data = b"".join([*first, *islice(pieces, text.MAX_BYTES // CHUNK_BYTES)])
                    if next(pieces, b""):
                        raise LimitError(f"{self.shown} is past the limit of 1 GB. Split it.")
                    self.row_numbers = self._labels is None and not data.startswith(b"# labels:")
                    yield from starmap(_as_trees, read_linkages(data, self.shown, self._labels))
                elif self._labels is not None:
                    raise InputError(
                        f"--labels is for linkage matrices, and {self.shown} names its own leaves. "
                        "Leave it out."
                    )
                else:
                    reader = NewickReader(chain(first, pieces), self.shown, is_nexus(start), whole)
                    with _ahead(iter(reader)) as batches:
                        yield from batches
                    self.notes = sorted(reader.notes)
        self.checksum = digest.hexdigest()


class _InMemory(Source):
    def __init__(self, trees: Sequence[Any], labels: Sequence[str] | None) -> None:
        self._trees = [t if isinstance(t, Dendrogram) else from_linkage(t, labels) for t in trees]
        self.row_numbers = labels is None and not all(isinstance(t, Dendrogram) for t in trees)
        parts = (
            (repr(tree.labels).encode(errors="replace"), tree.parent.data, tree.height.data)
            for tree in self._trees
        )
        self.checksum = text.checksum(*(part for three in parts for part in three))

    def _batches(self, whole: bool) -> Iterator[Trees]:
        return map(_as_trees, self._trees)


def open_sources(given: Any, labels: Sequence[str] | None, stack: ExitStack) -> list[Source]:
    """Sort out what the user gave. Pipes are copied to temporary files that `stack` removes."""
    if isinstance(given, io.IOBase):
        given = given.read()
    if isinstance(given, bytes):
        given = text.decoded(given, "trees")
    single = isinstance(given, str | PathLike | Dendrogram) or not isinstance(given, Iterable)
    parts: list[Any] = [given] if single else list(given)
    if not parts:
        raise InputError("No trees were given. Give one or more files.")
    if all(isinstance(part, str) and _TREE_TEXT.fullmatch(part) for part in parts):
        return [text_source("\n;".join(parts), labels)]
    if all(isinstance(part, str | PathLike) for part in parts):
        return [_file(part, labels, stack) for part in parts]
    is_array = hasattr(given, "shape") or hasattr(parts[0], "shape")
    if not (is_array or isinstance(parts[0], Dendrogram | list | tuple)):
        raise InputError(
            f"Trees cannot be read from {type(given).__name__}. Give files, Newick text, SciPy "
            "linkage matrices or Dendrograms."
        )
    is_one_matrix = not isinstance(parts[0], Dendrogram) and np.ndim(parts[0]) < 2
    return [_InMemory([parts] if is_one_matrix else parts, labels)]


def text_source(newick: str, labels: Sequence[str] | None = None) -> Source:
    return _Stream(io.BytesIO(newick.encode(errors="surrogatepass")), labels)


def read_labels(given: Iterable[object] | text.FilePath | None) -> list[str] | None:
    """Return the labels for linkage matrices, from a file with one on each line or as given."""
    if isinstance(given, str | PathLike):
        return [line.strip() for line in text.read_text(given).splitlines() if line.strip()]
    return None if given is None else [str(label) for label in given]


def _file(path: text.FilePath, labels: Sequence[str] | None, stack: ExitStack) -> Source:
    content: text.FilePath | BinaryIO = path
    if fspath(path) == "-" or not os.path.isfile(Path(path).expanduser()):  # noqa: PTH113
        content = stack.enter_context(TemporaryFile())  # noqa: SIM115
        with text.open_bytes(path) as stream:
            shutil.copyfileobj(stream, content)
    source = _Stream(content, labels)
    source.shown, source.name = text.shown(path), text.source_name(path)
    source.stem = text.stem(path)
    return source


@contextmanager
def _ahead(values: Iterator[Value]) -> Iterator[Iterator[Value]]:
    """Give the same values, while another thread works out the next one."""

    def prefetched() -> Iterator[Value]:
        coming = pool.submit(next, values, None)
        while (value := coming.result()) is not None:
            coming = pool.submit(next, values, None)
            yield value

    with ThreadPoolExecutor(1) as pool:
        yield prefetched()


def _as_trees(tree: Dendrogram, weight: float = 1.0) -> Trees:
    order, above = drawing_order(tree)
    leaf = np.where(order < len(tree.labels), order, FORK).astype(np.int32)
    batch = Batch(np.array([0, order.size]), above, leaf, tree.lengths[order])
    return Trees(batch, list(tree.labels), [Head("", tree.rooted, weight)], [2])
