"""Steps run one after another."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

import pandas as pd

from sciwidgets.errors import ConfigError


class Step(Protocol):
    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return a new frame, and leave `frame` as it is."""


class ProcessorChain:
    """Feeds each step the frame that the one before returned."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.steps = list(steps)
        for step in self.steps:
            if isinstance(step, type) or not hasattr(step, "process"):
                raise ConfigError(f"{step!r} is not a step. Pass an instance with a process(frame) method.")

    def process(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame = frame.copy(deep=False)
        for step in self.steps:
            frame = step.process(frame)
        return frame
