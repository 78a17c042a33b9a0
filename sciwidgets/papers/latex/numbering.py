r"""The numbers of tables, figures, sections and equations, which `\ref` may need before they are set."""

from __future__ import annotations

from collections import Counter

from sciwidgets.papers.latex import vocabulary
from sciwidgets.papers.latex.tokens import Tokens

_TABLES = vocabulary.TABLE_FLOATS | vocabulary.DELUXETABLES | vocabulary.LONGTABLES
_PARTS = frozenset(vocabulary.environments("subtable subfigure"))


def number_labels(tokens: Tokens) -> dict[str, tuple[str, str]]:
    r"""Each label's kind and number. Each numbered caption's token gains its label: `\caption Table 2`."""
    labels: dict[str, tuple[str, str]] = {}
    counts: Counter[str] = Counter()
    sections: list[int] = []
    current, within, fixed = ("", "??"), "Table", ""
    in_grid = in_part = in_appendix = in_rows = False
    caption: int | None = None
    top = 1 if "\\chapter" in tokens else 2
    for index, token in enumerate(tokens[:-3]):
        if token[0] != "\\":
            continue
        following, argument = tokens[index + 1], tokens[index + 2]
        if token[-1] == "}" and token.replace("\\end", "\\begin") in vocabulary.TABULARS:
            in_grid = token in vocabulary.TABULARS
        if token == "\\label":
            end = next((end for end, part in enumerate(tokens[index : index + 30]) if part == "}"), 0)
            labels["".join(tokens[index + 2 : index + end]).strip()] = current
        elif token in _TABLES or token in vocabulary.FIGURES:
            within, fixed, caption = "Table" if token in _TABLES else "Figure", "", None
        elif token.replace("\\end", "\\begin") in _TABLES:
            fixed, caption = "", None
        elif token in _PARTS or token.startswith("\\end{sub"):
            in_part = token in _PARTS
        elif token in ("\\tablenum", "\\figurenum") and following == "{" and not in_grid:
            fixed = argument
            if caption is not None:
                current = (within, fixed)
                tokens[caption] = f"{tokens[caption].partition(' ')[0]} {within} {fixed}"
        elif token in ("\\ContinuedFloat", "\\endfirsthead"):
            fixed = str(counts[within])
        elif (
            token == "\\addtocounter"
            and argument in ("table", "figure")
            and "-1" in tokens[index : index + 7]
        ):
            counts[argument.title()] -= 1
        elif token in vocabulary.CAPTIONS and following[0] != "*" and not in_part:
            kind = (
                argument.title()
                if token == "\\captionof"
                else "Figure"
                if token == "\\figcaption"
                else within
            )
            kind = "Table" if token in ("\\tablecaption", "\\topcaption") else kind
            counts[kind] += not fixed and token != "\\contcaption"
            current = (kind, fixed or str(counts[kind]))
            tokens[index], caption = f"{token} {kind} {current[1]}", index
        elif token == "\\appendix" or token == "\\begin{appendix}":
            sections, in_appendix = [], True
        elif top <= (level := vocabulary.HEADINGS.get(token, 0)) < 5 and following[0] != "*":
            depth = level - top + 1
            sections = [*sections, 0, 0, 0, 0][:depth]
            sections[-1] += 1
            first = chr(64 + min(sections[0], 26)) if in_appendix and sections[0] else str(sections[0])
            current = ("Section", ".".join([first, *map(str, sections[1:])]))
        elif (token in vocabulary.EQUATIONS and not token.endswith(("*}", "math}"))) or (
            in_rows and token == "\\\\"
        ):
            counts["Equation"] += 1
            current = ("Equation", str(counts["Equation"]))
            in_rows = in_rows or not token.endswith(("equation}", "multline}"))
        elif in_rows and token in ("\\nonumber", "\\notag"):
            counts["Equation"] -= 1
        elif token.replace("\\end", "\\begin") in vocabulary.EQUATIONS:
            in_rows = False
    return labels
