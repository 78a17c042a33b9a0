import pytest
from hypothesis import given
from hypothesis import strategies as st

from sciwidgets import PaperError, read_paper


def document(body, preamble=""):
    return f"\\documentclass{{article}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"$(2.1\pm0.3)\times10^{8}\,M_\odot$", "(2.1 ± 0.3) × 10^8 M_⊙"),
        (r"$1.5_{-0.2}^{+0.3}$ km\,s$^{-1}$", "1.5^{+0.3}_{-0.2} km s^-1"),
        (r"$T_\mathrm{eff}=5\,800$~K, $R_{\rm p}$", "T_eff = 5\u2009800 K, R_p"),
        (r"$1{,}200$ and $10^12$", "1,200 and 10^{1}2"),
        (r"$2.5\,10^{-3}$", "2.5 × 10^-3"),
        (r"$1\frac{1}{2}$, $\frac{a+b}{2}$, ${1 \over 3}$", "1 1/2, (a+b)/2, 1/3"),
        (r"$5\mu$m, 3\,\AA, $25^\circ$C, 5\%", "5μm, 3 Å, 25°C, 5%"),
        (r"2\farcs5, $0\fdg25$, 3\arcmin, $1.\!\!^{\prime\prime}5$", "2.5″, 0.25°, 3′, 1.5″"),
        (r"2--4 LiFePO$_4$ CO\textsubscript{2} 10\textsuperscript{8}", "2–4 LiFePO4 CO2 10^8"),
        (r"M\"uller \c{c} \ion{Fe}{2} $\leftrightarrow$", "Müller ç Fe II ↔"),
        ("3.2 % was 9.9\n kpc, 1%\n2", "3.2 kpc, 12"),
        (r"a \iffalse 9.9 \else 3.2\fi\begin{comment} 8.8 \end{comment}", "a 3.2"),
        (r"300 K\cite{a,b} \citep[see][p.~3]{c}", "300 K [a, b] (see [c], p. 3)"),
        (r"\textcolor{red}{3.2}\hspace{2pt}K\vspace*{-3mm}\label{x}\hskip 1.5em ok", "3.2 K ok"),
        (r"\deleted{9.9}\added{3.2} \replaced{8.8}{4.1}", "3.2 4.1"),
        (r"\url{https://example.org/a%20b} next", "https://example.org/a%20b next"),
        (r"\SI{1.2e-3}{\milli\siemens\per\centi\metre}", "1.2 × 10^-3 mS cm^-1"),
        (r"\qty[mode=text]{3.2+-0.4}{\kilo\gram\per\metre\cubed}", "3.2 ± 0.4 kg m^-3"),
        (r"\SIrange{2}{4}{\micro\metre} \num{e5} \si{m.s^{-1}} \ang{1;30;}", "2 to 4 μm 10^5 m s^-1 1°30′"),
        (r"\SI{25}{\degreeCelsius} \SI{5}{\percent} \SI{3}{\mg\per\mL}", "25 °C 5 % 3 mg mL^-1"),
        (r"\SI{3}{\mega\pc} \SI{2}{\kilo\meter\per\second\per\Mpc}", r"3 M\pc 2 km s^-1 \Mpc^-1"),
        (
            r"\ce{Li+} in \ce{Li7La3Zr2O12}, \ce{SO4^2-}, \pu{1.2e3 kJ mol-1}",
            "Li^{+} in Li7La3Zr2O12, SO4^{2-}, 1.2 × 10^3 kJ mol^-1",
        ),
    ],
)
def test_inline_text(read, source, expected):
    assert read("a.tex", document(source)).text == expected


@pytest.mark.parametrize(
    ("preamble", "source", "expected"),
    [
        (r"\newcommand{\rp}{$1.2\pm0.1$\xspace}", r"\rp km, \rp.", "1.2 ± 0.1 km, 1.2 ± 0.1."),
        (r"\newcommand*\val[3][kpc]{$#2^{+#3}$ #1}", r"\val{1}{2} \val[pc]34", "1^{+2} kpc 3^{+4} pc"),
        (r"\def\e#1{\times10^{#1}}", r"$3\e8$", "3 × 10^8"),
        (r"\def\range(#1,#2){#1 to #2}", r"\range(2,4) K", "2 to 4 K"),
        (r"\def\a{1}\let\b\a\def\a{2}\providecommand\a{3}", r"\a,\b", "2,1"),
        (r"\def\a{1}", r"{\def\a{2}\a},\a", "2,1"),
        (r"\def\a{1}\edef\a{\a0}", r"\a", "10"),
        (r"\let\old\pm\renewcommand\pm{\old}", r"$1\pm2$", "1 ± 2"),
        (r"\expandafter\def\csname r:b\endcsname{1.5}\def\get#1{\csname r:#1\endcsname}", r"\get{b}", "1.5"),
        (r"\newif\ifdraft\draftfalse", r"\ifdraft 9.9\else 3.2\fi", "3.2"),
        (r"\newcommand\r[1]{\ifnum#1=1 1.1\else 2.2\fi}", r"\r{1}, \r{2}", "1.1, 2.2"),
        (r"\newcommand\r[1]{\ifthenelse{\equal{#1}{b}}{1.1}{2.2}}", r"\r{b}, \r{c}", "1.1, 2.2"),
        (r"\def\kms{\ifmmode{\rm km\,s^{-1}}\else km\,s$^{-1}$\fi}", r"5 \kms", "5 km s^-1"),
        (r"\NewDocumentCommand\q{m O{K}}{#1~#2}", r"\q{3} \q{4}[mK]", "3 K 4 mK"),
        (r"\DeclareSIUnit\msun{M_\odot}", r"\SI{2}{\msun\per\year}", "2 M_⊙ yr^-1"),
        (r"\newcommand\unit[1]{\,\mathrm{#1}}", r"$3\unit{kpc}$", "3 kpc"),
        (r"\def\eqref#1{\ref{eq:#1}}", r"\begin{equation}\label{eq:a}\end{equation}Eq. \eqref{a}", "Eq. 1"),
        (r"\usepackage{changes}", r"\replaced{3.2}{9.9}", "3.2"),
        (r"\def\lsim{\mathrel{\rlap{\lower4pt\hbox{$\sim$}}\raise1pt\hbox{$<$}}}", r"$r\lsim5$", "r ≲ 5"),
        (r"\def\gsim{\lower.5ex\hbox{$\; \buildrel > \over \sim \;$}}", r"$r\gsim5$", "r ≳ 5"),
        (r"\newenvironment{result}[1]{#1: }{ K}", r"\begin{result}{T}5\end{result}", "T: 5 K"),
    ],
)
def test_macros(read, preamble, source, expected):
    paper = read("a.tex", document(source, preamble))
    assert (paper.text, paper.notes) == (expected, ())


def test_an_unknown_command_stays_and_is_noted(read):
    paper = read("a.tex", document(r"$3\E{8}$ and 2\,\Mjup and 1\foo2"))
    assert paper.text == r"3\E{8} and 2 \Mjup and 1\foo 2"
    assert r"\E, \Mjup, \foo" in paper.notes[0]


def test_a_condition_that_cannot_be_decided_is_noted(read):
    assert r"\ifpreprint" in read("a.tex", document(r"\ifpreprint 1\else 2\fi")).notes[0]


@pytest.mark.parametrize(
    ("preamble", "front"),
    [
        (
            "",
            r"\title[Short]{Dwarfs\thanks{Run 7}}\author[A]{Ito$^1$}\maketitle"
            r"\begin{abstract}We look.\end{abstract}",
        ),
        (
            "",
            r"\title{Dwarfs}\author{Ito\inst{1}}\institute{Here}\abstract{}{We}{look.}{}{}"
            r"\keywords{a}\maketitle",
        ),
        (
            "",
            r"\begin{frontmatter}\title{Dwarfs}\begin{abstract}We look.\end{abstract}\begin{keyword}a"
            r"\sep b\end{keyword}\end{frontmatter}",
        ),
        (r"\Title{Dwarfs}\abstract{We look.}\odd{setting}", ""),
    ],
)
def test_front_matter_of_the_journals_classes(read, preamble, front):
    body = (
        r"\section{Results}\label{s}See Table~\ref{t_1} in \S\ref{s}.\footnote{Or not.}"
        r"\begin{figure}\includegraphics[width=3cm]{a}\caption{A map.}\end{figure}"
        r"\section*{Acknowledgements}Thanks.\begin{thebibliography}{9}\bibitem[Roy]{r}Roy \doi{10.1000/other}"
        r"\end{thebibliography}\appendix\begin{table}\caption{Sizes}\label{t_1}"
        r"\begin{tabular}{ll}Name&R\\A&1\end{tabular}\end{table}"
    )
    paper = read("a.tex", document(front + body, preamble))
    assert (paper.title, paper.abstract, paper.ids, paper.notes) == ("Dwarfs", "We look.", {}, ())
    assert [
        (block.kind, block.text)
        for block in paper.paragraphs
        if block.kind not in ("abstract", "boilerplate")
    ] == [
        ("text", "See Table 1 in §1."),
        ("text", "Or not."),
        ("caption", "Figure 1. A map."),
        ("reference", "[r] Roy doi:10.1000/other"),
    ]
    assert paper.tables[0].rows == (("A", "1"),)


HEAD = r"Name & $R$ (kpc) & $M$"
ROWS = r"A & & $3.1\pm0.2$ \\[2pt] [B] & 2.2 & $10^8$"


@pytest.mark.parametrize(
    "table",
    [
        rf"\begin{{table*}}[ht]\centering\caption{{Sizes}}\resizebox{{\textwidth}}{{!}}{{"
        rf"\begin{{tabular}}{{@{{}}l*{{2}}{{c}}@{{}}}}"
        rf"\toprule {HEAD}\\\cmidrule(lr){{2-3}}\midrule {ROWS}\\\bottomrule\end{{tabular}}}}"
        rf"\tablefoot{{Note.}}\end{{table*}}",
        rf"\begin{{table}}\begin{{ruledtabular}}\begin{{tabular*}}{{"
        rf"\hsize}}{{l|p{{2cm}}c}}{HEAD}\\\colrule {ROWS}"
        r"\end{tabular*}\end{ruledtabular}\caption{Sizes}{\footnotesize Note.}\end{table}",
        rf"\begin{{table}}\begin{{threeparttable}}\caption{{Sizes}}\begin{{tabularx}}{{"
        rf"\linewidth}}{{lXX}}{HEAD}\\\hline {ROWS}"
        r"\end{tabularx}\begin{tablenotes}[flushleft]\item Note.\end{tablenotes}\end{threeparttable}"
        r"\end{table}",
        rf"\begin{{table}}\caption[]{{Sizes}}$$\begin{{array}}{{lll}}\hline\noalign{{"
        rf"\smallskip}}{HEAD}\\\hline {ROWS}\end{{array}}$$"
        r"\begin{list}{}{}\item Note.\end{list}\end{table}",
        rf"\begin{{longtable}}{{lcc}}\caption{{Sizes}}\\{HEAD}\\\hline\endfirsthead"
        rf"\caption{{continued.}}\\{HEAD}\\\endhead"
        rf"\multicolumn{{3}}{{r}}{{Next page}}\\\endfoot"
        rf"\multicolumn{{3}}{{l}}{{Note.}}\\\endlastfoot {ROWS}\end{{longtable}}",
        r"\begin{deluxetable*}{lChc}\tablewidth{0pt}\tablecaption{Sizes\label{t}}\tablehead{"
        r"\colhead{Name}&\colhead{$R$}&"
        r"\nocolhead{x}&\colhead{$M$}\\&\colhead{(kpc)}&&}\startdata A&&9&$3.1\pm0.2$\\ {[B]}&"
        r"\phn2.2&9&$10^8$\enddata"
        r"\tablecomments{Note.}\end{deluxetable*}",
        rf"\begin{{center}}\captionof{{table}}{{Sizes}}\begin{{tabular}}{{lcc}}{HEAD}\\{ROWS}\\"
        r"\multicolumn{3}{l}{Note.}\end{tabular}\end{center}",
    ],
)
def test_kinds_of_table(read, table):
    paper = read("a.tex", document(f"Before.\n\n{table}\n\nAfter."))
    (found,) = paper.tables
    assert (found.label, found.caption, found.footnotes) == ("Table 1", "Sizes", ("Note.",))
    assert found.columns == ("Name", "R (kpc)", "M")
    assert found.rows == (("A", "", "3.1 ± 0.2"), ("[B]", "2.2", "10^8"))
    assert ([block.text for block in paper.paragraphs], paper.notes) == (["Before.", "After."], ())


@pytest.mark.parametrize(
    ("spec", "rows", "columns", "body"),
    [
        (
            "lcc",
            r"\multirow{2}{*}{Name}&\multicolumn{2}{c}{Size}\\\cline{2-3}&min&max\\\hline"
            r"\multirow{2}*{A}&1&2\\&3&4",
            ("Name", "Size min", "Size max"),
            [("A", "1", "2"), ("A", "3", "4")],
        ),
        ("lc", r"Name&R\\\hline&1\\\multirow{-2}{*}{A}&2", ("Name", "R"), [("A", "1"), ("A", "2")]),
        (
            r"lr@{$\pm$}lc",
            r"Name&\multicolumn{2}{c}{R}&M\\A&3.2&0.4&5",
            ("Name", "R", "M"),
            [("A", "3.2 ± 0.4", "5")],
        ),
        (r"lD{,}{\pm}{-1}", r"Name&R\\A&12,3", ("Name", "R"), [("A", "12 ± 3")]),
        ("lc", r"Name&R\\A&\tablenum{1.2e3}", ("Name", "R"), [("A", "1.2 × 10^3")]),
        ("lr@{.}l", r"Name&\multicolumn{2}{c}{R}\\A&3&25", ("Name", "R"), [("A", "3.25")]),
        ("l@{}r@{}l", r"Name&R&M\\A&3&25", ("Name", "R", "M"), [("A", "3", "25")]),
        ("lS[table-format=1.1e1]", r"Name&{R}\\A&1.2e3", ("Name", "R"), [("A", "1.2 × 10^3")]),
        ("lc", r"Name&\makecell{R\\(kpc)}\\A&\shortstack{1\\200}", ("Name", "R (kpc)"), [("A", "1; 200")]),
        ("lc", r"Name&R\\A&\begin{tabular}[c]{@{}c@{}}1\\2\end{tabular}", ("Name", "R"), [("A", "1; 2")]),
        ("lc", r"Name&R\\A \& B&3.2\tnote{a}\\%C&9\\" + "\n", ("Name", "R"), [("A & B", "3.2^a")]),
    ],
)
def test_cells(read, spec, rows, columns, body):
    (table,) = read("a.tex", document(rf"\begin{{tabular}}{{{spec}}}{rows}\end{{tabular}}")).tables
    assert (table.columns, list(table.rows)) == (columns, body)


def test_deluxetable_decimal_columns_and_notes(read):
    source = (
        r"\begin{deluxetable}{lDc}\tablecaption{Sizes}\tablenum{7}\tablehead{\colhead{Name}&"
        r"\multicolumn2c{R}&\colhead{M}}"
        r"\decimals\startdata\cutinhead{Dwarfs}A&3.2\tablenotemark{a}&\nodata\\\enddata"
        r"\tablenotetext{a}{Rough.}\end{deluxetable}"
    )
    (table,) = read("a.tex", document(source)).tables
    assert (table.label, table.columns, table.footnotes) == ("Table 7", ("Name", "R", "M"), ("^a Rough.",))
    assert table.rows == (("Dwarfs", "", ""), ("A", "3.2^a", "…"))


def test_a_papers_own_column_types(read):
    preamble = r"\newcolumntype{e}[1]{D{+}{\pm}{#1}}\newcolumntype{H}{>{\setbox0=\hbox\bgroup}c<{\egroup}@{}}"
    source = r"\begin{tabular}{le{3}H}Name&R&Old\\A&12+3&99\end{tabular}"
    assert read("a.tex", document(source, preamble)).tables[0].rows == (("A", "12 ± 3"),)


@pytest.mark.parametrize("wrapper", [r"\mbox", r"\longtab"])
def test_a_table_within_a_command(read, wrapper):
    source = wrapper + r"{\begin{tabular}{ll}Name&R\\A&1\end{tabular}}"
    assert read("a.tex", document(source)).tables[0].rows == (("A", "1"),)


def test_a_title_row_does_not_push_the_headings_into_the_body(read):
    rows = r"\multicolumn{2}{c}{Sample}\\\hline Name&Type\\\hline A&dwarf"
    (table,) = read("a.tex", document(rf"\begin{{tabular}}{{ll}}{rows}\end{{tabular}}")).tables
    assert (table.columns, table.rows) == (("Sample Name", "Sample Type"), (("A", "dwarf"),))


def test_a_continued_table_is_one_table(read):
    part = r"\begin{table}%s\begin{tabular}{ll}Name&R\\\hline %s\end{tabular}\end{table}"
    source = part % (r"\caption{Sizes}", "A&1") + part % (r"\contcaption{Sizes}", "B&2")
    (table,) = read("a.tex", document(source)).tables
    assert table.rows == (("A", "1"), ("B", "2"))


def test_a_table_that_is_an_image_is_noted(read):
    paper = read("a.tex", document(r"\begin{table}\caption{Sizes}\includegraphics{t}\end{table}"))
    assert "Table 1 is only an image" in paper.notes[0]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\def\a{\a}\a", "macros expand past the limit"),
        (r"\def\a#1{\a{#1#1}}\a{x}", "macros expand past the limit"),
        ("$" + "x^{" * 200 + "}" * 200 + "$", "100 levels"),
        (r"\begin{tabular}{ll} A & 3.2", "cut off"),
        (r"\label{x and the rest", "cut off"),
    ],
)
def test_refusals(read, source, cause):
    with pytest.raises(PaperError, match=cause):
        read("a.tex", document(source))


PIECES = [
    r"{",
    r"}",
    r"$",
    r"$$",
    r"&",
    r"\\",
    r"^",
    r"_",
    r"[",
    r"]",
    r"#",
    r"#1",
    r"%",
    r"1",
    r"a",
    r"\def",
    r"\a",
    r"\let",
    r"\newcommand",
    r"\ifx",
    r"\ifnum",
    r"\else",
    r"\fi",
    r"\csname",
    r"\endcsname",
    r"\over",
    r"\SI",
    r"\ce",
    r"\frac",
    r"\begin{tabular}{ll}",
    r"\end{tabular}",
    r"\begin{table}",
    r"\end{table}",
    r"\caption",
    r"\multirow",
    r"\multicolumn",
    r"\section",
    r"\par",
    r"\begin",
    r"\end",
    r"\item",
    r"\footnote",
    r"\startdata",
    r"\enddata",
    r"\expandafter",
    r"\cite",
    r"\ref",
    r"\label",
    r"\input",
    r"\verb",
    r"\per",
    r"\squared",
]


@given(pieces=st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_source_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.tex"
    path.write_text(document(" ".join(pieces)))
    try:
        paper = read_paper(path)
    except PaperError:
        return
    assert all(block.text.isprintable() for block in paper.paragraphs)
