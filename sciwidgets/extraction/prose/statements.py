"""Which measurements in a sentence are values of a field."""

from __future__ import annotations

import re
from collections.abc import Iterator

from msgspec import Struct

from sciwidgets.extraction.customs import is_near
from sciwidgets.extraction.names import is_designation
from sciwidgets.extraction.phrases import HAVING, phrase_before, without_asides
from sciwidgets.extraction.prose.links import read_link
from sciwidgets.extraction.prose.sentence import Run, Sentence
from sciwidgets.extraction.spellings import is_symbol
from sciwidgets.extraction.vocabulary import (
    DERIVED,
    QUANTITIES,
    SHARES,
    singular,
    stems,
    word_set,
)
from sciwidgets.extraction.wording import Wording
from sciwidgets.quantities import compatible

# After a number, these make it a difference, a ratio or an offset.
_COMPARISON = re.compile(
    r"\s*(?:times|-?fold|higher|lower|larger|smaller|greater|longer|shorter|more|less|above|below"
    r"|increase|decrease|or \d"
    r"|of (?:that|the (?:initial|original|theoretical))|per cycle|from (?:[A-Z]\w* ?\d+|the cent\w+|its))\b"
)
_DERIVED_FROM = re.compile(r"(\w+) (?:of|in|on|between|to) (?:(?:the|its|their) )?(?:[a-z-]+ )?$")
_SUPPOSED = re.compile(
    r"\b(?:assum\w+|suppos\w+|if|would|should|must|prior|requir\w+|select\w+|exclud\w+|restrict\w+"
    r"|fix(?:ed|ing)?"
    r"|inject\w+|no|not|without|neither|unlikely|thought|ideal|optimal|optimum|target)\b"
    r"(?:(?! (?:and|we) )[^,;]){0,50}$|\bassum\w+ (?:\S+ ?= ?[^,;=]{1,30}?,? (?:and )?){1,3}$",
    re.IGNORECASE,
)
_AS_CONDITION = re.compile(
    r"\b(?:at|within|under|beyond|over|to|above|below|in|before|after|between|across) (?:(?:an?|the) )?$",
    re.IGNORECASE,
)
_POSITIONS = word_set("distance redshift depth altitude elevation separation")
_FROM_ELSEWHERE = re.compile(r" from (?:the )?(?!Sun|Earth|Gaia)(?:[A-Z]|cent|host)")
_LISTED = r"(?:(?:the|an?) )?[^\W\d][\w-]*(?: [^\W\d][\w-]*){0,2}"
# The rest of a list of quantities: ", mass and age" in "the radius, mass and age of X".
_MORE_FIELDS = re.compile(
    rf"\s*(?:, {_LISTED}\s*){{0,4}}?,? ?and {_LISTED}?(?=\s+(?:of|for|is|are|was|were|values?)\b)"
)
_FIELDS_BEFORE = re.compile(rf"(?:{_LISTED}\s*(?:, and|,| and) (?:the )?){{1,5}}$")
_THAT_OF = re.compile(r"\b(?:that|those|one) (?=(?:of|for|in) )")
_SHARE_VERB = re.compile(
    r",? (?:(?:account(?:s|ed|ing)? for|represent(?:s|ed|ing)?|constitut(?:es?|ed|ing)|(?:makes?|made"
    r"|making) up) )$"
)
_REACH = 200
_RUNS_TRIED = 5


class Statement(Struct):
    run: Run
    # The field's words with any before them, or where they would stand.
    start: int
    end: int
    # "tight": the words are the field's own. "echo": a later value of the same kind.
    # "listed": in brackets after a name, in a sentence that speaks of the field.
    # "implied": the unit says what it is a value of.
    kind: str = "tight"
    # Where "of X" or "for X" follows the field's words, the offset of X.
    owner_at: int | None = None
    qualifier: str = ""
    # Words before the field's own that may name the object: "the DF44 radius".
    modifier: tuple[int, int] | None = None


def statements(sentence: Sentence, wording: Wording, names_parts: bool) -> list[Statement]:
    """`names_parts` says that the sentence speaks of the parts of a whole: "The main compounds were…"."""
    found: dict[int, Statement] = {}
    mentions = [
        mention for mention in wording.pattern.finditer(sentence.text) if _is_field(sentence.text, mention)
    ]
    for mention in mentions:
        statement = _after(sentence, mention, wording) or _before(sentence, mention, wording)
        if statement and _describe(sentence.text, statement, wording):
            for one in (statement, *_echoes(sentence, statement)):
                if one.kind == "tight" or one.run.start not in found:
                    found[one.run.start] = one
    # After "X shows a high conductivity", what stands before a bracket is a condition and not an object.
    starts = [
        mention.end()
        for mention in mentions
        if len(mention[0]) > 2
        and (wording.is_share or not HAVING.intersection(sentence.text[: mention.start()].split()))
    ]
    if wording.is_share and names_parts:
        starts.insert(0, 0)
    for run in sentence.runs if starts else ():
        if run.start not in found and (listed := _listed(sentence, run, starts, wording)):
            found[run.start] = listed
    return sorted(found.values(), key=lambda statement: statement.run.start)


def _is_field(text: str, mention: re.Match[str]) -> bool:
    """Not "Δ radius", "R_p/R_*", "the error on the radius" or "assuming a radius"."""
    before = text[max(0, mention.start() - 80) : mention.start()]
    if before.endswith(("/", "Δ", "Δ ", "-to-", "log ", "log(")) or text.startswith(
        ("/", "^2", "-"), mention.end()
    ):
        return False
    derived = _DERIVED_FROM.search(before[-40:])
    if derived and singular(derived[1]) in DERIVED | {
        "effect",
        "function",
        "factor",
        "fraction",
        "limit",
        "bound",
    }:
        return False
    return not is_supposed(text, mention.start())


def is_supposed(text: str, position: int) -> bool:
    """Whether what stands at `position` is assumed, required or denied."""
    return bool(_SUPPOSED.search(text[max(0, position - 80) : position]))


def _after(sentence: Sentence, mention: re.Match[str], wording: Wording) -> Statement | None:
    """ "radius of 3 kpc", "the radius of X is 3 kpc", "the radius and mass are 3 kpc and 2 Msun"."""
    text = sentence.text
    more = _MORE_FIELDS.match(without_asides(text[mention.end() : mention.end() + _REACH]))
    position = mention.end() + (more.end() if more else 0)
    for run in [run for run in sentence.runs if position <= run.start < position + _REACH][:_RUNS_TRIED]:
        linked, owner_at = read_link(
            text, position, run.start, tight=is_symbol(mention[0]) and len(mention[0]) < 3
        )
        if "distance" in wording.stems and _FROM_ELSEWHERE.search(text, position, run.start):
            return None
        # "880 MPa, 20% higher than…" compares only its second number.
        first, last = run.values[0], run.values[-1]
        if text[first.end : last.start] == ", " and last.unit == "%" and first.unit not in (None, "%"):
            run = Run([first])
        is_age = text.startswith((" of age", " old"), run.end) and "age" not in wording.stems
        if not linked or is_age or _COMPARISON.match(text, run.end):
            continue
        if (
            not run.values[-1].unit
            and wording.unit
            and owner_at is None
            and re.match(r"\s*[A-Za-z]", text[run.end :])
        ):
            # "the radius of 47 Tuc", "the radii of 12 galaxies"
            continue
        if not run.values[-1].unit and text[run.start].isalpha() and wording.unit:
            continue
        picked = _pick(text, mention, more, run, wording)
        return Statement(picked, mention.start(), mention.end(), owner_at=owner_at) if picked else None
    return None


def _pick(
    text: str, mention: re.Match[str], more: re.Match[str] | None, run: Run, wording: Wording
) -> Run | None:
    """Of "A and B are 1 and 2", where A and B are fields, the value that is this field's."""
    window = max(0, mention.start() - 100)
    before = _FIELDS_BEFORE.search(without_asides(text[window : mention.start()]))
    items = re.split(r",? and |, ", before[0])[:-1] if before else []
    earlier = 0
    while earlier < len(items) and _is_quantity(items[-1 - earlier]):
        earlier += 1
    later = len(re.findall(r",? ?\band |, ", more[0])) if more else 0
    if not earlier and not later:
        first, *rest = run.values
        return Run([first, *(value for value in rest if compatible(value.unit, first.unit))])
    if len(run.values) == earlier + 1 + later:
        return Run([run.values[earlier]])
    fitting = [value for value in run.values if compatible(value.unit, wording.unit)]
    is_clear = (not later and len(run.values) == 1) or (len(fitting) == 1 < len(run.values))
    return Run(fitting or run.values) if is_clear else None


def _is_quantity(item: str) -> bool:
    words = item.split()
    return bool(words) and (
        singular(words[-1]) in QUANTITIES or (words[-1].isupper() and words[-1].isalpha())
    )


def _before(sentence: Sentence, mention: re.Match[str], wording: Wording) -> Statement | None:
    """ "3 kpc in radius", "an 8.3-day period"."""
    text = sentence.text
    for run in sentence.runs:
        gap = text[run.end : mention.start()] if 0 < mention.start() - run.end < 25 else None
        if gap is None or not compatible(run.values[-1].unit, wording.unit) or not run.values[-1].unit:
            continue
        following = stems(text[mention.end() : mention.end() + 20])[:1]
        if not re.fullmatch(
            r" (?:in )?(?:(?!and|or|with|the|at|for|of)[a-z]+ )?", gap
        ) or sentence.condition_word(run):
            continue
        if len(mention[0]) > 2 and not (DERIVED | QUANTITIES | wording.foreign).intersection(
            following + stems(gap)
        ):
            owner = re.match(r" (?:of|for) ", text[mention.end() :])
            return Statement(
                run,
                run.start,
                mention.end(),
                owner_at=mention.end() + owner.end() if owner else None,
                qualifier=text[run.end : mention.end()].strip().removeprefix("in ")
                if wording.significant(gap)
                else "",
            )
    return None


def _describe(text: str, statement: Statement, wording: Wording) -> bool:
    """Take in the words before the field's own. False if they make it a condition or another quantity."""
    mention = text[statement.start : statement.end]
    touches = re.search(r"\w['’]?s? $", text[max(0, statement.start - 4) : statement.start])
    phrase = phrase_before(text, statement.start, keep_participles=True) if touches else None
    if phrase:
        named = [
            word
            for word in phrase.words
            if is_designation(word.text) or text.startswith(("'s", "’s"), word.end)
        ]
        last = phrase.words[-1]
        if last in named or wording.is_share or (len(last.text) == 1 and named):
            statement.modifier = (phrase.start, phrase.end)
        # "11 times lower" describes the value, and not which quantity it is.
        counted = max(
            (at + 1 for at, word in enumerate(phrase.words) if word.text in ("times", "fold")), default=0
        )
        modifiers = phrase.words[counted:]
        words = wording.significant(" ".join(word.text for word in modifiers))
        if DERIVED.intersection(words[-1:]) or wording.foreign.intersection(words):
            return False
        if words and not (is_symbol(mention) and "_" in mention):
            first = next((word for word in modifiers if wording.significant(word.text)), modifiers[0])
            statement.qualifier = text[first.start : statement.end]
        statement.start = phrase.start
    before = text[max(0, statement.start - 30) : statement.start]
    return not _AS_CONDITION.search(before) or bool(
        _POSITIONS & wording.stems and re.search(r"\b[Aa]t (?:an? |the )?$", before)
    )


def _echoes(sentence: Sentence, first: Statement) -> Iterator[Statement]:
    """ "… 1 W for A and 2 W for B", "… at 500 °C and 2 W at 600 °C", "…, while that of B is 2 W"."""
    text, previous = sentence.text, first.run
    for run in sentence.runs:
        if run.start < previous.end or not compatible(run.values[-1].unit, first.run.values[-1].unit):
            continue
        gap = without_asides(text[previous.end : run.start])
        pronoun = _THAT_OF.search(gap)
        linked, owner_at = (
            read_link(text, previous.end + pronoun.end() - 1, run.start) if pronoun else (False, None)
        )
        joined = re.search(r"(?:,|\band|\bor|\bversus|\bvs\.?|\bcompared (?:to|with)|\bagainst)\s+$", gap)
        is_other = (QUANTITIES - {"temperature"} | DERIVED).intersection(stems(gap))
        if is_other or not (linked or joined) or _COMPARISON.match(text, run.end):
            return
        yield Statement(run, run.start, run.start, "echo", owner_at, first.qualifier)
        previous = run


def _listed(sentence: Sentence, run: Run, starts: list[int], wording: Wording) -> Statement | None:
    """ "A (12.3%)", with no other quantity named since the field was."""
    text = sentence.text
    start = max((start for start in starts if start <= run.start), default=None)
    if start is None or not run.values[-1].unit or not is_near(run.values[-1].unit, wording.unit):
        return None
    others = (QUANTITIES | DERIVED) - wording.stems - (SHARES if wording.is_share else set())
    if others.intersection(stems(text[start : run.start])):
        return None
    if text.endswith("(", 0, run.start) and re.match(r"[,;]? ?(?:respectively)?\)", text[run.end :]):
        return Statement(run, run.start - 1, run.start - 1, "listed")
    verb = _SHARE_VERB.search(text, max(0, run.start - 30), run.start) if wording.is_share else None
    return Statement(run, verb.start(), verb.start(), "listed") if verb else None
