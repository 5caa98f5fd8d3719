import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from components.brains.memory import COMMANDS, Memory

SCENE = "kinds.a.memory = { nodes = 3, label = 1 }"


def command(world, names, label):
    """Gives the last creature's memory some commands, and returns its (here, next)."""
    memory = world.tables["a"][Memory]
    memory.outputs[:] = -1
    memory.outputs[-1] = [*(1 if name in names else -1 for name in COMMANDS), label]
    return tuple(world.after(frames=1).tables["a"][Memory].inputs[-1].tolist())


def test_a_trail_is_laid_and_walked_back_and_stays_private(play):
    world = play(SCENE)
    table = world.put("a", (0, 0), (1, 1))
    assert command(world, ["write", "link", "walk"], 1) == (0, 0)
    assert command(world, ["add"], 0.25) == (0.25, 0)
    assert command(world, ["add"], 1) == (0.25, 0)  # It is still on, so it adds nothing.
    command(world, [], 0)
    assert command(world, ["add"], 0.5) == (0.5, 0.25)
    assert command(world, ["walk"], 0) == (0.25, 0.5)
    assert not table[Memory].visited[0].any()
    world.queue.remove(table, np.array([0]), "test")
    world.settle()
    assert command(world, ["write"], -1) == (-1, 0.5)


class PlainGraph:
    def __init__(self):
        self.labels, self.links, self.adding = {}, set(), False  # `labels` is in order of visit, so here is last.

    def nearest(self, label, linked):
        *others, here = self.labels
        able = [node for node in others if (frozenset((node, here)) in self.links) == linked]
        return min(able, key=lambda node: abs(self.labels[node] - label), default=None)

    def step(self, names, label):
        here = [*self.labels][-1:]
        if "write" in names and here:
            self.labels[here[0]] = label
        if "add" in names and not self.adding:
            if len(self.labels) == 3:
                del self.labels[next(iter(self.labels))]
            self.labels[new := object()] = label
            self.links.add(frozenset((new, *here)))
        self.adding = "add" in names
        if not self.labels:
            return 0, 0
        if "link" in names:
            self.links.add(frozenset((self.nearest(label, False), [*self.labels][-1])))
        if "walk" in names and (there := self.nearest(label, True)):
            self.labels[there] = self.labels.pop(there)
        return [*self.labels.values()][-1], self.labels.get(self.nearest(label, True), 0)


@given(steps=st.lists(st.tuples(st.sets(st.sampled_from(COMMANDS)), st.integers(-2, 2)), min_size=30, max_size=60))
def test_it_does_what_a_plain_graph_does(play, steps):
    world, plain = play(SCENE), PlainGraph()
    world.put("a", (0, 0))
    for names, label in steps:
        assert command(world, names, label / 2) == plain.step(names, label / 2)
