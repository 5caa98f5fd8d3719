"""The life of a wave."""

import numpy as np

from components.pose import Pose
from components.senses.sound import Call, Pulse, Voice, Wave
from components.world import World
from systems.system import System


class Sounding(System):
    """Grows each wave, drops those that have faded, and starts a new one at each voice that sounds."""

    needs = (Wave,)
    reads = (Pose,)
    writes = (Wave, Voice)

    def process(self, world: World) -> None:
        for table in world.tables_with(Wave):
            wave = table[Wave]
            wave.radius += wave.speed * world.step
            world.queue.remove(table, wave.radius >= wave.fade * wave.fades, cause="faded")
        for table in world.tables_with(Voice):
            voice, calls = table[Voice], Call in table
            if calls:
                urge = table[Call].calling = voice.outputs[:, 0] > 0
            else:
                urge = (world.frame + 1 - table.born) * world.step > table[Pulse].phase * voice.every
            rows = (urge & (voice.ready <= world.frame) & table.alive).nonzero()[0]
            if not len(rows):
                continue
            voice.ready[rows] = world.frame + world.frames(voice.every[rows])
            loudness, channel = voice.loudness[rows], voice.channel[rows].astype(np.int64)
            if calls:
                call = table[Call]
                loudness = call.quietest[rows] + (loudness - call.quietest[rows]) * call.outputs[rows, 0]
                if call.channels > 1:
                    channel += np.minimum((call.outputs[rows, 1] + 1) / 2 * call.channels, call.channels - 1).astype(
                        int
                    )
            waves = world.tables[voice.wave]
            new = waves.draft(len(rows), world.dice(f"voice.{table.name}", table.arena[rows]))
            new["arena"], new["pose.position"] = table.arena[rows], table[Pose].position[rows]
            new["wave.loudness"], new["wave.channel"] = loudness, channel
            world.queue.spawn(waves, new)
