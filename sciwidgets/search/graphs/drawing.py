"""Graphs as SVG. Text takes the page's colour, so one picture suits a light and a dark theme."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from html import escape
from typing import Any

import pandas as pd

Point = tuple[float, float]

_WIDTH, _LINE, _TOP = 720, 22, 48
_MOST_PAPERS, _MOST_VALUES = 40, 60
_GREY = "#8c8c8c"
# Colour and dashes both, for readers who cannot tell the colours apart.
_STYLES = {
    "citation": ("#e69f00", "none"),
    "co-citation": ("#cc79a7", "8 3"),
    "coupling": ("#009e73", "8 3 2 3"),
    "metadata": (_GREY, "2 3"),
    "similarity": ("#3d9bd9", "4 3"),
    "agrees": ("#009e73", "none"),
    "conflicts": ("#e5541b", "4 3"),
}


def draw_papers(nodes: pd.DataFrame, edges: pd.DataFrame) -> str:
    """The paper in the middle, and its neighbours down both sides, closest first."""
    centre, *others = nodes.head(_MOST_PAPERS + 1).to_dict("records")
    rows = max(math.ceil(len(others) / 2), 1)
    places: dict[Any, Point] = {centre["id"]: (_WIDTH / 2, _TOP + _LINE * rows)}
    shapes = [
        _node(centre, places[centre["id"]], radius=9),
        _text((_WIDTH / 2, 36), centre["title"] or centre["id"], 100, "middle", bold=True),
    ]
    for number, node in enumerate(others):
        side, row = (1 if number % 2 else -1), number // 2
        reach = 70 + 50 * math.sin(math.pi * (row + 0.5) / rows)
        x, y = places[node["id"]] = (_WIDTH / 2 + side * reach, _TOP + _LINE * (2 * row + 1))
        label = _text((x + side * 11, y), node["title"] or node["id"], 37, "start" if side > 0 else "end")
        shapes.append(_node(node, (x, y), label))

    drawn = _between(edges, places)
    total = Counter(frozenset((edge["source"], edge["target"])) for edge in drawn)
    seen: Counter[frozenset[str]] = Counter()
    lines = []
    for edge in drawn:
        ends = frozenset((edge["source"], edge["target"]))
        start, end = places[edge["source"]], places[edge["target"]]
        # Several links between two papers fan out.
        bend = 14 * (seen[ends] - (total[ends] - 1) / 2) * (1 if start < end else -1)
        seen[ends] += 1
        lines.append(_curve(edge, start, end, bend))
    note = "" if others else "No other paper is linked to this one."
    if hidden := len(nodes) - len(places):
        note = f"{hidden} more papers are in .nodes."
    return _picture("Linked papers", _TOP + 2 * _LINE * rows, lines + shapes, drawn, note)


def draw_evidence(nodes: pd.DataFrame, edges: pd.DataFrame) -> str:
    """Objects, values and papers in three columns, objects with a conflict first."""
    values = nodes[nodes["kind"] == "value"]
    disputed = values["object"].isin(values.loc[values["status"] == "conflicts", "object"])
    shown = pd.concat([values[disputed], values[~disputed]]).head(_MOST_VALUES).to_dict("records")
    height = _TOP + _LINE * len(shown)
    places = {node["id"]: (190.0, float(_TOP + _LINE * row)) for row, node in enumerate(shown)}
    links = edges[edges["target"].isin(places) & edges["kind"].isin(["has", "reports"])]
    by_id = {node["id"]: node for node in nodes[nodes["id"].isin(links["source"])].to_dict("records")}
    shapes = []
    for node in shown:
        x, y = places[node["id"]]
        label = node["label"] + (f" ({node['status']})" if node["status"] not in ("alone", *_STYLES) else "")
        colour = _STYLES.get(node["status"], (_GREY,))[0]
        shapes.append(_node(node, (x, y), _text((x + 10, y), label, 36), colour=colour))
    for kind, x in (("has", 120.0), ("reports", 490.0)):
        sources = links[links["kind"] == kind].groupby("source", sort=False)["target"]
        for row, (source, targets) in enumerate(sources):
            level = sum(places[target][1] for target in targets) / len(targets)
            y = level if kind == "has" else _TOP + _LINE * ((row + 0.5) * len(shown) / len(sources) - 0.5)
            node = by_id[source]
            label = (
                _text((x - 10, y), node["label"], 17, "end")
                if kind == "has"
                else _text((x + 10, y), node["label"], 34)
            )
            places[source] = (x, y)
            shapes.append(_node(node, (x, y), label))
    drawn = _between(edges, places)
    lines = []
    for edge in drawn:
        start, end = places[edge["source"]], places[edge["target"]]
        end = (420, end[1]) if edge["kind"] == "reports" else end
        lines.append(_curve(edge, start, end, min(abs(end[1] - start[1]), 70) * (edge["kind"] in _STYLES)))
    note = "" if shown else "No values have been extracted."
    if hidden := len(values) - len(shown):
        note = f"{hidden} more values are in .nodes."
    return _picture("Objects, values and papers", height, lines + shapes, drawn, note)


def _between(edges: pd.DataFrame, places: dict[Any, Point]) -> list[Any]:
    return edges[edges["source"].isin(places) & edges["target"].isin(places)].to_dict("records")


def _picture(name: str, height: float, shapes: Iterable[str], edges: list[Any], note: str) -> str:
    legend = []
    for number, kind in enumerate(kind for kind in _STYLES if any(edge["kind"] == kind for edge in edges)):
        x = 10 + 130 * number
        legend += [
            _curve({"kind": kind, "detail": kind}, (x, 12), (x + 30, 12), 0),
            _text((x + 36, 12), kind, 20),
        ]
    height += _LINE * bool(note)
    footer = _text((_WIDTH / 2, height - 12), note, 80, "middle") if note else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="group" aria-label="{name}" width="{_WIDTH}"'
        f' viewBox="0 0 {_WIDTH} {height}" style="max-width:100%;height:auto" fill="currentColor"'
        ' font-family="system-ui,sans-serif" font-size="12" class="mathjax_ignore tex2jax_ignore">'
        f"{''.join([*legend, *shapes, footer])}</svg>"
    )


def _curve(edge: Any, start: Point, end: Point, bend: float) -> str:
    colour, dashes = _STYLES.get(edge["kind"], (f"{_GREY}80", "none"))
    (x1, y1), (x2, y2) = start, end
    angle = math.atan2(y2 - y1, x2 - x1)
    x, y = (x1 + x2) / 2 - bend * math.sin(angle), (y1 + y2) / 2 + bend * math.cos(angle)
    line = (
        f'<path d="M{x1:.0f} {y1:.0f}Q{x:.0f} {y:.0f} {x2:.0f} {y2:.0f}" fill="none" stroke="{colour}"'
        f' stroke-width="{2 if edge["kind"] in _STYLES else 1}" stroke-dasharray="{dashes}">'
        f"<title>{_plain(edge['detail'])}</title></path>"
    )
    if edge["kind"] != "citation":
        return line
    middle = f"translate({(x1 + x2) / 4 + x / 2:.0f} {(y1 + y2) / 4 + y / 2:.0f})"
    turn = f"rotate({math.degrees(angle):.0f})"
    return f'{line}<path d="M6 0L-5 5V-5Z" fill="{colour}" transform="{middle} {turn}"/>'


def _node(node: Any, place: Point, label: str = "", *, radius: int = 5, colour: str = "currentColor") -> str:
    tip = next(
        text for text in map(node.get, ("evidence", "title", "label", "id")) if isinstance(text, str) and text
    )
    paper = f' data-paper="{_plain(node["record_id"])}"' if isinstance(node["record_id"], str) else ""
    circle = f'<circle cx="{place[0]:.0f}" cy="{place[1]:.0f}" r="{radius}" fill="{colour}"/>'
    return f"<g{paper}><title>{_plain(tip)}</title>{circle}{label}</g>"


def _text(place: Point, text: str, room: int, anchor: str = "start", *, bold: bool = False) -> str:
    shown = text if len(text) <= room else f"{text[: room - 1]}…"
    weight = ' font-weight="600"' * bold
    x, y = place
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" text-anchor="{anchor}"{weight}>{_plain(shown)}</text>'


def _plain(text: str) -> str:
    return escape(text.encode(errors="replace").decode())
