"""Where kinds evolve against each other: each generation against earlier and later opponents."""

from contextlib import suppress

import numpy as np
from matplotlib.figure import Figure

from components.errors import BadInput
from components.values import Array
from engine.evaluation.ancestry import course, master_tournament
from engine.report.plots import SMALL, Plot, Section, plot, spread, wrapped
from engine.report.records import Record, X
from engine.runs.lending import borrow

ERAS, ARENAS = (3, 8), (3, 16)  # The least and the most: snapshots that play, and arenas for each match.
AGENT_STEPS = 2_500_000  # What it aims to play in all.
READINGS = {
    "progress": "shows progress: later generations still beat the opponents of the past, and by more",
    "cycling": "shows cycling: later generations gain against some past opponents, and lose what beat others",
    "decline": "shows decline: later generations do worse against past opponents than their ancestors did",
    "unclear": "shows neither progress nor cycling: its generations do about equally well against past opponents",
}
NOTE = "Fitness in a run is against opponents who change too. Here the snapshots of its generations meet each other."


def rivalry(record: Record) -> Section:
    """Empty, unless two kinds or more evolve by generations and enough snapshots can be read."""
    scene, section = record.content.scene(), Section("Against earlier opponents", note=NOTE)
    rules = scene.generational
    if len(rules) < 2 or not (series := record.series.get((next(iter(rules)), "generational"))):
        return section
    kept = np.array([each for each in record.folder.generations() if each <= series[X].max()])
    if len(kept) < ERAS[0]:
        return section
    frames = scene.world.frames(max(each.seconds for each in rules.values())) * len(scene.trials(0))
    affordable = AGENT_STEPS // (frames * sum(each.group.size or each.population for each in rules.values()))
    count = int(np.clip(np.sqrt(affordable / ARENAS[0]), *ERAS))
    targets = spread(int(kept.max()) + 1, count)
    generations = np.unique(kept[np.abs(kept[:, None] - targets).argmin(0)]).tolist()
    arenas = int(np.clip(affordable // len(generations) ** 2, *ARENAS))
    with suppress(BadInput):  # The page says elsewhere that brains cannot be read.
        eras = [borrow(record.folder.snapshot(each), scene) for each in generations]
        for kind, scores in master_tournament(scene, eras, arenas, record.summary["seed"]).items():
            found, gains, losses, made = course(scores)
            counts = f"Of {made} comparisons with an earlier generation, {gains} are clear gains and {losses} losses."
            section.claims.append((f"The evolution of {kind} {READINGS[found]}. {counts}", found != "unclear"))
            section.plots.append(_matches(kind, generations, scores))
    return section


def _matches(kind: str, generations: list[int], scores: Array) -> Plot:
    means, places = scores.mean(2), range(len(generations))
    figure = Figure((SMALL[0], 4.0))
    axes = figure.subplots()
    image = axes.imshow(means, origin="lower", interpolation="none")
    figure.colorbar(image, label="fitness").outline.set_visible(False)
    axes.set(xlabel="generation of its opponents", ylabel=wrapped(f"generation of {kind}"))
    axes.set(xticks=places, yticks=places, xticklabels=generations, yticklabels=generations)
    axes.plot(places, places, "o", color="white", markeredgecolor="black", markersize=4)
    axes.grid(False)
    caption = (
        f"Each square is the mean of {scores.shape[2]} arenas, and dots mark contemporaries. "
        "With progress, each column brightens upward. With cycling, it has bands."
    )
    rows = [(own, other, means[i, j]) for i, own in enumerate(generations) for j, other in enumerate(generations)]
    return plot(figure, f"Master tournament: {kind}", caption, ["generation", "opponents", "fitness"], rows)
