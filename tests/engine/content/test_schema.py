import json
import tomllib

import pytest
from jsonschema import Draft7Validator

from engine.content import json_schema, load, shipped
from engine.content.sources import SHIPPED


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(json.dumps(json_schema()))
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def test_the_schema_accepts_every_shipped_file_as_written_and_as_resolved(validator):
    files = [path.read_text("utf-8") for path in SHIPPED.rglob("*.toml")]
    for text in [*files, *(load(name).toml() for name in shipped())]:
        validator.validate(tomllib.loads(text))


@pytest.mark.parametrize(
    "text",
    [
        "wrld = {}",
        "world.step = 0",
        "world.step = false",
        "world.size = [1]",
        "kinds.a.motor.speed = -1",
        "kinds.a.motor.speed = { unifrom = [1, 2] }",
        "kinds.a.brain.type = 'neet'",
        "kinds.a.eyes.left.colums = 3",
        "cases.b.kinds.a.motr = {}",
    ],
)
def test_the_schema_rejects_mistakes(text, validator):
    assert not validator.is_valid(tomllib.loads(text))


def test_the_schema_carries_descriptions_and_defaults_for_editors(validator):
    [space] = [table for name, table in validator.schema["definitions"].items() if name.startswith("Space")]
    assert space["properties"]["step"].items() >= {"description": "Seconds in a frame.", "default": 0.1}.items()
