import io
from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sciwidgets.errors import PaperError
from sciwidgets.papers.pdf import read_pdf
from tests.pdf.press import FILLER, Press, texts


def one_page(**options):
    press = Press(**options)
    press.paragraph(72, 200)
    return press.data()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>403 Forbidden</html>", "not a PDF"),
        (one_page()[:-200], "cut off"),
        (b"%PDF-1.4\nrubbish\n%%EOF", "damaged"),
        (one_page(encrypt="secret"), "locked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_its_cause(data, cause):
    with pytest.raises(PaperError, match=cause):
        read_pdf(data)


def test_a_scan_is_refused_even_with_a_stamp_on_each_page(press):
    for page in range(3):
        press.canvas.rect(50, 100, 400, 600, fill=1)
        press.text(72, 820, f"Downloaded from the library, page {page + 1}", 8)
        press.new_page()
    with pytest.raises(PaperError, match="scan"):
        press.read()


def test_pages_without_text_are_noted(press):
    press.paragraph(72, 200)
    for _ in range(2):
        press.new_page()
        press.canvas.rect(50, 100, 400, 600, fill=1)
    assert press.read().notes == ("No text (a scan, a picture or a blank) on pages 2, 3.",)


def test_too_many_pages_are_refused():
    file = io.BytesIO()
    with pypdfium2.PdfDocument.new() as document:
        for _ in range(2001):
            document.new_page(100, 100).close()
        document.save(file)
    with pytest.raises(PaperError, match="2,001 pages, and the limit is 2,000"):
        read_pdf(file.getvalue())


def test_padding_after_the_end_is_harmless():
    assert texts(read_pdf(one_page() + b"\0" * 5000)) == [FILLER]


def test_threads_may_read_at_once():
    with ThreadPoolExecutor(8) as pool:
        papers = list(pool.map(read_pdf, [one_page()] * 64))
    assert all(texts(paper) == [FILLER] for paper in papers)


SCRAPS = [
    "Table 1.",
    "Table 1 (continued)",
    "1.5",
    "12",
    "±",
    "a^{2}",
    "x_{i}",
    "Name",
    "(kpc)",
    "References",
    FILLER[:70],
]


@given(
    st.lists(
        st.tuples(
            st.integers(0, 6), st.integers(0, 14), st.sampled_from(SCRAPS), st.sampled_from([7, 9, 14])
        ),
        min_size=1,
        max_size=60,
    ),
    st.lists(st.integers(0, 14), max_size=4),
)
def test_any_scatter_of_text_gives_rectangular_tables(scraps, rules):
    press = Press()
    for column, row, text, size in scraps:
        press.text(60 + 60 * column, 200 + 11 * row, text, size)
    for row in rules:
        press.rule(55, 500, 203 + 11 * row)
    paper = press.read()
    assert paper.format == "pdf"
    assert all(len({len(row) for row in table.header + table.rows}) == 1 for table in paper.tables)
