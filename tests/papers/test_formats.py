import gzip
import random
import subprocess
import sys

import pytest

from sciwidgets import PaperError, read_paper
from sciwidgets.papers import sniff_format

SENTENCE = "It is –5 ± 2 µm wide."
SOURCES = {
    "jats": '<?xml version="1.0" encoding="UTF-8"?>\n<article><front/><body><p>{}</p></body></article>',
    "html": "<!-- saved -->\n<!doctype html>\n<html><body><h2>Methods</h2><p>Few.</p>"
    "<h2>Results</h2><p>{}</p></body></html>",
    "latex": "% A paper\n\\documentclass{{article}}\n\\begin{{document}}\n{}\n\\end{{document}}",
    "text": "# Title\n\n{}\n",
}


@pytest.mark.parametrize("format", SOURCES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(read, format, encoding, newline):
    paper = read("paper", SOURCES[format].format(SENTENCE).replace("\n", newline).encode(encoding))
    assert (paper.format, paper.blocks[-1].text) == (format, SENTENCE)


@pytest.mark.parametrize("format", ["jats", "html", "latex"])
@pytest.mark.parametrize("name", ["a.pdf", "a.TXT", "a.docx", "a.html", "a.xml", "a.tex"])
def test_content_outweighs_the_name(read, format, name):
    assert read(name, SOURCES[format].format(SENTENCE)).format == format


def test_a_pdf_under_another_name(tmp_path):
    (tmp_path / "a.html").write_bytes(b"%PDF-1.7\n")
    assert sniff_format(tmp_path / "a.html") == "pdf"


def test_a_compressed_file_is_read_by_its_content(read):
    assert read("a.xml.gz", gzip.compress(SOURCES["jats"].format(SENTENCE).encode())).format == "jats"


def test_a_declared_encoding_is_followed(read):
    source = "<html><meta charset='iso-8859-7'><p>5 μm</p>"
    assert read("a.html", source.encode("iso-8859-7")).blocks[0].text == "5 μm"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"", "empty"),
        ("a.txt", b" \n\n", "empty"),
        ("a.pdf", random.Random(0).randbytes(3000), "binary data"),
        ("a.txt", bytes(3000), "binary data"),
        ("a.pdf", b'{"error": "rate limit"}', "rate limit"),
        ("a.pdf", b"<?xml version='1.0'?><Error><Code>AccessDenied</Code></Error>", "AccessDenied"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "old Word file"),
        ("a.txt", "It is −5 ± 2".encode() + b" \xb5m", "one encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_paper_fails_with_its_cause(read, name, content, cause):
    with pytest.raises(PaperError, match=cause):
        read(name, content)


def test_a_missing_file(tmp_path):
    with pytest.raises(PaperError, match="cannot be opened"):
        read_paper(tmp_path / "absent.pdf")


def test_importing_loads_no_formats_library():
    code = (
        "import sys, sciwidgets.papers; "
        "print({'lxml', 'liteparse', 'pypdfium2', 'pylatexenc'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
