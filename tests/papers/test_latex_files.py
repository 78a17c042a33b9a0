import gzip
import io
import tarfile
import zipfile

import pytest

from sciwidgets import PaperError, read_paper
from sciwidgets.papers import is_latex_root, paper_files

FILES = {
    "paper.tex": r"\documentclass{mnras}\usepackage{mine}\input values \title{Dwarfs}\begin{document}"
    r"\include{parts/results}\bibliography{refs}\end{document}",
    "mine.sty": r"\newcommand\kpc{\,kpc}\def\section{\@startsection}",
    "values.tex": r"\def\radius{3.2}\endinput \def\radius{9.9}",
    "parts/results.tex": r"\section{Results}It is \radius\kpc.",
    "paper.bbl": r"\begin{thebibliography}{}\bibitem{r}Roy 2011\end{thebibliography}",
    "figure.tex": r"\documentclass{standalone}\begin{document}A figure\end{document}",
}
TEXT = "# Dwarfs\n\n## Results\n\nIt is 3.2 kpc.\n\n## References\n\n[r] Roy 2011"


def whole(body):
    return rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"


def tar(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        path = tmp_path / "paper" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return tmp_path / "paper"


def test_a_file_or_its_folder(folder):
    assert read_paper(folder / "paper.tex").text == read_paper(folder).text == TEXT


def test_the_files_of_a_paper(folder):
    assert set(paper_files(folder / "paper.tex")) == {folder / name for name in FILES if name != "figure.tex"}
    assert [name for name in FILES if is_latex_root(folder / name)] == ["paper.tex"]


@pytest.mark.parametrize("prefix", ["", "./", "source/"])
def test_an_eprint_archive(read, prefix):
    paper = read("2401.00010v2.tar.gz", tar({prefix + name: text for name, text in FILES.items()}))
    assert (paper.text, paper.ids, paper.notes) == (TEXT, {"arxiv": "2401.00010"}, ())


def test_a_zip_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "project.zip", "w") as archive:
        for name, text in FILES.items():
            archive.writestr(name, text)
    assert read_paper(tmp_path / "project.zip").text == TEXT


def test_a_single_compressed_file(read):
    assert read("2401.00010.gz", gzip.compress(whole("It is 3.2.").encode())).text == "It is 3.2."


def test_other_documents_in_an_archive_are_noted(read):
    paper = read("a.tar.gz", tar({"supplement.tex": whole("More. " * 50), "dwarfs.tex": whole("Main.")}))
    assert paper.text == "Main."
    assert "supplement.tex" in paper.notes[0]


@pytest.mark.parametrize("name", ["absent", "../private", "{outside}", "link", "x" * 5000])
def test_nothing_outside_the_folder_is_read(read, tmp_path, name):
    outside = tmp_path / "private.tex"
    outside.write_text("Secret.")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "link.tex").symlink_to(outside)
    paper = read("paper/a.tex", whole(rf"Text.\input{{{name.format(outside=outside)}}}"))
    assert paper.text == "Text."
    assert "is missing or outside the paper's folder" in paper.notes[0]


def test_files_that_include_each_other_are_read_once(read):
    paper = read("a.tar.gz", tar({"a.tex": whole(r"A \input{b}"), "b.tex": r"B \input{a}\input{b}"}))
    assert paper.text == "A B"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: tar({"a.tex": "x" * 17 * 2**20}), "limit of 16 MB"),
        (lambda: gzip.compress(whole("x" * 17 * 2**20).encode(), 1), "limit of 16 MB"),
        (lambda: tar({f"{number}.png": "" for number in range(10_001)}), "10,000 files"),
        (lambda: tar({"notes.txt": "Words."}), "no LaTeX paper"),
        (lambda: tar(FILES)[:200], "damaged or cut off"),
        (lambda: gzip.compress(b"a,b\n1,2\n"), "no LaTeX paper"),
    ],
)
def test_refusals(read, content, cause):
    with pytest.raises(PaperError, match=cause):
        read("a.gz", content())
