import shlex
from typing import NamedTuple

import pytest

from sciwidgets.cli import main
from tests.support.papers import write_papers


class Ended(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def sciwidgets(capsys):
    """Runs a command line in this process."""

    def run(line):
        code = main(shlex.split(line))
        return Ended(code, *capsys.readouterr())

    return run


@pytest.fixture
def papers(tmp_path):
    return write_papers(tmp_path / "papers", 4)


@pytest.fixture
def job(tmp_path, papers):
    """Writes job.yaml for the papers, with further settings."""
    return lambda more="": (tmp_path / "job.yaml").write_text(
        f"source: papers\nfields: name, radius[kpc]\n{more}"
    )
