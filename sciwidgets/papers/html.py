"""HTML: publishers' pages and arXiv's."""

from __future__ import annotations

import re

from msgspec.structs import replace

from sciwidgets.papers.builder import PaperBuilder
from sciwidgets.papers.grid import Cell
from sciwidgets.papers.html_access import is_full_text
from sciwidgets.papers.html_page import (
    REFERENCE_LIST,
    article,
    metadata,
    names_of,
    own_ids,
    parse_html,
    reference_links,
    text_of,
)
from sciwidgets.papers.inline import IMAGE, finish, finish_lines, without_controls
from sciwidgets.papers.markdown import marked
from sciwidgets.papers.markup import MarkupReader, Role
from sciwidgets.papers.mathml import mathml
from sciwidgets.papers.model import Paper, ParagraphKind
from sciwidgets.papers.sections import find_year, is_usual_heading, section_kind, split_table_label
from sciwidgets.papers.xmltree import Element, empty

_TAGS = {
    Role.BLOCK: "p div section article main header footer aside body ul ol li dl dt dd blockquote pre "
    "center form address details summary fieldset tr thead tbody tfoot caption figcaption",
    Role.STRUCTURE: "h1 h2 h3 h4 h5 h6 table figure",
    Role.SKIP: "del s strike svg input label title",
    Role.CELL: "td th",
    Role.BREAK: "br hr",
    Role.RAISED: "sup",
    Role.LOWERED: "sub",
    Role.FORMULA: "math tex-math mjx-container",
}
_ROLES = {tag: role for role, tags in _TAGS.items() for tag in tags.split()}
_RAISED = re.compile(r"vertical-align: ?(?:super|top)|(?<![\w-])(?:sup|superscript)(?![\w-])")
_LOWERED = re.compile(r"vertical-align: ?sub|(?<![\w-])(?:sub|subscript|inf)(?![\w-])")
_REFERENCE_LINK = re.compile(
    r"bib|cit|ref(?!-?(?:tab|fig|sec))|#(?:core-)?(?:collateral-)?(?:cr|[rbc])\d", re.I
)
_OTHER_LINK = re.compile(r"(?<![a-z])(?:fig|tab|tbl|sec|eq|app|disp-formula)|#(?:s\d|[fte]\d)", re.I)
_LINK_HINTS = ("class", "role", "rid", "ref-type", "data-test", "data-xocs-content-type")
_NOTE_LINK = re.compile(r"fn|note|#tf", re.I)
_TABLE_BOX = re.compile(r"table|tbl|(?<![a-z])t(?:ab)?-?\d")
_PART_NAMES: tuple[tuple[ParagraphKind, re.Pattern[str]], ...] = (
    ("abstract", re.compile(r"(?<![a-z-])(?:\w+[-_])?abstract(?![\w-])")),
    ("reference", REFERENCE_LIST),
    (
        "boilerplate",
        re.compile(r"authors|author-?(?:group|list)|contrib|affiliation|acknowledge|keywords|copyright"),
    ),
)
_OTHER_PAPERS = re.compile(
    r"(?:related|similar|recommended|citing|trending|latest|more|other) (?:articles|content|papers|stories)"
    r"|recommended$|further reading|cited by|this article is cited|most (?:read|cited|viewed)"
    r"|(?:you m\w+|people|readers) (?:also|be interested)",
    re.I,
)
_DATES = ("citation_publication_date", "citation_date", "citation_online_date", "dc.date")
_PART_CHARACTERS = 6000
_BOX_CHARACTERS = 4000


def read_html(source: str, *, named_pdf: bool = False) -> Paper:
    root = parse_html(without_controls(source))
    meta = metadata(root)
    builder = PaperBuilder("html")
    builder.ids = own_ids(root, meta)
    builder.title = finish(marked(meta.get("citation_title") or meta.get("dc.title") or ""))
    builder.reference_links = reference_links(root)
    authors = tuple(
        finish(tag.get("content", "")) for tag in root.iterfind(".//meta[@name='citation_author']")
    )
    page_title = finish(root.findtext(".//title") or "")
    _HtmlReader(builder).read(root)
    builder.title = builder.title or page_title
    if (abstract := meta.get("citation_abstract")) and not builder.blocks:
        builder.paragraph(finish(marked(abstract)), "abstract")
    return replace(
        builder.paper(full_text=is_full_text(builder, page_title, named_pdf)),
        authors=authors,
        year=find_year(" ".join(meta.get(name, "") for name in _DATES)),
        venue=finish(meta.get("citation_journal_title", "")),
    )


def table_rows(source: str) -> tuple[list[list[Cell]], int]:
    """The rows of a table that stands as HTML within Markdown."""
    table = parse_html(source).find(".//table")
    return ([], 0) if table is None else _HtmlReader(PaperBuilder("html")).table_rows(table)


class _HtmlReader(MarkupReader):
    def __init__(self, builder: PaperBuilder) -> None:
        super().__init__(builder)
        self._boxes: dict[Element, list[Element]] = {}
        self._footnotes: list[Element] = []
        self._seen: set[tuple[str, ...]] = set()
        # Within a list of other papers, the level that a heading must have to end that list.
        self._list_level: int | None = None
        self._past_references = False

    def read(self, root: Element) -> None:
        main = article(root)
        for table in root.iter("table"):
            if not _is_layout(table) and all(map(_is_layout, table.iterancestors("table"))):
                self._boxes.setdefault(_box(table), []).append(table)
        self.flow(main)
        # Some sites keep their tables outside the article, to show them in pop-ups.
        for box in list(self._boxes):
            if split_table_label(" ".join(text_of(box)[:200].split()))[0]:
                self._table(box)

    def role(self, element: Element) -> Role:
        tag = element.tag
        if element in self._boxes:
            return Role.STRUCTURE
        if tag == "table" and _is_layout(element):
            return Role.BLOCK
        if tag == "span" and element.attrib:
            return self._span_role(element)
        if tag in ("a", "button"):
            return _link_role(element)
        if tag == "img":
            return Role.FORMULA
        role = _ROLES.get(tag, Role.INLINE)
        if role is Role.CELL and next(element.iter("p", "h1", "h2", "h3", "table"), None) is not None:
            return Role.BLOCK
        return Role.STRUCTURE if role is Role.BLOCK and element.attrib and _part_kind(element) else role

    def formula(self, element: Element) -> str:
        from sciwidgets.papers.latex import marked_math

        if element.tag == "img":
            alt = element.get("alt", "").strip()
            if alt.startswith(("$", "\\")):
                return marked_math(alt)
            return alt if len(alt) == 1 else f" {IMAGE} "
        if element.tag == "tex-math":
            return marked_math(element.text or "")
        math = next(element.iter("math"), None)
        if math is None:
            return self._typeset_formula(element)
        # LaTeXML drops the spaces between units from its MathML, but keeps the source.
        source = math.get("alttext", "")
        if "ltx_Math" in math.get("class", "") and source and "\\" not in (text := marked_math(source)):
            return text
        return mathml(math).strip(" ")

    def structure(self, element: Element, kind: ParagraphKind | None) -> None:
        if element in self._boxes:
            self._table(element)
        elif element.tag == "figure":
            self._figure(element, kind)
        elif element.tag[0] == "h" and element.tag[1:].isdigit():
            self._heading(element)
        else:
            outer = self.builder.section, self.builder.kind
            self.flow(element, _part_kind(element) or kind)
            if element.find(".//p") is not None or element.find(".//li") is not None:
                self.builder.section, self.builder.kind = outer

    def paragraph(self, text: str, kind: ParagraphKind | None) -> None:
        blocks = self.builder.blocks
        self._past_references |= "reference" in (kind, self.builder.kind)
        if self._list_level is not None or (self._past_references and kind == "abstract"):
            return
        if text == self.builder.title or (text and blocks and getattr(blocks[-1], "text", "") == text):
            pass
        elif kind and text != IMAGE:
            self.builder.paragraph(text, kind)
        else:
            self.builder.loose_paragraph(text)
        while self._footnotes:
            self.builder.paragraph(self.text(self._footnotes.pop(0)), kind)

    def _span_role(self, span: Element) -> Role:
        classes = span.get("class", "")
        if "ltx_note_outer" in classes:
            self._footnotes.append(span)
            return Role.SKIP
        if classes.startswith(("MathJax", "mjx-")):
            return Role.FORMULA
        looks = f"{classes} {span.get('style', '')}"
        if _RAISED.search(looks) and "inline-block" not in looks:
            return Role.RAISED
        if _LOWERED.search(looks):
            return Role.LOWERED
        return Role.WORD if "ltx_tag" in classes or "ltx_p" in classes.split() else Role.INLINE

    def _typeset_formula(self, element: Element) -> str:
        """MathJax's drawing of a formula, whose glyphs read in a row would turn 10⁸ into 108."""
        if source := element.get("data-mathml"):
            math = parse_html(source).find(".//math")
            return IMAGE if math is None else mathml(math)
        outer = element.getparent()
        followers = (element.getnext(), None if outer is None else outer.getnext())
        return (
            "" if any(other is not None and other.tag == "tex-math" for other in followers) else f" {IMAGE} "
        )

    def _heading(self, element: Element) -> None:
        text, builder = self.text(element).replace(IMAGE, "").strip(), self.builder
        level = int(element.tag[1])
        if _OTHER_PAPERS.match(text):
            self._list_level = 0 if self._past_references else level
            return
        resumes = is_usual_heading(text) and section_kind(text) != "abstract"
        if self._list_level is not None and level > self._list_level and not resumes:
            return
        self._list_level = None
        letters = re.sub(r"\W|_", "", text).lower()
        if letters and letters == re.sub(r"\W|_", "", builder.title).lower():
            builder.title, builder.section, builder.kind = text, "", "text"
        elif element.tag == "h1" and not builder.title and not is_usual_heading(text):
            builder.title = text
        elif split_table_label(text)[0]:
            builder.paragraph(text, "caption")
        else:
            builder.heading(text, level)

    def _figure(self, figure: Element, kind: ParagraphKind | None) -> None:
        if any(inner in self._boxes for inner in figure.iter()):
            self.flow(figure, kind)
            return
        text = finish(self.marked(figure).replace(IMAGE, ""))
        if split_table_label(text)[0]:
            self.builder.table([], caption=text)
        elif (text,) not in self._seen:
            self._seen.add((text,))
            self.builder.paragraph(text, "caption")

    def _table(self, box: Element) -> None:
        tables = self._boxes.pop(box)
        grids = [self.table_rows(table) for table in tables]
        titles = [*box.iter("figcaption", "caption")]
        caption = " ".join(map(self.text, titles))
        for part in (*titles, *tables):
            empty(part)
        tables[0].text = "\ue000"
        above, _, below = self.marked(box).replace(IMAGE, "").partition("\ue000")
        notes = finish_lines(below)
        caption = caption or finish(above)
        if not caption and notes and split_table_label(notes[0])[0]:
            caption = notes.pop(0)
        notes += (self.text(footnote) for footnote in self._footnotes)
        self._footnotes.clear()
        for rows, header_rows in grids:
            content = (caption, *(cell.text for row in rows for cell in row))
            if content not in self._seen:
                self._seen.add(content)
                self.builder.loose_table(rows, header_rows, caption=caption, footnotes=notes)


def _link_role(link: Element) -> Role:
    anchor = link.get("href", "").partition("#")[2]
    about = " ".join([f"#{anchor}", *(link.get(hint, "") for hint in _LINK_HINTS)])
    parent = link.getparent()
    is_raised = link.find("sup") is not None or (parent is not None and parent.tag == "sup")
    if _NOTE_LINK.search(about) and len(text_of(link)) < 4:
        return Role.NOTE_MARK
    if is_raised or "bibr" in about or "biblioref" in about:
        return Role.CITATION
    return Role.CITATION if _REFERENCE_LINK.search(about) and not _OTHER_LINK.search(about) else Role.INLINE


def _part_kind(element: Element) -> ParagraphKind | None:
    # An id may be made from any heading, so only the whole of it counts.
    name = element.get("id", "").lower()
    names = f"{element.get('class', '')} {element.get('role', '').removeprefix('doc-')}".lower()
    names += f" {name}" * (name in ("abstract", "references", "bibliography"))
    kind = next((kind for kind, pattern in _PART_NAMES if pattern.search(names)), None)
    if not kind or element.tag in ("body", "article", "main"):
        return None
    # A name such as "show-abstract" may be on a box around the whole article.
    small = kind == "reference" or len(text_of(element)) < _PART_CHARACTERS
    return kind if small and len(element.findall(".//h2")) < 3 else None


def _is_layout(table: Element) -> bool:
    """Whether a table only positions a page's parts, or an equation and its number."""
    if table.get("role") == "presentation" or re.search(r"eqn|equation|formula", table.get("class", "")):
        return True
    if table.find("caption") is not None:
        return False
    is_thumbnail = table.find(".//img") is not None and len(table.findall(".//tr")) == 1
    return is_thumbnail or next(table.iter("h1", "h2", "h3"), None) is not None


def _box(table: Element) -> Element:
    """The element that holds a table with its caption and notes."""
    box, size = table, len(text_of(table))
    for ancestor in table.iterancestors():
        if ancestor.tag == "figure":
            return ancestor if len(ancestor.findall(".//figcaption")) < 2 else box
        if ancestor.tag not in ("div", "span", "section", "center", "p") or len(ancestor) > 20:
            break
        alone = len(ancestor.findall(".//table")) == 1 + len(table.findall(".//table"))
        text = text_of(ancestor)
        if (not alone and "ltx_" not in ancestor.get("class", "")) or len(text) > size + _BOX_CHARACTERS:
            break
        if alone and _TABLE_BOX.search(names_of(ancestor)):
            box = ancestor
    return box
