"""The Python half of widget.js. The page sets the question, and this side the answer."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from sciwidgets.errors import SciwidgetsError
from sciwidgets.net.checks import check_count
from sciwidgets.search.frames import hits_frame
from sciwidgets.search.protocols import Document, Hit
from sciwidgets.search.snippets import pieces

if TYPE_CHECKING:
    import pandas as pd

    from sciwidgets.search import Workspace
    from sciwidgets.search.finder import Filters

_FACET_VALUES = 8


class ExploreWidget(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("widget.css").read_text(encoding="utf-8")
    query = traitlets.Unicode().tag(sync=True)
    mode = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int().tag(sync=True)
    selected_ids = traitlets.List(traitlets.Unicode()).tag(sync=True)
    # The ticked values of each facet.
    _ticked = traitlets.Dict().tag(sync=True)
    # The paper whose graph is shown, and which graph.
    _focus = traitlets.Dict().tag(sync=True)
    _answer = traitlets.Dict().tag(sync=True)
    _graph = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        workspace: Workspace,
        query: str | None = None,
        limit: int = 20,
        filters: Filters = None,
        mode: str | None = None,
    ) -> None:
        check_count("limit", limit)
        # Before the widget exists, so that a mistake in the arguments leaves none behind.
        hits = workspace.finder.search(query, limit + 1, filters, mode)
        super().__init__(query=query or "", mode=workspace.finder.mode_name(mode) or "", limit=int(limit))
        self.workspace = workspace
        self._filters = filters
        self._show(hits)
        self.observe(self._search, ["query", "mode", "limit", "_ticked"])
        self.observe(self._draw, "_focus")

    @property
    def results(self) -> pd.DataFrame:
        """The papers listed now."""
        return hits_frame(self._hits, self.workspace.path)

    @property
    def selected(self) -> pd.DataFrame:
        """The papers ticked, in any search so far."""
        hits = [Hit(record_id, 0, title=self._paper(record_id).title) for record_id in self.selected_ids]
        return hits_frame(hits, self.workspace.path)[["record_id", "title"]]

    def __repr__(self) -> str:
        """What a front end with no widgets shows."""
        lines = (f"{hit.record_id}: {hit.title}" for hit in self._hits)
        return "\n".join([self._answer["status"], *lines])

    def _paper(self, record_id: str) -> Document:
        return self.workspace.finder.indexes.text().get(record_id) or Document(record_id)

    def _narrowed(self, but: str = "") -> dict[str, Any]:
        """The filters given at the start, as ids, so that a ticked facet narrows them and replaces none."""
        fixed = self.workspace.finder.matches(None, self._filters)
        ticked = {name: values for name, values in self._ticked.items() if values and name != but}
        return ticked if fixed is None else ticked | {"record_id": fixed}

    def _search(self, _change: object) -> None:
        try:
            self._show(self.workspace.finder.search(self.query, self.limit + 1, self._narrowed(), self.mode))
        except SciwidgetsError as error:
            self._hits: list[Hit] = []
            failure = {"status": str(error), "failed": True, "hits": [], "more": False, "query": self.query}
            self._answer = self._answer | failure

    def _show(self, hits: list[Hit]) -> None:
        finder = self.workspace.finder
        self._hits = hits[: self.limit]
        matches = finder.matches(self.query, self._narrowed(), self.mode)
        total = len(finder.indexes.text().versions()) if matches is None else len(matches)
        by_meaning = [
            hit.record_id for hit in self._hits if matches is not None and hit.record_id not in matches
        ]
        status = f"{total:,} {'paper' if total == 1 else 'papers'}"
        if self.query.strip():
            status += " matches" if total == 1 else " match"
        if by_meaning:
            status += f" the words; {len(by_meaning)} more found by meaning"
        retracted = finder.indexes.metadata().matching("retracted", True)
        self._answer = {
            "query": self.query,
            "status": status,
            "hits": [self._described(hit) | {"retracted": hit.record_id in retracted} for hit in self._hits],
            "more": len(hits) > self.limit,
            "facets": self._facets(matches, by_meaning),
            "embedded": finder.indexes.embedded,
        }

    def _described(self, hit: Hit) -> dict[str, Any]:
        paper = self._paper(hit.record_id)
        first, _, others = paper.author.partition("; ")
        byline = (first + " et al." * bool(others), paper.year, paper.venue, hit.record_id)
        return {
            "id": hit.record_id,
            "title": hit.title or hit.record_id,
            "byline": " · ".join(filter(None, byline)),
            "snippet": pieces(hit.text, hit.marks),
        }

    def _facets(self, matches: set[str] | None, by_meaning: list[str]) -> dict[str, list[tuple[Any, int]]]:
        finder = self.workspace.finder

        def counted(found: set[str] | None, names: list[str] | None) -> dict[str, dict[Any, int]]:
            counts: dict[str, dict[Any, int]] = {}
            among = None if found is None else found | set(by_meaning)
            for name, value, count in finder.facets(among, names, _FACET_VALUES):
                counts.setdefault(name, {})[value] = count
            return counts

        facets = counted(matches, None)
        for name, values in self._ticked.items():
            if values:
                # Without its own filter, so that a second value can be ticked.
                widened = counted(finder.matches(self.query, self._narrowed(but=name), self.mode), [name])
                counts = widened.get(name, {})
                facets[name] = counts | {
                    value: facets.get(name, {}).get(value, 0) for value in values if value not in counts
                }
        return {name: list(counts.items()) for name, counts in facets.items()}

    def _draw(self, _change: object) -> None:
        if not self._focus:
            self._graph = {}
            return
        record_id = self._focus["id"]
        shown = {"id": record_id, "title": self._paper(record_id).title or record_id}
        try:
            if self._focus["kind"] == "evidence":
                graph = self.workspace.evidence_graph(record_id=record_id)
            else:
                graph = self.workspace.graph(record_id)
            self._graph = shown | {"svg": graph.svg()}
        except SciwidgetsError as error:
            self._graph = shown | {"error": str(error)}
