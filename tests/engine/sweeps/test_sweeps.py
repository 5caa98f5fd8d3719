import csv
import json
from pathlib import Path

import pandas as pd
import pytest

from engine.formats.spreadsheets import cell
from engine.sweeps import tables
from engine.sweeps.treatments import Treatment, levels

pytestmark = pytest.mark.usefixtures("meadow")

SWEEP = "sweep meadow.toml --out s --evaluate none"
TRAP = """
import signal
from pathlib import Path
from systems.system import System

class Trapping(System):
    stage = "upkeep"

    def process(self, world):
        if world.seed[:2] == (2, 2) and Path("armed").exists():
            {}
"""


@pytest.fixture
def pageless(monkeypatch):
    """Drawing takes longer than all the runs."""
    monkeypatch.setattr(tables, "write_page", lambda sweep: None)


def results():
    return list(csv.DictReader(Path("s/results.csv").read_text().splitlines()))


def test_each_run_is_what_its_own_command_plays_and_the_tables_and_report_say_so(command):
    status, out, err = command("sweep meadow.toml --out s --seeds 2 --cases base,slow --generations 2 --json")
    table, metrics = pd.read_csv("s/results.csv"), pd.read_csv("s/metrics.csv")
    assert status == 0 and "[4/4]" in err and "left" in err
    assert table[["case", "seed"]].values.tolist() == [["base", 1], ["base", 2], ["slow", 1], ["slow", 2]]
    alone = json.loads(command("meadow.toml --case slow --seed 2 --generations 2 --out alone --json")[1])
    assert table.state_hash[3] == alone["state_hash"] and table.state_hash.nunique() == 4
    own = pd.read_csv("alone/metrics.csv")
    assert len(metrics) == 8 and metrics.query("case == 'slow' and seed == 2").food.tolist() == own.food.tolist()
    assert table["mite.fitness_mean"][3] == own.fitness_mean.iloc[-1]
    (contrast,) = (c for c in json.loads(out)["comparisons"] if c["quantity"].startswith("Evaluated") and c["against"])
    means = table.groupby("case")["evaluate.evolved"].mean()
    assert contrast["difference"] == pytest.approx(means["slow"] - means["base"])
    assert "Hedges" in Path("s/report.html").read_text()


def test_given_again_it_adds_seeds_levels_and_generations_and_leaves_the_rest(command, pageless):
    command(f"{SWEEP} --seeds 1 --generations 1 --vary world.size=[9,9],[20,20]")
    first = Path("s", results()[0]["folder"], "summary.json").read_bytes()
    assert (
        "6 runs in s; 4 to play"
        in command(f"{SWEEP} --seeds 2 --generations 1 --vary world.size=[9,9],[20,20],[5,5]")[2]
    )
    assert Path("s", results()[0]["folder"], "summary.json").read_bytes() == first
    command(f"{SWEEP} --seeds 1 --generations 2 --vary world.size=[9,9]")
    alone = json.loads(command("meadow.toml --set world.size=[9,9] --seed 1 --generations 2 --json")[1])
    assert [(row["world.size"], row["state_hash"]) for row in results()] == [("[9,9]", alone["state_hash"])]


def test_it_refuses_what_would_not_compare(command, pageless):
    line = f"{SWEEP} --seeds 1 --generations 1"
    command(line)
    before, scene = Path("s/results.csv").read_bytes(), Path("meadow.toml").read_text()
    Path("meadow.toml").write_text(f"# Only a comment.\n{scene}")
    assert "0 to play" in command(line)[2]
    for more, words in [
        ("--set world.step=0.2", "have changed"),
        ("--generations 0", "keep or raise"),
        ("--frames 50", "stop at --generations 1"),
        ("--cases slwo", "did you mean `slow`"),
        ("--vary world.step=0.1,0.1", "different values"),
        ("--vary world.step=0.1,-1", "world.step"),
        ("--vary world.step", "write each setting once"),
        ("--out s/base/seed-1", "would overwrite"),
        ("--workers 2 --scheduler tcp://127.0.0.1:1", "not both"),
    ]:
        status, _, err = command(f"{line} {more}")
        assert status == 2 and words in err, more
    Path("meadow.toml").write_text(scene.replace("speed = 2", "speed = 3"))
    assert "have changed" in command(line)[2] and Path("s/results.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("mishap", "status", "states"),
    [
        ("raise ValueError('=oops')", 1, ["done", "failed", "done"]),
        ("signal.raise_signal(signal.SIGINT)", 130, ["done", "unfinished", "unfinished"]),
    ],
)
def test_after_a_failure_or_ctrl_c_the_same_command_finishes_to_the_bit(command, pageless, mishap, status, states):
    Path("trap.py").write_text(TRAP.format(mishap))
    Path("armed").touch()
    assert command(f"{SWEEP} --seeds 3 --plugin trap.py")[0] == status
    assert [row["status"] for row in results()] == states and ("trap.py:11" in results()[1]["error"]) == (status == 1)
    Path("armed").unlink()
    assert command(f"{SWEEP} --seeds 3 --plugin trap.py")[0] == 0
    assert results()[1]["state_hash"] == json.loads(command("meadow.toml --seed 2 --json")[1])["state_hash"]


def test_text_stays_text_and_names_no_other_folder(command, pageless):
    command(f"{SWEEP} --seeds 1 --frames 0 --vary", 'title==1+1,../../up,"a,b"')
    assert [row["title"] for row in results()] == ["'=1+1", "../../up", '"a,b"']
    assert len(list(Path("s").glob("*/seed-1/summary.json"))) == 3
    assert [cell(text) for text in ("-1.5e-3", "-1+2", " @x", "\t1", "a=b")] == [
        "-1.5e-3",
        "'-1+2",
        "' @x",
        "'\t1",
        "a=b",
    ]
    assert levels("--vary", "{ a = [1, 2] }, 'x,]' ,3") == ["{ a = [1, 2] }", "'x,]'", "3"]
    folders = [Treatment({"case": name}, None).folder.lower() for name in ("Slow", "slow", "nul", "com1", "é", "ü")]
    assert len(set(folders) - {"nul", "com1"}) == 6
