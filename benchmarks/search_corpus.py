"""The real papers that the search benchmarks draw on."""

import json
import re

from benchmarks.common import ROOT, SHARED

CORPUS = SHARED / "corpus"
CACHE = ROOT / ".bench_cache"


def paper_files():
    """Each paper of the corpus once, in a form that is quick to read."""
    patterns = ("pairs/*.xml", "jats/*", "html/[aps]*", "docx/*", "pdf/[ciP]*")
    files = [path for pattern in patterns for path in sorted(CORPUS.glob(pattern))]
    return files + sorted(path for path in (CORPUS / "latex").iterdir() if path.is_dir())


def sentences_by_paper():
    """Distinct sentences of the labelled passages, which come from about 150 papers."""
    papers, seen = {}, set()
    for path in sorted(CORPUS.glob("gold/*.jsonl")):
        for passage in map(json.loads, path.read_text(encoding="utf-8").split("\n")[:-1]):
            for sentence in re.split(r"(?<=\.) (?=[A-Z])", " ".join(passage["text"].split())):
                if 40 < len(sentence) < 300 and sentence not in seen:
                    seen.add(sentence)
                    papers.setdefault(passage["doc"], []).append(sentence)
    return list(papers.values())
