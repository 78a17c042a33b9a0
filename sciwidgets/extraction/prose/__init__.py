"""Reading values from running text, by rules."""

from __future__ import annotations

import re
from functools import cached_property

from sciwidgets.extraction.citations import sentence_is_cited
from sciwidgets.extraction.findings import Finding, Findings, Name
from sciwidgets.extraction.names import name_key, names_after
from sciwidgets.extraction.phrases import Span
from sciwidgets.extraction.places import prose_place, sentence_spans
from sciwidgets.extraction.prose.implied import implied_statements, may_imply
from sciwidgets.extraction.prose.owners import Owners, find_owners
from sciwidgets.extraction.prose.sentence import Sentence
from sciwidgets.extraction.prose.statements import Statement, statements
from sciwidgets.extraction.subjects import DESIGNATION, title_subject
from sciwidgets.extraction.vocabulary import KIND_OF, word_set
from sciwidgets.extraction.wording import Wording, Wordings
from sciwidgets.papers.model import Paper, Paragraph
from sciwidgets.quantities import Measurement, compatible

__all__ = ["read_prose"]

# Longer than any real sentence: such a stretch is a table or a list that was read as text.
MAX_SENTENCE = 2000

_DIGIT = re.compile(r"\d")
_PART = "(?:component|constituent|compound)"
_PARTS = re.compile(
    rf"\b(?:{_PART}s|(?:main|major|principal|\w*dominant|abundant|common) (?:\w+ )?{_PART}"
    r"|composition|rich in|dominated by)\b"
)
# In these sentences a percentage in brackets is a purity or a strength.
_RECIPE = re.compile(r"\b(?:dissolv|dilut|purchas|purity|solvent|reagent|supplied)")
_TEST_SUBJECT = re.compile(r" (?:cells|cell lines?|strains?|mice|rats|larvae)\b")
_ACTED_ON = re.compile(r"\b(?:inhibition of the|against(?: the)?|towards?(?: the)?) $")
_STAND_INS = word_set("object galaxy compound material sample alloy source dwarf")


def read_prose(paper: Paper, wordings: Wordings, findings: Findings) -> None:
    """Add what the paper's text says of the fields to `findings`, which holds what its tables say."""
    known = {name_key(found.name.text) for found in findings.found if found.name} - {""}
    for block, content in enumerate(paper.blocks):
        if isinstance(content, Paragraph) and content.kind in ("text", "abstract", "caption"):
            asked = [wording for wording in wordings.quantities if _may_hold(wording, content.text)]
            if asked:
                _ParagraphReader(paper, block, content, wordings, findings, known).read(asked)


def _may_hold(wording: Wording, text: str) -> bool:
    if wording.is_share and "%" in text and _PARTS.search(text):
        return True
    return bool(_DIGIT.search(text) and (wording.is_in(text) or may_imply(wording, text)))


class _ParagraphReader:
    def __init__(
        self,
        paper: Paper,
        block: int,
        paragraph: Paragraph,
        wordings: Wordings,
        findings: Findings,
        known: set[str],
    ) -> None:
        self.paper = paper
        self.block = block
        self.paragraph = paragraph
        self.wordings = wordings
        self.findings = findings
        self.known = known
        self.spans = sentence_spans(paragraph.text)
        # The object of each sentence that has been read, for "it" in the next.
        self.topics: dict[int, Name] = {}

    @cached_property
    def title_subject(self) -> Name | None:
        return title_subject(self.paper)

    def read(self, asked: list[Wording]) -> None:
        for index, (start, end) in enumerate(self.spans):
            text = self.paragraph.text[start:end]
            present = [wording for wording in asked if len(text) <= MAX_SENTENCE and _may_hold(wording, text)]
            if not present:
                continue
            sentence = Sentence(text)
            found = [
                (wording, one)
                for wording in present
                for one in statements(
                    sentence, wording, bool(_PARTS.search(text)) and not _RECIPE.search(text)
                )
            ]
            taken = {one.run.start for _, one in found}
            found += [
                (wording, one)
                for wording in present
                for one in implied_statements(sentence, wording)
                if one.run.start not in taken
            ]
            # "Core radius" goes to a field of that name, and then not to "radius" as well.
            exact = {one.run.start for _, one in found if not one.qualifier and one.kind == "tight"}
            previous = Owners()
            for wording, statement in found:
                if statement.run.start not in exact or (
                    not statement.qualifier and statement.kind == "tight"
                ):
                    owners = find_owners(text, statement, self.known)
                    if statement.kind == "echo" and not owners.names and statement.owner_at is None:
                        self._add(index, sentence, wording, statement, previous, needs_setting=True)
                    else:
                        self._add(index, sentence, wording, statement, previous := owners)

    def _add(
        self,
        index: int,
        sentence: Sentence,
        wording: Wording,
        statement: Statement,
        owners: Owners,
        *,
        needs_setting: bool = False,
    ) -> None:
        values = statement.run.values
        settings = sentence.settings(statement.run, statement.start)
        names = [self._written(index, span) for span in owners.names]
        if not all(map(self._may_be_object, names)):
            names = []
        if len(names) <= 1 < len(values) > len(set(settings)) and (
            words := sentence.listed_modifiers(statement.end, len(values))
        ):
            settings = [f"{word} {setting}".strip() for word, setting in zip(words, settings, strict=True)]
            rest = statement.qualifier.removeprefix(f"{words[-1]} ")
            statement.qualifier = rest if wording.significant(wording.pattern.sub("", rest)) else ""
        if not names and (referent := self._referent(index, statement, owners.pronoun)):
            names = [referent]
        if (needs_setting and not all(settings)) or (statement.kind in ("listed", "implied") and not names):
            return
        if len(values) == 1 < len(names) and re.search(
            r"\b(?:[Bb]oth|each|all)\b", sentence.text[: statement.start]
        ):
            values, settings = values * len(names), settings * len(names)
        is_told_apart = len(set(settings)) == len(values)
        if len(names) != len(values) and not (len(names) <= 1 and is_told_apart):
            self._reject(
                "ambiguous", "does not say which value goes with which object", wording, values, sentence
            )
        elif not names and self.wordings.label:
            self._reject(
                "no-object", "does not say which object the value belongs to", wording, values, sentence
            )
        else:
            if len(names) == 1:
                self.topics[index] = names[0]
            for at, (value, setting) in enumerate(zip(values, settings, strict=True)):
                name = names[at % len(names)] if names else None
                self._add_value(
                    index,
                    sentence,
                    wording,
                    statement,
                    value,
                    name,
                    " ".join(filter(None, (owners.setting, setting))),
                )

    def _add_value(
        self,
        index: int,
        sentence: Sentence,
        wording: Wording,
        statement: Statement,
        value: Measurement,
        name: Name | None,
        setting: str,
    ) -> None:
        cited = sentence_is_cited(sentence.text, value.start, value.end)
        written = self._written(index, (value.start, value.end))
        if claim := self.findings.quantity_claim(wording, value, written, name, cited=cited):
            line = (self.block, index, name.place.start if name else -1)
            self.findings.found.append(
                Finding(
                    claim=claim,
                    name=name,
                    line=line,
                    variant=setting,
                    note=statement.qualifier,
                    qualified=bool(statement.qualifier),
                    # A share outside the table is one of another mixture, which the row could not show.
                    loose=statement.kind == "listed" or wording.is_share,
                )
            )

    def _reject(
        self, rule: str, what: str, wording: Wording, values: list[Measurement], sentence: Sentence
    ) -> None:
        for value in (value for value in values if compatible(value.unit, wording.unit)):
            self.findings.reject(rule, f"The sentence {what}: {sentence.text}", wording.field, value.text)

    def _written(self, index: int, span: Span) -> Name:
        start, end = self.spans[index]
        place = prose_place(self.paper, self.block, start + span[0], start + span[1])
        text = self.paragraph.text
        return Name(text[start + span[0] : start + span[1]], text[start:end], place)

    def _may_be_object(self, name: Name) -> bool:
        """Things in the sky have numbers or proper names. A bare acronym is a telescope or a survey."""
        start = name.place.start
        if "chemical" in self.wordings.kinds and _ACTED_ON.search(self.paper.text, max(0, start - 30), start):
            return False
        if name_key(name.text) in self.known:
            return True
        if "chemical" in self.wordings.kinds:
            return not _TEST_SUBJECT.match(self.paper.text, name.place.end)
        if "sky" not in self.wordings.kinds:
            return True
        return bool(_DIGIT.search(name.text)) or not (
            name.text.islower() or re.fullmatch(r"[A-Z]{3,}", name.text)
        )

    def _referent(self, index: int, statement: Statement, pronoun: str) -> Name | None:
        """What "it" or "the galaxy" stands for, if only one object has been named just before."""
        label = self.wordings.label
        is_own_word = bool(label and pronoun in label.stems) or (pronoun == self.wordings.body != "")
        stands_in = pronoun in _STAND_INS and self.wordings.kinds <= {KIND_OF.get(pronoun)}
        if not (is_own_word or stands_in or pronoun in ("it", "we", "the")):
            return None
        if pronoun == "the" and self.paragraph.kind != "abstract":
            return self.topics.get(index) or self.topics.get(index - 1)
        for at in range(index, max(-1, index - 3), -1):
            start, end = self.spans[at]
            text = self.paragraph.text[start : start + statement.start if at == index else end]
            if at in self.topics:
                return self.topics[at]
            if at == index and re.match(r"Its? ", text):
                continue
            named = {name_key(found[0]): found.span() for found in DESIGNATION.finditer(text)}
            subject = names_after(text, 0, self.known)[0]
            if len(subject) == 1 and (
                pronoun == "it" or (key := name_key(text[slice(*subject[0])])) in named or key in self.known
            ):
                return self._written(at, subject[0])
            if len(named) == 1:
                return self._written(at, *named.values())
            if named or (subject and not is_own_word):
                return None
            if at < index and not re.match(r"(?:Its?|We|Th(?:e|is) \w+)\b", text):
                break
        return (
            self.title_subject
            if self.paragraph.kind == "abstract" or pronoun == "we" or is_own_word
            else None
        )
