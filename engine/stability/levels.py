"""The scores from which summaries call a cluster well supported."""

WELL_SUPPORTED = {"f_s": 0.95, "group_jaccard": 0.75, "au": 0.95, "jaccard": 0.75}
