"""The contract of a source."""

from __future__ import annotations

from pathlib import Path

from sciwidgets.records import ListingPage
from sciwidgets.runs.api import extract
from sciwidgets.sources.base import Source, query_of
from sciwidgets.testing.contract import Contract, expect

_MOST_PAGES = 100


class SourceContract(Contract):
    def make(self, folder: Path) -> Source:
        """A new source of 3 to 50 different papers that can all be read, the same ones each time."""
        raise NotImplementedError

    def test_lists_each_paper_once_and_ends(self, tmp_path: Path) -> None:
        pages = self._pages(tmp_path, 2)
        ids = _ids(pages)
        expect(len(ids) >= 3, True, "The suite needs at least 3 papers")
        expect([each for each in ids if not (isinstance(each, str) and each)], [], "Ids that are not text")
        expect(len(set(ids)), len(ids), "Each paper is listed once")
        expect({page.total for page in pages} - {None, len(ids)}, set(), "Totals that are not the count")

    def test_the_page_size_changes_only_the_pages(self, tmp_path: Path) -> None:
        expect(_ids(self._pages(tmp_path, 1)), _ids(self._pages(tmp_path, 50)), "The papers listed")

    def test_a_cursor_serves_a_later_run(self, tmp_path: Path) -> None:
        first, *rest = self._pages(tmp_path, 2)
        if first.next_cursor is not None:
            expect(isinstance(first.next_cursor, str), True, "A cursor is text, to be stored")
            expect(_ids(self._pages(tmp_path, 2, first.next_cursor)), _ids(rest), "The papers after a cursor")

    def test_a_run_reads_every_paper_and_a_rerun_none(self, tmp_path: Path) -> None:
        count = len(_ids(self._pages(tmp_path, 50)))
        for reused in (0, count):
            run = extract(self.make(tmp_path), "name, radius[kpc]", workspace=tmp_path / "contract.db")
            metrics, papers = run.finished(), run.papers()
            expect(papers.loc[papers["status"] != "done", "reason"].tolist(), [], "Papers that were not read")
            expect((metrics.done, metrics.reused), (count, reused), "Papers done, and reused")

    def _pages(self, folder: Path, page_size: int, cursor: str | None = None) -> list[ListingPage]:
        async def walk() -> list[ListingPage]:
            source = self.make(folder)
            try:
                pages = [await source.fetch_page(query_of(source), cursor, page_size)]
                while pages[-1].next_cursor is not None:
                    expect(len(pages) < _MOST_PAGES, True, "The listing ends")
                    pages.append(await source.fetch_page(query_of(source), pages[-1].next_cursor, page_size))
                return pages
            finally:
                if hasattr(source, "aclose"):
                    await source.aclose()

        return self._await(walk())


def _ids(pages: list[ListingPage]) -> list[str]:
    return [record.record_id for page in pages for record in page.records]
