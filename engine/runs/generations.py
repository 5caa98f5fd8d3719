"""The generational phase: play, score, breed."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np

from components.component import Array
from components.genomes.heredity import Heredity
from components.scene.evolution import Admission, Generational, Group
from components.scene.scene import Scene
from components.selection.scheme import Population, Scheme, Search
from components.values import Brains, Genome
from components.world import stream
from engine.playing import ramps
from engine.playing.admission import admit
from engine.playing.episodes import Episode, Lineup, Mapper, Outcome, play, seating
from engine.runs.best import Leaders, restored_best, save_best
from engine.runs.logs import Row, lineage_rows
from engine.runs.snapshot import Snapshot


@dataclass(frozen=True)
class Cohort:
    """A population with permanent ids; its `parents` are ids too."""

    population: Population
    ids: Array

    def ranked(self, fitness: Array) -> "Cohort":
        order, all_ = np.argsort(-fitness, kind="stable"), self.population
        return Cohort(
            Population([all_.genomes[i] for i in order], all_.parents[order], all_.species[order]), self.ids[order]
        )

    def save(self, snapshot: Snapshot, name: str) -> None:
        snapshot.genomes[name] = self.population.genomes
        snapshot.put(name, {"ids": self.ids, "parents": self.population.parents, "species": self.population.species})

    @classmethod
    def restored(cls, snapshot: Snapshot, name: str) -> Self:
        arrays = snapshot.under(name)
        return cls(Population(snapshot.genomes[name], arrays["parents"], arrays["species"]), arrays["ids"])


class Generations:
    """The state between two generations. All randomness comes from the seed and the generation's number."""

    name = "generational"
    FACTS = ("generation", "frames", "agent_steps", "next_id", "progress", "records", "finished")

    def __init__(self, scene: Scene, seed: int, device: str = "cpu") -> None:
        self.scene, self.seed, self.device = scene, seed, device
        self.rules = {kind: rules.generational for kind, rules in scene.evolution.items() if rules.generational}
        self.heredity = {kind: Heredity(scene.kinds[kind]) for kind in self.rules}
        self.schemes = {kind: cast(Scheme, rules.select) for kind, rules in self.rules.items()}
        self.length = scene.world.frames(max(rules.seconds for rules in self.rules.values()))
        self.generation = self.frames = self.agent_steps = self.next_id = 0
        self.progress: ramps.Progress = {}
        self.records: dict[str, list[float]] = {}  # By kind: the best mean fitness, and the generation that set it.
        self.finished = False  # Whether `until` is met, ramps and generations aside.
        self.coming: dict[str, Cohort] = {}  # The generation that plays next.
        self.scored: dict[str, Cohort] = {}  # The last that played, the fittest first.
        self.capped: frozenset[str] = frozenset()  # The kinds that met their cap in the last generation.
        self.states: dict[str, dict[str, Array]] = {kind: {} for kind in self.rules}  # What each scheme remembers.
        self.best: dict[str, Leaders] = {}
        self.guests: Brains = {}  # Saved brains of kinds that play along, and do not evolve by generations.

    def found(self, brains: Brains, progress: ramps.Progress) -> None:
        """Makes generation 0, from copies of saved brains for the kinds that have them."""
        self.progress = progress
        self.guests = {
            kind: brains[kind] for kind in self.scene.creatures if brains.get(kind) and kind not in self.rules
        }
        for kind, rules in self.rules.items():
            rng, saved = stream([self.seed], "founders", kind), brains.get(kind)
            count = range(rules.population)
            genomes = [saved[i % len(saved)] if saved else self.heredity[kind].random(rng) for i in count]
            self.coming[kind] = self.scored[kind] = self._named(Population.of(genomes))

    @property
    def over(self) -> bool:
        return self.finished or any(self.generation >= rules.until.generations for rules in self.rules.values())

    @property
    def counts(self) -> dict[str, int]:
        population = sum(len(cohort.ids) for cohort in self.coming.values())
        return {"population": population, "births": 0, "immigrants": 0, "agent_steps": self.agent_steps}

    def brains(self) -> Brains:
        return {kind: cohort.population.genomes for kind, cohort in self.scored.items()} | self.guests

    def episode(self) -> Episode:
        """What the coming generation plays."""
        arenas = max(rules.arenas for rules in self.rules.values())
        rng, lineups = stream([self.seed], "seating", self.generation), {}
        for kind, cohort in self.coming.items():
            seats = seating(len(cohort.ids), self.rules[kind].group, arenas, rng)
            lineups[kind] = Lineup(cohort.population.genomes, seats, cohort.population.species)
        for kind, saved in self.guests.items():
            if count := self.scene.initial(kind):
                lineups[kind] = Lineup(saved, seating(len(saved), Group(size=count), arenas, rng))
        seed = (self.seed, self.generation + 1)
        return Episode(
            self.scene, lineups, self.length, seed, (self.seed,), self.generation, self.progress, self.device
        )

    def glimpse(self, frames: int, mapper: Mapper) -> Outcome:
        """Plays the first frames of the coming generation, and changes nothing."""
        return play(replace(self.episode(), frames=frames), mapper)

    def advance(self, mapper: Mapper) -> tuple[list[Row], Iterator[Row]]:
        """Plays and breeds one generation, and returns its rows of metrics and of lineage."""
        for kind, rules in self.rules.items():
            if rules.admit and self.generation == 0:
                self._admit(kind, rules.admit, mapper)
        episode = self.episode()
        outcome = play(episode, mapper)
        self.frames, self.agent_steps = self.frames + self.length, self.agent_steps + outcome.agent_steps
        metrics, lineage, self.capped = [], [], outcome.capped
        for kind, rules in self.rules.items():
            cohort = self.coming[kind]
            fitness, measures = scores(rules, outcome.measures[kind], episode.lineups[kind])
            genes = self.scene.kinds[kind].expressed(cohort.population.genomes)
            metrics.append(self._metrics(kind, cohort, fitness, measures | genes))
            lineage.append(self._lineage(kind, cohort, fitness, measures | genes))
            self._turn(kind, fitness, measures)
            self._judge(kind, metrics[-1] | {"fitness": metrics[-1]["fitness_mean"]})
        self.generation += 1
        means = metrics[0] | {"fitness": metrics[0]["fitness_mean"]}
        self.progress = ramps.advanced(self.scene, self.progress, self.generation, metrics[0]["time"], means)
        return metrics, (row for rows in lineage for row in rows)

    def save(self, snapshot: Snapshot) -> None:
        snapshot.facts["generations"] = {name: getattr(self, name) for name in self.FACTS}
        snapshot.genomes |= {f"guests/{kind}": saved for kind, saved in self.guests.items()}
        for kind in self.rules:
            self.coming[kind].save(snapshot, f"coming/{kind}")
            self.scored[kind].save(snapshot, f"scored/{kind}")
            snapshot.put(f"coming/{kind}/memory", self.states[kind])
        save_best(self.best, snapshot)

    def restore(self, snapshot: Snapshot, played: Scene) -> None:
        """`played` is the scene that was saved. A fork with another goal has not met it, and has no records."""
        vars(self).update({name: snapshot.facts["generations"][name] for name in self.FACTS})
        self.progress = ramps.carried(self.scene, self.progress)
        for kind, rules in self.rules.items():
            before = played.evolution[kind].generational
            if before and (before.until, before.fitness) != (rules.until, rules.fitness):
                self.finished, self.records = False, {}
        self.guests = {
            kind: saved for kind in self.scene.creatures if (saved := snapshot.genomes.get(f"guests/{kind}"))
        }
        self.coming = {kind: Cohort.restored(snapshot, f"coming/{kind}") for kind in self.rules}
        self.scored = {kind: Cohort.restored(snapshot, f"scored/{kind}") for kind in self.rules}
        self.states = {kind: snapshot.under(f"coming/{kind}/memory") for kind in self.rules}
        self.best = restored_best(snapshot, self.scene, played)

    def _turn(self, kind: str, fitness: Array, measures: dict[str, Array]) -> None:
        """Tells a kind's scheme the scores of the generation that has played, and asks it for the next."""
        cohort, rng = self.coming[kind], stream([self.seed], "breeding", kind, self.generation)
        # Survivors are known by identity, which must not depend on whether the run was resumed.
        played = replace(cohort.population, genomes=[copy(genome) for genome in cohort.population.genomes])
        search = Search(self.heredity[kind], played, rng, self.states[kind])
        self.schemes[kind].turn(search, fitness, measures)
        asked, self.states[kind], self.scored[kind] = search.population, search.state, cohort.ranked(fitness)
        self.coming[kind] = self._named(
            replace(asked, parents=np.where(asked.parents < 0, -1, cohort.ids[asked.parents]))
        )
        leaders = self.best.get(kind, Leaders()).facing(self._task())
        leaders = leaders.after_generation(played.genomes, cohort.ids, played.parents, fitness)
        self.best[kind] = leaders.expecting(played.genomes, fitness, asked.genomes)

    def _task(self) -> list[float]:
        """How far the ramps have come, and how many of the scene's changes."""
        changes = [each.generation <= self.generation for each in self.scene.changes.values() if each.generation]
        return [
            *(share for _, share in sorted(self.progress.items())),
            sum(changes),
        ]

    def _admit(self, kind: str, rule: Admission, mapper: Mapper) -> None:
        """Replaces the founders that miss the threshold. The trials add agent-steps, but no world time."""
        cohort, rng, base = self.coming[kind], stream([self.seed], "admission", kind), self.episode()
        steps = []

        def score(genomes: list[Genome], number: int) -> Array:
            lineup = replace(base.lineups[kind], genomes=genomes)
            outcome = play(replace(base, lineups={**base.lineups, kind: lineup}, seed=(self.seed, 0, number)), mapper)
            steps.append(outcome.agent_steps)
            return scores(self.rules[kind], outcome.measures[kind], lineup)[0]

        admitted = admit(rule, cohort.population.genomes, lambda: self.heredity[kind].random(rng), score)
        self.coming[kind] = Cohort(Population.of(admitted), cohort.ids)
        self.agent_steps += sum(steps)

    def _named(self, population: Population) -> Cohort:
        self.next_id += len(population.genomes)
        return Cohort(population, np.arange(self.next_id - len(population.genomes), self.next_id))

    def _judge(self, kind: str, means: Row) -> None:
        """Notes records and whether the phase is done. Scores from before the ramps' end count for neither."""
        if all(share == 1 for share in self.progress.values()):
            if kind not in self.records or means["fitness"] > self.records[kind][0]:
                self.records = self.records | {kind: [means["fitness"], self.generation]}
            until = self.rules[kind].until
            self.finished |= bool(until.reached) and all(means[name] >= bar for name, bar in until.reached.items())
            self.finished |= self.generation - self.records[kind][1] >= (until.plateau or np.inf)

    def _metrics(self, kind: str, cohort: Cohort, fitness: Array, traits: dict[str, Array]) -> Row:
        row = dict(frames=self.frames, time=self.frames * self.scene.world.step, phase=self.name, kind=kind)
        row |= dict(generation=self.generation, population=len(fitness), agent_steps=self.agent_steps)
        row |= dict(species=len(set(cohort.population.species.tolist())), fitness_mean=float(fitness.mean()))
        row |= dict(fitness_best=float(fitness.max()), fitness_worst=float(fitness.min()))
        row |= {name: float(values.mean()) for name, values in traits.items()}
        return row | ramps.values(self.scene, self.progress)

    def _lineage(self, kind: str, cohort: Cohort, fitness: Array, traits: dict[str, Array]) -> Iterator[Row]:
        times = dict(origin_time=self.frames - self.length, destruction_time=self.frames)
        place = dict(kind=kind, generation=self.generation, species=cohort.population.species)
        return lineage_rows(cohort.ids, cohort.population.parents, **times, **place, fitness=fitness, **traits)


def scores(rules: Generational, measures: dict[str, Array], lineup: Lineup) -> tuple[Array, dict[str, Array]]:
    """Each genome's fitness and measures: the means over the seats that it had."""
    fitness = rules.fitness_of(measures)
    seats = lineup.seats.ravel()
    means = [np.bincount(seats, values.ravel()) / np.bincount(seats) for values in (fitness, *measures.values())]
    return means[0], dict(zip(measures, means[1:], strict=True))
