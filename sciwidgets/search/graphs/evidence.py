"""Objects, their values and the papers that give them, and where those agree."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from sciwidgets.errors import ConfigError
from sciwidgets.processors import DeduplicationStep
from sciwidgets.processors.columns import CONFLICTS
from sciwidgets.processors.labels import object_codes
from sciwidgets.processors.names import default_keys
from sciwidgets.search.frames import frame
from sciwidgets.search.graphs.drawing import draw_evidence
from sciwidgets.search.graphs.model import EDGE_COLUMNS, Graph
from sciwidgets.workspace import Store
from sciwidgets.workspace.reviews import DecisionLog

MAX_PAIRS = 1_000_000
_COMPARED = ["object", "field", "unit"]
_NODE_COLUMNS = {
    **dict.fromkeys(("id", "kind", "label", "status", "record_id", "object", "field", "unit"), "str"),
    **dict.fromkeys(("value", "lo", "hi"), "float64"),
    "evidence": "str",
}


def evidence_graph(store: Store, label: str | None, field: str | None, record_id: str | None) -> Graph:
    def title_of(paper_id: str) -> str:
        return paper.title if (paper := store.paper(paper_id)) else ""

    values = _chosen(_values(store.claims()), label, field, record_id)
    status = np.array([reason or "alone" for reason in _set_aside(values, store)], dtype=object)
    pairs = _pairs(values, status == "alone")
    for kind in ("agrees", "conflicts"):
        status[pairs.loc[pairs["kind"] == kind, ["one", "other"]].to_numpy(dtype=int).ravel()] = kind

    objects: dict[Any, tuple[Any, ...]] = {}
    nodes: list[tuple[Any, ...]] = []
    edges: list[tuple[Any, ...]] = []
    blank = (None,) * 7
    for number, row in enumerate(values.to_dict("records")):
        value, owner, paper = f"value:{number}", f"object:{row['object']}", row["record_id"]
        name = objects.setdefault(owner, (owner, "object", row["label"], None, None, *blank))[2]
        is_text = isinstance(row["value"], str)
        amounts = (None if is_text else row["value"], row["lo"], row["hi"])
        shown = f"{row['field']} {row['value'] if is_text else _amount(*amounts, row['unit'])}"
        described = (paper, name, row["field"], row["unit"], *amounts, row["evidence"])
        nodes.append((value, "value", shown, status[number], *described))
        edges += [(owner, value, "has", 1, row["field"]), (paper, value, "reports", 1, row["place"])]
    papers = [
        (paper, "paper", title_of(paper) or paper, None, paper, *blank)
        for paper in values["record_id"].unique()
    ]
    edges += [
        (f"value:{one}", f"value:{other}", kind, 1, f"{nodes[one][2]} and {nodes[other][2]}")
        for one, other, kind in pairs.itertuples(index=False)
    ]
    everything = [*objects.values(), *nodes, *papers]
    return Graph(frame(everything, _NODE_COLUMNS), frame(edges, EDGE_COLUMNS), _draw=draw_evidence)


def _values(claims: pd.DataFrame) -> pd.DataFrame:
    """A row a value, whichever jobs found it, with its object numbered as `dedupe` would merge them."""
    claims = claims[(claims["label"] != "") & (claims["value"] != claims["label"].astype(object))]
    claims = claims.drop_duplicates(["record_id", "label", "field", "unit", "start"]).reset_index(drop=True)
    objects = object_codes(claims["label"], claims["record_id"])
    return claims.assign(object=objects, key=default_keys(claims["label"])).sort_values(
        _COMPARED, kind="stable"
    )


def _set_aside(values: pd.DataFrame, store: Store) -> list[str]:
    """For each value, why it confirms and contradicts nothing, or an empty text."""
    log = DecisionLog(store)
    records = filter(None, map(store.record, values["record_id"].unique()))
    retracted = {record.record_id for record in records if record.retracted}
    verdicts: dict[tuple[str, ...], str] = {}
    for record_id in log.versions():
        for _, decision in log.of(record_id):
            claim = decision.anchor.claim
            # Rejecting a name rejects its row.
            whole_row = claim.value == claim.label and decision.verdict != "corrected"
            for field, text in decision.anchor.siblings if whole_row else [(claim.field, claim.text)]:
                verdicts[record_id, claim.label, field, text] = decision.verdict
    reasons = []
    for *key, cited, linked in values[["record_id", "label", "field", "text", "cited", "linked"]].to_numpy():
        verdict = verdicts.get(tuple(key), "")
        doubt = "cited" if cited else "" if linked or verdict else "unlinked"
        doubt = "retracted" if key[0] in retracted else doubt
        reasons.append(verdict if verdict in ("rejected", "corrected") else doubt)
    return reasons


def _chosen(
    values: pd.DataFrame, label: str | None, field: str | None, record_id: str | None
) -> pd.DataFrame:
    wanted = {"field": (field, field), "key": (label, label and default_keys([label])[0])}
    kept = values
    for column, (typed, value) in wanted.items():
        if typed is not None:
            if not (values[column] == value).any():
                known = ", ".join(values["label" if column == "key" else column].unique()[:8])
                advice = f"There are values for {known}." if known else "Extract some first."
                raise ConfigError(f"No stored value is for {typed!r}. {advice}")
            kept = kept[kept[column] == value]
    if record_id is not None:
        kept = kept[kept["object"].isin(kept.loc[kept["record_id"] == record_id, "object"])]
    return kept.reset_index(drop=True)


def _pairs(values: pd.DataFrame, compared: Any) -> pd.DataFrame:
    """Each two values of one property from different papers."""
    own = values.loc[compared, [*_COMPARED, "record_id"]].reset_index(names="one")
    if (own.groupby(_COMPARED).size() ** 2).sum() > 2 * MAX_PAIRS:
        raise ConfigError(f"That would compare over {MAX_PAIRS:,} pairs of values. Name one object or field.")
    pairs = own.merge(own.rename(columns={"one": "other"}), on=_COMPARED)
    pairs = pairs.loc[(pairs["one"] < pairs["other"]) & (pairs["record_id_x"] != pairs["record_id_y"])]
    rows = values.iloc[pairs[["one", "other"]].to_numpy(dtype=int).ravel()]
    is_text = rows["value"].map(lambda value: isinstance(value, str)).astype(bool)
    # Merging each pair as `dedupe` does keeps one rule for what a conflict is.
    table = {
        "pair": np.arange(len(rows)) // 2,
        "x": rows["value"].mask(is_text).astype(float),
        **{f"x_{part}": rows[part] for part in ("lo", "hi", "text")},
        "wording": rows["value"].where(is_text).astype("str"),
    }
    conflicts = DeduplicationStep("pair").process(pd.DataFrame(table).reset_index(drop=True))[CONFLICTS]
    kinds = np.where(conflicts == "", "agrees", "conflicts")
    return pd.DataFrame({"one": pairs["one"], "other": pairs["other"], "kind": kinds})


def _amount(value: Any, lo: float, hi: float, unit: str) -> str:
    if pd.isna(value):
        low, high = _figure(lo), _figure(hi)
        number = f"< {high}" if pd.isna(lo) else f"> {low}" if pd.isna(hi) else f"{low}–{high}"
    elif pd.isna(lo) or pd.isna(hi):
        number = _figure(value)
    else:
        above, below = _figure(hi - value, 3), _figure(value - lo, 3)
        number = f"{_figure(value)} " + (f"± {above}" if above == below else f"+{above} −{below}")
    return f"{number} {unit}".strip()


def _figure(number: float, digits: int = 10) -> str:
    rounded = float(f"{number:.{digits}g}")
    if abs(rounded) >= 1e5 or 0 < abs(rounded) < 1e-4:
        return np.format_float_scientific(rounded, trim="-", exp_digits=1).replace("e+", "e")
    return np.format_float_positional(rounded, trim="-")
