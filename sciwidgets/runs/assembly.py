"""From plain arguments to the parts of a pipeline."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from sciwidgets import exporters
from sciwidgets.errors import ConfigError, FieldError
from sciwidgets.extraction.fields import Field, label_field
from sciwidgets.extraction.validation import check_validator, screen
from sciwidgets.llm import AsyncChatClient, Budget, Price
from sciwidgets.net.checks import check_count
from sciwidgets.papers.model import Paper
from sciwidgets.records import Extraction

if TYPE_CHECKING:
    from pydantic import SecretStr

    from sciwidgets.extraction.builtin import BuiltinExtractor

PathLike = str | os.PathLike[str]


def assemble(
    source: Any,
    fields: str | Iterable[str | Field] | None = None,
    *,
    schema: type[Any] | None = None,
    prompt: str | None = None,
    model: Any = None,
    base_url: str | None = None,
    api_key: str | SecretStr | None = None,
    limit: int | None = None,
    sample: int | None = None,
    concurrency: int = 8,
    passages: Literal["relevant", "all"] = "relevant",
    relevance: Any = None,
    validator: Any = None,
    to: PathLike | Iterable[PathLike] | None = None,
    budget: Budget | str | int | None = None,
    price: Price | str | Sequence[float] | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """The keyword arguments of `AsyncETLPipeline` for those of `extract`."""
    if (fields is None) == (schema is None):
        raise FieldError('Give either fields, such as fields="name, radius[kpc]", or a Pydantic schema.')
    for name, count in (("limit", limit), ("sample", sample), ("concurrency", concurrency)):
        if count is not None:
            check_count(name, count)
    if passages not in ("relevant", "all"):
        raise ConfigError(f"passages must be 'relevant' or 'all', not {passages!r}.")
    notes = []
    service: dict[str, Any] = {"base_url": base_url, "api_key": api_key, "budget": budget, "price": price}
    extractor: Any
    if model is None:
        _refuse_given({"schema": schema, "base_url": base_url}, "needs a model. Name one, or leave it out.")
        extractor = _builtin(fields, validator)
        if prompt and prompt.strip():
            notes.append(
                "The prompt was not used: the built-in extractor takes none. Name a model to apply it."
            )
    else:
        from sciwidgets.extraction.model import AsyncLLMEntityExtractor

        if isinstance(model, str):
            model = AsyncChatClient(model, max_concurrency=concurrency, **service)
        else:
            _refuse_given(
                service, "cannot be applied to a client that is already built. Pass it to the client."
            )
        extractor = AsyncLLMEntityExtractor(
            model, prompt, fields=fields, schema=schema, validator=validator, passages=passages
        )
    if isinstance(relevance, str | list | tuple):
        from sciwidgets.extraction.filters import KeywordFilter

        relevance = KeywordFilter(relevance)
    paths = [to] if isinstance(to, str | os.PathLike) else to or ()
    return {
        "source": source,
        "extractor": extractor,
        "relevance": relevance,
        "exporters": [_exporter(Path(path), extractor.columns) for path in paths],
        "concurrency": concurrency,
        "total_limit": min(filter(None, (limit, sample)), default=None),
        "notes": notes,
        **settings,
    }


def _refuse_given(arguments: dict[str, Any], why: str) -> None:
    for name, value in arguments.items():
        if value is not None:
            raise ConfigError(f"{name} {why}")


def _builtin(fields: Any, validator: Any) -> BuiltinExtractor | _Validated:
    from sciwidgets.extraction.builtin import BuiltinExtractor

    extractor = BuiltinExtractor(fields)
    return extractor if validator is None else _Validated(extractor, validator)


class _Validated:
    """The built-in extractor behind a validator."""

    # A validator's code cannot be fingerprinted, so its verdicts are never taken from the workspace.
    reusable = False

    def __init__(self, extractor: BuiltinExtractor, validator: Any) -> None:
        check_validator(validator)
        self._extractor, self._validator = extractor, validator
        self.fields, self.columns = extractor.fields, extractor.columns
        self.fingerprint = f"validated {extractor.fingerprint}"

    async def extract(self, paper: Paper) -> Extraction:
        label = label_field(self.fields)
        return screen(await self._extractor.extract(paper), self._validator, label.name if label else None)


def _exporter(path: Path, columns: Sequence[str]) -> exporters.Exporter:
    if path.suffix.lower() == ".csv":
        return exporters.AsyncCsvExporter(path, columns)
    if path.suffix.lower() == ".jsonl":
        return exporters.AsyncJsonlExporter(path)
    raise ConfigError(f"Cannot write {path.name!r} during a run. Name a file that ends in .csv or .jsonl.")
