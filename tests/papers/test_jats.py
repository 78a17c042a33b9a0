import pytest

from sciwidgets import PaperError

FRONT = (
    '<front><article-meta><article-id pub-id-type="doi">10.1000/Own</article-id>'
    '<article-id pub-id-type="pmc">123</article-id><article-id pub-id-type="pmid">45</article-id>'
    "<title-group><article-title>On TiO<sub>2</sub></article-title></title-group>"
    "<abstract><sec><title>Aim</title><p>We look.</p></sec></abstract></article-meta></front>"
)
TABLE = (
    "<table-wrap><label>Table 1.</label><caption><title>Sizes.</title><p>In nm.</p></caption>{}"
    "<table-wrap-foot><fn><label>a</label><p>By TEM.</p></fn></table-wrap-foot></table-wrap>"
)
GRID = "<table><tr><td>Name</td><td>d</td></tr><tr><td>A</td><td>3.2</td></tr></table>"


def article(body, rest="", prolog="", attributes=""):
    namespaces = 'xmlns:m="http://www.w3.org/1998/Math/MathML" xmlns:o="urn:oasis"'
    return f"{prolog}<article {namespaces} {attributes}>{FRONT}<body>{body}</body>{rest}</article>"


def cite(text):
    return f'<xref ref-type="bibr">{text}</xref>'


def math(content):
    prefixed = content.replace("<m", "<m:m").replace("</m", "</m:m")
    return f"<inline-formula><m:math>{prefixed}</m:math></inline-formula>"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("10<sup>8</sup> cm<sup>−</sup><sup>1</sup>", "10^8 cm^-1"),
        ("10<sup>0</sup> CFU, 5 kilometres<sup>2</sup>", "10^0 CFU, 5 kilometres^2"),
        ("10<sup>8 </sup>CFU", "10^8 CFU"),
        ("<italic>K</italic>\n<sub>m</sub> at 25<sup>o</sup>C", "K_m at 25°C"),
        (f"300 K<sup>{cite(12)}</sup>", "300 K [12]"),
        (f"300{cite('<sup>12</sup>')} K", "300 [12] K"),
        (f"300 K{cite(12)}", "300 K [12]"),
        (f"3.2 ({cite(4)})", "3.2 [4]"),
        (f"10<sup>{cite(1)},{cite(2)}</sup>", "10 [1,2]"),
        (f"5 cm<sup>2</sup><sup>{cite(3)}</sup><sup>–</sup><sup>{cite(5)}</sup>", "5 cm^2 [3–5]"),
        (f"seen [{cite(1)}, {cite(2)}].", "seen [1, 2]."),
        (f"seen [{cite(1)}], [{cite(2)}].", "seen [1, 2]."),
        (f"by Ito ({cite(2010)}) and ({cite('Roy, 2011')})", "by Ito (2010) and (Roy, 2011)"),
        ('3.2<xref ref-type="table-fn">a</xref>', "3.2^a"),
        ('10<sup>3</sup><xref ref-type="table-fn"><sup>a</sup></xref>', "10^3^a"),
        ('10<sup><xref ref-type="table-fn">2</xref></sup>', "10 [2]"),
        ('3<inline-graphic href="times.gif"/>4', "3 [image] 4"),
        (math("<mn>2</mn><mo>×</mo><mn>1</mn><msup><mn>0</mn><mn>8</mn></msup>"), "2 × 10^8"),
        (
            math(
                "<msubsup><mn>1.5</mn><mrow><mo>−</mo><mn>0.2</mn></mrow><mrow><mo>+</mo>"
                "<mn>0.3</mn></mrow></msubsup>"
            ),
            "1.5^{+0.3}_{-0.2}",
        ),
        (math("<mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac>"), "1 1/2"),
        (math("<mn>5</mn><mspace/><msub><mi>M</mi><mo>⊙</mo></msub>"), "5 M_⊙"),
        (
            math("<mmultiscripts><mi>C</mi><mprescripts/><m:none/><mn>13</mn></mmultiscripts>").replace(
                "m:m:", "m:"
            ),
            "^{13}C",
        ),
        (
            r"<inline-formula><alternatives><tex-math>\documentclass{minimal}\usepackage{amsmath}"
            r"\begin{document}"
            r"$$3\pm 1$$\end{document}</tex-math><inline-graphic/></alternatives></inline-formula> K",
            "3 ± 1 K",
        ),
        (
            "<inline-formula><alternatives><tex-math>x^2</tex-math><m:math><m:mi>y</m:mi></m:math>"
            "</alternatives>"
            "</inline-formula>",
            "y",
        ),
    ],
)
def test_inline_text(read, source, expected):
    assert read("a.xml", article(f"<p>{source}</p>")).blocks[-1].text == expected


@pytest.mark.parametrize("attributes", ["", 'xmlns="http://jats.nlm.nih.gov/ns/archiving/1.3/"'])
def test_structure_and_own_ids(read, attributes):
    back = (
        "<back><ack><p>Thanks.</p></ack><ref-list><ref><element-citation><name><surname>Ito</surname></name>"
        '<year>2010</year><pub-id pub-id-type="doi">10.1000/other</pub-id></element-citation></ref>'
        "</ref-list>"
        f"<app-group><app><title>Data</title>{TABLE.format(GRID)}</app></app-group></back>"
        f"<floats-group>{TABLE.format(GRID)}</floats-group><sub-article><body><p>A review.</p></body>"
        f"</sub-article>"
    )
    body = f"<sec><title>Results</title><p>Before{TABLE.format(GRID)}after.</p></sec>"
    paper = read("a.xml", f"<set>{article(body, back, attributes=attributes)}</set>")
    assert (paper.title, paper.format, paper.full_text) == ("On TiO2", "jats", True)
    assert paper.ids == {"doi": "10.1000/own", "pmcid": "PMC123", "pmid": "45"}
    assert [(block.kind, block.text) for block in paper.paragraphs] == [
        ("abstract", "We look."),
        ("text", "Before"),
        ("text", "after."),
        ("boilerplate", "Thanks."),
        ("reference", "Ito 2010 10.1000/other"),
    ]
    assert [table.section for table in paper.tables] == ["Results", "Data", ""]
    table = paper.tables[0]
    assert (table.label, table.caption, table.footnotes) == ("Table 1", "Sizes. In nm.", ("^a By TEM.",))
    assert (table.header, table.rows) == ((("Name", "d"),), (("A", "3.2"),))


def test_cals_table(read):
    grid = (
        '<table><tgroup cols="3"><colspec colname="a"/><colspec colname="b"/><colspec colname="c"/><thead>'
        '<row><entry morerows="1">Name</entry><entry namest="b" nameend="c">Size</entry></row>'
        "<row><entry>min</entry><entry>max</entry></row></thead>"
        '<tbody><row><entry>A</entry><entry colname="c">3.2</entry></row></tbody></tgroup></table>'
    )
    prefixed = grid.replace("<", "<o:").replace("<o:/", "</o:")
    (table,) = read("a.xml", article(TABLE.format(prefixed))).tables
    assert (table.columns, table.rows) == (("Name", "Size min", "Size max"), (("A", "", "3.2"),))


def test_a_table_that_is_an_image_is_noted(read):
    paper = read("a.xml", article(TABLE.format("<graphic/>")))
    assert not paper.tables
    assert paper.notes == ("Table 1 is only an image, or is empty, and was not read.",)


def test_a_header_span_that_is_too_long_does_not_shift_the_first_row(read):
    grid = GRID.replace(
        "<tr><td>Name</td><td>d</td></tr>", '<thead><tr><th rowspan="2">Name</th><th>d</th></tr></thead>'
    )
    assert read("a.xml", article(TABLE.format(grid))).tables[0].rows == (("A", "3.2"),)


def test_without_a_body_there_is_only_the_abstract(read):
    paper = read("a.xml", f"<article>{FRONT}</article>")
    assert (paper.full_text, paper.abstract) == (False, "We look.")


def test_named_characters_need_no_dtd(read):
    prolog = '<!DOCTYPE article SYSTEM "absent.dtd" [<!ENTITY unit "kpc">]>'
    paper = read("a.xml", article("<p>3 &plusmn; 1 &mgr;m, 2 &unit;</p>", prolog=prolog))
    assert paper.blocks[-1].text == "3 ± 1 μm, 2 kpc"


def test_an_external_entity_is_not_read(read, tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    prolog = f'<!DOCTYPE article [<!ENTITY x SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    paper = read("a.xml", article("<p>&x;</p>", prolog=prolog))
    assert "private" not in paper.text
    assert "&x;" in paper.notes[0]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            article("<p>&b;</p>", prolog='<!DOCTYPE article [<!ENTITY a "aaa"><!ENTITY b "&a;&a;">]>'),
            "other entities",
        ),
        (article("<sec>" * 300 + "</sec>" * 300), "256 levels"),
        (article("<p>3.2</p>")[:-20], "damaged or cut off"),
        ("<error><message>Not open access</message></error>", "not a JATS article.*Not open access"),
        (f"<set>{article('')}{article('')}</set>", "2 articles"),
    ],
)
def test_refusals(read, source, cause):
    with pytest.raises(PaperError, match=cause):
        read("a.xml", source)


def test_nesting_up_to_the_limit_is_read(read):
    assert read("a.xml", article("<sec>" * 250 + "<p>Deep.</p>" + "</sec>" * 250)).blocks[-1].text == "Deep."


def test_a_cited_title_is_set_apart(read):
    back = (
        "<back><ref-list><ref><element-citation>"
        "<name><surname>Ito</surname><given-names>K</given-names></name>"
        "<article-title>On oils</article-title><source>J Oils</source>"
        "</element-citation></ref></ref-list></back>"
    )
    assert read("a.xml", article("<p>Text.</p>", back)).blocks[-1].text == "Ito K. On oils. J Oils"
