"""Pairs of names that look like one, found among neighbours in sorted order and not among all pairs."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process
from rapidfuzz.distance import LCSseq

from sciwidgets.processors.cells import TEXT, Floats, Indexes, distinct, keys_of, matches
from sciwidgets.processors.names import default_keys

_WINDOW = 4
_ROMAN = re.compile(r"(?<=[a-z]{2}[ _-])(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})$")
_UNITS = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
# "DF2 (RCP 29)" holds DF2 and RCP 29; "NGC 1052-DF2" holds DF2.
_PARTS = (r"^(?P<part>.+?) ?\(.+\)$", r"^.+\((?P<part>.+)\)$", r"^.+[-_ ](?P<part>[A-Za-z]+[-_ ]?\d+)$")


def contained(names: pa.Array, keys: pa.Array) -> tuple[Indexes, Indexes]:
    """Pairs in which the second name is a part of the first."""
    wholes, parts = [], []
    for pattern in _PARTS:
        part = pc.struct_field(pc.extract_regex(names, pattern), "part")
        found = pc.index_in(keys_of(part.drop_null()), keys)
        wholes.append(pc.indices_nonzero(part.is_valid()).filter(found.is_valid()).to_numpy())
        parts.append(found.drop_null().to_numpy())
    return np.concatenate(wholes).astype(np.intp), np.concatenate(parts).astype(np.intp)


def alike(names: pa.Array, keys: pa.Array, similarity: float) -> tuple[Indexes, Indexes, Floats, Indexes]:
    """Pairs with equal numbers and like letters: both sides, the score, and 1 for an abbreviation."""
    keys = _with_arabic_numbers(names, keys)
    # What must be equal: numbers, signs, and the letter of a planet or component.
    numbers, _ = distinct(pc.replace_substring_regex(keys, r"(\d[A-Za-z]$)|\pL+", r"\1"))
    letters = pc.utf8_lower(pc.replace_substring_regex(keys, r"\PL+", ""))
    first, second = _neighbours(numbers, letters)
    codes, words = distinct(letters)
    # A catalogue has few prefixes, so most pairs repeat another's letters.
    pairs, which = np.unique(codes[first] * len(words) + codes[second], return_inverse=True)
    left, right = (words.take(side).to_pylist() for side in np.divmod(pairs, max(len(words), 1)))
    scores = process.cpdist(left, right, scorer=fuzz.ratio, dtype=np.float64)[which]
    shared = process.cpdist(left, right, scorer=LCSseq.similarity)[which]
    lengths = pc.utf8_length(letters).to_numpy()
    short = np.where(lengths[first] <= lengths[second], first, second)
    initials, _ = distinct(pc.utf8_slice_codeunits(letters, 0, 1))
    # "DF44" and "E. coli" can be abbreviations, while "ethane" is not one of "ethanethiol".
    shortened = matches(names, r"[A-Z][A-Za-z]{0,3}[-_ ]?(?:\d.*|[IVX]+)|\pL{1,3}\. ?\pL.*")[short]
    abbreviated = shortened & (shared == lengths[short]) & (initials[first] == initials[second])
    # Co and CO have different keys on purpose.
    only_case = (scores == 100) & (lengths[short] < 3)
    kept = ((scores >= similarity) | abbreviated) & ~only_case & (lengths[short] > 0)
    return first[kept], second[kept], scores[kept], (scores < similarity)[kept].astype(np.intp)


def _with_arabic_numbers(names: pa.Array, keys: pa.Array) -> pa.Array:
    roman = matches(names, r".*[a-z]{2}[ _-][IVX]+")
    written = [
        _ROMAN.sub(lambda found: str(10 * len(found[1]) + _UNITS.index(found[2])), name)
        for name in names.filter(roman).to_pylist()
    ]
    return pc.replace_with_mask(keys, roman, pa.array(default_keys(written), TEXT))


def _neighbours(numbers: Indexes, letters: pa.Array) -> tuple[Indexes, Indexes]:
    """Names with equal numbers that stand close together when sorted by their starts, or by their ends."""
    rows = np.flatnonzero(np.bincount(numbers)[numbers] > 1)
    pairs = [np.empty(0, dtype=np.intp)]
    for words in (letters.take(rows), pc.utf8_reverse(letters.take(rows))):
        table = pa.table({"numbers": numbers[rows], "words": words})
        order = rows[pc.sort_indices(table, [(name, "ascending") for name in table.column_names]).to_numpy()]
        for step in range(1, _WINDOW + 1):
            same = numbers[order[:-step]] == numbers[order[step:]]
            first, second = order[:-step][same], order[step:][same]
            pairs.append(np.minimum(first, second) * len(numbers) + np.maximum(first, second))
    return np.divmod(pd.unique(np.concatenate(pairs)), max(len(numbers), 1))
