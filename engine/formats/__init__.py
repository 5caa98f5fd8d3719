"""The files that the engine reads and writes."""
