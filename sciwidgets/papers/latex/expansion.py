"""The first pass: macros, included files and conditionals give way to the tokens that they stand for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits
from sciwidgets.papers.latex import macros, vocabulary
from sciwidgets.papers.latex.conditionals import FALSE, TRUE, Conditionals
from sciwidgets.papers.latex.macros import Macro
from sciwidgets.papers.latex.sources import Sources
from sciwidgets.papers.latex.tokens import Stream, Tokens, source_of, tokenize

_FILE_END = "\\end of file"
_BARE_FILE_NAME = re.compile(r"\s*\S+")
# What one expansion costs besides its characters, so that a loop of short ones ends soon.
_STEP = 20


class Expander:
    def __init__(
        self, sources: Sources, note: Callable[[str], None], allowance: int = limits.MACRO_CHARACTERS
    ) -> None:
        self._sources = sources
        self._note = note
        self._allowance = allowance
        self._macros: dict[str, Macro] = {}
        self._conditionals = Conditionals(self._macros, self.expand, self._unsure)
        self._files: dict[str, Tokens | None] = {}
        self._open_files: list[str] = []
        # For each open group, the meanings that its definitions have replaced.
        self._shadowed: dict[int, dict[str, Macro]] = {}
        self._group = 0
        self._depth = 0
        self._global = False
        self._in_body = False
        self._in_package = False

    def expand_main(self) -> Tokens:
        return self.expand(self._load(posixpath.basename(self._sources.main)) or [])

    def expand(self, tokens: Tokens) -> Tokens:
        self._depth += 1
        limits.check_latex_depth(self._depth)
        stream, out = Stream(tokens), []
        stack, defined = stream.stack, self._macros
        while stack:
            token = stack.pop()
            if token[0] != "\\":
                if token == "{":
                    self._group += 1
                elif token == "}":
                    self._end_group()
                out.append(token)
            elif macro := defined.get(token):
                self._use(token, macro, stream, out)
            elif handler := _HANDLERS.get(token):
                handler(self, stream, token)
            else:
                self._built_in(token, stream, out)
        self._depth -= 1
        return out

    def _use(self, token: str, macro: Macro, stream: Stream, out: Tokens) -> None:
        if macro.alias and macro.body[0] not in _HANDLERS:
            self._built_in(macro.body[0], stream, out)
        else:
            self._push(stream, macro.use(stream), token)

    def _built_in(self, token: str, stream: Stream, out: Tokens) -> None:
        if token[1:3] in ("if", "If", "el", "fi") and self._conditionals.choose(token, stream):
            return
        if token.startswith("\\begin{"):
            self._group += 1
            self._in_body |= token == "\\begin{document}"
        elif token.startswith("\\end{"):
            self._end_group()
            if token == "\\end{document}":
                stream.stack.clear()
        out.append(token)

    def _push(self, stream: Stream, tokens: Tokens, name: str) -> None:
        self._allowance -= _STEP + sum(map(len, tokens))
        if self._allowance < 0 or len(tokens) > 1_000_000:
            raise PaperError(
                f"The macros expand past the limit, at {name}. It may be defined in terms of itself."
            )
        stream.push(tokens)

    def _unsure(self, token: str) -> None:
        if self._in_body and not self._in_package:
            self._note(f"The LaTeX condition {token} could not be decided, so its first branch was read.")

    def _end_group(self) -> None:
        if self._shadowed:
            self._macros.update(self._shadowed.pop(self._group, ()))
        self._group -= 1

    def _define(self, name: str, macro: Macro | None) -> None:
        everywhere, self._global = self._global, False
        if macro is None or not name.startswith("\\") or name in _HANDLERS or vocabulary.is_structural(name):
            return
        # Definitions built on TeX's internals set type, and would only bring those internals into the text.
        internal = any(map(vocabulary.is_internal, macro.body))
        if internal and (self._in_package or vocabulary.is_known(name) or name.endswith("}")):
            return
        if self._group > 0 and not everywhere and name in self._macros:
            self._shadowed.setdefault(self._group, {}).setdefault(name, self._macros[name])
        self._macros[name] = macro

    def _newcommand(self, stream: Stream, token: str) -> None:
        name, macro = macros.command_name(stream), macros.read_newcommand(stream)
        if token != "\\providecommand" or not (name in self._macros or vocabulary.is_known(name)):
            self._define(name, macro)

    def _document_command(self, stream: Stream, token: str) -> None:
        self._define(macros.command_name(stream), macros.read_document_command(stream))

    def _def(self, stream: Stream, token: str) -> None:
        name, macro = stream.token(), macros.read_def(stream)
        if token in ("\\edef", "\\xdef") and not self._in_package:
            macro = Macro(self.expand(macro.body), macro.parameters, macro.prefix)
        self._global |= token in ("\\gdef", "\\xdef")
        self._define(name, macro)

    def _let(self, stream: Stream, token: str) -> None:
        name, target = stream.token(), macros.read_let_target(stream)
        if target and not (target == "\\relax" and vocabulary.is_known(name)):
            self._define(name, self._macros.get(target) or Macro([target], alias=target[0] == "\\"))

    def _declare(self, stream: Stream, token: str) -> None:
        stream.skip("*[")
        name, body = stream.name(), stream.argument()
        self._define(name, Macro(["{", *body, "}"]))

    def _newenvironment(self, stream: Stream, token: str) -> None:
        name, opening, closing = (
            macros.command_name(stream),
            macros.read_newcommand(stream),
            stream.argument(),
        )
        if not self._in_package:
            self._define(f"\\begin{{{name}}}", opening)
            if f"\\begin{{{name}}}" in self._macros:
                self._define(f"\\end{{{name}}}", Macro(closing))

    def _newif(self, stream: Stream, token: str) -> None:
        name = stream.token()
        self._macros[name] = FALSE
        for value in ("true", "false"):
            self._macros[f"\\{name[3:]}{value}"] = Macro(["\\global", "\\let", name, f"\\if{value}"])

    def _set_flag(self, stream: Stream, token: str) -> None:
        name = stream.name()
        value = stream.name() if token.startswith("\\set") else token
        self._macros[f"\\if{name}"] = TRUE if value.endswith("true") else FALSE

    def _make_global(self, stream: Stream, token: str) -> None:
        self._global = True

    def _csname(self, stream: Stream, token: str) -> None:
        if not self._in_package:
            stream.push(
                ["\\" + ("".join(self.expand(stream.until("\\endcsname", token))).strip() or "relax")]
            )

    def _expandafter(self, stream: Stream, token: str) -> None:
        held, following = stream.token(), stream.peek()
        if following == "\\csname":
            self._csname(stream, stream.token())
        elif (macro := self._macros.get(following)) and not macro.alias:
            stream.token()
            self._push(stream, macro.use(stream), following)
        stream.push([held] if held else [])

    def _environment(self, stream: Stream, token: str) -> None:
        if stream.peek() == "{":
            stream.push([f"{token}{{{source_of(self.expand(stream.argument()))}}}"])

    def _input(self, stream: Stream, token: str) -> None:
        folder = self._file_name(stream) if token.endswith("import") else ""
        name = posixpath.join(folder, self._file_name(stream))
        if token == "\\InputIfFileExists":
            stream.skip("{{")
        beside = posixpath.dirname(self._open_files[-1]) if self._open_files else ""
        candidates = [
            posixpath.join(place, name + suffix) for place in ("", beside) for suffix in (".tex", "")
        ]
        found = next((candidate for candidate in candidates if self._load(candidate) is not None), None)
        if found:
            self._include(stream, found)
        elif not name.endswith((".sty", ".def")):
            self._note(
                f"The included file {name} is missing or outside the paper's folder, and was not read."
            )

    def _bibliography(self, stream: Stream, token: str) -> None:
        stream.argument()
        name = posixpath.splitext(posixpath.basename(self._sources.main))[0] + ".bbl"
        if "\\bibitem" in (self._load(name) or ()):
            self._include(stream, name)

    def _usepackage(self, stream: Stream, token: str) -> None:
        stream.optional()
        for name in map(str.strip, stream.name().split(",")):
            if name == "changes":
                # This package has the new text first; AASTeX has it last.
                self._push(stream, tokenize(r"\newcommand\replaced[3][]{#2}"), token)
            elif not self._in_package and name not in vocabulary.PACKAGES:
                self._read_package(name)

    def _read_package(self, name: str) -> None:
        """Authors keep their own macros in a .sty file beside the paper."""
        state = self._group, self._depth, self._in_body
        self._in_package = True
        try:
            self.expand(self._load(f"{name}.sty") or [])
        except PaperError:
            if self._allowance < 0:
                self._allowance = limits.MACRO_CHARACTERS // 10
            self._note(f"Only part of the macros in {name}.sty could be read.")
        self._in_package = False
        self._group, self._depth, self._in_body = state

    def _include(self, stream: Stream, name: str) -> None:
        if name in self._open_files or name == posixpath.basename(self._sources.main):
            self._note(f"{name} includes itself, and was read once.")
            return
        tokens = self._files[name] or []
        if "\\begin{document}" in tokens and self._in_body:
            tokens = [
                token
                for token in tokens[tokens.index("\\begin{document}") + 1 :]
                if token != "\\end{document}"
            ]
        self._open_files.append(name)
        limits.check_latex_depth(len(self._open_files))
        self._push(stream, [*tokens, _FILE_END], name)

    def _end_file(self, stream: Stream, token: str) -> None:
        while token != _FILE_END and stream.stack:
            token = stream.stack.pop()
        del self._open_files[-1:]

    def _file_name(self, stream: Stream) -> str:
        if stream.peek() == "{":
            return source_of(self.expand(stream.argument())).strip('"')
        name = stream.take(_BARE_FILE_NAME)
        while stream.stack and stream.stack[-1] == "_":
            name += stream.token() + stream.take(re.compile(r"\S+"))
        return name.strip()

    def _load(self, name: str) -> Tokens | None:
        if name not in self._files:
            source = self._sources.read(name)
            self._files[name] = None if source is None else tokenize(source)
            self._allowance += min(limits.MACRO_GROWTH * len(source or ""), limits.TEXT_BYTES)
        return self._files[name]


_HANDLERS: dict[str, Callable[[Expander, Stream, str], None]] = {
    f"\\{name}": handler
    for names, handler in (
        ("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd", Expander._newcommand),
        ("NewDocumentCommand RenewDocumentCommand DeclareDocumentCommand", Expander._document_command),
        ("def gdef edef xdef", Expander._def),
        ("let", Expander._let),
        ("DeclareMathOperator DeclareSIUnit", Expander._declare),
        ("newenvironment renewenvironment", Expander._newenvironment),
        ("newif", Expander._newif),
        ("newtoggle toggletrue togglefalse settoggle newboolean setboolean", Expander._set_flag),
        ("newbool booltrue boolfalse setbool", Expander._set_flag),
        ("global", Expander._make_global),
        ("csname", Expander._csname),
        ("expandafter", Expander._expandafter),
        ("begin end", Expander._environment),
        ("input include subfile import subimport InputIfFileExists", Expander._input),
        ("bibliography", Expander._bibliography),
        ("usepackage RequirePackage", Expander._usepackage),
        ("endinput", Expander._end_file),
    )
    for name in names.split()
} | {_FILE_END: Expander._end_file}
