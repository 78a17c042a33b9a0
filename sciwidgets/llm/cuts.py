"""Noticing that a server cut a prompt to fit its window and answered anyway, as Ollama does.

The only sign is a low count of prompt tokens, and servers that count roughly, or report one constant,
show that sign too. So the first low count is checked against the count for a short sample of the prompt.
"""

from __future__ import annotations

from sciwidgets.llm.meter import Reported
from sciwidgets.llm.tokens import estimate_tokens

# No window is so small that less than this is left of a prompt.
_FEWEST_TOKENS = 256
_CHARACTERS_A_TOKEN = 4
_LOW = 0.7
# A count that looks like a window's size needs to be less far below the estimate.
_LOW_AT_A_WINDOW = 0.8


class CutDetector:
    def __init__(self) -> None:
        self.calibrated = False
        # The server's count for the sample as a share of ours: by length, and by `estimate_tokens`.
        self._by_length = self._by_estimate = 1.0
        self._cut_to: set[int] = set()

    def looks_cut(self, text: str, reported: Reported) -> bool:
        if reported.prompt < _FEWEST_TOKENS:
            return False
        if reported.prompt in self._cut_to:
            return True
        # Some servers leave the tokens that they had cached out of the count.
        if reported.prompt + reported.cached < _LOW * self._by_length * len(text) / _CHARACTERS_A_TOKEN:
            return True
        expected = self._by_estimate * estimate_tokens(text) if _is_window(reported.prompt) else 0
        return reported.prompt < _LOW_AT_A_WINDOW * expected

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
    """Windows are multiples of 512. Ollama keeps all or half of one, give or take a few leading tokens."""
    return (count + 1) % 256 <= 5
