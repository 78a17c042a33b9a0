"""The local embedding model, and how a workspace remembers which model it uses."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from sciwidgets.errors import AccessError, ConfigError
from sciwidgets.llm import AsyncEmbeddingClient, Embedder
from sciwidgets.llm.endpoint import PROVIDER_KEYS, Endpoint
from sciwidgets.records import Usage
from sciwidgets.search.tables import storable

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
LOCAL = "local"
_BATCH = 8
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class LocalEmbedder:
    """A small ONNX model on this machine, fetched from the Hugging Face hub by name on first use.

    `model` is one that fastembed lists, or any hub repository with mean pooling and onnx/model.onnx.
    """

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.model = model
        self.usage = Usage()

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        if isinstance(texts, str):
            raise ConfigError("embed takes a list of texts, not one text.")
        model = await asyncio.to_thread(_load, self.model)
        # A batch is padded to its longest text, so texts of like length go together.
        ordered = sorted(set(texts), key=lambda text: (len(text), text))
        vectors: dict[str, list[float]] = {}
        for start in range(0, len(ordered), _BATCH):
            batch = ordered[start : start + _BATCH]
            found = await asyncio.to_thread(list, model.embed(list(map(storable, batch))))
            vectors.update(zip(batch, (vector.tolist() for vector in found), strict=True))
        return [vectors[text] for text in texts]

    async def aclose(self) -> None:
        pass

    def __repr__(self) -> str:
        return f"LocalEmbedder({self.model!r})"


@cache
def _load(name: str) -> Any:
    try:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
        from huggingface_hub.constants import HF_HOME
    except ImportError:
        raise ConfigError(
            'A local embedding model needs fastembed: run pip install ".[embeddings]" in a clone of '
            "sciwidgets. For a model on a server, pass base_url."
        ) from None
    if name.lower() not in {known["model"].lower() for known in TextEmbedding.list_supported_models()}:
        TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=name), dim=0)
    # fastembed's own default is a temporary folder, which a restart empties.
    folder = os.environ.get("FASTEMBED_CACHE_PATH") or Path(HF_HOME) / "fastembed"
    try:
        return TextEmbedding(name, cache_dir=str(folder))
    except Exception as error:
        raise AccessError(
            f"Cannot load the model {name} ({error}). Check its name, and that huggingface.co can be reached."
        ) from error


def choose(model: Any, base_url: str | None, api_key: Any) -> Embedder:
    if model is not None and not isinstance(model, str):
        if not (hasattr(model, "embed") and isinstance(getattr(model, "model", None), str)):
            raise ConfigError("model must be a name, or an embedder with a `model` name and `embed(texts)`.")
        embedder: Embedder = model
        return embedder
    # Names on the hub have an owner.
    if base_url is None and api_key is None and (model in (None, LOCAL) or "/" in model):
        return LocalEmbedder(DEFAULT_MODEL if model in (None, LOCAL) else model)
    if model is None:
        raise ConfigError('Name the server\'s embedding model, such as model="text-embedding-3-small".')
    return AsyncEmbeddingClient(model, base_url=base_url, api_key=api_key)


def place_of(embedder: Embedder) -> str:
    """Where the model runs, without any key. Empty if only the caller can make this embedder."""
    if isinstance(embedder, AsyncEmbeddingClient):
        return embedder.base_url
    return LOCAL if isinstance(embedder, LocalEmbedder) else ""


def reopen(model: str, place: str) -> Embedder:
    if place == LOCAL:
        return LocalEmbedder(model)
    if not place:
        raise ConfigError(f"This workspace was embedded with {model}. Pass that embedder to embed() again.")
    # The file may be someone else's, so it cannot by itself send text or a key to just any address.
    host = urlsplit(place).hostname or ""
    if host in _THIS_MACHINE or (os.environ.get("OPENAI_BASE_URL") and place == Endpoint().base_url):
        return AsyncEmbeddingClient(model, base_url=place)
    variable = PROVIDER_KEYS.get(host)
    if variable and os.environ.get(variable) and variable in Endpoint(place).key_variables:
        return AsyncEmbeddingClient(model, base_url=place)
    raise ConfigError(
        f"This workspace was embedded on a server. To use it, call embed({model!r}, base_url={place!r})."
    )
