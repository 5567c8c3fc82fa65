"""Counts and their uncertainty as text. `str` and `int` refuse more than 4,300 digits."""

import math
from decimal import Decimal


def count_text(count: int) -> str:
    """Write every digit of a count."""
    return str(Decimal(count))


def parse_count(text: str) -> int:
    """Read a count that `count_text` wrote."""
    return int(Decimal(text))


def brief_count(count: int, estimated: bool = False) -> str:
    """Write a count for people."""
    return f"{count:,}" if count < (10**6 if estimated else 10**21) else f"{Decimal(count):.3g}"


def described_count(count: int, interval: tuple[int, int] | None) -> str:
    """Write a count for people, with its 95% interval if it is an estimate."""
    if interval is None:
        return brief_count(count)
    middle, low, high = (brief_count(figure, True) for figure in (count, *interval))
    return f"about {middle} (95%: {low} to {high})"


def reach_text(margin: float) -> str:
    """Write how far an interval reaches, rounded up so that it is never understated."""
    return f"±{math.ceil(100 * margin) / 100:.2f}"
