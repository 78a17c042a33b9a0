"""The files that a run gives to other people: its report and its references."""

from __future__ import annotations

import os
import platform
from collections.abc import Iterable
from pathlib import Path

from sciwidgets.errors import ConfigError, ExportError
from sciwidgets.extraction.fields import Field
from sciwidgets.files import replacing
from sciwidgets.review.audit import Audit
from sciwidgets.review.bibtex import bibtex
from sciwidgets.review.evaluation import Evaluation
from sciwidgets.review.report import report_html
from sciwidgets.review.session import Review
from sciwidgets.runs.method import Method
from sciwidgets.runs.metrics import RunMetrics
from sciwidgets.runs.settings import Settings
from sciwidgets.workspace import Outcome

PathLike = str | os.PathLike[str]

# The settings that decide which papers and rows a table has.
_CHOICES = {
    **{name: name.capitalize() for name in ("since", "until", "limit", "sample", "shard")},
    "relevance": "Screening",
    "validator": "Validation",
}


def write_report(
    review: Review,
    method: Method,
    settings: Settings,
    metrics: RunMetrics,
    path: PathLike,
    title: str | None,
    audit: Audit | None,
    evaluation: Evaluation | None,
) -> Path:
    _check_suffix(path, ".html", ".htm")
    if not isinstance(audit, Audit | None) or not isinstance(evaluation, Evaluation | None):
        raise ConfigError("audit= takes what .audit() returns, and evaluation= what .evaluate() does.")
    described = {
        "Source": method.source,
        **{heading: _setting(settings, name) for name, heading in _CHOICES.items()},
        "Fields": ", ".join(map(_as_typed, review.fields)),
        "Extractor": method.model or _extractor(review),
        "Prompt": method.prompt,
        "Started": method.started,
        "Versions": f"sciwidgets {method.version}; report made with Python {platform.python_version()}",
        "Job fingerprint": method.job,
    }
    warnings = list(metrics.notes)
    if metrics.outcome != "completed":
        of = "" if metrics.total is None else f" of {metrics.total:,}"
        warnings.insert(
            0, f"The run is incomplete ({metrics.outcome}): {metrics.settled:,}{of} papers so far."
        )
    names = [field.name for field in review.fields if field.name != review.label_field]
    title = title or f"Reported values: {', '.join(names) or review.label_field}"
    _write(path, report_html(review, title, described, warnings, audit, evaluation))
    return Path(path).expanduser()


def write_bibtex(papers: Iterable[Outcome], path: PathLike | None) -> str:
    text = bibtex(papers)
    if path is not None:
        _check_suffix(path, ".bib", ".bibtex", ".txt")
        _write(path, text)
    return text


def _setting(settings: Settings, name: str) -> str:
    if name in settings.unwritable:
        return "by the user's own code"
    value = settings.values.get(name, "")
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _extractor(review: Review) -> str:
    values = (value for sheet in review.sheets().values() for row in sheet.rows[:1] for value in row.values)
    names = {value.claim.extractor for value in values if value.origin == "extracted"}
    return ", ".join(sorted(name or "the user's own code" for name in names - {""} or names))


def _as_typed(field: Field) -> str:
    return "|".join(field.words) + ("" if field.is_text else f"[{field.unit}]")


def _check_suffix(path: PathLike, *suffixes: str) -> None:
    """A slip must not overwrite a paper, a table or the workspace."""
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in suffixes:
        raise ConfigError(f"Name a file that ends in {suffixes[0]}, not {str(path)!r}.")


def _write(path: PathLike, text: str) -> None:
    try:
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise ExportError(
            f"Cannot write {path}: {error.strerror}. Name a file that you can write to."
        ) from None
