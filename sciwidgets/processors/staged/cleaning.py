"""The cleaning steps as processors, under the names of their verbs."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any, ClassVar

from sciwidgets.errors import ConfigError
from sciwidgets.processors.plot.config import OPTIONS
from sciwidgets.processors.staged.envelope import Envelope
from sciwidgets.processors.staged.processor import Processor, refuse_unknown

# A verb's word for an argument, and its class's.
_SPELLINGS = {"key": "key_column", "path": "target"}
# What the sinks pass on.
_OPTIONS = {"plot3d": OPTIONS, "save": ("table", "if_exists", "schema", *OPTIONS)}


class CleaningProcessor(Processor[dict[str, Any]]):
    """Runs a cleaning step on the active frame. A sink writes the frame and passes it on."""

    maker: ClassVar[str]
    path_kwargs = ("path", "target", "aliases")

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> dict[str, Any]:
        signature = inspect.signature(cls._make()).parameters
        parameters = {name: each for name, each in signature.items() if each.kind is not each.VAR_KEYWORD}
        spellings = {short: full for short, full in _SPELLINGS.items() if full in parameters}
        refuse_unknown(config, [*spellings, *parameters, *_OPTIONS.get(cls.name, ())])
        config = {spellings.get(name, name): value for name, value in config.items()}
        for name, parameter in parameters.items():
            if parameter.default is parameter.empty and name not in config:
                raise KeyError("path" if name == "target" else name)
            if isinstance(parameter.default, bool) and not isinstance(config.get(name, True), bool):
                raise ConfigError(f"{name} is true or false, not {config[name]!r}.")
        return config

    @classmethod
    def _make(cls) -> Callable[..., Any]:
        make: Callable[..., Any] = resolve_name(cls.maker)
        return make

    def __reduce__(self) -> tuple[Any, ...]:
        # The classes are made below, so pickle cannot find them by name.
        return _rebuilt, (self.name, self.config)

    def build(self) -> None:
        self.step = self._make()(**self.config)

    def _process(self, envelope: Envelope) -> Envelope:
        step = self.step
        if envelope.aliases:
            step = self._make()(**{name: _expanded(value, envelope) for name, value in self.config.items()})
        if hasattr(step, "process"):
            envelope.frame = step.process(envelope.frame)
        else:
            step.write(envelope.frame)
        return envelope


def _rebuilt(name: str, config: dict[str, Any]) -> CleaningProcessor:
    return CLEANING_STEPS[name](config)


def _expanded(value: Any, envelope: Envelope) -> Any:
    def group(name: Any) -> list[Any]:
        return envelope.expand([name], envelope.frame.columns) if isinstance(name, str) else [name]

    if isinstance(value, Mapping):
        return {column: item for name, item in value.items() for column in group(name)}
    if isinstance(value, list):
        return [column for name in value for column in group(name)]
    columns = group(value)
    return columns[0] if len(columns) == 1 else columns


def validation(
    ranges: Mapping[str, Any] | None = None,
    exclude: Mapping[str, Any] | None = None,
    validators: list[Any] | None = None,
) -> Any:
    from sciwidgets import processors

    if not isinstance(exclude, Mapping | None) or not (ranges or exclude or validators):
        raise ConfigError("Give `ranges: {radius: [0, 50]}`, `exclude: {name: [simulated]}` or both.")
    return processors.ValidationStep(
        *([processors.NumericRangeValidator(ranges)] if ranges else []),
        *(processors.KeywordExclusionValidator(field, words) for field, words in (exclude or {}).items()),
        *(validators or []),
    )


def plot(path: str, **options: Any) -> Any:
    from sciwidgets import processors

    axes = [options.pop(axis, None) for axis in "xyz"]
    return processors.Plotly3DSink(processors.ScatterPlotConfig.from_options(*axes, **options), path)


_MAKERS = {
    "normalize": "sciwidgets.processors:NormalizationStep",
    "dedupe": "sciwidgets.processors:MergeByNameStep",
    "completeness": "sciwidgets.processors:CompletenessStep",
    "flag": "sciwidgets.processors:QualityFlagStep",
    "cluster": "sciwidgets.processors:ClusteringStep",
    "clamp": "sciwidgets.processors:ValueClipStep",
    "layout": "sciwidgets.processors:TableLayoutStep",
    "parse": "sciwidgets.processors:ParseStep",
    "convert": "sciwidgets.processors:ConversionStep",
    "consolidate": "sciwidgets.processors:ConsolidationStep",
    "crossmatch": "sciwidgets.processors:CrossmatchStep",
    "suggest": "sciwidgets.processors:SuggestionStep",
    "save": "sciwidgets.processors:TableSink",
    "validate": f"{__name__}:validation",
    "plot3d": f"{__name__}:plot",
}
CLEANING_STEPS: dict[str, type[CleaningProcessor]] = {
    name: type(name, (CleaningProcessor,), {"name": name, "maker": maker}) for name, maker in _MAKERS.items()
}
