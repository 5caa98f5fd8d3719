"""How long creatures live in real time: `python -m tools.lifetimes RUN... [--to FIGURE.png]`.

The figure is the ant paper's fourth: the longest life so far, the oldest living and the mean, over several runs.
"""

from pathlib import Path

import numpy as np
import typer
from matplotlib.figure import Figure

from engine.runs.logs import read_rows

CURVES = {"life_longest": "longest life so far", "age_max": "oldest living", "lifetime_mean": "mean lifetime"}
COLORS = ("#0072b2", "#009e73", "#d55e00")
LAST = 20  # Rows of metrics over which the final lifetime is averaged.


def summary(run: Path) -> str:
    rows = list(read_rows(run / "metrics.csv"))
    step = float(rows[0]["time"]) / float(rows[0]["frames"])
    lineage = read_rows(run / "lineage.csv")
    founders = step * np.mean(
        [float(row["destruction_time"] or rows[-1]["frames"]) for row in lineage if row["origin_time"] == "0"]
    )
    late = [(float(row["lifetime_mean"]), int(row["deaths"])) for row in rows[-LAST:] if row["lifetime_mean"]]
    final, longest = (
        np.average([life for life, _ in late], weights=[n for _, n in late]),
        float(rows[-1]["life_longest"]),
    )
    cells = f"{founders:.0f}", f"{final:.0f} ({final / founders:.2f}x)", f"{longest:.0f} ({longest / founders:.0f}x)"
    return f"| {run.name} | {' | '.join(cells)} | {sum(int(row['immigrants']) for row in rows)} |"


def draw(runs: list[Path], to: Path) -> None:
    """As far as the shortest run goes."""
    logs = [list(read_rows(run / "metrics.csv")) for run in runs]
    rows = min(map(len, logs))
    axes = (figure := Figure(figsize=(7, 3.8), layout="constrained")).subplots()
    for (column, label), color in zip(CURVES.items(), COLORS, strict=True):
        values = np.array([[float(row[column] or "nan") for row in log[:rows]] for log in logs])
        times, mean, spread = (
            [float(row["time"]) for row in logs[0][:rows]],
            np.nanmean(values, 0),
            np.nanstd(values, 0),
        )
        axes.plot(times, mean, color=color, label=label)
        axes.fill_between(times, mean - spread, mean + spread, color=color, alpha=0.2, linewidth=0)
    axes.set(xlabel="world time, s", ylabel="seconds", ylim=0, title=f"Mean and standard deviation of {len(runs)} runs")
    axes.legend(frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(to, dpi=110)


def main(runs: list[Path], to: Path | None = None) -> None:
    print("| Run | Founders' mean life, s | Final mean | Longest | Immigrants |\n" + "| --- " * 5 + "|")
    print("\n".join(map(summary, runs)))
    if to:
        draw(runs, to)


if __name__ == "__main__":
    typer.run(main)
