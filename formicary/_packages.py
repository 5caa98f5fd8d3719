"""Our packages have common names, and Python looks beside the user's script first."""

import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path

HOME = Path(__file__).resolve().parents[1]


def find() -> None:
    """Passes over a mere folder that has one of their names, and refuses to displace the user's own module."""
    for name in ("components", "systems", "engine"):
        found, ours = find_spec(name), PathFinder.find_spec(name, [str(HOME)])
        if found and found.origin and Path(found.origin).resolve().parent != HOME / name:
            theirs = Path(found.origin).parent if found.submodule_search_locations else found.origin
            raise ImportError(f"{theirs} hides Formicary's own package `{name}`; rename it, or move it elsewhere")
        if name not in sys.modules and ours and ours.loader:
            sys.modules[name] = module_from_spec(ours)
            ours.loader.exec_module(sys.modules[name])
