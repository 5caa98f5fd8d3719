"""The verdicts of `evaluate`, on the page."""

from collections.abc import Iterator, Mapping, Sequence

from matplotlib.figure import Figure

from engine.evaluation.conditions import duration, subject
from engine.evaluation.keeping import Depth
from engine.evaluation.verdicts import CAVEAT, Evaluation
from engine.report.comparison import Samples, dots, with_interval
from engine.report.plots import COLORS, GREY, WIDE, Section, Tabulation, plot
from engine.report.rates import Basis, levelled
from engine.report.records import Record

BRIEF = " This is the short evaluation; --evaluate full plays every control."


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
    table = Tabulation("Every measure; those that add up are per creature per minute.", ["condition", *names], cells)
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
    section.tables.append(Tabulation("The runs whose brains differ from each control.", headings, rows))
    return section


def scores(judged: Sequence[tuple[str, Record, Evaluation]]) -> Iterator[tuple[str, Samples | None]]:
    """What the brains of each group's runs scored in fresh arenas, by metric: only like is compared with like."""
    for metric in dict.fromkeys(evaluation.metric for *_, evaluation in judged):
        runs = [each for each in judged if each[2].metric == metric]
        if not (level := levelled([_basis(record, evaluation) for _, record, evaluation in runs])):
            yield f"Evaluated {metric}", None
            continue
        samples: Samples = {}
        for (label, _, each), factor in zip(runs, level[1], strict=True):
            samples.setdefault(label, []).append(each.measures["evolved"][each.measure].mean * factor)
        yield f"Evaluated {runs[0][2].measure + level[0] if level[0] else metric}", samples


def _basis(record: Record, evaluation: Evaluation) -> Basis:
    scene = record.content.scene("evaluation")
    if evaluation.measure in scene.measures and scene.per_minute(evaluation.measure):
        return Basis()  # An evaluation gives it per minute already.
    return Basis.of(scene, subject(scene)[0], "generational", evaluation.measure, duration(scene))
