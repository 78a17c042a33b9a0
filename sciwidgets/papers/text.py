"""Plain text and Markdown."""

from __future__ import annotations

import re

from sciwidgets.papers.builder import PaperBuilder
from sciwidgets.papers.inline import finish, without_controls
from sciwidgets.papers.markdown import marked
from sciwidgets.papers.model import Paper
from sciwidgets.papers.sections import (
    find_ids,
    is_heading_line,
    is_title_line,
    is_usual_heading,
    split_table_label,
)
from sciwidgets.papers.text_tables import find_table

_FRONT_MATTER = re.compile(r"---\n((?:[\w-]+:.*\n)(?:.*\n){0,200}?)(?:---|\.\.\.)\n")
_FRONT_TITLE = re.compile(r"^title: *['\"]?(.*[^'\"\n])", re.M)
_HEADING = re.compile(r"(#{1,6})\s+(\S.*)")
_UNDERLINE = re.compile(r" *(?:={3,}|-{3,}|\*{3,}|_{3,}) *")
_LIST_ITEM = re.compile(r" *(?:[*+•]|-(?= +\D)|\d{1,3}[.)](?= +[A-Z])|\[\d{1,3}\](?= +[A-Z])) +")
_ID_LINE = re.compile(r"(?:doi\b|(?:https?://)?(?:dx\.)?doi\.org/|arxiv:)", re.I)
_HEADING_CHARACTERS = 90
# No one wraps lines at this width, so a longer line that ends a sentence ends its paragraph.
_UNWRAPPED = 160


def read_text(text: str, title: str = "") -> Paper:
    """Read Markdown or plain text. Without `title`, a first heading or a short first line is the title."""
    reader = _TextReader()
    reader.read(text, title)
    return reader.builder.paper() if reader.builder.blocks else Paper(reader.builder.title, ())


class _TextReader:
    def __init__(self) -> None:
        self.builder = PaperBuilder("text")
        self._wrapped: list[str] = []

    def read(self, text: str, title: str) -> None:
        builder = self.builder
        builder.title = finish(marked(without_controls(title)))
        text = text.removeprefix("\ufeff")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if front := _FRONT_MATTER.match(text):
            text = text[front.end() :]
            if not title and (named := _FRONT_TITLE.search(front[1])):
                builder.title = finish(marked(without_controls(named[1])))
            for line in front[1].splitlines():
                self._read_ids(line)
        lines = without_controls(text).split("\n")
        index = 0
        while index < len(lines):
            index = self._read_line(lines, index)
        self._end_paragraph()

    def _read_line(self, lines: list[str], index: int) -> int:
        """Read what starts at a line, and return the index of the next line to read."""
        line = lines[index].strip()
        if not line or line.startswith(("```", "~~~")):
            self._end_paragraph()
            return index + 1
        if table := find_table(lines, index):
            self._end_paragraph()
            self.builder.loose_table(table.rows, table.header_rows)
            return table.end
        following = lines[index + 1] if index + 1 < len(lines) else ""
        if heading := _HEADING.match(line):
            self._heading(heading[2].rstrip("# "), len(heading[1]))
        elif _UNDERLINE.fullmatch(line):
            self._end_paragraph()
        elif len(line) < _HEADING_CHARACTERS and self._is_heading(line, following):
            self._heading(line, 1)
        else:
            self._text_line(line, following)
        return index + 1

    def _is_heading(self, line: str, following: str) -> bool:
        if self._wrapped and not self._wrapped[-1].endswith((".", ")")):
            return False
        bare = line.strip("*_")
        if not bare[:1].islower() and is_usual_heading(bare) and not (self._wrapped and bare.endswith(".")):
            return True
        if self._wrapped or line.endswith(".") or self.builder.kind == "reference":
            return False
        if _UNDERLINE.fullmatch(following):
            return not split_table_label(line)[0]
        return not following.strip() and is_heading_line(bare)

    def _heading(self, line: str, level: int) -> None:
        self._end_paragraph()
        text, builder = finish(marked(line)), self.builder
        if split_table_label(text)[0]:
            builder.paragraph(text, "caption")
        elif builder.blocks or is_heading_line(text) or builder.title not in ("", text):
            builder.heading(text, level)
        else:
            builder.title = text

    def _text_line(self, line: str, following: str) -> None:
        builder = self.builder
        if len(builder.blocks) < 12 and builder.kind != "reference" and not self._wrapped:
            self._read_ids(line)
        if item := _LIST_ITEM.match(line):
            self._end_paragraph()
            line = line if line[0] == "[" else line[item.end() :]
        elif (
            self._wrapped
            and line[0] in "T*"
            and self._wrapped[-1][-1] == "."
            and split_table_label(line.strip("*"))[0]
        ):
            self._end_paragraph()
        first = not (builder.title or builder.blocks or self._wrapped or item)
        if (
            first
            and is_title_line(line.strip("*"))
            and (not following.strip() or is_usual_heading(following))
        ):
            builder.title = finish(marked(line))
            return
        self._wrapped.append(line)
        if len(line) > _UNWRAPPED and line[-1] == ".":
            self._end_paragraph()

    def _read_ids(self, line: str) -> None:
        # Only a line that is nothing but an id: one within a sentence belongs to another paper.
        if len(line) < 120 and _ID_LINE.match(line):
            self.builder.ids = find_ids(line) | self.builder.ids

    def _end_paragraph(self) -> None:
        if self._wrapped:
            self.builder.loose_paragraph(finish(marked(" ".join(self._wrapped))))
            self._wrapped.clear()
