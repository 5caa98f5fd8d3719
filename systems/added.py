"""The systems that plugins have added. They stand apart so that a check of content need not import any system."""

from typing import Any

ADDED: list[Any] = []  # Subclasses of `System`.
