"""JATS, the XML of PubMed Central and most publishers."""

from __future__ import annotations

import re

from msgspec.structs import replace

from sciwidgets.errors import PaperError
from sciwidgets.papers.builder import PaperBuilder
from sciwidgets.papers.grid import Cell, span_count
from sciwidgets.papers.inline import IMAGE, finish, finish_lines, note_mark
from sciwidgets.papers.markup import MarkupReader, Role
from sciwidgets.papers.mathml import mathml
from sciwidgets.papers.model import Paper, ParagraphKind
from sciwidgets.papers.sections import find_doi, find_year
from sciwidgets.papers.xmltree import Element, empty, parse_xml

_SECTIONS = {"sec", "app", "ack", "ref-list", "notes", "glossary", "bio", "fn-group", "boxed-text"}
_SECTION_KINDS: dict[str, ParagraphKind] = {
    "ack": "boilerplate",
    "bio": "boilerplate",
    "ref-list": "reference",
}
_TAGS = {
    Role.BLOCK: "p title list list-item def-list disp-quote statement app-group fig-group table-wrap-group "
    "caption preformat attrib verse-line tr row",
    Role.STRUCTURE: "table-wrap table array fig ref fn def-item supplementary-material "
    + " ".join(_SECTIONS),
    Role.SKIP: "object-id alt-text long-desc permissions sec-meta graphic media",
    Role.WORD: "label term surname given-names name string-name collab article-title "
    "source year volume issue fpage lpage pub-id publisher-name publisher-loc chapter-title",
    Role.CELL: "td th entry",
    Role.BREAK: "break br hr",
    Role.RAISED: "sup",
    Role.LOWERED: "sub",
    Role.FORMULA: "math tex-math alternatives inline-formula disp-formula",
    Role.IMAGE: "inline-graphic private-char",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_LINKS = {"bibr": Role.CITATION, "ref": Role.CITATION, "table-fn": Role.NOTE_MARK, "fn": Role.NOTE_MARK}
_CONTRIBUTORS = "front/article-meta/contrib-group/contrib"
_LOOSE_STOP = re.compile(" (?=[.,;:])")
_TEX_DOCUMENT = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.S)


def read_jats(source: str) -> Paper:
    builder = PaperBuilder("jats")
    return _JatsReader(builder).read(_article(parse_xml(source, builder.note)))


def _article(root: Element) -> Element:
    articles = [root] if root.tag == "article" else root.findall(".//article")
    articles = [
        article
        for article in articles
        if article.find("front") is not None or article.find("body") is not None
    ]
    if len(articles) > 1:
        raise PaperError(f"The XML holds {len(articles)} articles. Save each in a file of its own.")
    if not articles:
        start = " ".join(" ".join(map(str, root.itertext()))[:400].split())[:120]
        raise PaperError(f"The XML is not a JATS article: its root is <{root.tag}>, and it begins {start!r}.")
    return articles[0]


def _link(element: Element) -> str:
    """A reference's id after its kind, as in "pmid:123", and any address."""
    kind = element.get("pub-id-type") or element.get("ext-link-type")
    addresses = (str(value) for name, value in element.items() if str(name).endswith("href"))
    return " | ".join([f"{kind}:{(element.text or '').strip()}", *addresses])


class _JatsReader(MarkupReader):
    _level = 0

    def read(self, article: Element) -> Paper:
        builder = self.builder
        if (meta := article.find("front/article-meta")) is not None:
            self._front(meta)
        builder.section, builder.kind = "", "text"
        before = len(builder.blocks)
        for body in article.iterfind("body"):
            self.flow(body)
        full_text = len(builder.blocks) > before
        for part in article.iterchildren("back", "floats-group", "floats-wrap"):
            builder.section, builder.kind = "", "text"
            self.flow(part)
        years = (find_year(year.text or "") for year in article.iterfind("front/article-meta/pub-date/year"))
        return replace(
            builder.paper(full_text=full_text),
            authors=tuple(filter(None, map(self._author, article.iterfind(_CONTRIBUTORS)))),
            year=min(filter(None, years), default=None),
            venue=self.text(article.find("front/journal-meta//journal-title")),
        )

    def _author(self, contributor: Element) -> str:
        if contributor.get("contrib-type", "author") != "author":
            return ""
        name = " ".join(self.text(contributor.find(f"*/{part}")) for part in ("given-names", "surname"))
        return name.strip() or self.text(next(contributor.iterchildren("string-name", "collab"), None))

    def role(self, element: Element) -> Role:
        if element.tag != "xref":
            return _ROLES.get(element.tag, Role.INLINE)
        role = _LINKS.get(element.get("ref-type", ""), Role.INLINE)
        is_mark = role is not Role.NOTE_MARK or len("".join(map(str, element.itertext())).strip()) < 5
        return role if is_mark else Role.INLINE

    def formula(self, element: Element) -> str:
        text = self._formula(element)
        return f" {text} " if element.tag == "disp-formula" else text.strip(" ")

    def structure(self, element: Element, kind: ParagraphKind | None) -> None:
        match element.tag:
            case "table-wrap" | "table" | "array":
                self._table(element)
            case "fig" | "supplementary-material":
                parts = (self.text(element.find("label")).rstrip("."), self.text(element.find(".//caption")))
                self.builder.paragraph(". ".join(filter(None, parts)), "caption")
                for table in element.iter("table-wrap"):
                    self._table(table)
            case "ref":
                self.builder.paragraph(self._reference(element), "reference")
                self.builder.reference_links += map(_link, element.iter("pub-id", "object-id", "ext-link"))
            case "fn" | "def-item":
                typed = element.get("fn-type", "other") != "other"
                self.builder.paragraph(self.text(element), "boilerplate" if typed else kind)
            case _:
                self._section(element, kind)

    def _reference(self, reference: Element) -> str:
        """Names, years and pages have an element each, often with no space between them."""
        for title in reference.iter("article-title", "chapter-title"):
            earlier = title.getprevious()
            # Where the source has no punctuation, full stops set the title apart.
            for part in (title,) if earlier is None else (earlier, title):
                if not (part.tail or "").strip() and not "".join(map(str, part.itertext())).endswith(
                    (".", "?")
                ):
                    part.tail = ". "
        if any(True for _ in reference.iter("sup", "sub", "inline-formula")):
            return self.text(reference)
        return _LOOSE_STOP.sub("", finish(" ".join(map(str, reference.itertext()))))

    def _front(self, meta: Element) -> None:
        builder = self.builder
        titles = (self.text(meta.find(f"title-group/{tag}")) for tag in ("article-title", "subtitle"))
        builder.title = ": ".join(filter(None, titles))
        for identifier in meta.iterfind("article-id"):
            value = (identifier.text or "").strip()
            match identifier.get("pub-id-type"):
                case "doi" if doi := find_doi(value):
                    builder.ids.setdefault("doi", doi)
                case "pmid" if value.isdigit():
                    builder.ids["pmid"] = value
                case "pmc" | "pmcid" if value.removeprefix("PMC").isdigit():
                    builder.ids["pmcid"] = "PMC" + value.removeprefix("PMC")
                case "arxiv" if value:
                    builder.ids["arxiv"] = re.sub(r"(?i)^arxiv:|v\d+$", "", value)
        for abstract in meta.iterfind("abstract"):
            builder.section = "Abstract"
            empty(abstract.find("title"))
            self.flow(abstract, "abstract")

    def _section(self, element: Element, kind: ParagraphKind | None) -> None:
        builder = self.builder
        outer = builder.section, builder.kind
        label, title = element.find("label"), element.find("title")
        heading = " ".join(filter(None, (self.text(label), self.text(title))))
        empty(label)
        empty(title)
        self._level += 1
        if kind != "abstract":
            builder.heading(heading, self._level, _SECTION_KINDS.get(element.tag))
        self.flow(element, _SECTION_KINDS.get(element.tag, kind))
        self._level -= 1
        builder.section, builder.kind = outer

    def _formula(self, element: Element) -> str:
        if (math := next(element.iter("math"), None)) is not None and len(math):
            if element.tag in ("math", "alternatives") or not self._has_own_text(element):
                return mathml(math)
        elif (tex := next(element.iter("tex-math"), None)) is not None and not self._has_own_text(element):
            from sciwidgets.papers.latex import marked_math

            document = _TEX_DOCUMENT.search(tex.text or "")
            return marked_math(document[1] if document else tex.text or "")
        empty(element.find("label"))
        text = self.marked(element)
        return text if text.strip() else IMAGE

    @staticmethod
    def _has_own_text(element: Element) -> bool:
        texts = (element.text, *(child.tail for child in element))
        return element.tag != "tex-math" and any(text and text.strip() for text in texts)

    def _table(self, wrap: Element) -> None:
        label, caption = self.text(wrap.find("label")), self.text(wrap.find("caption"))
        group = wrap.getparent()
        if group is not None and group.tag == "table-wrap-group":
            label = label or self.text(group.find("label"))
            caption = caption or self.text(group.find("caption"))
        if label and not re.search(r"[^\W\d]{3}", label):
            label = f"Table {label}"
        notes = [note for foot in wrap.iter("table-wrap-foot") for note in self._footnotes(foot)]
        grids = [
            self._cals_rows(grid) if grid.tag == "tgroup" else self.table_rows(grid)
            for grid in wrap.iter("table", "tgroup", "array")
            if grid.find("tgroup") is None
            and grid.find("table") is None
            and not any(cell in wrap.iter("td", "entry") for cell in grid.iterancestors("td", "entry"))
        ]
        for rows, header_rows in grids or [([], 0)]:
            self.builder.table(rows, header_rows, label=label, caption=caption, footnotes=notes)

    def _footnotes(self, foot: Element) -> list[str]:
        notes = [finish(foot.text or "")]
        for child in foot:
            if child.tag == "fn-group":
                notes += self._footnotes(child)
            elif child.tag == "fn" and (label := child.find("label")) is not None:
                mark = (
                    finish(note_mark(self.marked(label))) if len(self.text(label)) < 5 else self.text(label)
                )
                empty(label)
                notes.append(f"{mark} {self.text(child)}".strip())
            else:
                notes += finish_lines(self.marked(child))
        return notes

    def _cals_rows(self, group: Element) -> tuple[list[list[Cell]], int]:
        """The rows of a CALS (OASIS) table, whose cells name the columns that they cover."""
        columns: dict[str | None, int] = {}
        number = 0
        for spec in group.iterfind("colspec"):
            number = span_count(spec.get("colnum")) if spec.get("colnum") else number + 1
            columns[spec.get("colname", "")] = number - 1
        spans = {spec.get("spanname", ""): spec for spec in group.iterfind("spanspec")}

        def cell(entry: Element) -> Cell:
            extent = spans.get(entry.get("spanname") or " ", entry)
            first = columns.get(extent.get("namest") or entry.get("colname"))
            last = columns.get(extent.get("nameend"))
            width = max(1, last - first + 1) if first is not None and last is not None else 1
            more = entry.get("morerows", "0").strip()
            return Cell(self.marked(entry), width, 1 + span_count(more) if more.strip("0") else 1, first)

        head = group.findall("thead/row")
        rows = (*head, *group.iterfind("tbody/row"), *group.iterfind("tfoot/row"))
        return [[cell(entry) for entry in row.iterfind("entry")] for row in rows], len(head)
