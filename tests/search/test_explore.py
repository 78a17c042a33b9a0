"""`%sci_search` and the explore widget, in a shell and in JupyterLab."""

import sys

import pandas as pd
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from playwright.sync_api import expect
from traitlets.config import Config

import sciwidgets as sw
from tests.search.conftest import ids
from tests.support.lab import needs_browser, open_lab

HOSTILE = "<img src=x onerror=window.ran=1>"


@pytest.fixture
def magic(ws, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "sciwidgets")
    shell.user_ns.update(ws=ws, word="garnet", years=[2016, 2019])
    yield lambda line: shell.run_line_magic("sci_search", line)
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('"dark matter" NOT radius', "df2"),
        ('"galaxy AND radius"', "df4"),
        ("'galaxy radius' --limit=1", "df4"),
        ('"matter --dark"', ""),
        ("--mode substring inen --filter year>=2020", "fir"),
        ("--filter venue=Ions --filter 'venue=Code' --workspace $ws", "llzo sim"),
        ("--filter year={years}", "pine df4"),
        ("{word} Li^{+}", "llzo"),
    ],
)
def test_the_magic_keeps_the_query_as_typed(magic, line, expected):
    assert set(ids(magic(line).results)) == set(ids(magic(f"{line} --table"))) == set(expected.split())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("(oil", "position 0"),
        ("oil --limt 3", "Did you mean --limit"),
        ("oil --limit many", "whole number"),
        ("oil --mode", "needs a value"),
        ("oil --filter year", "NAME=VALUE"),
        ("oil --as 1x", "variable"),
        ("oil --workspace missing.db", "no workspace"),
    ],
)
def test_a_mistake_gives_one_line(magic, line, words):
    with pytest.raises(UsageError, match=words) as raised:
        magic(line)
    assert "\n" not in str(raised.value)


def test_help(magic, capsys):
    magic("--help")
    assert "--filter NAME=VALUE" in capsys.readouterr().out


def test_the_widget_follows_its_query_and_keeps_its_selection(ws, embedder):
    widget = ws.explore("oil", filters={"year": (2017, None)})
    assert repr(widget) == "1 paper matches\nfir: Fir oil"
    with pytest.raises(sw.SourceError):
        sw.extract(widget, "name, radius[kpc]")
    widget.selected_ids = ["fir"]
    widget.query = "(galaxy"
    assert "never closed" in repr(widget)
    ws.embed(embedder)
    widget.query = "halo"
    assert repr(widget).startswith("1 paper matches the words; 3 more found by meaning\nsim")
    assert widget.selected.values.tolist() == [["fir", "Fir oil"]]


def test_a_ticked_facet_narrows_the_others_and_not_itself(ws):
    widget = ws.explore()
    widget.set_state({"_ticked": {"venue": ["Sky"]}, "_focus": {"id": "df2", "kind": "papers"}})
    assert ids(widget.results) == ["df2", "df4"]
    state = widget.get_state()
    assert dict(state["_answer"]["facets"]["venue"]) == {"Oils": 2, "Sky": 2, "Code": 1, "Ions": 1}
    assert dict(state["_answer"]["facets"]["author"]) == {"Ames": 2, "Bell": 1}
    assert 'data-paper="df4"' in state["_graph"]["svg"]
    widget.set_state({"_focus": {"id": "gone", "kind": "papers"}})
    assert "no paper" in widget.get_state()["_graph"]["error"]


@needs_browser
def test_search_narrow_follow_a_link_select_and_extract(ws):
    text = f"The galaxy {HOSTILE} is odd. Wren 7 has a radius of 7.5 kpc."
    ws.add(pd.DataFrame([{"id": HOSTILE, "title": HOSTILE, "text": text, "authors": ["$x$", "Cole"]}]))
    cells = [
        "%load_ext sciwidgets\n%sci_search oil --as picked",
        '%%sci_extract g --from {picked} --fields "name, radius[kpc]" --wait',
        'print(len(g.papers()), g.result()["radius"].tolist())',
    ]
    with open_lab(cells) as lab:
        output = lab.run_cell(0)
        status, box = output.get_by_role("status"), output.get_by_role("searchbox")
        expect(status).to_have_text("2 papers match")
        box.fill("galaxy AND")
        box.press("Enter")
        expect(status).to_contain_text("position 10")
        box.fill("galaxy")
        box.press("Enter")
        expect(status).to_have_text("4 papers match")
        expect(output.locator("mark").first).to_have_text("galaxy")
        expect(output.get_by_role("button", name=HOSTILE)).to_be_visible()
        expect(output).to_contain_text("$x$ et al.")

        output.get_by_role("group", name="venue").get_by_label("Code").check()
        expect(output.get_by_role("listitem")).to_have_count(1)
        output.get_by_role("button", name="Select listed").click()
        output.get_by_role("button", name="Simulated dwarfs").click()
        output.locator("svg text", has_text="<img").click()
        output.locator(".sciw-graph").get_by_label(f"Select {HOSTILE}").check()
        expect(output).to_contain_text("2 selected")

        lab.run_cell(1)
        expect(lab.run_cell(2)).to_contain_text("2 [7.5]")
        output.get_by_role("button", name="Values").click()
        expect(output.locator(".sciw-graph svg")).to_contain_text("radius 7.5 kpc")
        expect(output.locator("img")).to_have_count(0)
        assert lab.page.evaluate("window.ran") is None
        assert not lab.outside
