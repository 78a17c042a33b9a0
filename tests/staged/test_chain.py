import inspect
import pickle
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from pydantic import BaseModel

from sciwidgets import ColumnError, ConfigError
from sciwidgets.frame.verbs import CleaningVerbs
from sciwidgets.processors import Envelope, Processor, ProcessorChain, ProcessorFactory, QualityFlagStep


class CutConfig(BaseModel):
    least: int = 1


class Cut(Processor[CutConfig]):
    name = "cut"
    version = 2

    @classmethod
    def validate_config(cls, config):
        return CutConfig(**config)

    def build(self):
        self.least = self.config.least

    def _process(self, envelope):
        return envelope if len(envelope.frame) >= self.least else None


@pytest.fixture(autouse=True)
def registry():
    ProcessorFactory.register(Cut)
    yield
    for name in ("cut", "own", "flag"):
        ProcessorFactory.unregister(name)


def own(process, base=Processor, **members):
    ProcessorFactory.register(type(base)("Own", (base,), {"name": "own", "_process": process, **members}))


def test_a_stream_is_lazy_and_leaves_out_dropped_envelopes():
    made = []

    def envelopes():
        for size in (1, 3, 2, 4):
            made.append(size)
            yield Envelope({"pulses": pd.DataFrame({"x": range(size)})})

    stream = ProcessorChain.from_config([{"name": "cut", "kwargs": {"least": 3}}]).stream(envelopes())
    assert len(next(stream).frame) == 3
    assert made == [1, 3]
    assert [len(envelope.frame) for envelope in stream] == [4]


def test_none_drops_the_envelope_and_skips_the_later_steps(run, events):
    assert run({"cut": {"least": 7}}, {"select": {"key": "absent"}}) is None
    assert events.sci.pipeline([{"cut": {"least": 7}}]).shape == (0, 3)


def test_a_processor_can_be_redefined(run):
    for mark in (1, 2):
        own(lambda self, envelope, mark=mark: envelope.attrs.update(mark=mark) or envelope)
        assert run("own").attrs == {"mark": mark}


def test_replacing_a_built_in_warns():
    with pytest.warns(UserWarning, match="built-in 'flag'"):
        ProcessorFactory.register(type("Flag", (Cut,), {"name": "flag"}))
    assert ProcessorFactory.create("flag", least=4).least == 4


def test_nothing_a_step_does_reaches_raw_or_the_envelope_given(envelope, run, pulses):
    def vandal(self, envelope):
        for frame in (envelope.raw["pulses"], envelope.frame):
            frame.iloc[0, 3] = -1
            del frame["om"]
        return envelope

    own(vandal)
    before = pulses.copy()
    result = run("own", {"stats": {"cols": "charge"}})
    assert result.frame.iloc[0]["charge"] == -1
    for frame in (pulses, envelope.raw["pulses"], pickle.loads(pickle.dumps(result)).raw["pulses"]):
        pd.testing.assert_frame_equal(frame, before)
    assert (envelope.working, envelope.attrs, envelope.active) == ({}, {}, None)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"name": "kn"}, r"Step 2: There is no processor 'kn'. Did you mean 'knn'\?"),
        ({"knn": {"col": "x", "bye": "e"}}, r"Step 2 \(knn\): There is no kwarg 'bye'. Did you mean 'by'\?"),
        ({"cut": {"laest": 3}}, "Did you mean 'least'"),
        ({"flag": {"review_treshold": 3}}, "Did you mean 'review_threshold'"),
        ({"flag": {"review_threshold": 300}}, "Step 2 .flag.: review_threshold is a percentage"),
        ({"dedupe": {"merge_labels": "false"}}, "true or false"),
        ("clamp", "needs the kwarg 'bounds'"),
        ("validate", "Give `ranges"),
        ({"name": "knn", "kwarg": {}}, "Did you mean 'kwargs'"),
        ({"name": "knn", "kwargs": [1]}, "names with values"),
        ({"kwargs": {}}, "needs a name"),
        (3, "Write each step like"),
        ({"save": {"pth": "t.csv"}}, "Did you mean 'path'"),
        ({"save": {"path": "t.db", "tabel": "t"}}, "Did you mean 'table'"),
        ({"plot3d": {"path": "p.html", "colour": "x"}}, "Did you mean 'color'"),
        ("save", "needs the kwarg 'path'"),
        ("select", "needs the kwarg 'key'"),
        ({"knn": {"col": "x", "k": 0}}, "k: Input should be greater"),
        ({"knn": {"col": "x"}}, "needs the kwarg 'by'"),
        ({"knn": {"col": "x", "by": None}}, "by: None is not a column"),
        ({"domproc": {"geometry": [{"x": "1 m", "y": 1, "z": 1}]}}, "In the geometry, 'x'.*'1 m'"),
        ({"knn": {"col": "x", "k": True}}, "k: give a number"),
        ({"knn": {"col": []}}, "at least one column"),
        ({"knn": {"col": False}}, "in quotes"),
        ({"stats": {"cols": "x", "stats": ["maen"]}}, "Did you mean 'mean'"),
        ({"compress": {"by": "e", "cols": "x", "dtype": "flaot"}}, "not a numeric dtype"),
        ({"fill": {"col": "x", "value": 300, "dtype": "int8"}}, "cannot be stored"),
        ({"fill": {"col": "x", "value": [1]}}, "one number or text"),
        ({"splitmap": {"by": "e", "weights": [0, 0]}}, "above 0"),
        ({"splitmap": {"by": "e", "weights": [1]}}, "train, validation, test"),
        ({"domproc": {"geometry": "absent.csv"}}, "absent.csv"),
        ({"domproc": {"geometry": 3}}, "give a file"),
        ({"domproc": {"geometry": [{"x": 1, "y": 1}]}}, "no column 'z'"),
    ],
)
def test_a_mistake_is_found_before_any_data(step, message):
    with pytest.raises(ConfigError, match=message):
        ProcessorChain.from_config(["inspect", step])


def test_all_mistakes_are_listed_at_once():
    with pytest.raises(ConfigError, match=r"Step 1.*'select'.*Step 3.*'commit'"):
        ProcessorChain.from_config(["selct", "inspect", "comit"])


@pytest.mark.parametrize("config", [{"procesors": []}, None, "absent.yaml", "processors: 3\n"])
def test_a_config_that_lists_no_steps_is_refused(config):
    with pytest.raises(ConfigError, match=r"processors|Cannot read"):
        ProcessorChain.from_config(config)


def test_a_dataclass_is_a_config_too():
    @dataclass
    class Scale:
        factor: float

    class Scaler(Processor[Scale]):
        def _process(self, envelope):
            envelope.frame *= self.config.factor
            return envelope

    assert ProcessorChain([Scaler(factor=2)]).process(pd.DataFrame({"x": [3]}))["x"].tolist() == [6]
    with pytest.raises(ConfigError, match="Did you mean 'factor'"):
        Scaler(facter=2)


@pytest.mark.parametrize("bad", [object, Cut(), type("Unnamed", (Cut,), {"name": ""})])
def test_only_a_named_processor_class_registers(bad):
    with pytest.raises(ConfigError):
        ProcessorFactory.register(bad)


def test_a_failure_names_the_step_and_the_columns(run):
    with pytest.raises(ColumnError, match=r"Step 2 \(stats\).*'charge'\?.*event, string, om, charge"):
        run({"stats": {"cols": "chrage"}})
    with pytest.raises(ColumnError, match="Did you mean 'position'"):
        run({"alias": {"map": {"position": ["om"]}}}, {"knn": {"by": "event", "col": "positon"}})
    with pytest.raises(ColumnError, match="Did you mean 'events'"):
        run({"select": {"key": "event"}})
    own(lambda self, envelope: envelope.frame["time"])
    with pytest.raises(ColumnError, match=r"Step 2 \(own\): KeyError: 'time'.*charge") as caught:
        run("own")
    assert isinstance(caught.value.__cause__, KeyError)
    own(lambda self, envelope: envelope.frame)
    with pytest.raises(ConfigError, match="must return the envelope or None"):
        run("own")


def test_several_frames_need_a_select(envelope):
    with pytest.raises(ColumnError, match="No frame is active"):
        ProcessorChain.from_config(["inspect"]).process(envelope)


@pytest.mark.parametrize("raw", [pd.DataFrame(), {"pulses": [1]}])
def test_an_envelope_takes_named_frames(raw):
    with pytest.raises(ConfigError):
        Envelope(raw)


def test_a_file_counts_its_paths_from_its_own_folder(pulses, geometry):
    Path("job").mkdir()
    geometry.to_csv("job/sensors.csv", index=False, sep=";")
    text = "processors:\r\n  - {name: domproc, kwargs: {geometry: sensors.csv}}\r\n  - save: {path: out.csv}"
    Path("job/chain.yaml").write_text(text, encoding="utf-8-sig")
    result = ProcessorChain.from_config("job/chain.yaml").process({"pulses": pulses})
    assert result.frame["z"].tolist() == pd.read_csv("job/out.csv")["z"].tolist() == [0, -3, 0, -3, -3, 0]


def test_cleaning_steps_and_processors_share_a_chain():
    table = pd.DataFrame({"name": ["DF 44", "DF44", "X"], "r": [1.0, None, 9], "d": [None, 2.0, None]})
    steps = [
        {"alias": {"map": {"sizes": ["r", "d"], "object": "name"}}},
        {"dedupe": {"key": "object"}},
        {"completeness": {"tracked_fields": ["sizes"]}},
        {"validate": {"ranges": {"sizes": [0, 5]}, "exclude": {"name": ["mock"]}}},
        QualityFlagStep(),
        {"plot3d": {"path": "plot.html", "x": "r", "y": "d"}},
    ]
    result = table.sci.pipeline(steps)
    assert result["completeness_pct"].tolist() == [100, 50]
    assert result["violations"].str.contains("outside").tolist() == [False, True]
    assert result["quality_flag"].tolist() == ["Confirmed", "Needs Review"]
    assert Path("plot.html").exists()


def test_a_chain_can_be_sent_to_another_process(events):
    chain = ProcessorChain.from_config("processors: [completeness, {splitmap: {by: event}}]")
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(chain)).process(events), chain.process(events))


def test_a_processor_works_outside_a_chain(envelope, events):
    select = ProcessorFactory.create("select", key="events")
    assert (select.process(envelope).active, envelope.active) == ("events", None)
    with pytest.raises(ConfigError, match="takes an Envelope"):
        select.process(events)


@pytest.mark.parametrize("verb", sorted({*dir(CleaningVerbs)} & {*ProcessorFactory.names()} - {"validate"}))
def test_a_cleaning_step_takes_the_kwargs_of_its_verb(verb):
    parameters = inspect.signature(getattr(CleaningVerbs, verb)).parameters.values()
    kwargs = {p.name: p.default for p in parameters if p.name != "self" and "VAR" not in p.kind.name}
    assert len(ProcessorFactory.get(verb).validate_config(kwargs)) == len(kwargs)


def test_inspect_prints_text_outside_a_notebook(run, capsys, monkeypatch):
    monkeypatch.delattr("builtins.display", raising=False)
    run({"compress": {"by": "event", "cols": ["om", "charge"]}}, "inspect")
    printed = capsys.readouterr().out
    assert printed.startswith("pulses: 3 rows × 2 columns")
    assert "float64[3 × 2]" in printed
