"""Designed experiments: reading, d∞* clustering and clique graphs."""
