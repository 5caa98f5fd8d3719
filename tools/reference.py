"""Writes docs/reference.md from the declarations. With `--check`, only says whether it is up to date."""

import argparse
import sys
from pathlib import Path

from engine.content.reference import reference

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the page is out of date, and write nothing")
    if not parser.parse_args().check:
        PAGE.write_text(reference(), "utf-8")
    elif not PAGE.exists() or PAGE.read_text("utf-8") != reference():
        sys.exit("docs/reference.md is out of date: run `python -m tools.reference`")


if __name__ == "__main__":
    main()
