"""Holding the graph to the rules of the data model."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from dendrograph.cypher.database import Database, Row
from dendrograph.cypher.statements import statement
from dendrograph.cypher.store.deleting import clear_pending
from dendrograph.cypher.store.writer import writing
from dendrograph.engine.identity import item_digest, item_key, key_id, subtree_digest
from dendrograph.engine.progress import note, task

RULES = ("totals", "counts", "frequencies", "subtrees", "dendrograms", "parts", "orphans")
IDENTITIES = "The key of an item, and the id of a cluster or subtree, follow from the labels."
_SHARES = 13


def check(database: Database) -> list[Row]:
    """Return each broken rule with up to five examples.

    Like any writer, this waits its turn and first clears what an interrupted one left.
    """
    if not database.recognise():
        return []
    with writing(database) as writer, task("Checking", len(RULES) + 1) as advance:
        if writer.leftovers:
            clear_pending(writer)
            note("Cleared what an interrupted command had left.")
        examples = {}
        for rule in RULES:
            name = f"store/check/{rule}"
            wording = statement(name).partition("\n")[0].removeprefix("// ")
            examples[wording] = [row["example"] for row in database.read(name)]
            advance(1)
        examples[IDENTITIES] = list(islice(_wrong_identities(database), 5))
    return [{"rule": rule, "examples": found} for rule, found in examples.items() if found]


def _wrong_identities(database: Database) -> Iterator[str]:
    key_of = cache(lambda label: item_key(str(label)))
    for share in range(_SHARES):
        [nodes] = database.read("store/check/identities", share=share, shares=_SHARES)
        for label, key in nodes["items"]:
            if key != list(key_of(label)):
                yield f"item {label}"
        for cluster, size, members in nodes["clusters"]:
            sums = map(sum, zip(*map(key_of, members or ()), strict=True))
            if not members or size != len(members) or cluster != key_id(*sums):
                yield f"cluster {cluster}"
        for subtree, labels, children in nodes["subtrees"]:
            try:
                digests = [*map(item_digest, labels), *map(bytes.fromhex, children)]
            except (AttributeError, TypeError, ValueError):
                digests = []
            if subtree != subtree_digest(digests).hex():
                yield f"subtree {subtree}"
