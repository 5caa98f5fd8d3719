"""The experiments behind docs/results.md: `python -m tools.experiments NAME... --out DIR`.

Each is a few runs of the ordinary command line, and an `evaluate` of each. Finished runs are not played again.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer


class Experiment(NamedTuple):
    play: str  # The scene, and its flags.
    seeds: int
    evaluate: str = ""  # Flags of `evaluate`.


EXPERIMENTS = {
    "wolf": Experiment("wolf", 5, "--only=blind,deaf,mute,amnesic,walker,scripted"),
    "wolf-drift": Experiment("wolf --generations 40 --set evolution.hunter.generational.select=random", 2, "--only="),
    "wolf-ga": Experiment("wolf --generations 40 --case ga", 2, "--only="),
    "wolf-camera": Experiment("wolf-camera --generations 80", 2, "--only=blind,walker,scripted"),
    "wolf-pack": Experiment("wolf-pack", 3, "--only=deaf,mute,amnesic,walker,scripted,solo,unseen,chasers"),
    "wolf-alone": Experiment("wolf-pack --case alone --generations 200", 1, "--only=solo --set evaluate.group=4"),
    "ants": Experiment("ants", 5),
    "ants-unmutated": Experiment("ants --frames 30000 --set kinds.ant.inheritance.mutation=0", 5, "--only="),
    "elephant": Experiment("elephant", 2, "--arenas 60 --only=deaf,mute,amnesic,walker,scripted,roaming"),
    "curiosity": Experiment("curiosity", 2, "--only=no-taste,deaf,mute,amnesic,walker,scripted,greedy"),
}


def engine(*arguments: object) -> dict[str, Any]:
    command = [sys.executable, "-m", "engine", *map(str, arguments), "--json"]
    return dict(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def conduct(name: str, seed: int, out: Path) -> dict[str, Any]:
    """One run's evaluation."""
    experiment, folder = EXPERIMENTS[name], out / f"{name}-{seed}"
    result = folder / "full-evaluation.json"
    if not result.exists():
        if not folder.exists():
            engine(*experiment.play.split(), "--headless", "--seed", seed, "--out", folder)
        result.write_text(json.dumps(engine("evaluate", folder, "--seed", seed, *experiment.evaluate.split())))
    return dict(json.loads(result.read_text()))


def table(evaluations: dict[int, dict[str, Any]]) -> str:
    """Markdown: a column for each seed, of means and half their 95% intervals. A star marks a clear difference."""
    first = next(iter(evaluations.values()))
    lines = [f"| {first['metric']} | {' | '.join(f'Seed {seed}' for seed in evaluations)} |"]
    lines.append("| --- " * (len(evaluations) + 1) + "|")
    for name in first["conditions"]:
        cells = []
        for evaluation in evaluations.values():
            found = evaluation["conditions"][name]
            clear = any(each["clear"] for each in evaluation["verdicts"] if each["condition"] == name)
            cells.append(f"{found['mean']:.2f} ± {found['ci95'][1] - found['mean']:.2f}" + "*" * clear)
        lines.append(f"| `{name}` | {' | '.join(cells)} |")
    return "\n".join(lines)


def main(
    names: Annotated[list[str], typer.Argument(help=", ".join(EXPERIMENTS))],
    out: Path = Path("runs/experiments"),
    seed: Annotated[list[int] | None, typer.Option(help="Only these seeds. Repeatable.")] = None,
) -> None:
    for name in names:
        seeds = seed or range(1, EXPERIMENTS[name].seeds + 1)
        print(f"{name}\n\n{table({each: conduct(name, each, out) for each in seeds})}\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
