"""Counts of dendrograms as text. `str` and `int` refuse more than 4,300 digits."""

from decimal import Decimal


def count_text(count: int) -> str:
    """Write every digit of a count."""
    return str(Decimal(count))


def brief_count(count: int) -> str:
    """Write a count for people."""
    return f"{count:,}" if count < 10**21 else f"{Decimal(count):.3g}"
