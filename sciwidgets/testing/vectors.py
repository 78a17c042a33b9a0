"""The contract of a vector store."""

from __future__ import annotations

from pathlib import Path

from sciwidgets.errors import ConfigError
from sciwidgets.search.protocols import EmbeddedPaper, VectorStore
from sciwidgets.testing.contract import Contract, expect

_MODEL = "model"
_EAST = [1.0, 0.0, 0.0]
# "long" wins by dot product, and "near" by cosine.
_PAPERS = [
    EmbeddedPaper("long", ["long"], [[30.0, 40.0, 0.0]], 1),
    EmbeddedPaper("near", ["across", "near"], [[0.0, 0.0, 1.0], [0.4, 0.3, 0.0]], 2),
    EmbeddedPaper("2401.00010", ["opposite"], [[-1.0, 0.0, 0.0]], 3),
]


class VectorStoreContract(Contract):
    def make(self, folder: Path) -> VectorStore:
        """A new, empty store."""
        raise NotImplementedError

    def test_starts_empty(self, tmp_path: Path) -> None:
        store = self.make(tmp_path)
        expect((store.model, store.versions(), store.get("near")), (None, {}, None), "An empty store")

    def test_ranks_chunks_by_cosine(self, tmp_path: Path) -> None:
        hits = self._filled(tmp_path).nearest(_MODEL, [2.0, 0.0, 0.0], 3)
        found = [(hit.record_id, hit.text, round(hit.score, 2)) for hit in hits]
        wanted = [("near", "near", 0.8), ("long", "long", 0.6), ("near", "across", 0.0)]
        expect(found, wanted, "The nearest chunks")

    def test_filters_before_the_cut(self, tmp_path: Path) -> None:
        store = self._filled(tmp_path)
        expect(_texts(store, 1, {"2401.00010"}), ["opposite"], "`among` applies before `limit`")
        expect(_texts(store, 1, set()), [], "An empty `among` matches nothing")

    def test_a_paper_added_again_is_replaced(self, tmp_path: Path) -> None:
        store = self._filled(tmp_path)
        _texts(store)
        store.add(_MODEL, [EmbeddedPaper("near", ["new"], [_EAST], 4)])
        expect(_texts(store), ["new", "long", "opposite"], "The old chunks are gone")
        expect(store.versions(), {"long": 1, "near": 4, "2401.00010": 3}, "The versions")

    def test_a_removed_paper_is_never_found(self, tmp_path: Path) -> None:
        store = self._filled(tmp_path)
        _texts(store)
        store.remove(["near", "unknown"])
        expect((_texts(store), store.get("near")), (["long", "opposite"], None), "After remove")

    def test_refuses_another_model_or_width(self, tmp_path: Path) -> None:
        store = self._filled(tmp_path)
        for model, vector in (("another model", _EAST), (_MODEL, [1.0, 0.0])):
            try:
                store.add(model, [EmbeddedPaper("near", ["new"], [vector])])
            except ConfigError:
                continue
            raise AssertionError(f"{len(vector)} numbers from {model!r} were not refused with ConfigError")
        expect(_texts(store, 1), ["near"], "A refusal changes nothing")

    def test_clear_makes_room_for_another_model(self, tmp_path: Path) -> None:
        store = self._filled(tmp_path)
        store.clear()
        store.add("another model", [EmbeddedPaper("new", ["new"], [[1.0, 0.0]])])
        expect((store.model, list(store.versions())), ("another model", ["new"]), "After clear")

    def _filled(self, folder: Path) -> VectorStore:
        store = self.make(folder)
        store.add(_MODEL, _PAPERS)
        return store


def _texts(store: VectorStore, limit: int = 10, among: set[str] | None = None) -> list[str]:
    return [hit.text for hit in store.nearest(_MODEL, _EAST, limit, among)]
