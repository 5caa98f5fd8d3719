"""What the declarations allow at each key of a content file."""

from collections.abc import Iterator
from functools import cache, lru_cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import PydanticUndefined

from components.component import Name, setting
from components.scene.evolution import Evolution, Generational
from components.scene.kind import Kind
from components.scene.scene import Scene
from components.scene.selection import AnyScheme, schemes
from components.values import Ramp, form_of

Key = tuple[str | int, ...]  # The way to a value: ("kinds", "mite", "size", "radius").
_BOUNDS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}


class SceneFile(Scene):
    """An experiment. Units are metres, seconds and degrees. `false` removes an inherited table."""

    extends: str | list[str] = setting([], "Files to build on: beside this one, else shipped; or a scene's name.")
    cases: dict[Name, dict[str, Any]] = setting({}, "Named overlays on this file: treatments, controls and trials.")


class Shape:
    """The types that a value may have, with unions and annotations unwrapped."""

    def __init__(self, annotation: Any, field: FieldInfo | None = None, *, entry: bool = False) -> None:
        self.field = field
        self.entry = entry  # It stands under a name that the user chose.
        self.marks: list[Any] = list(field.metadata) if field else []
        self.options = list(self._unwrapped(AnyScheme.annotation() if AnyScheme in self.marks else annotation))
        self.models = [o for o in self.options if isinstance(o, type) and issubclass(o, BaseModel)]
        self.drawn = Ramp in self.models  # A number, or a distribution, ramp or gene in its place.
        self.variants = {m.model_fields["type"].default: m for m in self.models if "type" in m.model_fields}
        for mark in self.marks:  # A shorthand, such as a variant's bare name, is declared by what converts it.
            shorthand = getattr(mark, "json_schema_input_type", PydanticUndefined)
            if shorthand is not PydanticUndefined:
                self.options += [option for option in Shape(shorthand).options if option not in self.options]
        mapping = next((get_args(option) for option in self.options if get_origin(option) is dict), None)
        self.names = Shape(mapping[0]) if mapping else None
        self.entries = Shape(mapping[1], entry=True) if mapping else None
        self.words = [word for option in self.options if get_origin(option) is Literal for word in get_args(option)]

    @property
    def removable(self) -> bool:
        """Whether `false` takes it away. It never stands for a number's default, which could be misread as 0."""
        table = self.entries is not None or (bool(self.models) and not self.drawn)
        return bool not in self.options and (table or self.entry or NoneType in self.options)

    @property
    def about(self) -> str:
        return (self.field and self.field.description) or ""

    @property
    def bounds(self) -> dict[str, float]:
        """The limits of a number, under pydantic's names: `gt`, `ge`, `lt` and `le`."""
        extra: Any = self.field and self.field.json_schema_extra
        if extra and "column" in extra:
            return dict(zip(("ge", "le"), extra["column"], strict=True))
        marks = [(name, getattr(mark, name, None)) for name in _BOUNDS for mark in self.marks]
        return {name: bound for name, bound in marks if bound is not None}

    @property
    def range(self) -> str:
        """The limits of a number, in words."""
        bounds = {name: f"{bound:,.10g}" for name, bound in self.bounds.items()}
        if bounds.keys() == {"ge", "le"}:
            return f"from {bounds['ge']} to {bounds['le']}"
        return " and ".join(f"{_BOUNDS[name]} {bound}" for name, bound in bounds.items())

    def model(self, table: dict[str, Any]) -> type[BaseModel] | None:
        """The declaration that a table is checked against."""
        if self.drawn:
            return next((model for model in self.models if form_of(table) == f"<{model.__name__.lower()}>"), None)
        if self.variants and "type" in table:
            return self.variants.get(str(table["type"]))
        return self.models[0] if self.models else None

    def child(self, table: dict[str, Any], key: str) -> "Shape":
        """The shape of one key of a table; one that allows anything where the key is unknown."""
        model = self.model(table)
        return (settings(model).get(key) if model else self.entries) or UNKNOWN

    def item(self, index: int) -> "Shape":
        """The shape of one item of a list."""
        for option in self.options:
            types = get_args(option)
            if get_origin(option) is list or (get_origin(option) is tuple and types[-1] is ...):
                return _shape_of(types[0])
            if get_origin(option) is tuple and index < len(types):
                return _shape_of(types[index])
        return UNKNOWN

    def walk(self, value: Any, key: Key = ()) -> Iterator[tuple[Key, Any, "Shape"]]:
        """A value and all that it holds, each with its key and shape."""
        yield key, value, self
        if isinstance(value, dict):
            for name, inner in value.items():
                yield from self.child(value, name).walk(inner, (*key, name))
        elif isinstance(value, list):
            for index, inner in enumerate(value):
                yield from self.item(index).walk(inner, (*key, index))

    def _unwrapped(self, annotation: Any) -> Iterator[Any]:
        if get_origin(annotation) is Annotated:
            for mark in annotation.__metadata__:
                self.marks += mark.metadata if isinstance(mark, FieldInfo) else [mark]
            yield from self._unwrapped(annotation.__origin__)
        elif get_origin(annotation) in (Union, UnionType):
            for option in get_args(annotation):
                yield from self._unwrapped(option)
        else:
            yield Kind.model() if annotation is Kind else annotation


UNKNOWN = Shape(Any)
_shape_of = cache(Shape)


@cache
def settings(model: type[BaseModel]) -> dict[str, Shape]:
    """A declaration's settings, by the keys that content uses."""
    return {field.alias or name: Shape(field.annotation, field) for name, field in model.model_fields.items()}


def scene_shape() -> Shape:
    """The shape of a whole file, with every component and scheme declared so far, those of plugins too."""
    return _shape_with(Kind.model(), *schemes().values())


@lru_cache(maxsize=1)
def _shape_with(*declared: type[BaseModel]) -> Shape:
    settings.cache_clear()
    for model in (Generational, Evolution, Scene):
        model.model_rebuild(force=True)
    return Shape(SceneFile)
