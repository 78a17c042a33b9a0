import pytest

from sciwidgets import PaperError

PROSE = "<p>" + "The sample was measured again under the same conditions. " * 10 + "</p>"
GRID = "<table><tr><th>Name</th><th>R</th></tr><tr><th>A</th><td>3.2</td></tr></table>"
POWER = "<math><semantics><msup><mn>10</mn><mn>8</mn></msup><annotation>10^8</annotation></semantics></math>"


def page(body, head=""):
    return f"<!DOCTYPE html><html><head><title>Site</title>{head}</head><body>{body}</body></html>"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("10<sup>8</sup> and 10<span class='sup'>9</span>", "10^8 and 10^9"),
        ("10<span style='vertical-align: super'>8</span>", "10^8"),
        ("300 K<sup><a href='#ref-CR12'>12</a></sup>", "300 K [12]"),
        ("300<a href='/article#B12'><sup>12</sup></a> K", "300 [12] K"),
        ("3.2 (<a role='doc-biblioref' href='#core-r4'>4</a>)", "3.2 [4]"),
        ("see Table <a href='#Tab2' class='xref'>2</a>", "see Table 2"),
        ("3.2<span style='display:none'>9</span><del>7</del> K", "3.2 K"),
        (POWER, "10^8"),
        (POWER.replace("<m", "<mml:m").replace("</m", "</mml:m"), "10^8"),
        (
            f"<span class='katex'><span class='katex-mathml'>{POWER}</span>"
            f"<span class='katex-html'>108</span></span>",
            "10^8",
        ),
        (
            f"<mjx-container><mjx-math>108</mjx-math><mjx-assistive-mml>{POWER}</mjx-assistive-mml>"
            f"</mjx-container>",
            "10^8",
        ),
        (
            "<span class='MathJax_Preview'>108</span><span class='MathJax'><nobr>108</nobr></span>"
            "<script type='math/tex'>10^8</script>",
            "10^8",
        ),
        (r"<span class='mathjax-tex'>\(3\pm 1\)</span> K and $10^8$", "3 ± 1 K and 10^8"),
        (r"<math class='ltx_Math' alttext='5\,{\rm km\,s^{-1}}'><mn>5</mn><mi>kms</mi></math>", "5 km s^-1"),
        ("3<img src='pm.gif' alt='±'>1 and 3<img src='x.gif'>4", "3±1 and 3 [image] 4"),
    ],
)
def test_inline_text(read, source, expected):
    assert read("a.html", page(f"<p>{source}</p>")).blocks[-1].text == expected


def test_the_site_around_the_article_is_left_out(read):
    head = "<meta name='citation_title' content='Dwarfs'><meta name='citation_doi' content='10.1000/Own'>"
    body = (
        "<header><a href='/'>Home 1</a></header><nav>Issue 7</nav><div class='cookie-banner'>Cookies</div>"
        "<form><div class='has-sidebar'><article><h1>Dwarfs</h1><div class='abstract'><p>We look.</p></div>"
        f"<h2>Results</h2>{PROSE}<div class='related-articles'>A radius of 9.9 kpc</div>"
        f"<script>var x = 1</script>"
        "<h2>References</h2><ol><li>Roy doi:10.1000/other <a href='x'>Google Scholar</a></li></ol>"
        "</article></div></form>"
        "<footer>Contact</footer>"
    )
    paper = read("a.html", page(body, head))
    assert (paper.title, paper.ids, paper.abstract) == ("Dwarfs", {"doi": "10.1000/own"}, "We look.")
    assert [block.kind for block in paper.paragraphs] == ["abstract", "text", "reference"]
    assert paper.paragraphs[-1].text == "Roy doi:10.1000/other"


@pytest.mark.parametrize(
    "table",
    [
        f"<figure><figcaption><b>Table 1:</b> Sizes</figcaption><div>{GRID}</div>"
        f"<footer>Note: rough.</footer></figure>",
        f"<div class='table-wrap'><h3>Table 1.</h3><div><p>Sizes</p></div><div class='table'>{GRID}</div>"
        "<a href='t'>Open in a new tab</a><div>Note: rough.</div></div>",
        GRID.replace("<table>", "<table><caption>Table 1. Sizes</caption>") + "<p>Note: rough.</p>",
        f"<p>Table 1. Sizes</p>{GRID}<p>Note: rough.</p>",
        f"<table><tr><td><h2>Results</h2><p>Table 1. Sizes</p>{GRID}<p>Note: rough.</p></td></tr></table>",
        f"</article><div class='table-popup' style='display:none'>"
        f"<div>Table 1. Sizes</div>{GRID}<p>Note: rough.</p></div>",
        "<figure class='ltx_table'><figcaption>Table 1: Sizes</figcaption><span class='ltx_tabular'>"
        "<span class='ltx_tr'><span class='ltx_td'>Name</span><span class='ltx_td'>R</span></span>"
        "<span class='ltx_tr'><span class='ltx_td'>A</span><span class='ltx_td'>3.2</span></span></span>"
        "<p>Note: rough.</p></figure>",
    ],
)
def test_tables_with_their_captions(read, table):
    (found,) = read("a.html", page(f"<article>{PROSE}{table}</article>")).tables
    assert (found.label, found.caption, found.footnotes) == ("Table 1", "Sizes", ("Note: rough.",))
    assert (found.header, found.rows) == ((("Name", "R"),), (("A", "3.2"),))


def test_sections_within_wrappers_and_with_misleading_ids(read):
    body = (
        f"<app-root><font><div id='related-work'>"
        f"<h2>Related work</h2>{PROSE}</div>{GRID}{PROSE * 3}</font></app-root>"
    )
    paper = read("a.html", page(body))
    assert (paper.sections, len(paper.tables)) == (["Related work"], 1)


def test_an_embedded_image_does_not_cut_the_page_short(read):
    image = f"<img src='data:image/png;base64,{'A' * 11_000_000}'>"
    assert read("a.html", page(f"{PROSE}{image}{GRID}")).tables
    with pytest.raises(PaperError, match="10 MB"):
        read("a.html", page(f"{PROSE}{image.replace(';base64', '')}{GRID}"))


@pytest.mark.parametrize(
    ("opening", "closing"), [("<article>", "</article>"), ("", "<h2>Further reading</h2>")]
)
def test_previews_of_other_papers_are_left_out(read, opening, closing):
    sections = "".join(f"<h2>{name}</h2>{PROSE}" for name in ("Aim", "Methods", "Results", "References"))
    preview = f"<h2>Giants</h2><div>Its radius is 9.9 kpc.</div>{PROSE}"
    paper = read("a.html", page(f"<main>{opening}<h1>Dwarfs</h1>{sections}{closing}{preview * 4}</main>"))
    assert paper.sections == ["Aim", "Methods", "Results", "References"]
    assert "9.9" not in paper.text


def test_a_label_that_stands_before_the_figure(read):
    body = f"<header>Table 3.</header><figure><figcaption>Sizes</figcaption>{GRID}</figure>"
    (table,) = read("a.html", page(body)).tables
    assert (table.label, table.caption) == ("Table 3", "Sizes")


def test_an_equation_is_no_table(read):
    paper = read("a.html", page(f"<table class='ltx_equation'><tr><td>{POWER}</td><td>(1)</td></tr></table>"))
    assert (paper.tables, paper.blocks[0].text) == ([], "10^8 (1)")


def test_a_table_on_another_page_is_noted(read):
    figure = "<figure><figcaption>Table 1 Sizes</figcaption><a href='/tables/1'>Full size table</a></figure>"
    assert "Table 1" in read("a.html", page(PROSE + figure)).notes[0]


def test_an_abstracts_page_is_not_full_text(read):
    paper = read(
        "a.html", page(f"<h1>Dwarfs</h1><h2>Abstract</h2>{PROSE}<h2>Access options</h2><p>Log in</p>")
    )
    assert not paper.full_text


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.pdf", "<h1>403 Forbidden</h1>"),
        ("a.pdf", "<p>Something went wrong.</p>"),
        ("a.pdf", f"<h1>Dwarfs</h1><h2>Abstract</h2>{PROSE}<p>Buy this article</p>"),
        ("a.html", "<h1>Just a moment...</h1><p>Enable JavaScript and cookies to continue</p>"),
    ],
)
def test_a_page_sent_in_place_of_the_paper(read, name, body):
    with pytest.raises(PaperError, match="HTML web page"):
        read(name, page(body))


def test_nesting_limit(read):
    assert read("a.html", page("<div>" * 250 + PROSE)).paragraphs
    with pytest.raises(PaperError, match="256 levels"):
        read("a.html", page("<div>" * 300 + PROSE))
