"""The commands that measure: evaluate and profile."""

from pathlib import Path
from typing import Annotated

from typer import Option

from components.errors import BadInput
from engine.cli import options
from engine.cli.options import Devices


def evaluate(
    target: options.RunOrScene,
    brains: options.BrainFile = None,
    champion: options.Champion = False,
    generation: options.Generation = None,
    best: Annotated[int | None, Option(min=1, metavar="N", help="Only the first N brains, which are the best.")] = None,
    arenas: Annotated[int | None, Option(min=2, max=10_000, metavar="N", help="Worlds for each condition.")] = None,
    only: Annotated[
        str | None, Option(metavar="A,B", help="Only these conditions, beside evolved and founders.")
    ] = None,
    seed: Annotated[
        int | None, Option(min=0, max=2**62, metavar="N", help="Picks the worlds. Default: a run's own seed, or 0.")
    ] = None,
    sets: options.Sets = None,
    cases: options.Cases = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    device: options.Device = Devices.cpu,
    as_json: options.Json = False,
) -> None:
    """Score brains in fresh arenas, beside controls, and say what they can be shown to do."""
    from engine.cli.terminal import print_evaluation, print_json, progress
    from engine.subjects import find

    found = find(target, sets=sets, cases=cases, brains=brains, champion=champion, generation=generation)
    if not found.brain_file:
        raise BadInput(
            f"{target}: name a run folder, or add --brains FILE or --champion; `check --play` needs no brains"
        )
    from engine.evaluation import trials
    from engine.workers import Crew

    with Crew(workers, scheduler) as crew:
        crew.check_memory(found.content)
        for advice in crew.advice():
            progress.print(f"note: {advice}")
        evaluation = trials.evaluate(
            found.content,
            {kind: genomes[:best] for kind, genomes in found.brains(found.content.scene("evaluation")).items()},
            seed=found.arena_seed(seed),
            arenas=arenas,
            only=None if only is None else [name.strip() for name in only.split(",") if name.strip()],
            mapper=crew.mapper,
            overlap=crew.overlap,
            device=device.value,
            announce=lambda name: progress.print(f"playing {name}", style="dim"),
        )
    if as_json:
        print_json(evaluation.json())
    else:
        print_evaluation(evaluation)


def profile(
    target: options.RunOrScene,
    frames: Annotated[int, Option(min=1, max=10**6, metavar="N", help="How many frames to time.")] = 300,
    trace: Annotated[Path | None, Option(metavar="FILE", help="Also write a trace for Perfetto.")] = None,
    seed: options.Seed = 0,
    sets: options.Sets = None,
    cases: options.Cases = None,
    agents: options.Agents = None,
    brains: options.BrainFile = None,
    champion: options.Champion = False,
    generation: options.Generation = None,
    device: options.Device = Devices.cpu,
    headless: Annotated[bool, Option("--headless", hidden=True)] = True,
    as_json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Show what each system costs in a frame."""
    from engine.cli.terminal import print_json, results, table
    from engine.runs.outputs import check_output
    from engine.subjects import find

    found = find(
        target,
        sets=sets,
        cases=cases,
        agents=agents,
        brains=brains,
        champion=champion,
        generation=generation,
        realtime=None,
    )
    if trace:
        check_output("--trace", trace, force=force)
    from engine.runs import profiling
    from engine.runs.opening import first_scene

    with profiling.first_world(
        found.content, seed or 0, found.brains(first_scene(found.content)), device.value
    ) as world:
        costs = profiling.profile(world, frames, trace)
    if as_json:
        return print_json(costs)
    rows = table("system", "mean ms", "p99 ms", "share")
    for stage, whole in costs["systems"].items():
        for name, cost in [(stage, whole), *((f"  {name}", part) for name, part in whole["parts"].items())]:
            figures = f"{cost['mean_ms']:.3f}", f"{cost['p99_ms']:.3f}", f"{cost['mean_ms'] / costs['frame_ms']:.0%}"
            rows.add_row(name, *figures, style="bold" if name == stage else "")
    results.print(rows, soft_wrap=False)
    results.print(
        f"\n{costs['frame_ms']:.3f} ms a frame with {costs['agents']:,.0f} creatures: "
        f"{costs['agent_steps_per_s']:,.0f} agent-steps a second, in {costs['peak_memory_mb']:,.0f} MB"
    )
