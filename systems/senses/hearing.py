"""Hearing."""

import math

import numpy as np
from numba import njit

from components.component import Array
from components.pose import Pose, Size
from components.senses.sound import Ear, Wave
from components.space.grid import Grid
from components.world import World
from systems.system import System


class Hearing(System):
    """Adds to each ear the waves that crossed it in this frame, each at its loudness for the ear's distance."""

    needs = (Ear,)
    reads = (Wave, Pose, Size)
    writes = (Ear,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Ear):
            pose, radius, fronts = table[Pose], table[Size].radius, []
            for waves in world.tables_with(Wave):
                wave = waves[Wave]
                limit, stride = wave.fade * wave.fades, wave.speed * world.step
                pairs = world.resource(Grid).pairs(waves, table, limit + radius.max(), ordered=False)
                fronts.append((*pairs, wave.radius, wave.loudness, wave.channel, stride, limit, wave.fade))
            for ear in table.each(Ear):
                if world.due(table, ago=1):  # A sound fades only once it has been heard.
                    ear.level *= math.exp(-world.step * world.intervals[table.name] / ear.hold) if ear.hold else 0.0
                mount = _mounts(pose.heading, radius, math.radians(ear.side))
                for front in fronts:
                    _hear(*front, mount, ear.mount, radius, pose.moved, ear.gain, ear.shade, ear.level)
                ear.mount = mount
                if world.due(table):
                    ear.inputs[:] = ear.level


@njit(cache=True)
def _mounts(heading: Array, radius: Array, side: float) -> Array:
    mount = np.empty((len(heading), 2))
    for row in range(len(heading)):
        mount[row, 0] = -np.sin(heading[row] + side) * radius[row]
        mount[row, 1] = np.cos(heading[row] + side) * radius[row]
    return mount


@njit(cache=True)
def _hear(
    waves: Array,
    listeners: Array,
    offset: Array,
    distance: Array,
    spread: Array,
    loudness: Array,
    channel: Array,
    stride: float,
    limit: float,
    fade: float,
    mount: Array,
    last_mount: Array,
    radius: Array,
    moved: Array,
    gain: Array,
    shade: bool,
    level: Array,
) -> None:
    for pair in range(len(waves)):
        w, i = waves[pair], listeners[pair]
        x, y = offset[pair, 0] + mount[i, 0], offset[pair, 1] + mount[i, 1]
        front = min(spread[w] + stride, limit)
        if x * x + y * y > front * front or channel[w] >= level.shape[1]:
            continue
        # Uses the ear's place in the last frame too. Otherwise a moving ear could hear a wave twice, or miss it.
        last_x = offset[pair, 0] - moved[i, 0] + last_mount[i, 0]
        last_y = offset[pair, 1] - moved[i, 1] + last_mount[i, 1]
        if spread[w] == 0 or last_x * last_x + last_y * last_y > spread[w] * spread[w]:
            away = np.sqrt(x * x + y * y)
            facing = -(x * mount[i, 0] + y * mount[i, 1]) / (away * radius[i] + 1e-12) if shade else 1.0
            level[i, channel[w]] += gain[i] * loudness[w] * np.exp(-away / fade) * (1 + facing) / 2
