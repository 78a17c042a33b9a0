"""What to plot, and how."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from sciwidgets.errors import ConfigError
from sciwidgets.processors.staged.spelling import advice

_SHORT_NAMES = {
    "color": "color_column",
    "size": "size_column",
    "hover_name": "hover_name_column",
    "hover_data": "hover_data_columns",
}


@dataclass(frozen=True)
class ScatterPlotConfig:
    """Anything left out is taken from the table: its quantities, its name column and its quality flag."""

    x_column: str | None = None
    y_column: str | None = None
    z_column: str | None = None
    color_column: str | None = None
    size_column: str | None = None
    # `%{hovertext}` in the template.
    hover_name_column: str | None = None
    # `%{customdata[i]}` in the template, in order.
    hover_data_columns: Sequence[str] = ()
    hover_template: str | None = None
    color_continuous_scale: str | Sequence[Any] | None = None
    color_range: tuple[float, float] | None = None
    # The title of the colour bar or legend.
    color_label: str | None = None
    title: str | None = None
    template: str | None = None
    # Plotly properties for the marker of every trace, and for the layout, which is applied last.
    marker: Mapping[str, Any] = field(default_factory=dict)
    layout: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.hover_data_columns, str):
            object.__setattr__(self, "hover_data_columns", [self.hover_data_columns])
        if (span := self.color_range) is not None and not (len(span) == 2 and span[0] < span[1]):
            raise ConfigError(f"color_range must be (low, high), not {span!r}.")

    @classmethod
    def from_options(
        cls,
        x: str | ScatterPlotConfig | None = None,
        y: str | None = None,
        z: str | None = None,
        **options: Any,
    ) -> ScatterPlotConfig:
        """A config from the arguments of the `plot3d` verb."""
        base = options.pop("config", cls())
        if isinstance(x, ScatterPlotConfig):
            base, x = x, None
        axes = {"x_column": x, "y_column": y, "z_column": z}
        options = {name: column for name, column in axes.items() if column is not None} | options
        for name in options:
            if name not in OPTIONS:
                raise ConfigError(
                    f"plot3d has no option {name!r}. {advice(name, ['path', *OPTIONS], 'options')}"
                )
        options = {_SHORT_NAMES.get(name, name): value for name, value in options.items()}
        config: ScatterPlotConfig = replace(base, **options)
        return config


OPTIONS = (*"xyz", *_SHORT_NAMES, *(option.name for option in fields(ScatterPlotConfig)))
