"""JSON Schema of content files, from which editors complete and check them."""

import inspect
from typing import Any, get_origin

from pydantic import BaseModel
from pydantic_core import PydanticUndefined, to_jsonable_python

from engine.content.shapes import SceneFile, Shape, scene_shape, settings

Schema = dict[str, Any]
_TYPES = {float: "number", int: "integer", str: "string", bool: "boolean"}
_BOUNDS = {"gt": "exclusiveMinimum", "ge": "minimum", "lt": "exclusiveMaximum", "le": "maximum"}


def json_schema() -> Schema:
    """The schema of a file as it is written, which is looser than pydantic's of a finished scene.

    Any table may be partial, since the rest can come from `extends`, and may be `false`.
    """
    scene_shape()
    tables: dict[type[BaseModel], tuple[str, Schema]] = {}
    schema = _table(SceneFile, tables)
    keys = [key for key in schema["properties"] if key not in ("extends", "cases")]
    case = {"type": "object", "additionalProperties": False}
    overlay = case | {"properties": {key: {"$ref": f"#/properties/{key}"} for key in keys}}
    schema["properties"]["cases"]["anyOf"][0]["additionalProperties"] = {"anyOf": [overlay, {"const": False}]}
    header = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "Formicary scene"}
    return header | schema | {"definitions": dict(tables.values())}


def _table(model: type[BaseModel], tables: dict[type[BaseModel], tuple[str, Schema]]) -> Schema:
    properties = {key: _value(shape, tables) for key, shape in settings(model).items()}
    about = inspect.cleandoc(model.__doc__ or "")
    return {"type": "object", "description": about, "properties": properties, "additionalProperties": False}


def _value(shape: Shape, tables: dict[type[BaseModel], tuple[str, Schema]]) -> Schema:
    forms: list[Schema] = [{"enum": shape.words}] if shape.words else []
    for option in shape.options:
        if option in (float, int):
            forms.append({"type": _TYPES[option]} | {_BOUNDS[name]: bound for name, bound in shape.bounds.items()})
        elif option in _TYPES:
            forms.append({"type": _TYPES[option]})
        elif option in shape.models:
            if option not in tables:
                tables[option] = f"{option.__name__}-{len(tables)}", {}
                tables[option][1].update(_table(option, tables))
            forms.append({"$ref": f"#/definitions/{tables[option][0]}"})
        elif get_origin(option) is dict and shape.entries:
            forms.append({"type": "object", "additionalProperties": _value(shape.entries, tables)})
        elif get_origin(option) is list or (get_origin(option) is tuple and ... in option.__args__):
            forms.append({"type": "array", "items": _value(Shape(option.__args__[0]), tables)})
        elif get_origin(option) is tuple:
            items = [_value(Shape(item), tables) for item in option.__args__]
            forms.append({"type": "array", "items": items, "minItems": len(items), "maxItems": len(items)})
        elif option is Any:
            forms.append({})
    if shape.removable:
        forms.append({"const": False})
    notes: Schema = {"description": shape.about} if shape.about else {}
    if shape.field and shape.field.default not in (None, PydanticUndefined):
        notes["default"] = to_jsonable_python(shape.field.default, exclude_none=True)
    return notes | (forms[0] if len(forms) == 1 and "$ref" not in forms[0] else {"anyOf": forms})
