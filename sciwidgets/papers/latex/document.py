"""The second pass: expanded tokens as a paper's title, sections, paragraphs and tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from sciwidgets.papers.builder import PaperBuilder
from sciwidgets.papers.inline import IMAGE, finish, finish_lines, note_mark
from sciwidgets.papers.latex import tabular, vocabulary
from sciwidgets.papers.latex.columns import read_columns
from sciwidgets.papers.latex.floats import Caption, Float
from sciwidgets.papers.latex.macros import Macro, read_newcommand
from sciwidgets.papers.latex.numbering import number_labels
from sciwidgets.papers.latex.prose import ProseReader, Run, column_spec
from sciwidgets.papers.latex.tokens import Tokens, source_of
from sciwidgets.papers.latex.vocabulary import commands, environments
from sciwidgets.papers.model import ParagraphKind
from sciwidgets.papers.sections import find_doi

_Handler = Callable[["DocumentReader", str, Run], None]
_THANKS = "acknowledgments acknowledgements acknowledgment acknowledgement ack"
_PARTS: dict[str, tuple[str, ParagraphKind]] = {
    **dict.fromkeys(environments("abstract"), ("Abstract", "abstract")),
    **dict.fromkeys(environments("keywords keyword IEEEkeywords"), ("", "boilerplate")),
    **dict.fromkeys(environments(_THANKS), ("Acknowledgments", "boilerplate")),
    **dict.fromkeys(
        environments("thebibliography mcitethebibliography references"), ("References", "reference")
    ),
}
_LISTS = environments(
    "itemize enumerate description quote quotation tablenotes center flushleft minipage subtable"
)
_NAMED_UNKNOWNS = 12


class DocumentReader(ProseReader):
    def __init__(self, builder: PaperBuilder) -> None:
        super().__init__()
        self._builder = builder
        self._float: Float | None = None
        self._footnotes: list[str] = []
        self._column_types: dict[str, Macro] = {}
        self._in_body = True
        self._is_aside = False

    def read(self, tokens: Tokens) -> None:
        self.labels = number_labels(tokens)
        self._in_body = "\\begin{document}" not in tokens
        if not self._in_body and tokens[-1] != "\\end{document}":
            self._builder.note("The LaTeX has no \\end{document}, so it may be cut off.")
        run = Run(tokens, math=False)
        self.consume(run)
        self._end_paragraph(run)
        self._end_float()
        if self.unknown:
            names = ", ".join(list(self.unknown)[:_NAMED_UNKNOWNS]) + ", …" * (
                len(self.unknown) > _NAMED_UNKNOWNS
            )
            self._builder.note(
                f"LaTeX commands with no definition were left in the text as written: {names}."
            )

    def command(self, token: str, run: Run) -> str:
        name = token.partition(" ")[0]
        handler = _ANYWHERE.get(name) or (not self.depth and _BETWEEN_PARAGRAPHS.get(name))
        if handler and (self._float or token != "\\begin{array}"):
            handler(self, token, run)
            return ""
        if self._float and token == self._float.end and not self.depth:
            self._end_paragraph(run)
            self._end_float()
            return ""
        return super().command(token, run)

    def display(self, tokens: Tokens, run: Run) -> str:
        # A&A's template sets a table as an array in display maths.
        if self._float and not self.depth and "\\begin{array}" in tokens:
            run.stream.push(tokens)
            return ""
        return super().display(tokens, run)

    def unknown_command(self, token: str, run: Run) -> str:
        """No value is taken from the preamble, bylines or references, so there they are only noise."""
        if self._is_aside or (self._builder.kind in ("reference", "boilerplate") and not self._float):
            return " "
        return super().unknown_command(token, run) if self._in_body or self.depth else ""

    def _aside(self, tokens: Tokens) -> str:
        outer, self._is_aside = self._is_aside, True
        text = self.text(tokens)
        self._is_aside = outer
        return text

    def _end_paragraph(self, run: Run) -> None:
        text = run.take_since(0)
        run.math = False
        run.groups = [0] * len(run.groups)
        if self._float and not self._float.end and text.strip():
            self._end_float()
        if self._float:
            self._float.notes += (line for line in finish_lines(text.replace(IMAGE, "")) if len(line) > 1)
        elif self._in_body and (text := finish(text)) != IMAGE:
            self._builder.paragraph(text)
        for footnote in self._footnotes:
            self._builder.paragraph(footnote)
        self._footnotes.clear()

    def _end_float(self) -> None:
        if self._float:
            self._float.write(self._builder)
            self._float = None

    def _par(self, token: str, run: Run) -> None:
        self._end_paragraph(run)
        if token == "\\begin{document}":
            self._in_body = True
        elif token.startswith("\\end{subtable") and self._float:
            self._float.end_subtable()
        run.stream.skip(vocabulary.ENVIRONMENT_ARGUMENTS.get(token, ""))

    def _item(self, token: str, run: Run) -> None:
        self._end_paragraph(run)
        label = self.marked(run.stream.optional() or [])
        if token == "\\bibitem":
            label = f"[{run.stream.name()}]"
        run.out.append(f"{note_mark(label) if self._float and len(finish(label)) < 3 else label} ")

    def _heading(self, token: str, run: Run) -> None:
        self._end_paragraph(run)
        self._end_float()
        run.stream.skip("*[")
        text = self.text(run.stream.argument())
        if self._in_body:
            self._builder.heading(text, vocabulary.HEADINGS[token])

    def _appendix(self, token: str, run: Run) -> None:
        self._end_paragraph(run)
        self._builder.section, self._builder.kind = "Appendix", "text"

    def _begin_part(self, token: str, run: Run) -> None:
        self._par(token, run)
        title, kind = _PARTS[token]
        self._in_body |= kind == "abstract"
        if kind == "abstract" or not title or self._builder.kind == kind:
            self._builder.section, self._builder.kind = title or self._builder.section, kind
        else:
            self._builder.heading(title, 9, kind)

    def _end_part(self, token: str, run: Run) -> None:
        self._end_paragraph(run)
        self._builder.section, self._builder.kind = "", "text"

    def _thanks(self, token: str, run: Run) -> None:
        self._begin_part("\\begin{ack}", run)

    def _abstract(self, token: str, run: Run) -> None:
        """The command form, which in A&A has five arguments."""
        self._end_paragraph(run)
        self._builder.section = "Abstract"
        while run.stream.peek() == "{":
            self._builder.paragraph(self.text(run.stream.argument()), "abstract")
        self._builder.section = ""

    def _title(self, token: str, run: Run) -> None:
        run.stream.optional()
        text, builder = self._aside(run.stream.argument()), self._builder
        if token == "\\subtitle":
            builder.title = ": ".join(filter(None, (builder.title, text)))
        else:
            builder.title = builder.title or text

    def _byline(self, token: str, run: Run) -> None:
        run.stream.skip("*[{" if token == "\\altaffiltext" else "*[")
        text = self._aside(run.stream.argument())
        if not self.depth:
            self._builder.paragraph(text, "boilerplate")

    def _doi(self, token: str, run: Run) -> None:
        text = source_of(run.stream.argument()).replace("\\_", "_")
        if not self._in_body and not self.depth and (doi := find_doi(text)):
            self._builder.ids["doi"] = doi
        run.out.append(f"doi:{text}")

    def _footnote(self, token: str, run: Run) -> None:
        stream = run.stream
        mark = stream.argument() if token in ("\\tablenotetext", "\\tablefoottext") else stream.optional()
        marked = self.marked(stream.argument())
        lines = [finish(f"{note_mark(self.marked(mark))} {marked}")] if mark else finish_lines(marked)
        if self._float:
            self._float.notes += lines
        elif self._in_body and not self._is_aside:
            self._footnotes += lines

    def _begin_float(self, token: str, run: Run) -> None:
        self._par(token, run)
        if self._float and self._float.end:
            return
        self._end_float()
        self._float = Float(token.replace("\\begin", "\\end"), token in vocabulary.FIGURES)
        if token in vocabulary.DELUXETABLES:
            run.stream.optional()
            self._float.columns = read_columns(run.stream.argument(), self._column_types)
            run.stream.optional()

    def _caption(self, token: str, run: Run) -> None:
        name, _, label = token.partition(" ")
        run.stream.skip("{[" if name == "\\captionof" else "*[")
        text = self.text(run.stream.argument()) if name != "\\contcaption" else self._continued(run)
        if not self._float:
            if not self.depth:
                self._end_paragraph(run)
            self._float = Float("")
        if label or (not self._float.parts and name == "\\contcaption"):
            # A longtable repeats its caption in the head of later pages.
            if not any(isinstance(part, Caption) and part.label == label for part in self._float.parts[-2:]):
                self._float.parts.append(Caption(label, text))
        else:
            self._float.subcaption = text

    def _continued(self, run: Run) -> str:
        run.stream.argument()
        return "continued"

    def _subfloat(self, token: str, run: Run) -> None:
        text = self.text(run.stream.optional() or [])
        if self._float:
            self._float.subcaption = text

    def _tabular(self, token: str, run: Run) -> None:
        self._end_paragraph(run)
        table = self._float = self._float or Float("")
        columns = read_columns(column_spec(token, run.stream), self._column_types)
        body = run.stream.environment(token)
        if table.head:
            table.add_body(*tabular.read_deluxetable(self, columns, table.head, body))
        else:
            table.add_body(*tabular.read_tabular(self, columns, body))
        if not table.end and any(isinstance(part, Caption) for part in table.parts):
            self._end_float()

    def _column_type(self, token: str, run: Run) -> None:
        letter = run.stream.name()
        self._column_types[letter] = read_newcommand(run.stream)

    def _table_head(self, token: str, run: Run) -> None:
        self._end_paragraph(run)
        self._float = self._float or Float("")
        self._float.head = run.stream.argument()

    def _table_data(self, token: str, run: Run) -> None:
        table = self._float = self._float or Float("")
        table.add_body(
            *tabular.read_deluxetable(self, table.columns, table.head, run.stream.until("\\enddata"))
        )


def _table(*entries: tuple[Iterable[str], _Handler]) -> dict[str, _Handler]:
    return {name: handler for names, handler in entries for name in names}


def _ends(begins: Iterable[str]) -> list[str]:
    return [begin.replace("\\begin", "\\end") for begin in begins]


_ANYWHERE = _table(
    (vocabulary.BYLINES | {"\\altaffiltext"}, DocumentReader._byline),
    (vocabulary.CAPTIONS | {"\\subcaption"}, DocumentReader._caption),
    (commands("footnote footnotetext tablefootnote tablenotetext tablefoottext"), DocumentReader._footnote),
    (commands("tablecomments tablerefs tablefoot tablebib tabnote"), DocumentReader._footnote),
    (commands("newcolumntype"), DocumentReader._column_type),
    (commands("doi"), DocumentReader._doi),
)
_BETWEEN_PARAGRAPHS = _table(
    (["\\par", "\\begin{document}", *_LISTS, *_ends(_LISTS)], DocumentReader._par),
    (commands("item bibitem reference"), DocumentReader._item),
    (vocabulary.HEADINGS, DocumentReader._heading),
    (["\\appendix", *environments("appendix appendices")], DocumentReader._appendix),
    (_PARTS, DocumentReader._begin_part),
    (_ends(_PARTS), DocumentReader._end_part),
    (commands(_THANKS), DocumentReader._thanks),
    (commands("abstract"), DocumentReader._abstract),
    (commands("title Title subtitle"), DocumentReader._title),
    (vocabulary.TABLE_FLOATS | vocabulary.DELUXETABLES | vocabulary.FIGURES, DocumentReader._begin_float),
    (commands("subfloat subtable subfigure"), DocumentReader._subfloat),
    (vocabulary.TABULARS, DocumentReader._tabular),
    (commands("tablehead"), DocumentReader._table_head),
    (commands("startdata"), DocumentReader._table_data),
)
