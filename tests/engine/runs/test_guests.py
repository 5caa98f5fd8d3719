import numpy as np

from engine.content import load
from engine.formats.brain_files import load_brains, save_brains
from engine.runs.opening import resume, start
from engine.runs.run import Limits

SCENE = """
kinds.mite = { motor = {}, compass = {}, brain = { type = "perceptron", hidden = [] } }
kinds.tick = { motor = {}, compass = {}, brain = { type = "perceptron", hidden = [] } }
spawn = { mites.kind = "mite", ticks = { kind = "tick", count = 3 } }
measures.lived.alive = true
evolution.mite.realtime = {}
evolution.mite.generational = { population = 4, seconds = 1, fitness.lived = 1, until.generations = 2 }
"""


def test_saved_brains_of_a_kind_without_generations_play_along_through_a_resume_and_the_hand_over(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    content, out = load(tmp_path / "scene.toml"), tmp_path / "run"
    saved = {"weights.0": np.full((2, 2), 0.25, np.float32), "biases.0": np.zeros(2, np.float32)}
    save_brains(tmp_path / "tick.safetensors", {"tick": [saved]}, content.scene())
    with start(content, seed=1, out=out, brains=tmp_path / "tick.safetensors") as run:
        assert run.phase.episode().lineups["tick"].seats.tolist() == [[0, 0, 0]]
        run.play(Limits(generations=1))
    with resume(out) as run:
        assert run.play(Limits(frames=25))["phase"] == "realtime"
    ticks = load_brains(out / "brains.safetensors", content.scene())["tick"]
    assert [genome["weights.0"].tolist() for genome in ticks] == [saved["weights.0"].tolist()] * 3
