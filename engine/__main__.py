"""`python -m engine`, which equals the `formicary` command."""

from engine.cli import main

if __name__ == "__main__":
    main()
