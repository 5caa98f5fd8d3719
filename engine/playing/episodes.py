"""Playing genomes in fresh worlds. Generations, evaluations and workers all come through `play`."""

import hashlib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from components.component import Array
from components.pose import Pose
from components.scene.evolution import Group
from components.scene.scene import Scene
from components.storage.columns import Rows
from components.storage.tape import Deck
from components.values import Genome
from components.world import World
from engine import interruption
from engine.playing.ramps import Progress, ease
from engine.playing.repetition import Rehearsal
from engine.playing.scrambling import ELSEWHERE, Recordings, Shelf, arenas_that_fit, scrambled
from systems.schedule import install
from systems.upkeep.spawning import Founders, stock


@dataclass(frozen=True)
class Lineup:
    """Who plays for one kind."""

    genomes: Sequence[Genome]
    seats: Array  # (arenas, group size) indices into `genomes`
    species: Array | None = None  # one for each genome

    def part(self, arenas: slice | Array) -> "Lineup":
        """The lineup of some arenas, without the genomes that they do not need."""
        used, seats = np.unique(self.seats[arenas], return_inverse=True)
        species = None if self.species is None else self.species[used]
        return Lineup([self.genomes[index] for index in used], seats.reshape(-1, self.seats.shape[1]), species)


@dataclass(frozen=True)
class Episode:
    """All that decides what happens in a set of arenas."""

    scene: Scene
    lineups: Mapping[str, Lineup]
    frames: int
    seed: tuple[int, ...]
    landscape: tuple[int, ...] = ()  # Seeds what stays in place across generations. Default: `seed`.
    epoch: int = 0
    progress: Progress = field(default_factory=dict)  # A ramp that is not named stands at its end.
    device: str = "cpu"
    worlds: Array | None = None  # Each arena's number; those with the same one have the same luck. Default: 0, 1, ...
    trial: int = 0  # Which of the scene's cases for trials it is played in.
    shelf: Shelf | None = None  # Lets episodes that differ only in what they scramble share their recordings.

    @property
    def arenas(self) -> int:
        return len(next(iter(self.lineups.values())).seats)

    @property
    def numbers(self) -> Array:
        return np.arange(self.arenas) if self.worlds is None else self.worlds

    @property
    def seats(self) -> dict[str, Array]:
        return {kind: lineup.seats for kind, lineup in self.lineups.items()}

    def batches(self) -> list["Episode"]:
        """Parts of about equal size. An arena plays the same in any of them."""
        players = sum(lineup.seats.size for lineup in self.lineups.values())
        size = math.ceil(self.arenas / math.ceil(players / self.scene.world.batch))
        size = min(size, arenas_that_fit(self.scene.trials(self.epoch)[self.trial], self.seats, self.frames))
        return [self.part(slice(first, first + size)) for first in range(0, self.arenas, size)]

    def part(self, arenas: slice | Array) -> "Episode":
        lineups = {kind: lineup.part(arenas) for kind, lineup in self.lineups.items()}
        return replace(self, lineups=lineups, worlds=self.numbers[arenas])

    def recorded(self) -> Callable[[], dict[str, Deck]]:
        """Plays the same genomes in other worlds, if any channel is scrambled. Returns what makes a world's decks."""
        scene = self.scene.trials(self.epoch)[self.trial]
        if not scrambled(scene, self.frames):
            return dict
        shelf, key = {} if self.shelf is None else self.shelf, (self.trial, self.numbers.tobytes())
        if key not in shelf:
            shelf.clear()
            made = Recordings(scene, self.seats, self.frames, self.seed, self.numbers)
            lineups = {
                kind: replace(lineup, seats=np.take_along_axis(lineup.seats, made.orders[kind], 1))
                for kind, lineup in self.lineups.items()
            }
            seed, landscape = (*self.seed, ELSEWHERE), (*(self.landscape or self.seed), ELSEWHERE)
            play_batch(replace(self, lineups=lineups, seed=seed, landscape=landscape), made.recording)
            shelf[key] = made
        return shelf[key].replay

    def open(self, decks: Callable[[], dict[str, Deck]] | None = None) -> World:
        """A stocked world at its first frame. The caller closes it."""
        scene, decks = self.scene.trials(self.epoch)[self.trial], decks or self.recorded()
        world = World(scene, self.seed, arenas=self.arenas, realtime=False, device=self.device)
        world.numbers, world.landscape, world.epoch = self.numbers, self.landscape or self.seed, self.epoch
        world.decks = decks()
        ease(world, self.progress)
        founders = {}
        for kind, lineup in self.lineups.items():
            seats, genomes = lineup.seats.ravel(), list(lineup.genomes)
            columns = {"heritage.member": np.arange(len(seats))}
            if lineup.species is not None:
                columns["heritage.species"] = lineup.species[seats]
            arenas = np.arange(self.arenas).repeat(lineup.seats.shape[1])
            founders[kind] = Founders([genomes[seat] for seat in seats.tolist()], arenas, columns)
        stock(world, founders)
        install(world)
        return world


@dataclass(frozen=True)
class Outcome:
    """What an episode gave."""

    measures: dict[str, dict[str, Array]]  # by kind, then by measure: (arenas, group size)
    agent_steps: int
    ends: Array  # (arenas,) the sum of the coordinates at which everything ended
    capped: frozenset[str]  # The kinds that met their cap.

    @classmethod
    def of(cls, parts: list["Outcome"], measures: dict[str, dict[str, Array]], ends: Array) -> "Outcome":
        """What some plays come to together."""
        capped = frozenset(kind for part in parts for kind in part.capped)
        return cls(measures, sum(part.agent_steps for part in parts), ends, capped)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.ends.tobytes()).hexdigest()

    def replayed(self, latest: "Outcome", arenas: Array) -> "Outcome":
        """What it comes to once the arenas in a mask have been played again."""
        measures = {
            kind: {name: np.where(arenas[:, None], latest.measures[kind][name], old) for name, old in found.items()}
            for kind, found in self.measures.items()
        }
        return Outcome.of([self, latest], measures, self.ends + latest.ends)


Mapper = Callable[[Callable[[Episode], Outcome], list[Episode]], Iterable[Outcome]]


def play(episode: Episode, mapper: Mapper = map) -> Outcome:
    """Plays an episode in each case of its trials. A seat gets its mean over them, or its least fit one."""
    trials = range(len(episode.scene.trials(episode.epoch)))
    parts = [play_trial(replace(episode, trial=trial), mapper) for trial in trials]
    if len(parts) == 1:
        return parts[0]
    measures = {}
    for kind in episode.lineups:
        played = {name: np.array([part.measures[kind][name] for part in parts]) for name in episode.scene.measures}
        rules = episode.scene.evolution[kind].generational if kind in episode.scene.evolution else None
        if rules and rules.take == "worst":
            worst = np.argmin([rules.fitness_of(part.measures[kind]) for part in parts], 0)
            played = {name: np.take_along_axis(values, worst[None], 0) for name, values in played.items()}
        measures[kind] = {name: values.mean(0) for name, values in played.items()}
    return Outcome.of(parts, measures, np.sum([part.ends for part in parts], 0))


def play_trial(episode: Episode, mapper: Mapper) -> Outcome:
    """Plays an episode batch by batch. An executor's `map` spreads the batches, and changes no result."""
    parts = list(mapper(play_batch, episode.batches()))
    measures = {
        kind: {name: np.concatenate([part.measures[kind][name] for part in parts]) for name in episode.scene.measures}
        for kind in episode.lineups
    }
    return Outcome.of(parts, measures, np.concatenate([part.ends for part in parts]))


def play_batch(episode: Episode, decks: Callable[[], dict[str, Deck]] | None = None) -> Outcome:
    """Plays it once; or again and again, if a kind with a brain has `repeat`, and gives each arena's last play."""
    phases = {kind: each.generational for kind, each in episode.scene.evolution.items() if kind in episode.lineups}
    minded = {kind: rules for kind, rules in phases.items() if rules and "brain" in episode.scene.kinds[kind]}
    rehearsal = Rehearsal(
        {kind: (rules, rules.repeat) for kind, rules in minded.items() if rules.repeat}, episode.arenas
    )
    outcome, decks = None, decks or episode.recorded()
    while outcome is None or rehearsal.going.any():
        with episode.open(decks) as world:
            rehearsal.prepare(world)
            for _ in range(episode.frames):
                if interruption.asked.is_set():
                    raise interruption.Interrupted
                world.advance()
            latest = outcome_of(world, episode)
            outcome = outcome.replayed(latest, rehearsal.going) if outcome else latest
            rehearsal.note(world, latest.measures)
    return outcome


def outcome_of(world: World, episode: Episode) -> Outcome:
    """The players' measures: those of the dead as they were when they died."""
    measures = {}
    for kind, lineup in episode.lineups.items():
        results = np.zeros((lineup.seats.size, len(world.scene.measures)))
        for rows, frame in world.lives(kind):
            playing = rows["heritage.member"] >= 0
            results[rows["heritage.member"][playing]] = measured(world.scene, rows, frame)[playing]
        measures[kind] = dict(zip(world.scene.measures, results.T.reshape(-1, *lineup.seats.shape), strict=True))
    ends = [np.bincount(table.arena, table[Pose].position.sum(1), world.arenas) for table in world.tables.values()]
    return Outcome(measures, world.counts["agent_steps"], np.sum(ends, 0), world.capped)


def measured(scene: Scene, rows: Rows, frame: int) -> Array:
    """(creatures, measures): what some rows of a table have come to by a frame."""
    results = np.empty_like(rows["measures"])
    for index, measure in enumerate(scene.measures.values()):
        results[:, index] = measure.result(rows["measures"][:, index], frame - rows["born"])
    return results


def seating(population: int, group: Group, arenas: int, rng: np.random.Generator) -> Array:
    """(arenas, group size) genomes, drawn in shuffled rounds so that all play about equally often.

    Strangers differ, unless there are too few genomes to fill a group.
    """
    size = group.size or population
    each, order = 1 if group.of == "clones" else size, np.empty(0, np.int64)
    rounds = [order]
    for seated in range(0, arenas * each, population):
        waiting = order[len(order) - seated % each :] if each <= population else order[:0]  # in a group left unfilled
        order = rng.permutation(population)
        if len(waiting):
            fillers = order[~np.isin(order, waiting)][: each - len(waiting)]
            order = np.r_[fillers, order[~np.isin(order, fillers)]]
        rounds.append(order)
    return np.concatenate(rounds)[: arenas * each].repeat(size // each).reshape(arenas, size)
