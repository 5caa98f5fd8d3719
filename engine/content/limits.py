"""The stated limits on content, far above real use. Those of single settings stand in their declarations."""

from typing import NamedTuple


class Limit(NamedTuple):
    """The most that is accepted of something."""

    most: int
    of: str

    def __str__(self) -> str:
        return f"the limit is {self.most:,} {self.of}"


FILE_SIZE = Limit(500_000, "bytes in a content file")
NESTING = Limit(24, "levels of tables and lists")
EXTENDS_DEPTH = Limit(16, "levels of `extends`")
FILES = Limit(64, "files in a scene")
CASES = Limit(100, "cases in a scene")
NAMES = Limit(256, "kinds, spawners or measures in a scene")
ENTITIES = Limit(5_000_000, "entities in an arena")
POPULATION = Limit(1_000_000, "creatures of a kind in a population")
ARENAS = Limit(1_000_000, "arenas in a generation")
ERRORS = Limit(50, "errors shown at once")

ALL = [limit for limit in list(globals().values()) if isinstance(limit, Limit)]
