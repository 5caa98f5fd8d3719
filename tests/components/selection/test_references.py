"""The schemes that search vectors and grids, against independent implementations on standard functions."""

import cma
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from ribs.archives import GridArchive
from scipy.stats import rankdata
from threadpoolctl import threadpool_limits

from components.genomes.heredity import Heredity
from components.scene.scene import Scene
from components.selection.cma import Adaptation
from components.selection.elites import MapElites
from components.selection.es import Strategy, leads
from components.selection.scheme import Population, Search


def heredity_of(**kind):
    return Heredity(Scene.model_validate({"kinds": {"a": kind}}).kinds["a"])


class Plain:
    """Genomes that are one vector, `x`."""

    vector, from_vector, _continuous = Heredity.vector, Heredity.from_vector, sorted

    def mutate(self, genome, rng):
        return {"x": genome["x"] + rng.normal(0, 0.5, len(genome["x"]))}


def begun(scheme, start, size, seed=0):
    search = Search(Plain(), Population.of([{"x": np.array(start, float)}] * size), np.random.default_rng(seed))
    scheme.begin(search)
    return search


def points(search):
    return np.array([genome["x"] for genome in search.genomes])


def sphere(x):
    return (x**2).sum(-1)


def ellipsoid(x):
    return (x**2 * np.logspace(0, 4, x.shape[-1])).sum(-1)


def rosenbrock(x):
    return (100 * (x[..., 1:] - x[..., :-1] ** 2) ** 2 + (1 - x[..., :-1]) ** 2).sum(-1)


def test_es_moves_as_adamw_does_on_scipys_ranks():
    scheme = Strategy(sigma=0.2, rate=0.05, decay=0.3)
    search = begun(scheme, np.linspace(-1, 1, 7), 12)
    mean = torch.tensor(np.linspace(-1, 1, 7))
    adam = torch.optim.AdamW([mean], lr=0.05, weight_decay=0.3, maximize=True)
    for _ in range(40):
        plus, minus = points(search)[::2], points(search)[1::2]
        np.testing.assert_allclose((plus + minus) / 2, np.tile(mean, (6, 1)), atol=1e-5)
        lead = rosenbrock(minus) - rosenbrock(plus)
        centred = (rankdata(np.r_[lead, -lead])[:6] - 6.5) / 6
        mean.grad = torch.tensor(centred @ (plus - minus) / 0.4 / 6)
        adam.step()
        scheme.turn(search, -rosenbrock(points(search)), {})
    np.testing.assert_allclose(search.kept[0]["x"], mean, atol=1e-5)


def test_leads_are_ranks_of_differences_and_ties_count_for_nothing():
    first, second = np.array([[101, 0, 5, -np.inf, 2], [100, 3, 5, -np.inf, -np.inf]])
    assert leads(first, second) == pytest.approx([0.5, -0.7, 0, 0, 0.9])


def test_es_climbs_however_much_the_worlds_of_its_pairs_differ():
    search, rng = begun(Strategy(), np.ones(50), 64), np.random.default_rng(1)
    assert search.population.paired == 2 and points(search).std(0).mean() == pytest.approx(0.1, rel=0.1)
    for _ in range(150):
        Strategy().turn(search, rng.normal(0, 1000, 32).repeat(2) - sphere(points(search)), {})
    assert sphere(search.kept[0]["x"]) < 0.5


@pytest.mark.parametrize(("function", "full"), [(sphere, 8), (ellipsoid, 8), (rosenbrock, 8), (ellipsoid, 0)])
def test_cma_needs_about_as_many_generations_as_the_reference(function, full):
    scheme, ours, theirs = Adaptation(sigma=0.5, full=full), [], []
    for seed in range(1, 4):
        search, generations = begun(scheme, np.full(8, 0.5), 16, seed), 0
        while (cost := function(points(search))).min() > 1e-9 and (generations := generations + 1) < 2000:
            scheme.turn(search, -cost, {})
        ours.append(generations)
        options = dict(popsize=16, seed=seed, ftarget=1e-9, CMA_active=False, CMA_diagonal=not full, verbose=-9)
        reference = cma.CMAEvolutionStrategy(np.full(8, 0.5), 0.5, options | {"verb_log": 0})
        theirs.append(reference.optimize(function).countiter)
    assert np.median(ours) == pytest.approx(np.median(theirs), rel=0.25)


def test_cma_gives_the_same_bits_on_any_number_of_threads():
    ends = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            search = begun(Adaptation(), np.ones(300), 128)
            for _ in range(5):
                Adaptation().turn(search, -sphere(points(search)), {})
        ends.append(points(search))
    np.testing.assert_array_equal(*ends)


@pytest.mark.parametrize("scheme", [Strategy(), Adaptation(), Adaptation(full=0)])
@given(fitness=st.lists(st.floats(-1e30, 1e30) | st.sampled_from([0, np.nan, np.inf]), min_size=1, max_size=8))
def test_probes_stay_sound_whatever_the_fitness(scheme, fitness):
    heredity = heredity_of(memory={}, brain={"type": "recurrent"}, size={"radius": {"gene": [1, 2]}})
    rng = np.random.default_rng(0)
    search = Search(heredity, Population.of([heredity.random(rng)] * 2 * len(fitness)), rng)
    scheme.begin(search)
    for _ in range(3):
        scheme.turn(search, rng.permutation(fitness * 2), {})
    for genome in search.genomes + search.kept:
        heredity.check(genome)


def test_a_vector_holds_weights_and_genes_and_a_gene_turns_back_at_its_ends():
    heredity = heredity_of(memory={}, brain={"type": "perceptron"}, size={"radius": {"gene": [1, 2]}})
    genome = heredity.random(np.random.default_rng(0)) | {"genes": np.array([0.25])}
    vector = heredity.vector(genome)
    assert len(vector) == sum(values.size for values in genome.values())
    np.testing.assert_equal(heredity.from_vector(vector, genome), genome)
    shares = [heredity.from_vector(vector * 0 + value, genome)["genes"][0] for value in (-1.5, -1, 0, 1, 1.5)]
    assert shares == [0.25, 0, 0.5, 1, 0.75]


def test_map_elites_keeps_the_archive_that_ribs_does():
    scheme = MapElites(behaviour={"a": (-2, 2), "b": (-1, 3)}, cells=7, retest=0, crossover=0)
    search, reference = (
        begun(scheme, np.zeros(4), 30),
        GridArchive(solution_dim=4, dims=[7, 7], ranges=[(-2, 2), (-1, 3)]),
    )
    for _ in range(40):
        x = points(search)
        for point in x:
            reference.add_single(point, -rosenbrock(point), point[:2])
        scheme.turn(search, -rosenbrock(x), {"a": x[:, 0], "b": x[:, 1]})
    elites = reference.data()
    assert len(search.kept) > 40
    np.testing.assert_array_equal(
        [each["x"] for each in search.kept], elites["solution"][np.argsort(-elites["objective"])]
    )


def test_an_elites_fitness_is_the_mean_of_its_plays_on_the_present_task():
    scheme = MapElites(behaviour={"a": (0, 1)}, cells=2, retest=0.5, crossover=0)
    search, here = begun(scheme, [0], 2), {"a": np.zeros(2)}
    lucky = search.genomes[0]
    scheme.turn(search, np.array([9.0, 1]), here)
    assert search.genomes[0] is lucky
    scheme.turn(search, np.array([3.0, 5]), here)
    assert search.kept[0] is lucky and search.state["fitness"].tolist() == [6]
    search.changed, child = True, search.genomes[1]
    scheme.turn(search, np.array([1.0, 2]), here)
    assert search.kept[0] is child and search.state["fitness"].tolist() == [2]


def test_ranges_that_are_not_given_grow_to_fit_and_cells_merge():
    scheme = MapElites(cells=2, retest=0, crossover=0)
    search = begun(scheme, [0], 3)
    scheme.turn(search, np.array([1.0, 2, 3]), {"a": np.array([0, 0.4, 1])})
    assert search.state["behaviour.a"].tolist() == [1, 0.4]
    scheme.turn(search, np.array([0.0, 0, np.nan]), {"a": np.array([4, 0.2, 99])})
    assert search.state["behaviour.a"].tolist() == [1, 4] and search.state["range.a"].tolist() == [0, 4]
