"""What each passage is: a heading, the abstract, running text, a reference or boilerplate."""

from __future__ import annotations

import re
from collections import Counter

from msgspec.structs import replace

from sciwidgets.papers.model import Block, Paragraph, ParagraphKind
from sciwidgets.papers.pdf.geometry import Font, same_size
from sciwidgets.papers.pdf.inline import Unwrapper
from sciwidgets.papers.pdf.paragraphs import NUMBERED, SENTENCE_END, Passage
from sciwidgets.papers.pdf.tables import PlacedTable
from sciwidgets.papers.sections import is_usual_heading, section_kind

_WORD = re.compile(r"[^\W\d_]{3}")
_RUN_IN = re.compile(
    r"([A-Z][A-Za-z’' ]{4,40}?) ?(?:[:.—–] ?|(?<=Abstract|ABSTRACT|Keywords) |(?<=ments) (?=[A-Z]))(?=\S)"
)
_IMPRINT = re.compile(
    r"©|copyright\b|(?:received|accepted|published|citation|editor|e-?mail|doi|cite this)\b.{0,25}[:\d]"
    r"|\W*(?:correspond(?:ing author|ence)|to whom)"
    r"|this (?:is an open.access|article is (?:an open|licensed|distributed))",
    re.I,
)
_AFFILIATION = re.compile(r"Universi|Department|Institut|Laborator|College|School of|Faculty|Observator|@")
_HEADING_START = re.compile(r"[■“(]? ?[^\Wa-z]")
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
_REFERENCE_START = re.compile(
    r"(?:\[\d{1,3}\]|\(?\d{1,3}[.)]) ?[^\W\d]|[^\W\d][\w’'-]+,? (?:[A-Z]\. ?-?){1,3},"
)


def label_blocks(
    items: list[Passage | PlacedTable], title: Passage | None, body_size: float, unwrapper: Unwrapper
) -> list[Block]:
    prose = [item for item in items if isinstance(item, Passage) and same_size(body_size, item.size)]
    fonts = Counter(item.lines[1].font for item in prose if len(item.lines) > 2)
    outline = _Outline(body_size, max(fonts, key=fonts.__getitem__, default=None), title.page if title else 0)
    for item in items:
        if isinstance(item, PlacedTable):
            outline.blocks.append(
                replace(item.table, section=outline.section if outline.kind == "text" else "")
            )
        elif item is not title:
            outline.add(item, unwrapper.join(line.text for line in item.lines))
    _mark_unheaded_references(outline.blocks)
    _mark_unheaded_abstract(outline.blocks, outline.title_page)
    return outline.blocks


class _Outline:
    def __init__(self, body_size: float, body_font: Font | None, title_page: int) -> None:

        self.blocks: list[Block] = []
        self.section = ""
        self.kind: ParagraphKind = "text"
        self.title_page = title_page
        self._body_size, self._body_font = body_size, body_font
        self._in_front = bool(title_page)
        self._abstract_parts = {"background", "methods", "results", "conclusion", "conclusions"}
        # The passage that the abstract, or a stretch of boilerplate, starts with.
        self._opening: Passage | None = None

    def add(self, passage: Passage, text: str) -> None:
        page, small = passage.page, passage.size < 0.9 * self._body_size
        if page > self.title_page + 1 or (page > self.title_page and len(text) > 600):
            self._in_front = False
        if passage.caption:
            if _WORD.search(text):
                self.blocks.append(Paragraph(text, "caption", self.section, page))
        elif self._is_heading(passage, text):
            self._open(text)
            self.blocks.append(Paragraph(text, "heading", text, page))
        # What is left of a chart: the numbers on its axes.
        elif _WORD.search(text) or not small or self.kind == "reference":
            kind, text = self._kind(passage, text)
            self.blocks.append(Paragraph(text, kind, self.section, page))

    def _open(self, heading: str) -> None:
        kind = section_kind(heading)
        # A structured abstract has the usual headings, and the paper then starts with one of them again.
        part = heading.rstrip(":").lower()
        if (
            self.kind == "abstract"
            and part in self._abstract_parts
            and (self._opening is None or "background" not in self._abstract_parts)
        ):
            self._abstract_parts.remove(part)
            return
        self.section, self.kind, self._opening = heading, kind, None
        self._in_front = self._in_front and kind != "text"

    def _is_heading(self, passage: Passage, text: str) -> bool:
        first = passage.lines[0]
        if len(passage.lines) > 3 or len(text) > 160 or not _HEADING_START.match(text):
            return False
        if len(text) < 60 and is_usual_heading(text):
            # Labels such as "Open Access" stand anywhere around the title, and open no section.
            footnote = passage.page == self.title_page and passage.size < 0.97 * self._body_size
            label = (self._in_front or footnote) and section_kind(text) == "boilerplate"
            return passage.size > 0.7 * self._body_size and not label
        if not _WORD.search(text) or passage.size < 0.88 * self._body_size or text[-1] in ",;" or "=" in text:
            return False
        numbered = bool(NUMBERED.match(text))
        if re.search(r": \S.{15}", text) and not numbered and not first.bold:
            return False
        if self._in_front and (
            not numbered or _AFFILIATION.search(text) or not (text[0].isdigit() or text.isupper())
        ):
            return False
        if first.bold or passage.size > 1.12 * self._body_size:
            return numbered or text[-1] != "." or len(text) < 50
        if self.kind == "reference":
            return text.isupper() and numbered
        if SENTENCE_END.search(text):
            return False
        return (
            len(text) < 100
            and (numbered or self._body_font not in (None, first.font) or (text.isupper() and len(text) > 8))
            and len(_WORD.findall(text)) > len(text) / 12
        )

    def _kind(self, passage: Passage, text: str) -> tuple[ParagraphKind, str]:
        """The passage's kind, and its text without a heading that is run into it."""
        lead = _RUN_IN.match(text)
        named = section_kind(lead[1] if lead else text[:60])
        if lead and self._opens_run_in(named, text[lead.end() :]):
            self.section, self.kind, self._opening = lead[1], named, passage
            return named, text[lead.end() :]
        if self.kind == "reference":
            return "reference", text
        if named == "boilerplate" or (_IMPRINT.match(text) and len(text) < 700):
            if self.kind == "abstract" and self._opening and text.lower().startswith("key"):
                self.section, self.kind = "", "text"
            return "boilerplate", text
        if self.kind != "text" and self._stays_in_section(passage):
            return self.kind, text
        small_print = passage.page == self.title_page and passage.size < 0.95 * self._body_size
        front_matter = (self._in_front and _is_front_matter(text)) or (
            small_print and _AFFILIATION.search(text)
        )
        return "boilerplate" if front_matter else "text", text

    def _opens_run_in(self, kind: ParagraphKind, rest: str) -> bool:
        if kind == "abstract":
            return self._in_front and self.kind != kind
        return kind == "reference" and not self._in_front and bool(_REFERENCE_START.match(rest))

    def _stays_in_section(self, passage: Passage) -> bool:
        """With no heading after it, an abstract or boilerplate ends where the body's type resumes."""
        opening = self._opening = self._opening or passage
        changed = not same_size(opening.size, passage.size) or opening.lines[0].bold != passage.lines[0].bold
        resumed = changed and same_size(self._body_size, passage.size) and len(passage.lines) > 2
        if resumed or passage.page > opening.page + 1:
            self.section, self.kind = "", "text"
        return self.kind == "boilerplate" or (self.kind == "abstract" and not changed)


def _is_front_matter(text: str) -> bool:
    """Names and addresses are mostly capitalised words, unlike sentences."""
    words = [word for word in text.split() if word[0].isalpha()]
    return sum(word[0].islower() for word in words) < 0.4 * len(words) or (not words)


def _mark_unheaded_references(blocks: list[Block]) -> None:
    """Some journals start the references with no heading. They are then a long series near the end."""
    if any(isinstance(block, Paragraph) and block.kind == "reference" for block in blocks):
        return
    entries = [
        index
        for index, block in enumerate(blocks)
        if isinstance(block, Paragraph)
        and _REFERENCE_START.match(block.text)
        and _YEAR.search(block.text)
        and block.text.count(".") > 2
    ]
    start = next(
        (first for first, fifth in zip(entries, entries[4:], strict=False) if fifth - first < 9), None
    )
    listed = set(entries)
    for index in range(start, entries[-1] + 1) if start is not None else ():
        if (
            isinstance(block := blocks[index], Paragraph)
            and block.kind != "caption"
            and (index in listed or len(block.text) < 300)
        ):
            blocks[index] = replace(block, kind="reference", section="References")


def _mark_unheaded_abstract(blocks: list[Block], title_page: int) -> None:
    """With no heading, the abstract is the first long paragraph between the title and the first section."""
    if any(isinstance(block, Paragraph) and block.kind == "abstract" for block in blocks):
        return
    for index, block in enumerate(blocks):
        if (
            not isinstance(block, Paragraph)
            or (block.page or 0) > title_page
            or (block.kind == "heading" and section_kind(block.text) == "text")
        ):
            return
        if block.kind == "text" and block.page == title_page and len(block.text) > 400:
            blocks[index] = replace(block, kind="abstract")
            return
