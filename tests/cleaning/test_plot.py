import json
import shutil

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import sciwidgets as sw
from sciwidgets.processors.sinks import Plotly3DSink, ScatterPlotConfig
from tests.cleaning.tables import galaxies, table, value, without_attrs

HOSTILE = '</script><img src=x onerror="window.hacked=1"><a href="x">$a$</a> %{x} \\ &lt;'


def note(figure):
    return figure.layout.title.subtitle.text.replace("<br>", " ")


def saved_traces(path):
    script = path.read_text(encoding="utf-8").rpartition('Plotly.newPlot("plot", ')[2]
    return json.JSONDecoder().raw_decode(script)[0]


def test_the_default_plot_of_a_run(tmp_path):
    figure = galaxies().sci.dedupe().flag().plot3d(path=tmp_path / "plot.html")
    saved = [trace["customdata"] for trace in saved_traces(tmp_path / "plot.html")]
    assert saved == [trace.customdata.tolist() for trace in figure.data]
    axes = [figure.layout.scene[f"{letter}axis"] for letter in "xyz"]
    assert [(axis.title.text, axis.type) for axis in axes] == [
        ("radius (kpc)", "linear"),
        ("distance (Mpc)", "linear"),
        ("mass (Msun)", "log"),
    ]
    assert [(trace.name, *trace.hovertext) for trace in figure.data] == [
        ("Confirmed", "DF44"),
        ("Needs Review", "DF2"),
    ]
    confirmed, disputed = figure.data
    assert [*confirmed.error_x.array, *confirmed.error_x.arrayminus] == pytest.approx([0.2, 0.2])
    assert list(disputed.customdata[0]) == ["2200 pc", "20 ± 1", "2000000.0", "distance", "a; c"]
    assert note(figure).startswith("2 of 4 rows shown. 2 left out")
    assert "1 with only a limit or range of mass" in note(figure)


def test_without_attrs_a_unit_is_shown_only_where_the_printed_value_proves_it():
    rows = [("a", "DF44", {"r": value(0.85, text="850 pc"), "d": value(20, text="20 Mpc")})]
    layout = without_attrs(table(rows, r="kpc", d="Mpc")).sci.dedupe().plot3d().layout.scene
    assert (layout.xaxis.title.text, layout.yaxis.title.text) == ("r", "d (Mpc)")
    assert layout.zaxis.title.text == "completeness_pct"


def test_an_error_bar_through_zero_does_not_stretch_a_log_axis():
    figure = table(
        [("a", "DF44", {"radius": value(1, 2)}), ("a", "DF2", {"radius": value(1000)})]
    ).sci.plot3d()
    assert figure.layout.xaxis.range == pytest.approx((0, 3), abs=0.2)
    assert list(figure.data[0].error_x.arrayminus) == [2, 0]


def test_one_quantity_is_ranked_and_named():
    figure = table([("a", "DF2", {"radius": value(2.2)}), ("a", "DF44", {"radius": value(4.6)})]).sci.plot3d()
    assert (list(figure.data[0].x), list(figure.data[0].y)) == ([2.2, 4.6], [2, 1])
    assert (figure.layout.yaxis.tickvals, figure.layout.yaxis.ticktext) == ((1, 2), ("DF44", "DF2"))


def test_if_no_row_has_three_quantities_the_best_pair_is_plotted():
    frame = pd.DataFrame({"a": [1, None, None], "b": [1, 2, 3], "c": [None, 5, 6]})
    figure = frame.sci.plot3d()
    assert (figure.data[0].type, list(figure.data[0].x), list(figure.data[0].y)) == (
        "scatter",
        [2, 3],
        [5, 6],
    )
    assert "Not plotted: a. No row has values of 3 quantities." in note(figure)


def test_of_many_quantities_the_fullest_three_are_plotted():
    figure = pd.DataFrame({"a": [1, None], "b": [1, 2], "c": [3, 4], "d": [5, 6]}).sci.plot3d()
    assert figure.layout.title.text == "b, c, d"
    assert note(figure) == "All 2 rows shown. Not plotted: a."


def test_positions_and_ids_are_axes_only_for_want_of_measurements():
    frame = pd.DataFrame(
        {"id": [1, 2], "year": 2020, "ra": [1.0, 300], "dec": 5.0, "a": 1.0, "b": 2.0, "c": 3.0}
    )
    assert frame.sci.plot3d().layout.title.text == "a, b, c"
    assert frame[["ra", "dec", "a"]].sci.plot3d().layout.scene.xaxis.type == "linear"


def test_every_option_of_the_config(tmp_path):
    config = ScatterPlotConfig(
        x_column="distance",
        y_column="radius",
        z_column="mass",
        color_column="radius",
        size_column="distance_hi",
        hover_name_column="record_id",
        hover_data_columns=["name", "distance_lo"],
        hover_template="%{hovertext} %{customdata[1]:.1f}",
        color_continuous_scale=["red", "blue"],
        color_range=(0, 5),
        color_label="Size",
        title="Galaxies",
        template="plotly_dark",
        marker={"opacity": 0.5, "line_width": 2},
        layout={"height": 300, "scene_zaxis_type": "linear"},
    )
    figure = galaxies().sci.plot3d(config, path=tmp_path / "plot.html")
    (trace,), layout = figure.data, figure.layout
    assert (list(trace.x), list(trace.hovertext)) == ([100, 20], ["a", "a"])
    assert trace.hovertemplate == config.hover_template
    assert (list(trace.marker.size), trace.marker.opacity, trace.marker.line.width) == ([4, 22], 0.5, 2)
    assert (layout.coloraxis.cmax, layout.coloraxis.colorbar.title.text) == (5, "Size")
    assert layout.coloraxis.colorscale == ((0, "red"), (1, "blue"))
    assert (layout.title.text, layout.height, layout.scene.zaxis.type) == ("Galaxies", 300, "linear")
    assert (layout.scene.zaxis.range, layout.scene.zaxis.dtick) == (None, None)
    assert layout.template.layout.paper_bgcolor == "rgb(17,17,17)"
    (saved,) = saved_traces(tmp_path / "plot.html")
    assert saved["customdata"] == trace.customdata.tolist() == [["DF44", None], ["DF2", 19]]


@pytest.mark.parametrize("colors", [[f"kind {n}" for n in range(29)], range(29), [None] * 29])
def test_no_row_is_lost_to_its_colour(colors):
    frame = pd.DataFrame({"x": range(30), "y": 1, "z": 2, "c": [None, *colors]})
    traces = frame.sci.plot3d("x", "y", "z", color="c").data
    assert sorted(x for trace in traces for x in trace.x) == list(range(30))
    assert traces[-1].name == "no c"


def test_with_no_rows_left_the_old_file_goes_and_the_reason_is_given(tmp_path, caplog):
    sink = Plotly3DSink(ScatterPlotConfig("radius", "distance", "mass"), tmp_path / "out" / "plot.html")
    sink.write(galaxies())
    assert saved_traces(sink.path)[0]["hovertext"] == ["DF44", "DF2"]
    sink.write(galaxies()[3:])
    assert list(sink.path.parent.iterdir()) == []
    assert "No rows to plot" in caplog.text and "0 of 3 rows" in caplog.text
    assert galaxies()[3:].sci.plot3d("radius", "distance", "mass").layout.title.text == "No rows to plot"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "raduis"}, "Did you mean 'radius'"),
        ({"size": "mas"}, "Did you mean 'mass'"),
        ({"hover_data": ["nam"]}, "Did you mean 'name'"),
        ({"x": "name"}, "axis needs numbers"),
        ({"size": "name"}, "size needs numbers"),
        ({"colour": "name"}, "no option 'colour'"),
        ({"marker": {"shape": 1}}, "Plotly refused"),
        ({"path": "plot.png"}, "must end in .html"),
    ],
)
def test_a_wrong_argument_is_named(options, message):
    with pytest.raises(sw.SciwidgetsError, match=message):
        galaxies().sci.plot3d(**options)


def test_a_table_with_no_numbers_says_what_to_pass():
    with pytest.raises(sw.ColumnError, match=r"radius\[kpc\]"):
        pd.DataFrame({"name": ["DF44"]}).sci.plot3d()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page_works_offline_and_hostile_text_stays_text(tmp_path):
    rows = [(HOSTILE, HOSTILE, {HOSTILE: value(1, text=HOSTILE), "d": value(2), "context": "a\tb"})]
    table(rows, **{HOSTILE: "kpc", "d": ""}).sci.plot3d(
        HOSTILE, "d", color="name", path=tmp_path / "plot.html"
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page, requests = browser.new_page(offline=True), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "plot.html").as_uri())
        page.locator(".scatterlayer .point").hover(force=True)
        lines = page.locator(".hovertext tspan.line").all_text_contents()
        assert lines[:2] == [HOSTILE, f"{HOSTILE}: 1 kpc, printed as {HOSTILE}"]
        assert page.locator(".legendtext").text_content() == HOSTILE
        assert page.locator(".xtitle").text_content() == f"{HOSTILE} (kpc)"
        assert page.evaluate("window.hacked") is None
        buttons = page.locator(".modebar-btn").evaluate_all("all => all.map(one => one.dataset.title)")
        assert "Zoom" in buttons and not any("Share" in title for title in buttons)
        assert requests == [page.url]
        browser.close()
