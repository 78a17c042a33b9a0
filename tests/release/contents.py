"""What a user can get out of a stored workspace, as plain values."""

import json
from pathlib import Path

import sciwidgets as sw

STORED = Path(__file__).parent / "stored"


class LetterEmbedder:
    model = "letters"

    def __init__(self):
        self.texts = []

    async def embed(self, texts):
        self.texts += texts
        return [[1.0 + text.count(letter) for letter in "aeiou"] for text in texts]


def contents(path):
    found = {}
    for name in ("rules", "model"):
        run = sw.open_run(name, path)
        for part in ("result", "claims", "rejections", "papers", "decisions"):
            table = getattr(run, part)()
            found[f"{name} {part}"] = {column: _plain(table[column]) for column in table}
    with sw.Workspace(path) as workspace:
        for record_id in set(workspace.claims()["record_id"]):
            found[record_id] = workspace.paper(record_id).text
    return dict(sorted(found.items()))


def _plain(column):
    if column.dtype.kind == "M":
        # pandas 2 and 3 write the zone differently.
        return column.dt.strftime("%Y-%m-%dT%H:%M:%S.000Z").tolist()
    return json.loads(column.to_json(orient="values", date_format="iso"))
