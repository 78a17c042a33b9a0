"""MkDocs hooks."""

import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parents[1]
_OUTSIDE_LINK = re.compile(r"\]\(\.\./([^)]+)\)")


def on_files(files, config):
    """The site gets a copy of each tutorial or other file of the repository that a page links to."""
    pages = files.documentation_pages()
    for path in {path for page in pages for path in _OUTSIDE_LINK.findall(page.content_string)}:
        if (ROOT / path).is_file():
            files.append(File.generated(config, path, abs_src_path=str(ROOT / path)))


def on_page_markdown(markdown, **_):
    # `notest` only tells the tests to leave an example out.
    markdown = re.sub(r"^( *```python) notest$", r"\1", markdown, flags=re.MULTILINE)
    return _OUTSIDE_LINK.sub(r"](\1)", markdown)
