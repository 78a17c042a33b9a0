"""The table of commands, and their help."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from sciwidgets.options import FLAGS, Flag, Parser, flags_named

JOB_FLAGS = (*FLAGS, Flag("--name", "NAME", "text", "what the workspace's history calls the run"))
TABLES = ("table", "rows", "claims", "rejections", "papers")

_ENV_FILE = Flag("--env-file", "FILE", "place", "read keys from this file of NAME=value lines")
_QUIET = Flag("--quiet", "", "switch", "print only what went wrong")
_WAIT = Flag("--wait", "", "switch", "changes nothing: a command always waits")
_JSON = Flag("--json", "", "switch", "print JSON")
_WORKSPACE = Flag("--workspace", "FILE", "place", "the workspace (the job's, or sciwidgets.db)")
_RUN = Flag("--run", "RUN", "text", "the name or number of a run (the job's, or the newest)")


class Command(NamedTuple):
    function: str
    arguments: str
    summary: str
    example: str
    flags: Sequence[Flag]

    def parser(self, name: str) -> Parser:
        prog = f"sciwidgets {name}"
        return Parser(
            prog,
            usage=f"{prog} {self.arguments} [options]",
            description=self.summary,
            example=f"{prog} {self.example}",
            flags=self.flags,
            many=name != "search",
        )


COMMANDS = {
    "run": Command(
        "jobs:run",
        "JOB.yaml",
        "Do a job file's run. Running it again does only what is missing.",
        "job.yaml --sample 5",
        (*JOB_FLAGS, _ENV_FILE, _QUIET),
    ),
    "extract": Command(
        "jobs:extract",
        "[NAME] --from SOURCE --fields FIELDS",
        "Do a run from flags. With no --to or --save, print the table as CSV.",
        '--from papers/ --fields "name, radius[kpc]" --to rows.csv',
        (*JOB_FLAGS, _ENV_FILE, _QUIET, _WAIT),
    ),
    "init": Command(
        "jobs:init",
        "[JOB.yaml]",
        "Write a job file from flags. With none, it reads the sample papers.",
        'job.yaml --from papers/ --fields "name, radius[kpc]"',
        [flag for flag in JOB_FLAGS if flag.name != "--estimate"],
    ),
    "check": Command(
        "jobs:check",
        "JOB.yaml",
        "Check a job file without reading a paper or sending a request.",
        "job.yaml",
        (*JOB_FLAGS, _ENV_FILE),
    ),
    "status": Command(
        "stored:status",
        "[JOB.yaml] [RUN]",
        "List a workspace's runs, and say how one of them went.",
        "job.yaml",
        (_WORKSPACE, _RUN, _JSON),
    ),
    "export": Command(
        "stored:export",
        "[JOB.yaml] [RUN] [FILE]",
        "Write an earlier run's table, or print it as CSV. It repeats no work.",
        "job.yaml galaxies.xlsx",
        (
            _WORKSPACE,
            _RUN,
            Flag("--to", "FILE", "places", "a .csv, .xlsx, .parquet or .jsonl file, or .html for the plot"),
            Flag(
                "--what", "WHAT", "text", "table (after the processors), rows, claims, rejections or papers"
            ),
            *flags_named("--processors"),
            Flag("--partial", "", "switch", "accept the rows of a run that has not finished"),
        ),
    ),
    "forget": Command(
        "stored:forget",
        "[JOB.yaml] PAPER...",
        "Delete papers, by id or file, so that the next run does them afresh.",
        "job.yaml damaged.pdf",
        (_WORKSPACE, _RUN, Flag("--failed", "", "switch", "the run's failed and quarantined papers")),
    ),
    "search": Command(
        "stored:search",
        "[JOB.yaml] QUERY",
        "Search the papers in a workspace.",
        '"dwarf AND distance" --limit 5',
        (
            _WORKSPACE,
            Flag("--from", "SOURCE", "places", "first add these papers to the workspace", "source"),
            Flag("--limit", "N", "count", "show at most N papers (20)"),
            Flag("--filter", "NAME=VALUE", "places", "such as year=2018..2020 or author=Wren; repeat it"),
            Flag("--mode", "MODE", "text", "text, substring, vector or hybrid"),
            _JSON,
        ),
    ),
    "merge": Command(
        "stored:merge",
        "TARGET.db OTHER.db...",
        "Add all that other workspaces hold, such as those of shards, to one.",
        "sciwidgets.db sciwidgets-*-of-8.db",
        (),
    ),
}


def overview() -> str:
    return "\n".join(
        [
            "usage: sciwidgets COMMAND [options]\n",
            "Turn a pile of scientific papers into one trustworthy table.\n",
            *(f"  {name:<9}{command.summary}" for name, command in COMMANDS.items()),
            "\nsciwidgets COMMAND --help lists a command's options.",
            "To try it on the sample papers: sciwidgets init && sciwidgets run job.yaml\n",
            "exit codes: 0 done, 1 failed, 2 wrong usage or settings, 3 done but some papers failed,",
            "            4 stopped at the budget, 130 interrupted, 143 terminated",
        ]
    )
