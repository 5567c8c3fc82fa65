"""A cluster as a user asks for it, and the four frequencies that answer."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dendrograph.engine.errors import InputError
from dendrograph.engine.identity import canonical

_PLAIN = re.compile(r"""[^\s()\[\]'":;,]+""")
_QUOTED = r"'(?:[^']|'')*+'"
_SET_FIELD = re.compile(rf"\s*+({_QUOTED}|(?!')[^,]*+)\s*+(,|\Z)")
_SURROGATE = re.compile("[\ud800-\udfff]")  # What Python makes of bytes that are not UTF-8.
_NEWICK_TOKEN = re.compile(
    rf"\s+|\[[^\]]*\]|:[^(),;\[]*|;\s*\Z|(?P<mark>[(),])|(?P<label>{_QUOTED}|[^(),:;\['][^(),:;\[]*)"
)


class Estimate(NamedTuple):
    """A frequency. `low` and `high` bound its 95% interval, and are None when it is exact."""

    value: float
    low: float | None = None
    high: float | None = None


class Frequencies(NamedTuple):
    """The mean of each contrast of Leal et al. (2016); None where it is not defined."""

    f_g: Estimate | None
    f_rg: Estimate | None
    f_s: Estimate | None
    f_rs: Estimate | None


@dataclass(frozen=True)
class Query:
    """A set of items, or a subtree over them.

    Attributes
    ----------
    labels
        The distinct items.
    parts
        For a subtree, the children of each of its subtrees, lowest first: `i` below `len(labels)`
        is an item, and `len(labels) + j` is part `j`. A pair is its own subtree; a larger set has
        no parts.
    """

    labels: tuple[str, ...]
    parts: tuple[tuple[int, ...], ...] = ()

    def __str__(self) -> str:
        names = dict(enumerate(map(quoted, self.labels)))
        if not self.parts or len(names) == 2:
            return ",".join(names.values())
        for part, children in enumerate(self.parts):
            names[len(self.labels) + part] = f"({','.join(map(names.pop, children))})"
        return names.popitem()[1]


def quoted(label: str) -> str:
    """Write a label so that Newick and a cluster on the command line both read it back."""
    return label if _PLAIN.fullmatch(label) else "'" + label.replace("'", "''") + "'"


def parse_cluster(cluster: str | Iterable[str] | Query) -> Query:
    """Read `a,b,c`, a Newick subtree such as `((a,b),c)`, or labels in any container."""
    if isinstance(cluster, Query):
        return cluster
    if not isinstance(cluster, str):
        query = _set_query(str(label) for label in cluster)
    elif cluster.lstrip().startswith("("):
        query = _subtree_query(cluster)
    else:
        query = _set_query(_set_labels(cluster))
    if len(query.labels) < 2:
        raise InputError(
            f"The cluster {cluster!r} needs two or more items, as in a,b or ((a,b),c)."
        )
    if not all(query.labels) or _SURROGATE.search("".join(query.labels)):
        raise InputError(f"The cluster {cluster!r} has a label that is empty or not UTF-8 text.")
    return query


def substituted(query: Query, groups: Sequence[Sequence[str]]) -> Query | None:
    """Put a group of labels in the place of each item; None if under two labels are left.

    In a subtree an empty group prunes its item, and a larger one becomes a part.
    """
    labels = tuple(sorted(label for group in groups for label in group))
    if len(labels) < 3 or not query.parts:
        return _set_query(labels) if len(labels) > 1 else None
    place = {label: number for number, label in enumerate(labels)}
    parts: list[tuple[int, ...]] = []

    def joined(children: list[int]) -> list[int]:
        if len(children) < 2:
            return children
        parts.append(tuple(children))
        return [len(labels) + len(parts) - 1]

    nodes = [joined([place[label] for label in group]) for group in groups]
    for part in query.parts:
        nodes.append(joined([node for child in part for node in nodes[child]]))
    return Query(labels, tuple(parts))


def _unquoted(token: str) -> str:
    return token[1:-1].replace("''", "'") if token.startswith("'") else token.strip()


def _set_query(labels: Iterable[str]) -> Query:
    distinct = tuple(sorted({canonical(label) for label in labels}))
    return Query(distinct, ((0, 1),) if len(distinct) == 2 else ())


def _set_labels(text: str) -> list[str]:
    labels, place = [], 0
    while place < len(text):
        field = _SET_FIELD.match(text, place)
        if not field:
            raise InputError(f"In the cluster {text!r}, close the quote at character {place + 1}.")
        if field[1]:
            labels.append(_unquoted(field[1]))
        place = field.end()
    return labels


def _subtree_query(text: str) -> Query:
    labels: list[str] = []
    parts: list[list[int]] = []  # Until the items are counted, part j is written ~j.
    opened: list[list[int]] = [[]]
    place, last = 0, ","
    while place < len(text):
        token = _NEWICK_TOKEN.match(text, place)
        kind = (token["mark"] or (token["label"] and "label")) if token else "bad"
        if not token or (kind and not _may_follow(kind, last, len(opened) - 1)):
            raise InputError(
                f"The cluster {text!r} is not Newick at character {place + 1}. Write it as "
                "((a,b),c), with single quotes around labels that hold punctuation."
            )
        if kind == "(":
            opened.append([])
        elif kind == ")":
            children = opened.pop()
            if len(children) > 1:
                parts.append(children)
            opened[-1].append(~(len(parts) - 1) if len(children) > 1 else children[0])
        elif kind == "label" and last != ")":  # A label after a bracket is a support value.
            opened[-1].append(len(labels))
            labels.append(canonical(_unquoted(token["label"])))
        place, last = token.end(), kind or last
    if len(opened) > 1:
        raise InputError(f"The cluster {text!r} leaves a bracket open. Close it.")
    if repeated := [label for label, times in Counter(labels).items() if times > 1]:
        raise InputError(f"The subtree {text!r} holds {repeated[0]!r} twice. Name each item once.")
    items = len(labels)
    return Query(
        tuple(labels), tuple(tuple(c if c >= 0 else items + ~c for c in part) for part in parts)
    )


def _may_follow(kind: str, last: str, depth: int) -> bool:
    if kind == "(":
        return last in ("(", ",")
    if kind == "label":
        return last != "label"
    return depth > 0 and last in (")", "label")
