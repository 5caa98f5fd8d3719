"""Formicary: creatures that see, hear and think evolve. This is `engine.api`, under the distribution's name."""

from engine.api import *  # noqa: F403
from engine.api import __all__ as __all__
