import json
import re
from typing import NamedTuple

import pytest
from hypothesis import settings

from dendrograph.commands.main import main

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("quick")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def command(capsys):
    """Run the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        # Which tasks last long enough to be named depends on the machine.
        return Outcome(stop.value.code or 0, out, re.sub(r"(?m)^.*\w\)?\.\.\.\n", "", err))

    return run
