"""Replicates of a table under resampling, noise and choice of method."""
