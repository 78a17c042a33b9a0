"""The engine benchmark's job, done with sci-etl-core."""

import asyncio
import json

import sci_etl_core as peer


class Folder(peer.AsyncExtractor):
    def __init__(self, folder):
        self.paths = {path.name: path for path in sorted(folder.iterdir())}
        self.names = list(self.paths)

    async def fetch_page(self, query, cursor, page_size):
        start = int(cursor or 0)
        names = self.names[start : start + page_size]
        records = tuple(peer.RawRecord(record_id=name, title=name, abstract="") for name in names)
        more = start + page_size < len(self.names)
        return peer.ListingPage(
            records=records, entries=len(records), next_cursor=str(start + page_size) if more else None
        )

    async def fetch_full_text(self, record):
        path = self.paths[record.record_id]
        if path.suffix != ".pdf":
            return path.read_text(encoding="utf-8")
        from sci_etl_core.parsers.pdf_async import AsyncPdfPlumberParser
        from sci_etl_core.parsers.reference_trimmer import trim_after_references

        return trim_after_references(await AsyncPdfPlumberParser().extract_text(path.read_bytes()))


class Everything(peer.AsyncRelevanceFilter):
    async def is_relevant(self, record):
        return True


def extract(folder, fields, url, scratch, concurrency, page_size):
    """Return the number of rows. No relevance call, reply cache or evidence check slows the peer."""

    async def run():
        client = peer.AsyncOpenAICompatibleClient(api_key="none", base_url=url, model="bench")
        prompt = f'Extract {fields}. Reply with JSON: {{"items": [...]}}.'
        state = peer.AsyncFileStateManager(scratch / "done.txt", scratch / "state.json")
        pipeline = peer.AsyncETLPipeline(
            extractor=source,
            relevance_filter=Everything(),
            entity_extractor=peer.AsyncLLMEntityExtractor(client, prompt),
            exporter=peer.AsyncJsonlExporter(output),
            state_manager=state,
            max_concurrency=concurrency,
            closeables=[client],
        )
        async with pipeline:
            await pipeline.run("all", page_size=page_size, total_limit=len(source.names))

    source, output = Folder(folder), scratch / "rows.jsonl"
    asyncio.run(run())
    with output.open(encoding="utf-8") as lines:
        return sum(len(json.loads(line)["entities"]) for line in lines)
