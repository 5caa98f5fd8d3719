"""`python -m engine`, which equals the `formicary` command."""

import sys
from pathlib import Path


def main() -> None:
    """The command line, in a process of its own."""
    from engine import process

    process.claim()
    from engine import cli  # Only now, since it imports numpy.

    cli.main()


if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parents[1]))  # Ahead of the current folder, which may have a `components`.
    main()
