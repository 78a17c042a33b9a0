"""`python -m sciwidgets`."""

import sys

from sciwidgets.cli import main

if __name__ == "__main__":
    sys.exit(main())
