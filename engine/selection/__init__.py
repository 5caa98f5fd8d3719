"""Selection schemes: pure functions from a generation and its scores to the next."""

from engine.selection.breeding import breed
from engine.selection.population import Population

__all__ = ["Population", "breed"]
