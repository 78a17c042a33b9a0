"""Ten short papers about fictional dwarf galaxies, for trying the toolkit with no key and no network."""

from pathlib import Path

SAMPLE_FIELDS = "name|galaxy|object, radius|R_e|r_h[kpc], distance|D[Mpc], mass|M_*[Msun]"


def sample_papers() -> Path:
    """The folder of sample papers, PDF and JATS. Every object and value in them is fictional."""
    return Path(__file__).with_name("papers")
