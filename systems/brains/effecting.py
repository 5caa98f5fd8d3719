"""Settings as actions."""

import numpy as np

from components.brains.brain import Brain
from components.brains.effector import Effector
from components.world import World
from systems.system import System


class Effecting(System):
    """Writes each effector's output into its setting. With no brain to drive it, the setting stays as it is."""

    needs = (Effector,)
    reads = (Effector,)

    def process(self, world: World) -> None:
        for table in world.tables_with(Effector):
            for effector in table.each(Effector) if Brain in table or table.external else ():
                level = effector.outputs[:, 0]
                share = level > 0 if effector.switch else (level + 1) / 2
                table.columns[effector.sets][:] = np.interp(share, (0, 1), effector.between)
