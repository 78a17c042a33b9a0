"""Parsing XML without the network, other files or entity expansion."""

from __future__ import annotations

import re
from collections.abc import Callable
from html.entities import html5

from lxml import etree

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits

Element = etree._Element

_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")
_NAMESPACE = re.compile(r"xmlns(?::[\w.-]{1,40})?\s*=\s*[\"']([^\"'{}<>]+)")
_DOCTYPE = re.compile(r"<!DOCTYPE[^>\[]*(?:\[(.*?)\]\s*)?>", re.S)
_ENTITY_DECLARATION = re.compile(r"<!ENTITY\s+([\w.-]+)\s+(?:\"([^\"<]*)\"|'([^'<]*)')\s*>")
_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z][\w.-]{0,40});")
# ISO's names for Greek letters (&mgr;), which the JATS DTDs have and HTML lacks.
_ISO_NAMES = "a b g d e z ee th i k l m n x o p r s t u ph kh ps oh"
_ISO_GREEK = dict(zip(_ISO_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))


def parse_xml(source: str, note: Callable[[str], None]) -> Element:
    """The root element, with namespaces taken off all tags."""
    limits.check_tags(source)
    if declaration := _DECLARATION.match(source):
        source = source[declaration.end() :]
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(_without_entities(source, note).encode(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise too_deep() from error
        raise PaperError(f"The XML is damaged or cut off ({error.msg}). Get the file again.") from error
    for element in root.iter(*{f"{{{name}}}*" for name in _NAMESPACE.findall(source)}):
        element.tag = element.tag.rpartition("}")[2]
    return root


def attribute(element: Element | None, name: str) -> str:
    """An attribute in the element's own vocabulary, whichever namespace that has."""
    if element is not None:
        for key, value in element.items():
            if str(key).rpartition("}")[2] == name:
                return str(value)
    return ""


def empty(element: Element | None) -> None:
    """Take an element's content out of the tree, and keep the text that follows it."""
    if element is not None:
        tail = element.tail
        element.clear()
        element.tag, element.tail = "span", tail


def too_deep() -> PaperError:
    return PaperError(f"The markup is nested deeper than the limit of {limits.MARKUP_DEPTH} levels.")


def _without_entities(source: str, note: Callable[[str], None]) -> str:
    """Drop the DTD and spell out named characters, which only the DTD would define."""
    declared: dict[str, str] = {}
    start = source.find("<!DOCTYPE", 0, 10_000)
    if start >= 0 and (doctype := _DOCTYPE.match(source, start)):
        declared = {
            name: double or single for name, double, single in _ENTITY_DECLARATION.findall(doctype[1] or "")
        }
        source = source[:start] + "\n" * doctype[0].count("\n") + source[doctype.end() :]
    size = len(source)

    def spell(entity: re.Match[str]) -> str:
        nonlocal size
        name = entity[1]
        if (value := declared.get(name)) is not None:
            size += len(value)
            limits.check_size("The XML with its entities", size, limits.TEXT_BYTES)
            if len(value) > limits.ENTITY_CHARACTERS or _ENTITY.search(value):
                raise PaperError(
                    f"The XML entity {entity[0]} holds other entities, "
                    f"or more than the limit of {limits.ENTITY_CHARACTERS} characters."
                )
            return value
        if characters := html5.get(f"{name};") or _iso_greek(name):
            return "".join(f"&#{ord(character)};" for character in characters)
        note(f"The XML entity {entity[0]} is defined outside the file and was left as written.")
        return f"&amp;{name};"

    return _ENTITY.sub(spell, source)


def _iso_greek(name: str) -> str:
    letter = _ISO_GREEK.get(name[:-2].lower(), "") if name.endswith("gr") else ""
    return letter.upper() if name[0].isupper() else letter
