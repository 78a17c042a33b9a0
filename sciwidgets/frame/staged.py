"""The verbs of the staged processors."""

from sciwidgets.frame.base import VerbBase


class StagedVerbs(VerbBase):
    pass
