"""What the model extractor sends, what that leaves out, and what choosing and checking cost."""

import asyncio
import json
import random
import re
import time
from collections import Counter, defaultdict
from functools import cache

import sciwidgets as sw
from benchmarks.common import SHARED, held_out, print_table, require_shared
from sciwidgets.extraction.fields import Field
from sciwidgets.extraction.model.passages import Passages
from sciwidgets.extraction.model.slots import Slot
from sciwidgets.llm import estimate_tokens
from sciwidgets.papers import read_text
from sciwidgets.quantities import check_unit, parse_column, parse_heading

CORPUS = SHARED / "corpus"
PAPERS = ("pairs/*", "pdf/*", "jats/*", "latex/*/", "html/*", "docx/*")
# No paper has this word, so a field of this name is found by its dimension alone.
UNSAID = "xyzzy"
KINDS = ("with a unit", "plain")
# What a user might ask of the fuel-cell papers, for each class of label.
FUEL_CELL_FIELDS = {
    "power_density": "W/cm^2",
    "current_density": "A/cm^2",
    "working_temperature": "K",
    "resistance": "ohm cm^2",
    "conductivity": "S/m",
    "open_circuit_voltage": "V",
    "voltage": "V",
    "thickness": "um",
    "time_of_operation": "h",
    "degradation_rate": "%/h",
}


class Replying:
    """Stands in for the server, so that only the extractor is timed."""

    model = "instant"

    def __init__(self, items=()):
        self.items = items

    async def complete_json(self, system, user, *, schema=None):
        return {"items": list(self.items)}


def chosen(paper, field):
    return Passages([Slot(Field("name")), Slot(field)], "name", everything=False).choose(paper)


def is_unit(unit):
    try:
        check_unit(unit)
    except sw.UnitError:
        return False
    return True


def split(name, aside):
    return "held out" if name in aside else "tuned on"


def table_values(table):
    """For each value, the field that would ask for it: by its unit alone, or else by its heading."""
    for column, title in enumerate(table.columns):
        heading = parse_heading(title)
        for value in filter(None, parse_column([row[column] for row in table.rows], heading)):
            if not value.unit:
                yield Field(heading.name or UNSAID, unit="")
            elif is_unit(value.unit):
                yield Field(UNSAID, unit=value.unit)


def measure_papers():
    """Each paper is asked for the three commonest units of its tables and text, singly and together."""
    paths = sorted(path for pattern in PAPERS for path in CORPUS.glob(pattern))
    aside = held_out(path.stem for path in paths)
    totals = defaultdict(Counter)
    for path in paths:
        paper, total = sw.read_paper(path), totals[split(path.stem, aside)]
        total["papers"] += 1
        for block, table in enumerate(paper.blocks):
            if isinstance(table, sw.Table):
                for field, count in Counter(table_values(table)).items():
                    total["values"] += count
                    total["kept"] += count * (block in chosen(paper, field))
        fields = [Field(word, unit=unit) for word, unit in commonest_units(paper)]
        jobs = {"one field": [[field] for field in fields], "three fields": [fields] if fields else []}
        jobs["a plain number"] = [[Field(UNSAID, unit="")]]
        for job, field_lists in jobs.items():
            for wanted in field_lists:
                extractor = sw.AsyncLLMEntityExtractor(Replying(), fields=["name", *wanted])
                instructions = extractor.estimate("Text.").prompt_tokens
                total[job] += extractor.estimate(paper).prompt_tokens
                total[job, "whole"] += instructions + estimate_tokens(paper.text)
    rows = [
        {"part": part, "papers": total["papers"], "table values": total["values"]}
        | {"kept": total["kept"] / total["values"]}
        | {f"tokens, {job}": total[job] / total[job, "whole"] for job in jobs}
        for part, total in totals.items()
    ]
    print_table("Corpus papers: table values sent, and prompt tokens as a share of the whole paper's", rows)
    return sum(totals.values(), Counter())


def commonest_units(paper):
    """Three units of different dimensions, each with the heading that goes with it, if a table has one."""
    headings = [parse_heading(title) for table in paper.tables for title in table.columns]
    names = {heading.unit: heading.name for heading in headings if heading.name.replace(" ", "").isalpha()}
    found = (value.unit for block in paper.paragraphs for value in sw.find_quantities(block.text))
    units = Counter([*found, *(heading.unit for heading in headings for _ in range(5))])
    picked = {}
    for unit, _ in units.most_common():
        if (
            unit
            and is_unit(unit)
            and not any(sw.quantities.compatible(unit, other) for other in ("", *picked))
        ):
            name = names.get(unit, UNSAID)
            picked[unit] = name if name not in ("name", *picked.values()) else f"{name}{len(picked)}"
    return [(name, unit) for unit, name in list(picked.items())[:3]]


def labelled_field(measurement):
    """The field that would ask for a labelled value. None for a date, or a unit that no field can have."""
    kind = (measurement["property"] or {}).get("text", "")
    if kind in FUEL_CELL_FIELDS and measurement["property"]["start"] is None:
        return Field(kind, unit=FUEL_CELL_FIELDS[kind])
    unit = measurement["unit"] or ""
    # Such a label, "across years" say, holds no number to extract.
    if unit == measurement["quantity"]["text"]:
        return None
    if any(value["is_date"] for value in measurement.get("values", ())) or (unit and not is_unit(unit)):
        return None
    return Field(UNSAID, unit=unit)


def count_labels(passages):
    """A value is kept if the text sent reaches its end. `named` also gives the field its labelled words."""
    # The filler keeps a document of few passages from being sent whole.
    texts = [*(re.sub(r"[\r\n]", " ", passage["text"]) for passage in passages), "Filler. " * 200]
    paper, total = sw.Paper("", tuple(map(sw.Paragraph, texts))), Counter()
    sent = cache(lambda field: chosen(paper, field))

    def is_kept(block, measurement, field):
        return block in sent(field) and len(sent(field)[block].text) >= (measurement["quantity"]["end"] or 0)

    for block, passage in enumerate(passages):
        for measurement in passage["measurements"]:
            if (field := labelled_field(measurement)) is None:
                total["no field"] += 1
                continue
            kind, kept = KINDS[not field.unit], is_kept(block, measurement, field)
            words = measurement["property"] or next(iter(measurement["entities"]), None)
            total[kind] += 1
            total[kind, "kept"] += kept
            total["named"] += kept or bool(
                words and is_kept(block, measurement, Field(words["text"], unit=field.unit))
            )
    return total


def measure_labels():
    rows, everything = [], Counter()
    for path in sorted(CORPUS.glob("gold/*.jsonl")):
        documents = defaultdict(list)
        for line in path.read_text(encoding="utf-8").splitlines():
            passage = json.loads(line)
            documents[passage["doc"]].append(passage)
        aside, totals = held_out(documents), defaultdict(Counter)
        for name, passages in documents.items():
            totals[split(name, aside)] += count_labels(passages)
        everything += sum(totals.values(), Counter())
        rows += [
            {"labels": path.stem, "part": part, "not askable": total["no field"]}
            | {kind: f"{total[kind, 'kept']}/{total[kind]}" for kind in KINDS}
            | {"kept": sum(total[kind, "kept"] for kind in KINDS) / sum(total[kind] for kind in KINDS)}
            | {"kept if named": total["named"] / sum(total[kind] for kind in KINDS)}
            for part, total in sorted(totals.items(), reverse=True)
        ]
    print_table("Labelled values that stay in what is sent", rows)
    return everything


def synthetic(seed, kilobytes):
    """A paper with two values for each of three objects in every 8 KB, and the reply that lists them."""
    rng = random.Random(seed)
    words = [
        "the",
        "survey",
        "images",
        "were",
        "reduced",
        "with",
        "standard",
        "methods",
        "and",
        "compared",
        "against",
        "earlier",
        "work",
    ]
    paragraphs, items = [], []
    for number in range(2 * kilobytes):
        sentences = [" ".join(rng.choices(words, k=12)).capitalize() + "." for _ in range(5)]
        sentences.append(
            f"Exposures of {rng.randrange(100, 999)} s were taken in {rng.randrange(2000, 2024)}."
        )
        if number % 16 in (3, 8, 13):
            item = {"name": f"UDG-{seed}{number}", "radius": f"{rng.uniform(1, 9):.2f} ± 0.12 kpc"}
            item["distance"] = f"{rng.uniform(10, 99):.1f} Mpc"
            sentences.insert(
                2, "{name} has a radius of {radius} and a distance of {distance}.".format(**item)
            )
            items.append(item)
        paragraphs.append(" ".join(sentences))
    return read_text("\n\n".join(paragraphs), title="A survey"), items


async def measure_speed():
    rows = []
    for kilobytes, count in ((8, 500), (80, 50), (800, 5)):
        client = Replying()
        extractor = sw.AsyncLLMEntityExtractor(client, fields="name, radius[kpc], distance[Mpc]")
        warm_up, *cases = [synthetic(seed, kilobytes) for seed in range(count + 1)]
        await extractor.extract(warm_up[0])
        started, linked = time.process_time(), 0
        for paper, client.items in cases:
            entities = await extractor.extract(paper)
            linked += sum(claim.linked for entity in entities for claim in entity.claims[1:])
        milliseconds = (time.process_time() - started) * 1000 / count
        assert linked == 2 * sum(len(items) for _, items in cases)
        rows.append({"KB": kilobytes, "values": linked // count, "ms a paper": milliseconds})
    print_table("CPU time to choose passages and check the evidence", rows)


if __name__ == "__main__":
    asyncio.run(measure_speed())
    require_shared()
    labels, papers = measure_labels(), measure_papers()
    kept = papers["kept"] + sum(labels[kind, "kept"] for kind in KINDS)
    values = papers["values"] + sum(labels[kind] for kind in KINDS)
    tokens = papers["three fields"] / papers["three fields", "whole"]
    print(f"\nValues sent: {kept / values:.2%} (target: 99%). Token share: {tokens:.2f} (target: 0.5).")
