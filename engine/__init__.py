"""Computation on arrays. Nothing here reads a file, opens a database or prints."""
