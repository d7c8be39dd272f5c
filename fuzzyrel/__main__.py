"""`python -m fuzzyrel` is the `fuzzyrel` command."""

import sys

from fuzzyrel.cli import main

if __name__ == "__main__":
    sys.exit(main())
