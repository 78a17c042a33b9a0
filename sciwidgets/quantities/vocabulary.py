"""Every spelling of a unit that is understood, and what it stands for.

Prefixes are listed unit by unit. Left to combine freely they would read "pH" as picohenry, "as" as
attosecond and "at" as an atmosphere.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple


class Symbol(NamedTuple):
    """`scale` times `base`: a pint unit, or after `#` a kind of thing that converts only to itself."""

    base: str
    scale: float = 1.0
    basis: str | None = None


SHARE = "#share"

# Units that pint lacks or defines otherwise. Its angles are plain numbers, and its gauss is no multiple
# of the tesla. Sun, Earth and Jupiter have the IAU 2015 nominal values, with equatorial radii.
PINT_DEFINITIONS = (
    "arc_deg = [plane_angle]",
    "arc_min = arc_deg / 60",
    "arc_sec = arc_deg / 3600",
    "arc_rad = 180 / pi * arc_deg",
    "arc_sr = arc_rad ** 2",
    "per_minute = 1 / minute",
    "si_oersted = 250 / pi * ampere / meter",
    "jansky = 1e-26 * watt / meter ** 2 / hertz",
    "gram_per_liter = gram / liter",
    "solar_mass = 1.3271244e20 * meter ** 3 / second ** 2 / gravitational_constant",
    "earth_mass = 3.986004e14 * meter ** 3 / second ** 2 / gravitational_constant",
    "jupiter_mass = 1.2668653e17 * meter ** 3 / second ** 2 / gravitational_constant",
    "solar_radius = 6.957e8 * meter",
    "earth_radius = 6.3781e6 * meter",
    "jupiter_radius = 7.1492e7 * meter",
    "solar_luminosity = 3.828e26 * watt",
    "molar_dalton = gram / mole",
)

_PREFIXES = {
    "f": ("femto", 1e-15),
    "p": ("pico", 1e-12),
    "n": ("nano", 1e-9),
    "μ": ("micro", 1e-6),
    "m": ("milli", 1e-3),
    "c": ("centi", 1e-2),
    "d": ("deci", 1e-1),
    "h": ("hecto", 1e2),
    "k": ("kilo", 1e3),
    "M": ("mega", 1e6),
    "G": ("giga", 1e9),
    "T": ("tera", 1e12),
    "P": ("peta", 1e15),
}

# base: (symbols, names that also take a plural, prefixes)
_UNITS = {
    "meter": ("m", "meter metre", "fpnμmcdk"),
    "angstrom": ("Å", "angstrom ångström", "m"),
    "inch": ("inches", "inch", ""),
    "foot": ("ft feet", "foot", ""),
    "mile": ("mi", "mile", ""),
    "astronomical_unit": ("au AU", "astronomicalunit", ""),
    "light_year": ("ly", "lightyear", "kMG"),
    "parsec": ("pc", "parsec", "kMG"),
    "hectare": ("ha", "hectare", "kM"),
    "acre": ("", "acre", ""),
    "liter": ("L l ℓ", "liter litre", "fpnμmcd"),
    "gram": ("g", "gram gramme", "fpnμmkMGTP"),
    "metric_ton": ("t", "tonne", "kMG"),
    "pound": ("lb lbs", "pound", ""),
    "molar_dalton": ("Da", "dalton", "kM"),
    "second": ("s sec secs", "second", "fpnμmk"),
    "minute": ("min mins", "minute", ""),
    "hour": ("h hr hrs", "hour", ""),
    "day": ("d", "day", ""),
    "week": ("wk wks", "week", ""),
    "month": ("mo", "month", ""),
    "year": ("yr yrs y a", "year annum", "kMG"),
    "century": ("centuries", "century", ""),
    "hertz": ("Hz", "hertz", "nμmkMGT"),
    "per_minute": ("rpm RPM bpm", "", ""),
    "mile_per_hour": ("mph", "", ""),
    "kelvin": ("K °K degreesK", "kelvin degreeskelvin", "nμmM"),
    "degree_Celsius": ("°C °c oC degC degreesC degreeC", "celsius degreescelsius degreecelsius", ""),
    "degree_Fahrenheit": ("°F degF degreesF", "fahrenheit degreesfahrenheit", ""),
    "mole": ("mol mols", "mole", "fpnμmck"),
    "molar": ("M", "molar", "fpnμm"),
    "katal": ("kat", "katal", "pnμ"),
    "newton": ("N", "newton", "pnμmkM"),
    "dyne": ("dyn", "dyne", ""),
    "force_kilogram": ("kgf", "", ""),
    "pascal": ("Pa", "pascal", "μmhkMGT"),
    "bar": ("bar bars", "bar", "nμmkM"),
    "atmosphere": ("atm", "", "μ"),
    "torr": ("Torr torr", "", "m"),
    "millimeter_Hg": ("mmHg", "", ""),
    "centimeter_H2O": ("cmH2O", "", ""),
    "psi": ("psi", "", "k"),
    "joule": ("J", "joule", "fpnμmkMGTP"),
    "erg": ("erg", "erg", ""),
    "calorie": ("cal", "", "kM"),
    "electron_volt": ("eV", "electronvolt", "μmkMGTP"),
    "hartree": ("", "hartree", ""),
    "watt_hour": ("Wh", "", "μmkMGT"),
    "watt": ("W", "watt", "pnμmkMGT"),
    "volt_ampere": ("VA", "", "kM"),
    "ampere": ("A", "ampere amp", "fpnμmk"),
    "ampere_hour": ("Ah", "", "μm"),
    "coulomb": ("C", "coulomb", "pnμm"),
    "volt": ("V", "volt", "nμmkM"),
    "ohm": ("Ω ohm Ohm", "ohm", "μmkMG"),
    "siemens": ("S", "siemens", "pnμmdkM"),
    "farad": ("F", "farad", "fpnμm"),
    "henry": ("H", "henry", "nμm"),
    "tesla": ("T", "tesla", "pnμm"),
    "si_oersted": ("Oe", "oersted", "k"),
    "bohr_magneton": ("μB μ_B", "", ""),
    "debye": ("", "debye", ""),
    "barn": ("", "barn", "fpnμm"),
    "becquerel": ("Bq", "becquerel", "mkMG"),
    "curie": ("Ci", "curie", "nμm"),
    "gray": ("Gy", "", "μmck"),
    "lux": ("lx", "lux", "k"),
    "lumen": ("lm", "", ""),
    "jansky": ("Jy", "jansky", "nμmM"),
    "arc_deg": ("° deg", "degree", ""),
    "arc_min": ("′", "arcmin arcminute", ""),
    "arc_sec": ("″ ′′ ''", "arcsec arcsecond", "μm"),
    "arc_rad": ("rad", "radian", "μm"),
    "arc_sr": ("sr", "steradian", ""),
    "#sievert": ("Sv", "sievert", "μm"),
    "#magnitude": ("mag", "magnitude", "m"),
    "#dex": ("dex", "", ""),
    "#decade": ("dec", "", ""),
    "#international unit": ("IU UI", "", "μmk"),
    "#enzyme unit": ("U", "", "μmk"),
    "#equivalent": ("Eq eq equiv", "", "μm"),
    "#osmole": ("Osm osm Osmol osmol", "", "m"),
    "#base pair": ("bp", "", "kMG"),
    "#byte": ("B", "byte", "kMGT"),
    "#bit per second": ("bps", "", "kMG"),
    "#bit": ("bit", "bit", "kMG"),
    "#HV": ("HV Hv VHN", "", ""),
    "#CFU": ("CFU cfu CFUs UFC", "", ""),
    "#PFU": ("PFU pfu", "", ""),
    "#pixel": ("px pix", "pixel", ""),
    "#square": ("sq □", "", ""),
    "#fold": ("fold folds times", "", ""),
    "#copy": ("copy copies", "", ""),
}
# Without a prefix these are far more often a hydrogen count or a label.
_NEVER = ("H", "B")
_OWN_KIND = "HRC HRB HB HBW dB dBm dBA emu NTU psu PSU sccm nt cd RIU"
COUNTED = (
    "cell cycle particle atom molecule count photon event spore seed plant grain colony disc disk well "
    "beam beat breath individual person patient animal mouse rat cow egg larva star galaxy site step "
    "unit dose serving capita head leaf fruit pot sample tablet"
)

_MULTIPLES = {
    Symbol("meter", 1e-6): "micron microns",
    Symbol("liter", 1e-3): "cc mls",
    Symbol("gram", 1e-6): "mcg",
    Symbol("gram"): "gr gm",
    Symbol("pound", 1 / 16): "oz",
    Symbol("psi", 1e3): "ksi",
    Symbol("molar_dalton"): "amu",
    Symbol("volt", 1e3): "KV",
    Symbol("electron_volt"): "ev",
    Symbol("#centrifugal force"): "×g xg rcf RCF",
    Symbol("gram", 1e3): "Kg",
    Symbol("meter", 1e3): "Km",
    Symbol("hertz", 1e3): "KHz",
    Symbol("pascal", 1e3): "KPa",
    Symbol("pascal", 1e6): "Mpa",
    Symbol("pascal", 1e9): "Gpa",
    Symbol("electron_volt", 1e3): "KeV",
    Symbol("molar_dalton", 1e3): "kD KDa",
    Symbol("year", 10): "decade decades",
    Symbol("poise", 1e-2): "cP",
    Symbol("tesla", 1e-4): "G gauss Gauss",
    Symbol("tesla", 1e-1): "kG",
    Symbol("tesla", 1e-7): "mG",
    Symbol("tesla", 1e-10): "μG",
    Symbol("arc_sec", 1e-3): "mas",
    Symbol("arc_sec", 1e-6): "μas uas",
    Symbol("#base pair", 1e3): "kb",
    Symbol("#base pair", 1e6): "Mb",
    Symbol("gram_per_liter", 10): "%w/v %m/v %wt/vol w/v%",
    # Body surface, as in a filtration rate. Spellings are looked up without their dots and spaces.
    Symbol("#1.73 m2"): "173m2 173m^2",
    Symbol(SHARE, 1e-2): "% percent pct",
    Symbol(SHARE, 1e-2, "mass"): "wt% mass% weight% %wt %w/w %m/m w/w% %byweight %bymass wtpct %wt/wt",
    Symbol(SHARE, 1e-2, "volume"): "vol% volume% %vol %v/v v/v% %byvolume %vol/vol",
    Symbol(SHARE, 1e-2, "amount"): "mol% mole% %mol",
    Symbol(SHARE, 1e-2, "atoms"): "at% atom% atomic%",
    Symbol(SHARE, 1e-2, "volume per mass"): "%v/w",
    Symbol(SHARE, 1e-3): "‰ permil permille",
    Symbol(SHARE, 1e-6): "ppm",
    Symbol(SHARE, 1e-6, "volume"): "ppmv",
    Symbol(SHARE, 1e-6, "mass"): "ppmw",
    Symbol(SHARE, 1e-9): "ppb",
    Symbol(SHARE, 1e-9, "volume"): "ppbv",
    # Parts per thousand to an astronomer, per trillion to a chemist.
    Symbol("#ppt"): "ppt",
}
_BODIES = {
    "solar": "⊙ sun Sun sol solar",
    "earth": "⊕ E Earth earth",
    "jupiter": "J Jup jup Jupiter jupiter",
}


def _spellings() -> Iterator[tuple[str, Symbol]]:
    for body, marks in _BODIES.items():
        for letter, measure, plural in (("M", "mass", "masses"), ("R", "radius", "radii")):
            symbol = Symbol(f"{body}_{measure}")
            for mark in marks.split():
                yield from ((letter + joint + mark, symbol) for joint in ("", "_"))
            yield from ((body + word, symbol) for word in (measure, plural))
    for word in ("L⊙", "L_⊙", "Lsun", "L_sun", "LSun", "L_Sun", "Lsol", "solarluminosities"):
        yield word, Symbol("solar_luminosity")
    # What follows overrides the bodies, so MJ is a megajoule and only M_J a Jupiter mass.
    for base, (symbols, names, prefixes) in _UNITS.items():
        for prefix in ("", *prefixes):
            prefix_name, scale = _PREFIXES.get(prefix, ("", 1.0))
            for short in (prefix, "u") if prefix == "μ" else (prefix,):
                spelled = (short + symbol for symbol in symbols.split())
                yield from ((word, Symbol(base, scale)) for word in spelled if word not in _NEVER)
            for name in names.split():
                yield from ((prefix_name + name + plural, Symbol(base, scale)) for plural in ("", "s"))
    yield from ((word, Symbol(f"#{word}")) for word in _OWN_KIND.split())
    yield from ((noun + plural, Symbol(f"#{noun}")) for noun in COUNTED.split() for plural in ("", "s"))
    yield from ((word, symbol) for symbol, words in _MULTIPLES.items() for word in words.split())


SYMBOLS = dict(_spellings())

LENGTHS = frozenset(("meter", "angstrom", "inch", "foot", "mile", "parsec", "astronomical_unit"))
TIMES = frozenset(("second", "minute", "hour", "day", "week", "month", "year", "century"))
TEMPERATURES = frozenset(("kelvin", "degree_Celsius", "degree_Fahrenheit"))
COUNTS = frozenset(f"#{noun}" for noun in (*COUNTED.split(), "fold", "copy"))
# Enough to say without loading pint that the commonest units do not convert.
DIMENSIONS = {
    **dict.fromkeys((*LENGTHS, *(f"{body}_radius" for body in _BODIES)), "length"),
    **dict.fromkeys(("gram", *(f"{body}_mass" for body in _BODIES)), "mass"),
    **dict.fromkeys(TIMES, "time"),
    **dict.fromkeys(TEMPERATURES, "temperature"),
    **dict.fromkeys(("arc_deg", "arc_min", "arc_sec"), "angle"),
    **dict.fromkeys(COUNTS, "count"),
    SHARE: "share",
}
# Pairs that a bare space multiplies. Elsewhere the second word is more often prose: "5 mM K", "2 g N".
PRODUCTS = frozenset(
    (
        *((first, "second") for first in ("pascal", "joule", "newton", "volt", "erg")),
        *((first, "hour") for first in ("ampere", "watt")),
        *((first, "meter") for first in ("ohm", "newton", "tesla")),
        ("meter", "parsec"),
        # In "h^-1 Mpc" h is the Hubble parameter; read as one unit, it converts to no length.
        ("hour", "parsec"),
        ("hour", "solar_mass"),
    )
)
# After a slash there are more: "J/mol K", "W/m K", "mg/kg day".
PRODUCTS_BELOW_THE_LINE = frozenset(
    (first, second) for first in ("meter", "mole", "gram", "liter") for second in ("kelvin", *TIMES)
)
