"""The SQLite file that remembers papers, model replies and what each job made of each paper."""

from sciwidgets.workspace.outcome import About, Findings, Identity, Outcome
from sciwidgets.workspace.replies import SqliteReplyCache, replies_belong_to
from sciwidgets.workspace.shelf import Shelf
from sciwidgets.workspace.store import Store, open_store

__all__ = [
    "About",
    "Findings",
    "Identity",
    "Outcome",
    "Shelf",
    "SqliteReplyCache",
    "Store",
    "open_store",
    "replies_belong_to",
]
