"""Expanded LaTeX tokens as marked text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

from sciwidgets.papers import formulas, limits
from sciwidgets.papers.inline import BREAK, finish, lowered, note_mark, raised
from sciwidgets.papers.latex import notation, vocabulary
from sciwidgets.papers.latex.tokens import Stream, Tokens, is_text, source_of, tokenize
from sciwidgets.papers.latex.vocabulary import commands
from sciwidgets.papers.scripts import citation

_LENGTH = r"[-+]? ?[\d.]* ?(?:true)?(?:pt|em|ex|cm|mm|in|mu|pc|bp|sp|fill?)"
_BARE_LENGTH = re.compile(rf"\s*(?:=|to)?\s*(?:{_LENGTH}(?: (?:plus|minus) ?{_LENGTH})*|[-+]?[\d.]+)")
_BOX_WIDTH = re.compile(rf"\s*to ?{_LENGTH}")
_ROW_GAP = re.compile(rf"{_LENGTH}|[-+\d. ]*\\\w+(?:skip|amount|width|height|sep)")
_MATH_SPACE = re.compile(r"\s+(?![^\W\d])|(?<=[^\w\s,])\s+")
_MATH_SIGN = re.compile("[=<>±×≤≥≈]")
_NULL_DELIMITER = re.compile(r"\.")
_LIGATURES = (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("`", "‘"))
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_SYMBOLS, _DROPPED = vocabulary.SYMBOLS, vocabulary.DROPPED


class Run:
    """The state of one stretch of text being read."""

    def __init__(self, tokens: Tokens, math: bool) -> None:
        self.stream = Stream(tokens)
        self.math = math
        self.out: list[str] = []
        # Where each open group starts in `out`, and the numerators that \over has set aside.
        self.groups: list[int] = []
        self.numerators: dict[int, str] = {}

    def take_since(self, start: int) -> str:
        text = formulas.overlaid("".join(self.out[start:]))
        del self.out[start:]
        return text


class ProseReader:
    def __init__(self) -> None:
        self.unknown: dict[str, None] = {}
        self.labels: dict[str, tuple[str, str]] = {}
        self.depth = 0

    def text(self, tokens: Tokens) -> str:
        return finish(self.marked(tokens))

    def marked(self, tokens: Tokens, math: bool = False) -> str:
        self.depth += 1
        limits.check_latex_depth(self.depth)
        run = Run(tokens, math)
        self.consume(run)
        self.depth -= 1
        return run.take_since(0)

    def consume(self, run: Run) -> None:
        stack, out = run.stream.stack, run.out
        while stack:
            token = stack.pop()
            if token[0] == "\\":
                if (symbol := _SYMBOLS.get(token)) is not None:
                    out.append(symbol)
                else:
                    out.append(self.command(token, run))
            elif len(token) == 1 and token in "{}$^_~&":
                self._special(token, run)
            elif run.math:
                out.append(_math_text(token))
            else:
                out.append(_plain_text(token) if "--" in token or "`" in token or "''" in token else token)
        self._end_fraction(run, 0)

    def command(self, token: str, run: Run) -> str:
        stream = run.stream
        if (signature := _DROPPED.get(token)) is not None:
            stream.skip(signature)
            return ""
        if handler := _HANDLERS.get(token):
            return handler(self, token, run)
        if token.endswith("}"):
            return self._environment(token, run)
        if symbol := vocabulary.rare_symbols().get(token):
            return symbol
        return self.unknown_command(token, run)

    def unknown_command(self, token: str, run: Run) -> str:
        """Kept as written: dropped, it could take a unit or a power of ten with it."""
        self.unknown[token] = None
        stream, written = run.stream, token
        if self._wraps_blocks(stream):
            return " "
        while stream.stack and stream.stack[-1] == "{":
            written += f"{{{self._argument(run)}}}"
        return written.removesuffix("{}") + " " * (written.endswith((token, "{}")))

    def display(self, tokens: Tokens, run: Run) -> str:
        return f" {self.marked(tokens, math=True)} "

    def _wraps_blocks(self, stream: Stream) -> bool:
        """Whether the next argument holds paragraphs or tables, which are then read where they stand."""
        if self.depth or stream.peek() != "{":
            return False
        tokens = stream.argument()
        stream.push(["{", *tokens, "}"])
        return not vocabulary.BLOCK_STARTS.isdisjoint(tokens)

    def _argument(self, run: Run) -> str:
        return self.marked(run.stream.argument(), run.math)

    def _special(self, token: str, run: Run) -> None:
        if token == "{":
            run.groups.append(len(run.out))
            limits.check_latex_depth(len(run.groups))
        elif token == "}":
            if run.numerators:
                self._end_fraction(run, len(run.groups))
            del run.groups[-1:]
        elif token == "$":
            if run.stream.stack[-1:] == ["$"] and not run.math:
                run.stream.token()
                run.out.append(self.display(_display_body(run.stream), run))
                return
            if run.numerators:
                self._end_fraction(run, len(run.groups))
            run.math = not run.math
        elif token in "^_":
            text = formulas.script(self.marked(self._script_argument(run.stream), math=True))
            run.out.append(raised(text) if token == "^" else lowered(text))
        else:
            run.out.append("\xa0" if token == "~" and run.out and run.out[-1][-1:].isdigit() else " ")

    @staticmethod
    def _script_argument(stream: Stream) -> Tokens:
        """A script may be a command with arguments and no braces around it: `T_\\mathrm{eff}`."""
        if not stream.peek().startswith("\\"):
            return stream.argument()
        tokens = stream.argument()
        if tokens[0] in _SYMBOLS:
            return tokens
        count = 2 if tokens[0].endswith("frac") else tokens[0] in _DROPPED or stream.peek() == "{"
        for _ in range(count):
            tokens += ("{", *stream.argument(), "}")
        return tokens

    def _environment(self, token: str, run: Run) -> str:
        stream = run.stream
        if token in vocabulary.DRAWINGS:
            stream.environment(token)
            return vocabulary.PICTURE
        if token in vocabulary.TABULARS:
            column_spec(token, stream)
            return ""
        stream.skip(vocabulary.ENVIRONMENT_ARGUMENTS.get(token, ""))
        if token in vocabulary.EQUATIONS:
            return self.display(stream.environment(token), run)
        return ""

    def _end_fraction(self, run: Run, level: int) -> None:
        if level in run.numerators:
            below = run.take_since(run.groups[level - 1] if level else 0)
            run.out.append(formulas.fraction(run.numerators.pop(level), below))

    def _over(self, token: str, run: Run) -> str:
        if not run.groups and not self.depth:
            return "/"
        run.numerators[len(run.groups)] = run.take_since(run.groups[-1] if run.groups else 0)
        return ""

    def _math_switch(self, token: str, run: Run) -> str:
        run.math = token in ("\\(", "\\[")
        return " " * (token in ("\\[", "\\]"))

    def _box(self, token: str, run: Run) -> str:
        run.stream.take(_BOX_WIDTH)
        if self._wraps_blocks(run.stream):
            return ""
        return self.marked(run.stream.argument(), math=token == "\\ensuremath")

    def _line_break(self, token: str, run: Run) -> str:
        skip_row_gap(run.stream)
        return BREAK

    def _space(self, token: str, run: Run) -> str:
        if token == "\\xspace":
            following = run.stream.peek().lstrip()[:1]
            return "" if following in tuple(".,;:!?)/-'}^_$") else " "
        run.stream.star()
        return "" if run.stream.name().startswith("-") else " "

    def _length(self, token: str, run: Run) -> str:
        length = run.stream.take(_BARE_LENGTH)
        return " " * (token.endswith(("skip", "kern")) and "-" not in length)

    def _delimiter(self, token: str, run: Run) -> str:
        run.stream.take(_NULL_DELIMITER)
        return ""

    def _accent(self, token: str, run: Run) -> str:
        base = self._argument(run).strip()
        if not base:
            return token[1] if token in ("\\~", "\\^") else ""
        # \~5 is a common slip for "about 5".
        if token == "\\~" and base.isdigit():
            return f"~{base}"
        return unicodedata.normalize("NFC", base + vocabulary.ACCENTS[token])

    def _script(self, token: str, run: Run) -> str:
        return (lowered if token == "\\textsubscript" else raised)(self._argument(run))

    def _note_mark(self, token: str, run: Run) -> str:
        return note_mark(self._argument(run))

    def _fraction(self, token: str, run: Run) -> str:
        return formulas.fraction(self._argument(run), self._argument(run))

    def _root(self, token: str, run: Run) -> str:
        degree = self.marked(run.stream.optional() or [], math=True)
        return formulas.root(self._argument(run), degree)

    def _stack(self, token: str, run: Run) -> str:
        mark = (
            self.marked(run.stream.until("\\over"), run.math)
            if token == "\\buildrel"
            else self._argument(run)
        )
        base = self._argument(run)
        if mark.strip() in ("<", ">"):
            mark, base = base, mark
        return formulas.accented(base, mark)

    def _first_only(self, token: str, run: Run) -> str:
        text = self._argument(run)
        run.stream.skip("{{{" if token == "\\mathchoice" else "{")
        return text

    def _spanning(self, token: str, run: Run) -> str:
        run.stream.skip("{{" if token == "\\multicolumn" else "[{[{[")
        return ""

    def _ion(self, token: str, run: Run) -> str:
        element, stage = self._argument(run), self._argument(run).strip()
        return f"{element} {_ROMAN[int(stage) - 1] if stage in tuple('123456789') else stage.upper()}"

    def _picture(self, token: str, run: Run) -> str:
        run.stream.skip(vocabulary.PICTURES[token])
        return vocabulary.PICTURE

    def _citation(self, token: str, run: Run) -> str:
        stream = run.stream
        stream.star()
        first, second = stream.optional(), stream.optional()
        before, after = (first, second) if second is not None else (None, first)
        keys = citation(", ".join(key.strip() for key in stream.name().split(",")))
        if not before and not after:
            return keys
        return f" ({(self.marked(before or []) + keys).strip()}{', ' + self.marked(after) if after else ''})"

    def _reference(self, token: str, run: Run) -> str:
        run.stream.star()
        targets = [self.labels.get(key.strip(), ("", "??")) for key in run.stream.name().split(",")]
        if token in ("\\autoref", "\\cref", "\\Cref"):
            return ", ".join(f"{kind} {number}".strip() for kind, number in targets)
        return f"({targets[0][1]})" if token == "\\eqref" else targets[0][1]

    def _notation(self, token: str, run: Run) -> str:
        stream = run.stream
        if token == "\\qty" and stream.peek() != "{" and stream.peek() != "[":
            return ""
        if token in ("\\ce", "\\ch", "\\pu"):
            rewrite = notation.physical_unit if token == "\\pu" else notation.chemistry
            return self.marked(tokenize(rewrite(stream.name())))
        return " " * (token == "\\unit") + self.marked(tokenize(notation.quantity(token, stream)))


def column_spec(begin: str, stream: Stream) -> Tokens:
    """Take a tabular's arguments, and give the one that describes its columns."""
    stream.optional()
    if begin.endswith(("tabular*}", "tabularx}", "tabulary}", "xltabular}")):
        stream.skip("{[")
    while stream.peek() not in ("{", "") and "tabu}" in begin:
        stream.token()
    return stream.argument()


def skip_row_gap(stream: Stream) -> None:
    r"""Drop the `[2pt]` of `\\[2pt]`, but not a next row that starts with [Fe/H]."""
    stream.star()
    gap = stream.optional()
    if gap is not None and not _ROW_GAP.fullmatch(source_of(gap)):
        stream.push(["[", *gap, "]"])


def _display_body(stream: Stream) -> Tokens:
    stack, body = stream.stack, []
    while stack and stack[-1] != "\\par" and stack[-2:] != ["$", "$"]:
        body.append(stack.pop())
    if stack[-2:] == ["$", "$"]:
        del stack[-2:]
    return body


def _math_text(token: str) -> str:
    if not is_text(token) or token.isalnum():
        return token
    text = _MATH_SPACE.sub("", token).replace("''", "″").replace("'", "′")
    return _MATH_SIGN.sub(r" \g<0> ", text)


def _plain_text(token: str) -> str:
    for written, typeset in _LIGATURES:
        token = token.replace(written, typeset)
    return token


_HANDLERS: dict[str, Callable[[ProseReader, str, Run], str]] = {
    name: handler
    for names, handler in (
        (commands("over atop"), ProseReader._over),
        (commands("( ) [ ]"), ProseReader._math_switch),
        ([*vocabulary.TEXT_BOXES, "\\ensuremath"], ProseReader._box),
        (commands("\\ newline par cr tabularnewline item"), ProseReader._line_break),
        (commands("xspace hspace"), ProseReader._space),
        (vocabulary.LENGTHS, ProseReader._length),
        (commands("left right"), ProseReader._delimiter),
        (vocabulary.ACCENTS, ProseReader._accent),
        (commands("textsuperscript textsubscript"), ProseReader._script),
        (commands("tablenotemark tablefootmark tnote TblrNote"), ProseReader._note_mark),
        (commands("frac dfrac tfrac cfrac nicefrac sfrac slantfrac case"), ProseReader._fraction),
        (commands("sqrt"), ProseReader._root),
        (commands("stackrel overset underset buildrel"), ProseReader._stack),
        (commands("texorpdfstring mathchoice"), ProseReader._first_only),
        (commands("multicolumn multirow"), ProseReader._spanning),
        (commands("ion"), ProseReader._ion),
        (vocabulary.PICTURES, ProseReader._picture),
        (vocabulary.CITATIONS, ProseReader._citation),
        (vocabulary.REFERENCES, ProseReader._reference),
        (
            commands("SI qty si unit num ang SIrange qtyrange numrange SIlist qtylist numlist"),
            ProseReader._notation,
        ),
        (commands("ce ch pu"), ProseReader._notation),
    )
    for name in names
}
