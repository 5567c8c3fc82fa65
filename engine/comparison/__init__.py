"""Collections against each other."""
