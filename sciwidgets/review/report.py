"""One HTML file for co-authors and referees: the papers, the method, and the table with its evidence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

import jinja2
from markupsafe import Markup

from sciwidgets.records import Claim
from sciwidgets.review.audit import Audit
from sciwidgets.review.bibtex import bibtex, doi_of
from sciwidgets.review.bulk import in_bulk
from sciwidgets.review.doubts import Doubts
from sciwidgets.review.evaluation import Evaluation
from sciwidgets.review.evidence import occurrences
from sciwidgets.review.listings import place_of
from sciwidgets.review.readings import written
from sciwidgets.review.session import Review
from sciwidgets.workspace import Outcome

# A smaller sample may have been checked by chance.
_SMALLEST_AUDIT = 20
_ERRORS = re.compile(r"(?:\^\{| (?=\+))([^{}\s]{1,30})(?:\}_\{|/(?=-))([^{}\s)]{1,30})\}?")
_RAISED = re.compile(r"([\^_])(?:\{([^{}]{1,30})\}|((?<=\^)[-−+]?\d+|[⊙*]|[a-z]\b))")


@in_bulk()
def report_html(
    review: Review,
    title: str,
    method: Mapping[str, str],
    warnings: Sequence[str],
    audit: Audit | None,
    evaluation: Evaluation | None,
) -> str:
    sheets, papers = review.sheets(), review.outcomes()
    if audit is None and any(sheet.applied for sheet in sheets.values()):
        audit = Audit.done_so_far(review)
        audit = audit if audit and audit.size >= min(_SMALLEST_AUDIT, audit.population) else None
    rows = {key: [row for row in sheet.rows if row.in_table] for key, sheet in sheets.items()}
    used = [paper for paper in papers if rows.get(paper.record_id)]
    values = [value for sheet in sheets.values() for row in sheet.rows for value in row.values]
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {"written": written, "raised": _raised, "marked": _marked, "link": _link}
    environment.filters |= {"place": place_of, "number": "{:,}".format}
    return environment.get_template("report.html").render(
        title=title,
        method=method,
        warnings=warnings,
        flow=_flow(papers, len(used)),
        fields=review.fields,
        used=used,
        unused=[paper for paper in papers if not rows.get(paper.record_id)],
        rows=rows,
        anchors={value: at for at, value in enumerate(values)},
        has_context=any(row.cells.get("context") for group in rows.values() for row in group),
        left_out=[
            value
            for value in values
            if value.verdict == "rejected" or (value.row.rejection and value.is_open)
        ],
        verdicts=Counter(each.verdict for sheet in sheets.values() for each in sheet.applied),
        doubts={
            value: kind for value, kind in Doubts(sheets).kinds.items() if value.is_open and value.in_table
        },
        total=sum(value.in_table and not value.is_name for value in values),
        audit=audit,
        evaluation=evaluation,
        bibtex=bibtex(used),
    )


def _flow(papers: Sequence[Outcome], used: int) -> list[tuple[str, int, str]]:
    """Each stage's name and count, and what was lost on the way to it."""
    counts = Counter(paper.status for paper in papers)
    abstracts = sum(paper.text_used == "abstract" for paper in papers)
    failed = counts["failed"] + counts["quarantined"]

    def remarks(*parts: tuple[int, str]) -> str:
        return ", ".join(f"{count:,} {words}" for count, words in parts if count)

    return [
        ("found", len(papers), ""),
        ("screened", len(papers) - counts["duplicate"], remarks((counts["duplicate"], "found twice"))),
        (
            "read",
            counts["done"],
            remarks(
                (counts["irrelevant"], "irrelevant"), (failed, "failed"), (abstracts, "by abstract only")
            ),
        ),
        ("used", used, remarks((counts["done"] - used, "gave no value"))),
    ]


def _raised(text: str) -> Markup:
    return Markup(_with_tags(text))


def _with_tags(text: str) -> str:
    """Escaped, with `10^8` and `_{-0.2}` as raised and lowered text."""

    def tag(found: re.Match[str]) -> str:
        name = "sub" if found[1] == "_" else "sup"
        return f"<{name}>{found[2] or found[3]}</{name}>"

    def stacked(found: re.Match[str]) -> str:
        up, down = (error.replace("-", "−") for error in found.groups())
        return f'<span class="errors"><span>{up}</span> <span>{down}</span></span>'

    return _RAISED.sub(tag, _ERRORS.sub(stacked, escape(text)))


def _marked(claim: Claim) -> Markup:
    """The evidence, with the value highlighted if it stands there only once."""
    found = occurrences(claim.text, claim.evidence)
    if len(found) != 1:
        return _raised(claim.evidence)
    parts = claim.evidence[: found[0]], claim.text, claim.evidence[found[0] + len(claim.text) :]
    return Markup("{}<mark>{}</mark>{}".format(*map(_with_tags, parts)))


def _link(paper: Outcome) -> str:
    if doi := doi_of(paper):
        return f"https://doi.org/{quote(doi, errors='replace')}"
    return paper.source_url if paper.source_url.startswith(("http://", "https://")) else ""
