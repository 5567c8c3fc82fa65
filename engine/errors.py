"""Every error that dendrograph raises on purpose. A message names the value, place and cure."""


class DendrographError(Exception):
    """The root of dendrograph's errors."""


class InputError(DendrographError, ValueError):
    """A file, value or option that cannot be used as given."""


class LimitError(InputError):
    """An input past a stated limit."""


class DatabaseError(DendrographError):
    """The server cannot be reached, started or used."""
