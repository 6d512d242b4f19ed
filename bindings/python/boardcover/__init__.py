"""Count, solve and verify placement problems, tilings, Sudokus and exact covers.

>>> count(Problem("queens", 8))
92

The keywords, the defaults and the limits are those of the `boardcover` command.
"""

from ._cnf import Cnf
from ._frequencies import Frequencies
from ._keywords import Options
from ._placement import Placement, Solvable
from ._problems import Cover, Graph, Problem, Sudoku, Tiling
from ._questions import (
    certify,
    check,
    cnf,
    compare,
    count,
    frequencies,
    maximum,
    minimum,
    obstacle,
    solutions,
    solve,
    verify,
)
from ._replies import CheckFailed, Stopped
from ._sequences import Family, Formula, formula, terms

__all__ = [
    "CheckFailed",
    "Cnf",
    "Cover",
    "Family",
    "Formula",
    "Frequencies",
    "Graph",
    "Options",
    "Placement",
    "Problem",
    "Solvable",
    "Stopped",
    "Sudoku",
    "Tiling",
    "certify",
    "check",
    "cnf",
    "compare",
    "count",
    "formula",
    "frequencies",
    "maximum",
    "minimum",
    "obstacle",
    "solutions",
    "solve",
    "terms",
    "verify",
]
