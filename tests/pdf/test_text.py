import pytest
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth

from tests.pdf.press import BOLD, FILLER, HEIGHT, ROMAN, texts


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("a mass of 3 × 10^{8} kg", "a mass of 3 × 10^8 kg"),
        ("1.2 mS cm^{–1} at most", "1.2 mS cm^-1 at most"),
        ("a radius of 1.5^{+0.3}_{–0.2} km", "a radius of 1.5^{+0.3}_{-0.2} km"),
        ("a radius of 1.5_{–0.2}^{+0.3} km", "a radius of 1.5^{+0.3}_{-0.2} km"),
        ("LiFePO_{4} and H_{2}O", "LiFePO4 and H2O"),
        ("where T_{eff} and R_{p} are known", "where T_eff and R_p are known"),
        ("melts at 300 K^{12} in air", "melts at 300 K^12 in air"),
        ("melts at 300^{12} K", "melts at 300^12 K"),
        ("as was reported^{12} before", "as was reported [12] before"),
        ("rose to 300.^{4,5} Then it fell", "rose to 300. [4,5] Then it fell"),
        ("at 300 K^{[7]} in air", "at 300 K [7] in air"),
        ("the ^{13}C signal", "the ^{13}C signal"),
        ("dried at 60 ^{o}C for a day", "dried at 60°C for a day"),
        ("25 mag arcsec^{2} in all", "25 mag arcsec^2 in all"),
        ("α-pinene at 5 µg, −3.2 ± 0.4", "α-pinene at 5 µg, −3.2 ± 0.4"),
    ],
)
def test_inline_text(press, printed, read):
    press.text(72, 300, printed)
    assert texts(press.read()) == [read]


def test_a_power_that_is_drawn_last_finds_its_place(press):
    press.text(72, 300, "a density of 10")
    press.text(141, 300, "cells in each well")
    press.text(72, 312, "was reached.")
    press.text(72 + stringWidth("a density of 10", ROMAN, 10), 296, "8", 7)
    assert texts(press.read()) == ["a density of 10^8 cells in each well was reached."]


def test_an_accent_drawn_apart_joins_its_letter(press):
    press.text(72, 300, "Macapa lies north")
    press.text(72 + stringWidth("Macap", ROMAN, 10) + 0.6, 300, "´")
    assert texts(press.read()) == ["Macapá lies north"]


def test_a_plus_over_a_minus_is_one_sign(press):
    press.text(72, 300, "a depth of 21.0 +")
    press.text(72 + stringWidth("a depth of 21.0 ", ROMAN, 10), 303, "–")
    press.text(72 + stringWidth("a depth of 21.0 + ", ROMAN, 10), 300, "0.3 m")
    assert texts(press.read()) == ["a depth of 21.0 ± 0.3 m"]


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("compo-", "sition", "composition"),
        ("α-", "pinene", "α-pinene"),
        ("2-", "4", "2-4"),
        ("2–", "4", "2–4"),
        ("WASP-", "4b", "WASP-4b"),
        ("non-", "polar", "non-polar"),
        ("GC-", "MS", "GC-MS"),
        ("oven-", "dried", "oven-dried"),
        ("mono-", "and diesters", "mono- and diesters"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(press, end, start, joined):
    press.lines(72, 300, [f"The oven-dried leaves were examined for {end}", f"{start} in the usual way."])
    assert texts(press.read()) == [f"The oven-dried leaves were examined for {joined} in the usual way."]


@pytest.mark.parametrize("interleaved", [False, True])
def test_two_columns_are_read_one_after_the_other(press, interleaved):
    lines = simpleSplit(f"{FILLER} {FILLER}".replace(". The", ", and the"), ROMAN, 10, 200)
    half = len(lines) // 2
    placed = [
        (72 + 212 * (i >= half), 300 + 12 * (i - half * (i >= half)), line) for i, line in enumerate(lines)
    ]
    for x, y, line in sorted(placed, key=lambda item: item[1]) if interleaved else placed:
        press.text(x, y, line)
    assert texts(press.read()) == [" ".join(lines)]


def test_a_paragraph_goes_on_past_a_footnote_a_page_and_a_caption(press):
    lines = simpleSplit(FILLER, ROMAN, 10, 200)
    press.lines(72, 650, lines[:2])
    press.text(72, 700, "^{1} The balance was calibrated every morning.", 8)
    press.new_page()
    press.text(72, 300, "Figure 1. The balance.", 9)
    press.lines(72, 330, lines[2:])
    paper = press.read()
    assert (paper.blocks[0].text, paper.blocks[0].page) == (FILLER, 1)
    assert texts(paper, "caption") == ["Figure 1. The balance."]


def test_an_indent_starts_a_paragraph(press):
    end = press.paragraph(72, 300)
    press.text(
        87,
        end,
        "A second series was run in the same way, but with the lamps on for the whole of the two days of",
    )
    press.text(72, end + 12, "storage.")
    assert [text[:15] for text in texts(press.read())] == ["The samples wer", "A second series"]


def test_running_heads_and_page_numbers_go(press):
    for page in range(1, 5):
        press.text(72, 40, "Fictional Letters 12 (2020)" if page % 2 else "Doe and Roe", 8)
        press.text(290, 800, str(100 + page), 8)
        press.paragraph(72, 200)
        press.new_page()
    assert texts(press.read()) == [FILLER] * 4


def test_line_numbers_in_the_margin_go(press):
    lines = simpleSplit(FILLER, ROMAN, 10, 200)
    for index, line in enumerate(lines):
        press.text(60, 200 + 24 * index, str(8 + index), align="right")
        press.text(72, 200 + 24 * index, line)
    assert texts(press.read()) == [FILLER]


def test_a_dropped_capital_starts_its_word(press):
    press.text(72, 312, "T", 26)
    press.lines(
        89, 300, ["he samples were kept in the dark for two", "days and were then weighed again on the"]
    )
    press.text(72, 324, "same balance.")
    assert texts(press.read())[0].startswith("The samples were kept in the dark for two days")


def test_text_cropped_out_of_a_figure_is_not_read(press):
    canvas = press.canvas
    canvas.beginForm("figure", 0, 0, 595, 200)
    press.text(72, 300, "An earlier draft gave 99 K for the same sample.")
    press.text(72, HEIGHT - 100, "Visible label")
    canvas.endForm()
    canvas.doForm("figure")
    press.paragraph(72, 300)
    assert texts(press.read()) == [FILLER, "Visible label"]


def test_references_under_both_columns_come_after_both(press):
    press.paragraph(72, 100, width=210)
    press.text(310, 100, "Conclusions", 12, BOLD)
    press.paragraph(310, 116, width=210)
    press.text(72, 220, "References", 12, BOLD)
    press.lines(72, 236, ["1. Doe J. On balances and their care. 2001."] * 3, 8)
    press.lines(310, 224, ["2. Roe R. On the dark and its effects. 2002."] * 4, 8)
    paper = press.read()
    assert texts(paper, "heading")[-1] == "References"
    assert texts(paper) == [FILLER, FILLER]
