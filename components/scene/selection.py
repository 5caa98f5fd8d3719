"""The `select` setting: any selection scheme that has been declared, in `components.selection` or in a plugin."""

import builtins
import inspect
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Literal, cast

from pydantic import BeforeValidator, GetCoreSchemaHandler
from pydantic_core import CoreSchema

from components.component import Settings
from components.scene.kind import Kind, import_all, one_of

DEFAULT = "neat"


class Select(Settings):
    """What content knows of a scheme. A subclass that sets `type` is available under that name."""

    registry: ClassVar[list[builtins.type["Select"]]] = []

    type: str

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if "type" in inspect.get_annotations(cls):
            name = cls.model_fields["type"].default
            if not isinstance(name, str):
                raise TypeError(f'name {cls.__name__}, as in `type: Literal["mine"] = "mine"`')
            if any(other.model_fields["type"].default == name for other in Select.registry):
                raise NameError(f"there is a scheme `{name}` already; give {cls.__name__} another `type`")
            Select.registry.append(cls)

    def problems(self, kind: Kind, population: int) -> Iterator[str]:
        """Why it cannot evolve a kind, each reason with its remedy."""
        return iter(())


def schemes() -> dict[str, type[Select]]:
    """Every scheme declared so far, by name, with the default first."""
    import_all("components.selection")
    named = {scheme.model_fields["type"].default: scheme for scheme in Select.registry}
    return {name: named[name] for name in sorted(named, key=lambda name: (name != DEFAULT, name))}


def _as_table(value: Any) -> Any:
    return {"type": value} if isinstance(value, str) else value


class AnyScheme:
    """Marks a setting that takes a table with a scheme's `type`, or the bare name of one that needs no more."""

    @staticmethod
    def annotation() -> Any:
        known, literal = schemes(), cast(Any, Literal)
        bare = [name for name, each in known.items() if not any(f.is_required() for f in each.model_fields.values())]
        table = one_of(list(known.values()))
        return Annotated[table, BeforeValidator(_as_table, json_schema_input_type=literal[tuple(bare)] | table)]

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return handler.generate_schema(cls.annotation())
