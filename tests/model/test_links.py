"""A real number given to the wrong object or field never passes as linked."""

import itertools

import pytest

from sciwidgets.papers import read_text

TWO_OBJECTS = [
    "{A} has a radius of {a}. {B} has a radius of {b}.",
    "{A} has a radius of {a}, and {B} has a radius of {b}.",
    "{A} has a radius of {a}, whereas {B} has {b}.",
    "The radius of {A} is {a}, while that of {B} is {b}.",
    "The radius of {A} is {a}; the radius of {B} is {b}.",
    "{A} and {B} have radii of {a} and {b}, respectively.",
    "The radii of {A} and {B} are {a} and {b}.",
    "We find radii of {a} and {b} for {A} and {B}, respectively.",
    "We find a radius of {a} for {A} and {b} for {B}.",
    "The radius was {a} in {A} and {b} in {B}.",
    "The largest radii were those of {A} ({a}) and {B} ({b}).",
    "The largest were {A} ({a}), {B} ({b}) and others.",
    "The radii are {a} ({A}) and {b} ({B}).",
    "{A} has a larger radius ({a}) than {B} ({b}).",
    "{A} has a radius of {a}, compared with {b} for {B}.",
    "{A} is faint. Its radius is {a}. {B} is bright. Its radius is {b}.",
    "With a radius of {a}, {A} is small. With a radius of {b}, {B} is not.",
    "Unlike {B}, {A} has a radius of {a}.\n\nUnlike {A}, {B} has a radius of {b}.",
    "{A}, a companion of {B}, has a radius of {a}.\n\n{B} (near {A}) has a radius of {b}.",
    "## {A}\n\nThe radius is {a}.\n\n## {B}\n\nThe radius is {b}.",
    "# A study of {A}\n\nThe radius is {a}.\n\n{B} has a radius of {b}.",
    "| Name | Radius |\n|---|---|\n| {A} | {a} |\n| {B} | {b} |",
    "| Property | {A} | {B} |\n|---|---|---|\n| Radius | {a} | {b} |",
    "| Name | Radius | Name | Radius |\n|---|---|---|---|\n| {A} | {a} | {B} | {b} |",
    "| Band | Radius |\n|---|---|\n| {A} | |\n| g | {a} |\n| {B} | |\n| g | {b} |",
    "| Name | Band | Radius |\n|---|---|---|\n| {A} | g | 9 kpc |\n| | r | {a} |\n| {B} | g | {b} |",
    "Table 1. Properties of {A}\n\n| Parameter | Value |\n|---|---|\n| Radius | {a} |\n\n"
    "Table 2. Properties of {B}\n\n| Parameter | Value |\n|---|---|\n| Radius | {b} |",
    "{A} has a radius of {a}.\n\nTable 1. Satellites of {A}\n\n| Name | Radius |\n|---|---|\n| {B} | {b} |",
]
NAMES = [
    ("DF44", "NGC 1052"),
    ("Draco", "Fornax"),
    ("thymol", "linalool"),
    ("LLZO", "LATP"),
    ("UDG-1", "UDG-12"),
]


def linked(result):
    return [claim.linked for entity in result for claim in entity.claims if claim.field != "name"]


@pytest.mark.parametrize("template", TWO_OBJECTS)
async def test_each_value_links_to_its_own_object_only(extract, template):
    for first, second in NAMES:
        paper = read_text(template.format(A=first, B=second, a="3.1 kpc", b="5.2 kpc"))
        right = [{"name": first, "radius": "3.1 kpc"}, {"name": second, "radius": "5.2 kpc"}]
        wrong = [{"name": first, "radius": "5.2 kpc"}, {"name": second, "radius": "3.1 kpc"}]
        assert linked(await extract(paper, *wrong)) == [False, False], paper.text
        for item in wrong:
            assert linked(await extract(paper, item)) == [False], (item, paper.text)
        for item in right:
            assert linked(await extract(paper, item)) == [True], (item, paper.text)
        if not template.startswith("# A study"):
            assert linked(await extract(paper, *right)) == [True, True], paper.text


@pytest.mark.parametrize(
    "text",
    [
        "DF44 has a radius of 3.1 kpc and a distance of 20 Mpc.",
        "DF44 lies at 20 Mpc and has a radius of 3.1 kpc.",
        "DF44 has a radius of 3.1 kpc at 20 Mpc.",
        "At a distance of 20 Mpc, DF44 has an effective radius of 3.1 kpc.",
        "DF44 is 20 Mpc away and 3.1 kpc in radius.",
        "The radius and distance of DF44 are 3.1 kpc and 20 Mpc, respectively.",
        "DF44 has a radius of 3.1 kpc. It is 20 Mpc from us.",
        "For DF44 we find R_e = 3.1 kpc and D = 20 Mpc.",
        "| Name | Radius (kpc) | Distance (Mpc) |\n|---|---|---|\n| DF44 | 3.1 | 20 |",
        "| Name | R_e (kpc) | D (Mpc) |\n|---|---|---|\n| DF44 | 3.1 | 20 |",
        "| Property | DF44 |\n|---|---|\n| Radius (kpc) | 3.1 |\n| Distance (Mpc) | 20 |",
    ],
)
async def test_each_value_links_to_its_own_field_only(extract, text):
    assert linked(await extract(text, {"name": "DF44", "radius": "3.1", "distance": "20"})) == [True, True]
    assert linked(await extract(text, {"name": "DF44", "radius": "20"}, fields="name, radius[kpc]")) == [
        False
    ]
    # Under a heading that names the other field, the value is rejected outright.
    wrong = [] if "Radius (kpc) | Distance" in text else [False]
    assert linked(await extract(text, {"name": "DF44", "radius": "20"})) == wrong
    assert linked(await extract(text, {"name": "DF44", "distance": "3.1"})) == wrong


async def test_three_names_pair_with_three_values(extract):
    paper = "DF2, DF4 and DF9 have radii of 2.2, 1.6 and 1.1 kpc, respectively."
    for (at, name), (place, value) in itertools.product(
        enumerate(["DF2", "DF4", "DF9"]), enumerate([2.2, 1.6, 1.1])
    ):
        assert linked(await extract(paper, {"name": name, "radius": value})) == [at == place]


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("NGC 1052-DF2 has a radius of 3.1 kpc.", "NGC 1052", False),
        ("NGC 1052-DF2 has a radius of 3.1 kpc.", "DF2", True),
        ("Kepler-16 b has a radius of 3.1 kpc.", "Kepler-16", False),
        ("β-pinene has a radius of 3.1 kpc.", "pinene", False),
        ("Zinc oxide has a radius of 3.1 kpc.", "zinc", False),
        ("Thymol is small. We found others, such as 3-octanol (3.1 kpc).", "thymol", False),
        ("We methylated M116 (M117).\n\nM117 has a radius of 3.1 kpc.", "M116", False),
        ("| Name | Radius (kpc) |\n|---|---|\n| Leo | 2 |\n| Leo Minor | 3.1 |", "Leo", False),
        ("| Name | Radius (kpc) | Radius error (kpc) |\n|---|---|---|\n| Leo | 20 | 3.1 |", "Leo", False),
        ("The radius of Si@C at 30 °C is 3.1 kpc. It spans a radius of 2 kpc when cold.", "Si@C", True),
        ("For run 1 we get a radius of 2 kpc. For run 2 we get a radius of 3.1 kpc.", "run 1", False),
        ("DF2 has a radius of 2 kpc. Its companion has a radius of 3.1 kpc.", "DF2", False),
        ("DF2 orbits NGC 1052, whose radius is 3.1 kpc.", "DF2", False),
        ("DF2 orbits NGC 1052, whose radius is 3.1 kpc.", "NGC 1052", True),
        ("The radius of DF2 has an uncertainty of 3.1 kpc.", "DF2", False),
        ("DF2 is 3.1 kpc larger in radius than DF4.", "DF2", False),
        ("Antlia is a faint and diffuse galaxy with a radius of 3.1 kpc.", "Antlia", True),
        ("We get a radius of 3.1 kpc and a mass of 2 Msun for DF2, and 4 kpc for DF4.", "DF2", True),
        ("| Name | Host | Radius (kpc) |\n|---|---|---|\n| DF2 | NGC 1052 | 3.1 |", "NGC 1052", False),
        ("DF2 in the NGC 1052 group has a radius of 3.1 kpc.", "NGC 1052", False),
        ("DF2 has a radius of 3.1 kpc in the NGC 1052 group.", "DF2", True),
        ("DF2 has a radius of 3.1 kpc in the NGC 1052 group.", "NGC 1052", False),
        ("We study Dragonfly 44 (DF44).\n\nDF44 has a radius of 3.1 kpc.", "Dragonfly 44", True),
        (
            "DF2 was imaged with WFC3 (Table 2; Roe et al. 2019). We fit it. The radius is 3.1 kpc.",
            "DF2",
            True,
        ),
        ("DF2 has a radius of 2 kpc in g and 3.1 kpc in r.", "DF2", True),
        ("DF2 is faint.\n\nThe radius is 3.1 kpc.", "DF2", False),
        ("DF2 and DF4 are faint. The latter has a radius of 3.1 kpc.", "DF2", False),
        ("# The size of DF2\n\n| Parameter | Value |\n|---|---|\n| Radius (kpc) | 3.1 |", "DF2", True),
        ("# Around DF2\n\n| Name | Radius (kpc) |\n|---|---|\n| Segue | 3.1 |", "DF2", False),
    ],
)
async def test_who_a_value_belongs_to(extract, text, name, expected):
    assert linked(await extract(text, {"name": name, "radius": "3.1"})) == [expected]


async def test_a_repeated_number_is_taken_from_the_place_that_ties_it(extract):
    paper = "DF2 has a radius of 2 ± 0.5 kpc.\n\nDF4 has a distance of 2 Mpc and a radius of 2 ± 0.1 kpc."
    (entity,) = await extract(paper, {"name": "DF4", "radius": 2, "distance": 2})
    assert (entity["radius_text"], entity["distance_text"]) == ("2 ± 0.1 kpc", "2 Mpc")


async def test_an_unlinked_value_is_kept_with_a_note(extract):
    paper = "DF2 has a radius of 2.2 kpc.\n\nDF4 has a radius of 1.6 kpc."
    result = await extract(paper, {"name": "DF2", "radius": "1.6 kpc"})
    assert (result[0]["radius"], result[0]["context"]) == (1.6, "unlinked radius")
    assert result.notes == ["Unlinked, so review against the paper: radius 1.6 kpc of DF2."]


async def test_words_need_their_object_too(extract):
    paper = "| Name | Shape |\n|---|---|\n| DF2 | round |\n| DF4 | flat |"
    items = [{"name": "DF2", "shape": shape} for shape in ("Round", "flat", "boxy")]
    result = await extract(paper, *items, fields="name, shape")
    assert [(each["shape"], each.claims[1].linked) for each in result] == [("round", True), ("flat", False)]
    assert [each.value for each in result.rejections] == ["boxy"]


@pytest.mark.parametrize(
    "paper",
    [
        "LLZO has a conductivity of 1.2 mS/cm at 25 °C and 5.4 mS/cm at 80 °C.",
        "| Name | Conductivity (mS/cm) | T (°C) |\n|---|---|---|\n| LLZO | 1.2 | 25 |\n| LLZO | 5.4 | 80 |",
        "| Name | Conductivity at 25 °C (mS/cm) | Conductivity at 80 °C (mS/cm) |\n|---|---|---|\n"
        "| LLZO | 1.2 | 5.4 |",
    ],
)
async def test_a_value_does_not_take_another_values_condition(extract, paper):
    fields = "name, conductivity[mS/cm], temperature[°C]"
    for temperature, expected in (("80 °C", True), ("25 °C", False)):
        item = {"name": "LLZO", "conductivity": "5.4 mS/cm", "temperature": temperature}
        result = await extract(paper, item, fields=fields)
        assert len(linked(result)) == 2
        assert all(linked(result)) is expected


async def test_values_from_each_others_columns_are_rejected(extract):
    table = (
        "| Name | Distance (Mpc) | Radius (kpc) |\n|---|---|---|\n| DF2 | 17.2 | 1.5 |\n| DF4 | 20.5 | 0.9 |"
    )
    swapped = {"name": "DF2", "radius": "17.2 kpc", "distance": "1.5 Mpc"}
    result = await extract(table, swapped, {"name": "DF4", "radius": "0.9", "distance": "20.5"})
    assert [(row["name"], row["radius"]) for row in result] == [("DF4", 0.9)]
    assert [each.rule for each in result.rejections] == ["other-field"] * 2
    assert "as the distance, not the radius" in result.rejections[0].reason
