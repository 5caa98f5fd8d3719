import base64
import csv
import html
import io
import json
import re
import shutil

import pytest

from engine.content import load
from engine.report import write_report
from engine.runs import opening
from engine.runs.run import Limits

TITLE = "=1+1 <script>alert(1)</script> </title><img src=x> [bold]b[/] $x^2$ $\\bad{ & {{ 7*7 }} 蟻"
SCENE = f"""
title = {json.dumps(TITLE, ensure_ascii=False)}
world = {{ size = [10, 10], log_every = 1 }}
spawn = {{ mites = {{ kind = "mite", count = 4 }}, crumbs = {{ kind = "crumb", keep = 8 }} }}
measures.food = {{ ate = "crumb" }}
evaluate = {{ arenas = 2, seconds = 1 }}
kinds.crumb = {{ look = {{ color = "green" }}, edible = {{ by = ["mite"] }} }}

[kinds.mite]
size.radius = {{ gene = [0.3, 0.6] }}
motor.speed = 2
eyes.front = {{ columns = 6, rows = 4, renderer = "rays" }}
brain = {{ type = "perceptron", hidden = [3] }}

[evolution.mite.generational]
population = 4
seconds = 1
fitness.food = 1
until.generations = 3
"""


class Desk:
    """Tiny runs in a folder, and their reports."""

    title, scene = TITLE, SCENE

    def __init__(self, root):
        self.root = root

    def play(self, name="run", text=SCENE, sets=(), seed=1, **limits):
        (self.root / "written.toml").write_text(text, encoding="utf-8")
        with opening.start(load(self.root / "written.toml", sets=sets), seed=seed, out=self.root / name) as run:
            run.play(Limits(**limits))
        return self.root / name

    def report(self, *folders, evaluate="none", **options):
        return write_report(folders, self.root / "report.html", evaluate=evaluate, **options)

    def plots(self):
        """Each plot's CSV as the page holds it, by file name."""
        found = re.findall(r'download="([^"]*)\.csv" href="data:[^,]*,([^"]*)"', self.text())
        return {
            html.unescape(name): list(csv.reader(io.StringIO(base64.b64decode(data).decode()))) for name, data in found
        }

    def text(self):
        return (self.root / "report.html").read_text("utf-8")


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    return Desk(tmp_path_factory.mktemp("original")).play()


@pytest.fixture
def run(original, tmp_path):
    """A finished run of three generations, to change at will."""
    return shutil.copytree(original, tmp_path / "copy")
