from pathlib import Path

from components.scene.measure import LOGGED
from engine.content import limits
from engine.runs.folder import RunFolder

PAGE = (Path(__file__).parents[3] / "docs/runs.md").read_text(encoding="utf-8")


def test_the_page_states_every_limit():
    assert [limit for limit in limits.ALL if f"| {limit.most:,} | {limit.of} |" not in PAGE] == []


def test_the_page_names_every_file_key_and_column(saved):
    files = [path.name + "/" * path.is_dir() for path in (saved / "whole").iterdir()]
    names = [*files, *RunFolder(saved / "whole").read_summary(), *LOGGED["metrics"], *LOGGED["lineage"]]
    assert [name for name in names if f"`{name}`" not in PAGE] == []
