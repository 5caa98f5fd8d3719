"""Content: from TOML files and the user's changes to checked scenes."""

from engine.content.loading import Content, load
from engine.content.memory import check_memory
from engine.content.schema import json_schema
from engine.content.sources import shipped
from engine.content.starting import starter

__all__ = ["Content", "check_memory", "json_schema", "load", "shipped", "starter"]
