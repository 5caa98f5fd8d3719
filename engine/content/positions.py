"""The line on which each key of a valid TOML text stands. tomli keeps none, so this runs once there is an error."""

import re
from functools import lru_cache

import tomli

from engine.content.shapes import Key

# A string left open matches too, or a search would start again at each quote in it and take quadratic time.
_BASIC = r'"{3}(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\.|[^"\\\n])*"?'
_LITERAL = r"'{3}.*?(?:'{3,5}|\Z)|'[^'\n]*'?"
STRING = f"{_BASIC}|{_LITERAL}"
COMMENT = r"#[^\n]*"
_TOKEN = re.compile(rf"{STRING}|{COMMENT}|[\w-]+|\S|\n", re.DOTALL)


@lru_cache(maxsize=8)
def lines_of(text: str) -> dict[Key, int]:
    """Where each table, key and list item is first written, counting from 1."""
    lines: dict[Key, int] = {}
    scopes: list[Key] = [()]  # The header's table, then the inline tables and lists that are open.
    brackets: list[str] = []
    words: list[str] = []
    key: Key = ()
    line, in_key, header = 1, True, False
    for token in _TOKEN.findall(text):
        in_list = brackets[-1:] == ["["]
        if token == "\n":
            in_key, header = in_key or not brackets, False
        elif token[0] == "#":
            pass
        elif in_key and token == "[":
            scopes, header = [()], True
        elif in_key and token in ("=", "]"):
            key, words = (*scopes[-1], *words), []
            for length in range(1, len(key) + 1):
                lines.setdefault(key[:length], line)
            scopes, in_key = ([key], True) if header else (scopes, False)
        elif token in ("]", "}"):
            del scopes[-1], brackets[-1]
            in_key = False
        elif in_key:
            words += [] if token == "." else [tomli.loads(f"_={token}")["_"] if token[0] in "\"'" else token]
        elif token == ",":
            in_key = not in_list
            if in_list:
                scopes[-1] = (*scopes[-1][:-1], int(scopes[-1][-1]) + 1)
        else:
            if in_list:
                key = scopes[-1]
                lines.setdefault(key, line)
            if token in ("[", "{"):
                scopes.append((*key, 0) if token == "[" else key)
                brackets.append(token)
                in_key = token == "{"
        line += token.count("\n")
    return lines
