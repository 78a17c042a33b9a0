"""Whose value it is: the object that a sentence names for a statement."""

from __future__ import annotations

import re
from collections.abc import Container

from msgspec import Struct

from sciwidgets.extraction.names import (
    GENERIC,
    is_abstract,
    is_designation,
    name_in,
    name_key,
    names_after,
    names_before,
)
from sciwidgets.extraction.phrases import (
    AUXILIARIES,
    HAVING,
    Phrase,
    Span,
    phrase_after,
    phrase_before,
    without_asides,
    words_of,
)
from sciwidgets.extraction.prose.clauses import subject_start
from sciwidgets.extraction.prose.sentence import PLAIN_CONDITION
from sciwidgets.extraction.prose.statements import Statement
from sciwidgets.extraction.subjects import DESIGNATION
from sciwidgets.extraction.vocabulary import singular

# From a value to the object after it, past any condition: "at 25 °C for X", "was obtained with X".
_FOR = re.compile(
    r"\s*(?:(?:at|after|under) (?:(?! for | and \D|;).){1,50}?)?,?\s*(?:respectively,? )?"
    r"(?:(?:(?:is|are|was|were|(?:has|have|can) been?) )?(?:(?:obtain|achiev|reach|record|observ"
    r"|measur|deriv|report|determin|estimat|exhibit)ed|found|shown)"
    r" (?P<by>for|with|by|in|from)|for) "
)
_OPENER = re.compile(r"(?:^|[,;] (?:and |while |whereas )?|\b[Ww]e [a-z]+ )(?:[Ff]or|[Ii]n the case of) ")
_DESCRIBED = re.compile(r" (?:with|using|containing|based on) ")
_TREATED = re.compile(r"\s+(?:[a-z]+ed (?:at|for|in|with|under|by)|with|without|containing) .{1,60}")
_END_OF_TREATMENT = re.compile(
    r"\s(?:is|are|was|were|reach\w+|of [\d~])\b|, |\s\(|\sat [\d.]+ ?°C\s(?=is|was)"
)
_ACTING = re.compile(r"\b(?:inhibit|block|suppress|kill|scaveng|b[io]u?nd)(?:s|e[sd])?\b")
_AUTHORS = re.compile(
    r"\s*(?:we|this (?:work|study)|(?:our|the) (?:\w+ )?(?:analysis|fit|model|data|results?"
    r"|measurements?))\b",
    re.I,
)
_LANDMARK = re.compile(r"\b(?:of|in|around|near|orbiting|from|than|to|on|by|per|using) (?:the )?$")
_PLACE = re.compile(r"\bin (?:the )?$")
_ARM = re.compile(r"\b(?:group|arm|cohort)\b")
_REACH = 300


class Owners(Struct):
    """The names found or, with none, how the sentence refers to its object."""

    names: list[Span] = []
    # "it", a noun such as "galaxy", "we" for "We measure a radius of…" or "the" for "The radius is…".
    pronoun: str = ""
    # "sintered at 1200 °C"
    setting: str = ""


def find_owners(text: str, statement: Statement, known: Container[str]) -> Owners:
    if statement.kind == "listed":
        return Owners(names_before(text, statement.start, len(statement.run.values), known))
    if statement.kind == "implied":
        return _named_before(text, statement, known)
    following = _FOR.match(without_asides(text[statement.run.end : statement.run.end + _REACH]))
    after = names_after(text, statement.run.end + following.end(), known)[0] if following else []
    if following and not after:
        start = statement.run.end + following.end()
        phrase = phrase_after(text, start)
        after = [described] if phrase and (described := _described(text, phrase, len(text))) else []
    if following and following["by"] not in (None, "for"):
        # "obtained with hydrogen" names a means.
        after = [
            name for name in after if not text[slice(*name)].islower() or _is_known(text[slice(*name)], known)
        ]
    if statement.owner_at is not None:
        owners = _named_at(text, statement.owner_at, statement.run.start, known)
        if after and (not owners.names or len(owners.names) != len(statement.run.values) == len(after)):
            return Owners(after, setting=" ".join(text[start:end] for start, end in owners.names))
        return owners
    if after:
        return Owners(after)
    if statement.kind == "echo":
        return Owners(_found_in(text, statement, known))
    if statement.modifier and (name := _modifier_name(text, statement.modifier, known)):
        statement.qualifier = ""
        return Owners([name])
    owners = _named_before(text, statement, known)
    return owners if owners.names else Owners(_found_in(text, statement, known), owners.pronoun)


def _found_in(text: str, statement: Statement, known: Container[str]) -> list[Span]:
    """ "3 kpc in DF2", but not "1 W in H2" or "1 W in air"."""
    if not text.startswith(" in ", statement.run.end) or PLAIN_CONDITION.match(text, statement.run.end + 1):
        return []
    names = names_after(text, statement.run.end + len(" in "), known)[0]
    return [
        name
        for name in names
        if DESIGNATION.match(text, *name) or _is_known(text[slice(*name)], known) or _ARM.search(text, *name)
    ]


def _modifier_name(text: str, modifier: Span, known: Container[str]) -> Span | None:
    """ "DF44's radius" and "the DF44 radius", but not "Young's modulus" or "the BET area"."""
    name = name_in(phrase_before(text, modifier[1]), text, known)
    written = text[slice(*name)] if name else ""
    return name if re.search(r"\d", written) or _is_known(written, known) else None


def _is_known(name: str, known: Container[str]) -> bool:
    return bool(name) and name_key(name) in known


def _named_at(text: str, position: int, limit: int, known: Container[str]) -> Owners:
    """The object whose phrase starts at `position` and ends by `limit`."""
    names, end = names_after(text[:limit], position, known)
    if names:
        treated = _TREATED.match(text, end, limit)
        setting = _END_OF_TREATMENT.split(treated[0])[0].strip() if treated else ""
        return Owners(names, setting=setting)
    phrase = phrase_after(text[:limit], position)
    if not phrase:
        return Owners(pronoun="it" if re.match(r"\s*[Ii]t\b", text[position:limit]) else "")
    if described := _described(text, phrase, limit):
        return Owners([described])
    # "The largest galaxy, DF44, has…"
    if re.match(", ", text[phrase.end : limit]) and singular(phrase.words[-1].text) in GENERIC:
        names, end = names_after(text[:limit], phrase.end + 2, known)
        if names and text.startswith(",", end):
            return Owners(names)
    is_bare = len(phrase.words) == 1 and phrase.determiner in ("the", "this", "our")
    return Owners(
        pronoun=phrase.words[0].text.lower()
        if is_bare and not re.match(r" (?:of|in|with) ", text[phrase.end : limit])
        else ""
    )


def _described(text: str, phrase: Phrase, limit: int) -> Span | None:
    """An object known by its make: "the cell with a GDC electrolyte"."""
    joint = _DESCRIBED.match(text, phrase.end, limit)
    if not joint or singular(phrase.words[-1].text) not in (
        "cell",
        "sample",
        "device",
        "electrode",
        "composite",
        "battery",
    ):
        return None
    part = phrase_after(text[:limit], joint.end())
    if part and part.words[-1].text.endswith("%") and text.startswith(" of ", part.end):
        part = phrase_after(text[:limit], part.end + len(" of "))
    named = part and any(
        is_designation(word.text) and word.text[0].isalpha() and "%" not in word.text for word in part.words
    )
    return (phrase.words[-1].start, part.end) if part and named else None


def _named_before(text: str, statement: Statement, known: Container[str]) -> Owners:
    start = statement.start
    if (
        text.startswith("With ")
        and ", " not in text[:start]
        and (comma := re.match(r"(?: and [^,]{1,60})?, ", text[statement.run.end :]))
    ):
        return _named_at(text, statement.run.end + comma.end(), len(text), known)
    bracket = text.rfind("(", max(0, start - _REACH), start)
    if bracket >= 0 and text.count(")", bracket, statement.run.start) < text.count(
        "(", bracket, statement.run.start
    ):
        # "Kepler-9 b (R_p = 9 R_⊕, P = 19 d)", or "(Kepler-9 b; R_p = 9 R_⊕)"
        inside, end = names_after(text[:start], bracket + 1, known)
        return Owners(
            inside
            if inside and re.match(r"[,;:] (?![\d~∼≈<>−-])", text[end:])
            else _before_bracket(text, bracket, known)
        )
    window = max(0, start - _REACH)
    words = words_of(text, window, start + 1)
    lowered = [word.text.lower() for word in words]
    if text[start:].lower().startswith("its ") or lowered[-2:-1] == ["its"] or lowered[-1:] == ["its"]:
        return Owners(pronoun="it")
    for at in reversed(range(len(words))):
        word = lowered[at]
        if (
            word in ("with", "whose")
            or (word in ("on", "in") and statement.kind == "implied" and at >= len(words) - 3)
            or word in HAVING
            or (word in ("at", "is", "was", "measures") and at >= len(words) - 3)
        ):
            owners = _holder(text, window, words[at].start, word, known)
            if owners.names or owners.pronoun not in ("", "we") or word in HAVING:
                return owners if owners.names else _opener(text, start, known) or owners
            if word != "with" or not _is_manner(lowered, at):
                break
        if word in (";", "while", "whereas", "but", "than"):
            break
    if opener := _opener(text, start, known):
        return opener
    if "with" not in lowered and _AUTHORS.match(text, subject_start(text, window, start)):
        return Owners(pronoun="we")
    return Owners(
        pronoun="the"
        if start == 0
        or lowered[:-1] == ["the"]
        or text.endswith("and the ", 0, start)
        or text.startswith("and the ", max(0, start - 4))
        else ""
    )


def _before_bracket(text: str, bracket: int, known: Container[str]) -> list[Span]:
    """In "smaller than Jupiter (R_p = 0.8 R_J)" the value may be either's, unless the first had its own."""
    names = names_before(text, bracket, 1, known)
    names = [name for name in names if DESIGNATION.match(text, *name) or not _PLACE.search(text, 0, name[0])]
    has_twin = text[bracket : bracket + 4] in text[:bracket]
    return [name for name in names if has_twin or not text.endswith("than ", 0, name[0])]


def _is_landmark(text: str, name: Span) -> bool:
    """In "a planet in Lyra with…" or "the planet around X with…", the name does not hold what follows."""
    return bool(_LANDMARK.search(text, max(0, name[0] - 14), name[0]))


def _is_manner(lowered: list[str], at: int) -> bool:
    """ "X shows a good performance with a power density of…" is still about X."""
    return bool(HAVING.intersection(lowered[:at])) and lowered[at - 1] in (
        ",",
        "performance",
        "behavior",
        "behaviour",
        "properties",
    )


def _opener(text: str, end: int, known: Container[str]) -> Owners | None:
    """ "For X, the radius is…"."""
    openers = list(_OPENER.finditer(text, 0, end))
    names = names_after(text[:end], openers[-1].end(), known)[0] if openers else []
    return Owners(names) if names else None


def _holder(text: str, window: int, verb: int, word: str, known: Container[str]) -> Owners:
    """The subject of "has", or what stands before "with"."""
    before = without_asides(text[window:verb])
    lead = re.search(
        rf"(?:\s+(?:{'|'.join(AUXILIARIES)}|\w+ly|to|(?:found|shown|known|seen|reported|measured"
        rf"|appears?|seems?)(?= to)"
        rf"{'|lies?|located|situated|sits|orbits' if word == 'at' else ''}))*\s*$",
        before[-80:],
    )
    assert lead
    end = verb - len(lead[0])
    relative = re.search(r",? (?:which|that)$", text[max(window, end - 8) : end])
    if relative or word in ("with", "whose", "having", "on", "in") or (word == "at" and not lead[0].strip()):
        position = end - len(relative[0]) if relative else end
        if word == "with" and (actor := _actor(text, window, position, known)):
            return actor
        if names := names_before(text, len(text[:position].rstrip(", ")), 1, known):
            written = text[slice(*names[0])]
            if not _is_landmark(text, names[0]) and (
                relative
                or "," in text[names[0][1] : verb]
                or not written.islower()
                or _is_known(written, known)
            ):
                return Owners(names)
        copula = re.search(r"\s(?:is|was) an? |, an? ", without_asides(text[window:position]))
        if not copula:
            is_continued = word == "with" and text[:verb].rstrip().endswith(",")
            return (
                _named_at(text, subject_start(text, window, position), position, known)
                if is_continued
                else Owners()
            )
        end = window + copula.start()
        if "," in copula[0]:
            return Owners(names_before(text, end, 1, known))
    start = subject_start(text, window, end)
    if _AUTHORS.match(text, start):
        return Owners(pronoun="we")
    return _named_at(text, start, end, known)


def _actor(text: str, window: int, position: int, known: Container[str]) -> Owners | None:
    """In "X inhibited Y with an IC50 of…" and "X showed good activity with…", the value is X's."""
    start = subject_start(text, window, position)
    phrase = phrase_before(text, len(text[:position].rstrip(", ")))
    verb = _ACTING.search(text, start, position)
    if not verb and not (
        phrase and is_abstract(phrase.words[-1].text) and HAVING.intersection(text[start:position].split())
    ):
        return None
    if verb and re.search(r"\b(?:is|are|was|were) (?:\w+ly )?$", text[start : verb.start()]):
        return Owners()
    return _named_at(text, start, verb.start() if verb else position, known)
