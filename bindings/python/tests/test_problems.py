"""Python's values reach the library unchanged, and its solutions come back so."""

import doctest
import itertools
import pickle
import random
import re
from collections import Counter

import networkx
import numpy
import pandas
import pytest

import boardcover
from boardcover import (
    Cover,
    Graph,
    Problem,
    Sudoku,
    Tiling,
    count,
    maximum,
    minimum,
    solutions,
    solve,
)

ROWS = [[1, 1, 0], [0, 1, 1]]


def subsets(things):
    return itertools.chain.from_iterable(
        itertools.combinations(things, size) for size in range(len(things) + 1)
    )


@pytest.mark.parametrize(
    "board",
    [
        ROWS,
        numpy.array(ROWS),
        numpy.array(ROWS, dtype=bool),
        numpy.array(ROWS, dtype=float),
        list(numpy.array(ROWS, dtype=bool)),
        pandas.DataFrame(ROWS),
        ["..*", "*.."],
        "..*\r\n*..\r\n",
        "1,1,0\n0,1,1".encode("utf-16"),
    ],
)
def test_a_board_has_many_forms(board):
    found = set(map(tuple, solutions(Problem("rooks", board=board, pieces=1))))
    assert found == {((0, 0),), ((0, 1),), ((1, 1),), ((1, 2),)}


def test_a_skipped_line_is_not_passed_over_in_silence():
    with pytest.warns(UserWarning, match="skipped line 1"):
        assert count(Problem("rooks", board="My small board\n1,1\n1,1", pieces=1)) == 4


@pytest.mark.parametrize(
    "ask, message",
    [
        (lambda: count(Graph([(1, 1), (1, 2)])), "from a vertex to itself"),
        (lambda: count(Problem("queens", 4), engine="dlx", amo="product"), "`amo` has no effect"),
        (lambda: count(Problem("queens", 4), engine="dlx", sat_solver="x"), "`sat_solver` has no"),
        (lambda: count(Cover("My matrix of two\n1,0\n0,1")), "as a title"),
    ],
)
def test_whatever_is_not_used_is_warned_of(ask, message):
    with pytest.warns(UserWarning, match=message):
        ask()


def test_a_warning_comes_once_and_names_the_users_line():
    with pytest.warns(UserWarning) as warned:
        problem = Problem("rooks", board="My small board\n1,1\n1,1")
        assert [count(problem), len(minimum(problem))] == [2, 2]
    assert [warning.filename for warning in warned] == [__file__]


def test_a_message_spells_keywords_but_leaves_the_users_text(tmp_path):
    path = tmp_path / "--legend"
    path.write_text("0 0\n0 0")
    with pytest.raises(ValueError, match=r"--legend: line 1.*with legend='0=open'"):
        Problem("queens", board=path)


def test_what_settles_a_doubt_is_taken():
    assert count(Tiling("dominoes", board=numpy.zeros((2, 3)), legend="0=open")) == 3
    assert count(Cover([{0}, {1}, {0, 1}])) == 2
    assert count(Cover([[0], [1], [0, 1]])) == 2
    assert count(Problem("queens", 8, unique=numpy.True_)) == 12
    assert len(maximum(Problem("queens", 4, piece_attackers=3, blocking=False))) == 6
    assert len(maximum(Problem("queens", 4, piece_attackers=3, blocking=True))) == 8
    assert count(Graph(networkx.path_graph(3).edges)) == 1


def test_a_path_is_read_once(tmp_path):
    path = tmp_path / "a board.txt"
    path.write_text("..\n.*")
    problem = Problem("rooks", board=path)
    path.unlink()
    assert count(pickle.loads(pickle.dumps(problem))) == 1


def test_solutions_and_formulas_can_be_pickled():
    problem = Tiling({"D": "##"}, (2, 3), copies="any")
    found, formula = pickle.loads(pickle.dumps((solve(problem), boardcover.cnf(problem))))
    assert str(found) == str(solve(problem))
    assert str(formula) == str(boardcover.cnf(problem))


@pytest.mark.parametrize("rows, columns", list(itertools.product(range(1, 4), repeat=2)))
def test_no_first_row_is_taken_for_a_size(rows, columns):
    for cells in itertools.product([0, 1], repeat=min(rows * columns, 4)):
        board = numpy.resize(cells, (rows, columns))
        assert count(Problem("kings", board=board, pieces=1, legend="0=hole")) == board.sum()


def test_the_keywords_are_the_commands_options():
    assert count(Problem("queens", 7, topology="torus", unique=True, shifts=True)) == 1
    assert count(Problem("queens", 5, invariant="quarter-turn")) == 2
    assert count(Problem("kings", 4, quota=1)) == 2
    assert count(Problem("rooks", regions=[[(0, 0), "a b"], ["a b", (0, 0)]])) == 0
    assert count(Problem("rooks", board=[[0, 2, 0]], legend="0=open,2=wall", pieces=2)) == 1
    assert (
        count(Problem("rooks", (1, 3), pieces="any", piece_attackers=(0, 1), empty_attackers="1.."))
        == 6
    )
    assert (
        count(
            Tiling(
                "squares", 5, piece_file='[squares]\ntiles = { A = "##/##", B = "#" }', copies="any"
            )
        )
        == 314
    )
    assert sorted(maximum(Problem("queens", 4, rule="peaceable")).kinds) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    "shape",
    [
        "###/#..",
        "###\n#",
        ["###", "#.."],
        [[1, 1, 1], [1, 0, 0]],
        numpy.array([[1, 1, 1], [1, 0, 0]], dtype=bool),
        {(-1, 5), (-1, 6), (-1, 7), (0, 5)},
        [(0, 0), (0, 1), (0, 2), (1, 0)],
        numpy.argwhere([[1, 1, 1], [1, 0, 0]]),
    ],
)
def test_a_tile_has_many_forms(shape):
    [[(name, squares)]] = solutions(Tiling({"L": shape}, board=["...", ".**"], turns="fixed"))
    assert (name, squares) == ("L", ((0, 0), (0, 1), (0, 2), (1, 0)))
    assert count(Tiling({"L": shape}, board=["...", "**."], turns="one-sided")) == 0
    assert count(Tiling({"L": shape}, board=["...", "**."])) == 1


def test_tiles_from_a_dict_are_those_of_a_piece_file():
    file = '[own]\ntiles = { T = "###/.#.", L = "###/#..", dot = "#" }'
    from_dict = Tiling({"dot": "#", "T": "###/.#.", "L": "###/#.."}, 3)
    assert list(solutions(from_dict)) == list(solutions(Tiling("own", 3, piece_file=file))) != []


def test_covers_agree_with_brute_force():
    rng = random.Random(1)
    names = [1, "1", (1, "a b"), (1, "a_b"), "|", "x:y", "", None, frozenset(), "```"]
    answers = set()
    for _ in range(150):
        items = rng.sample(names, 5)
        secondary = items[: rng.randrange(6)]
        times = {
            item: rng.choice([1, 2, (0, 2)])
            for item in items[len(secondary) :]
            if rng.random() < 0.5
        }
        options = [
            {
                item: rng.choice([None, 0, "0"]) if item in secondary else None
                for item in rng.sample(items, size)
            }
            for size in rng.choices(range(4), k=6)
        ]
        primary = {
            item for option in options for item in option if item not in secondary
        } | times.keys()
        usable = [at for at, option in enumerate(options) if primary & option.keys()]

        def is_solution(chosen, options=options, times=times, primary=primary, secondary=secondary):
            uses = Counter(item for at in chosen for item in options[at])
            allowed = {
                item: {1: [1], 2: [2], (0, 2): [0, 1, 2]}[times.get(item, 1)] for item in primary
            }
            colours = [
                [options[at][item] for at in chosen if item in options[at]] for item in secondary
            ]
            agree = all(
                len(all_) < 2 or (len(set(all_)) == 1 and None not in all_) for all_ in colours
            )
            return agree and all(uses[item] in allowed[item] for item in primary)

        expected = sorted(filter(is_solution, subsets(usable)))
        assert (
            sorted(map(tuple, solutions(Cover(options, secondary=secondary, times=times))))
            == expected
        )
        answers.add(len(expected))
    assert len(answers) > 4


@pytest.mark.parametrize("form", [list, numpy.array, pandas.DataFrame])
def test_a_cover_may_be_a_matrix(form):
    rows = form([[1, 0], [0, 0], [0, 1], [1, 1]])
    assert sorted(map(tuple, solutions(Cover(rows, cover_format="matrix")))) == [(0, 2), (3,)]


def test_an_item_may_have_no_upper_bound():
    counts = [count(Cover([["a"]] * 3, times={"a": (least, None)})) for least in range(5)]
    assert counts == [8, 7, 4, 1, 0]


def test_a_graph_comes_from_networkx():
    grid = networkx.grid_2d_graph(4, 4)
    grid.add_node("alone")
    assert len(maximum(Graph(grid.edges, grid.nodes))) == 9


def test_graphs_agree_with_brute_force():
    rng = random.Random(2)
    vertices = [(0, 1), "a", 0, 5, None]
    for _ in range(40):
        edges = [rng.sample(vertices, 2) for _ in range(rng.randrange(7))]
        expected = {
            frozenset(chosen)
            for chosen in subsets(vertices)
            if not any(set(edge) <= set(chosen) for edge in edges)
        }
        assert set(map(frozenset, solutions(Graph(edges, vertices, pieces="any")))) == expected
    assert list(minimum(Graph("p ds 3 2\n1 2\n2 3"))) == [2]


def test_tiles_and_values_are_numbered_as_python_does():
    assert list(solve(Tiling("dominoes", board=[[0, 1], [0, 1]]))) == [("D", ((0, 1), (1, 1)))]
    grid = numpy.array(
        [
            [(4 * (row % 4) + row // 4 + column) % 16 + 1 for column in range(16)]
            for row in range(16)
        ]
    )
    puzzle = numpy.where(numpy.eye(16), 0, grid)
    assert numpy.array_equal(solve(Sudoku(puzzle)), grid)


def test_empty_problems_have_the_empty_solution():
    for problem in [Problem("queens", 0), Problem("queens", board=[]), Cover([]), Graph([])]:
        assert [len(found) for found in solutions(problem) if found] == [0]


@pytest.mark.parametrize(
    "pose, message",
    [
        (lambda: Problem("qeens", 8), "unknown piece `qeens`"),
        (lambda: Problem("--help", 8), "--help"),
        (lambda: Problem("queens", -1), "-1"),
        (lambda: Problem("queens", 8.5), "8.5"),
        (lambda: Problem("queens", "-"), "only on a command line"),
        (lambda: Problem("queens", "4..6"), "one size"),
        (lambda: Problem("queens", 2, board=[[1]]), "not both"),
        (lambda: Problem("queens", 8, shifts=True), "`shifts` adds to the symmetries of `unique`"),
        (lambda: Tiling({"L": [[1, 0], [1, 1]]}, 2), "could be rows of 0s and 1s, or squares"),
        (lambda: Tiling({"L": [[1, 2, 1]]}, 2), "is no shape"),
        (lambda: Tiling({"far": {(0, 0), (0, 10**9)}}, 2), "limit"),
        (lambda: Tiling({"apart": "#.#"}, 2), "tile `apart`: the squares of a tile must be joined"),
        (lambda: Tiling({"none": set()}, 2), "tile `none`"),
        (lambda: Tiling({1: "#"}, 2), "a string"),
        (lambda: Tiling({}, 2), "no tile"),
        (lambda: Tiling(["##"], 2), "a dict"),
        (lambda: Tiling("dominoes", 2, turns="fixed"), "their own turns"),
        (lambda: Tiling({"D": "##"}, 2, turns="round"), "one-sided"),
        (lambda: Problem("queens", 10**8), "limit"),
        (lambda: Problem("queens"), "give `size` or `board`"),
        (lambda: Problem("queens", 8, rule="nice"), "nonattacking"),
        (lambda: Problem("queens", board=[[1, 1], [1]]), "row 1 has the length 1"),
        (lambda: Problem("queens", board=[[]]), "row 0 has the length 0"),
        (lambda: Problem("queens", board=[{0: 1, 1: 1}]), "row 0 is a dict"),
        (lambda: Problem("queens", board=__file__), "give Path("),
        (lambda: Problem("queens", board=[[1, 7], [1, 1]]), "7"),
        (lambda: Problem("queens", board=[[1, 0.5]]), "0.5"),
        (lambda: Problem("queens", board=[[1, float("nan")]]), "row 0: nan"),
        (lambda: Problem("queens", board=[[1, 1], ["", "1 1"]]), "row 1: ''"),
        (lambda: Problem("queens", board=[1, 1]), "row 0 is 1; give a list"),
        (lambda: Problem("queens", board=numpy.zeros((4, 4))), "legend='0=open'"),
        (lambda: Tiling("dominoes", board=numpy.zeros((2, 2), dtype=bool)), "'0=open'"),
        (lambda: Tiling("dominoes", board=["##", "##"]), "'#=open'"),
        (lambda: Problem("queens", board=[[1, ","], [1, ","]]), "','"),
        (lambda: Problem("queens", board={"..", ".*"}), "no order"),
        (lambda: Problem("kings", regions=numpy.array([[1, 1], [numpy.nan] * 2])), "missing value"),
        (lambda: Problem("kings", regions=[[1, 1], [None, None]]), "missing value"),
        (lambda: Problem("kings", regions=[[1, 1], [pandas.NA] * 2]), "missing value"),
        (lambda: Problem("queens", 8, unique="no"), "True or False"),
        (lambda: Tiling("dominoes", 4, shifts="False"), "True or False"),
        (lambda: Problem("queens", 8, pieces=False), "takes a value"),
        (lambda: Problem("queens", 8, pieces="min"), "dominating"),
        (lambda: Problem("queens", 4, piece_attackers=3), "blocking=False"),
        (lambda: Problem("queens", 4, piece_attackers=3), "blocking=True"),
        (lambda: Problem("queens", (4, 5), shape="dark"), "is cut from a square"),
        (lambda: Tiling("pentominoes", 5, pieces=5), "all 12"),
        (lambda: Graph(networkx.DiGraph([(1, 2)]).edges), "direction"),
        (lambda: Graph(networkx.DiGraph([(1, 2)]).in_edges([2])), "direction"),
        (lambda: Graph(networkx.empty_graph(3).edges), "G.nodes"),
        (lambda: Graph(numpy.array([[1, numpy.nan]])), "missing value"),
        (lambda: Cover(numpy.eye(2)), "cover_format='matrix'"),
        (lambda: Cover([[True, False], [False, True]]), "cover_format='matrix'"),
        (lambda: Cover(pandas.DataFrame([[2, 3], [4, None]])), "missing value"),
        (lambda: Cover("no/such/queens.dlx"), "give Path("),
        (lambda: Problem("dominoes", 4), "use Tiling"),
        (lambda: Tiling("queens", 4), "use Problem"),
        (lambda: Sudoku([[1, 2], [2, 1]]), "a row of this Sudoku has 4, 6"),
        (lambda: Sudoku([[-1] * 4] * 4), "negative"),
        (lambda: Graph([(1, 2, 3)]), "pair"),
        (lambda: Graph(networkx.grid_2d_graph(2, 2)), "G.edges"),
        (lambda: Graph(networkx.grid_2d_graph(2, 2).adj), "is a dict"),
        (lambda: Graph(["ab"]), "edge 0 is 'ab'"),
        (lambda: Graph([], "hub"), "`vertices` is 'hub'"),
        (lambda: Cover([["apple", "apple"]]), "option 0 repeats 'apple'"),
        (lambda: Cover({"A": [1, 2]}), "is a dict"),
        (lambda: Cover(["a b"]), "option 0 is 'a b'"),
        (lambda: Cover([["a", "van"]], secondary="van"), "`secondary` is 'van'"),
        (lambda: Cover(numpy.eye(3)), "cover_format='matrix'"),
        (lambda: Cover([[1]], cover_format="knuth"), "no form of a list"),
        (lambda: Cover([[2, 0], [0, 1]], cover_format="matrix"), "2"),
        (lambda: Cover([[1]], cover_format="matrix", secondary=[0]), "its own items"),
        (lambda: Cover([{"apple": "red"}]), "apple"),
        (lambda: Cover([["a"]], secondary=["a"], times={"a": 2}), "secondary"),
    ],
)
def test_bad_input_is_refused_at_once(pose, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        pose()


def test_a_placement_draws_itself():
    for problem in [Problem("queens", 4), Tiling("dominoes", 2), Sudoku("." * 16)]:
        assert solve(problem)._repr_svg_().startswith("<svg")
    mixed = solve(Problem("queens", 4, pieces=1, with_={"knights": 1}))
    assert Counter(str(mixed)) == {".": 14, "N": 1, "Q": 1, "\n": 3}
    for problem in [Problem("queens", 1000), Cover([["a"]]), Graph([(1, 2)])]:
        assert solve(problem)._repr_svg_() is None


def test_the_docstrings_are_right():
    modules = (boardcover, boardcover._problems, boardcover._questions)
    results = [doctest.testmod(module) for module in modules]
    assert all(result.attempted and not result.failed for result in results)
