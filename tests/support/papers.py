"""Tiny fictional papers, a model that reads them, and a paged source."""

import re

import sciwidgets as sw
from sciwidgets.papers import read_text
from sciwidgets.testing import prompt_of

FIELDS = "name, radius[kpc]"
_STATEMENT = re.compile(r"(FIC \d+) has a radius of ([\d.]+ kpc)")


def text_of(number):
    return f"# Fictional survey, part {number}\n\nThe galaxy FIC {number} has a radius of {number}.5 kpc.\n"


def write_papers(folder, count):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, count + 1):
        (folder / f"p{number:03}.md").write_text(text_of(number))
    return folder


def honest(request):
    return {
        "items": [{"name": name, "radius": size} for name, size in _STATEMENT.findall(prompt_of(request))]
    }


def asked_about(request):
    """The number of the paper in a request; None for a check that the server is up."""
    found = _STATEMENT.search(prompt_of(request))
    return found and int(found[1].removeprefix("FIC "))


def ask(source, server, **arguments):
    """Run the model extractor, with no pause between retries."""
    service = {name: arguments.pop(name) for name in ("budget", "price", "timeout") if name in arguments}
    client = sw.AsyncChatClient(arguments.pop("model", "m"), base_url=server.url, backoff=0, **service)
    return sw.extract(source, arguments.pop("fields", FIELDS), model=client, **arguments)


def statuses(run):
    run.wait()
    papers = run.papers()
    return dict(zip(papers["record_id"], papers["status"], strict=True))


class PagedSource:
    """Lists papers by number, a few a page, as an online service would."""

    def __init__(self, numbers, page_size=3, total=None):
        self.numbers, self.page_size, self.total = list(numbers), page_size, total
        self.fetched = []

    async def fetch_page(self, query, cursor, page_size):
        start = int(cursor or 0)
        stop = start + self.page_size
        records = [sw.Record(str(n), f"Part {n}", f"On galaxy {n}.") for n in self.numbers[start:stop]]
        return sw.ListingPage(
            records, str(stop) if stop < len(self.numbers) else None, self.total or len(self.numbers)
        )

    async def fetch(self, record):
        self.fetched.append(int(record.record_id))
        return read_text(text_of(int(record.record_id)))
