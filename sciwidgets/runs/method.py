"""`Method`: how a table was made, in terms that can be stored and published. It holds no key."""

from __future__ import annotations

from datetime import UTC, datetime
from importlib.metadata import version

from msgspec import Struct

from sciwidgets.extraction.fields import Field
from sciwidgets.runs.job import Job


class Method(Struct, frozen=True, kw_only=True):
    # The fingerprint under which the workspace keeps this job's outcomes.
    job: str
    # What the user called the run.
    name: str = ""
    fields: tuple[Field, ...] = ()
    columns: tuple[str, ...] = ()
    # The query or paths, as the user gave them.
    source: str = ""
    # Empty for the built-in extractor.
    model: str = ""
    prompt: str = ""
    version: str = ""
    started: str = ""

    @classmethod
    def of(cls, job: Job, name: str = "") -> Method:
        return cls(
            job=job.fingerprint,
            name=name,
            source=getattr(job.source, "description", type(job.source).__name__),
            prompt=getattr(job.extractor, "prompt", ""),
            fields=tuple(getattr(job.extractor, "fields", ())),
            columns=tuple(getattr(job.extractor, "columns", ())),
            model=getattr(getattr(job.extractor, "client", None), "model", ""),
            version=version("sciwidgets-jupyter"),
            started=datetime.now(UTC).isoformat(timespec="seconds"),
        )
