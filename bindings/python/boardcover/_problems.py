"""The families of problems. Each writes its input as the file that the command would read."""

import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any, SupportsIndex

from ._command import Record
from ._placement import Solvable

Square = tuple[int, int]
Size = SupportsIndex | tuple[SupportsIndex, SupportsIndex]
Range = int | tuple[int, int | None] | str
Text = str | bytes | os.PathLike[str]
"""A file's text, or a `Path` to the file."""
Grid = Text | Iterable[Iterable[Any]]

MOST_BYTES = 2**28


def _file(name: str, source: Text) -> tuple[str, bytes]:
    if isinstance(source, os.PathLike):
        with Path(source).open("rb") as file:
            # One byte past the command's limit is enough for it to refuse the file.
            return os.fspath(source), file.read(MOST_BYTES + 1)
    return name, source.encode() if isinstance(source, str) else source


def _symbol(cell: object) -> str:
    """`True` and `1.0` are 1."""
    if isinstance(cell, int | float) and cell % 1 == 0:
        return str(int(cell))
    if isinstance(cell, str) and re.fullmatch(r"\S|\d+", cell):
        return cell
    raise TypeError(f"{cell!r} is neither a whole number nor one symbol")


def _grid(
    name: str, grid: Grid | None, symbol: Callable[[Any], str] = _symbol
) -> tuple[str, bytes] | None:
    if grid is None or isinstance(grid, str | bytes | os.PathLike):
        return None if grid is None else _file(name, grid)
    rows = []
    try:
        for row in _plain(grid):
            rows.append([symbol(cell) for cell in _plain(row)])
    except TypeError as error:
        raise ValueError(
            f"{name}, row {len(rows)}: {error}; give rows of cells, text or a Path"
        ) from None
    # Without a size line, a first row such as `1` could be taken for one.
    size = f"{len(rows)}x{len(rows[0])}" if rows else "0"
    return _file(f"{name} (whose size is line 1)", "\n".join([size, *map(" ".join, rows)]))


def _plain(cells: Iterable[Any]) -> Iterable[Any]:
    """NumPy's arrays and pandas's tables as lists of Python's own values."""
    cells = cells.to_numpy() if hasattr(cells, "to_numpy") else cells
    return cells.tolist() if hasattr(cells, "tolist") else cells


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


def _squares(squares: list[list[int]]) -> list[Square]:
    return [(row - 1, column - 1) for row, column in squares]


class Problem(Solvable[Square]):
    """Pieces on a board. A solution holds their squares, as `(row, column)` from 0 at the top left.

    `size` is a side, or `(rows, columns)`. `board` and `regions` are rows of cells, a NumPy array, a file's text or
    its `Path`; on a board 1 is open and 0 is a hole. A range of attackers is a number or `(least, most)`, where `most`
    may be `None`. `with_` has the number of each further kind of piece. The rest are the command's options.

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
    ) -> None:
        options = {
            "pieces": pieces,
            "rule": rule,
            "piece_attackers": _range(piece_attackers),
            "empty_attackers": _range(empty_attackers),
            "with": [f"{kind}={number}" for kind, number in (with_ or {}).items()],
            "quota": quota,
            "topology": topology,
            "unique": bool(unique),
            "shifts": bool(shifts),
            "invariant": invariant,
            "legend": legend,
        }
        labels: dict[Hashable, int] = {}
        files = {
            "board": _grid("the board", board),
            "regions": _grid(
                "the regions", regions, lambda label: f"r{labels.setdefault(label, len(labels))}"
            ),
            "piece_file": None if piece_file is None else _file("the piece file", piece_file),
        }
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
            "unique": bool(unique),
            "shifts": bool(shifts),
            "invariant": invariant,
            "legend": legend,
        }
        files = {
            "board": _grid("the board", board),
            "piece_file": None if piece_file is None else _file("the piece file", piece_file),
        }
        super().__init__([tiles, *_size(size)], options, files)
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
        super().__init__([], {}, {"sudoku": _grid("the Sudoku", grid)})

    def _parts(self, record: Record) -> list[tuple[int, ...]]:
        return [tuple(int(symbol, 36) for symbol in row) for row in record["grid"]]


class Graph(Solvable[Any]):
    """Pieces on the vertices of a graph, whose edges are the attacks. A solution holds their vertices.

    `edges` are pairs of any hashable vertices, and `vertices` adds those that have no edge. The text or the `Path` of
    a file in the form of DIMACS or PACE will also do. The other keywords are as for `Problem`.

    >>> Graph([("a", "b"), ("b", "c")], vertices="abcd", pieces=2)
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
        numbers = {
            vertex: number for number, vertex in enumerate(dict.fromkeys(_plain(vertices)), 1)
        }
        if not isinstance(edges, str | bytes | os.PathLike):
            lines: list[str] = []
            for edge in map(tuple, _plain(edges)):
                if len(edge) != 2:
                    raise ValueError(
                        f"an edge is a pair of vertices, but edge {len(lines)} is {edge!r}"
                    )
                lines.append(
                    "e {} {}".format(*(numbers.setdefault(end, len(numbers) + 1) for end in edge))
                )
            edges = "\n".join([f"p edge {len(numbers)} {len(lines)}", *lines])
        elif numbers:
            raise ValueError("a graph's file has its own vertices; leave out `vertices`")
        self._vertices = list(numbers)
        ranges = {
            "piece_attackers": _range(piece_attackers),
            "empty_attackers": _range(empty_attackers),
        }
        super().__init__(
            [], {"pieces": pieces, "rule": rule, **ranges}, {"graph": _file("the graph", edges)}
        )

    def _parts(self, record: Record) -> list[Any]:
        return [
            self._vertices[number - 1] if self._vertices else number
            for number in record["vertices"]
        ]


class Cover(Solvable[int]):
    """An exact cover. A solution holds the positions of its options in the list, from 0.

    An option has any hashable items. Each item is to be covered once, unless `times` has a number or `(least, most)`
    for it, which also names items that are in no option. One of `secondary` is covered at most once, or by options that
    agree on its colour: such an option is a dict from each item to its colour or `None`. An option with no primary item
    is in no solution. The text or the `Path` of a file will also do, in a form that `cover_format` may name.

    >>> Cover([["a", "b"], ["c"], {"c": None, "van": "north"}], secondary=["van"])
    <Cover: an exact cover of 4 items by 3 options>
    """

    def __init__(
        self,
        options: Text | Iterable[Iterable[Hashable]],
        *,
        secondary: Iterable[Hashable] = (),
        times: Mapping[Hashable, int | tuple[int, int]] | None = None,
        cover_format: str | None = None,
    ) -> None:
        secondary = dict.fromkeys(secondary)
        self._positions: list[int] = []
        if not isinstance(options, str | bytes | os.PathLike):
            entries = list(map(_entries, options))
            # A file has no way to write an empty option.
            self._positions = [position for position, option in enumerate(entries) if option]
            options, cover_format = _cover_text(entries, secondary, times or {})
        elif secondary or times:
            raise ValueError(
                "a cover's file declares its own items; leave out `secondary` and `times`"
            )
        super().__init__([], {"cover_format": cover_format}, {"cover": _file("the cover", options)})

    def _parts(self, record: Record) -> list[int]:
        return [
            self._positions[number - 1] if self._positions else number - 1
            for number in record["options"]
        ]


def _entries(option: Iterable[Hashable]) -> list[tuple[Hashable, Hashable]]:
    """Each item of an option, with its colour or `None`."""
    return list(option.items()) if isinstance(option, Mapping) else [(it, None) for it in option]


def _cover_text(
    options: list[list[tuple[Hashable, Hashable]]],
    secondary: Mapping[Hashable, None],
    times: Mapping[Hashable, int | tuple[int, int]],
) -> tuple[str, str]:
    """A cover's file, and its form. A name is numbered to be unique, and shows its item for the sake of messages."""
    if both := [item for item in times if item in secondary]:
        raise ValueError(f"{both[0]!r} is secondary, so it takes no `times`")
    items = dict.fromkeys([*(item for option in options for item, _ in option), *times, *secondary])
    names = {
        item: re.sub(r"[^A-Za-z0-9]+", "_", str(item))[:30] + f"@{at}"
        for at, item in enumerate(items)
    }
    colours: dict[Hashable, int] = {}

    def declared(item: Hashable) -> str:
        bounds = times.get(item, 1)
        return f"{':'.join(map(str, bounds)) if isinstance(bounds, tuple | list) else bounds}|{names[item]}"

    def entry(item: Hashable, colour: Hashable) -> str:
        return (
            names[item]
            if colour is None
            else f"{names[item]}:{colours.setdefault(colour, len(colours))}"
        )

    primary = [declared(item) for item in items if item not in secondary]
    if not primary:
        return "p xc 0 0", "numbers"
    heading = [*primary, *(["|"] if secondary else []), *(names[item] for item in secondary)]
    return "\n".join(
        map(" ".join, [heading, *([entry(*it) for it in option] for option in options)])
    ), "knuth"
