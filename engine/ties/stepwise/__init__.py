"""Agglomeration one merge at a time, on one matrix."""
