"""Reading papers: one `Paper`, whatever the format."""

from sciwidgets.papers.formats import SUFFIXES, is_latex_root, paper_files, read_paper, sniff_format
from sciwidgets.papers.text import read_text

__all__ = ["SUFFIXES", "is_latex_root", "paper_files", "read_paper", "read_text", "sniff_format"]
