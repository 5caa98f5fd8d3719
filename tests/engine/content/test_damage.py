"""Damaged scenes are either refused cleanly, or load into something that can be saved and read back."""

import contextlib
import datetime
import tomllib
from functools import cache, reduce
from operator import getitem

import numpy as np
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st

from components.errors import BadInput
from components.pose import Pose
from components.world import World
from engine.content import check_memory, load, shipped, starter
from engine.content.memory import memory_needed
from engine.content.positions import lines_of
from engine.content.shapes import UNKNOWN
from engine.content.writing import document
from systems.schedule import install
from systems.upkeep.spawning import stock

EXAMPLES = 100
WORDS = ["type", "from", "to", "uniform", "gene", "kind", "set", "cases", "kinds", "extends", "", "a.b", "é", "neat"]
ODD = [0, -1, 1, 2, 0.5, 1e9, 1e-300, 1e308, -1e308, 2**63 - 1, 10**400, float("nan"), float("inf"), True, False]
scalars = st.sampled_from([*ODD, *WORDS, "3", "0,5", "\x00", "*", "[", datetime.date(2000, 1, 1)])
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3),
    max_leaves=4,
)


@cache
def resolved():
    return [load(path).toml() for path in shipped().values()]


def refused_or_sound(write, text, **options):
    try:
        content = load(write(text), **options)
    except BadInput as error:
        assert all(line.isprintable() for line in str(error).split("\n")) and len(str(error)) < 60_000
        return
    with contextlib.suppress(BadInput):
        check_memory(content.scene())
    started = starter(content)  # It leaves out inherited kinds that nothing uses.
    unused = content.scene().kinds.keys() - tomllib.loads(started)["kinds"].keys()
    assert not unused & {spawn.kind for spawn in content.scene().spawn.values()}
    pruned = content.changed(sets=[f"kinds.{name}=false" for name in unused])
    for saved, meant in ((content.toml(), content), (started, pruned)):
        again = load(write(saved, "again.toml"))
        for cases in [(), *((case,) for case in content.cases)]:
            assert again.scene(*cases) == meant.scene(*cases)


@settings(max_examples=EXAMPLES)
@given(st.randoms(use_true_random=True), st.lists(scalars | values, min_size=1, max_size=2))
def test_damaged_values(write, random, replacements):
    tables = tomllib.loads(random.choice(resolved()))
    for replacement in replacements:
        holders = [value for _, value, _ in UNKNOWN.walk(tables) if value and isinstance(value, dict | list)]
        holder = random.choice(holders)
        key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if random.random() < 0.2:
            moved = holder.pop(key)
            if isinstance(holder, dict) and random.random() < 0.5:
                holder[random.choice(WORDS)] = moved
        else:
            holder[key] = tomllib.loads(document({"value": replacement}))["value"]
    refused_or_sound(write, document(tables))


@settings(max_examples=EXAMPLES)
@given(
    st.randoms(use_true_random=True), st.binary(max_size=3) | st.text("[]{}=,.\"'#\n\\ -é0", max_size=3).map(str.encode)
)
def test_damaged_bytes(write, random, noise):
    data = random.choice(list(shipped().values())).read_bytes()
    start = random.randrange(len(data))
    refused_or_sound(write, data[:start] + noise + data[start + random.choice([0, 1, 5, 40, len(data)]) :])


@settings(max_examples=EXAMPLES)
@given(st.randoms(use_true_random=True), values, st.text(max_size=2), st.none() | st.integers())
def test_damaged_options(meadow, write, random, value, noise, agents):
    key = random.choice([key for key in lines_of(meadow) if all(isinstance(step, str) for step in key)])
    option = ".".join(key) + random.choice(["", "", "", noise]) + "=" + document({"v": [value]})[5:-2]
    refused_or_sound(write, meadow, sets=[option], agents=agents)


def test_every_key_of_a_file_is_found_on_a_line_that_holds_it():
    for text in [*resolved(), *(path.read_text("utf-8") for path in shipped().values())]:
        for key, _, _ in UNKNOWN.walk(tomllib.loads(text)):
            if key and isinstance(key[-1], str):
                assert key[-1] in text.split("\n")[lines_of(text)[key] - 1]


@settings(max_examples=EXAMPLES // 2)
@given(st.randoms(use_true_random=True))
def test_extreme_numbers_are_refused_or_play_with_every_place_finite(write, random):
    tables = tomllib.loads(random.choice(resolved())) | {"cases": {}, "evaluate": {}}
    numbers = [key for key, value, _ in UNKNOWN.walk(tables) if type(value) in (int, float)]
    *way, last = random.choice(numbers)
    reduce(getitem, way, tables)[last] = number = random.choice([0, 1, -1, 1e-300, 1e-4, 100, 1e5, 1e9, 1e308])
    note(f"{way} {last} = {number}")
    try:
        scene = load(write(document(tables)), agents=6).scene()
    except BadInput:
        return
    assume(sum(memory_needed(scene).values()) < 20e6)
    with World(scene, [0]) as world:
        stock(world)
        install(world)
        world.advance(3)
        assert all(np.isfinite(table[Pose].position).all() for table in world.tables.values())
