"""Timings of every feature beside its peer."""
