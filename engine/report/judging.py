"""The verdicts of `evaluate`, on the page."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from engine.evaluation.keeping import Depth
from engine.evaluation.verdicts import CAVEAT, Evaluation
from engine.report.comparison import Samples, dots, with_interval
from engine.report.plots import COLORS, GREY, WIDE, Section, Table, plot

BRIEF = " This is the short evaluation; --evaluate full plays every control in all the arenas."


def verdicts(evaluation: Evaluation, depth: Depth) -> Section:
    found = {name: measures[evaluation.measure] for name, measures in evaluation.measures.items()}
    figure = Figure((WIDE, 0.8 + 0.36 * len(found)))
    axes = figure.add_subplot(xlabel=evaluation.metric, yticks=range(len(found)), yticklabels=list(found))
    for place, (name, each) in enumerate(found.items()):
        axes.barh(place, each.mean, 0.62, color=COLORS[0] if name == "evolved" else GREY, alpha=0.6)
        axes.errorbar(each.mean, place, xerr=each.ci95[1] - each.mean, fmt="o", color="black", capsize=3, markersize=4)
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    rows = [(name, each.mean, *each.ci95, each.arenas) for name, each in found.items()]
    caption = f"Means with 95% intervals, over the same {rows[0][-1]} fresh arenas."
    chart = plot(figure, "Beside controls", caption, ["condition", "mean", "low", "high", "arenas"], rows)
    names = list(next(iter(evaluation.measures.values())))
    cells = [
        [condition, *(with_interval(each[name].mean, each[name].ci95) if name in each else "" for name in names)]
        for condition, each in evaluation.measures.items()
    ]
    table = Table("Every measure; those that add up are per creature per minute.", ["condition", *names], cells)
    claims = [(verdict.text, verdict.clear) for verdict in evaluation.verdicts]
    return Section("Verdicts", [chart], [table], claims, CAVEAT + BRIEF * (depth == "brief"))


def group_verdicts(groups: Mapping[str, Sequence[Evaluation]], depth: Depth) -> Section:
    """For each group, the conditions' means over its runs, and how many of those runs reached each verdict."""
    section = Section("Verdicts", note=CAVEAT.partition(". ")[0] + "." + BRIEF * (depth == "brief"))
    rows = []
    for label, evaluations in groups.items():
        samples: Samples = {}
        for evaluation in evaluations:
            for condition, measures in evaluation.measures.items():
                samples.setdefault(condition, []).append(measures[evaluation.measure].mean)
        if samples:
            section.plots.append(dots(label, samples, list(samples), f"{evaluations[0].metric}; a dot for each run."))
        clear = [verdict for each in evaluations for verdict in each.verdicts if verdict.clear]
        for condition in list(samples)[1:]:
            gaps = [verdict.difference for verdict in clear if verdict.condition == condition]
            ahead, runs = sum(gap > 0 for gap in gaps), len(samples[condition])
            rows.append((label, condition, f"{ahead} of {runs}", f"{len(gaps) - ahead} of {runs}"))
    headings = ["group", "against", "clearly ahead", "clearly behind"]
    section.tables.append(Table("The runs whose brains differ from each control.", headings, rows))
    return section


def scores(groups: Mapping[str, Sequence[Evaluation]]) -> dict[str, Samples]:
    """What each run's brains scored in fresh arenas, by metric: only like is compared with like."""
    found: dict[str, Samples] = {}
    for label, evaluations in groups.items():
        for each in evaluations:
            samples = found.setdefault(f"Evaluated {each.metric}", {})
            samples.setdefault(label, []).append(each.measures["evolved"][each.measure].mean)
    return found
