"""MkDocs hooks."""

import re


def on_page_markdown(markdown, **_):
    """`notest` only tells the tests to leave an example out."""
    return re.sub(r"^( *```python) notest$", r"\1", markdown, flags=re.MULTILINE)
