"""Identities of items, subtrees and clusters. They depend on labels alone, and never change."""

import unicodedata
from collections.abc import Iterable
from hashlib import blake2b

KEY_MODULUS = 2**62


def canonical(label: str) -> str:
    """Return a label as it is stored: as written, in Unicode NFC."""
    return unicodedata.normalize("NFC", label)


def item_digest(label: str) -> bytes:
    """Return the 128-bit digest of a canonical label."""
    return blake2b(b"i" + label.encode(), digest_size=16).digest()


def subtree_digest(children: Iterable[bytes]) -> bytes:
    """Return the digest of the subtree with these children. In hex it is the subtree's id."""
    return blake2b(b"s" + b"".join(sorted(children)), digest_size=16).digest()


def item_key(label: str) -> tuple[int, int]:
    """Return the two 62-bit integers that an item adds to the id of each of its clusters."""
    digest = item_digest(label)
    return int.from_bytes(digest[:8]) % KEY_MODULUS, int.from_bytes(digest[8:]) % KEY_MODULUS


def key_id(first: int, second: int) -> str:
    """Return the id of the cluster whose members' keys have these sums."""
    return f"{first % KEY_MODULUS}-{second % KEY_MODULUS}"


def cluster_id(labels: Iterable[str]) -> str:
    """Return the id of the cluster of these canonical labels; repeats are ignored."""
    keys = [item_key(label) for label in set(labels)]
    return key_id(sum(key[0] for key in keys), sum(key[1] for key in keys))
