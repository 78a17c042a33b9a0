"""The one family of errors. Catch as broadly as you need:

SciwidgetsError
├── ConfigError                 an argument or setting is wrong; nothing was started
│   ├── FieldError
│   └── SourceError
├── QuantityError               text that is no single measurement
│   └── UnitError
├── PaperError                  one paper cannot be read
├── ColumnError                 a cleaning step cannot use the frame
├── ServiceError                an outside service said no
│   ├── ServiceUnavailable      an outage; no paper is to blame
│   ├── AccessError             bad key, unknown model, no credit
│   └── ReplyError              a reply that cannot be used
│       └── TooLongError
├── BudgetExceeded
├── StorageError                nothing more can be stored safely
│   ├── WorkspaceError
│   └── ExportError
└── PipelineAborted             a run ended early; carries the counts
    └── RunCancelled
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Mapping


class SciwidgetsError(Exception):
    """Base of every error that sciwidgets raises on purpose."""


class ConfigError(SciwidgetsError, ValueError):
    """An argument or setting is wrong."""


class FieldError(ConfigError):
    """The field list or schema is malformed."""


class SourceError(ConfigError):
    """The source names no papers."""


class QuantityError(SciwidgetsError, ValueError):
    """The text is neither a blank nor one measurement."""


class UnitError(QuantityError):
    """A unit is unknown, or cannot be converted to the one asked for."""


class PaperError(SciwidgetsError):
    """One paper cannot be read."""


class TableError(SciwidgetsError, ValueError):
    """A table file cannot be read."""


class ColumnError(SciwidgetsError, ValueError):
    """A column is missing, ambiguous or of the wrong kind."""


class ServiceError(SciwidgetsError):
    """An outside service refused or failed a request."""


class ServiceUnavailable(ServiceError):
    """The service is down, unreachable or throttling, even after retries."""


class AccessError(ServiceError):
    """The service will refuse every request: a bad key, an unknown model or no credit."""


class ReplyError(ServiceError):
    """The reply cannot be used: a refusal, no content, an error body or no JSON."""


class TooLongError(ReplyError):
    """The prompt or the reply did not fit, so a shorter passage may succeed."""


class BudgetExceeded(SciwidgetsError):
    """The next model call would pass the token or cost ceiling."""


class StorageError(SciwidgetsError):
    """Results cannot be stored."""


class WorkspaceError(StorageError):
    """The workspace file cannot be opened or written."""


class ExportError(StorageError):
    """An output file cannot be read back or written."""


class PipelineAborted(SciwidgetsError):
    """A run ended before all its papers were settled. `counts` says how far it came."""

    def __init__(self, message: str, counts: Mapping[str, int] | None = None) -> None:
        super().__init__(message)
        self.counts = dict(counts or {})


class RunCancelled(PipelineAborted):
    """The run was asked to stop."""
