"""Recordings of channels, which `brain.scramble` plays to a brain, or to its body, in place of the real values."""

from dataclasses import dataclass

import numpy as np

from components.component import Array
from components.life.heritage import Heritage
from components.storage.table import Table

GOLDEN = 0.6180339887  # Its multiples spread evenly round a circle.


@dataclass
class Tape:
    """A recording of a run of adjacent channels. It has a track for each creature's place, and each track loops."""

    channels: slice  # of the kind's senses followed by its actions
    values: Array  # (tracks, steps, channels) float32
    written: Array  # (tracks,) Steps so far. Once the loop is full, each replaces the oldest.
    until: Array  # (tracks,) The frame at which recording stops.


class Deck:
    """Assigns each of a kind's creatures to a track of some tapes, as they come and go in one world.

    Each arena has `room` tracks, and `places` (arenas, seats) says which of them each player gets. Other creatures take
    the remaining ones as they appear. When those run out, tracks are used again, and `laps` counts how often.
    """

    def __init__(self, tapes: list[Tape], places: Array, room: int) -> None:
        self.tapes, self._places, self.room = tapes, places, room
        self._taken = np.full(len(places), places.shape[1])
        self._ids = self.tracks = self.laps = np.zeros(0, np.int64)  # by row of the table

    def follow(self, table: Table) -> Array:
        """Catches up with deaths and arrivals. Returns the rows of those that have arrived."""
        if np.array_equal(self._ids, table.id):
            return self._ids[:0]
        stayed = np.isin(self._ids, table.id)
        new = np.arange(stayed.sum(), len(table))
        member, arena = table[Heritage].member[new], table.arena[new]
        place, others = np.empty_like(new), np.flatnonzero(member < 0)
        place[member >= 0] = self._places.ravel()[member[member >= 0]]
        others = others[np.argsort(arena[others], kind="stable")]
        place[others] = self._taken[arena[others]] + np.arange(len(others)) - arena[others].searchsorted(arena[others])
        np.add.at(self._taken, arena[others], 1)
        self._ids = table.id.copy()
        self.tracks = np.r_[self.tracks[stayed], arena * self.room + place % self.room]
        self.laps = np.r_[self.laps[stayed], place // self.room]
        return new

    def run(self, table: Table, frame: int, values: Array, first: int, scrambled: Array) -> None:
        """Handles a step of `values`: the table's inputs or outputs, whose first column is channel `first`.

        `scrambled` is a mask of the kind's channels.
        """
        raise NotImplementedError

    def within(self, values: Array, first: int) -> list[Tape]:
        return [tape for tape in self.tapes if first <= tape.channels.start < first + values.shape[1]]


class Recording(Deck):
    """Notes the real values, and changes none."""

    def run(self, table: Table, frame: int, values: Array, first: int, scrambled: Array) -> None:
        new = self.follow(table)
        for tape in self.tapes if len(new) else ():  # With `repeat`, an arena's last play is the one that stays.
            tape.written[self.tracks[new[self.laps[new] == 0]]] = 0
        for tape in self.within(values, first):
            going = (frame < tape.until[self.tracks]) | (tape.written[self.tracks] < tape.values.shape[1])
            rows = np.flatnonzero(going & (self.laps == 0))
            tracks, columns = self.tracks[rows], slice(tape.channels.start - first, tape.channels.stop - first)
            tape.values[tracks, tape.written[tracks] % tape.values.shape[1]] = values[rows, columns]
            tape.written[tracks] += 1


class Replay(Deck):
    """Plays each creature its track, round and round. `starts` gives, for each track, the share of it to skip."""

    def __init__(self, tapes: list[Tape], places: Array, room: int, starts: Array) -> None:
        super().__init__(tapes, places, room)
        self._starts, self._played = starts, {tape.channels.start: np.zeros_like(tape.written) for tape in tapes}
        # A place that nobody took during the recording borrows the longest track of its arena.
        written, own = tapes[0].written, np.arange(len(starts))
        self._sources = np.where(written, own, own - own % room + written.reshape(-1, room).argmax(1).repeat(room))

    def run(self, table: Table, frame: int, values: Array, first: int, scrambled: Array) -> None:
        self.follow(table)
        for tape in self.within(values, first):
            if (chosen := scrambled[tape.channels]).any():
                tracks, played = self._sources[self.tracks], self._played[tape.channels.start]
                length = tape.written[tracks].clip(1, tape.values.shape[1])
                skipped = ((self._starts[self.tracks] + GOLDEN * self.laps) * length).astype(np.int64)
                recorded = tape.values[tracks, (skipped + played[self.tracks]) % length]
                np.copyto(values[:, tape.channels.start - first : tape.channels.stop - first], recorded, where=chosen)
                played[self.tracks] += 1
