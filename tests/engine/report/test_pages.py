"""Whole reports on runs in every state, and the command."""

import json
from pathlib import Path

import numpy as np
import pytest

from engine.cli import main
from engine.content import load
from engine.evaluation import keeping
from engine.formats.brain_files import load_brains
from engine.runs import opening

HEAD = "time,phase,generation,kind,fitness_best,fitness_mean,fitness_worst,lifetime_mean,age_max,life_longest\n"
WALKER = """
world = { size = [20, 20], step = 0.5 }
spawn.mites = { kind = "mite", at = [1, 0], heading = 0 }
measures.age = { alive = true }
evaluate.seconds = 2
[kinds.mite]
motor = { speed = 2 }
clock = {}
brain = { type = "wired", weights = { "motor.speed" = { bias = 100 } } }
"""


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as leaving:
        main([*map(str, arguments)])
    return leaving.value.code, *capsys.readouterr()


def test_curves_hold_the_logged_numbers_and_leave_out_a_half_written_row(desk, run):
    rows = ["1,generational,0,mite,3,2,1", "2,generational,1,mite,5,4,-1", "7,realtime,1,mite,,,,,5,5"]
    (run / "metrics.csv").write_text(
        HEAD + "\n".join([*rows, "12,realtime,1,mite,,,,6,4,8", "17,realtime,1,mite,,,,9"])
    )
    desk.report(run)
    assert desk.plots()["generations-fitness"] == [
        ["generation", "mean", "best", "worst"],
        ["0", "2", "3", "1"],
        ["1", "4", "5", "-1"],
    ]
    assert desk.plots()["real-time-lifetimes"][1:] == [["5", "", "5", "5"], ["10", "6", "4", "8"]]


def test_the_champion_of_a_hand_wired_scene_walks_as_worked_out(desk):
    desk.report(desk.play(text=WALKER, frames=1))
    plots = desk.plots()
    assert plots["champion-network"][1:] == [["bias", "motor.speed", "100"]]
    # 2 m/s along y; in the first frame the motor has no order yet, which means half speed.
    path = [[1, frame / 2, 1, y] for frame, y in enumerate([0, 0.5, 1.5, 2.5, 3.5])]
    assert np.array(plots["champion-paths"][1:], float) == pytest.approx(np.array(path))
    assert np.array(plots["champion-movement-and-measures"][-1], float) == pytest.approx([2, 1, 3.5, 2, 2])
    assert plots["champion-neuron-activity"][-1] == ["2", "1", "0"]


def test_a_spiking_brain_gets_a_raster(desk):
    brain = 'brain = { type = "spiking", tone = 50, gain = 100 }\ntracts.nerve = { source = "clock", target = "motor" }'
    desk.report(desk.play(text=WALKER[: WALKER.index("brain =")] + brain, frames=1))
    plots = desk.plots()
    seconds = [float(row[0]) for row in plots["champion-spike-raster"][1:]]
    assert "champion-neuron-activity" not in plots
    assert seconds == sorted(seconds) and 0 <= seconds[0] < 0.5 and 1 < seconds[-1] <= 2


def test_both_phases_and_each_kind_have_their_sections(desk):
    desk.report(desk.play(text=(Path(__file__).parents[2] / "fixtures/pond.toml").read_text(), frames=200))
    expected = {"generations-of-newt-fitness", "generations-of-newt-ramp-fly.motor.speed", "real-time-of-newt-genes"}
    expected |= {"real-time-of-snail-lifetimes", "descent-of-snail-family-tree", "champion-of-snail-network"}
    assert expected | {"champion-of-newt-retina-of-eyes.front"} <= desk.plots().keys()


def test_a_run_that_is_going_on_and_has_no_rows_yet(desk):
    (desk.root / "scene.toml").write_text(desk.scene, encoding="utf-8")
    with opening.start(load(desk.root / "scene.toml"), seed=1, out=desk.root / "live"):
        notes = " ".join(desk.report(desk.root / "live").page.notes)
    assert "still going" in notes and "no metrics" in notes
    assert "champion-network" in desk.plots() and "generations-fitness" not in desk.plots()


def test_an_extinct_run(desk):
    doomed = WALKER + "metabolism = { energy = 1, drain = 1 }\ndivision.at = 9\n[evolution.mite.realtime]"
    assert "extinction" in desk.report(desk.play(text=doomed)).page.notes[0]
    assert len(desk.plots()["descent-family-tree"]) == 2


def test_a_scene_without_creatures(desk):
    desk.report(desk.play(text="kinds.rock.look = {}", frames=1), evaluate="brief")
    assert desk.plots() == {} and "kinds.rock" in desk.text()


def test_damaged_brains_leave_the_curves_and_a_note(desk, run):
    (run / "brains.safetensors").write_bytes(b"nonsense")
    assert "not a brain file" in desk.report(run, evaluate="brief").page.notes[0]
    assert "generations-fitness" in desk.plots() and "champion-network" not in desk.plots()


def test_verdicts_are_played_again_only_when_something_changed(run, monkeypatch):
    played, briefly, folder = [], keeping.briefly, opening.RunFolder(run)
    monkeypatch.setattr(keeping, "briefly", lambda *arguments: played.append(1) or briefly(*arguments))

    def verdicts(generation=None):
        content = load(folder.scene)
        return keeping.verdicts_of(folder, content, load_brains(folder.brains_at(generation), content.scene()), 1)

    assert verdicts() == verdicts() and len(played) == 1
    assert verdicts(generation=0) and verdicts() and len(played) == 2
    folder.scene.write_bytes(folder.scene.read_bytes().replace(b"speed = 2.0", b"speed = 3.0"))
    assert verdicts() and len(played) == 3
    (run / "verdicts.json").write_text("{")
    assert verdicts() and len(played) == 4


def test_a_report_reuses_the_verdicts_that_closed_the_run(desk, capsys, monkeypatch):
    (desk.root / "scene.toml").write_text(desk.scene, encoding="utf-8")
    assert command(capsys, desk.root / "scene.toml", "--headless", "--out", desk.root / "run")[0] == 0
    monkeypatch.setattr(keeping, "briefly", None)
    status, out, _ = command(capsys, "report", desk.root / "run", "--json")
    assert status == 0 and json.loads(out)["report"] == str(desk.root / "run/report.html")
    assert list(json.loads(out)["evaluations"]) == [str(desk.root / "run")]


def test_the_full_verdicts_of_a_snapshot_are_those_of_evaluate(desk, run, capsys):
    told = json.loads(command(capsys, "evaluate", run, "--generation", 1, "--json")[1])["conditions"]
    desk.report(run, evaluate="full", generation=1)
    drawn = {row[0]: [float(cell) for cell in row[1:4]] for row in desk.plots()["verdicts-beside-controls"][1:]}
    assert drawn == {name: pytest.approx([each["mean"], *each["ci95"]]) for name, each in told.items()}


def test_a_folder_of_runs_is_grouped_by_settings_and_compared(desk):
    for index, (speed, value) in enumerate([(2, 1), (2, 2), (2, 3), (4, 4), (4, 5), (4, 6)]):
        folder = desk.play(f"sweep/{speed}/{index}", sets=[f"kinds.mite.motor.speed={speed}"], seed=index)
        (folder / "metrics.csv").write_text(f"{HEAD}1,generational,0,mite,,0\n2,generational,1,mite,,{value}\n")
    told = desk.report(desk.root / "sweep", desk.root / "sweep/2/0").json()
    assert {label: len(runs) for label, runs in told["groups"].items()} == {"motor.speed = 2": 3, "motor.speed = 4": 3}
    assert told["notes"] == []
    group, *point = desk.plots()["generations-fitness-mean"][-1]
    half = 4.3027 / 3**0.5  # t for 2 degrees of freedom, and a deviation of 1
    assert (group, np.array(point, float)) == ("motor.speed = 4", pytest.approx([1, 5, 5 - half, 5 + half, 3], 1e-4))
    assert (told["comparisons"][1]["difference"], told["comparisons"][1]["hedges_g"]) == pytest.approx((3, 2.4))


def test_given_labels_name_the_groups_and_each_gets_its_verdicts(desk, run):
    told = desk.report(run, desk.play(seed=2), labels=["ours", "ours"], evaluate="brief").json()
    means = [each["conditions"]["evolved"]["mean"] for each in told["evaluations"].values()]
    assert [float(row[1]) for row in desk.plots()["verdicts-ours"] if row[0] == "evolved"] == pytest.approx(means)
    assert (told["comparisons"][0]["runs"], told["comparisons"][0]["mean"]) == (2, pytest.approx(np.mean(means)))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "not a run folder"),
        (["copy", "--to", "copy/metrics.csv"], "end in .html"),
        (["copy", "--to", "nowhere/page.html"], "folder that exists"),
        (["copy", "--generation", "99"], "no snapshot of generation 99"),
    ],
)
def test_bad_input_is_refused(run, capsys, monkeypatch, arguments, words):
    monkeypatch.chdir(run.parent)
    status, _, error = command(capsys, "report", *arguments)
    assert status == 2 and words in error


def test_the_same_run_gives_the_same_page(desk, run):
    assert desk.report(run).path.read_bytes() == desk.report(run).path.read_bytes()
