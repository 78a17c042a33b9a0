from pathlib import Path

import lxml.html
import pytest

import sciwidgets as sw
from sciwidgets.papers import read_text

MARKUP = "<img src=x onerror=alert(1)>"


def page_of(run, **options):
    return lxml.html.parse(run.report("out/report.html", **options)).getroot()


def text(node):
    return " ".join(node.text_content().split())


def test_the_report_counts_the_papers_and_links_each_value_to_its_evidence(extract, papers):
    (papers / "copy.md").write_bytes((papers / "census.md").read_bytes())
    (papers / "empty.pdf").write_bytes(b"")
    (papers / "other.md").write_text("# On cameras\n\nNothing here.\n")
    (papers / "blank.md").write_text("# A fictional blank\n\nNo values.\n")
    run = extract(relevance="fictional")
    run.correct("Lark 2", "radius", "545 pc", note="From the erratum.")
    run.reject("Lark 3")
    page = page_of(run, evaluation=run.evaluate([{"name": "Lark 2", "radius": 0.545}]))
    stages = [
        "6 found",
        "5 screened 1 found twice",
        "3 read 1 irrelevant, 1 failed",
        "2 used 1 gave no value",
    ]
    assert [" ".join(" ".join(each.itertext()).split()) for each in page.xpath("//ol/li")] == stages
    links = {text(link): link.get("href") for link in page.xpath("//td/a[starts-with(@href, '#v')]")}
    assert list(links) == ["0.612 ± 0.03", "11.8 ± 0.7", "0.545", "12.6", "19.6 ± 0.9"]
    assert text(page.get_element_by_id(links["19.6 ± 0.9"][1:]).find(".//mark")) == "19.6 ± 0.9 Mpc"
    corrected = text(page.get_element_by_id(links["0.545"][1:]))
    assert "corrected Extracted as 0.455 kpc. From the erratum." in corrected
    assert page.xpath("//dt[.='Screening']/following-sibling::dd[1]/text()") == ["fictional"]
    for said in ("radius[kpc]", "built-in", "Rejected in review", "not yet reviewed: 2", "recall 100.0%"):
        assert said in text(page)


def test_the_report_loads_nothing_holds_no_key_and_keeps_markup_as_text(ask):
    run = ask({"name": "Lark 2", "radius": "455"}, {"name": MARKUP, "radius": "1"}, api_key="sk-secret-123")
    run.correct("Lark 2", "name", MARKUP, note=MARKUP)
    run.add(MARKUP, "distance", 3, context=MARKUP, paper="census")
    page = page_of(run, title=MARKUP)
    assert not page.xpath("//img | //script | //link | //*[@src]")
    assert text(page.find(".//h1")) == MARKUP
    assert "sk-secret" not in Path("out/report.html").read_text(encoding="utf-8")


def test_a_report_overwrites_only_an_html_file(run):
    with pytest.raises(sw.ConfigError, match=r"ends in \.html"):
        run.report("sciwidgets.db")
    with pytest.raises(sw.ExportError, match="Cannot write"):
        run.report("papers/census.md/report.html")
    with pytest.raises(sw.ConfigError, match="audit="):
        run.report(audit=50)


class Journal:
    async def fetch_page(self, query, cursor, page_size):
        cited = {"authors": ("Zoë Müller", "Dark and Light Team"), "year": 2021, "venue": "Stars & Dust"}
        records = [
            sw.Record(
                "1", "50% of {FIC", source_url="https://example.org/1", ids={"doi": "10.1/a_b"}, **cited
            ),
            sw.Record("2", "Again", ids={"arxiv": "2101.00002"}, **cited | {"venue": ""}),
            sw.Record("3", "Unused"),
        ]
        return sw.ListingPage(records, None, 3)

    async def fetch(self, record):
        return read_text(f"The galaxy FIC {record.record_id} has a radius of {record.record_id}.5 kpc.\n")


def test_the_papers_used_export_as_bibtex(extract):
    run = extract(source=Journal())
    run.reject("FIC 3")
    first, second = run.bibtex("used.bib").split("\n\n")
    assert first.splitlines() == [
        "@article{muller2021,",
        r"""  author = {Zo\"e M\"uller and {Dark and Light Team}},""",
        r"  title = {{50\% of \textbraceleft{}FIC}},",
        r"  journal = {Stars \& Dust},",
        "  year = {2021},",
        "  doi = {10.1/a_b},",
        "  url = {https://example.org/1},",
        "}",
    ]
    assert second.startswith("@misc{muller2021-2,")
    assert "eprint = {2101.00002}" in second
    assert Path("used.bib").read_text(encoding="utf-8") == run.bibtex()
    assert page_of(run).xpath("//a[@href='https://doi.org/10.1/a_b']")
