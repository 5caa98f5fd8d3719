"""Ordinary mishaps around a run's files lose nothing, and give no wrong result."""

import csv
import io
import os
import shutil
from pathlib import Path

import pytest

import formicary
from components.errors import BadInput, Failure
from engine.api.experiments import Result
from engine.cli import main
from engine.formats import files
from engine.runs import checkpoints, keeper
from engine.runs.run import Limits


@pytest.fixture
def run(runs, saved, monkeypatch):
    monkeypatch.chdir(runs.root)
    shutil.copytree(saved / "stopped", runs / "run")
    return Path("run")


def refusal(capsys, line):
    with pytest.raises(SystemExit) as leaving:
        main(line.split())
    return capsys.readouterr().err if leaving.value.code == 2 else ""


def resave(file, separator=",", point=".", encoding="utf-8-sig", quoting=csv.QUOTE_MINIMAL):
    """As a spreadsheet does."""
    head, *rows = csv.reader(io.StringIO(file.read_text()))
    with file.open("w", encoding=encoding, newline="") as out:
        rows = [[cell.replace(".", point) for cell in row] for row in rows]
        csv.writer(out, delimiter=separator, quoting=quoting).writerows([head, *rows])


@pytest.mark.parametrize("log", ["metrics", "lineage", "commands"])
@pytest.mark.parametrize(
    "form", [(";", ","), (";", ".", "utf-8", csv.QUOTE_ALL), ("\t", ".", "utf-16"), (",", ",")], ids=str
)
def test_a_log_in_a_foreign_form_is_refused_and_left_alone(runs, run, capsys, log, form):
    with (run / "commands.csv").open("a") as file:
        file.write("250,crumb,1.5,2.5\n")
    resave(run / f"{log}.csv", *form)
    before = runs.bytes()
    for more in ("", "--out fork"):
        assert f"{log}.csv" in refusal(capsys, f"resume run --headless --frames 300 {more}")
    assert runs.bytes() == before and not Path("fork").exists()
    if log != "commands":
        with pytest.raises(BadInput, match="spreadsheet"):
            getattr(Result(run, {}), log)()


@pytest.mark.parametrize("log", ["metrics", "lineage"])
def test_a_report_refuses_semicolons(run, capsys, log):
    resave(run / f"{log}.csv", ";", ",")
    assert "not separated by commas" in refusal(capsys, "report run --evaluate none")


def test_a_users_column_is_kept_in_a_copy_and_an_untouched_log_needs_none(runs, run, saved):
    (run / "metrics.csv").write_text(text := (run / "metrics.csv").read_text().replace("\n", ",mine\n"))
    assert "metrics-as-found-1.csv" in runs.resume(frames=300)["notices"][0]
    assert [file.read_text() for file in run.glob("*-as-found-*")] == [text]
    assert runs.record() == saved.record("stopped")


def test_commas_with_a_byte_order_mark_are_understood(run, saved):
    resave(run / "metrics.csv")
    assert Result(run, {}).metrics()["frames"].tolist() == saved.column("frames", "stopped")


WRITERS = {
    "export run --to": ".safetensors",
    "tune run --rounds 1 --arenas 1 --to": ".safetensors",
    "tracks run --seconds 0.1 --to": ".csv",
    "record run --to": ".png",
    "report run --evaluate none --to": ".html",
    "profile run --frames 1 --trace": ".json",
}


@pytest.mark.parametrize("line", WRITERS)
def test_a_file_is_replaced_only_by_force(run, capsys, line):
    (mine := Path(f"mine{WRITERS[line]}")).write_text("mine")
    assert "--force" in refusal(capsys, f"{line} {mine}") and mine.read_text() == "mine"
    if line.split()[0] in ("export", "tracks", "profile"):  # The others are slow.
        assert not refusal(capsys, f"{line} {mine} --force") and mine.read_bytes() != b"mine"


def test_no_force_replaces_the_files_of_a_run_or_a_sweep(runs, run, capsys):
    shutil.copytree(run, "other")
    Path("link.csv").symlink_to("other/lineage.csv")
    Path("sweep.json").touch()
    before = runs.bytes("other")
    for line in [
        "export run --to other/brains.safetensors",
        "export run --to other/checkpoints/000000000240.safetensors",
        "export run --to other/snapshots/generation-000007.safetensors",
        "tracks run --to other/Metrics.csv",
        "tracks run --to link.csv",
        "tracks run --to results.csv",
        "profile run --trace other/summary.json",
    ]:
        assert "own files" in refusal(capsys, f"{line} --force"), line
    assert runs.bytes("other") == before


@pytest.mark.parametrize("lost", ["nothing", "checkpoints", "summary.json"])
def test_no_command_takes_an_edited_scene_for_the_runs(run, capsys, lost):
    text = (run / "scene.toml").read_text()
    if lost != "nothing":
        (run / lost).rename("elsewhere")
    (run / "scene.toml").write_text(f"# A remark.\n{text}")
    assert not refusal(capsys, "export run --to best.safetensors")
    (run / "scene.toml").write_text(text.replace("cap = 14", "cap = 15"))
    lines = ["evaluate run", "watch run", "sweep run --out s", "run --headless"]
    for line in lines + [f"{line} new{suffix}" for line, suffix in WRITERS.items()]:
        assert ("summary.json" if lost == "summary.json" and "report" in line else "was played") in refusal(
            capsys, line
        )
    with pytest.raises(BadInput, match="was played"):
        formicary.load("run")


def test_a_renamed_run_goes_on_in_its_folder_and_leaves_its_old_name_to_another(runs, saved):
    with runs.open() as run:
        run.advance()
        (runs / "run").rename(runs / "moved")
        runs.play("run", seed=2, frames=20)
        others = runs.bytes("run")
        run.play(Limits())
    assert run.folder.path == runs / "moved" and runs.bytes("run") == others
    assert runs.record("moved") == saved.record("whole")


def test_a_rename_in_the_middle_of_a_save_loses_nothing(runs, saved, monkeypatch):
    def rename_first(descriptor, fsync=os.fsync):
        if list(runs.root.glob("run/checkpoints/*.partial")):
            (runs / "run").rename(runs / "moved")
        fsync(descriptor)

    with runs.open() as run:
        monkeypatch.setattr(os, "fsync", rename_first)
        run.play(Limits())
    assert runs.record("moved") == saved.record("whole")


def test_a_deleted_run_writes_nothing_into_its_successor(runs):
    with runs.open() as run:
        shutil.rmtree(runs / "run")
        runs.play("run", seed=2, frames=20)
        others = runs.bytes("run")
        with pytest.raises(Failure, match="was deleted"):
            run.play(Limits())
    assert runs.bytes("run") == others


@pytest.fixture
def windows(monkeypatch):
    """Stands in for Windows: a file in this set is open elsewhere, so it can be neither replaced nor deleted."""
    held = set()

    def guarded(call):
        def refusing(*paths):
            if Path(paths[-1]) in held:
                raise PermissionError(13, "Access is denied")
            return call(*paths)

        return refusing

    monkeypatch.setattr(os, "replace", guarded(os.replace))
    monkeypatch.setattr(os, "unlink", guarded(os.unlink))
    monkeypatch.setattr(files, "WAITS", [0, 0])
    return held


def test_readers_do_not_stop_a_live_run(runs, saved, windows, monkeypatch):
    with runs.open(checkpoint_seconds=0) as run:
        windows |= {run.folder.summary, run.folder.brains, *checkpoints.listed(run.folder.checkpoints)}
        while run.frames < 450:
            run.advance()
        assert checkpoints.listed(run.folder.checkpoints)[0].stem == "000000000440"
        waits = iter(range(keeper.LAST_TRIES))  # The readers let go some way into the last save.
        monkeypatch.setattr(files.time, "sleep", lambda seconds: next(waits) == 5 and windows.clear())
        run.play(Limits())
    assert runs.record() == saved.record("whole")
    runs.resume()
    assert len(checkpoints.listed(run.folder.checkpoints)) == 3


def test_a_reader_that_never_lets_go_is_named_and_the_run_resumes_whole(runs, saved, windows):
    with runs.open() as run, pytest.raises(PermissionError, match=r"brains\.safetensors cannot be replaced"):
        windows.add(run.folder.brains)
        run.play(Limits())
    windows.clear()
    runs.resume()
    assert runs.record() == saved.record("whole")
