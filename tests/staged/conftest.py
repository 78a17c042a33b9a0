import numpy as np
import pandas as pd
import pytest

from sciwidgets.processors import Envelope, ProcessorChain


@pytest.fixture
def pulses():
    """Simulated pulses of the events 7, 3 and 5, not in order."""
    return pd.DataFrame(
        {
            "event": [7, 3, 7, 3, 7, 5],
            "string": [1, 1, 2, 2, 1, 2],
            "om": [1, 2, 1, 2, 2, 1],
            "charge": [1.0, 2.0, 3.0, 4.0, 5.0, np.nan],
        },
        index=[4, 4, 9, 1, 0, 2],
    )


@pytest.fixture
def events():
    return pd.DataFrame({"event": [3, 5, 7], "energy": [30.0, 50.0, 70.0], "kind": ["mu", "e", "mu"]})


@pytest.fixture
def geometry():
    return pd.DataFrame(
        {"string": [1, 1, 2, 2], "om": [1, 2, 1, 2], "x": [0, 0, 4, 4], "y": 0.0, "z": [0, -3, 0, -3]}
    )


@pytest.fixture
def envelope(pulses, events, geometry):
    return Envelope(raw={"pulses": pulses, "events": events, "geometry": geometry})


@pytest.fixture
def run(envelope):
    """Runs steps, each written as {name: kwargs}, on the envelope with its pulses selected."""
    return lambda *steps: ProcessorChain.from_config([{"select": {"key": "pulses"}}, *steps]).process(
        envelope
    )
