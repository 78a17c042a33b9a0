import pytest

import sciwidgets as sw
from sciwidgets.records import Usage


class Scripted:
    """A chat client whose replies come from a function of the two prompts."""

    model = "scripted"

    def __init__(self, reply):
        self.reply = reply if callable(reply) else lambda system, user: reply
        self.usage = Usage()
        self.requests = []

    async def complete_json(self, system, user, *, schema=None):
        self.requests.append((system, user, schema))
        return self.reply(system, user)


@pytest.fixture
def scripted():
    return Scripted


@pytest.fixture
def extract():
    """What is left of the given items once they are checked against the paper."""

    async def run(paper, *items, fields="name, radius[kpc], distance[Mpc]", prompt="", **options):
        client = Scripted({"items": list(items)})
        return await sw.AsyncLLMEntityExtractor(client, prompt, fields=fields, **options).extract(paper)

    return run
