"""A value is kept only as the paper states it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sciwidgets as sw
from sciwidgets.papers import read_text


def bounds(entity, field="radius"):
    return entity[field], entity[f"{field}_lo"], entity[f"{field}_hi"]


@pytest.mark.parametrize(
    ("written", "said", "expected"),
    [
        ("3.2 ± 0.4 kpc", "3.2 ± 0.4 kpc", (3.2, 2.8, 3.6)),
        ("3.2 ± 0.4 kpc", "3.2", (3.2, 2.8, 3.6)),
        ("3.2 ± 0.4 kpc", 3.2, (3.2, 2.8, 3.6)),
        ("3.2 ± 0.4 kpc", "3.2 ± 0.9 kpc", (3.2, 2.8, 3.6)),
        ("3.2 ± 0.4 kpc", r"$3.2\pm0.4$ kpc", (3.2, 2.8, 3.6)),
        ("3.2 ± 0.4 kpc", {"value": 3.2, "unit": "kpc"}, (3.2, 2.8, 3.6)),
        ("3.20 kpc", 3.2, (3.2, None, None)),
        ("5 kpc", 5.0, (5, None, None)),
        ("1,200 pc", 1200, (1.2, None, None)),
        ("850 pc", "850 kpc", (0.85, None, None)),
        ("850 pc", "0.85 kpc", (0.85, None, None)),
        ("850 pc", 0.85, (0.85, None, None)),
        ("< 5 kpc", "5", (None, None, 5)),
        ("less than 5 kpc", "5 kpc", (None, None, 5)),
        ("5 kpc", "< 5 kpc", (5, None, None)),
        ("2–4 kpc", "4 kpc", (None, 2, 4)),
        ("2–4 kpc", "2-4", (None, 2, 4)),
        ("2.1 × 10^3 pc", "2.1", (2.1, None, None)),
        ("2.1 × 10^3 pc", "2.1e3 pc", (2.1, None, None)),
        ("1.5^{+0.3}_{-0.2} kpc", "1.5", (1.5, 1.3, 1.8)),
        ("three kpc", "3 kpc", (3, None, None)),
        ("−5.3 kpc", "5.3", (-5.3, None, None)),
    ],
)
async def test_the_stored_measurement_is_the_papers(extract, written, said, expected):
    paper = read_text(f"DF44 has a radius of {written}.")
    (entity,) = await extract(paper, {"name": "DF44", "radius": said})
    assert bounds(entity) == pytest.approx(expected)
    for claim in entity.claims:
        assert paper.text[claim.place.start : claim.place.end] == claim.text
        assert claim.text in claim.evidence
        assert claim.linked


@pytest.mark.parametrize(
    ("written", "said", "rule"),
    [
        ("4.7 kpc", "9.7 kpc", "not-found"),
        ("19.7 kpc", "9.7 kpc", "not-found"),
        ("9.75 kpc", "9.7 kpc", "not-found"),
        ("9.7 kpc", "97 kpc", "not-found"),
        ("9.7 kpc", "-9.7 kpc", "not-found"),
        ("3.2 ± 0.4 kpc", "0.4 kpc", "not-found"),
        ("2–4 kpc", "3 kpc", "not-found"),
        ("2 × 10^3 pc", "2 × 10^4 pc", "not-found"),
        ("2 × 10^3 pc", "3", "not-found"),
        ("10^3 pc", "10", "not-found"),
        ("4.7 kpc", "44", "not-found"),
        ("4.7 kpc", "large", "not-found"),
        ("4.7 kpc", ["4.7", "9.7"], "malformed"),
        ("4.7 kpc", True, "not-found"),
        ("12 arcsec", "12 arcsec", "unit"),
        ("12 arcsec", "12 kpc", "unit"),
        ("12", "12 kpc", "no-unit"),
    ],
)
async def test_what_the_paper_does_not_say_is_rejected(extract, written, said, rule):
    result = await extract(f"DF 44 has a radius of {written}.", {"name": "DF 44", "radius": said})
    assert result == []
    assert [(each.rule, each.field, each.label) for each in result.rejections] == [(rule, "radius", "DF 44")]


async def test_a_unit_rejection_names_both_units(extract):
    result = await extract("DF44 has a radius of 12 arcsec.", {"name": "DF44", "radius": "12"})
    assert "arcsec" in result.rejections[0].reason
    assert "kpc" in result.rejections[0].reason


async def test_a_converted_temperature_is_found(extract):
    item = {"name": "PEO", "melting point": "338.15 K"}
    (entity,) = await extract("PEO has a melting point of 65 ± 2 °C.", item, fields="name, melting point[K]")
    assert bounds(entity, "melting point") == pytest.approx((338.15, 336.15, 340.15))


@pytest.mark.parametrize(
    ("heading", "cell", "said", "expected"),
    [
        ("Mass (10^8 Msun)", "2.1", "2.1", 2.1e8),
        ("Mass (10^8 Msun)", "2.1", "2.1 Msun", 2.1e8),
        ("Mass (10^8 Msun)", "2.1", 2.1e8, 2.1e8),
        ("Mass (10^8 Msun)", "2.1", "2.1 × 10^8 Msun", 2.1e8),
        ("log Mass (Msun)", "8.0", "8.0", 1e8),
        ("log Mass (Msun)", "8.0", "1e8", 1e8),
        ("Mass (Msun)", "2,15", "2.15", 2.15),
    ],
)
async def test_a_heading_gives_the_unit_and_scale(extract, heading, cell, said, expected):
    paper = read_text(f"| Name | {heading} |\n|---|---|\n| DF44 | {cell} |")
    (entity,) = await extract(paper, {"name": "DF44", "mass": said}, fields="name, mass[Msun]")
    assert entity["mass"] == pytest.approx(expected)
    claim = entity.claims[1]
    assert (claim.text, claim.place.row, claim.place.column, claim.linked) == (cell, 0, 1, True)


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("DF 44", "DF44"),
        ("NGC 1052−DF2", "NGC1052-DF2"),
        ("α-Pinene", "alpha-pinene"),
        ("α-pinene", r"$\alpha$-pinene"),
        ("LiFePO4", "LiFePO₄"),
        ("S. aureus", "Staphylococcus aureus"),
        ("(E)-Caryophyllene", "(E)-caryophyllene"),
        ("Ca(OH)2", "Ca(OH)2"),
    ],
)
async def test_a_name_is_stored_as_the_paper_spells_it(extract, written, said):
    (entity,) = await extract(f"{written} has a radius of 3 kpc.", {"name": said, "radius": "3 kpc"})
    assert entity["name"] == written
    assert entity.claims[1].linked


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("DF44", "DF4"),
        ("DF44", "DF17"),
        ("CO", "Co"),
        ("KK 12-3", "KK 1-23"),
        ("J12+56", "J12-56"),
        ("A1.5", "A1"),
    ],
)
async def test_an_object_that_the_paper_never_names_is_rejected(extract, written, said):
    result = await extract(f"{written} has a radius of 3 kpc.", {"name": said, "radius": "3 kpc"})
    assert result == []
    assert "never names" in result.rejections[0].reason


async def test_references_are_not_evidence(extract):
    paper = "DF44 has a radius of 4.7 kpc.\n\n## References\n\n1. Roe, A. (2019). DF17, a galaxy of 9.7 kpc."
    result = await extract(paper, {"name": "DF44", "radius": "9.7 kpc"}, {"name": "DF17"}, passages="all")
    assert result == []
    assert [each.field for each in result.rejections] == ["radius", "name"]


async def test_one_bad_item_or_value_does_not_cost_the_good_ones(extract):
    paper = "DF44 has a radius of 4.7 kpc. DF2 has a radius of 2.2 kpc."
    items = ["words", 7, {"other": 1}, {"radius": "2.2 kpc"}, {"name": None, "radius": None}]
    result = await extract(paper, *items, {"name": "DF44", "radius": "4.7", "distance": "99 Mpc", "x": 1})
    assert [(each["name"], each["radius"], each["distance"]) for each in result] == [("DF44", 4.7, None)]
    assert [each.rule for each in result.rejections] == [*["malformed"] * 3, "no-object", "not-found"]


async def test_a_quoted_value_is_marked_and_an_own_statement_is_preferred(extract):
    quoted = "Roe et al. (2019) found that DF44 has a radius of 4.7 kpc."
    item = {"name": "DF44", "radius": "4.7 kpc"}
    (entity,) = await extract(quoted, item)
    assert (entity.claims[1].cited, entity["context"]) == (True, "cited")
    (entity,) = await extract(f"{quoted}\n\nWe find that DF44 has a radius of 4.7 kpc.", item)
    assert not entity.claims[1].cited
    (entity,) = await extract("Previous work found that DF44 has a radius of 4.7 kpc.", item)
    assert entity.claims[1].cited


async def test_context_is_kept_only_in_the_papers_words(extract):
    paper = "DF44 has a radius of 4.7 kpc in the g band and 4.1 kpc in the r band."
    result = await extract(
        paper,
        {"name": "DF44", "radius": "4.7 kpc", "context": "G band"},
        {"name": "DF44", "radius": "4.1 kpc", "context": "at 300 K"},
    )
    assert [each["context"] for each in result] == ["g band", ""]


async def test_column_headings_tell_two_rows_of_one_object_apart(extract):
    paper = "| Name | Radius, g (kpc) | Radius, r (kpc) |\n|---|---|---|\n| DF44 | 4.7 | 4.1 |"
    result = await extract(paper, {"name": "DF44", "radius": "4.7"}, {"name": "DF44", "radius": "4.1"})
    assert [each["context"] for each in result] == ["Radius, g (kpc)", "Radius, r (kpc)"]


async def test_claims_say_who_was_asked_and_how(extract):
    paper, item = "DF44 has a radius of 4.7 kpc.", {"name": "DF44", "radius": "4.7"}
    plain, prompted = [(await extract(paper, item, prompt=prompt))[0].claims[1] for prompt in ("", "Dwarfs.")]
    assert plain.extractor == "scripted"
    assert plain.prompt_fingerprint != prompted.prompt_fingerprint
    assert plain.schema_fingerprint == prompted.schema_fingerprint != ""


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("DF4.7 kpc-^|(\\\n\ud800İ", max_size=9),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "radius", "context", "value"]), inner)
    ),
    max_leaves=6,
)


@given(item=JSON, radius=JSON, fields=st.sampled_from(["name, radius[kpc]", None]))
async def test_no_reply_yields_a_number_that_is_not_in_the_paper(item, radius, fields):
    class Client:
        async def complete_json(self, system, user, schema):
            return {"items": [item, {"name": "DF4", "radius": radius}]}

    paper = read_text("İ saw that DF4 has a radius of 4.7 kpc.")
    result = await sw.AsyncLLMEntityExtractor(Client(), "Radii.", fields=fields).extract(paper)
    for claim in (claim for entity in result for claim in entity.claims):
        assert paper.text[claim.place.start : claim.place.end] == claim.text
        assert claim.value in (claim.text, 4.7)


@pytest.mark.parametrize(
    ("paper", "field", "expected"),
    [
        ("| Name | log g |\n|---|---|\n| DF44 | 4.5 |", "log g[]", 4.5),
        ("DF44 has log g = 4.5.", "log g[]", 4.5),
        ("DF44 has log(M/Msun) = 4.5.", "mass[Msun]", 10**4.5),
        ("DF44 has a log mass of 4.5 Msun.", "mass[Msun]", 10**4.5),
    ],
)
async def test_a_logarithm_is_undone_unless_the_field_asks_for_it(extract, paper, field, expected):
    key = field.partition("[")[0]
    (entity,) = await extract(paper, {"name": "DF44", key: "4.5"}, fields=f"name, {field}")
    assert entity[key] == pytest.approx(expected)


async def test_a_caption_is_no_context(extract):
    paper = "Table 1. Measured galaxies.\n\n| Name | Radius (kpc) |\n|---|---|\n| DF44 | 2.90 |"
    (entity,) = await extract(paper, {"name": "DF44", "radius": "2.90", "context": "Measured galaxies."})
    assert entity["context"] == ""


async def test_a_caption_gives_each_field_its_unit(extract):
    paper = (
        "Table 1. Radius (pc) and distance (Mpc) of each galaxy.\n\n"
        "| Name | Radius | Distance |\n|---|---|---|\n| DF44 | 850 | 20 |"
    )
    (entity,) = await extract(paper, {"name": "DF44", "radius": "850", "distance": "20"})
    assert (entity["radius"], entity["distance"]) == (0.85, 20)
