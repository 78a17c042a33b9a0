"""The table of flags."""

from __future__ import annotations

from typing import Literal, NamedTuple

# A place is a path, an address or a query. Prose is left exactly as typed. Code names a Python object.
Kind = Literal["text", "prose", "count", "place", "places", "code", "switch"]


class Flag(NamedTuple):
    name: str
    placeholder: str
    kind: Kind
    meaning: str
    # The argument of `extract`, where its name is not the flag's.
    renamed: str = ""

    @property
    def keyword(self) -> str:
        return self.renamed or self.name.removeprefix("--").replace("-", "_")


FLAGS = (
    Flag("--from", "SOURCE", "places", "a file, folder, glob, URL or query (arxiv:dwarf galaxies)", "source"),
    Flag("--since", "DATE", "text", "only papers from this year or date on, for a query"),
    Flag("--until", "DATE", "text", "only papers up to this year or date, for a query"),
    Flag("--newest-first", "", "switch", "take a query's newest papers, not its best matches"),
    Flag("--limit", "N", "count", "take at most N papers"),
    Flag("--sample", "N", "count", "try N papers; the full run reuses them"),
    Flag("--shard", "I/N", "text", "do only part I of N, counted from 0"),
    Flag("--keywords", "WORDS", "text", "skip papers with none of these in title or abstract", "relevance"),
    Flag("--fields", "FIELDS", "text", 'the columns, such as "name, radius|R_e[kpc], count[]"'),
    Flag("--schema", "CLASS", "code", "a Pydantic model, or FILE.py:Class, in place of --fields"),
    Flag("--validator", "RULES", "code", 'reject rows, as in "{ranges: {radius: [0, 50]}}"'),
    Flag("--model", "MODEL", "text", "a model to ask; without one, the built-in extractor reads"),
    Flag("--prompt", "TEXT", "prose", "instructions for the model"),
    Flag("--base-url", "URL", "text", "the OpenAI-compatible server that has the model"),
    Flag("--api-key-env", "NAME", "prose", "the environment variable that holds that server's key"),
    Flag("--passages", "WHICH", "text", "what the model is sent: relevant (the default) or all"),
    Flag("--budget", "LIMIT", "text", "stop at this many tokens (50k) or dollars ($2.50)"),
    Flag("--price", "IN,OUT", "text", "dollars a million prompt and completion tokens (0.15,0.60)"),
    Flag("--concurrency", "N", "count", "papers in flight at once (8)"),
    Flag("--max-attempts", "N", "count", "runs in which a paper may fail before it is set aside (3)"),
    Flag("--workspace", "FILE", "place", "where finished work is kept (sciwidgets.db)"),
    Flag("--to", "FILE", "places", "write the rows to a .csv or .jsonl file during the run"),
    Flag("--processors", "STEPS", "code", 'clean the finished table: "dedupe, flag" or a YAML file'),
    Flag("--save", "FILE", "places", "write that table: .csv, .xlsx, .parquet, or .html to plot", "sinks"),
    Flag("--config", "FILE", "place", "a job file with the settings that no flag gives"),
    Flag("--estimate", "", "switch", "show papers, calls, tokens and cost, and run nothing"),
)


def flags_named(*names: str) -> list[Flag]:
    return [flag for flag in FLAGS if flag.name in names]
