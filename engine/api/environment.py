"""A scene as a PettingZoo parallel environment: the arena that `evaluate` plays, with a policy in place of brains."""

import math
import pickle
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from components.brains.brain import Brain, matching
from components.component import Array
from components.errors import BadInput
from components.genomes.heredity import Heredity
from components.life.heritage import Heritage
from components.scene.evolution import Generational
from components.scene.scene import Scene
from components.world import World
from engine import plugins
from engine.api.turns import in_turn
from engine.content import check_memory
from engine.content.problems import suggestion
from engine.evaluation.conditions import generational, group_of, subject
from engine.playing.episodes import MEASURED, Episode, Lineup, measured, seating
from engine.playing.scrambling import refuse_scrambling
from engine.subjects import Subject
from systems.brains.thinking import Thinking

try:
    from gymnasium.spaces import Box
    from pettingzoo import ParallelEnv
except ImportError:
    raise BadInput("this needs PettingZoo: pip install 'formicary[pettingzoo]'") from None

ByAgent = dict[str, Any]
UNCOPIED = ("episode", "world", "np_random", "_closer", "_sensing", "_acting")


@dataclass
class Team:
    """The agents of one kind. An agent's number is its `heritage.member`."""

    kind: str
    names: list[str]
    rules: Generational | None  # What turns measures into a score. Without measures there is none.
    unfelt: list[int]  # The channels that `brain.silence` cuts off.
    undone: list[int]
    measures: Array  # (agents, measures), so far
    score: Array  # (agents,) the sum of each one's rewards
    living: list[str]


class Environment(ParallelEnv):
    """A step runs from one decision to the next, so that a policy senses and acts exactly when a brain would.

    A reward is the step's change in fitness, so an episode's rewards add up to what evolution selects by.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "formicary_v0", "render_modes": ["rgb_array"]}

    def __init__(
        self,
        found: Subject,
        kinds: Sequence[str] | None = None,
        reward: Mapping[str, float] | None = None,
        max_cycles: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise BadInput(f"render_mode={render_mode!r}: must be None or 'rgb_array'")
        found.content.check_after_changes()
        self.scene = scene = found.content.scene("evaluation")
        check_memory(scene)
        self.render_mode, self._brains = render_mode, found.brains(scene)
        self._teams = [_team(scene, kind, reward) for kind in _kinds(scene, kinds)]
        refuse_scrambling(scene, "for the agents of an environment", [team.kind for team in self._teams])
        rules = generational(scene, self._teams[0].kind)
        seconds = scene.evaluate.seconds or (rules.seconds if rules else 60.0)
        self._stride = math.gcd(*(scene.interval(team.kind) for team in self._teams))  # Frames in a step.
        self._frames = max_cycles * self._stride if max_cycles else scene.world.frames(seconds)
        self.max_cycles = math.ceil(self._frames / self._stride)
        self.possible_agents = [name for team in self._teams for name in team.names]
        self.agents: list[str] = []
        self.observation_spaces: ByAgent = {}
        self.action_spaces: ByAgent = {}
        for team in self._teams:
            senses, actions = len(scene.kinds[team.kind].senses()), len(scene.kinds[team.kind].actions())
            self.observation_spaces |= dict.fromkeys(team.names, Box(-np.inf, np.inf, (senses,)))
            self.action_spaces |= {name: Box(-1, 1, (actions,)) for name in team.names}
        self.np_random = np.random.default_rng()
        self._closer: weakref.finalize | None = None

    def __repr__(self) -> str:
        return f"<Environment {self.scene.title!r}: {len(self.agents)} of {len(self.possible_agents)} agents>"

    def __getstate__(self) -> tuple[list[plugins.Plugin], bytes]:
        """A copy has the same task, but neither the episode nor the generator, so it plays worlds of its own.

        The rest is pickled apart, since it can be unpickled only once the plugins have declared their classes.
        """
        return plugins.loaded(), pickle.dumps({key: value for key, value in vars(self).items() if key not in UNCOPIED})

    def __setstate__(self, state: tuple[list[plugins.Plugin], bytes]) -> None:
        if not plugins.loaded():  # A new process.
            plugins.adopt(state[0])
        self.__dict__.update(pickle.loads(state[1]))
        self.agents, self.np_random, self._closer = [], np.random.default_rng(), None

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def channels(self, agent: str) -> tuple[list[str], list[str]]:
        """The names of the values in its observation, and in its action."""
        kind = self.scene.kinds[agent.rpartition("_")[0]]
        return kind.senses(), kind.actions()

    @in_turn()
    def reset(self, seed: int | None = None, options: Any = None) -> tuple[ByAgent, ByAgent]:
        self.close()
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        players = dict.fromkeys([*(team.kind for team in self._teams), *filter(self._brains.get, self._brains)])
        lineups = {kind: self._lineup(kind) for kind in players}
        worlds, trial = (int(self.np_random.integers(most)) for most in (2**62, len(self.scene.trials(0))))
        self.episode = Episode(self.scene, lineups, self._frames, (worlds,), trial=trial)
        self.world = self.episode.open()
        self._closer = weakref.finalize(self, World.close, self.world)
        self._closer.atexit = False
        systems = list(self.world.systems)
        cut = next(place for place, system in enumerate(systems, 1) if isinstance(system, Thinking))
        self._sensing, self._acting = systems[:cut], systems[cut:]
        for team in self._teams:
            self.world.tables[team.kind].external = True
            team.measures[:], team.score, team.living = 0, np.zeros(len(team.names)), team.names
        self.agents = list(self.possible_agents)
        return self._observe(), {agent: {} for agent in self.agents}

    @in_turn()
    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            if self._closer and self._closer.alive and not actions:  # Some wrappers step once more after the end.
                return {}, {}, {}, {}, {}
            raise BadInput("no episode is under way; `reset` first")
        world, before = self.world, self.agents
        world.enter()
        for team in self._teams:
            if world.due(world.tables[team.kind]):
                self._command(team, actions)
        self._act()
        over = world.frame >= self._frames
        rewards: ByAgent = {}
        gone: ByAgent = {}  # Their last observations, which are empty.
        infos: ByAgent = {agent: {} for agent in before}
        for team in self._teams:
            were = team.living
            rewards |= self._reckon(team)
            dead = sorted(set(were) - set(team.living)) if len(team.living) < len(were) else []
            gone |= {agent: np.zeros(self.observation_spaces[agent].shape, np.float32) for agent in dead}
            for agent in were if over else dead:
                totals = team.measures[int(agent.rpartition("_")[2])].tolist()
                infos[agent]["measures"] = dict(zip(self.scene.measures, totals, strict=True))
        world.departures.clear()
        terminated = dict.fromkeys(before, False) | dict.fromkeys(gone, True)
        truncated = dict.fromkeys(before, over) | dict.fromkeys(gone, False)
        self.agents = [] if over else [agent for team in self._teams for agent in team.living]
        return self._observe() | gone, rewards, terminated, truncated, infos

    @in_turn()
    def render(self) -> Array | None:
        if self.render_mode is None:
            return None
        if not (self._closer and self._closer.alive):
            raise BadInput("there is nothing to render; `reset` first")
        from engine.viewer.recording import render  # Panda3D's renderer is slow to import.

        return render(self.world, (640, 360))

    @in_turn()
    def close(self) -> None:
        if self._closer:
            self._closer()
        self.agents = []

    def _lineup(self, kind: str) -> Lineup:
        """Agents have genomes too, for the genes of their bodies."""
        group = group_of(self.scene, kind)
        count = 1 if group.of == "clones" else group.size or 1
        heredity = Heredity(self.scene.kinds[kind])
        genomes = self._brains.get(kind) or [heredity.random(self.np_random) for _ in range(count)]
        return Lineup(genomes, seating(len(genomes), group, 1, self.np_random))

    def _act(self) -> None:
        """Plays the rest of this frame, and the others of the step. A trial or a change may have shorter intervals."""
        world, tables = self.world, [self.world.tables[team.kind] for team in self._teams]
        for system in self._acting:
            system.process(world)
        while world.frame % self._stride and world.frame < self._frames and not any(map(world.due, tables)):
            world.advance()

    def _observe(self) -> ByAgent:
        """Plays the next frame as far as its brains."""
        for system in self._sensing:
            system.process(self.world)
        observations: ByAgent = {}
        for team in self._teams:
            table = self.world.tables[team.kind]
            inputs = table.inputs.copy() if self.world.due(table) else table.last_inputs()
            if team.unfelt:
                inputs[:, team.unfelt] = 0
            observations.update(zip(team.living, inputs, strict=False))  # Any that a plugin has added come after.
        return observations

    def _command(self, team: Team, actions: Mapping[str, Any]) -> None:
        outputs = self.world.tables[team.kind].outputs[: len(team.living)]
        try:
            given = np.array([actions[agent] for agent in team.living], np.float32).reshape(outputs.shape)
        except KeyError as error:
            raise BadInput(f"there is no action for {error}; every one of `agents` needs one") from None
        except (TypeError, ValueError):
            raise BadInput(f"an action of kind {team.kind} is {outputs.shape[1]} numbers, from -1 to 1") from None
        if np.isnan(given).any():
            raise BadInput(f"the action of {team.living[np.isnan(given).any(1).argmax()]} holds NaN")
        given.clip(-1, 1, out=outputs)
        if team.undone:
            outputs[:, team.undone] = -1

    def _reckon(self, team: Team) -> dict[str, float]:
        """The rewards of those that lived through the start of the step. It also notes who is left."""
        world, table = self.world, self.world.tables[team.kind]
        members = table[Heritage].member
        parts = [(left.rows, left.frame) for left in world.departures if left.kind == team.kind]
        living = {name: table.columns[name] for name in ("heritage.member", *MEASURED) if name in table.columns}
        were = []
        for rows, frame in [*parts, (living, world.frame)]:
            playing = rows["heritage.member"] >= 0
            were += rows["heritage.member"][playing].tolist()
            team.measures[rows["heritage.member"][playing]] = measured(self.scene, rows, frame)[playing]
        before, names = team.score, team.living
        if team.rules:
            team.score = team.rules.fitness_of(dict(zip(self.scene.measures, team.measures.T[:, None], strict=True)))[0]
        if parts:
            team.living = [team.names[member] for member in members.tolist() if member >= 0]
        return dict(zip(names, (team.score - before)[sorted(were)].tolist(), strict=True))


def _kinds(scene: Scene, asked: Sequence[str] | None) -> list[str]:
    minded = [kind for kind in scene.creatures if "brain" in scene.kinds[kind]]
    kinds = list(dict.fromkeys(asked or [kind for kind in minded if kind in scene.evolution] or minded))
    if not kinds or set(kinds) - set(minded):
        raise BadInput(f"agents take the place of brains, and these kinds have one: {', '.join(minded) or 'none'}")
    return kinds


def _team(scene: Scene, kind: str, reward: Mapping[str, float] | None) -> Team:
    for name in (name for name in reward or () if name not in scene.measures):
        raise BadInput(f"reward: there is no measure `{name}`; {suggestion(name, scene.measures)}")
    rules = None if reward else generational(scene, kind)
    if not rules and scene.measures:
        metric = subject(scene)[1]
        rules = Generational(
            fitness=dict(reward or {metric if metric in scene.measures else next(iter(scene.measures)): 1})
        )
    body, size = scene.kinds[kind], group_of(scene, kind).size or 1
    senses, brain = len(body.senses()), body.find(Brain)
    silent = [
        i for pattern in (brain.silence if brain else ()) for i in matching(pattern, body.senses() + body.actions())
    ]
    unfelt, undone = [i for i in silent if i < senses], [i - senses for i in silent if i >= senses]
    names = [f"{kind}_{member}" for member in range(size)]
    return Team(kind, names, rules, unfelt, undone, np.zeros((size, len(scene.measures))), np.zeros(size), [])
