"""A saved web page: its metadata, and the article without the site around it."""

from __future__ import annotations

import re
from collections import Counter
from itertools import islice

from lxml import etree

from sciwidgets.errors import PaperError
from sciwidgets.papers import limits
from sciwidgets.papers.grid import span_count
from sciwidgets.papers.markdown import MATH
from sciwidgets.papers.sections import find_arxiv_id, find_doi
from sciwidgets.papers.xmltree import Element, empty, too_deep

REFERENCE_LIST = re.compile(r"bibliography|ref-?list|(?<![\w-])references(?![\w-])")

# How far above a link its reference list may be.
_LINK_DEPTH = 7
_NEVER_TEXT = ("style", "noscript", "template", "select", "textarea", "iframe", "canvas", "video", "audio")
_SITE_TAGS = {"nav", "aside", "footer", "dialog", "menu"}
_SITE_ROLES = {"navigation", "banner", "contentinfo", "complementary", "dialog", "search", "tooltip", "menu"}
_SITE_NAMES = re.compile(
    r"(?<![a-z])(?:nav(?:bar|igation)?|menu|side-?bar|cookies?|breadcrumbs?|share|social|related"
    r"|recommend\w*|toc|cited-?by|citing|metrics|altmetric|advert\w*|ads?|banner|toolbar|tooltip|dropdown"
    r"|newsletter|comments|(?:site|page|global)[-_](?:header|footer)|skip-?(?:link|to)\w*)(?![a-z])"
)
# Copies for screen readers or for the eye of what also stands there in a form that we can read.
_DUPLICATES = re.compile(
    r"sr-only|visually-?hidden|screen-?reader|offscreen|mathjax_preview|katex-html|ltx_note_mark|ltx_tag_note"
    r"|ltx_note_type|ltx_phantom|ltx_rule"
)
_UNSEEN = re.compile(r"display: ?none|visibility: ?hidden")
_CONTROL_TEXT = re.compile(
    r"(?:open|view|download|expand|show|close|go to|full[- ]size|click here|export|save|google scholar"
    r"|crossref|pubmed|web of science)\b.{0,40}",
    re.I,
)
_GRID_PARTS = {
    "ltx_tabular": "table", "ltx_thead": "thead", "ltx_tbody": "tbody", "ltx_tr": "tr", "ltx_td": "td",
    "table": "table", "rowgroup": "tbody", "row": "tr", "cell": "td", "columnheader": "th", "rowheader": "td",
}  # fmt: skip
_EMBEDDED_FILE = re.compile(r";base64,[\w+/=]+")
_DISPLAY_MATH = re.compile(r"\\\[((?:[^\\]|\\[^\[\]])+)\\\]|" + MATH.pattern)


def parse_html(source: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    limits.check_tags(source)
    root = etree.fromstring(_EMBEDDED_FILE.sub("", source).encode(errors="replace"), parser)
    # At one of its limits the parser stops, and gives the part before it as if that were all.
    for error in parser.error_log:
        if "depth" in error.message:
            raise too_deep()
        if error.type_name == "ERR_RESOURCE_LIMIT":
            raise PaperError("The page holds a run of text or an attribute longer than the limit of 10 MB.")
    return etree.Element("html") if root is None else root


def metadata(root: Element) -> dict[str, str]:
    found: dict[str, str] = {}
    for meta in root.iter("meta"):
        name = (meta.get("name") or meta.get("property") or "").lower()
        value = meta.get("content", "").strip()
        if value and (name != "dc.identifier" or find_doi(value)):
            found.setdefault(name, value)
    return found


def own_ids(root: Element, meta: dict[str, str]) -> dict[str, str]:
    """Only what the page says of itself, since its text is full of other papers' ids."""
    doi = find_doi(
        " ".join(meta.get(name, "") for name in ("citation_doi", "prism.doi", "dc.identifier", "doi"))
    )
    addresses = [meta.get("og:url", ""), f"arXiv:{meta.get('citation_arxiv_id')}"]
    addresses += (link.get("href", "") for link in root.iter("link") if link.get("rel") == "canonical")
    addresses += (f"arxiv.org{base.get('href')}" for base in root.iter("base"))
    addresses += (text_of(stamp) for stamp in root.iterfind(".//div[@id='watermark-tr']"))
    ids = {"doi": doi, "arxiv": find_arxiv_id(" ".join(addresses)), "pmid": meta.get("citation_pmid")}
    return {name: value for name, value in ids.items() if value}


def reference_links(root: Element) -> list[str]:
    """What the page's metadata and its reference list's "Crossref" and "PubMed" buttons point to."""
    links = [meta.get("content", "") for meta in root.iterfind(".//meta[@name='citation_reference']")]
    for link in root.iter("a"):
        if any(REFERENCE_LIST.search(names_of(outer)) for outer in islice(link.iterancestors(), _LINK_DEPTH)):
            links.append(link.get("href", ""))
    return [link.replace("; ", " | ") for link in links]


def article(root: Element) -> Element:
    """Tidy the page, and return the element that holds the paper."""
    etree.strip_elements(root, "head", *_NEVER_TEXT, with_tail=False)
    for script in list(root.iter("script")):
        if script.get("type", "").startswith("math/tex"):
            script.tag = "tex-math"
        else:
            empty(script)
    weights = _prose_weights(root)
    half = weights[root] / 2
    for element in list(root.iter()):
        _normalize(element)
        if weights[element] <= half and _is_site(element):
            empty(element)
    _mark_tex(root)

    def fit(element: Element) -> tuple[bool, int]:
        # Previews of other papers can outweigh the article, whose many headings then tell it apart.
        share = 0.3 if len(element.findall(".//h2")) > 3 and element.find(".//h1") is not None else 0.75
        return weights[element] >= share * weights[root], len(list(element.iterancestors()))

    return max((root, *root.iter("article", "main"), *root.iterfind(".//*[@role='main']")), key=fit)


def text_of(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False).strip()


def names_of(element: Element) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}".lower()


def _prose_weights(root: Element) -> Counter[Element]:
    """How many characters of running text each element holds."""
    weights: Counter[Element] = Counter()
    for element in reversed(list(root.iter())):
        lengths = (len(text.strip()) for text in (element.text, *(child.tail for child in element)) if text)
        if weight := weights[element] + sum(length for length in lengths if length > 40):
            weights[element] = weight
            if (parent := element.getparent()) is not None:
                weights[parent] += weight
    return weights


def _normalize(element: Element) -> None:
    """Give MathML, and tables built of other elements, their usual tags."""
    if ":" in element.tag:
        name = element.tag.rpartition(":")[2]
        element.tag = name if name.isascii() and name.isalpha() else "span"
    if element.tag not in ("span", "div") or not element.attrib:
        return
    classes = element.get("class", "")
    for part in (element.get("role", ""), *(classes.split() if "ltx_t" in classes else ())):
        element.tag = _GRID_PARTS.get(part, element.tag)
    if element.tag in ("td", "th"):
        for span in ("colspan", "rowspan"):
            given = re.search(rf"ltx_{span}_(\d+)", classes)
            element.set(span, given[1] if given else str(span_count(element.get(f"aria-{span}"))))


def _is_site(element: Element) -> bool:
    tag = element.tag
    if tag in ("a", "button"):
        return bool(_CONTROL_TEXT.fullmatch(text_of(element))) or "sr-only" in element.get("class", "")
    if not element.attrib and tag not in _SITE_TAGS:
        return False
    names = names_of(element)
    if _DUPLICATES.search(names):
        return tag not in ("h1", "h2", "caption", "th", "td") and element.find(".//math") is None
    if tag in ("span", "div") and (
        element.get("hidden") is not None or _UNSEEN.search(element.get("style", ""))
    ):
        # Sites fold whole tables and sections away, but hidden words within a line are pop-ups or padding.
        parent = element.getparent()
        in_line = tag == "span" or (parent is not None and parent.tag in ("p", "span", "sup", "a"))
        return in_line and element.find(".//math") is None
    # An id may be made from a heading, such as "related-work".
    classes = element.get("class", "").lower()
    named = _SITE_NAMES.search(classes) or (
        "section" not in classes and _SITE_NAMES.fullmatch(element.get("id", ""))
    )
    site = tag in _SITE_TAGS or element.get("role") in _SITE_ROLES or named
    if not site or tag in ("section", "h1", "h2", "h3", "h4", "p", "tr", "td", "th", "sup", "sub"):
        return False
    if tag == "span" and re.fullmatch(r"[\d\W]{1,20}", text_of(element)):
        return False
    is_note = (
        "note" in f"{names} {element.get('role')}"
        or next(element.iterancestors("figure", "table"), None) is not None
    )
    holds_table = element.find(".//table") is not None and re.search(r"Table\s+\w?\d", text_of(element))
    return not (holds_table or (is_note and tag in ("aside", "footer")))


def _mark_tex(root: Element) -> None:
    """Put the formulas that MathJax would find in the text into elements of their own."""
    for element in list(root.iter()):
        if element.tag in ("tex-math", "annotation", "code", "pre", "mtext", "mo", "mi"):
            continue
        if formulas := _split_tex(element.text):
            element.text, element[:0] = formulas
        for child in list(element):
            if formulas := _split_tex(child.tail):
                child.tail = formulas[0]
                for formula in reversed(formulas[1]):
                    child.addnext(formula)


def _split_tex(text: str | None) -> tuple[str, list[Element]] | None:
    if not text or not ("$" in text or "\\" in text):
        return None
    # lxml refuses to store some characters that its HTML parser lets through.
    text = re.sub("[\\x00-\\x1f\\ufffe\\uffff]", " ", text)
    matches = list(_DISPLAY_MATH.finditer(text))
    formulas = []
    for match, end in zip(matches, [*(later.start() for later in matches[1:]), len(text)], strict=False):
        formula = etree.Element("tex-math")
        formula.text, formula.tail = match[match.lastindex or 0], text[match.end() : end]
        formulas.append(formula)
    return (text[: matches[0].start()], formulas) if matches else None
