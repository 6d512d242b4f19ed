"""Graphs as NetworkX writes them, further puzzles, frequencies and obstacles."""

import random
from collections import Counter

import networkx
import pytest
from scipy.io import mmwrite

from boardcover import (
    Cover,
    Graph,
    Problem,
    Sudoku,
    Tiling,
    count,
    frequencies,
    maximum,
    obstacle,
    solutions,
)

BLANK = [[0] * 4] * 4


def largest_sets(graph):
    cliques = list(networkx.find_cliques(networkx.complement(graph)))
    most = max(map(len, cliques))
    return {frozenset(clique) for clique in cliques if len(clique) == most}


@pytest.mark.parametrize("seed", range(12))
def test_files_that_networkx_writes(seed, tmp_path):
    graph = networkx.connected_watts_strogatz_graph(
        random.Random(seed).randint(6, 16), 4, 0.5, seed=seed
    )
    wanted = largest_sets(graph)

    networkx.write_edgelist(graph, tmp_path / "g.edgelist")
    assert set(map(frozenset, solutions(Graph(tmp_path / "g.edgelist")))) == wanted

    networkx.write_graph6(graph, tmp_path / "g.g6")
    mmwrite(tmp_path / "g.mtx", networkx.to_scipy_sparse_array(graph))
    for name in ["g.g6", "g.mtx"]:
        found = solutions(Graph(tmp_path / name))
        assert {frozenset(vertex - 1 for vertex in vertices) for vertices in found} == wanted


def test_weights_are_refused(tmp_path):
    networkx.write_edgelist(networkx.karate_club_graph(), tmp_path / "club")
    with pytest.raises(ValueError, match="weights"):
        Graph(tmp_path / "club")


def test_a_message_names_the_keyword_that_settles_the_form():
    with pytest.raises(ValueError, match="graph_format"):
        Graph("3 3\n2 3\n1 3\n1 2\n")
    assert count(Graph("3 3\n2 3\n1 3\n1 2\n", graph_format="metis")) == 3


def test_the_keywords_of_puzzles():
    assert count(Tiling("pentominoes", (3, 5), copies=(0, 1))) == 28
    assert count(Tiling("pentominoes", (4, 5), copies="any", copies_of={"X": 1})) == 8
    assert len(maximum(Tiling("dominoes", 3, packing=True))) == 4
    assert count(Tiling("dominoes", (2, 3), given=["a..", "a.."])) == 2
    assert count(Sudoku(BLANK, diagonals=True)) == 48
    # With the rows for its boxes, a Sudoku is a Latin square.
    assert count(Sudoku(BLANK, regions=[[row] * 4 for row in range(4)])) == 576


@pytest.mark.parametrize(
    "problem",
    [
        Problem("knights", (3, 4), pieces="any"),
        Tiling("trominoes", (3, 4)),
        Graph([("a", "b"), ("b", ("c", 1))], pieces="any"),
        Cover([["a"], ["a", "b"], ["b"], ["b"]]),
    ],
)
@pytest.mark.parametrize("verify", [False, True])
def test_frequencies_have_the_parts_of_solutions_for_keys(problem, verify):
    listed = list(solutions(problem))
    found = frequencies(problem, verify=verify)
    assert found.total == len(listed)
    assert +Counter(found) == Counter(part for solution in listed for part in solution)


def test_frequencies_of_kinds_and_of_values():
    assert frequencies(Problem("kings", (1, 3), pieces=1, with_={"king": 1}))[(0, 2), 1] == 1
    found = frequencies(Sudoku([[3, 0, 0, 0], *BLANK[1:]]))
    assert (found.total, found.forced, found[0, 1, 1]) == (72, [(0, 0, 3)], 24)
    assert found._repr_svg_().rstrip().endswith("</svg>")
    assert frequencies(Graph([(1, 2)]))._repr_svg_() is None


@pytest.mark.parametrize("engine", ["auto", "dlx", "sat"])
@pytest.mark.parametrize("length", [0, 1, 2, 3, 8, 17])
def test_a_listing_that_goes_on_after_its_opening_has_each_solution_once(length, engine):
    problem = Problem("kings", (1, length), pieces="any") if length else Problem("queens", 3)
    listed = list(solutions(problem, engine=engine))
    assert len(listed) == len(set(listed)) == count(problem)
    assert listed == list(solutions(problem, engine=engine, time_limit=100))


def test_an_obstacle_is_told_where_one_is_known():
    assert "clash" in obstacle(Sudoku([[1, 1, 0, 0], *BLANK[1:]]))
    assert "area" in obstacle(Tiling("dominoes", 3))
    assert "row plus column" in obstacle(Tiling("dominoes", board="*...\n....\n....\n...*"))
    assert obstacle(Tiling("dominoes", 4)) is None
    assert obstacle(Problem("queens", 3)) is None
