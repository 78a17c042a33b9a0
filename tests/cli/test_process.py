"""The command as a process of its own: signals, terminals and pipes."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pandas as pd
import pytest

from sciwidgets.testing import ModelServer
from tests.support.papers import asked_about, honest

COMMAND = [sys.executable, "-m", "sciwidgets"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and pseudo-terminals")


@pytest.fixture
def held(job):
    """A job whose model answers about two papers, and about the rest once `released` is set."""
    released = threading.Event()

    def reply(request):
        if (asked_about(request) or 0) > 2:
            released.wait(60)
        return honest(request)

    with ModelServer(reply) as server:
        job(f"model: m\nbase_url: {server.url}\nconcurrency: 1\nexporters: rows.csv")
        server.released = released
        yield server
        released.set()


def read_until(lines, text):
    assert any(text in line for line in lines), f"{text!r} was never printed"


def test_help_imports_no_library_of_the_engine():
    code = (
        "import sys; before = set(sys.modules); from sciwidgets.cli import main; "
        "main(['run', '--help']); print(*set(sys.modules) - before)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"pandas", "numpy", "pydantic", "IPython", "yaml", "sqlite3"} & set(loaded.split())


@posix_only
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_cleanly_and_the_next_call_resumes(sciwidgets, held, number, code):
    with subprocess.Popen([*COMMAND, "run", "job.yaml"], stderr=subprocess.PIPE, text=True) as process:
        read_until(process.stderr, "2 of 4 papers, 2 rows")
        process.send_signal(number)
        read_until(process.stderr, "Stopping")
        held.released.set()
        rest = process.stderr.read()
    assert (process.returncode, "Cancelled: 3 of 4" in rest, "Traceback" in rest) == (code, True, False)
    assert len(pd.read_csv("rows.csv")) == 3
    assert sciwidgets("run job.yaml").code == 0
    assert (len(pd.read_csv("rows.csv")), len(held.requests)) == (4, 4)


def test_a_killed_run_is_shown_as_interrupted_with_its_rows(sciwidgets, held):
    def status():
        runs = json.loads(sciwidgets("status job.yaml --json").out)
        return [(run["status"], run["rows"]) for run in runs]

    with subprocess.Popen([*COMMAND, "run", "job.yaml", "--quiet"]) as process:
        while status() != [("running", 2)]:
            assert process.poll() is None
            time.sleep(0.1)
        process.kill()
    assert status() == [("interrupted", 2)]
    assert len(sciwidgets("export --partial").out.splitlines()) == 1 + 2


@posix_only
def test_a_terminal_gets_a_bar(held):
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    with (
        subprocess.Popen([*COMMAND, "run", "job.yaml"], stderr=terminal) as process,
        open(screen, errors="replace") as shown,
    ):
        os.close(terminal)
        read_until(shown, "| 2/4")
        held.released.set()
        assert process.wait() == 0
    assert Path("rows.csv").exists()


@posix_only
def test_a_closed_pipe_gives_no_traceback(sciwidgets, job):
    job()
    sciwidgets("run")
    with subprocess.Popen([*COMMAND, "status"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
