"""The relative rounding noise within which two distances tie, unless the user gives another."""

TOLERANCE = 1e-9
