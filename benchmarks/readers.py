"""The JATS, LaTeX, HTML, Word and text readers: what they keep, how fast, and their cost as papers grow."""

import json
import re
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
import timeit
import zipfile
from collections import Counter
from pathlib import Path

from lxml import etree

from benchmarks.common import (
    PEER_PYTHON,
    ROOT,
    SHARED,
    held_out,
    load_tool,
    print_table,
    require_shared,
    run_peer,
)

CORPUS = SHARED / "corpus"
FOLDERS = {"jats": ("jats", "pairs"), "latex": ("latex",), "html": ("html",), "docx": ("docx",)}
DECIMAL = re.compile(r"\d+\.\d+")
SENTENCE = "The galaxy DF44 (see above) has a radius of 3.2 ± 0.4 kpc, which we measured in deep images. "
# The start, a paragraph, a table's head, row and tail, and the end.
MARKUP = {
    "md": "@{} 10⁸.\n\n@| Name | R |\n|---|---|\n@| A | 3.2 ± 0.4 |\n@\n@",
    "xml": "<article><front/><body>@<p>{} 10<sup>8</sup>.</p>@<table-wrap><table>"
    "@<tr><td>A</td><td>3.2 ± 0.4</td></tr>@</table></table-wrap>@</body></article>",
    "html": "<html>@<p>{} 10<sup>8</sup>.</p>@<table>@<tr><td>A<td>3.2 ± 0.4@</table>@",
    "tex": r"\documentclass{book}\def\power{$10^8$}\begin{document}@{} \power.\par @\begin{tabular}{ll}"
    r"@A & $3.2\pm0.4$ \\@\end{tabular}@\end{document}",
    "docx": '<w:document xmlns:w="urn:word">@<w:p><w:r><w:t>{}</w:t></w:r></w:p>@<w:tbl>@<w:tr>'
    "<w:tc><w:p><w:r><w:t>A</w:t></w:r></w:p></w:tc><w:tc><w:p><w:r><w:t>3.2 ± 0.4</w:t></w:r></w:p></w:tc>"
    "</w:tr>@</w:tbl>@</w:document>",
}


def papers(format):
    """Each paper's path, and whether it is held out."""
    for folder in FOLDERS[format]:
        paths = [path for path in sorted((CORPUS / folder).iterdir()) if path.suffix not in (".pdf", ".gz")]
        aside = held_out(path.stem for path in paths)
        yield from ((path, path.stem in aside) for path in paths)


def as_file(path, scratch):
    """A LaTeX folder as an e-print, the one form that the peer reads."""
    if not path.is_dir():
        return path
    with tarfile.open(packed := scratch / f"{path.name}.tar.gz", "w:gz") as archive:
        archive.add(path, ".")
    return packed


def decimals_in_source_tables(format, path):
    """Found without the reader: in the text nodes of cells, or on LaTeX's lines with an ampersand."""
    if format == "latex":
        lines = (line for file in path.rglob("*.tex") for line in file.read_text().splitlines())
        code = (re.sub(r"(?<!\\)%.*|[\d.]+ ?(?:pt|em|ex|cm|in)\b", "", line) for line in lines)
        texts = [
            line
            for line in code
            if len(re.findall(r"(?<!\\)&", line)) > 1 and "&=&" not in line.replace(" ", "")
        ]
    elif format == "docx":
        with zipfile.ZipFile(path) as archive:
            root = etree.fromstring(archive.read("word/document.xml"))
        cells = root.xpath("//*[local-name()='tbl'][count(*[local-name()='tr']) > 1]//*[local-name()='p']")
        texts = ["".join(cell.itertext("{*}t")) for cell in cells]
    else:
        parser = etree.HTMLParser() if format == "html" else etree.XMLParser(resolve_entities=False)
        cells = "//table[count(.//tr) > 1]//td//text()[not(ancestor::*[starts-with(name(), 'annotation')])]"
        texts = etree.parse(path, parser).xpath(cells)
    return Counter(DECIMAL.findall(" ".join(texts)))


def best_time(work, repeat=5):
    return min(timeit.repeat(work, number=1, repeat=repeat, timer=time.process_time))


def accuracy_and_speed(scratch):
    from sciwidgets import read_paper

    kept, speed = [], []
    for format in FOLDERS:
        found = list(papers(format))
        for part, aside in (("tuned on", False), ("held out", True)):
            paths = [path for path, is_aside in found if is_aside == aside]
            hits = total = 0
            for path in paths:
                wanted = decimals_in_source_tables(format, path)
                read = Counter(DECIMAL.findall(" ".join(table.markdown for table in read_paper(path).tables)))
                hits, total = hits + (wanted & read).total(), total + wanted.total()
            kept.append(
                {"format": format, "part": part, "papers": len(paths), "in source": total, "in tables": hits}
            )
        files = [as_file(path, scratch) for path, _ in found]
        ours = sum(best_time(lambda file=file: read_paper(file).text) for file in files)
        speed.append({"format": format, "papers": len(files), "ms a paper": 1000 * ours / len(files)})
        if PEER_PYTHON.exists():
            theirs = run_peer("benchmarks.readers", "--peer", format, *files)
            speed[-1] |= {"sci-etl-core": 1000 * theirs / len(files), "times faster": theirs / ours}
    print_table("Decimal numbers in table cells", kept)
    print_table("CPU time (the peer gives plain text, and leaves LaTeX unexpanded)", speed)


def peer_parser(format):
    from sci_etl_core.parsers import docx, html, jats, latex

    parsers = {"jats": jats.JatsXmlParser, "latex": latex.LatexTarballParser, "html": html.HtmlTextParser}
    return parsers.get(format, docx.DocxParser)()


def jats_scores(scratch):
    """The PDF scorer, given what each reader makes of the JATS itself."""
    from sciwidgets import read_paper

    rows = []
    for part, aside in (("tuned on", False), ("held out", True)):
        (folder := scratch / part).mkdir()
        for path in (path for path, is_aside in papers("jats") if is_aside == aside):
            (folder / f"{path.stem}.pdf").touch()
            (folder / f"{path.stem}.xml").symlink_to(path)
        scores = load_tool("score_pdf").score(folder, lambda pdf: read_paper(pdf.with_suffix(".xml")).text)
        rows.append({"reader": f"sciwidgets, {part}", **scores})
        if PEER_PYTHON.exists():
            rows.append(
                {"reader": f"sci-etl-core, {part}", **run_peer("benchmarks.readers", "--score", folder)}
            )
    print_table(
        "JATS against its own source", [{k: v for k, v in row.items() if k != "seconds"} for row in rows]
    )


def thesis(format, pages, scratch):
    """A page is four paragraphs and a table of ten rows."""
    start, paragraph, head, row, tail, end = MARKUP[format].split("@")
    text = start + (paragraph.format(SENTENCE * 8) * 4 + head + row * 10 + tail) * pages + end
    path = scratch / f"thesis.{format}"
    if format == "docx":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("word/document.xml", text)
    else:
        path.write_text(text, encoding="utf-8")
    return path


def cost(path):
    from sciwidgets import read_paper

    seconds = best_time(lambda: read_paper(path).text, repeat=3)
    return {"ms": 1000 * seconds, "MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def growth(scratch):
    rows = []
    for format in MARKUP:
        rows.append({"format": format})
        for pages in (10, 500, 5000):
            command = [sys.executable, "-m", "benchmarks.readers", "--cost", format, str(pages), scratch]
            used = json.loads(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout)
            rows[-1][f"{pages} pages"] = f"{used['ms'] / pages:.2f} ms a page, {used['MB']:.0f} MB"
    print_table("Growth: CPU time, and peak memory of the process", rows)


def text_speed():
    from sciwidgets.papers import read_text

    text = "# Title\n\n" + "\n\n".join([SENTENCE * 8] * 11)
    rows = [
        {"8 KB of": name, "ms": 10 * best_time(lambda form=form: [read_text(form) for _ in range(100)])}
        for name, form in (
            ("ASCII", text.replace("±", "+/-")),
            ("Unicode", text),
            ("wrapped lines", text.replace(". ", ".\n").replace("\n\n\n", "\n\n")),
            ("a power in every sentence", text.replace("kpc", "× 10³ pc")),
        )
    ]
    print_table("read_text", rows)


def main():
    match sys.argv[1:]:
        case ["--cost", format, pages, scratch]:
            print(json.dumps(cost(thesis(format, int(pages), Path(scratch)))))
        case ["--peer", format, *files]:
            parse = peer_parser(format).extract_text
            print(sum(best_time(lambda file=file: parse(Path(file).read_bytes())) for file in files))
        case ["--score", folder]:
            parse = peer_parser("jats").extract_text
            score = load_tool("score_pdf").score
            print(json.dumps(score(Path(folder), lambda pdf: parse(pdf.with_suffix(".xml").read_bytes()))))
        case _:
            require_shared()
            with tempfile.TemporaryDirectory() as scratch:
                # First, because a child process inherits its parent's peak memory.
                growth(Path(scratch))
                jats_scores(Path(scratch))
                accuracy_and_speed(Path(scratch))
            text_speed()


if __name__ == "__main__":
    main()
