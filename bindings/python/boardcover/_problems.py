"""The families of problems. Each turns its keywords into options, and a solution into Python's values."""

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, SupportsIndex

from . import _files
from ._command import Record
from ._files import File, Grid, Text, Times
from ._placement import Solvable

Square = tuple[int, int]
Size = SupportsIndex | tuple[SupportsIndex, SupportsIndex]
Range = int | tuple[int, int | None] | str


def _size(size: Size | None) -> list[str]:
    return (
        []
        if size is None
        else ["x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)]
    )


def _range(ends: Range | None) -> object:
    return (
        "..".join("" if end is None else str(end) for end in ends)
        if isinstance(ends, tuple | list)
        else ends
    )


def _board_files(board: Grid | None, piece_file: Text | None) -> dict[str, File | None]:
    pieces = None if piece_file is None else _files.given("the piece file", piece_file)
    return {"board": _files.board(board), "piece_file": pieces}


def _squares(squares: list[list[int]]) -> list[Square]:
    return [(row - 1, column - 1) for row, column in squares]


class Problem(Solvable[Square]):
    """Pieces on a board. A solution holds their squares, as `(row, column)` from 0 at the top left.

    `size` is a side, or `(rows, columns)`. `board` and `regions` are rows of cells, a NumPy array, a file's text or
    its `Path`; on a board 1 is open and 0 is a hole. A range of attackers is a number or `(least, most)`, where `most`
    may be `None`. `with_` has the number of each further kind of piece. `blocking=False` says that rides pass over
    pieces, and is required where that can matter. The rest are the command's options.

    >>> Problem("kings", (4, 6), pieces="any")
    <Problem: any number of non-attacking kings on 4x6>
    """

    def __init__(
        self,
        piece: str,
        size: Size | None = None,
        *,
        board: Grid | None = None,
        pieces: int | str | None = None,
        rule: str | None = None,
        piece_attackers: Range | None = None,
        empty_attackers: Range | None = None,
        with_: Mapping[str, int] | None = None,
        quota: int | None = None,
        regions: Grid | None = None,
        topology: str | None = None,
        unique: bool = False,
        shifts: bool = False,
        invariant: str | None = None,
        legend: str | None = None,
        piece_file: Text | None = None,
        blocking: bool | str | None = None,
    ) -> None:
        options = {
            "pieces": pieces,
            "rule": rule,
            "piece_attackers": _range(piece_attackers),
            "empty_attackers": _range(empty_attackers),
            "blocking": ("yes" if blocking else "no") if isinstance(blocking, bool) else blocking,
            "with": [f"{kind}={number}" for kind, number in (with_ or {}).items()] or None,
            "quota": quota,
            "topology": topology,
            "unique": unique,
            "shifts": shifts,
            "invariant": invariant,
            "legend": legend,
        }
        files = {**_board_files(board, piece_file), "regions": _files.regions(regions)}
        super().__init__([piece, *_size(size)], options, files)
        if "piece" not in self._record:
            raise ValueError(f"{piece!r} are tiles; use Tiling")

    def _parts(self, record: Record) -> list[Square]:
        return _squares(record["squares"])


class Tiling(Solvable[tuple[str, tuple[Square, ...]]]):
    """Tiles that cover each open square once. A solution holds the name and the squares of each tile.

    The keywords are as for `Problem`. `copies` says how often each tile is used: a number, or `"any"`.

    >>> Tiling("dominoes", (2, 3))
    <Tiling: tilings of 2x3 by dominoes>
    """

    def __init__(
        self,
        tiles: str,
        size: Size | None = None,
        *,
        board: Grid | None = None,
        copies: int | str | None = None,
        pieces: int | str | None = None,
        topology: str | None = None,
        unique: bool = False,
        shifts: bool = False,
        invariant: str | None = None,
        legend: str | None = None,
        piece_file: Text | None = None,
    ) -> None:
        options = {
            "copies": copies,
            "pieces": pieces,
            "topology": topology,
            "unique": unique,
            "shifts": shifts,
            "invariant": invariant,
            "legend": legend,
        }
        super().__init__([tiles, *_size(size)], options, _board_files(board, piece_file))
        if "tiles" not in self._record:
            raise ValueError(f"{tiles!r} are pieces; use Problem")

    def _parts(self, record: Record) -> list[tuple[str, tuple[Square, ...]]]:
        return [(tile["name"], tuple(_squares(tile["squares"]))) for tile in record["tiles"]]


class Sudoku(Solvable[tuple[int, ...]]):
    """A Sudoku of side 4, 9, 16 or 25, in any form that a board may have. A blank is 0. A solution holds the rows.

    >>> Sudoku("1... ..2. .3.. ...4".replace(" ", "\\n"))
    <Sudoku: a Sudoku of side 4 with 4 given>
    """

    def __init__(self, grid: Grid) -> None:
        super().__init__([], {}, {"sudoku": _files.grid("the Sudoku", grid)})

    def _parts(self, record: Record) -> list[tuple[int, ...]]:
        return [tuple(int(symbol, 36) for symbol in row) for row in record["grid"]]


class Graph(Solvable[Any]):
    """Pieces on the vertices of a graph, whose edges are the attacks. A solution holds their vertices.

    `edges` are pairs of any hashable vertices, and `vertices` adds those that have no edge. Edges have no
    direction. The text or the `Path` of
    a file in the form of DIMACS or PACE will also do. The other keywords are as for `Problem`.

    >>> Graph([("a", "b"), ("b", "c")], vertices=["d"], pieces=2)
    <Graph: 2 non-attacking pieces on a graph of 4 vertices and 2 edges>
    """

    def __init__(
        self,
        edges: Text | Iterable[Iterable[Hashable]],
        vertices: Iterable[Hashable] = (),
        *,
        pieces: int | str | None = None,
        rule: str | None = None,
        piece_attackers: Range | None = None,
        empty_attackers: Range | None = None,
    ) -> None:
        self._vertices = _files.distinct("`vertices`", vertices)
        if not isinstance(edges, _files.FILES):
            edges, self._vertices = _files.graph(edges, self._vertices)
        elif self._vertices:
            raise ValueError("a graph's file has its own vertices; leave out `vertices`")
        ranges = {
            "piece_attackers": _range(piece_attackers),
            "empty_attackers": _range(empty_attackers),
        }
        super().__init__(
            [],
            {"pieces": pieces, "rule": rule, **ranges},
            {"graph": _files.given("the graph", edges)},
        )

    def _parts(self, record: Record) -> list[Any]:
        return [
            self._vertices[number - 1] if self._vertices else number
            for number in record["vertices"]
        ]


class Cover(Solvable[int]):
    """An exact cover. A solution holds the positions of its options in the list, from 0.

    An option has any hashable items. Each item is to be covered once, unless `times` has a number or `(least, most)`
    for it, where `most` may be `None`. `times` also names items that are in no option. One of `secondary` is covered at
    most once, or by options that agree on its colour: such an option is a dict from each item to its colour or `None`.
    An option with no primary item is in no solution.

    The text or the `Path` of a file will also do, in a form that `cover_format` may name. With `cover_format="matrix"`
    the options may be rows of 0s and 1s, such as a NumPy array. For options whose only items are 0 and 1, give sets.

    >>> Cover([["a", "b"], ["c"], {"c": None, "van": "north"}], secondary=["van"])
    <Cover: an exact cover of 4 items by 3 options>
    """

    def __init__(
        self,
        options: Text | Iterable[Iterable[Hashable]],
        *,
        secondary: Iterable[Hashable] = (),
        times: Times | None = None,
        cover_format: str | None = None,
    ) -> None:
        secondary = _files.distinct("`secondary`", secondary)
        self._positions: list[int] = []
        if (secondary or times) and (isinstance(options, _files.FILES) or cover_format):
            raise ValueError(
                "a file or a matrix declares its own items; leave out `secondary` and `times`"
            )
        if isinstance(options, str) and re.fullmatch(r"\S*[/\\.][A-Za-z]\w*", options):
            # As a cover's text it would be one item that no option covers.
            raise ValueError(
                f"a string is the text of the cover; for the file, give Path({options!r})"
            )
        if isinstance(options, _files.FILES):
            source = options
        elif cover_format == "matrix":
            source = _files.matrix(options)
        elif cover_format is None:
            entries = _files.entries(options, could_be_matrix=not (secondary or times))
            # A file has no way to write an empty option.
            self._positions = [position for position, option in enumerate(entries) if option]
            source, cover_format = _files.cover(entries, secondary, times or {})
        else:
            raise ValueError(
                f"{cover_format!r} is no form of a list; leave it out, or say 'matrix'"
            )
        files = {"cover": _files.given("the cover", source)}
        super().__init__([], {"cover_format": cover_format}, files)

    def _parts(self, record: Record) -> list[int]:
        return [
            self._positions[number - 1] if self._positions else number - 1
            for number in record["options"]
        ]
