"""quantulum3's spans for each passage of a labelled set. Runs in the peers' environment."""

import json
import sys
import time
from pathlib import Path

from quantulum3 import classifier, parser


def main(path):
    # Its classifier only chooses between units, and its model does not load in current scikit-learn.
    classifier.USE_CLF = False
    texts = [json.loads(line)["text"] for line in Path(path).read_text(encoding="utf-8").splitlines()]
    parser.parse("Loading the units takes 2 s, which is not counted.")
    started = time.process_time()
    spans = [[quantity.span for quantity in parser.parse(text)] for text in texts]
    print(json.dumps({"spans": spans, "seconds": time.process_time() - started}))


if __name__ == "__main__":
    main(sys.argv[1])
