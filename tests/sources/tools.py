import io
from contextlib import aclosing

import sciwidgets as sw
from sciwidgets import sources
from tests.support.papers import FIELDS
from tests.support.services import finding, title

KINDS = [
    sources.ArxivSource,
    sources.PubMedSource,
    sources.EuropePmcSource,
    sources.OpenAlexSource,
    sources.SemanticScholarSource,
]
LISTING = r"/api/query|esearch|/search|^/works$"


def quick(kind, server, query="dwarfs", **settings):
    return kind(
        query, base_url=server.url, **{"rate_limiter": sw.RateLimiter(10_000), "backoff": 0} | settings
    )


def finish(source, **arguments):
    run = sw.extract(source, FIELDS, **arguments)
    run.result()
    return run


def radii(run):
    return run.partial()["radius"].tolist()


async def listed(source, size=100, pages=1000):
    """Every page, asked for as a user would ask."""
    found, cursor = [], None
    async with aclosing(source):
        while len(found) < pages:
            found.append(await source.fetch_page(source.query, cursor, size))
            if (cursor := found[-1].next_cursor) is None:
                break
    return found


def pdf(number):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(file := io.BytesIO())
    lines = [
        title(number),
        "",
        finding(number),
        *["This paper is fictional, and so is each galaxy in it."] * 8,
    ]
    for row, line in enumerate(lines):
        canvas.drawString(72, 750 - 14 * row, line)
    canvas.save()
    return file.getvalue()
