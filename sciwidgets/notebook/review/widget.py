"""The review widget: the Python half of review.js. The page holds one screen; the kernel holds the rest."""

from __future__ import annotations

import json
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle

from sciwidgets.errors import ConfigError, SciwidgetsError
from sciwidgets.notebook.review.desk import Desk
from sciwidgets.notebook.review.screen import Pages, screen, verdicts
from sciwidgets.review.audit import Audit
from sciwidgets.review.page_image import page_image
from sciwidgets.review.readings import bare_claim, typed_claim, written
from sciwidgets.review.selection import row_to_fill
from sciwidgets.review.session import Review
from sciwidgets.workspace import Shelf

_HERE = Path(__file__).parent
_PAPERS_SUGGESTED = 500

Message = dict[str, Any]


class ReviewWidget(anywidget.AnyWidget):
    # A widget is one module, so its parts are joined here.
    _esm = "\n".join((_HERE / name).read_text(encoding="utf-8") for name in ("parts.js", "review.js"))
    _css = (_HERE / "review.css").read_text(encoding="utf-8")
    # As ASCII JSON: the kernel's own encoder refuses a lone surrogate.
    _screen = traitlets.Unicode().tag(sync=True)

    def __init__(self, review: Review, audit: Audit | None = None) -> None:
        super().__init__()
        self._review, self._desk = review, Desk(review, audit)
        self._stamp = self._views = 0
        self._pages: Pages = {}
        self._displays: list[tuple[DisplayHandle, DisplayHandle]] = []
        self._summarized = ""
        self._painter = ThreadPoolExecutor(2, "sciwidgets-page")
        self._draw()
        self.on_msg(self._on_message)

    def __repr__(self) -> str:
        desk = self._desk
        counts = ", ".join(f"{count:,} {verdict}" for verdict, count in sorted(verdicts(desk).items()))
        left = f"Doubtful values to check: {desk.left():,}."
        return f"Review: {counts or 'nothing decided yet'}. {desk.audit or left}"

    def _ipython_display_(self) -> None:
        """The widget, and under it a line that a saved notebook keeps."""
        widget, summary = DisplayHandle(), DisplayHandle()
        bundle, _ = self._repr_mimebundle_() or ({}, {})
        plain = "The review widget needs Jupyter and a running kernel. .queue() lists the doubtful values."
        widget.display(bundle | {"text/plain": plain}, raw=True)
        summary.display(self._summary(), raw=True)
        self._displays.append((widget, summary))

    def _summary(self) -> dict[str, str]:
        self._summarized = repr(self)
        return {"text/plain": self._summarized, "text/html": f"<small>{escape(self._summarized)}</small>"}

    def _draw(self, said: str = "", *, error: bool = False) -> None:
        pages: Pages = {}
        self._stamp += 1
        shown = screen(self._desk, pages) | {"stamp": self._stamp, "said": said, "error": error}
        self._pages, self._screen = pages, json.dumps(shown)
        if self._views and repr(self) != self._summarized:
            for _, summary in self._displays:
                summary.update(self._summary(), raw=True)

    def _on_decision_elsewhere(self) -> None:
        self._desk.refresh()
        self._draw()

    def _on_message(self, _widget: object, message: Message, _buffers: object) -> None:
        with self._review.lock:
            if answer := getattr(self, f"_answer_{message['do']}", None):
                answer(message)
                return
            self._review.listeners.discard(self._on_decision_elsewhere)
            try:
                self._draw(getattr(self, f"_do_{message['do']}")(message) or "")
            except SciwidgetsError as error:
                self._desk.refresh()
                self._draw(str(error), error=True)
            finally:
                if self._views:
                    self._review.listeners.add(self._on_decision_elsewhere)

    def _do_shown(self, _: Message) -> None:
        self._views += 1
        self._desk.refresh()

    def _do_hidden(self, _: Message) -> None:
        self._views -= 1

    def _do_show(self, message: Message) -> None:
        self._desk.refresh()
        self._desk.show(message["view"], message["search"])

    def _do_select(self, message: Message) -> None:
        self._desk.select(tuple(message["spot"]))

    def _do_move(self, message: Message) -> None:
        self._desk.move(message["down"], message["right"])

    def _do_skip(self, _: Message) -> None:
        self._desk.advance()

    def _do_decide(self, message: Message) -> str:
        desk, verdict, typed = self._desk, message["verdict"], message.get("text")
        row, value = desk.row, desk.value
        # A key pressed ahead of the screen must not decide a value that nobody has seen.
        if message["stamp"] != self._stamp:
            raise ConfigError("Not saved: the screen changed first. Look at the value, and decide again.")
        if not (row and desk.cursor) or not (value or typed is not None):
            return ""
        field = desk.cursor[2]
        if value:
            self._review.decide([value], verdict, typed, message["note"])
        else:
            self._review.add(row, self._review.field(field), typed, message["note"])
        desk.refresh()
        done = desk.value.verdict if desk.value and desk.value.verdict else verdict
        if value:
            desk.advance()
        return f"{done.capitalize()} the {field or 'row'} of {row.label or row.record_id}."

    def _do_add(self, message: Message) -> str:
        field = self._review.field(message["field"])
        row = row_to_fill(self._review, message["label"], field.name, message["paper"], message["context"])
        self._review.add(row, field, message["text"], message["note"])
        self._desk.refresh()
        self._select_decided(row.record_id)
        return f"Added the {field.name} of {row.label or row.record_id}."

    def _do_undo(self, _: Message) -> str:
        desk = self._desk
        desk.refresh()
        undone = self._review.undo()
        desk.refresh()
        if not undone:
            return "Nothing to undo."
        first = undone[0]
        claim = first.anchor.claim
        if first.anchor.origin != "added" and (
            value := desk.sheets[first.record_id].anchors.find(first.anchor)
        ):
            desk.select(value.spot)
        more = f", and {len(undone) - 1:,} more" if len(undone) > 1 else ""
        return f"Undone: {first.verdict} the {claim.field} of {claim.label or first.record_id}{more}."

    def _select_decided(self, record_id: str) -> None:
        sheet = self._desk.sheets[record_id]
        for value in (value for row in sheet.rows for value in row.values):
            if value.decision == sheet.log[-1][1]:
                self._desk.select(value.spot)

    def _answer_preview(self, message: Message) -> None:
        """How the typed text will be read, before it is saved."""
        value = None if message["adding"] else self._desk.value
        try:
            field = self._review.field(message["field"])
            claim = typed_claim(
                field, message["text"], value.claim if value else bare_claim(field.name, "", "")
            )
            answer = {"reading": written(claim, unit=True), "error": False}
        except SciwidgetsError as error:
            answer = {"reading": str(error), "error": True}
        self.send({"is": "preview", "text": message["text"], **answer})

    def _answer_papers(self, _: Message) -> None:
        # A paper that gave nothing is where a value is most likely missed.
        papers = sorted(self._desk.sheets, key=lambda key: bool(self._desk.sheets[key].rows))
        self.send({"is": "papers", "papers": json.dumps(papers[:_PAPERS_SUGGESTED])})

    def _answer_page(self, message: Message) -> None:
        self._painter.submit(self._paint, message["page"])

    def _paint(self, key: str) -> None:
        # By now the user may have moved on.
        record_id, claim = self._pages.get(key, ("", None))
        if claim is None or (paper := self._review.paper(record_id)) is None:
            self.send({"is": "page", "key": key, "skipped": True})
            return
        try:
            page = page_image(Shelf(self._review.store).pdf(record_id), paper, claim)
        except SciwidgetsError as error:
            self.send({"is": "page", "key": key, "error": str(error)})
        else:
            image = page.pop("image")
            self.send({"is": "page", "key": key, **page}, [image])

    def _answer_close(self, _: Message) -> None:
        self._review.listeners.discard(self._on_decision_elsewhere)
        self._painter.shutdown(wait=False, cancel_futures=True)
        for widget, _summary in self._displays:
            widget.update({"text/plain": "", "text/html": ""}, raw=True)
        self.layout.close()
        self.close()
