import pytest

from dendrograph.engine.errors import InputError
from dendrograph.loaders.tables.proximities import TableOptions, read_proximities


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file, and anything else as it is."""

    def run(source, **options):
        if isinstance(source, str | bytes):
            path = tmp_path / "data.csv"
            path.write_bytes(source.encode() if isinstance(source, str) else source)
            source = path
        return read_proximities(source, TableOptions(**options))

    return run


@pytest.fixture
def refusal(read):
    """Return the message with which an input is refused."""

    def run(source, **options):
        with pytest.raises(InputError) as error:
            read(source, **options)
        return str(error.value)

    return run
