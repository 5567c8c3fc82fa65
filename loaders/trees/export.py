"""Writing a run, or trees that stand for it, to a file."""

import io
import shutil
from collections.abc import Iterator, Sequence
from itertools import chain, count
from os import fspath
from pathlib import Path
from typing import Any, Literal

import numpy as np

from dendrograph.engine.core.collecting import collect
from dendrograph.engine.core.run import Run
from dendrograph.engine.errors import InputError, LimitError
from dendrograph.engine.progress import note, task
from dendrograph.engine.trees.assembly import FORK
from dendrograph.engine.trees.intervals import CONTRASTS, as_frequencies, frequency_fields
from dendrograph.engine.trees.listing import collections_of
from dendrograph.engine.trees.newick import newick_chunks, newick_label, preorder_newick
from dendrograph.engine.trees.rows import cluster_rows
from dendrograph.loaders.text import FilePath
from dendrograph.loaders.trees.choice import Choice, Laid, chosen_trees
from dendrograph.loaders.trees.graphml import graphml
from dendrograph.loaders.trees.linkage import labels_line, linkage_text
from dendrograph.loaders.trees.output import opened
from dendrograph.loaders.tsv import write_tsv

Form = Literal["newick", "nexus", "linkage", "tsv", "graphml"]

_FOREIGN_ENDINGS = (".npy", ".csv", ".json", ".xlsx", ".html", ".png", ".svg", ".pdf")
_ENDINGS = {
    ".nex": "nexus",
    ".nexus": "nexus",
    ".nxs": "nexus",
    ".linkage": "linkage",
    ".tsv": "tsv",
    ".graphml": "graphml",
}


def export(run: Run, out: FilePath, form: Form | None, choice: Choice) -> None:
    """Write what `choice` asks for to `out`, which is standard output if it is `-`."""
    path = Path(out).expanduser()
    zipped = path.suffix.lower() == ".gz"
    ending = Path(path.stem if zipped else path).suffix.lower()
    wanted = form or _ENDINGS.get(ending, ending if ending in _FOREIGN_ENDINGS else "newick")
    if wanted not in _WRITERS:
        raise InputError(f"There is no export as {wanted}. Choose from {', '.join(_WRITERS)}.")
    if choice.everything and wanted in ("newick", "nexus", "linkage") and fspath(out) != "-":
        _check_room(run, path, zipped)
    pieces = _WRITERS[wanted](run, choice)
    # Most refusals come before the first piece, and should leave no trace.
    first = next(pieces)
    with opened(path if fspath(out) != "-" else None, zipped) as write:
        for piece in chain([first], pieces):
            write(piece)


def _check_room(run: Run, path: Path, zipped: bool) -> None:
    if run.forest is None or run.dendrograms_interval or not path.parent.is_dir():
        return
    least = run.dendrograms * (1 if zipped else 8) * len(run.labels)
    if least > shutil.disk_usage(path.parent).free:
        raise LimitError(
            f"The dendrograms of {run.name} would not fit on the disk that holds {path}. Export "
            "them with --sample N, --consensus or --representative."
        )


def _is_plain(run: Run, choice: Choice) -> bool:
    """Whether the trees need no names, weights or lengths of their own."""
    if not choice.everything:
        return False
    if run.forest is not None and not run.dendrograms_interval:
        return True
    collection = run.collection
    return collection.rooted and not collection.instances and bool((collection.weights == 1).all())


def _plain_chunks(run: Run, names: Sequence[str]) -> Iterator[bytes]:
    with task("Writing dendrograms", float(min(run.dendrograms, 10**30))) as advance:
        for collection in collections_of(run):
            yield from newick_chunks(collection, names)
            advance(collection.roots.size)


def _trees(run: Run, choice: Choice) -> Iterator[Laid]:
    with task("Writing trees") as advance:
        for laid in chosen_trees(run, choice):
            yield laid
            advance(1)


def _newick(run: Run, choice: Choice) -> Iterator[bytes]:
    names = [newick_label(label) for label in run.labels]
    if _is_plain(run, choice):
        yield from _plain_chunks(run, names)
    else:
        for laid in _trees(run, choice):
            yield _line(laid, names, choice.support, described=False).encode()


def _nexus(run: Run, choice: Choice) -> Iterator[bytes]:
    labels = [newick_label(label) for label in run.labels]
    names = [str(number) for number in range(1, len(labels) + 1)]
    taxa = "".join(f"\n    {label}" for label in labels)
    table = ",".join(f"\n    {name} {label}" for name, label in zip(names, labels, strict=True))
    opening = (
        f"#NEXUS\n\nBEGIN TAXA;\n  DIMENSIONS NTAX={len(labels)};\n  TAXLABELS{taxa}\n  ;\nEND;\n\n"
        f"BEGIN TREES;\n  TRANSLATE{table}\n  ;\n"
    ).encode()
    if _is_plain(run, choice):
        lines = (line for chunk in _plain_chunks(run, names) for line in chunk.splitlines(True))
        trees = (("", line) for line in lines)
    else:
        trees = (
            (laid.name, _line(laid, names, choice.support, described=True).encode())
            for laid in _trees(run, choice)
        )
    for number, (name, line) in zip(count(1), trees):
        yield b"%s  TREE %s = %s" % (opening, newick_label(name or str(number)).encode(), line)
        opening = b""
    yield b"END;\n"


def _line(laid: Laid, names: Sequence[str], support: str, described: bool) -> str:
    """Write a tree. Its forks are labelled by `support`; if `described`, all four are noted."""
    texts = [names[item] if item != FORK else "" for item in laid.item.tolist()]
    if laid.scores is not None:
        for place in np.flatnonzero(laid.item == FORK)[1:]:
            found = as_frequencies(laid.scores[place])._asdict()
            remarks = []
            for contrast in CONTRASTS if described else [support]:
                if (estimate := found[contrast]) and described:
                    remarks.append(f"{contrast}={_share(estimate.value)}")
                if estimate and estimate.low is not None:
                    bounds = f"{_share(estimate.low)},{_share(estimate.high)}"
                    remarks.append(f"{contrast}_interval={{{bounds}}}")
            label = _share(found[support].value) if found[support] else ""
            texts[place] = label + (f"[&{','.join(remarks)}]" if remarks else "")
    weight = f"[&W {laid.weight!r}] " if laid.weight != 1 else ""
    tree = preorder_newick(texts, laid.above, laid.lengths, laid.form)
    return f"[&{'R' if laid.rooted else 'U'}] {weight}{tree}\n"


def _share(value: float) -> str:
    """Round a frequency to six digits, but never up to 1."""
    return f"{value if value == 1 else min(value, 0.999999):.6g}"


def _linkage(run: Run, choice: Choice) -> Iterator[bytes]:
    opening = labels_line(run.labels)
    for laid in _trees(run, choice):
        if opening and not laid.rooted:
            note("A linkage matrix has a root. Import these again with --unrooted.")
        yield (opening + linkage_text(laid.dendrogram(run.labels)[0], laid.weight)).encode()
        opening = ""


def _tsv(run: Run, choice: Choice) -> Iterator[bytes]:
    if choice.sample is not None:
        raise InputError("--sample gives trees. Export them as newick, nexus, linkage or graphml.")
    if choice.everything:
        rows = cluster_rows(run.clusters)
    else:
        trees = enumerate(_trees(run, choice), 1)
        rows = [{"tree": n, **row} for n, laid in trees for row in _fork_rows(laid, run.labels)]
    text = io.StringIO()
    write_tsv(rows, text)
    yield text.getvalue().encode()


def _fork_rows(laid: Laid, labels: tuple[str, ...]) -> Iterator[dict[str, Any]]:
    assert laid.scores is not None
    tree, node = laid.dendrogram(labels)
    scores, alone = np.empty((tree.parent.size, 4, 3)), collect([tree])
    scores[node] = laid.scores
    for row, found in zip(alone.cluster.tolist(), scores[len(labels) :], strict=True):
        members = alone.clusters.members(row)
        yield {"members": members, "size": len(members), **frequency_fields(as_frequencies(found))}


def _graphml(run: Run, choice: Choice) -> Iterator[bytes]:
    yield graphml(run, None if choice.everything else _trees(run, choice))


_WRITERS = {
    "newick": _newick,
    "nexus": _nexus,
    "linkage": _linkage,
    "tsv": _tsv,
    "graphml": _graphml,
}
