"""Plugins: Python files that add components, systems, brains and selection schemes. One runs only when it is named."""

import hashlib
import linecache
import logging
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, get_args

from pydantic import ValidationError

from components.brains.brain import Brain
from components.component import Component
from components.errors import BadInput, Failure
from components.scene.kind import declared
from components.scene.selection import Select, schemes
from engine.content import Content
from engine.content.shapes import scene_shape
from engine.content.sources import locate
from systems.added import ADDED, added_to
from systems.system import Stage, System

PREFIX = "formicary_plugin_"  # Of the names of their modules.
Stamps = dict[str, str]  # The SHA-256 of each plugin's text, by the name of its file.


@dataclass(frozen=True)
class Plugin:
    """It carries its text, so that a worker needs no copy of the file."""

    path: Path
    source: str

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def module(self) -> str:
        return PREFIX + re.sub(r"\W", lambda match: f"_{ord(match[0]):x}_", self.path.stem)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.source.encode()).hexdigest()


_loaded: dict[str, Plugin] = {}  # by module


def loaded() -> list[Plugin]:
    return list(_loaded.values())


def strays() -> bool:
    """Whether a program has declared components, systems or schemes in its own code, where no worker finds them."""
    bases = [Component, System, Select]
    for cls in bases:
        bases += cls.__subclasses__()
    homes = {cls.__module__.partition(".")[0] for cls in bases}
    return any(home not in ("components", "systems", "engine") and not home.startswith(PREFIX) for home in homes)


def load(paths: Iterable[str | Path]) -> None:
    """Runs some files, for the whole process. One that was edited since it was loaded replaces its old self."""
    given: dict[str, Plugin] = {}
    for path in (locate(each) or Path(each) for each in paths):
        if path.suffix != ".py":
            raise BadInput(f"--plugin {path}: a plugin is one Python file, whose name ends in .py")
        try:
            plugin = Plugin(path.resolve(), decode_source(path.read_bytes()))
        except (OSError, SyntaxError, UnicodeDecodeError) as error:
            raise BadInput(f"--plugin {path}: cannot be read: {getattr(error, 'strerror', error)}") from None
        if given.setdefault(plugin.module, plugin).source != plugin.source:
            raise BadInput(f"--plugin {path}: another plugin has the same name; rename one")
    adopt(list((_loaded | given).values()))


def adopt(plugins: Sequence[Plugin]) -> None:
    """Makes these the plugins of this process, and no others."""
    for plugin in loaded():
        if plugin not in plugins:
            _forget(plugin)
    for plugin in plugins:
        if plugin not in loaded():
            try:
                _run(plugin)
            except BaseException:
                _forget(plugin)
                raise


def used(content: Content) -> Stamps:
    """The loaded plugins that have a part in a scene, or in one of its cases."""
    scenes = [content.scene(*case) for case in ((), *zip(content.cases))]
    kinds = [kind for scene in scenes for kind in scene.kinds.values()]
    phases = [each.generational for scene in scenes for each in scene.evolution.values() if each.generational]
    modules = {type(component).__module__ for kind in kinds for component in kind.values()}
    modules |= {type(phase.select).__module__ for phase in phases}
    modules |= {system.__module__ for scene in scenes for system in added_to(scene)}
    return {plugin.name: plugin.sha256 for module, plugin in sorted(_loaded.items()) if module in modules}


def require(folder: Path, recorded: Any) -> None:
    """Refuses a run whose plugins the user has not named again. A run folder never decides what code runs."""
    stamps, have = recorded if isinstance(recorded, dict) else {}, {plugin.name: plugin for plugin in loaded()}
    if missing := [name for name in stamps if name not in have]:
        flags = " ".join(f"--plugin {name}" for name in missing)
        raise BadInput(
            f"{folder}: this run has plugins, which never load by themselves; if you trust them, add {flags}"
        )
    for name in (name for name in stamps if have[name].sha256 != stamps[name]):
        logging.getLogger("formicary").warning("note: %s has changed since %s was played", have[name].path, folder)


@contextmanager
def blaming() -> Iterator[None]:
    """Turns an exception that passed through a plugin into a `Failure` that names the line."""
    try:
        yield
    except (BadInput, Failure, MemoryError):
        raise
    except Exception as error:
        if blame := _blame(error):
            raise Failure(blame) from error
        raise


def _run(plugin: Plugin) -> None:
    before, file = {key: list(each) for key, each in declared().items()}, str(plugin.path)
    module = sys.modules[plugin.module] = ModuleType(plugin.module)
    module.__file__, _loaded[plugin.module] = file, plugin
    linecache.cache[file] = len(plugin.source), None, plugin.source.splitlines(keepends=True), file
    schemes()  # The engine's own take their names first.
    try:
        exec(compile(plugin.source, file, "exec"), vars(module))
        components = [cls for each in Component.registry.values() for cls in each if cls.__module__ == plugin.module]
        for component in components:
            _check_name(component, before.get(component.key, []))
            _check_inheritance(component)
            before[component.key] = [*before.get(component.key, []), component]
        scene_shape()
    except (Exception, SystemExit) as error:
        raise BadInput(_blame(error) or f"{_place(plugin, getattr(error, 'lineno', None))}: {_said(error)}") from None
    found = [cls for cls in vars(module).values() if isinstance(cls, type) and cls.__module__ == plugin.module]
    systems = [cls for cls in dict.fromkeys(found) if issubclass(cls, System) and not cls.__subclasses__()]
    for system in systems:
        if getattr(system, "stage", None) not in get_args(Stage):
            raise BadInput(f"{file}: give {system.__name__} a `stage`, one of {', '.join(get_args(Stage))}")
        if system.process is System.process:
            raise BadInput(f"{file}: give {system.__name__} a method `process(self, world)`")
        needs: Any = system.needs
        if not (isinstance(needs, tuple) and all(isinstance(c, type) and issubclass(c, Component) for c in needs)):
            raise BadInput(f"{file}: {system.__name__}.needs must be a tuple of components, as in `needs = (Pose,)`")
        events: Any = system.events
        if not (isinstance(events, tuple) and all(isinstance(event, str) for event in events)):
            raise BadInput(f'{file}: {system.__name__}.events must be a tuple of names, as in `events = ("drank",)`')
    _check_networks(file, found, components)
    if not (components or systems or any(scheme in found for scheme in Select.registry)):
        raise BadInput(f"{file}: this plugin declares no subclass of Component, of System, or of Scheme with a `type`")
    ADDED[:] = sorted([*ADDED, *systems], key=lambda system: system.__module__)  # Whatever order the flags are in.


def _check_name(component: type[Component], others: list[type[Component]]) -> None:
    """A key can be shared only by variants, each with a `type` of its own."""
    own = component.model_fields.get("type")
    taken = [cls.model_fields["type"].default for cls in others if "type" in cls.model_fields]
    varied = taken or all(cls.__module__ == component.__module__ for cls in others)
    if others and not (varied and own and own.default not in taken and "key" not in vars(component)):
        raise NameError(f"there is a component `{component.key}` already; give {component.__name__} another name")
    if component.key in ("pose", "heritage"):
        raise NameError(f"the engine keeps `{component.key}` itself; give {component.__name__} another name")


def _check_inheritance(component: type[Component]) -> None:
    if not component.inherited:
        return
    from components.genomes.encoding import Encoding  # Kernels, which only a plugin with a chromosome needs.
    from components.genomes.heredity import encoding_of

    name, encoding = component.__name__, encoding_of(component)
    if encoding is None:
        raise TypeError(f"declare what {name} inherits, as in `class {name}Encoding(FixedEncoding, of={name})`")
    if issubclass(encoding, Encoding) and encoding.circuit is Encoding.circuit:
        raise TypeError(f"give {encoding.__name__} a method `circuit(self, genome)`")


def _check_networks(file: str, found: list[type], components: list[type[Component]]) -> None:
    """One that runs no brain would be passed over, and the brain's `circuit` would run in its place."""
    brains = [component for component in components if issubclass(component, Brain)]
    running = [brain.attached("network") or object for brain in brains]
    for cls in (cls for cls in found if hasattr(cls, "take_up")):  # To import `Network` would bring torch into `check`.
        if brains and not any(issubclass(network, cls) for network in running):
            example = f"class {cls.__name__}(Network, of={brains[0].__name__})"
            raise BadInput(f"{file}: say which type of brain {cls.__name__} runs, as in `{example}`")


def _forget(plugin: Plugin) -> None:
    _loaded.pop(plugin.module, None)
    sys.modules.pop(plugin.module, None)
    ADDED[:] = [system for system in ADDED if system.__module__ != plugin.module]
    Select.registry[:] = [scheme for scheme in Select.registry if scheme.__module__ != plugin.module]
    kept = {key: [cls for cls in each if cls.__module__ != plugin.module] for key, each in Component.registry.items()}
    Component.registry = {key: classes for key, classes in kept.items() if classes}
    scene_shape()


def _blame(error: BaseException) -> str | None:
    """The last line of a plugin that an exception passed through, and what went wrong."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if plugin := _loaded.get(frame.f_globals.get("__name__", "")):
            written = "".join(plugin.source.split("\n")[line - 1 : line]).strip()
            return f"{_place(plugin, line)}: `{written}`: {_said(error)}"
    return None


def _place(plugin: Plugin, line: int | None) -> str:
    return f"{plugin.path}:{line}" if line else str(plugin.path)


def _said(error: BaseException) -> str:
    if isinstance(error, ValidationError) and error.errors()[0]["type"] == "frozen_instance":
        return "settings cannot change; keep what does in a `State` column, or for a scheme in `search.state`"
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
