"""SciPy linkage matrices in files: `.npy`, or text with four numbers a line.

Text may stack several matrices. A comment `# labels: [...]` names the observations in JSON, and
`# [&W 2]` weights the next matrix.
"""

import io
import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dendrograph.engine.core.dendrogram import Dendrogram
from dendrograph.engine.errors import InputError
from dendrograph.engine.trees.conversions import from_linkage, to_linkage
from dendrograph.loaders.text import decoded

_NUMPY_MARK = b"\x93NUMPY"
_NUMBER = rb"[-+]?\d[\d.eE+-]*+"
_ROW = re.compile(rb"^[ \t]*+%s(?:[ \t,;]++%s){3}[ \t]*+\r?$" % (_NUMBER, _NUMBER), re.MULTILINE)
_COMMENT = re.compile(rb"^#.*", re.MULTILINE)


def is_linkage(start: bytes) -> bool:
    """Tell from the start of a file whether it holds linkage matrices."""
    if start.startswith((_NUMPY_MARK, b"# labels: [")):
        return True
    bare = _COMMENT.sub(b"", start.removeprefix(BOM_UTF8))
    return b"(" not in bare and bool(_ROW.search(bare))


def read_linkages(
    data: bytes, shown: str, labels: Sequence[str] | None
) -> Iterator[tuple[Dendrogram, float]]:
    """Yield each matrix of a file as a dendrogram, with its weight."""
    if data.startswith(_NUMPY_MARK):
        try:
            array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
        except Exception:  # A damaged header raises whatever its parser runs into.
            raise InputError(f"{shown} is not an array of numbers. Save it again.") from None
        matrices = [(matrix, 1.0) for matrix in (array if array.ndim == 3 else [array])]
    else:
        matrices, written = _text_matrices(decoded(data, shown), shown)
        labels = labels or written
    for number, (matrix, weight) in enumerate(matrices, 1):
        try:
            yield from_linkage(matrix, labels), weight
        except InputError as error:
            raise InputError(f"{shown}, tree {number}: {error}") from None


def labels_line(labels: Sequence[str]) -> str:
    return f"# labels: {json.dumps(list(labels))}\n"


def linkage_text(tree: Dendrogram, weight: float) -> str:
    rows = (f"{a:.0f}\t{b:.0f}\t{h!r}\t{n:.0f}\n" for a, b, h, n in to_linkage(tree).tolist())
    return (f"# [&W {weight!r}]\n" if weight != 1 else "") + "".join(rows)


def _text_matrices(text: str, shown: str) -> tuple[list[tuple[Any, float]], list[str] | None]:
    matrices, labels = [], None
    rows: list[list[float]] = []
    weight = 1.0
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if line.startswith("# labels:"):
                labels = [str(label) for label in json.loads(line.partition(":")[2])]
            elif written := re.fullmatch(r"# \[&W (\d[\d.e+-]*)\]", line):
                weight = float(written[1])
            elif (fields := re.findall(r"[^\s,;]+", line)) and not line.startswith("#"):
                left, right, height, size = map(float, fields)
                rows.append([left, right, height, size])
        except (ValueError, TypeError):
            if number == 1 and not any(map(str.isdigit, line)):
                continue  # The names of the columns.
            raise InputError(
                f"{shown}, line {number}: a row of a linkage matrix is four numbers. Save it "
                "with numpy.savetxt or numpy.save."
            ) from None
        if labels and rows and len(rows) == len(labels) - 1:
            matrices.append((rows, weight))
            rows, weight = [], 1.0
    return matrices + [(rows, weight)] * bool(rows), labels
