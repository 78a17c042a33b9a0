"""The papers around one paper."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from sciwidgets.errors import ConfigError
from sciwidgets.net.checks import check_count
from sciwidgets.search.frames import frame
from sciwidgets.search.graphs.citations import Citations
from sciwidgets.search.graphs.drawing import draw_papers
from sciwidgets.search.graphs.model import EDGE_COLUMNS, Graph
from sciwidgets.search.graphs.similarity import similar_papers
from sciwidgets.search.indexes import Indexes
from sciwidgets.search.metadata import CITES
from sciwidgets.search.protocols import Document

KINDS = ("citation", "co-citation", "coupling", "metadata", "similarity")
_KIND_NAMES = {
    "cites": "citation",
    "cocitation": "co-citation",
    "bibliographic-coupling": "coupling",
    "similar": "similarity",
}
# How much one shared value says. A venue alone links thousands of strangers.
_SHARED = {"author": 1.0, "keywords": 0.5, "keyword": 0.5, "categories": 0.25, "venue": 0.25}
_NODE_COLUMNS = {"id": "str", "record_id": "str", "title": "str", "year": "Int64", "steps": "int64"}


class _Edge(NamedTuple):
    source: str
    target: str
    kind: str
    weight: float
    detail: str


def paper_graph(
    indexes: Indexes, record_id: str, kinds: str | Iterable[str] | None, limit: int, depth: int
) -> Graph:
    check_count("limit", limit)
    check_count("depth", depth)
    chosen = _kinds(kinds)
    if not isinstance(record_id, str) or indexes.text().get(record_id) is None:
        close = get_close_matches(str(record_id), indexes.text().versions(), 1)
        advice = f"Did you mean {close[0]!r}?" if close else "Take a record_id from search()."
        raise ConfigError(f"The workspace lists no paper {record_id!r}. {advice}")
    steps = {record_id: 0}
    edges: dict[object, _Edge] = {}
    for step in range(1, depth + 1):
        for paper in [paper for paper, distance in steps.items() if distance == step - 1]:
            for other, links in _closest(indexes, paper, chosen, limit):
                steps.setdefault(other, step)
                for link in links:
                    ends = link[:2] if link.kind == "citation" else frozenset(link[:2])
                    edges.setdefault((ends, link.kind), link)
    papers = (indexes.text().get(paper) or Document(paper) for paper in steps)
    nodes = [
        (
            each.record_id,
            each.record_id,
            each.title,
            int(each.year) if each.year else None,
            steps[each.record_id],
        )
        for each in papers
    ]
    return Graph(frame(nodes, _NODE_COLUMNS), frame(list(edges.values()), EDGE_COLUMNS), _draw=draw_papers)


def _closest(indexes: Indexes, paper: str, kinds: set[str], limit: int) -> list[tuple[str, list[_Edge]]]:
    links: dict[str, list[_Edge]] = defaultdict(list)
    for edge in _edges(indexes, paper, kinds, limit):
        links[edge.target if edge.source == paper else edge.source].append(edge)

    def closeness(other: str) -> float:
        # Each kind counts for less than a citation, however many references two papers share.
        return sum(1 if edge.kind == "citation" else edge.weight / (edge.weight + 1) for edge in links[other])

    return [(other, links[other]) for other in sorted(sorted(links), key=closeness, reverse=True)[:limit]]


def _edges(indexes: Indexes, paper: str, kinds: set[str], limit: int) -> Iterator[_Edge]:
    metadata, citations = indexes.metadata(), Citations(indexes)
    cited, citing = citations.cited_by(paper), citations.citing(paper)
    if "citation" in kinds:
        for other in cited:
            yield _Edge(paper, other, "citation", 1, "cites")
        for other in citing:
            yield _Edge(other, paper, "citation", 1, "cites")
    if "co-citation" in kinds:
        together = Counter(other for citer in citing for other in citations.cited_by(citer))
        for other, count in together.items():
            if other != paper:
                yield _Edge(
                    paper, other, "co-citation", count, f"cited together by {_counted(count, 'paper')}"
                )
    if "coupling" in kinds:
        # A stored work is also known by its title, and by whichever of its ids each paper gives.
        common = Counter(other for work in cited for other in citations.citing(work) if other != paper)
        for other, references in metadata.sharing(paper, CITES, CITES).items():
            # One work may be listed under a DOI and a PubMed id, so only the commonest scheme is counted.
            common[other] = max(common[other], *Counter(map(_scheme, references)).values())
        for other, count in common.items():
            yield _Edge(paper, other, "coupling", count, f"{_counted(count, 'reference')} in common")
    if "metadata" in kinds:
        shared: dict[str, dict[str, list[object]]] = defaultdict(dict)
        for name in _SHARED:
            for other, values in metadata.sharing(paper, name, name).items():
                shared[other][name] = values
        for other, by_name in shared.items():
            weight = sum(_SHARED[name] * len(values) for name, values in by_name.items())
            detail = "; ".join(f"{name}: {', '.join(map(str, values))}" for name, values in by_name.items())
            yield _Edge(paper, other, "metadata", weight, detail)
    if "similarity" in kinds:
        for hit in similar_papers(indexes, paper, limit):
            yield _Edge(
                paper, hit.record_id, "similarity", hit.score, f"similar {hit.text} ({hit.score:.2f})"
            )


def _scheme(reference: str) -> str:
    return reference.partition(":")[0] if ":" in reference and not reference.startswith("10.") else ""


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _kinds(typed: str | Iterable[str] | None) -> set[str]:
    names = KINDS if typed is None else typed.split(",") if isinstance(typed, str) else typed
    spelled = ("-".join(str(name).lower().replace("_", " ").split()) for name in names)
    kinds = {_KIND_NAMES.get(name, name) for name in spelled}
    if unknown := sorted(kinds - set(KINDS)):
        raise ConfigError(f"There is no kind of link {unknown[0]!r}. The kinds are {', '.join(KINDS)}.")
    return kinds
