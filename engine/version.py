"""The version, kept in the lowest layer because every stored run records it."""

VERSION = "0.1.0"
