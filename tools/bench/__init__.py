"""Every speed figure of docs/performance.md: `python -m tools.bench`."""
