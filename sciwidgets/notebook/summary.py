"""What a finished run leaves in the notebook: HTML and text that need no kernel, script or style sheet."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sciwidgets.runs.product import Product

# Mid tones, which read on a light page and on a dark one.
_GREEN, _AMBER, _RED = "#00a376", "#e69500", "#d9484f"


def summary_text(name: str, run: Product) -> str:
    return f"{name}: {run.summary()}\n{_next_steps(name, run)}"


def summary_bundle(name: str, run: Product) -> dict[str, str]:
    headline, *remarks = map(escape, run.summary().splitlines())
    lines = [f"<b>{name}</b>: {headline}", *remarks, f"<small>{_next_steps(name, run)}</small>"]
    # The classes keep MathJax away from a $ in a cost or in a paper's name.
    html = (
        '<div class="mathjax_ignore tex2jax_ignore" '
        f'style="border-left: 4px solid {_color(run)}; padding: 4px 12px">{"<br>".join(lines)}</div>'
    )
    return {"text/plain": summary_text(name, run), "text/html": html}


def _next_steps(name: str, run: Product) -> str:
    metrics = run.metrics
    if metrics.outcome != "completed":
        return f"{name}.partial() has the rows so far. Running it again does only what is missing."
    dropped = f", {name}.rejections() what was dropped" if metrics.rejections else ""
    return f"{name}.result() is the table, {name}.review() the evidence{dropped}."


def _color(run: Product) -> str:
    metrics = run.metrics
    if metrics.outcome == "failed":
        return _RED
    whole = metrics.outcome == "completed" and not (metrics.failed or metrics.quarantined or metrics.notes)
    return _GREEN if whole and metrics.rows else _AMBER
