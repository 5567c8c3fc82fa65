"""From files and arrays to runs."""
