"""A large table costs one short reply, and loses no row when that reply is of no use."""

import re

import pytest

import sciwidgets as sw
from sciwidgets.papers import read_text

FIELDS = "name, radius[kpc], distance[Mpc]"
PAPER = read_text(
    "| Name | Kind | R_e (pc) | D (Mpc) | T (K) |\n|---|---|---|---|---|\n"
    + "\n".join(f"| G{at} | {'real' if at % 2 else 'mock'} | {at + 1}00 | {at}.25 | 9 |" for at in range(500))
)
EXPECTED = [(f"G{at}", pytest.approx((at + 1) / 10), at + 0.25) for at in range(500)]
RIGHT = {"name": [0], "radius": [2], "distance": [3]}


def items(user, kinds="real|mock"):
    rows = re.findall(rf"\| (G\d+) \| (?:{kinds}) \| (\d+) \| ([\d.]+) \|", user)
    return {"items": [dict(zip(("name", "radius", "distance"), row, strict=True)) for row in rows]}


async def run(scripted, mapping, prompt="", kinds="real|mock"):
    client = scripted(
        lambda system, user: mapping if mapping and '"columns"' in system else items(user, kinds)
    )
    extractor = sw.AsyncLLMEntityExtractor(client, prompt, fields=FIELDS)
    result = await extractor.extract(PAPER)
    assert all(claim.linked and claim.prompt_fingerprint for entity in result for claim in entity.claims)
    return [(each["name"], each["radius"], each["distance"]) for each in result], client.requests


@pytest.mark.parametrize("columns", [RIGHT, {"name": "Name", "radius": "2", "distance": 3}])
async def test_the_model_maps_the_columns_once(scripted, columns):
    rows, requests = await run(scripted, {"columns": columns, "all_rows": True}, "Galaxies.")
    assert rows == EXPECTED
    assert len(requests) == 1
    assert len(requests[0][1]) < 600


@pytest.mark.parametrize(
    "columns",
    [
        RIGHT | {"radius": [3], "distance": [2]},
        RIGHT | {"radius": [4]},
        RIGHT | {"radius": [9]},
        RIGHT | {"radius": [3]},
        RIGHT | {"radius": []},
        RIGHT | {"name": []},
        RIGHT | {"name": [4]},
        {},
        None,
    ],
)
async def test_a_mapping_that_the_table_does_not_bear_out_is_not_used(scripted, columns):
    rows, requests = await run(scripted, {"columns": columns})
    assert rows == EXPECTED
    assert len(requests) > 1


async def test_items_for_the_sample_rows_show_the_mapping(scripted):
    rows, requests = await run(scripted, None)
    assert (rows, len(requests)) == (EXPECTED, 1)


@pytest.mark.parametrize("mapping", [None, {"columns": RIGHT, "all_rows": False}])
async def test_an_instruction_that_picks_rows_gets_to_see_them_all(scripted, mapping):
    rows, _ = await run(scripted, mapping, "Skip mock galaxies.", kinds="real")
    assert rows == EXPECTED[1::2]
