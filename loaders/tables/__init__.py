"""Tables and matrices as people save them, and the distances between their rows."""
