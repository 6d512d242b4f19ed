"""Families, their terms and their formulas."""

import math
import pickle

import pytest

from boardcover import Family, Graph, Problem, Stopped, Tiling, count, formula, terms


def test_a_family_has_the_terms_of_its_boards():
    assert terms(Family("queens", range(4, 7))) == {4: 2, 5: 10, 6: 4}
    assert terms(Family("dominoes", (3, range(2, 7, 2)), offset=1)) == {1: 3, 2: 11, 3: 41}
    assert terms(Family("rooks", "1..2x2..2"), ask="max") == {(1, 2): 1, (2, 2): 2}
    assert terms(Family("rooks", "1..2x1..2", pieces=1, antidiagonals=True)) == {1: 1, 2: 2, 3: 2}
    assert terms(Family("kings", "1..2", rule="total-dominating"), ask="min") == {1: None, 2: 2}
    assert terms(Family({"dot": "#"}, "1..2", copies="any", shape="aztec")) == {1: 1, 2: 1}
    assert count(Tiling("dominoes", 3, shape="aztec")) == 64


def test_a_family_can_be_pickled():
    family = pickle.loads(
        pickle.dumps(Family("kings", "2..3", shifts=True, unique=True, topology="torus", pieces=1))
    )
    assert terms(family) == {2: 1, 3: 1}


def test_a_stop_keeps_the_terms_so_far():
    with pytest.raises(Stopped) as stopped:
        terms(Family("queens", "4,5,25"), time_limit=1)
    assert stopped.value.terms == {4: 2, 5: 10}


def test_only_a_family_is_proved():
    proved = formula(Family("dominoes", "2x0.."))
    assert (proved.signature, proved.numerator, proved.denominator) == ((1, 1), (1,), (1, -1, -1))
    assert (proved.proved, proved.predicted, proved.growth) == (True, None, 1.618033988)
    assert str(proved).endswith("status: proved")

    listed = formula([count(Tiling("dominoes", (2, n))) for n in range(20)])
    called = formula(lambda n: Tiling("dominoes", (2, n)))
    assert (listed.signature, listed.proved, listed.predicted) == ((1, 1), False, 16)
    assert (called.signature, called.proved, called.predicted) == ((1, 1), False, 10)


def test_a_function_may_be_asked_for_an_optimum():
    def path(n):
        return Graph([(at, at + 1) for at in range(n - 1)], range(n))

    found = formula(path, ask="max", offset=1)
    assert (found.closed_forms, found.closed_forms_from) == (("n/2", "(n + 1)/2"), 1)
    armies = formula(lambda n: Problem("wazirs", (1, n), rule="peaceable"), ask="max", offset=1)
    assert armies.closed_forms == ("(n - 2)/2", "(n - 1)/2")


def test_terms_with_no_formula_are_stopped():
    for sequence in ([1, 1, 2, 3, 5, 8], [math.factorial(n) for n in range(60)], []):
        with pytest.raises(Stopped):
            formula(sequence)
    with pytest.raises(Stopped):
        formula(lambda n: Problem("queens", n, pieces=40), time_limit=0.5)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: terms(Family("queens", "4..")), "only for a formula"),
        (lambda: terms(Family("queens", 8)), "several boards"),
        (lambda: Family("queens", range(5, 1, -1)), "backwards"),
        (lambda: Family("queens", "1..3", engine="dlx"), "no value of a problem"),
        (lambda: formula(Family("dominoes", "3x0..:2")), "offset=0"),
        (lambda: formula(Family("kings", "0.."), offset=1), "to `Family`"),
        (lambda: formula([1, -1, 1]), "from 0"),
        (lambda: formula([1.0, 2.0]), "whole numbers"),
        (lambda: formula({1: 1, 2: 2}), "list"),
        (lambda: formula([1, 2], engine="dlx"), "nothing is searched"),
        (lambda: formula([0] * 1500 + [1]), "for its order"),
    ],
)
def test_what_has_no_meaning_is_refused(call, reason):
    with pytest.raises(ValueError, match=reason):
        call()
