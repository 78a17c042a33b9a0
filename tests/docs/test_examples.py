"""The Python examples of each page run in order, in an empty folder, as the cells of a notebook would."""

import re
import textwrap
from pathlib import Path

import pytest

from sciwidgets.testing import ModelServer
from tests.notebook.conftest import shell as shell

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = re.compile(r"^( *)```python\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
ONLINE = re.compile(r"""https?://|["' ](?:arxiv|pubmed|europepmc|openalex|s2):""")


def examples(page):
    return [textwrap.dedent(code) for _, code in EXAMPLE.findall(page.read_text(encoding="utf-8"))]


PAGES = [page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))) if examples(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, shell, monkeypatch):
    with ModelServer(lambda request: {"items": []}) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        for code in examples(page):
            assert not ONLINE.search(code), f"Fence this example as `python notest`:\n{code}"
            result = shell.run_cell(code)
            assert result.success, f"{result.error_before_exec or result.error_in_exec!r} in\n{code}"
