"""The bundled parts pass the suites, and broken ones fail the test of what they break."""

import pandas as pd
import pytest
from msgspec.structs import replace

import sciwidgets as sw
from sciwidgets import testing
from sciwidgets.search import MemoryVectorStore, SqliteVectorStore
from tests.support.papers import text_of, write_papers


class TestFileSource(testing.SourceContract):
    kind = sw.FileSource

    def make(self, folder):
        return self.kind(write_papers(folder / "papers", 5))


class TestTextSource(testing.SourceContract):
    def make(self, folder):
        return sw.TextSource(pd.DataFrame({"text": map(text_of, range(4))}))


class TestWorkspace(testing.StateContract):
    kind = sw.Workspace

    def make(self, folder):
        return self.kind(folder / "state.db")


class TestJsonl(testing.ExporterContract):
    kind = sw.AsyncJsonlExporter

    def make(self, folder):
        return self.kind(folder / "rows.jsonl")

    def read(self, folder):
        records = sw.read_jsonl_export(folder / "rows.jsonl")
        return {record_id: [row["name"] for row in rows] for record_id, rows in records.items()}


class TestCsv(testing.ExporterContract):
    def make(self, folder):
        return sw.AsyncCsvExporter(folder / "rows.csv", ["name"])

    def read(self, folder):
        rows = pd.read_csv(folder / "rows.csv", dtype=str, keep_default_na=False)
        return rows["name"].str.replace(r"^'(?=[='])", "", regex=True).groupby(rows["record_id"]).agg(list)


class TestMemoryVectors(testing.VectorStoreContract):
    kind = MemoryVectorStore

    def make(self, folder):
        return self.kind()


class TestSqliteVectors(testing.VectorStoreContract):
    def make(self, folder):
        return SqliteVectorStore(folder / "vectors.db")


class SkipsAPaperAPage(sw.FileSource):
    async def fetch_page(self, query, cursor, page_size):
        return await super().fetch_page(query, cursor and str(int(cursor) + 1), page_size)


class NeverEnds(sw.FileSource):
    async def fetch_page(self, query, cursor, page_size):
        return replace(await super().fetch_page(query, None, page_size), next_cursor="0")


class IgnoresTheJob(sw.Workspace):
    def outcome(self, job, record_id):
        return super().outcome("", record_id)

    def store_outcome(self, job, outcome):
        super().store_outcome("", outcome)


class SkipsEmptyRecords(sw.AsyncJsonlExporter):
    async def write(self, record, entities):
        if entities:
            await super().write(record, entities)


class FiltersAfterTheCut(MemoryVectorStore):
    def nearest(self, model, vector, limit=10, among=None):
        hits = super().nearest(model, vector, limit)
        return [hit for hit in hits if among is None or hit.record_id in among]


class TakesAnyModel(MemoryVectorStore):
    def add(self, model, papers):
        super().add(self.model or model, papers)


@pytest.mark.parametrize(
    ("suite", "broken", "caught_by"),
    [
        (TestFileSource, SkipsAPaperAPage, "test_the_page_size_changes_only_the_pages"),
        (TestFileSource, NeverEnds, "The listing ends"),
        (TestWorkspace, IgnoresTheJob, "test_jobs_are_kept_apart"),
        (TestJsonl, SkipsEmptyRecords, "test_a_record_written_again_replaces_its_entities"),
        (TestMemoryVectors, FiltersAfterTheCut, "test_filters_before_the_cut"),
        (TestMemoryVectors, TakesAnyModel, "test_refuses_another_model_or_width"),
    ],
)
def test_a_broken_part_fails(suite, broken, caught_by):
    contract = suite()
    contract.kind = broken
    with pytest.raises(AssertionError, match=caught_by):
        contract.check()


async def test_a_suite_runs_where_a_loop_is_running_as_in_a_notebook():
    assert TestJsonl().check() is None
