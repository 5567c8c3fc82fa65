"""Reductions, aggregates, families and relevance (Fustinoni et al. 2022)."""
