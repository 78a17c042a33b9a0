import sciwidgets as sw


def references(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return sw.read_paper(tmp_path / name).references


def test_only_the_reference_list_gives_references(tmp_path):
    text = """# Title

doi:10.1000/own.1

Data are at doi:10.1000/data.2.

## References

[1] Ames, A. (2001). doi: 10.1000/J.Foo. 2001.05.003. PMID: 1234567; PMC7654321

[2] Bell, B. (2020). arXiv:2001.01234v2, https://doi.org/10.48550/arXiv.2001.01234

[3] Cole, C. (2003). https://doi.org/10.1000/abc(03)12-3. Accessed 2020. See doi:10.1000/own.1
"""
    assert references(tmp_path, "paper.md", text) == (
        "doi:10.1000/j.foo.2001.05.003",
        "pmid:1234567",
        "pmcid:PMC7654321",
        "arxiv:2001.01234",
        "doi:10.1000/abc(03)12-3",
    )


def test_jats_ids_come_from_their_elements(tmp_path):
    text = """<article xmlns:xlink="http://www.w3.org/1999/xlink"><body><p>Text.</p></body><back><ref-list>
    <ref><mixed-citation>Ames <pub-id pub-id-type="pmid">1234567</pub-id></mixed-citation></ref>
    <ref><mixed-citation><ext-link xlink:href="https://doi.org/10.1000/b2">Bell</ext-link></mixed-citation></ref>
    </ref-list></back></article>"""
    assert references(tmp_path, "paper.xml", text) == ("pmid:1234567", "doi:10.1000/b2")


def test_a_pages_ids_come_from_the_links_in_its_reference_list(tmp_path):
    text = """<html><body><h1>Title</h1><p>See <a href="https://doi.org/10.1000/other">this</a>.</p>
    <ol class="references"><li>Ames 2001. <a href="https://doi.org/10.1000%2Fa1?via=x">Crossref</a>
    <a href="https://pubmed.ncbi.nlm.nih.gov/1234567/">PubMed</a></li></ol></body></html>"""
    assert references(tmp_path, "paper.html", text) == ("doi:10.1000/a1", "pmid:1234567")


def test_jats_and_pages_give_authors_year_and_venue(read):
    jats = """<article><front><journal-meta><journal-title>Notes</journal-title></journal-meta><article-meta>
    <contrib-group><contrib><name><surname>Doe</surname><given-names>J.</given-names></name></contrib>
    <contrib contrib-type="editor"><name><surname>Roe</surname></name></contrib></contrib-group>
    <pub-date><year>2021</year></pub-date><pub-date><year>2020</year></pub-date>
    </article-meta></front><body><p>Text.</p></body></article>"""
    page = """<html><head><meta name="citation_author" content="J. Doe">
    <meta name="citation_date" content="2020/05/01"><meta name="citation_journal_title" content="Notes">
    </head><body><p>Text.</p></body></html>"""
    for paper in (read("paper.xml", jats), read("paper.html", page)):
        assert (paper.authors, paper.year, paper.venue) == (("J. Doe",), 2020, "Notes")
