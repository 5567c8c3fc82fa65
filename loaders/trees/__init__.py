"""Tree files: reading and writing."""
