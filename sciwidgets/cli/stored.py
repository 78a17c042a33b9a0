"""The commands that work on a workspace: status, export, forget, search and merge."""

from __future__ import annotations

import json
import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import sciwidgets as sw
from sciwidgets.cli.commands import COMMANDS, TABLES
from sciwidgets.cli.printing import print_csv, summary
from sciwidgets.cli.terminal import Exit, aligned, complain, say
from sciwidgets.errors import ConfigError, PipelineAborted
from sciwidgets.options import job_arguments
from sciwidgets.runs.delivery import Delivery, as_list
from sciwidgets.runs.history import StoredRun, describe_runs, existing_store, open_run
from sciwidgets.runs.settings import is_file_name
from sciwidgets.runs.usercode import load_module

_RUNS_LISTED = 20


class _Target:
    """The workspace and run that a command's words name, and the words that are left."""

    def __init__(self, options: Namespace, words: list[str]) -> None:
        self.words = list(words)
        self.job: dict[str, Any] = {}
        self.workspace = options.workspace
        if self.words and is_file_name(self.words[0]):
            self.job = sw.load_config(self.words.pop(0)).arguments()
        elif self.words and self.workspace is None and self.words[0].endswith(".db"):
            self.workspace = self.words.pop(0)
        self.workspace = self.workspace or self.job.get("workspace", "sciwidgets.db")
        self.name = getattr(options, "run", None) or self.job.get("name")

    def take_run_name(self) -> None:
        if len(self.words) > 1:
            raise ConfigError(f"Name one run, not {' and '.join(self.words)}.")
        self.name = self.words.pop() if self.words else self.name

    def run(self) -> StoredRun:
        return open_run(self.name, self.workspace)


def status(options: Namespace, words: list[str]) -> int:
    target = _Target(options, words)
    target.take_run_name()
    unstarted = target.job and not os.path.exists(target.workspace)
    runs = [] if unstarted else describe_runs(existing_store(target.workspace))
    if options.json:
        print(
            json.dumps([run for run in runs if target.name in (None, run["name"], str(run["run"]))], indent=2)
        )
    elif not runs or (
        target.name == target.job.get("name", "") and all(run["name"] != target.name for run in runs)
    ):
        say("The job has not run yet." if target.job else "The workspace holds no run yet.")
    else:
        run = target.run()
        say(f"{aligned(runs[-_RUNS_LISTED:])}\n\nRun {run.number} ({run.method.name}). {summary(run)}")
    return Exit.DONE


def export(options: Namespace, words: list[str]) -> int:
    target = _Target(options, words)
    files = [word for word in target.words if Path(word).suffix]
    target.words = [word for word in target.words if word not in files]
    target.take_run_name()
    files += options.to or []
    exporters = {Path(each).resolve() for each in as_list(target.job.get("to"))}
    if taken := [file for file in files if Path(file).expanduser().resolve() in exporters]:
        raise ConfigError(f"The job keeps its raw rows in {taken[0]}. Export to another file.")
    what = options.what or "table"
    if what not in TABLES:
        raise ConfigError(f"--what takes one of {', '.join(TABLES)}, not {what!r}.")
    for module in as_list(target.job.get("imports")):
        load_module(module)
    steps = options.processors or (target.job.get("processors") if what == "table" else None)
    delivery = Delivery(steps, files)
    run = target.run()
    if what in ("table", "rows") and run.metrics.outcome != "completed" and not options.partial:
        raise PipelineAborted(
            f"Run {run.number} has not finished. Run it again, or export its rows so far with --partial."
        )
    for change in run.changes:
        complain(change)
    table = delivery.deliver(run.partial() if what in ("table", "rows") else getattr(run, what)())
    if files:
        say(f"Wrote {len(table):,} rows of run {run.number} ({run.method.name}) to {', '.join(files)}.")
    else:
        print_csv(table)
    return Exit.DONE


def forget(options: Namespace, words: list[str]) -> int:
    target = _Target(options, words)
    if not target.words and not options.failed:
        raise ConfigError("Name the papers to forget, by id or file, or give --failed.")
    with sw.Workspace(existing_store(target.workspace).path) as workspace:
        by_url = workspace.record_ids()
        ids = [by_url.get(Path(word).resolve().as_uri(), word) for word in target.words]
        if options.failed:
            ids += (
                each.record_id for each in target.run().outcomes() if each.status in ("failed", "quarantined")
            )
        known = {record_id: workspace.forget(record_id) for record_id in dict.fromkeys(ids)}
    say(f"Papers forgotten: {sum(known.values())}.")
    if unknown := [record_id for record_id, count in known.items() if not count]:
        complain(
            f"The workspace has no paper {', '.join(unknown)}. `sciwidgets export --what papers` has the ids."
        )
    return Exit.FAILED if unknown else Exit.DONE


def search(options: Namespace, words: list[str]) -> int:
    target = _Target(options, words)
    if not target.words:
        raise ConfigError('Say what to search for, such as: sciwidgets search "dwarf AND distance"')
    given = job_arguments(options, COMMANDS["search"].flags)
    filters: dict[str, list[str]] = {}
    for name, equals, value in (each.partition("=") for each in options.filter or ()):
        if not equals:
            raise ConfigError(f"Write a filter as NAME=VALUE, such as year=2020, not {name!r}.")
        filters.setdefault(name, []).append(value)
    with sw.Workspace(
        target.workspace if options.source else existing_store(target.workspace).path
    ) as workspace:
        if options.source:
            papers = workspace.add(given["source"])
            for failed in papers[papers["status"].isin(["failed", "quarantined"])].itertuples():
                complain(f"{failed.record_id} was not added: {failed.reason}")
        hits = workspace.search(" ".join(target.words), given.get("limit", 20), filters, options.mode)
    if options.json:
        print(hits.to_json(orient="records", indent=2))
    elif hits.empty:
        say("No paper matches.", sys.stderr)
    else:
        say(
            "\n".join(
                f"{hit.record_id}  {hit.title}\n    {' '.join(str(hit.snippet).split())}"
                for hit in hits.itertuples()
            )
        )
    return Exit.DONE


def merge(options: Namespace, words: list[str]) -> int:
    if len(words) < 2:
        raise ConfigError("Name the workspace to fill, then those to add to it.")
    others = list(map(existing_store, words[1:]))
    with sw.Workspace(words[0]) as workspace:
        say(f"Papers added to {words[0]}: {workspace.merge(*others):,}.")
    return Exit.DONE
