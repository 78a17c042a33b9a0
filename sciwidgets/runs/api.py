"""`extract` and `estimate`: the whole job in one call."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, Literal

from sciwidgets.runs.assembly import assemble, require_key
from sciwidgets.runs.dry_run import Estimate, dry_run
from sciwidgets.runs.pipeline import AsyncETLPipeline
from sciwidgets.runs.run import Run

if TYPE_CHECKING:
    from pydantic import SecretStr

    from sciwidgets.extraction.fields import Field
    from sciwidgets.llm import Budget, LLMClient, Price
    from sciwidgets.runs.metrics import RunEvent
    from sciwidgets.workspace import Store


def extract(
    source: Any,
    fields: str | Iterable[str | Field] | None = None,
    *,
    schema: type[Any] | str | None = None,
    prompt: str | None = None,
    model: str | LLMClient | None = None,
    base_url: str | None = None,
    api_key: str | SecretStr | None = None,
    api_key_env: str | None = None,
    model_settings: Mapping[str, Any] | None = None,
    since: date | int | str | None = None,
    until: date | int | str | None = None,
    newest_first: bool = False,
    limit: int | None = None,
    sample: int | None = None,
    concurrency: int = 8,
    workspace: Store | str | os.PathLike[str] = "sciwidgets.db",
    passages: Literal["relevant", "all"] = "relevant",
    relevance: Any = None,
    validator: Any = None,
    to: Any = None,
    processors: Any = None,
    sinks: Any = None,
    imports: str | Iterable[str] | None = None,
    budget: Budget | str | int | None = None,
    price: Price | str | Sequence[float] | None = None,
    max_attempts: int = 3,
    shard: tuple[int, int] | str | None = None,
    cluster: Any = None,
    name: str = "run",
    on_event: Callable[[RunEvent], object] | None = None,
    replaces: Run | None = None,
) -> Run:
    """Check the arguments, start the run in the background and return at once.

    `source` is a file, folder, glob pattern, URL, query such as "arxiv:dwarf galaxies", list of those or
    DataFrame of texts. `fields` reads like "name, radius|R_e[kpc]". With no `model`, the built-in extractor
    is used and no paper leaves the machine.
    Running the same job again does only what is missing. docs/runs.md describes every argument.
    """
    arguments = dict(locals())
    del arguments["replaces"]
    parts = assemble(**arguments)
    require_key(parts)
    pipeline = AsyncETLPipeline(**parts)
    if replaces:
        replaces.cancel()
    return Run(pipeline, after=replaces)


def estimate(source: Any, fields: str | Iterable[str | Field] | None = None, **arguments: Any) -> Estimate:
    """What `extract` would spend on the same arguments. It reads the papers and calls no model."""
    return dry_run(assemble(source, fields, **arguments))
