"""Scores sci-etl-core's PDF parser. Runs in the peers' environment."""

import json

from sci_etl_core.parsers.pdf import PdfPlumberParser

from benchmarks.common import SHARED, load_tool

if __name__ == "__main__":
    parser = PdfPlumberParser()
    scores = load_tool("score_pdf").score(
        SHARED / "corpus" / "pairs", lambda path: parser.extract_text(path.read_bytes())
    )
    print(json.dumps(scores))
