"""What the commands of LaTeX, its common packages and the journals' classes stand for."""

from __future__ import annotations

import re
from functools import cache

from sciwidgets.papers.formulas import operator
from sciwidgets.papers.inline import IMAGE, THIN_SPACE, raised


def commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


def environments(names: str) -> list[str]:
    return [f"\\begin{{{name}{star}}}" for name in names.split() for star in ("", "*")]


def _pairs(text: str) -> dict[str, str]:
    return {f"\\{name}": value for name, value in (pair.split(":", 1) for pair in text.split())}


_GREEK = _pairs(
    "alpha:α beta:β gamma:γ delta:δ epsilon:ε varepsilon:ε zeta:ζ eta:η theta:θ vartheta:ϑ iota:ι kappa:κ "
    "lambda:λ mu:μ nu:ν xi:ξ pi:π varpi:ϖ rho:ρ varrho:ρ sigma:σ tau:τ upsilon:υ phi:φ varphi:φ chi:χ psi:ψ "
    "omega:ω Gamma:Γ Delta:Δ Theta:Θ Lambda:Λ Xi:Ξ Pi:Π Sigma:Σ Upsilon:Υ Phi:Φ Psi:Ψ Omega:Ω"
)
_SIGNS = _pairs(
    "pm:± mp:∓ times:× le:≤ leq:≤ leqslant:≤ ge:≥ geq:≥ geqslant:≥ lt:< gt:> ll:≪ gg:≫ ne:≠ neq:≠ "
    "approx:≈ sim:∼ simeq:≃ cong:≅ lesssim:≲ gtrsim:≳ la:≲ ga:≳ lessapprox:≲ gtrapprox:≳ equiv:≡ "
    "propto:∝ to:→ rightarrow:→ textpm:± texttimes:× textless:< textgreater:> cdot:· odot:⊙ oplus:⊕ "
    "sun:⊙ Sun:⊙ earth:⊕ Earth:⊕ star:* ast:* circ:∘ prime:′ infty:∞ degree:° textdegree:° celsius:°C "
    "textcelsius:°C micro:μ umu:μ ohm:Ω textohm:Ω micron:μm AA:Å angstrom:Å aa:å o:ø O:Ø l:ł L:Ł ss:ß "
    "ae:æ oe:œ i:i j:j dag:† dagger:† ddag:‡ ddagger:‡ S:§ P:¶ ldots:… dots:… cdots:… nodata:… "
    "textendash:– textemdash:— textminus:− textasciitilde:~ texttildelow:~ textperthousand:‰ permil:‰ "
    "perthousand:‰ langle:⟨ rangle:⟩ vert:| lvert:| rvert:| mid:| |:‖ Vert:‖ lbrack:[ rbrack:] lbrace:{ "
    "rbrace:} {:{ }:} %:% &:& #:# $:$ _:_ slash:/ colon:: sum:∑ prod:∏ int:∫ partial:∂ nabla:∇ ell:ℓ "
    "hbar:ħ in:∈ perp:⊥ parallel:∥ checkmark:✓ bullet:• LaTeX:LaTeX TeX:TeX textbackslash:⧵ backslash:⧵ "
    "percent:%"
)
_RAISED_SIGNS = _pairs(
    "arcsec:″ arcmin:′ arcdeg:° degr:° textonesuperior:1 texttwosuperior:2 textthreesuperior:3"
)
# 0\farcs5 sets the unit above the decimal point.
_FRACTIONAL = _pairs("farcs:″ farcm:′ fdg:° fd:d fh:h fm:m fs:s")
_FUNCTIONS = "log ln lg exp sin cos tan cot sinh cosh tanh arcsin arccos arctan min max lim det arg deg Pr"

SYMBOLS: dict[str, str] = {
    **{prefix + name[1:]: letter for name, letter in _GREEK.items() for prefix in ("\\", "\\up", "\\text")},
    **{name: operator(sign) for name, sign in _SIGNS.items()},
    **{name: raised(sign) for name, sign in _RAISED_SIGNS.items()},
    **{name: "." + raised(sign) for name, sign in _FRACTIONAL.items()},
    **{name: f" {name[1:]} " for name in commands(_FUNCTIONS)},
    **dict.fromkeys(commands("; : > quad qquad space enspace enskip nobreakspace hfill hfil and"), " "),
    **dict.fromkeys(commands(", thinspace"), THIN_SPACE),
    "\\ ": " ",
    "\\etal": "et al. ",
    "\\figurename": "Figure",
    "\\tablename": "Table",
    "\\diameter": "⌀",
    "\\jupiter": "Jup",
}

ACCENTS = _pairs(
    "':\u0301 `:\u0300 ^:\u0302 \":\u0308 ~:\u0303 =:\u0304 .:\u0307 u:\u0306 v:\u030c H:\u030b "
    "c:\u0327 k:\u0328 r:\u030a hat:\u0302 widehat:\u0302 tilde:\u0303 widetilde:\u0303 bar:\u0304 "
    "overline:\u0304 dot:\u0307 ddot:\u0308 vec:\u20d7 mathring:\u030a check:\u030c acute:\u0301 "
    "breve:\u0306"
)

# The arguments that a command drops (see Stream.skip). What follows them is read as usual.
_DROPPING = {
    "": "! - / @ relax protect noindent indent centering raggedright raggedleft arraybackslash bf it rm "
    "sf tt sc sl em cal mit bfseries itshape rmfamily sffamily ttfamily scshape slshape upshape "
    "mdseries normalfont tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge "
    "selectfont boldmath unboldmath displaystyle textstyle scriptstyle scriptscriptstyle limits "
    "nolimits nonumber notag big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr middle "
    "textbf textit textsl textsc textsf texttt textup textmd emph underline uline mathrm mathbf mathit "
    "mathsf mathtt mathcal mathbb mathfrak mathscr mathnormal mathbfit boldsymbol bm bmath pmb mathrel "
    "mathbin mathord mathop smash rlap llap clap mathclap vcenter vbox vtop fbox centerline underbrace "
    "overbrace hl nolinkurl url path maketitle tableofcontents listoftables listoffigures newpage "
    "clearpage cleardoublepage smallskip medskip bigskip vfill strut mathstrut null nobreak allowbreak "
    "sloppy sloppypar raggedbottom flushbottom frenchspacing listofchanges unskip ignorespaces "
    "leavevmode makeatletter makeatother begingroup endgroup bgroup egroup long onecolumn onecolumngrid "
    "twocolumngrid FloatBarrier linenumbers nolinenumbers frontmatter mainmatter backmatter "
    "singlespacing onehalfspacing doublespacing balance newblock natexlab bsp rotate startlongtable "
    "colnumbers decimalcolnumbers decimals phn phs phd tablebreak colhead dcolhead software facility "
    "facilities hline tableline colrule botrule hrule dotfill hrulefill today xspaceaddexceptions "
    "MakeUppercase MakeLowercase DIFadd DIFaddbegin DIFaddend DIFdelbegin DIFdelend DIFaddFL "
    "DIFaddbeginFL DIFaddendFL DIFdelbeginFL DIFdelendFL qed phantomsection ContinuedFloat "
    "printbibliography substack boxed lefteqn",
    "*": "operatorname",
    "[": "added object objectname dataset linebreak pagebreak nopagebreak toprule midrule bottomrule "
    "addlinespace footnotemark tnoteref bigstrut makecell thead shortstack twocolumn",
    "[[": "makebox framebox",
    "*{": "vspace enlargethispage",
    "{": "label index nocite phantom hphantom vphantom phm noalign cline hhline pagestyle thispagestyle "
    "pagenumbering bibliographystyle graphicspath hypersetup sisetup linespread setstretch stepcounter "
    "newlength refstepcounter tablewidth tabletypesize tablecolumns tablenum figurenum epsscale "
    "shorttitle shortauthors titlerunning authorrunning received revised accepted published "
    "submitjournal submitted slugcomment journal pubyear pagerange volume preprint pacs date "
    "altaffilmark inst orcid orcidlink corref fnref thanksref href hypertarget hyperlink bibinfo "
    "bibfield edit explain sout st DIFdel DIFdelFL placetable placefigure tag selectlanguage "
    "foreignlanguage urlstyle rowfont BibitemShut addbibresource tablefirsthead tabletail tablelasttail "
    "adjustbox newcounter",
    "[{": "documentclass documentstyle color textcolor colorbox rowcolor cellcolor columncolor "
    "arrayrulecolor captionsetup rotatebox deleted replaced todo marginpar",
    "{[": "scalebox",
    "{[[": "raisebox",
    "{{": "authorcomment setlength addtolength setcounter addtocounter fontsize markboth defcitealias "
    "numberwithin settowidth counterwithin",
    "*{{": "resizebox",
    "[{{": "rule",
    "[[[{": "parbox",
    "{{{": "definecolor specialrule addcontentsline",
}
DROPPED = {name: signature for signature, names in _DROPPING.items() for name in commands(names)}
PICTURES = dict.fromkeys(commands("includegraphics plotone epsfig psfig epsfbox includepdf"), "*[[{")
PICTURES |= {"\\plottwo": "{{", "\\gridline": "{", "\\fig": "{{{", "\\plotfiddle": "{{{{{{{"}
PICTURE = f" {IMAGE} "

# Followed by a length with no braces: \hskip 2pt, \tabcolsep=3pt.
LENGTHS = frozenset(
    commands(
        "hskip vskip kern mkern mskip raise lower tabcolsep arraycolsep parindent parskip baselineskip "
        "itemsep textwidth linewidth columnwidth hsize extrarowheight LTcapwidth looseness penalty "
        "epsfxsize epsfysize movetabledown movetableright"
    )
)
TEXT_BOXES = frozenset(commands("text textrm textnormal mbox hbox"))
CITATIONS = frozenset(
    commands(
        "cite citep citet citealt citealp citeauthor citeyear citeyearpar citenum citetalias citepalias "
        "Citet Citep onlinecite parencite textcite autocite supercite footcite citeA citeNP"
    )
)
REFERENCES = frozenset(commands("ref eqref pageref autoref cref Cref vref subref"))

HEADINGS = {"\\part": 1, "\\chapter": 1, "\\section": 2, "\\subsection": 3, "\\subsubsection": 4}
HEADINGS |= {"\\paragraph": 5, "\\subparagraph": 6, "\\bmhead": 2}
BYLINES = frozenset(
    commands(
        "author Author affiliation affil altaffiliation address institute email ead correspondingauthor "
        "cortext fntext tnotetext thanks keywords keyword collaboration nocollaboration offprints "
        "homepage corres funding authorcontributions conflictsofinterest dataavailability"
    )
)
CAPTIONS = frozenset(
    commands("caption tablecaption topcaption bottomcaption figcaption captionof tbl contcaption")
)
TABLE_FLOATS = frozenset(environments("table sidewaystable wraptable SCtable specialtable"))
DELUXETABLES = frozenset(environments("deluxetable splitdeluxetable planotable"))
LONGTABLES = frozenset(environments("longtable xltabular longtabu"))
FIGURES = frozenset(environments("figure sidewaysfigure wrapfigure SCfigure scheme"))
TABULARS = LONGTABLES.union(
    environments("tabular tabularx tabulary supertabular xtabular tabu tblr NiceTabular array")
)
EQUATIONS = frozenset(
    environments("equation align eqnarray gather multline flalign alignat displaymath math")
)
BLOCK_STARTS = TABULARS - {"\\begin{array}"} | DELUXETABLES | TABLE_FLOATS | {"\\par", *HEADINGS}
DRAWINGS = frozenset(environments("tikzpicture picture pspicture"))
ENVIRONMENT_ARGUMENTS = {
    begin: signature
    for signature, names in {
        "[[[{": "minipage subfigure subtable",
        "[{[{": "wraptable wrapfigure",
        "{": "thebibliography mcitethebibliography multicols spacing adjustbox alignat alignedat turn",
        "{{": "adjustwidth list",
        "[": "table sidewaystable specialtable figure sidewaysfigure scheme itemize enumerate description "
        "tablenotes threeparttable",
    }.items()
    for begin in environments(names)
}

_INTERNALS = frozenset(
    commands("setbox ooalign halign ialign mathchoice mathpalette mathchar futurelet catcode")
)
# Papers often carry a copy of these, whose commands are understood without it.
PACKAGES = frozenset(
    [
        "natbib",
        "siunitx",
        "mhchem",
        "booktabs",
        "multirow",
        "longtable",
        "deluxetable",
        "threeparttable",
        "graphicx",
        "hyperref",
        "amsmath",
        "amssymb",
        "caption",
        "subcaption",
        "subfigure",
        "url",
        "xcolor",
        "color",
        "lineno",
        "ulem",
        "soul",
        "cite",
        "fancyhdr",
        "epsfig",
        "psfig",
    ]
)
_STRUCTURAL = frozenset(
    {
        *HEADINGS,
        *CAPTIONS,
        *CITATIONS,
        *TABLE_FLOATS,
        *DELUXETABLES,
        *TABULARS,
        *FIGURES,
        *EQUATIONS,
    }
    | {
        *commands(
            "title maketitle abstract appendix label ref item bibitem par \\ multicolumn multirow "
            "hline footnote"
        )
    }
    | {*commands("tablehead startdata enddata tablenotemark tablenotetext tablecomments colhead author")}
    | {*environments("abstract document thebibliography tablenotes")}
)
_LIBRARY_SYMBOL = re.compile(r"(?:\\ensuremath)?\{?(\\[A-Za-z]+)\}?")


def is_structural(name: str) -> bool:
    """Whether a command is read for its meaning, however the paper restyles it."""
    return name in _STRUCTURAL


def is_internal(token: str) -> bool:
    return token[0] == "\\" and ("@" in token or token in _INTERNALS)


def is_known(name: str) -> bool:
    return name in SYMBOLS or name in DROPPED


@cache
def rare_symbols() -> dict[str, str]:
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    matches = (
        (_LIBRARY_SYMBOL.fullmatch(latex), code) for code, latex in get_builtin_uni2latex_dict().items()
    )
    return {match[1]: operator(chr(code)) for match, code in reversed(list(matches)) if match}
