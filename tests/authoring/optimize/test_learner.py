import numpy as np
import pytest

from blendsmith.agents.errors import InputError
from blendsmith.authoring.optimize import Settings
from blendsmith.authoring.optimize.bitsets import overlaps, pack
from blendsmith.authoring.optimize.clauses import features
from blendsmith.authoring.optimize.learner import MIN_PRECISION, learn


@pytest.fixture
def facts():
    rng = np.random.default_rng(0)
    truths = {name: rng.random(1_000) < 0.5 for name in "abcdefgh"}
    return truths | {"size": rng.integers(6, size=1_000), "mass": rng.random(1_000)}


def learned(facts, good, **settings):
    return learn(facts, good, Settings(**settings), np.random.default_rng(0))


@pytest.mark.parametrize("examples", [1, 64, 65, 300])
def test_overlaps_count_what_a_matrix_product_does(examples):
    these, those = np.random.default_rng(0).random((2, 5, examples)) < 0.7
    assert (overlaps(pack(these), pack(those)) == these.astype(int) @ those.T).all()


def test_a_planted_theory_is_recovered(facts):
    good = (facts["a"] & ~facts["b"] & (facts["size"] <= 2)) | (facts["c"] & facts["d"] & (facts["size"] == 5))
    clauses = learned(facts, good)
    assert list(map(str, clauses)) == ["good :- a, not b, size =< 2.", "good :- c, d, size = 5."]
    assert (features(clauses, facts).any(1) == good).all()


def test_a_number_with_many_values_is_bounded_at_a_quantile(facts):
    [clause] = learned(facts, facts["mass"] > np.sort(facts["mass"])[750])
    assert (str(clause).startswith("good :- mass > 0.7"), clause.good, clause.bad) == (True, 249, 0)


def test_clauses_keep_to_their_limits_on_noisy_labels(facts):
    good = (facts["a"] & facts["b"] & facts["c"]) ^ (np.random.default_rng(1).random(1_000) < 0.15)
    clauses = learned(facts, good, clause_length=3, clauses=2)
    assert 1 <= len(clauses) <= 2
    for clause in clauses:
        covered = clause.covers(facts)
        assert len(clause.body) <= 3
        assert good[covered].mean() >= MIN_PRECISION
        assert (clause.good, clause.bad) == (good[covered].sum(), (~good[covered]).sum())


def test_the_search_stops_at_its_number_of_nodes(facts):
    assert learned(facts, facts["a"] & facts["b"] & facts["c"], search_nodes=25) == []


def test_nothing_is_learned_without_a_contrast(facts):
    assert learned(facts, np.ones(1_000, bool)) == []
    assert learned({}, facts["a"]) == []
    assert learned({"always": np.ones(1_000, bool), "one": np.ones(1_000)}, facts["a"]) == []


def test_a_predicate_of_the_wrong_shape_is_named(facts):
    with pytest.raises(InputError, match="predicate short"):
        learned({"short": np.ones(3)}, facts["a"])
