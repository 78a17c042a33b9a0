"""Text and facts out of the markup that services send."""

from __future__ import annotations

import re

from msgspec.structs import replace

from sciwidgets.papers.decoding import decode
from sciwidgets.papers.inline import finish, without_controls
from sciwidgets.papers.markdown import marked
from sciwidgets.papers.xmltree import Element, attribute, parse_xml
from sciwidgets.records import Record
from sciwidgets.sources.entries import year_in

_HEADING_END = re.compile(r":?</(?:h\d|title)>", re.I)
_BLOCK_TAG = re.compile(r"</?(?:h\d|title|sec|p)>", re.I)
_STYLE_TAG = re.compile(r"</?(?:italic|bold|sc|scp)>", re.I)


def plain(markup: object) -> str:
    """A title or abstract with HTML or TeX in it as one line, powers kept as 10^8."""
    text = without_controls(" ".join(str(markup or "").split())).replace("jats:", "")
    return finish(marked(_STYLE_TAG.sub("", _BLOCK_TAG.sub(" ", _HEADING_END.sub(": ", text)))))


def xml(body: bytes) -> Element:
    return parse_xml(body.decode(errors="replace"), lambda note: None)


def words(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(map(str, element.itertext())).split())


def with_front_matter(record: Record, jats: bytes) -> Record:
    """The record, its gaps filled from the article's own front matter."""
    root = parse_xml(decode(jats), lambda note: None)
    if (front := root.find(".//front")) is None:
        return record
    names = front.iterfind(".//contrib[@contrib-type='author']//name")
    terms = front.find(".//permissions/license")
    licence = "" if terms is None else attribute(terms, "href") or words(terms.find("license_ref"))
    related = {article.get("related-article-type") for article in front.iterfind(".//related-article")}
    return replace(
        record,
        authors=record.authors
        or tuple(
            f"{words(name.find('given-names'))} {words(name.find('surname'))}".strip() for name in names
        ),
        year=record.year or year_in(front.findtext(".//pub-date/year")),
        venue=record.venue or words(front.find(".//journal-title")),
        licence=record.licence or licence,
        retracted=record.retracted or "retraction-forward" in related,
    )
