"""`schema=`: a Pydantic model shapes the reply and judges each row."""

import enum
import json
from typing import Literal

import pytest
from pydantic import BaseModel, Field, field_validator

import sciwidgets as sw
from sciwidgets.testing import ModelServer

PAPER = (
    "DF44 is a round galaxy with a radius of 850 ± 50 pc and 74 clusters, seen by Keck and Gemini.\n\n"
    "DF2 has a radius of 22 kpc.\n\nDF4 has a radius of < 2 kpc."
)


class Galaxy(BaseModel):
    name: str
    radius: float = Field(lt=10, description="Half-light radius", json_schema_extra={"unit": "kpc"})
    clusters: int | None = None


async def test_each_entity_is_validated_on_the_papers_values():
    items = [
        {"name": "DF44", "radius": 850, "clusters": "74"},
        {"name": "DF2", "radius": "22 kpc", "clusters": None},
        {"name": "DF4", "radius": "2 kpc"},
    ]
    with ModelServer(lambda request: {"items": items}) as server:
        client = sw.AsyncChatClient("m", base_url=server.url)
        extractor = sw.AsyncLLMEntityExtractor(client, "Galaxies.", schema=Galaxy)
        result = await extractor.extract(PAPER)
        await client.aclose()
    (entity,) = json.loads(json.dumps(result))
    assert list(entity) == extractor.columns
    assert [entity[key] for key in ("name", "radius", "radius_lo", "clusters")] == ["DF44", 0.85, 0.8, 74]
    assert [(each.label, each.field, each.rule) for each in result.rejections] == [
        ("DF2", "radius", "less_than"),
        ("DF4", "radius", "float_type"),
    ]
    asked = server.requests[0]["response_format"]["json_schema"]["schema"]["properties"]["items"]["items"]
    assert list(asked["properties"]) == ["name", "radius", "clusters", "context"]
    assert "Half-light radius" in server.requests[0]["messages"][0]["content"]
    assert not extractor.reusable


async def test_a_value_that_fits_the_schema_still_needs_evidence(extract):
    result = await extract(
        PAPER, {"name": "DF44", "radius": 0.85, "clusters": 47}, fields=None, schema=Galaxy
    )
    assert result[0]["clusters"] is None
    assert [(each.field, each.rule) for each in result.rejections] == [("clusters", "not-found")]


async def test_enums_booleans_lists_and_nested_models(extract):
    class Kind(enum.Enum):
        DWARF = "dwarf"
        GIANT = "giant"

    class Size(BaseModel):
        radius_kpc: float

    class Rich(BaseModel):
        shape: Literal["round", "flat"]
        name: str
        kind: Kind
        observed: bool
        telescopes: list[str]
        size: Size | None = None

        @field_validator("name")
        @classmethod
        def lowered(cls, name):
            return name.lower()

    item = {"name": "DF44", "shape": "round", "kind": "dwarf", "observed": False, "size": {"radius_kpc": 850}}
    items = [
        item | {"telescopes": ["Keck", "Hubble", "Gemini"]},
        item | {"name": "DF2", "kind": "odd", "size": None},
    ]
    result = await extract(PAPER, *items, fields=None, schema=Rich)
    expected = {"name": "df44", "shape": "round", "kind": "dwarf", "observed": False, "size.radius_kpc": 0.85}
    assert result[0].items() >= (expected | {"telescopes": ["Keck", "Gemini"]}).items()
    assert [(each.field, each.rule) for each in result.rejections] == [
        ("telescopes", "not-found"),
        ("kind", "enum"),
    ]
    assert "no evidence: kind, observed" in result.notes[0]


def test_a_schema_that_cannot_be_a_row_is_refused(scripted):
    class Survey(BaseModel):
        galaxies: list[Galaxy]

    class Misspelt(BaseModel):
        radius: float = Field(json_schema_extra={"unit": "kcp"})

    for schema, message in ((Survey, "one row"), (Misspelt, "kcp"), ({"type": "object"}, "Pydantic model")):
        with pytest.raises(sw.FieldError, match=message):
            sw.AsyncLLMEntityExtractor(scripted([]), schema=schema)


async def test_a_unit_in_a_fields_name_or_description_counts(extract):
    class Named(BaseModel):
        name: str
        distance_mpc: float | None = None
        radius_kpc: float | None = None
        age: float | None = Field(None, description="Age of the stars in Gyr")
        mass_a: float | None = None
        bar: Literal["none", "strong"]

    paper = "DF44 has a distance of 850 kpc, a radius of 12 arcsec, an age of 500 Myr and a mass of 3 Msun."
    item = {"name": "DF44", "distance_mpc": 850, "radius_kpc": 12, "age": 500, "mass_a": 3, "bar": "none"}
    result = await extract(paper, item, fields=None, schema=Named)
    assert [result[0][key] for key in Named.model_fields] == ["DF44", 0.85, None, 0.5, 3, "none"]
    assert [(each.field, each.rule) for each in result.rejections] == [("radius_kpc", "unit")]
