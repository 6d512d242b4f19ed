"""What all problems have in common, and their solutions."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar, overload

from . import _native
from ._files import File
from ._keywords import Settings, settings
from ._replies import tell

Part = TypeVar("Part", covariant=True)


DrawnTiles = tuple[list[tuple[str, str]], str | None]
"""The name and the drawing of each tile, and how the tiles may turn."""


def native_spec(
    keywords: Mapping[str, object], files: Mapping[str, File | None], tiles: DrawnTiles | None
) -> tuple[Settings, list[tuple[str, File]], DrawnTiles | None]:
    """What the library builds a problem from."""
    given = [(name.replace("_", "-"), file) for name, file in files.items() if file]
    return settings(keywords), given, tiles


class Solvable(ABC, Generic[Part]):
    """A `Problem`, `Graph`, `Tiling`, `Sudoku` or `Cover`, whose solutions are made of such parts.

    It keeps a copy of what it is given, and raises `ValueError` at once if that is no problem.
    """

    _has_picture: ClassVar[bool] = True

    def __init__(
        self,
        keywords: Mapping[str, object],
        files: Mapping[str, File | None],
        tiles: DrawnTiles | None = None,
    ) -> None:
        self._spec = native_spec(keywords, files, tiles)
        self._wrapped = _native.Wrapped(*self._spec)
        tell(self._wrapped.notes)

    @abstractmethod
    def _parts(self, numbered: list[Any]) -> list[Part]:
        """A solution's parts as the user knows them, from the library's, which are numbered from 0."""

    @abstractmethod
    def _numbered(self, parts: list[Any]) -> list[Any]:
        """The way back. It raises `ValueError` for what is no part of this family's solutions."""

    def _part(self, numbered: object) -> object:
        """The same for one piece, tile, value or option."""
        return self._parts([numbered])[0]

    def _numbering(self) -> list[str]:
        """What a reader needs to know of the numbers in the library's words about a solution."""
        return []

    def _placement(self, values: tuple[list[Any], list[int]]) -> "Placement[Part]":
        numbered, kinds = values
        return Placement(self, self._parts(numbered), kinds)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle has the spec, from which the problem is built again."""
        return {name: value for name, value in vars(self).items() if name != "_wrapped"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._wrapped = _native.Wrapped(*self._spec)

    def __str__(self) -> str:
        return self._wrapped.subject()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self}>"


class Placement(Sequence[Part]):
    """A solution: a sequence of squares, vertices, tiles, rows or options, as its problem says.

    If it has a board, `print` draws it as text, and a notebook as a picture. It is true even when it is empty, so
    `if solve(problem):` asks whether there is a solution.
    """

    def __init__(self, problem: Solvable[Part], parts: list[Part], kinds: list[int]) -> None:
        self._problem = problem
        self._parts = tuple(parts)
        self._kinds = tuple(kinds or [0] * len(parts))

    @property
    def kinds(self) -> tuple[int, ...]:
        """The kind of each piece: 0 for the first or for white, and then in the order of `with_`."""
        return self._kinds

    def __len__(self) -> int:
        return len(self._parts)

    @overload
    def __getitem__(self, at: int) -> Part: ...
    @overload
    def __getitem__(self, at: slice) -> tuple[Part, ...]: ...
    def __getitem__(self, at: int | slice) -> Part | tuple[Part, ...]:
        return self._parts[at]

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Placement):
            return False
        return self._parts == other._parts and self._kinds == other._kinds

    def __hash__(self) -> int:
        return hash(self._parts)

    def __repr__(self) -> str:
        return f"Placement({list(self._parts)!r})"

    def __str__(self) -> str:
        return self._drawn("text") or repr(self)

    def _repr_svg_(self) -> str | None:
        return self._drawn("svg")

    def _drawn(self, form: str) -> str | None:
        """Graphs and covers have no picture, nor has a board that is past the limit for one."""
        if not self._problem._has_picture:
            return None
        try:
            return self._problem._wrapped.draw(self._parts, self._kinds, form).decode().rstrip()
        except ValueError:
            return None
