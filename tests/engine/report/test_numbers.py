"""The arithmetic behind the plots."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_ind

from components.genomes.diagram import describe
from components.genomes.heredity import Heredity
from engine.content import load
from engine.report import lineage as lineages
from engine.report.comparison import contrasts, hedges, welch
from engine.report.curves import pooled
from engine.report.descent import head_counts
from engine.report.groups import labelled
from engine.report.lineage import Lineage
from engine.report.network import summarised
from engine.report.plots import as_csv
from engine.report.records import X

LOG = """id,ancestor_list,origin_time,destruction_time,kind,generation,species,fitness,cause
1,[none],0,10,mite,0,0,,
2,[1],5,20,mite,1,0,,
0,[none],0,30,mite,0,0,,
3,[none],0,,gnat,0,0,,
4,"[2,0]",10,30,mite,2,0,,
what,is,this
5,[4],20,,mite,3,0,,
6,[4],25,40,mite,3,1,,
7,[6],35,,mite,4,1,,
8,[7],39,,mite,5,1"""


def test_hedges_g_as_worked_out():
    # Means 3 apart with deviations of 1, times 1 - 3/15. Its variance is 2/3 + 2.4²/12, and t(4) is 2.7764.
    assert hedges(np.array([4, 5, 6]), np.array([1, 2, 3])) == pytest.approx((2.4, -0.573, 5.373), abs=1e-3)


def test_the_difference_has_welchs_interval():
    ours, theirs = np.array([4.0, 9, 5, 7]), np.array([1.0, 2, 2.5])
    assert welch(ours, theirs)[1:] == pytest.approx(ttest_ind(ours, theirs, equal_var=False).confidence_interval())


@pytest.mark.parametrize("values", [[3.0], [3.0, 3.0]])
def test_one_run_or_no_spread_gives_a_difference_and_no_effect_size(values):
    _, found = contrasts("food", {"a": [1.0, 1.0], "b": values})
    assert (found.difference, found.difference_ci95, found.hedges_g) == (2, None, None)


def test_a_mean_stops_where_one_run_goes_on_alone():
    runs = [{X: np.arange(3.0), "food": np.array([1.0, np.nan, 9])}, {X: np.arange(2.0), "food": np.array([3.0, 5])}]
    assert pooled(runs, "food") == pytest.approx(np.array([[0, 2, 2 - 12.706, 2 + 12.706, 2]]), abs=1e-3)


def test_labels_name_what_differs_and_of_many_differences_only_the_telling():
    base = {"title": "T", "kinds.a.motor.speed": "1", "kinds.b.motor.speed": "1"}
    assert labelled([base, base]) == ["T", "T"]
    both = base | {"kinds.a.motor.speed": "2", "kinds.b.motor.speed": "2"}
    assert labelled([base, both])[1] == "kinds.a.motor.speed = 2, kinds.b.motor.speed = 2"
    many = both | {"kinds.a.x": "1", "kinds.a.y": "1"}
    assert labelled([base, many]) == ["motor.speed = 1", "motor.speed = 2"]


def test_formulas_stay_text_in_a_csv_and_numbers_stay_numbers():
    assert as_csv(["=a", "b"], [(" @x", -1.5), ("-2", np.nan)]) == "'=a,b\n' @x,-1.5\n'-2,\n"


def test_the_tree_keeps_founders_forks_new_species_and_survivors(tmp_path):
    (tmp_path / "lineage.csv").write_text(LOG)
    lineage = Lineage.read(tmp_path / "lineage.csv", "mite")
    forks = {lineage.id[each.row]: lineage.id[each.above] if each.above >= 0 else None for each in lineage.tree()}
    assert forks == {1: None, 4: 1, 5: 4, 6: 4, 7: 6}
    assert [each.height for each in lineage.tree()] == [0.5, 0.5, 1, 0, 0]


@given(st.lists(st.integers(0, 40), min_size=1, max_size=40), st.data())
def test_each_survivor_hangs_from_its_own_ancestors(draws, data):
    count, zeros = len(draws), np.zeros(len(draws), int)
    parent = np.array([draw % (row + 1) - 1 for row, draw in enumerate(draws)])
    living = data.draw(st.sets(st.integers(0, count - 1), min_size=1))
    ends = np.array([-1 if row in living else 1 for row in range(count)])
    forks = {fork.row: fork for fork in Lineage(np.arange(count), parent, zeros, ends, zeros, zeros).tree()}
    assert sorted(forks[row].lane for row in living) == list(range(len(living)))
    for row, fork in forks.items():
        line = [parent[row]]
        while line[-1] >= 0:
            line.append(parent[line[-1]])
        assert fork.above == next(each for each in line if each in forks or each < 0)
        assert (fork.above < 0) == (parent[row] < 0)


def test_a_long_lineage_gives_a_small_tree():
    rows, rng = np.arange(200_000), np.random.default_rng(0)
    generation = rows // 400
    parent = np.where(generation > 0, (generation - 1) * 400 + rng.integers(400, size=len(rows)), -1)
    forks = Lineage(rows, parent, generation, generation + 1, generation, rng.integers(9, size=len(rows))).tree()
    assert {generation[fork.row] for fork in forks if fork.lane >= 0} == {499}
    assert lineages.MOST_TIPS < len(forks) < 3 * lineages.MOST_TIPS


def test_species_are_counted_from_birth_until_death():
    names, counts = head_counts(np.array([7, 7, 3]), np.array([0, 1, 2]), np.array([2, 4, 3]), np.arange(5))
    assert (names.tolist(), counts.tolist()) == ([3, 7], [[0, 0, 1, 0, 0], [1, 2, 1, 1, 0], [0] * 5])


def test_a_camera_is_one_node_with_root_mean_square_links():
    sets = ["kinds.ant.brain.hidden=[50]", "kinds.ant.brain.biases=false"]
    kind = load("ants", sets=sets).scene().kinds["ant"]
    genome = Heredity(kind).random(np.random.default_rng(0))
    genome["weights.0"][:] = 0
    genome["weights.0"][:675] = -4  # a quarter of the 2,700 inputs
    genome["weights.1"][:] = np.arange(1, 51)[:, None]
    labels, links = summarised(kind, describe(kind, genome))
    pooled = {(labels[source], labels[target], weight) for source, target, weight, many in links if many}
    assert pooled == {("eyes.front (2,700 inputs)", f"hidden.{index}", 2) for index in range(10, 50)}
