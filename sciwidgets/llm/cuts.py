"""Noticing that a server cut a prompt to fit its window and answered anyway, as Ollama does.

The only sign is a low count of prompt tokens, and servers that count roughly, or report one constant,
show that sign too. So the first low count is checked against the count for a short sample of the prompt.
"""

from __future__ import annotations

import math

from sciwidgets.llm.meter import Reported
from sciwidgets.llm.tokens import estimate_tokens

# No window is so small that less than this is left of a prompt.
_FEWEST_TOKENS = 256
_CHARACTERS_A_TOKEN = 4
_LOW = 0.7
# A count that looks like a window's size needs to be less far below the estimate.
_LOW_AT_A_WINDOW = 0.8
_SAME_RATE = 0.03


class CutDetector:
    def __init__(self) -> None:
        self.calibrated = False
        # The server's count for the sample as a share of ours: by length, and by `estimate_tokens`.
        self._by_length = self._by_estimate = 1.0
        self._cut_to: set[int] = set()
        # Characters a token in the last whole prompt. A server that only counts characters keeps to it.
        self._last_rate: float = _CHARACTERS_A_TOKEN

    def looks_cut(self, text: str, reported: Reported) -> bool:
        if reported.prompt < _FEWEST_TOKENS:
            return False
        if reported.prompt in self._cut_to:
            return True
        # Some servers leave the tokens that they had cached out of the count.
        if reported.prompt + reported.cached < _LOW * self._by_length * len(text) / _CHARACTERS_A_TOKEN:
            return True
        rate = len(text) / reported.prompt
        if _is_window(reported.prompt) and not math.isclose(rate, self._last_rate, rel_tol=_SAME_RATE):
            # Estimates are too rough to show a slight cut, and a needless split loses no value.
            if self._by_estimate and _is_whole_window(reported.prompt):
                return True
            return reported.prompt < _LOW_AT_A_WINDOW * self._by_estimate * estimate_tokens(text)
        self._last_rate = rate
        return False

    def calibrate(self, sample: str, reported: Reported, suspect: Reported) -> None:
        # A server that counts a short sample as high as the whole prompt does not count at all.
        count = reported.prompt + reported.cached if reported.prompt < suspect.prompt else 0
        self._by_length = min(1.0, count * _CHARACTERS_A_TOKEN / len(sample))
        self._by_estimate = min(1.0, count / estimate_tokens(sample))
        self.calibrated = True

    def remember(self, reported: Reported) -> None:
        """Every cut prompt gets the same count, which gives away those that were only a little too long."""
        self._cut_to.add(reported.prompt)


def _is_window(count: int) -> bool:
    """Ollama keeps all or half of a window, give or take a few leading tokens: 4,095 or 2,050 of 4,096."""
    return any((count + 1) % step <= 5 for step in (256, 500))


def _is_whole_window(count: int) -> bool:
    """One whole prompt in 300 has such a count by chance."""
    return count % 1024 in (0, 1023) or count % 1000 == 0
