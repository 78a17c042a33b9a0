"""The commands that take a job: run, extract, check and init."""

from __future__ import annotations

import os
import signal
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import sciwidgets as sw
from sciwidgets.cli.commands import JOB_FLAGS
from sciwidgets.cli.following import follow
from sciwidgets.cli.printing import print_csv, summary
from sciwidgets.cli.terminal import Exit, say
from sciwidgets.errors import ConfigError, ExportError
from sciwidgets.options import job_arguments, layered
from sciwidgets.runs.assembly import assemble, require_key
from sciwidgets.runs.delivery import Delivery, as_list
from sciwidgets.runs.settings import is_file_name

_DEFAULT_JOB = "job.yaml"
_HINTS = {
    "model": "# model:\n#   name: gpt-4o-mini\n#   budget: 200k\n",
    "prompt": "# prompt: Observed objects only; skip simulated ones.\n",
    "limit": "# limit: 100\n",
    "exporters": "# exporters: [rows.csv]\n",
    "processors": "# processors: [dedupe, flag]\n",
    "sinks": "# sinks: [table.xlsx, plot.html]\n",
}
_SAMPLE_OUTPUTS = {"to": "rows.csv", "processors": ["dedupe", "flag"], "sinks": ["table.csv", "plot.html"]}


def run(options: Namespace, words: list[str]) -> int:
    return _do(_from_job_file(options, words), options, print_table=False)


def extract(options: Namespace, words: list[str]) -> int:
    if options.source is None and options.config is None:
        options.source, words = words or None, []
    if len(words) > 1 or (words and options.name):
        raise ConfigError(
            f'{words[-1]!r} belongs to no option. Put "double quotes" around a value with spaces.'
        )
    options.name = words[0] if words else options.name
    arguments = _arguments(options)
    return _do(arguments, options, print_table=not (arguments.get("to") or arguments.get("sinks")))


def check(options: Namespace, words: list[str]) -> int:
    arguments = _from_job_file(options, words)
    if arguments.pop("estimate", False):
        say(str(sw.estimate(**arguments)))
        return Exit.DONE
    parts = _checked(arguments)
    require_key(parts)
    if os.path.exists(parts["workspace"]):
        sw.Workspace(parts["workspace"]).close()
    client = getattr(parts["extractor"], "client", None)
    outputs = [*parts["settings"].values.get("exporters", ()), *parts["settings"].values.get("sinks", ())]
    lines = [
        f"{Path(options.config).name} is valid.",
        f"source:    {parts['source'].description}",
        f"columns:   {', '.join(parts['extractor'].columns)}",
        f"extractor: {f'{client.model} at {client.base_url}' if client else 'built-in'}",
        f"workspace: {parts['workspace']}",
        *(f"output:    {output}" for output in outputs),
        *parts["notes"],
    ]
    say("\n".join(lines))
    return Exit.DONE


def init(options: Namespace, words: list[str]) -> int:
    if len(words) > 1:
        raise ConfigError(f"Name one job file, such as {_DEFAULT_JOB}.")
    path = Path(words[0] if words else _DEFAULT_JOB).expanduser()
    path = path if is_file_name(str(path)) else path / _DEFAULT_JOB
    if path.exists():
        raise ConfigError(f"{path} exists and was left as it is. Name another file.")
    on_samples = options.source is None and options.config is None
    defaults: dict[str, Any] = {"workspace": path.with_name("sciwidgets.db")}
    if on_samples:
        outputs = {
            name: [path.parent / each for each in as_list(_SAMPLE_OUTPUTS[name])] for name in ("to", "sinks")
        }
        defaults |= {"source": sw.sample_papers(), "fields": sw.SAMPLE_FIELDS} | _SAMPLE_OUTPUTS | outputs
    arguments = _arguments(options, defaults)
    # The key need not be on the machine where the file is written.
    settings = _checked(arguments | ({"api_key": ""} if arguments.get("model") else {}))["settings"]
    opening = f"# Run it with: sciwidgets run {path.name}\n# Paths count from this file's folder.\n"
    opening += "# The source is ten fictional papers that come with sciwidgets.\n" if on_samples else ""
    hints = "".join(hint for name, hint in _HINTS.items() if name not in settings.values)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(opening + settings.text_for(path.parent) + hints, encoding="utf-8")
    except OSError as error:
        raise ExportError(f"Cannot write {path}: {error.strerror}.") from error
    say(f"Wrote {path}. Next: sciwidgets run {path}")
    return Exit.DONE


def _from_job_file(options: Namespace, words: list[str]) -> dict[str, Any]:
    files = [*words, *as_list(options.config)] or [_DEFAULT_JOB]
    if len(files) > 1:
        raise ConfigError(
            f'Name one job file. Put "double quotes" around a value with spaces, such as {files[1]!r}.'
        )
    if not os.path.exists(os.path.expanduser(files[0])):
        raise ConfigError(f"There is no job file {files[0]}. `sciwidgets init` writes one.")
    options.config = files[0]
    return _arguments(options)


def _arguments(options: Namespace, defaults: dict[str, Any] | None = None) -> dict[str, Any]:
    if getattr(options, "env_file", None):
        from sciwidgets.runs.config import read_env_file

        os.environ.update(read_env_file(options.env_file))
    flags = job_arguments(options, [flag for flag in JOB_FLAGS if hasattr(options, flag.keyword)])
    job = sw.load_config(flags.pop("config")).arguments() if "config" in flags else {}
    arguments = layered(defaults or {}, job, flags)
    if "source" not in arguments:
        raise ConfigError("Say where the papers are with --from, such as --from papers/.")
    if ("fields" in arguments) == ("schema" in arguments):
        raise ConfigError('Name the columns with either --fields, such as "name, radius[kpc]", or --schema.')
    return arguments


def _checked(arguments: dict[str, Any]) -> dict[str, Any]:
    parts = assemble(**arguments)
    Delivery(parts["processors"], parts["sinks"])
    return parts


def _do(arguments: dict[str, Any], options: Namespace, *, print_table: bool) -> int:
    if arguments.pop("estimate", False):
        say(str(sw.estimate(**arguments)))
        return Exit.DONE
    started = sw.extract(**arguments)
    stopped_by = follow(started, quiet=bool(options.quiet))
    code = _exit_code(started.metrics, stopped_by)
    finished = started.metrics.outcome == "completed"
    if not (options.quiet and code == Exit.DONE):
        say(
            f"{summary(started)}\n{_next_step(started, print_table)}".strip(),
            sys.stderr if print_table or not finished else None,
        )
    if print_table and finished:
        print_csv(started.cleaned())
    return code


def _exit_code(metrics: sw.RunMetrics, stopped_by: int | None) -> Exit:
    if metrics.outcome == "completed":
        failed = metrics.failed + metrics.quarantined
        return Exit.DONE if not failed else Exit.FAILED if failed == metrics.settled else Exit.PAPERS_FAILED
    if metrics.outcome == "cancelled":
        return Exit.TERMINATED if stopped_by == signal.SIGTERM else Exit.INTERRUPTED
    return Exit.BUDGET if metrics.outcome == "budget" else Exit.FAILED


def _next_step(ended: sw.Run, print_table: bool) -> str:
    if ended.metrics.outcome != "completed":
        return "What was finished is kept. The same command does only what is missing."
    if print_table or ended.settings.values.keys() & {"exporters", "sinks"}:
        return ""
    return "The job names no output. `sciwidgets export` writes its table."
