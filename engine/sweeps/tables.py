"""What a sweep comes to: a row for each run, all metrics in one table, and a report."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from components.scene.measure import LOGGED
from engine.formats.spreadsheets import write_table
from engine.report import Report, write_report
from engine.report.rates import Basis, episode_seconds
from engine.runs.folder import RunFolder
from engine.runs.logs import Row, number, read_rows
from engine.sweeps.replicates import Replicate
from engine.sweeps.sweep import Sweep
from engine.sweeps.treatments import Treatment

SUMMARY = ("stop_reason", "frames", "generation", "phase", "population", "births", "immigrants", "agent_steps")
TELLING = ("population", "fitness_mean", "fitness_best", "lifetime_mean")  # With the measures, genes and ramps.


def write_results(sweep: Sweep, *, verdicts: bool = True) -> list[Row]:
    """Writes `results.csv`, and returns its rows."""
    rows = []
    for treatment, run in sweep.runs:
        summary, error = run.summary(), sweep.errors.get(run.path)
        status = "failed" if error else "done" if run.done else "unfinished"
        row = _identity(treatment, run) | {"status": status} | {key: summary.get(key) for key in SUMMARY}
        row |= {key: summary.get(key) for key in ("seconds", "state_hash")}
        row |= {"folder": run.path.relative_to(sweep.path).as_posix(), "error": error}
        if status == "done":
            row |= {"episode_seconds": episode_seconds(run.content.scene())} | _last_values(run)
            if verdicts and (found := run.verdicts()):
                row["evaluated"] = found.metric
                row |= {f"evaluate.{name}": each[found.measure].mean for name, each in found.measures.items()}
        rows.append(row)
    write_table(sweep.results, list(dict.fromkeys(column for row in rows for column in row)), rows)
    return rows


def write_metrics(sweep: Sweep) -> None:
    """Every run's metrics, one under another. A measure named as a column of the sweep's gets `measure.` before it."""
    heads = (row for treatment, run in sweep.runs for row in islice(_long(treatment, run), 1))
    columns = dict.fromkeys([*_identity(*sweep.runs[0]), *(column for row in heads for column in row)])
    write_table(sweep.metrics, list(columns), (row for treatment, run in sweep.runs for row in _long(treatment, run)))


def write_page(sweep: Sweep) -> Report | None:
    """The report on the runs that are done, if any are."""
    done = [(treatment, run) for treatment, run in sweep.runs if run.done and run.path not in sweep.errors]
    folders, labels = [run.path for _, run in done], [treatment.label for treatment, _ in done]
    return write_report(folders, sweep.report, labels, done[0][1].depth or "none") if done else None


def _identity(treatment: Treatment, run: Replicate) -> Row:
    return {"treatment": treatment.label, **treatment.factors, "seed": run.seed}


def _metrics(run: Replicate) -> Iterator[dict[str, str]]:
    log = RunFolder(run.path).metrics
    return read_rows(log) if log.exists() else iter(())


def _long(treatment: Treatment, run: Replicate) -> Iterator[Row]:
    identity = _identity(treatment, run)
    for row in _metrics(run):
        yield identity | {f"measure.{name}" if name in identity else name: value for name, value in row.items()}


def _last_values(run: Replicate) -> dict[str, Any]:
    """`KIND.COLUMN`: the last value that each telling column of the metrics had; and beside a total, its rate."""
    last = {
        (row["kind"], name): (row["phase"], value)
        for row in _metrics(run)
        for name in row
        if (name in TELLING or name not in LOGGED["metrics"]) and (value := number(row, name)) is not None
    }
    values = {}
    for (kind, name), (phase, value) in last.items():
        scene = run.content.scene("realtime") if phase == "realtime" else run.content.scene()
        values[f"{kind}.{name}"] = value
        if factor := Basis.of(scene, kind, phase, name).per_minute:
            values[f"{kind}.{name}.per_minute"] = value * factor
    return values
