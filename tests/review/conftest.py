"""Fictional papers, and an extractor whose answers a test can change between runs."""

import pytest

import sciwidgets as sw
from sciwidgets.testing import ModelServer

FIELDS = "name, radius[kpc], distance[Mpc]"
CENSUS = """# A fictional census

Table 1. Sizes and distances.

| Name | Radius (pc) | Distance (Mpc) |
|---|---|---|
| Lark 1 | 612 ± 30 | 11.8 ± 0.7 |
| Lark 2 | 455 | 12.6 |
| Lark 3 | 338 | |

Lark 3 seems to be about as far away as 14.2 million parsecs would suggest.
"""
LETTER = "# A fictional letter\n\nLark-1 has a distance of 19.6 ± 0.9 Mpc.\n"


@pytest.fixture
def papers(tmp_path):
    folder = tmp_path / "papers"
    folder.mkdir()
    (folder / "census.md").write_text(CENSUS, encoding="utf-8")
    (folder / "letter.md").write_text(LETTER, encoding="utf-8")
    return folder


@pytest.fixture
def extract(papers):
    def finished(fields=FIELDS, source=papers, **arguments):
        run = sw.extract(source, fields, **arguments)
        run.result()
        return run

    return finished


@pytest.fixture
def run(extract):
    return extract()


@pytest.fixture
def ask(extract, papers):
    """A run over the census in which a model gives these items."""

    def answered(*items, fields=FIELDS, **arguments):
        with ModelServer(lambda _: {"items": list(items)}) as server:
            options = {"model": "m", "base_url": server.url, "prompt": f"Run {len(asked)}."}
            asked.append(items)
            return extract(fields, papers / "census.md", **options | arguments)

    asked = []
    return answered
