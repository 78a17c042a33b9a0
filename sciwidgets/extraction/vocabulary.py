"""The general words of scientific English that the rules lean on. All are lower case and singular."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

_IRREGULAR = {
    "radii": "radius", "moduli": "modulus", "nuclei": "nucleus", "fungi": "fungus", "taxa": "taxon",
    "indices": "index", "axes": "axis", "maxima": "maximum", "minima": "minimum", "spectra": "spectrum",
    "bacteria": "bacterium", "genera": "genus", "lives": "life", "species": "species", "series": "series",
    "gases": "gas", "gas": "gas", "lens": "lens", "bias": "bias",
}  # fmt: skip


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


@lru_cache(maxsize=8192)
def singular(word: str) -> str:
    word = word.lower()
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is", "ics")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def plurals(word: str) -> list[str]:
    irregular = [plural for plural, one in _IRREGULAR.items() if one == word]
    return irregular or [word[:-1] + "ies" if re.search("[^aeiou]y$", word) else word + "s", word + "es"]


def stems(text: str) -> list[str]:
    """The words of a text, without footnote marks."""
    return [singular(word) for word in re.findall(r"[^\W_]+", re.sub(r"\^(?:\{[^{}]*\}|\w)", " ", text))]


PREPOSITIONS = word_set(
    """of for in at on by from with without to into under over after before during between within among per vs
    versus against via through across around near above below upon along using towards toward throughout
    unlike despite besides except beyond"""
)

# Beside a field's word these leave the quantity what it is.
NEUTRAL = word_set(
    """the a an its their mean average avg median value measured observed derived estimated determined
    obtained experimental exp adopted final overall relative rel best fit fitted sd se sem std iqr
    corresponding respective high low higher lower highest lowest large small good excellent remarkable
    superior impressive outstanding promising encouraging very much significantly similar same improved
    enhanced precise approximate cgs elevated stable acceptable favorable favourable exceptional ultrahigh
    moderate decent satisfactory considerable extremely extraordinary appreciable"""
)

# Beside a field's word these make it another quantity.
DERIVED = word_set(
    """error err uncertainty deviation ratio change difference increase decrease reduction loss gain retention
    fading decay drop shift offset variation gradient derivative residual prior threshold cutoff cut bin step
    resolution precision accuracy tolerance correction excess improvement enhancement delta δ rsd cv variance
    scatter dispersion flag ref reference source method rank rise increment distribution"""
)

# A table "by age group" holds no ages.
BINS = word_set("group class category bracket")

# What is measured, as opposed to the sample that it is measured on.
QUANTITIES = word_set(
    """time temperature temp pressure mass weight length width height depth thickness diameter radius size
    distance separation volume area density rate speed velocity frequency period duration age energy power
    voltage potential current capacity conductivity resistance strength stress strain modulus hardness
    elongation efficiency yield recovery inhibition activity mortality viability survival growth
    germination conversion selectivity purity similarity match matching quality qual probability score
    index indice factor coefficient constant number count dose dosage concentration conc content amount
    level fraction percentage percent proportion abundance composition moisture humidity ph flux
    luminosity magnitude redshift wavelength angle slope intercept cycle limit point intensity absorbance
    scavenging repellency toxicity porosity axis mic mbc mfc ic50 lc50 ec50 cytotoxicity formula cost year
    range sensitivity specificity prevalence incidence reliability confidence"""
)

# Headings of columns that index, identify or test the rows.
BOOKKEEPING = word_set(
    """no n nr num sn peak entry order rt tr ri ki lri rri ai ric ril kic kil lit retention kovat kováts
    mw mz cas id identification ion p f t df r2 lod loq lsd sig significance pvalue"""
)

# In per cent, these all mean the part that something makes of a whole.
SHARES = word_set(
    "share percentage percent pct proportion content composition abundance amount concentration conc area"
)

# What the usual one-letter subscripts stand for. Longer ones start the word itself: P_orb, "orbital".
SUBSCRIPTS = {
    **dict.fromkeys(("*", "⋆", "★", "star"), "star stellar"),
    **dict.fromkeys(("e", "h", "eff"), "effective half light"),
    "p": "planet planetary",
    "c": "core critical",
    "m": "melting",
    "b": "boiling",
    "y": "yield",
}

# A heading of these words gathers several quantities, and says nothing about any one of them.
TOPICS = word_set(
    """property parameter characteristic quantity measurement result data structure structural physical
    mechanical chemical electrochemical thermal optical basic general photometry photometric kinematic
    kinematics geometry performance trait and"""
)

ELEMENTS = word_set(
    """H Li Be B C N O F Na Mg Al Si P S Cl K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Rb Sr Y Zr Nb Mo
    Ru Rh Pd Ag Cd In Sn Sb Te I Cs Ba La Ce Pr Nd Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl
    Pb Bi Th U"""
)

# Headings that fit a column of names of any kind.
NAMING = word_set("name id identifier designation object label code target item number")

_KINDS = {
    "chemical": """compound constituent component chemical molecule volatile metabolite analyte substance
        inhibitor drug ligand element metal compd cpd phytochemical phytoconstituent""",
    "organism": """species organism microorganism microbe bacterium fungus yeast strain pathogen isolate
    plant taxon cultivar variety genotype accession population insect animal herb""",
    "sky": """galaxy star planet exoplanet cluster dwarf pulsar quasar asteroid comet supernova nebula host
        companion binary satellite udg""",
    "material": """material alloy steel electrolyte electrode anode cathode catalyst composite polymer ceramic
        glass film membrane cell device battery powder oxide""",
    "target": "kinase enzyme protein receptor gene construct",
    "place": "site station location locality region country lake basin origin",
    "class": "class classification category family",
    "preparation": "sample specimen oil extract treatment group formulation batch",
}
KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_ALIKE = ({"chemical", "material"}, {"preparation", "material"}, {"preparation", "organism"})


def kinds(words: Iterable[str]) -> set[str]:
    return {KIND_OF[word] for word in words if word in KIND_OF}


def kinds_differ(first: set[str], second: set[str]) -> bool:
    """Whether two sets of kinds are both known and cannot describe the same things."""
    return bool(first and second) and not any(a == b or {a, b} in _ALIKE for a in first for b in second)
