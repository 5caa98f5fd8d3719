"""What `brain.scramble` puts in a channel's place: its recording from another world and another moment."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from components.brains.brain import Brain
from components.component import Array
from components.errors import BadInput
from components.scene.scene import Scene
from components.storage.tape import Deck, Recording, Replay, Tape
from components.world import stream

ELSEWHERE = 2**42  # Part of the seed of the worlds that are recorded.
TRACK_BYTES = 2**20  # The most that is kept of one component of one creature.
BATCH_BYTES = 2**29  # A batch has no more arenas than fit their recordings into this.


def scrambled(scene: Scene, frames: int) -> list[str]:
    """The kinds that have a channel scrambled at some time in the first so many frames."""
    times = [scene.world.frames(change.seconds) for change in scene.changes.values() if change.seconds]
    stages = [scene, *(scene.at(frame) for frame in times if frame <= frames)]
    brains = [(name, kind.find(Brain)) for stage in stages for name, kind in stage.kinds.items()]
    return list(dict.fromkeys(name for name, brain in brains if brain and brain.scramble))


def refuse_scrambling(scene: Scene, where: str, kinds: Sequence[str] | None = None) -> None:
    """Only an episode of brains can be recorded beforehand."""
    for name in scrambled(scene, np.iinfo(np.int64).max):
        if kinds is None or name in kinds:
            raise BadInput(
                f"kinds.{name}.brain.scramble works in generations and in `evaluate`, not {where}; "
                "move it to `cases.evaluation`, or cut the channels off with `silence`"
            )


def arenas_that_fit(scene: Scene, seats: Mapping[str, Array], frames: int) -> int:
    """How many arenas a batch may have, for the sake of its recordings."""
    size = sum(
        4 * _room(scene, name, seats) * steps * (channels.stop - channels.start)
        for name in scrambled(scene, frames)
        for channels, steps in _layout(scene, name, frames)
    )
    return max(BATCH_BYTES // max(size, 1), 1)


class Recordings:
    """The tapes of a batch. Each arena's players are recorded in a world of their own, where they change seats.

    So a creature gets what its own genome sensed and did, in any seat and from a moment drawn for it alone. All that
    is drawn comes from the seed and the arena's world number.
    """

    def __init__(
        self, scene: Scene, seats: Mapping[str, Array], frames: int, seed: Sequence[int], worlds: Array
    ) -> None:
        self.orders = {}  # By kind, (arenas, seats): whose seat each player of the recording has in the episode.
        for name, taken in seats.items():
            shuffled = [stream(seed, ELSEWHERE, name, world).permutation(taken.shape[1]) for world in worlds.tolist()]
            self.orders[name] = np.array(shuffled)
        self._kinds = {}
        for name in scrambled(scene, frames):
            room, tapes = _room(scene, name, seats), []
            draws = [stream(seed, "moments", name, world).random((room, 2)) for world in worlds.tolist()]
            starts, ends = np.concatenate(draws).T
            for channels, steps in _layout(scene, name, frames):
                values = np.zeros((len(starts), steps, channels.stop - channels.start), np.float32)
                full = steps * scene.interval(name)  # The frames that fill it.
                tapes.append(Tape(channels, values, np.zeros(len(starts), np.int64), full + ends * (frames - full)))
            self._kinds[name] = tapes, self.orders.get(name, np.zeros((len(worlds), 0), np.int64)), room, starts

    def recording(self) -> dict[str, Deck]:
        """The decks for a world that is recorded."""
        return {name: Recording(tapes, order, room) for name, (tapes, order, room, _) in self._kinds.items()}

    def replay(self) -> dict[str, Deck]:
        """The decks for a world of the episode itself."""
        return {
            name: Replay(tapes, np.sort(order), room, starts)
            for name, (tapes, order, room, starts) in self._kinds.items()
        }


# The recordings of the last batch, by its trials and worlds, for episodes that differ only in what they scramble.
Shelf = dict[tuple[bytes, bytes], Recordings]


def _room(scene: Scene, kind: str, seats: Mapping[str, Array]) -> int:
    """The tracks of one arena: one for each player, or for each creature that it starts with."""
    return seats[kind].shape[1] if kind in seats else max(scene.initial(kind), 1)


def _layout(scene: Scene, name: str, frames: int) -> Iterator[tuple[slice, int]]:
    """The channels and the steps of each tape. Components have a tape each, so that a camera shortens no other."""
    kind, decisions, first = scene.kinds[name], -(-frames // scene.interval(name)), 0
    for names in (kind.senses(), kind.actions()):
        for _, group in groupby(names, lambda channel: channel.partition(".")[0]):
            width = len(list(group))
            yield slice(first, first + width), max(min(decisions, TRACK_BYTES // (4 * width)), 1)
            first += width
