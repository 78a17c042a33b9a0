"""What reference managers export, and the other things that name papers."""

from datetime import date, datetime
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sciwidgets as sw
from sciwidgets.sources import (
    ArxivSource,
    BibliographySource,
    OpenAlexSource,
    UrlSource,
    is_remote,
    open_source,
)
from sciwidgets.sources.exports import bibtex_entries, ris_entries
from sciwidgets.sources.identifiers import parse_id
from sciwidgets.workspace import Shelf
from tests.sources.tools import finish, listed, pdf, quick, radii
from tests.support.papers import text_of
from tests.support.services import abstract, doi, finding, page, reply, title


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def export(name, services):
    return quick(BibliographySource, services, name)


def test_bibtex(services):
    write("lib/files/7/one.pdf", pdf(1))
    write("lib/files/7/snapshot.html", page(9))
    write("lib/files/8/tables.md", text_of(7))
    write(
        "lib/refs.bib",
        rf"""% Fictional papers
@string{{fj = "Fictional Journal"}}
@article{{online, DOI = {{https://doi.org/{doi(2)}}}, file = {{:lost.pdf:PDF}}}}
@Article{{local,
  title = {{Dwarfs of {{FIC}} with $10^8$ stars}}, author = {{M{{\"u}}ster, A. and {{Stars and Dust Team}}}},
  journal = fj, year = 2021, doi = {{10.5555/a\_b}}, keywords = {{dwarfs, dust}},
  file = {{PDF:files/7/one.pdf:application/pdf;Snapshot:files/7/snapshot.html:text/html;
    Tables:files/8/tables.md:text/plain}}}}
@misc{{online, title = {{Same key}}, journal = {{arXiv preprint arXiv:2001.00003}}}}
@article{{broken, title = {{Unclosed, year = 2020
@article{{summary, title = {{Four}}, abstract = {{{{With}} 5% of 10\textsuperscript{{8}}. {abstract(4)}}}}}
@book{{bare, title = {{A book}}}}
""",
    )
    run = finish(export("lib/refs.bib", services))
    papers = run.papers().set_index("record_id")
    assert radii(run) == [2.1, 1.5, 7.5, 3.5, 4.1]
    assert papers.index.tolist() == [
        "online",
        "local",
        "local/2",
        "online#2",
        "refs.bib#4",
        "summary",
        "bare",
    ]
    described = papers.loc["local", ["authors", "venue", "year", "doi"]].tolist()
    assert described == ["Müster, A.; Stars and Dust Team", "Fictional Journal", 2021, "10.5555/a_b"]
    assert "lost.pdf was not found" in papers["reason"]["online"] and "line 10" in papers["reason"].iloc[4]
    assert run.workspace.record("summary").abstract.startswith("With 5% of 10^8.")
    assert Shelf(run.workspace).pdf("local") == Path("lib/files/7/one.pdf").read_bytes()
    write("lib/files/7/one.pdf", pdf(5))
    assert Shelf(run.workspace).pdf("local") is None
    services.requests.clear()
    assert radii(finish(export("lib/refs.bib", services)))[1] == 5.5 and not services.requests


@pytest.mark.parametrize(
    "field",
    [
        "{here}/papers/My paper.md",
        "papers/My paper.md",
        ":{bare}/papers/My paper.md:md",
        r"Full Text:C\:\\Users\\someone\\papers\\My paper.md:text/plain",
        r":C$\backslash$:/Users/someone/papers/My paper.md:md",
        r"C:\Users\someone\papers\My paper.md",
        "file://{here}/papers/My%20paper.md",
    ],
)
def test_the_ways_to_name_an_attachment(field):
    write("papers/My paper.md", text_of(1))
    field = field.format(here=Path.cwd(), bare=str(Path.cwd())[1:])
    assert radii(finish(write("refs.bib", f"@article{{a, file = {{{field}}}}}"))) == [1.5]


def test_a_name_that_two_attachments_share_is_not_guessed():
    write("paper.md", text_of(1))
    entries = "@misc{a, file = {/gone/a/paper.md}}\n@misc{b, file = {/gone/b/paper.md}}"
    assert finish(write("refs.bib", entries)).metrics.failed == 2


@pytest.mark.parametrize(("name", "encoding"), [("refs.ris", "utf-8-sig"), ("refs.txt", "utf-16")])
def test_ris(services, monkeypatch, name, encoding):
    monkeypatch.setenv("SCIWIDGETS_PUBMED_URL", services.url)
    services.in_pmc = {2}
    write("Library.Data/PDF/123/one.md", text_of(1))
    entries = (
        "TY  - JOUR\nAU  - Team, A.\nAU  - Team, B.\nPY  - 2020/05//\n"
        "L1  - internal-pdf://123/one.md\nER  -\n\n"
        "TY  - JOUR\nDB  - PubMed\nAN  - 2\n"
        "TY  - JOUR\nTI  - Three\nAB  - The galaxy FIC 3 has a radius\nof 3.1 kpc."
    )
    run = finish(write(name, entries.replace("\n", "\r\n").encode(encoding)))
    assert radii(run) == [1.5, 2.5, 3.1]
    assert run.papers().loc[0, ["authors", "year"]].tolist() == ["Team, A.; Team, B.", 2020]


def test_csv(services):
    write("one.md", text_of(1))
    write("paywall.html", "<html><title>Access denied</title><p>Access denied.</p></html>")
    services.retracted = {2}
    rows = [
        "Key;Title;Publication Year;DOI;Extra;File Attachments",
        "K1;One;2020;;;one.md",
        f"K2;Two;2020;{doi(2)};;paywall.html",
        ";;;;;",
        "K3;Three;2020;;PMID: 3;",
    ]
    run = finish(export(write("refs.csv", "\n".join(rows)), services))
    assert radii(run) == [1.5, 2.1, 3.1] and run.papers()["retracted"].tolist() == [False, True, False]
    assert radii(finish(write("texts.csv", f"id,text\n007,{finding(7)}"))) == [7.5]


def test_with_the_service_down_an_exports_abstract_serves_for_now(services):
    write("refs.bib", f"@misc{{a, title={{{title(1)}}}, eprint={{2001.00001}}, abstract={{{abstract(1)}}}}}")
    services.on("/src/", reply(status=429))
    assert "throttling" in finish(export("refs.bib", services)).papers()["reason"][0]
    services.routes.pop(0)
    assert radii(finish(export("refs.bib", services))) == [1.5]


def test_dois_in_a_list_a_file_or_a_frame(services, monkeypatch):
    monkeypatch.setenv("SCIWIDGETS_OPENALEX_URL", services.url)
    dois = [f"https://doi.org/{doi(3)}", doi(1).upper(), f"doi: {doi(3)}"]
    for source in (
        dois,
        ", ".join(dois),
        write("dois.txt", "\n".join(dois)),
        pd.DataFrame({"DOI": dois[:2]}),
    ):
        assert finish(source).partial()["record_id"].tolist() == [f"doi:{doi(3)}", f"doi:{doi(1)}"]
    assert open_source(write("saved.nbib", "PMID- 12\nTI  - A\n\nPMID- 13\n")).query == "pmid:12,pmid:13"


def test_a_frames_other_columns_describe_its_papers():
    frame = pd.DataFrame(
        {
            "text": [text_of(1), text_of(2)],
            "authors": [["A", "B"], "C; D"],
            "year": [2020, None],
            "retracted": [False, True],
            "topic": [{"dust"}, date(2020, 1, 2)],
        }
    )
    run = finish(frame.assign(doi=[doi(1), None]))
    one, two = map(run.workspace.record, "01")
    assert (one.authors, one.year, one.metadata, one.abstract) == (("A", "B"), 2020, {"topic": ["dust"]}, "")
    assert (two.authors, two.year, two.retracted) == (("C", "D"), None, True)


@pytest.mark.parametrize(
    ("given", "description"),
    [
        ("arXiv: ultra-diffuse galaxies", "arxiv:ultra-diffuse galaxies"),
        ("https://arxiv.org/pdf/2401.00010v2.pdf", "arxiv:2401.00010v2"),
        (["2401.00010", "10.48550/arXiv.2401.00011"], "arxiv:2401.00010 2401.00011"),
        ("arxiv:math.GT/0309136", "arxiv:math/0309136"),
        ("pubmed:12, 13", "pubmed:12 13"),
        ("https://pubmed.ncbi.nlm.nih.gov/12/", "pubmed:12"),
        ("https://pmc.ncbi.nlm.nih.gov/articles/PMC12/", "pmc:PMC12"),
        ("pmc:12", "pmc:PMC12"),
        ("europepmc:PPR12 MED/13", "europepmc:PPR/PPR12 13"),
        ("s2:CorpusId:12", "s2:12"),
        (["openalex:dust", "s2:dust"], "openalex:dust; s2:dust"),
    ],
)
def test_what_a_text_names(given, description):
    """Opening a source makes no request."""
    assert open_source(given).description == description


def test_a_file_named_like_an_id_is_a_file():
    assert is_remote("2401.00010") and not is_remote("2401.00010.pdf") and not is_remote("PMC12.xml")
    assert not is_remote(write("2401.00010", text_of(1)))


async def test_dates_as_people_give_them(services):
    source = quick(ArxivSource, services, since=datetime(2020, 1, 3, 12), until="2020/2")
    await listed(source)
    assert services.requests[0].query["search_query"].endswith("[202001030000 TO 202002292359]")
    assert repr(source) == "<ArxivSource arxiv:dwarfs since 2020-01-03 until 2020-02-29>"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: open_source("doi:dwarfs"), "not a DOI"),
        (lambda: open_source("arxiv:dust", since="01/02/2020"), "such as 2020"),
        (lambda: open_source("arxiv:dust", since="2020-13"), "such as 2020"),
        (lambda: open_source("arxiv:dust", since=2021, until=2020), "is after"),
        (lambda: open_source("arxiv:2401.00010", since=2020), "apply to a query"),
        (lambda: open_source(write("empty.bib", "% Nothing")), "no references"),
        (lambda: open_source(write("refs.csv", "a,b\n1,2")), "leads to the papers"),
        (lambda: open_source(write("refs.csv", "%PDF-1.4")), "Cannot read"),
        (lambda: BibliographySource("gone.bib"), "Cannot read"),
        (lambda: ArxivSource("2401.00010", until=2020), "these are ids"),
        (lambda: ArxivSource("dust", base_url="example.org"), "must be like"),
        (lambda: ArxivSource("dust", api_key="k"), "takes no key"),
        (lambda: ArxivSource("dust", pace=1), "no setting pace"),
        (lambda: OpenAlexSource("dust", api_key="a\nb"), "unusual character"),
        (lambda: UrlSource("https://me:secret@example.org/a.pdf"), "no user or password"),
    ],
)
def test_mistakes_are_named_before_any_request(make, message):
    with pytest.raises(sw.ConfigError, match=message):
        make()


@given(
    st.lists(st.sampled_from([*'@{}",=\\%$#\n ', "@article{a,", "author", "TY  - ", "ER  -", "UR  - x", "é"]))
)
def test_no_text_breaks_the_parsers(pieces):
    text = "".join(pieces)
    assert all(
        "fault" in entry or "metadata" in entry for entry in (*bibtex_entries(text), *ris_entries(text))
    )


@given(st.from_regex(r"(?a)10\.\d{4}/[a-z0-9()._-]{0,20}\d|\d{4}\.\d{5}(v\d)?|PMC\d{1,8}", fullmatch=True))
def test_an_id_reads_back_as_itself(text):
    id_ = parse_id(text)
    assert id_.value == text and parse_id(str(id_)) == id_


@pytest.mark.parametrize("written", ["20516115.0", "20,516,115", "20 516 115", "20.516.115"])
async def test_a_pmid_that_a_spreadsheet_took_for_a_number(written):
    Path("library.csv").write_text(f'Title,PMID\nOne,"{written}"\nTwo,\n')
    page = await sw.BibliographySource("library.csv").fetch_page("", None, 10)
    assert [record.ids for record in page.records] == [{"pmid": "20516115"}, {}]


async def test_ris_that_went_through_a_word_processor():
    Path("library.ris").write_text(
        "TY\xa0 – JOUR\nAU  - Ames,\xa0A.\nAB\xa0\xa0-\xa0Short.\nER  –\n", "utf-8"
    )
    (record,) = (await sw.BibliographySource("library.ris").fetch_page("", None, 10)).records
    assert (record.authors, record.abstract) == (("Ames, A.",), "Short.")
