"""What all problems have in common, and their solutions."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar, overload

from ._command import Call, Record, flags, text
from ._files import File

Part = TypeVar("Part", covariant=True)

NOT_FOR_AN_OPTIMUM = ("pieces", "unique", "shifts")
"""An optimum finds its own number of pieces, and is the same up to symmetry."""


class Solvable(ABC, Generic[Part]):
    """A `Problem`, `Graph`, `Tiling`, `Sudoku` or `Cover`, whose solutions are made of such parts.

    It keeps a copy of what it is given, and raises `ValueError` at once if that is no problem.
    """

    def __init__(
        self,
        names: list[str],
        options: Mapping[str, object],
        files: Mapping[str, File | None],
    ) -> None:
        given = {option: file for option, file in files.items() if file}
        self._names = names
        self._options = {**options, **{option: name for option, (name, _) in given.items()}}
        self._files = dict(given.values())
        survey = json.loads(text(self._call("survey")))
        self._subject: str = survey["subject"]
        self._record: Record = survey["problem"]

    def _call(self, command: str, *words: str, goal: str | None = None) -> Call:
        """A command line about this problem. The `goal` is `max` or `min`, if it asks for an optimum."""
        own = self._options if goal is None else self._options_for(goal)
        return Call([command, *flags(own), *words, "--", *self._names], self._files)

    def _options_for(self, goal: str) -> dict[str, object]:
        """Refuses the keywords that an optimum cannot honour."""
        pieces = self._options.get("pieces")
        if pieces is not None and str(pieces).strip().lower() not in ("any", goal):
            raise ValueError(
                f"{goal} finds the number of pieces itself, so it cannot keep pieces={pieces!r}; "
                "leave that out, or call `solve`"
            )
        if self._options.get("invariant") is not None:
            raise ValueError(
                f"{goal} is taken over all solutions, so it cannot keep `invariant`; leave that out, "
                "or see which sizes have an invariant solution with count(problem, by_size=True)"
            )
        return {
            name: value for name, value in self._options.items() if name not in NOT_FOR_AN_OPTIMUM
        }

    @abstractmethod
    def _parts(self, record: Record) -> list[Part]:
        """A solution's record as Python's values."""

    def __str__(self) -> str:
        return self._subject

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"


class Placement(Sequence[Part]):
    """A solution: a sequence of squares, vertices, tiles, rows or options, as its problem says.

    If it has a board, `print` draws it as text, and a notebook as a picture. It is true even when it is empty, so
    `if solve(problem):` asks whether there is a solution.
    """

    def __init__(self, problem: Solvable[Part], record: Record) -> None:
        self._problem, self._record = problem, record
        self._all = tuple(problem._parts(record))

    @property
    def kinds(self) -> tuple[int, ...]:
        """The kind of each piece: 0 for the first or for white, and then in the order of `with_`."""
        return tuple(self._record.get("kinds") or [0] * len(self))

    def __len__(self) -> int:
        return len(self._all)

    @overload
    def __getitem__(self, at: int) -> Part: ...
    @overload
    def __getitem__(self, at: slice) -> tuple[Part, ...]: ...
    def __getitem__(self, at: int | slice) -> Part | tuple[Part, ...]:
        return self._all[at]

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Placement) and (self._all, self.kinds) == (other._all, other.kinds)

    def __hash__(self) -> int:
        return hash(self._all)

    def __repr__(self) -> str:
        return f"Placement({list(self._all)!r})"

    def __str__(self) -> str:
        return self._drawn("text") or repr(self)

    def _repr_svg_(self) -> str | None:
        return self._drawn("svg")

    def _drawn(self, form: str) -> str | None:
        """Graphs and covers have no picture, nor has a board that is past the command's limit for one."""
        if self._record["type"] in ("vertices", "solution"):
            return None
        words, files = self._problem._call("draw", f"--format={form}", "--placement=the placement")
        try:
            return text(
                Call(words, {**files, "the placement": json.dumps(self._record).encode()})
            ).rstrip()
        except ValueError:
            return None
