import tomllib
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).parents[1]
SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def test_every_file_of_the_packages_goes_into_the_wheel_and_no_tool_or_test_does():
    include, patterns = SETUP["packages"]["find"]["include"], ["*.py", *SETUP["package-data"]["*"]]
    packages = {path for path in ROOT.iterdir() if path.is_dir() and any(fnmatch(path.name, p) for p in include)}
    files = [
        file for path in packages for file in path.rglob("*") if file.is_file() and "__pycache__" not in file.parts
    ]
    assert {path.name for path in packages} == {"components", "systems", "engine", "content", "formicary"}
    assert [file for file in files if not any(fnmatch(file.name, pattern) for pattern in patterns)] == []
