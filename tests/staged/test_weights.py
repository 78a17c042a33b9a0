import sys

import numpy as np
import pandas as pd
import pytest
import simweights

from sciwidgets import ColumnError, ConfigError
from sciwidgets.processors import Envelope, ProcessorChain

POWER_LAW = {"name": "power_law", "norm": 1e-18, "index": 2.5, "pivot": 1e5}


def power_law(energy):
    return 1e-18 * (energy / 1e5) ** -2.5


def nugen(seed=0, top=6):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "Event": np.arange(20),
            "PrimaryNeutrinoType": [14] * 10 + [-14] * 10,
            "PrimaryNeutrinoEnergy": 10 ** rng.uniform(3, top, 20),
            "PrimaryNeutrinoZenith": rng.uniform(0, np.pi, 20),
            "TotalWeight": rng.uniform(size=20),
        }
    )
    settings = {"MinZenith": 0, "MaxZenith": np.pi, "MinEnergyLog": 3, "MaxEnergyLog": top}
    return {"I3MCWeightDict": table.assign(**settings, PowerLawIndex=2, NEvents=1000)}


def showers(seed=0, generated=1000, events="I3CorsikaWeight", info="I3PrimaryInjectorInfo"):
    rng = np.random.default_rng(seed)
    settings = {"n_events": [generated], "primary_type": 2212, "power_law_index": -2, "min_energy": 1e3}
    settings |= {"max_energy": 1e6, "min_zenith": 0, "max_zenith": 1.5, "sampling_radius": 500}
    primaries = {
        "type": 2212,
        "energy": 10 ** rng.uniform(3, 6, 9),
        "zenith": rng.uniform(size=9),
        "weight": 2,
    }
    return {
        info: pd.DataFrame(settings | {"cylinder_height": 1200, "cylinder_radius": 600}),
        events: pd.DataFrame(primaries),
    }


def weights(files, *before, **kwargs):
    chain = ProcessorChain.from_config([*before, {"simweights": kwargs}])
    return np.concatenate([item.frame["weight"] for item in chain.stream(map(Envelope, files))])


def agree(ours, theirs):
    assert (theirs > 0).all()
    np.testing.assert_allclose(ours, theirs, rtol=1e-12)


@pytest.mark.parametrize("flux", [POWER_LAW, power_law, POWER_LAW | {"index": -2.5}])
def test_one_dataset_may_be_cut_anywhere(flux):
    table = nugen()["I3MCWeightDict"]
    expected = simweights.NuGenWeighter(nugen(), nfiles=7).get_weights(power_law)
    parts = [{"I3MCWeightDict": rows} for rows in (table[:3], table[3:3], table[3:15], table[15:])]
    agree(weights(parts, flux=flux, weighter={"name": "NuGenWeighter", "kwargs": {"nfiles": 7}}), expected)
    agree(table.sci.simweights(flux, nfiles=7)["weight"], expected)


def test_different_datasets_are_added_up():
    files = [nugen(0, top=4), nugen(1), nugen(2)]
    expected = sum(simweights.NuGenWeighter(file, nfiles=2) for file in files).get_weights(power_law)
    agree(weights(files, flux=POWER_LAW, weighter="nugen", files_per_envelope=2), expected)
    with pytest.raises(ColumnError, match="generated with different settings"):
        weights(files, flux=POWER_LAW, weighter="nugen", nfiles=6)


@pytest.mark.parametrize(
    ("weighter", "tables"),
    [(simweights.CorsikaWeighter, ()), (simweights.IceTopWeighter, ("MCPrimary", "I3TopInjectorInfo"))],
)
def test_files_that_describe_themselves_are_added_up(weighter, tables):
    for counts, options in (((500, 2000), {}), ((500, 500), {"nfiles": 2})):
        files = [showers(seed, count, *tables) for seed, count in enumerate(counts)]
        expected = sum(map(weighter, files)).get_weights(simweights.GaisserH4a())
        agree(weights(files, flux="gaisser_h4a", weighter=weighter, **options), expected)


def test_genie_files_are_added_up():
    info = {
        "n_flux_events": [100],
        "primary_type": 14,
        "power_law_index": 2,
        "global_probability_scale": 1e-6,
    }
    info |= {"cylinder_radius": 500, "min_zenith": 0, "max_zenith": 3, "min_energy": 1, "max_energy": 100}
    events = pd.DataFrame({"neu": 14, "Ev": [2, 30], "pzv": 0.1, "wght": 1})
    files = [{"I3GenieInfo": pd.DataFrame(info), "I3GenieResult": events}] * 2
    agree(weights(files, flux=1, weighter="genie"), sum(map(simweights.GenieWeighter, files)).get_weights(1))


def test_weights_reach_another_frame_by_id():
    file = nugen() | {"graphs": pd.DataFrame({"Event": [12, 3]})}
    options = {"flux": 1, "weighter": "nugen", "nfiles": 1}
    select = {"select": {"key": "graphs"}}
    agree(weights([file], select, **options), simweights.NuGenWeighter(file, 1).get_weights(1)[[12, 3]])
    with pytest.raises(ColumnError, match="no event Event=99"):
        weights([file | {"graphs": pd.DataFrame({"Event": [99]})}], select, **options)
    with pytest.raises(ColumnError, match="give `by`"):
        weights([file | {"graphs": pd.DataFrame({"n": range(20)})}], select, **options)


def test_a_lone_nugen_table_may_have_any_name():
    files = [nugen(0, top=4), nugen(1)]
    renamed = [{"events": file["I3MCWeightDict"], "pulses": pd.DataFrame({"Event": [1]})} for file in files]
    expected = sum(simweights.NuGenWeighter(file, nfiles=1) for file in files).get_weights(1)
    select = {"select": {"key": "events"}}
    agree(weights(renamed, select, flux=1, weighter="nugen", files_per_envelope=1), expected)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"nfiles": None}, "Give `nfiles`"),
        ({"files_per_envelope": 1}, "not both"),
        ({"weighter": "nugne"}, "Did you mean 'nugen'"),
        ({"flux": "GaiserH4a"}, r"Did you mean 'GaisserH4a'\?$"),
        ({"flux": "GaisserH4a"}, "every neutrino the weight 0"),
        ({"flux": "powerlaw"}, "write a power law as"),
        ({"flux": POWER_LAW | {"pivto": 1}}, "Did you mean 'pivot'"),
        ({"flux": POWER_LAW | {"norm": -1}}, "above 0"),
        ({"flux": [1]}, "name of a model"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(ConfigError, match=message):
        ProcessorChain.from_config([{"simweights": {"flux": 1, "weighter": "nugen", "nfiles": 1} | changes}])


def test_unusable_tables_are_explained():
    table = nugen()["I3MCWeightDict"]
    with pytest.raises(ColumnError, match="'NEvents'"):
        table.drop(columns="NEvents").sci.simweights(1, nfiles=1)
    with pytest.raises(ColumnError, match="the same in every row"):
        table.assign(MaxEnergyLog=range(6, 26)).sci.simweights(1, nfiles=1)
    with pytest.raises(ColumnError, match="needs the frame MCPrimary"):
        table.sci.simweights(1, "icetop")
    with pytest.raises(ColumnError, match="no frame I3PrimaryInjectorInfo"):
        weights([showers(info="other")], flux=1, weighter="corsika")


def test_the_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "simweights", None)
    with pytest.raises(ConfigError, match=r'pip install "\.\[weights\]"'):
        pd.DataFrame().sci.simweights(1, nfiles=1)
