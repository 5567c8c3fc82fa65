"""From distances to the runs of the first paper (Leal et al. 2016)."""
