"""Benchmarks, and the experiments behind the documented results."""

from engine import process

process.claim()  # Each tool is a command, and measures what the commands do.
