import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from components.genomes.heredity import Heredity
from components.scene.scene import Scene
from components.scene.selection import AnyScheme
from components.selection.novelty import novelty
from components.selection.scheme import Population, Search
from engine.formats.brain_files import pack, unpack

scheme_of = TypeAdapter(AnyScheme.annotation()).validate_python
NOVELTY = {"type": "novelty", "behaviour": ["x"], "nearest": 3, "archive": 12}
SCHEMES = [
    {"type": "neat", "stagnation": 1},
    "truncation",
    {"type": "truncation", "keep": 1, "diverse": 0.5},
    {"type": "rank", "diverse": 0.2},
    "random",
    {"type": "threshold", "fitness": 0.5},
    NOVELTY,
]


def heredity_of(**kind):
    return Heredity(Scene.model_validate({"kinds": {"a": kind}}).kinds["a"])


GENE = heredity_of(size={"radius": {"gene": [1, 2]}})


def population_of(*genes):
    return Population.of([{"genes": np.array([gene], float)} for gene in genes])


def genes_of(population):
    return np.array([genome["genes"][0] for genome in population.genomes])


def turn(scheme, population, fitness, seed=0, heredity=GENE, state=None):
    """The next population. `state` is brought up to date."""
    fitness, state = np.array(fitness, float), {} if state is None else state
    search = Search(heredity, population, np.random.default_rng(seed), state)
    scheme_of(scheme).turn(search, fitness, {"x": fitness})
    state |= search.state
    return search.population


@pytest.mark.parametrize("scheme", SCHEMES)
@given(fitness=st.lists(st.floats() | st.sampled_from([0, -1, np.nan]), min_size=2, max_size=20))
def test_the_size_holds_whatever_the_fitness(scheme, fitness):
    population = population_of(*np.linspace(0, 1, len(fitness)))
    state = {}
    for generation in range(4):
        population = turn(scheme, population, fitness, generation, state=state)
        assert len(population.genomes) == len(population.species) == len(fitness)
        assert population.parents.shape == (len(fitness), 2)
        assert -1 <= population.parents.min() <= population.parents.max() < len(fitness)


@pytest.mark.parametrize("scheme", ["neat", "truncation", "rank", "random"])
def test_selection_climbs_and_drift_does_not(scheme):
    population, state = population_of(*np.linspace(0, 0.3, 100)), {}
    for generation in range(20):
        population = turn(scheme, population, genes_of(population) - 5, generation, state=state)
    assert genes_of(population).mean() < 0.5 if scheme == "random" else genes_of(population).mean() > 0.9


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_saved_population_breeds_as_an_unbroken_one(scheme):
    heredity, rng = heredity_of(memory={}, brain={"mutation": {"add_neuron": 0.5}}), np.random.default_rng(0)
    unbroken = saved = Population.of([heredity.random(rng) for _ in range(20)])
    state, memory = {}, {}
    for generation, fitness in enumerate(rng.random((6, 20))):
        memory = {name: values.copy() for name, values in memory.items()}
        arrays = {k: np.concatenate(v, None) if isinstance(v, list) else v for k, v in pack(saved.genomes).items()}
        saved = Population(unpack(arrays), saved.parents, saved.species)
        saved = turn(
            scheme, saved, fitness, generation, heredity_of(memory={}, brain={"mutation": {"add_neuron": 0.5}}), memory
        )
        unbroken = turn(scheme, unbroken, fitness, generation, heredity, state)
    np.testing.assert_equal(pack(saved.genomes), pack(unbroken.genomes))


def test_species_share_fitness_and_keep_their_best():
    old = population_of(*[0.0] * 16, *[1.0] * 4)
    new = turn({"type": "neat", "distance": 0.5}, old, [0, 2, *[1] * 14, 2, 3, 3, 4])
    assert np.bincount(new.species).tolist() == [5, 15]  # as their means, 1 and 3, and not their sizes
    assert new.genomes[0] is old.genomes[1]
    assert new.genomes[1] is old.genomes[19]
    assert ((new.parents[:, 0] >= 16) == new.species).all()


def test_stagnation_ends_a_species_but_spares_the_best_two():
    population, scheme = population_of(*[0.0, 0.5, 1.0] * 30), {"type": "neat", "stagnation": 3, "mutation": 0}
    left, state = [], {}
    for generation in range(8):
        fitness = 1 + genes_of(population) / 10
        fitness[-1] = 0  # One is far worse, so that the others' shares are about equal.
        population = turn(scheme, population, fitness, generation, state=state)
        left.append(set(genes_of(population).tolist()))
    assert left == [{0, 0.5, 1}] * 3 + [{0.5, 1}] * 5


def test_truncation_keeps_the_best_and_breeds_only_them_with_the_fitter_first():
    old = population_of(*np.linspace(0, 1, 10))
    new = turn({"type": "truncation", "keep": 0.3, "crossover": 1}, old, [*range(9), np.nan])
    assert all(kept is old.genomes[place] for kept, place in zip(new.genomes, [8, 7, 6], strict=False))
    assert set(new.parents.ravel().tolist()) == {-1, 6, 7, 8}
    assert (new.parents[:, 0] > new.parents[:, 1]).all()


def test_rank_weights_parents_by_rank_alone():
    scheme = {"type": "rank", "pressure": 1, "elite": 0, "crossover": 0, "mutation": 0}
    parents = turn(scheme, population_of(*[0] * 2000), np.arange(2000.0) ** 9).parents[:, 0]
    assert (parents >= 1000).mean() == pytest.approx(0.75, abs=0.03)


@pytest.mark.parametrize("scheme", ["truncation", "rank"])
def test_a_far_genome_is_protected_only_when_asked(scheme):
    old, fitness = population_of(1.0, *np.linspace(0, 0.1, 9)), range(10)
    assert 1.0 not in genes_of(turn({"type": scheme, "mutation": 0}, old, fitness))
    assert 1.0 in genes_of(turn({"type": scheme, "mutation": 0, "diverse": 0.1}, old, fitness))


def test_only_those_at_the_threshold_breed_and_else_founders_start_anew():
    old, scheme = population_of(*[0.5] * 20), {"type": "threshold", "fitness": 18}
    assert set(turn(scheme, old, range(20)).parents[:, 0].tolist()) == {18, 19}
    anew = turn(scheme, old, [17] * 20)
    assert (anew.parents == -1).all()
    assert 0.5 not in genes_of(anew)


def test_novelty_is_the_mean_distance_to_the_nearest_others():
    assert novelty(np.array([[0.0, 0], [3, 4]]), np.array([[0.0, 1], [3, 24]]), 2) == pytest.approx(
        [3, (5 + 18**0.5) / 2]
    )


def test_novelty_spreads_a_population_and_its_archive_is_bounded():
    population, seen, state = population_of(*[0.5] * 30), [], {}
    for generation in range(12):
        population = turn(NOVELTY, population, genes_of(population), generation, state=state)
        seen += genes_of(population).tolist()
    assert np.ptp(seen) > 0.9
    assert state["novelty.archive"].shape == (12, 1)


def test_an_unknown_scheme_lists_the_known():
    with pytest.raises(ValidationError, match=r"one of neat, .*rank, threshold, truncation"):
        scheme_of("best")


def test_map_elites_starts_anew_while_no_genome_has_a_score():
    state = {}
    anew = turn("map-elites", population_of(0.5, 0.5), [np.nan, np.inf], state=state)
    assert 0.5 not in genes_of(anew) and (anew.parents == -1).all()
    turn("map-elites", anew, [1, 2], state=state)
    assert state["fitness"].tolist() == [2, 1]
