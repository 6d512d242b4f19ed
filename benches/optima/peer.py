#!/usr/bin/env python3
"""States a placement problem as a 0/1 linear program, and gives it to CP-SAT or HiGHS.

    peer.py SOLVER SECONDS QUESTION PIECE SIDE|FILE [--topology torus] [--rule RULE]
    peer.py SOLVER SECONDS solve kings --regions FILE --quota K
    peer.py SOLVER SECONDS min|max --graph FILE

It prints one JSON line with the fields `answer`, `lower`, `upper` and `seconds` of a result.
The time is the solver's alone. It shares no code with boardcover, so the tests use it as a judge.

The model is the one that a practitioner would write. Attacks are cliques: whole lines, a king's 2x2
blocks, and pairs only for other leaps. A rider dominates through one variable for each line.
Peaceable armies have a variable for each line too, which says whose it is.
"""

import argparse
import json
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

Square = tuple[int, int]
Step = tuple[int, int]
Bounds = tuple[float | None, float | None]  # the best value found, and the proved bound

ROOK = [(0, 1), (1, 0)]
BISHOP = [(1, 1), (1, -1)]
KNIGHT = [(1, 2), (1, -2), (2, 1), (2, -1)]
# The leaps and the rides. Each step stands for its opposite too.
PIECES: dict[str, tuple[list[Step], list[Step]]] = {
    "queens": ([], ROOK + BISHOP),
    "rooks": ([], ROOK),
    "bishops": ([], BISHOP),
    "nightriders": ([], KNIGHT),
    "amazons": (KNIGHT, ROOK + BISHOP),
    "kings": (ROOK + BISHOP, []),
    "knights": (KNIGHT, []),
    "wazirs": (ROOK, []),
    "leaper:1,3": ([(1, 3), (1, -3), (3, 1), (3, -1)], []),
}


class Board:
    """A square grid of `.`, `*` for a hole and `#` for a wall, with its open squares numbered."""

    def __init__(self, rows: list[str], is_torus: bool) -> None:
        self.side = len(rows)
        self.is_torus = is_torus
        self.cells = {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}
        open_squares = [square for square, cell in self.cells.items() if cell == "."]
        self.numbers = {square: number for number, square in enumerate(open_squares)}

    def moved(self, square: Square, step: Step) -> Square:
        row = square[0] + step[0]
        column = square[1] + step[1]
        return (row % self.side, column % self.side) if self.is_torus else (row, column)

    def numbered(self, squares: list[Square]) -> list[int]:
        return sorted({self.numbers[square] for square in squares if square in self.numbers})

    def lines(self, ride: Step) -> Iterator[list[int]]:
        seen: set[Square] = set()
        for start in self.numbers:
            if start in seen:
                continue
            line = [start]
            for step in (ride, (-ride[0], -ride[1])):
                square = self.moved(start, step)
                while square != start and self.cells.get(square, "#") != "#":
                    line.append(square)
                    square = self.moved(square, step)
            seen.update(line)
            yield self.numbered(line)

    def leap_cliques(self, leaps: list[Step]) -> Iterator[list[int]]:
        block = [(0, 0), (0, 1), (1, 0), (1, 1)]
        shapes = [block] if leaps == ROOK + BISHOP else [[(0, 0), leap] for leap in leaps]
        for shape, corner in product(shapes, self.cells):
            yield self.numbered([self.moved(corner, step) for step in shape])


@dataclass
class Model:
    """The pieces come first. A row bounds a sum of variables, less some others."""

    pieces: int
    variables: int
    rows: list[tuple[list[int], Sequence[int], int, int]] = field(default_factory=list)

    def between(self, least: int, most: int, terms: list[int], less: Sequence[int] = ()) -> None:
        self.rows.append((terms, less, least, most))


def formulate(board: Board, piece: str, question: str, is_independent: bool) -> Model:
    leaps, rides = PIECES[piece]
    model = Model(len(board.numbers), len(board.numbers))
    directions = [list(board.lines(ride)) for ride in rides]
    cliques = list(board.leap_cliques(leaps))

    if question != "min" or is_independent:
        for lines in directions:
            is_full = question == "solve" and len(lines) == board.side
            for line in lines:
                model.between(int(is_full), 1, line)
        for clique in cliques:
            if len(clique) > 1:
                model.between(0, 1, clique)
    if question == "min":
        dominators = [set() if rides else {site} for site in range(model.pieces)]
        for line in (line for lines in directions for line in lines):
            # The new variable can be true only if the line holds a piece.
            model.between(0, len(line), line, less=[model.variables])
            for site in line:
                dominators[site].add(model.variables)
            model.variables += 1
        for clique in cliques:
            for site in clique:
                dominators[site].update(other for other in clique if other != site)
        for terms in dominators:
            model.between(1, len(terms), sorted(terms))
    return model


def peaceable(board: Board, piece: str) -> Model:
    leaps, rides = PIECES[piece]
    sites = len(board.numbers)
    model = Model(sites, 2 * sites)
    lines = [line for ride in rides for line in board.lines(ride)]
    for line in lines + list(board.leap_cliques(leaps)) + [[site] for site in range(sites)]:
        for site in line:
            model.between(-1, 0, [site], less=[model.variables])
            model.between(0, 1, [sites + site, model.variables])
        model.variables += 1
    model.between(0, 0, list(range(sites)), less=range(sites, 2 * sites))
    return model


def star_battle(labels: list[list[str]], quota: int) -> Model:
    board = Board(["." * len(labels)] * len(labels), is_torus=False)
    model = formulate(board, "kings", "max", is_independent=False)
    regions: dict[str, list[int]] = {}
    for (row, column), site in board.numbers.items():
        regions.setdefault(labels[row][column], []).append(site)
    for zone in [*board.lines((0, 1)), *board.lines((1, 0)), *regions.values()]:
        model.between(quota, quota, zone)
    return model


def domination(lines: list[list[str]]) -> Model:
    dominators = [{site} for site in range(int(lines[0][2]))]
    for _, first, second in lines[1:]:
        dominators[int(first) - 1].add(int(second) - 1)
        dominators[int(second) - 1].add(int(first) - 1)
    model = Model(len(dominators), len(dominators))
    for terms in dominators:
        model.between(1, len(terms), sorted(terms))
    return model


def independence(lines: list[list[str]]) -> Model:
    model = Model(int(lines[0][2]), int(lines[0][2]))
    for first, second in sorted({(int(first), int(second)) for _, first, second in lines[1:]}):
        if first != second:
            model.between(0, 1, [first - 1, second - 1])
    return model


def model_of(given: argparse.Namespace) -> Model:
    if path := given.graph or given.regions:
        lines = [line.split() for line in path.read_text().splitlines()]
        if given.regions:
            return star_battle(lines, given.quota)
        return independence(lines) if given.question == "max" else domination(lines)
    side = int(given.board) if given.board.isdigit() else 0
    rows = ["." * side] * side or Path(given.board).read_text().split()
    board = Board(rows, given.topology == "torus")
    if given.rule == "peaceable":
        return peaceable(board, given.piece)
    return formulate(board, given.piece, given.question, given.rule is not None)


def cp_sat(model: Model, sign: int, seconds: float) -> tuple[Bounds, float]:
    from ortools.sat.python import cp_model

    cp_problem = cp_model.CpModel()
    taken = [cp_problem.new_bool_var("") for _ in range(model.variables)]
    for terms, less, least, most in model.rows:
        total = cp_model.LinearExpr.sum([taken[variable] for variable in terms])
        others = cp_model.LinearExpr.sum([taken[variable] for variable in less])
        cp_problem.add_linear_constraint(total - others, least, most)
    if sign:
        cp_problem.minimize(sign * cp_model.LinearExpr.sum(taken[: model.pieces]))

    solver = cp_model.CpSolver()
    # With fewer workers it leaves out its local searches.
    solver.parameters.num_workers = 8
    solver.parameters.max_time_in_seconds = seconds
    started = time.perf_counter()
    if solver.solve(cp_problem) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return (None, None), time.perf_counter() - started
    return (solver.objective_value, solver.best_objective_bound), time.perf_counter() - started


def finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def highs(model: Model, sign: int, seconds: float) -> tuple[Bounds, float]:
    import highspy

    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    every = list(range(model.variables))
    for option, value in [("output_flag", False), ("time_limit", seconds), ("mip_rel_gap", 0.0)]:
        solver.setOptionValue(option, value)
    solver.addVars(len(every), [0] * len(every), [1] * len(every))
    solver.changeColsCost(model.pieces, every[: model.pieces], [sign] * model.pieces)
    solver.changeColsIntegrality(len(every), every, [highspy.HighsVarType.kInteger] * len(every))
    for terms, less, least, most in model.rows:
        factors = [1] * len(terms) + [-1] * len(less)
        solver.addRow(least, most, len(factors), [*terms, *less], factors)
    started = time.perf_counter()
    solver.run()
    info = solver.getInfo()
    found = finite(info.objective_function_value)
    bound = finite(info.mip_dual_bound)
    if info.primal_solution_status != highspy.kSolutionStatusFeasible:
        found = None
    return (found, bound), time.perf_counter() - started


def result_of(bounds: Bounds, sign: int) -> dict[str, str | None]:
    """The answer and its bounds, from a solver's bounds on `sign` times the number of pieces."""
    found, bound = bounds
    if sign == 0:
        return {"answer": None if found is None else "1", "lower": None, "upper": None}

    reached = None if found is None else str(abs(round(found)))
    proved = None if bound is None else str(abs(math.ceil(bound - 1e-6)))
    lower = proved if sign > 0 else reached
    upper = reached if sign > 0 else proved
    return {"answer": lower if lower == upper else None, "lower": lower, "upper": upper}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solver", choices=["cp-sat", "highs"])
    parser.add_argument("seconds", type=float)
    parser.add_argument("question", choices=["max", "min", "solve"])
    parser.add_argument("piece", choices=PIECES, nargs="?")
    parser.add_argument("board", nargs="?")
    parser.add_argument("--topology", choices=["plane", "torus"])
    parser.add_argument("--rule", choices=["independent-dominating", "peaceable"])
    parser.add_argument("--graph", type=Path)
    parser.add_argument("--regions", type=Path)
    parser.add_argument("--quota", type=int, default=1)
    given = parser.parse_args()

    # The solvers minimise, so a maximum has a negative objective.
    sign = {"max": -1, "min": 1, "solve": 0}[given.question]
    solve = cp_sat if given.solver == "cp-sat" else highs
    bounds, seconds = solve(model_of(given), sign, given.seconds)
    print(json.dumps({**result_of(bounds, sign), "seconds": seconds}))


if __name__ == "__main__":
    main()
