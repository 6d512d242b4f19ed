"""Count, solve and verify placement problems, tilings, Sudokus and exact covers.

>>> count(Problem("queens", 8))
92

Each function runs the `boardcover` command inside this process, and so has its defaults and its messages.
"""

from ._command import CheckFailed, Options, Stopped
from ._placement import Placement, Solvable
from ._problems import Cover, Graph, Problem, Sudoku, Tiling
from ._questions import (
    Cnf,
    certify,
    cnf,
    compare,
    count,
    maximum,
    minimum,
    solutions,
    solve,
    verify,
)

__all__ = [
    "CheckFailed",
    "Cnf",
    "Cover",
    "Graph",
    "Options",
    "Placement",
    "Problem",
    "Solvable",
    "Stopped",
    "Sudoku",
    "Tiling",
    "certify",
    "cnf",
    "compare",
    "count",
    "maximum",
    "minimum",
    "solutions",
    "solve",
    "verify",
]
