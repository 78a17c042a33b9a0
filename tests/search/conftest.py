import zlib

import numpy as np
import pandas as pd
import pytest

import sciwidgets as sw

SYNONYMS = {"far": "distance", "remote": "distance", "scent": "oil", "aroma": "oil"}

# Fictional papers.
PAPERS = [
    (
        "df2",
        "A galaxy lacking dark matter",
        "The distance of NGC 1052−DF2 is disputed.",
        2018,
        "Ames; Bell",
        "Sky",
    ),
    (
        "df4",
        "A second diffuse galaxy",
        "NGC 1052-DF4 has little dark matter and a large radius.",
        2019,
        "Ames",
        "Sky",
    ),
    (
        "sim",
        "Simulated dwarfs",
        "Each simulated galaxy keeps its dark halo. We used C++.",
        2021,
        "Cole",
        "Code",
    ),
    ("pine", "Pine oil", "The oil holds α-pinene and (E)-caryophyllene.", 2016, "Dunn", "Oils"),
    ("fir", "Fir oil", "The oil holds β-pinene, which we counted in C.", 2020, "Dunn; Eze", "Oils"),
    ("llzo", "A garnet electrolyte", "Li₇La₃Zr₂O₁₂ conducts Li⁺ well.", None, "Fox", "Ions"),
]


def vector_of(text):
    """A bag of words that knows a few synonyms."""
    vector = np.zeros(256)
    for word in text.lower().replace(".", " ").split():
        vector[zlib.crc32(SYNONYMS.get(word, word).encode()) % 256] += 1
    return vector.tolist()


class WordEmbedder:
    def __init__(self, model="words"):
        self.model, self.texts = model, []

    async def embed(self, texts):
        self.texts += texts
        return list(map(vector_of, texts))


@pytest.fixture
def embedder():
    return WordEmbedder()


@pytest.fixture
def ws():
    with sw.Workspace() as workspace:
        workspace.add(
            pd.DataFrame(PAPERS, columns=["record_id", "title", "text", "year", "authors", "journal"])
        )
        yield workspace


def ids(found):
    return list(found["record_id"])


def add(workspace, **texts):
    workspace.add(pd.DataFrame({"record_id": list(texts), "title": "", "text": list(texts.values())}))
