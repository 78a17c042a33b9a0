import io
import zipfile

import docx
import pytest

from sciwidgets import PaperError, read_paper

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
M = "http://schemas.openxmlformats.org/officeDocument/2006/math"
RAISED = '<w:vertAlign w:val="superscript"/>'


def package(body, name="word/document.xml"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            name, f'<w:document xmlns:w="{W}" xmlns:m="{M}"><w:body>{body}</w:body></w:document>'
        )
    return buffer.getvalue()


def run(text, looks=""):
    return f"<w:r><w:rPr>{looks}</w:rPr><w:t>{text}</w:t></w:r>"


def field(instruction, result):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return mark("begin") + code + mark("separate") + result + mark("end")


def part(tag, text):
    return f"<m:{tag}><m:r><m:t>{text}</m:t></m:r></m:{tag}>"


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (run("10") + run("-", RAISED) + run("1", RAISED) + run("2", RAISED) + run(" M"), "10^-12 M"),
        (run("CO") + run("2", '<w:vertAlign w:val="subscript"/>'), "CO2"),
        (f"<w:del><w:r><w:delText>9.9</w:delText></w:r></w:del><w:ins>{run('3.2')}</w:ins>", "3.2"),
        (f"<w:moveFrom>{run('9.9')}</w:moveFrom><w:moveTo>{run('3.2')}</w:moveTo>", "3.2"),
        (run("10") + run("8", f"<w:rPrChange><w:rPr>{RAISED}</w:rPr></w:rPrChange>"), "108"),
        (
            run("3.2")
            + run("9", "<w:vanish/>")
            + run("7", "<w:strike/>")
            + run("5", '<w:strike w:val="0"/>'),
            "3.25",
        ),
        (run("5 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("m"), "5 μm"),
        (run("3") + '<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>' + run("1"), "3±1"),
        (run("3 ") + run("+", '<w:u w:val="single"/>') + run(" 1"), "3 ± 1"),
        ("<w:r><w:noBreakHyphen/><w:t>5</w:t></w:r>", "-5"),
        (run("300 K") + field("ADDIN EN.CITE", run("12", RAISED)), "300 K [12]"),
        (
            f"<m:oMath>{part('r', '2×')}<m:sSup>{part('e', '10')}{part('sup', '8')}</m:sSup></m:oMath>",
            "2 × 10^8",
        ),
        (f"<m:oMath><m:f>{part('num', 'a+b')}{part('den', '2')}</m:f></m:oMath>", "(a+b)/2"),
        (
            run("3.")
            + "</w:p><w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>"
            + run("4")
            + "</w:p><w:p>"
            + run(".1"),
            "4.1",
        ),
    ],
)
def test_runs(read, runs, expected):
    assert read("a.docx", package(f"<w:p>{run('Title')}</w:p><w:p>{runs}</w:p>")).blocks[-1].text == expected


def test_a_manuscript_with_merged_cells(tmp_path):
    document = docx.Document()
    document.add_heading("Dwarfs", 0)
    document.add_paragraph("Abstract")
    document.add_paragraph("We look.")
    document.add_heading("Deep imaging", 1)
    document.add_paragraph("Table 1. Sizes", style="Caption")
    table = document.add_table(4, 3)
    for (row, column), (last_row, last_column) in (((0, 0), (1, 0)), ((0, 1), (0, 2)), ((2, 0), (3, 0))):
        table.cell(row, column).merge(table.cell(last_row, last_column))
    texts = {
        (0, 0): "Name",
        (0, 1): "Size",
        (1, 1): "min",
        (1, 2): "max",
        (2, 0): "A",
        (2, 2): "1\n200",
        (3, 1): "3",
    }
    for place, text in texts.items():
        table.cell(*place).text = text
    document.add_paragraph("* Rough.")
    document.save(tmp_path / "a.docx")
    paper = read_paper(tmp_path / "a.docx")
    (found,) = paper.tables
    assert (paper.title, paper.abstract, found.section) == ("Dwarfs", "We look.", "Deep imaging")
    assert (found.label, found.caption, found.footnotes) == ("Table 1", "Sizes", ("* Rough.",))
    assert found.columns == ("Name", "Size min", "Size max")
    assert found.rows == (("A", "", "1; 200"), ("A", "3", ""))


def test_a_deleted_row_is_not_read(read):
    def row(*cells, change=""):
        content = "".join(f"<w:tc><w:p>{run(cell)}</w:p></w:tc>" for cell in cells)
        return f"<w:tr><w:trPr>{change}</w:trPr>{content}</w:tr>"

    rows = row("Name", "R") + row("A", "9.9", change="<w:del/>") + row("A", "3.2", change="<w:ins/>")
    assert read("a.docx", package(f"<w:tbl>{rows}</w:tbl>")).tables[0].rows == (("A", "3.2"),)


def test_a_table_that_is_an_image_is_noted(read):
    paper = read("a.docx", package(f"<w:p>{run('Table 1. Sizes')}</w:p><w:p><w:r><w:drawing/></w:r></w:p>"))
    assert "Table 1 is only an image" in paper.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: package(" " * 65 * 2**20), "limit of 64 MB"),
        (lambda: package(f"<w:p>{run('Text')}</w:p>")[:-30], "damaged or cut off"),
        (lambda: package("", "xl/workbook.xml"), "neither a Word document"),
        (lambda: package(""), "no text"),
    ],
)
def test_refusals(read, content, cause):
    with pytest.raises(PaperError, match=cause):
        read("a.docx", content())
