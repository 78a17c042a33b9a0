"""The progress widget: the Python half of widget.js."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from sciwidgets.notebook.progress import progress
from sciwidgets.notebook.summary import summary_text
from sciwidgets.runs.progress import progress_line

if TYPE_CHECKING:
    from sciwidgets.runs.run import Run


class ProgressWidget(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("widget.css").read_text(encoding="utf-8")
    _progress = traitlets.Dict().tag(sync=True)
    _summary = traitlets.Unicode().tag(sync=True)

    def __init__(self, name: str, run: Run) -> None:
        self._name = name
        self._run = run
        super().__init__(_progress=progress(name, run))
        self._views = 0
        self.on_msg(self._on_message)

    def __repr__(self) -> str:
        """What a front end with no widgets shows."""
        return f"{self._name}: {progress_line(self._run.metrics)}"

    @property
    def is_shown(self) -> bool:
        return self._views > 0

    def refresh(self) -> None:
        self._progress = progress(self._name, self._run)

    def retire(self) -> None:
        """Close once no page shows the widget.

        A page that was reloaded during the run no longer hears that the summary replaces the widget.
        There the widget stays, and shows the summary itself.
        """
        self._summary = summary_text(self._name, self._run)
        self._close_if_unused()

    def _on_message(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if message["event"] == "cancel":
            self._run.cancel()
        else:
            self._views += 1 if message["event"] == "shown" else -1
            self._close_if_unused()

    def _close_if_unused(self) -> None:
        if self._summary and not self._views:
            self.layout.close()
            self.close()
