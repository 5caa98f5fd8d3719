"""A name in the source leads to one place."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_classes_share_a_name():
    files = [file for package in ("components", "systems", "engine") for file in (ROOT / package).rglob("*.py")]
    names = Counter(name for file in files for name in re.findall(r"(?m)^class (\w+)", file.read_text("utf-8")))
    assert names["World"] and [name for name, count in names.items() if count > 1] == []
