"""In how many solutions each part occurs."""

from collections.abc import Iterator, Mapping
from typing import Any

from . import _native
from ._placement import Solvable


class Frequencies(Mapping[Any, int]):
    """For each part of a problem, the number of solutions that have it.

    A key is a square, a vertex, a tile as `(name, squares)`, a Sudoku's `(row, column, value)`, or the position of an
    option. Where there are several kinds of piece it is `(square, kind)` or `(vertex, kind)`. A tiling or a Sudoku has
    no key for what is in no solution. `print` shows the command's text, and a notebook its heat map.
    """

    def __init__(self, problem: Solvable[Any], total: int, tallies: _native.Tallies) -> None:
        self.total = total
        """The number of solutions."""
        self._counts = {
            problem._part(part) if kind is None else (problem._part(part), kind): count
            for part, kind, count in tallies.parts()
        }
        self._tallies = tallies

    @property
    def forced(self) -> list[Any]:
        """The parts that every solution has. If there is no solution, there are none."""
        return [part for part, count in self.items() if count == self.total > 0]

    def __getitem__(self, part: object) -> int:
        return self._counts[part]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __repr__(self) -> str:
        return f"<Frequencies of {len(self)} parts>"

    def __str__(self) -> str:
        return "\n".join(self._tallies.lines())

    def _repr_svg_(self) -> str | None:
        return self._tallies.picture()
