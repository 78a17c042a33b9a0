import asyncio

import pytest

import sciwidgets as sw


@pytest.fixture
def extract():
    """Run the built-in extractor on some blocks, checking that every value has a claim that points at it."""

    def run(fields, *blocks, title=""):
        blocks = tuple(sw.Paragraph(block) if isinstance(block, str) else block for block in blocks)
        paper = sw.Paper(title, blocks)
        extractor = sw.BuiltinExtractor(fields)
        extraction = asyncio.run(extractor.extract(paper))
        for entity in extraction:
            assert list(entity) == extractor.columns
            filled = {field.name for field in extractor.fields if entity[field.columns[-1]] is not None}
            assert sorted(claim.field for claim in entity.claims) == sorted(filled)
            for claim in entity.claims:
                assert paper.text[claim.place.start : claim.place.end].replace("\\|", "|") == claim.text
        return extraction

    return run


@pytest.fixture
def rows(extract):
    """Each row as a tuple of its fields' values, then its context if it has one."""

    def run(fields, *blocks, title=""):
        names = [field.name for field in sw.BuiltinExtractor(fields).fields]
        return [
            (*(_rounded(entity[name]) for name in names), *filter(None, [entity["context"]]))
            for entity in extract(fields, *blocks, title=title)
        ]

    return run


@pytest.fixture
def table():
    """A table from lines of cells parted by "|". A line of dashes ends the header."""

    def build(text, caption="", footnotes=()):
        lines = [line.strip() for line in text.strip().splitlines()]
        cut = lines.index("---") if "---" in lines else 0
        grid = [tuple(cell.strip() for cell in line.split("|")) for line in lines if line != "---"]
        width = max(map(len, grid))
        grid = [row + ("",) * (width - len(row)) for row in grid]
        return sw.Table(tuple(grid[cut:]), tuple(grid[:cut]), "Table 1", caption, tuple(footnotes))

    return build


def _rounded(value):
    return float(f"{value:.6g}") if isinstance(value, float) else value
