"""How papers customarily write the common quantities, so that a field needs no list of their symbols."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from sciwidgets.extraction.fields import Field, label_field
from sciwidgets.extraction.vocabulary import stems, word_set
from sciwidgets.papers.model import Paper
from sciwidgets.quantities import Measurement, compatible, convert, find_quantities, parse_heading
from sciwidgets.quantities.units import parse_unit


class Custom(NamedTuple):
    """One quantity. A field takes it up through any of its names, or through one of its longer symbols."""

    names: str
    symbols: str = ""
    # What the quantity must be of: "planet", "star" or "galaxy".
    body: str = ""
    # Words that only spell out the usual sense: "orbital" for a planet's period.
    usual: str = ""
    # Words that make it another body's, or another quantity altogether.
    foreign: str = ""
    # A unit so particular that it names the quantity: "the cathode delivers 150 mAh/g".
    telling_unit: str = ""


_OF_STAR = "stellar star host primary"
_OF_PLANET = "planet planetary companion"
_APART = "projected galactocentric orbital"
_CUSTOMS = (
    Custom("radius|planet radius", "R_p R_pl R", "planet", _OF_PLANET, _OF_STAR),
    Custom("mass|planet mass", "M_p M_pl m_p M", "planet", _OF_PLANET, _OF_STAR),
    Custom("period|orbital period", "P P_orb", "planet", "orbital", f"{_OF_STAR} rotation rotational beat"),
    Custom("radius|stellar radius", "R_* R_s R", "star", _OF_STAR, _OF_PLANET),
    Custom("mass|stellar mass", "M_* M_s M", "star", _OF_STAR, _OF_PLANET),
    Custom("temperature|effective temperature", "T_eff", "star", "effective stellar", "equilibrium"),
    Custom("radius", "R_e r_e R_eff r_eff R_h r_h", "galaxy", "effective half light"),
    Custom("mass", "M_*", "galaxy", "stellar"),
    *(
        Custom("distance", "D d D_⊙ d_⊙ D_L d_L", body, "heliocentric luminosity", _APART)
        for body in ("planet", "star", "galaxy")
    ),
    Custom("effective radius|half-light radius", "R_e r_e R_eff r_eff R_h r_h"),
    Custom("planet radius|planetary radius", "R_p R_pl"),
    Custom("planet mass|planetary mass", "M_p M_pl"),
    Custom("stellar radius", "R_*"),
    Custom("stellar mass", "M_*"),
    Custom("period", "P P_orb", usual="orbital"),
    Custom("orbital period", "P P_orb"),
    Custom("rotation period|rotational period", "P_rot"),
    Custom("effective temperature", "T_eff"),
    Custom("equilibrium temperature", "T_eq"),
    Custom("semi-major axis", "a"),
    Custom("eccentricity", "e"),
    Custom("redshift", "z"),
    Custom("parallax", "ϖ π"),
    Custom("metallicity", "[Fe/H]"),
    Custom("velocity dispersion", "σ σ_v σ_los"),
    Custom("temperature", "T"),
    Custom("time", "t"),
    Custom("density", "ρ"),
    Custom("yield strength|yield stress", "YS σ_y σ_ys σ_0.2 σ0.2 Rp0.2"),
    Custom("tensile strength|ultimate tensile strength", "UTS σ_UTS σ_b R_m"),
    Custom("elongation", "EL El", usual="total failure fracture break"),
    Custom("hardness|microhardness", usual="vicker"),
    Custom("Young's modulus|Young’s modulus|elastic modulus|modulus of elasticity", "E"),
    Custom("melting point|melting temperature", "T_m mp Mp m.p. M.p."),
    Custom("boiling point|boiling temperature", "T_b bp b.p. B.p."),
    Custom("glass transition temperature", "T_g"),
    Custom("critical temperature", "T_c"),
    Custom("conductivity", "σ", telling_unit="S/cm"),
    Custom("ionic conductivity|ion conductivity", "σ σ_ion σ_i"),
    Custom("thermal conductivity", "κ λ k"),
    Custom("activation energy", "E_a"),
    Custom("band gap|band gap energy", "E_g"),
    Custom("surface area|specific surface area", "S_BET SSA", usual="bet"),
    Custom("pore volume", "V_p V_t V_total", usual="total"),
    Custom("capacity|specific capacity", telling_unit="mAh/g"),
    Custom("power density", "P_max PPD MPD", usual="peak maximum", telling_unit="W/cm2"),
    Custom("efficiency|power conversion efficiency", "PCE"),
    Custom("open-circuit voltage", "V_oc OCV"),
    Custom("short-circuit current density", "J_sc"),
    Custom("fill factor", "FF"),
    Custom("body mass index", "BMI"),
    Custom("minimum inhibitory concentration|minimal inhibitory concentration", "MIC"),
    Custom("minimum bactericidal concentration|minimal bactericidal concentration", "MBC"),
    Custom("inhibition zone|inhibition diameter", "IZ IZD DIZ ZOI ZI", usual="diameter"),
    Custom("half-life", "t_1/2 T_1/2 t1/2 T1/2 t½", usual="elimination terminal"),
    Custom("clearance", "CL"),
    Custom("odds ratio", "OR"),
    Custom("hazard ratio", "HR"),
)
_BODIES = {
    "planet": word_set("planet exoplanet planetary"),
    "star": word_set("star stellar host"),
    "galaxy": word_set("galaxy udg"),
}
_MENTIONS_READ = 200
_SIGN = re.compile("[=≈≃∼~]")
_SYMBOL_REACH = 20
_UNIT_REACH = 60
# A symbol beside a unit further than this factor from the field's is some other quantity of that dimension.
_SCALE_RANGE = 1e4


def unit_body(unit: str | None) -> str:
    """The kind of object that a unit is made for: "planet" for Earth radii, "star" for solar ones."""
    reference = _base(unit).partition("_")[0]
    return {"earth": "planet", "jupiter": "planet", "solar": "star", "parsec": "galaxy"}.get(reference, "")


def listed_body(fields: Sequence[Field]) -> str:
    """What a list of fields is about, by the word for its objects or else by its units."""
    label = label_field(fields)
    if named := _named_body(label.words if label else ()):
        return named
    bodies = {unit_body(field.unit) for field in fields} - {""}
    if "planet" in bodies:
        return "planet"
    # Solar masses and parsecs suit stars and galaxies alike; what measures the radius decides.
    if any(_base(field.unit) == "solar_radius" for field in fields):
        return "star"
    return "galaxy" if bodies else ""


def field_body(field: Field, listed: str) -> str:
    """In a list about planets, "stellar mass" and "radius[Rsun]" are the star's."""
    is_hosts = listed == "planet" and unit_body(field.unit) == "star"
    return _named_body(field.words) or ("star" if is_hosts else listed)


def custom_of(field: Field, body: str) -> Custom:
    """The custom that a field's words call up. Its own symbols decide, where it gives any."""
    keys = {_key(word) for word in field.words}
    given = {_key(word) for word in field.words if "_" in word and len(word.partition("_")[0]) < 3}
    fitting = [custom for custom in _CUSTOMS if custom.body in ("", body)]
    for custom in fitting:
        symbols = {_key(symbol) for symbol in custom.symbols.split()}
        is_named = keys & {_key(name) for name in custom.names.split("|")}
        is_abbreviated = any(len(key) > 2 for key in keys & symbols) or any(
            len(word) > 1 and word.isupper() and word in custom.symbols.split() for word in field.words
        )
        if (is_named and (not given or given & symbols)) or (is_abbreviated and not custom.body):
            return custom
    return Custom("")


def notation_of(paper: Paper) -> str:
    """The parts of a paper that give symbols their values: its tables, and the words around each "="."""
    text = paper.text
    stated = (
        text[max(0, sign.start() - _SYMBOL_REACH) : sign.end() + _UNIT_REACH] for sign in _SIGN.finditer(text)
    )
    return "\n".join([*(table.markdown for table in paper.tables), *stated])


def symbol_is_used(pattern: re.Pattern[str], text: str, unit: str) -> bool:
    """Whether a paper sets a symbol beside a unit like the field's: "P (d)", "P = 3.1 d", "| P | d |"."""
    for found in islice(pattern.finditer(text), _MENTIONS_READ):
        after = text[found.end() : found.end() + _UNIT_REACH]
        cell, _, rest = after.partition("|")
        if _SIGN.match(after.lstrip(" ")):
            units = [one.unit for one in find_quantities(after)[:1] if one.start < 4] if unit else []
        elif "|" in after:
            opening = text[max(0, found.start() - 12) : found.start()].rpartition("|")[2]
            next_cell = rest.partition("|")[0].strip()
            headings = (opening + found[0] + cell, next_cell, f"({next_cell})")
            units = [parse_heading(heading).unit for heading in headings[: 3 if unit else 1]]
        else:
            continue
        if any(is_near(written, unit) for written in units):
            return True
    return False


def is_near(written: str | None, unit: str) -> bool:
    """Whether two units measure the same thing on a similar scale: days and years, but not days and Myr."""
    if not compatible(written, unit):
        return False
    low, high = (convert(Measurement(value=number, unit=written), unit).value or 0 for number in (1, 2))
    return 1 / _SCALE_RANGE <= high - low <= _SCALE_RANGE


def _base(unit: str | None) -> str:
    parsed = parse_unit(unit or "")
    return (parsed.base or "") if parsed else ""


def _named_body(words: Iterable[str]) -> str:
    named = {stem for word in words for stem in stems(word)}
    return next((body for body, known in _BODIES.items() if known & named), "")


def _key(word: str) -> str:
    return "".join(stems(re.sub("[*⋆]", "star", word)))
