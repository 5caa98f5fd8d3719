"""Formicary: creatures that see, hear and think evolve. This is `engine.api`, under the distribution's name."""

from formicary import _packages

_packages.find()

from engine.api import *  # noqa: E402, F403
from engine.api import __all__ as __all__  # noqa: E402
