"""Sweeps and reports pool only replicates, and compare only what means the same."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from engine.cli import terminal
from engine.content import load
from engine.report import comparison, pages
from engine.report.plots import Plot
from engine.report.rates import Basis, levelled
from engine.sweeps import replicates, tables

pytestmark = pytest.mark.usefixtures("meadow")

SWEEP = "sweep meadow.toml --out s --evaluate none"
SECONDS = "evolution.mite.generational.seconds"
AGE = "--set measures.age.alive=true --set evolution.mite.generational.fitness={food=0,age=2}"


@pytest.fixture(autouse=True)
def undrawn(monkeypatch):
    """Drawing takes longer than all the runs."""
    monkeypatch.setattr(pages, "group_curves", lambda *_: [])
    monkeypatch.setattr(comparison, "plot", lambda *_: Plot(*[""] * len(Plot.__annotations__)))


def means(out):
    found = {}
    for each in json.loads(out)["comparisons"]:
        found.setdefault(each["quantity"], []).append(each["mean"])
    return found


@pytest.mark.parametrize("depth", ["brief", "full"])
def test_the_evaluate_columns_are_what_evaluate_gives_and_each_seed_has_its_arenas(command, monkeypatch, depth):
    monkeypatch.setattr(tables, "write_page", lambda sweep: None)
    command(f"sweep meadow.toml --out s --seeds 2 --generations 1 --evaluate {depth} --set spawn.seeds.keep=200")
    table = pd.read_csv("s/results.csv")
    told = json.loads(command("evaluate s/base/seed-2 --json")[1])
    columns = table.filter(like="evaluate.").iloc[1].to_dict()
    assert columns == pytest.approx({name: told["conditions"][name.partition(".")[2]]["mean"] for name in columns})
    assert table["evaluated"][1] == told["metric"] == "food per creature per minute"
    assert table["evaluate.founders"].nunique() == 2


def test_totals_of_unequal_episodes_are_compared_per_minute(command):
    """A creature that lives throughout is alive for 60 seconds a minute, however long the episode."""
    line = f"sweep meadow.toml --out s --seeds 1 --generations 1 {AGE} --set evaluate.metric=fitness"
    out = command(f"{line} --vary {SECONDS}=1,3 --json")[1]
    found, table = means(out), pd.read_csv("s/results.csv")
    assert found["Measure: age per minute"] == pytest.approx([60, 60]) and "Measure: age" not in found
    assert found["Fitness: mean per minute"] == pytest.approx([120, 120]) == found["Evaluated fitness per minute"]
    assert table[["episode_seconds", "mite.age", "mite.age.per_minute"]].round(3).values.tolist() == [
        [1, 1, 60],
        [3, 3, 60],
    ]
    assert json.loads(out)["notes"] == []


def test_what_makes_no_rate_is_left_out_and_the_terminal_says_so_with_whole_labels(command, monkeypatch):
    monkeypatch.setattr(terminal.results, "width", 80)
    _, out, err = command(f"{SWEEP} --seeds 2 --generations 1 {AGE} --set measures.age.at_most=2 --vary {SECONDS}=1,3")
    assert "Not compared" in err and "`Fitness: mean`, `Measure: age`" in err
    assert {"Measure: food per minute", f"{SECONDS}=1", f"{SECONDS}=3"} <= set(out.splitlines())


def test_other_weights_never_compare_and_other_intervals_do_as_rates():
    def bases(phase, column, key):
        contents = [load("meadow.toml", sets=[f"{key}={n}", "evolution.mite.realtime={}"]) for n in (2, 5)]
        return [Basis.of(content.scene(), "mite", phase, column) for content in contents]

    assert levelled(bases("generational", "fitness_mean", "evolution.mite.generational.fitness.food")) is None
    assert levelled(bases("realtime", "food", "world.log_every")) == (" per minute", [30, 12])
    assert levelled(bases("realtime", "population", "world.log_every")) == ("", [1, 1])


POND = Path(__file__).parents[2] / "fixtures/pond.toml"


@pytest.mark.parametrize(
    ("scene", "limit", "further"),
    [
        ("meadow.toml", "--generations 1", "--generations 2"),
        ("meadow.toml", "--generations 1", ""),
        ("meadow.toml", "--frames 20", "--frames 21"),
        ("meadow.toml", "", "--generations 4"),
        ("meadow.toml", "--set evolution.mite.generational.until.reached.food=0", "--generations 2"),
        ("pond.toml", "", "--frames 491"),
    ],
)
def test_a_run_that_was_played_on_is_no_replicate(command, monkeypatch, scene, limit, further):
    monkeypatch.setattr(tables, "write_page", lambda sweep: None)
    shutil.copy(POND, ".")
    line = f"sweep {scene} --out s --evaluate none --seeds 1 {limit}"
    assert command(line)[0] == command(line)[0] == 0
    before = pd.read_csv("s/results.csv").state_hash[0]
    command(f"resume s/base/seed-1 --json {further}")
    status, _, err = command(line)
    assert status == 2 and "seed-1: this run was played on" in err
    Path("s/base/seed-1").rename("long")
    assert command(line)[0] == 0 and pd.read_csv("s/results.csv").state_hash[0] == before


def test_a_run_that_stopped_at_the_scenes_end_goes_on_to_a_higher_limit(command):
    command(f"{SWEEP} --seeds 2 --generations 1")
    command("resume s/base/seed-1 --json")
    assert command(f"{SWEEP} --seeds 2 --generations 4")[0] == 0
    assert pd.read_csv("s/results.csv").generation.tolist() == [4, 4]


def test_a_report_pools_neither_unequal_runs_nor_copies(command):
    for seed, generations in [(1, 4), (2, 1), (3, 1)]:
        command(f"meadow.toml --seed {seed} --generations {generations} --out r/{seed} --json")
    shutil.copytree("r/3", "r/4")
    told = json.loads(command("report r --evaluate none --json")[1])
    assert {label: [Path(run).name for run in runs] for label, runs in told["groups"].items()} == {
        "Meadow, to generation 1 (frame 20)": ["2", "3"],
        "Meadow, to generation 4 (frame 80)": ["1"],
    }
    assert "counts once" in told["notes"][0] and "different lengths" in told["notes"][1]


def test_a_renamed_sweep_stops_and_goes_on_under_its_new_name(command, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(replicates.Replicate, "verdicts", lambda self: Path("s").rename("t"))
        status, _, err = command(f"{SWEEP} --seeds 2 --generations 1")
    assert status == 1 and "is now" in err and not Path("s").exists()
    assert "1 to play" in command(f"{SWEEP} --seeds 2 --generations 1 --out t")[2]
