"""The families of problems. Each turns its keywords into a spec, and a solution into Python's values and back."""

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, SupportsIndex

from . import _files, _tiles
from ._files import File, Grid, Text, Times, listed, ordered
from ._keywords import whole_number
from ._placement import DrawnTiles, Solvable
from ._replies import CheckFailed
from ._tiles import Shape

Square = tuple[int, int]
Size = SupportsIndex | tuple[SupportsIndex, SupportsIndex]
Range = int | tuple[int, int | None] | str

MOST_NAMED = 50
"""The vertices that a message names."""


def _size(size: Size | None) -> object:
    return "x".join(map(str, size)) if isinstance(size, tuple | list) else size


def _range(ends: Range | None) -> object:
    return (
        "..".join("" if end is None else str(end) for end in ends)
        if isinstance(ends, tuple | list)
        else ends
    )


def _copies(of_each: Range | None, by_name: Mapping[str, Range] | None) -> object:
    if by_name is None:
        return _range(of_each)
    if not isinstance(by_name, Mapping):
        raise ValueError(f"`copies_of` is a dict such as {{'X': 1}}, not {by_name!r}")
    named = [f"{name}={_range(copies)}" for name, copies in by_name.items()]
    return ([] if of_each is None else [_range(of_each)]) + named or None


def on_a_board(
    piece: str | Mapping[str, Shape], size: object, given: Mapping[str, Any]
) -> tuple[dict[str, object], dict[str, File | None], DrawnTiles | None]:
    """The options, the files and the drawn tiles that the keywords of `Problem` or of `Tiling` stand for."""
    keywords = dict(given)
    turns = keywords.pop("turns", None)
    drawn = (_tiles.drawings(piece), turns) if isinstance(piece, Mapping) else None
    if drawn is None and not isinstance(piece, str):
        raise ValueError(
            "give the name of a piece or of some tiles, or a dict from each tile's name to its shape"
        )
    if drawn is None and turns is not None:
        raise ValueError("named tiles have their own turns; `turns` is for a dict of tiles")

    piece_file = keywords.pop("piece_file", None)
    files = {
        "board": _files.board(keywords.pop("board", None)),
        "piece_file": None if piece_file is None else _files.given("the piece file", piece_file),
        "regions": _files.regions(keywords.pop("regions", None)),
        "given": _files.grid("the given tiles", keywords.pop("given", None)),
    }
    keywords["copies"] = _copies(keywords.get("copies"), keywords.pop("copies_of", None))

    with_ = keywords.get("with_")
    if with_ is not None and not isinstance(with_, Mapping):
        raise ValueError(f"`with_` is a dict such as {{'knights': 2}}, not {with_!r}")
    keywords["with_"] = [f"{kind}={number}" for kind, number in (with_ or {}).items()] or None
    for name in ("piece_attackers", "empty_attackers"):
        keywords[name] = _range(keywords.get(name))
    if isinstance(keywords.get("blocking"), bool):
        keywords["blocking"] = "yes" if keywords["blocking"] else "no"
    # The library takes `shifts` only after `unique`.
    keywords["shifts"] = keywords.pop("shifts", False)
    return {"piece": None if drawn else piece, "size": size, **keywords}, files, drawn


def _square(pair: object) -> Square:
    numbers = ordered("a square, which is (row, column),", pair)
    if len(numbers) != 2:
        raise ValueError(f"a square is (row, column), not {pair!r}")
    row, column = numbers
    return whole_number("a row", row), whole_number("a column", column)


class Problem(Solvable[Square]):
    """Pieces on a board. A solution holds their squares, as `(row, column)` from 0 at the top left.

    `size` is a side, or `(rows, columns)`. `board` and `regions` are rows of cells, a NumPy array, a file's text or
    its `Path`; on a board 1 is open and 0 is a hole. A range of attackers is a number or `(least, most)`, where `most`
    may be `None`. `with_` has the number of each further kind of piece. `blocking` says whether a piece ends
    a ride, and is required where that can matter. The rest are the command's options.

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
        shape: str | None = None,
    ) -> None:
        keywords = {
            "board": board,
            "pieces": pieces,
            "rule": rule,
            "piece_attackers": piece_attackers,
            "empty_attackers": empty_attackers,
            "blocking": blocking,
            "with_": with_,
            "quota": quota,
            "regions": regions,
            "topology": topology,
            "unique": unique,
            "shifts": shifts,
            "invariant": invariant,
            "legend": legend,
            "piece_file": piece_file,
            "shape": shape,
        }
        super().__init__(*on_a_board(piece, _size(size), keywords))
        if self._wrapped.has_tiles():
            raise ValueError(f"{piece!r} are tiles; use Tiling")

    def _parts(self, numbered: list[Any]) -> list[Square]:
        return numbered

    def _numbered(self, parts: list[Any]) -> list[Any]:
        return [_square(pair) for pair in parts]


class Tiling(Solvable[tuple[str, tuple[Square, ...]]]):
    """Tiles that cover each open square once. A solution holds the name and the squares of each tile.

    `tiles` is a name, or a dict from each tile's name to its shape. A shape is a drawing such as `"##/#."`, its rows,
    or a set of `(row, column)`. Such tiles are used once each, and their `turns` are `"free"`, unless those are
    `"one-sided"` or `"fixed"`. `copies` says how often each tile is used: a number, `(least, most)` or `"any"`, and
    `copies_of` says it for some by name. In a `packing` open squares may stay uncovered. `given` draws the tiles that
    lie on the board already, with `.` elsewhere. The other keywords are as for `Problem`.

    >>> Tiling("dominoes", (2, 3))
    <Tiling: tilings of 2x3 by dominoes>
    >>> Tiling({"L": "##/#.", "I": {(0, 0), (0, 1), (0, 2)}}, (2, 6), copies="any")
    <Tiling: tilings of 2x6 by tiles>
    """

    def __init__(
        self,
        tiles: str | Mapping[str, Shape],
        size: Size | None = None,
        *,
        board: Grid | None = None,
        copies: Range | None = None,
        pieces: int | str | None = None,
        topology: str | None = None,
        unique: bool = False,
        shifts: bool = False,
        invariant: str | None = None,
        legend: str | None = None,
        piece_file: Text | None = None,
        turns: str | None = None,
        shape: str | None = None,
        copies_of: Mapping[str, Range] | None = None,
        packing: bool = False,
        given: Grid | None = None,
    ) -> None:
        keywords = {
            "board": board,
            "copies": copies,
            "copies_of": copies_of,
            "packing": packing,
            "given": given,
            "pieces": pieces,
            "topology": topology,
            "unique": unique,
            "shifts": shifts,
            "invariant": invariant,
            "legend": legend,
            "piece_file": piece_file,
            "turns": turns,
            "shape": shape,
        }
        super().__init__(*on_a_board(tiles, _size(size), keywords))
        if not self._wrapped.has_tiles():
            raise ValueError(f"{tiles!r} are pieces; use Problem")

    def _parts(self, numbered: list[Any]) -> list[tuple[str, tuple[Square, ...]]]:
        return [(name, tuple(squares)) for name, squares in numbered]

    def _numbered(self, parts: list[Any]) -> list[Any]:
        tiles = []
        for part in parts:
            match part:
                case (str(name), squares):
                    tiles.append((name, [_square(pair) for pair in listed("a tile", squares)]))
                case _:
                    raise ValueError(f"a tile is (name, squares), not {part!r}")
        return tiles


class Sudoku(Solvable[tuple[int, ...]]):
    """A Sudoku, in any form that a board may have. A blank is 0. A solution holds the rows.

    The side is 4, 6, 8, 9, 10, 12, 16 or 25, or any up to 25 if `regions` has a label for each cell's box. With
    `diagonals`, each long diagonal also has each value once.

    >>> Sudoku("1... ..2. .3.. ...4".replace(" ", "\\n"))
    <Sudoku: a Sudoku of side 4 with 4 given>
    """

    def __init__(self, grid: Grid, *, regions: Grid | None = None, diagonals: bool = False) -> None:
        files = {"sudoku": _files.grid("the Sudoku", grid), "regions": _files.regions(regions)}
        super().__init__({"diagonals": diagonals}, files)

    def _parts(self, numbered: list[Any]) -> list[tuple[int, ...]]:
        return [tuple(row) for row in numbered]

    def _numbered(self, parts: list[Any]) -> list[Any]:
        rows = [ordered("a row", row) for row in parts]
        return [[whole_number("a value", value, most=25) for value in row] for row in rows]


class Graph(Solvable[Any]):
    """Pieces on the vertices of a graph, whose edges are the attacks. A solution holds their vertices.

    `edges` are pairs of any hashable vertices, and `vertices` adds those that have no edge. Edges have no
    direction. The text or the `Path` of a file will also do, in a form that `graph_format` may name. Its vertices are
    numbers from 1, but those of a list of edges keep their names, as `int` if all are numbers.
    The other keywords are as for `Problem`.

    >>> Graph([("a", "b"), ("b", "c")], vertices=["d"], pieces=2)
    <Graph: 2 non-attacking pieces on a graph of 4 vertices and 2 edges>
    """

    _has_picture = False

    def __init__(
        self,
        edges: Text | Iterable[Iterable[Hashable]],
        vertices: Iterable[Hashable] = (),
        *,
        pieces: int | str | None = None,
        rule: str | None = None,
        piece_attackers: Range | None = None,
        empty_attackers: Range | None = None,
        graph_format: str | None = None,
    ) -> None:
        self._vertices = _files.distinct("`vertices`", vertices)
        if not isinstance(edges, _files.FILES):
            if graph_format is not None:
                raise ValueError("`graph_format` is the form of a file; leave it out for pairs")
            edges, self._vertices = _files.graph(edges, self._vertices)
        elif self._vertices:
            raise ValueError("a graph's file has its own vertices; leave out `vertices`")
        keywords = {
            "pieces": pieces,
            "rule": rule,
            "piece_attackers": _range(piece_attackers),
            "empty_attackers": _range(empty_attackers),
            "graph_format": graph_format,
        }
        super().__init__(keywords, {"graph": _files.given("the graph", edges)})
        names = self._wrapped.vertex_names()
        self._is_named_in_messages = bool(names)
        if names:
            are_numbers = all(re.fullmatch("0|[1-9][0-9]{0,17}", name) for name in names)
            self._vertices = [int(name) if are_numbers else name for name in names]

    # With no list of them, the vertices are numbers from 1.

    def _parts(self, numbered: list[Any]) -> list[Any]:
        return [self._vertices[number] if self._vertices else number + 1 for number in numbered]

    def _numbered(self, parts: list[Any]) -> list[Any]:
        if not self._vertices:
            return [whole_number("a vertex", vertex, least=1) - 1 for vertex in parts]
        numbers = {vertex: number for number, vertex in enumerate(self._vertices)}
        for vertex in parts:
            if not isinstance(vertex, Hashable) or vertex not in numbers:
                raise CheckFailed(f"{vertex!r} is no vertex of this graph")
        return [numbers[vertex] for vertex in parts]

    def _numbering(self) -> list[str]:
        if not self._vertices or self._is_named_in_messages:
            return []
        first = enumerate(self._vertices[:MOST_NAMED], 1)
        names = ", ".join(f"{number} is {vertex!r}" for number, vertex in first)
        more = ", and so on by their first use" if len(self._vertices) > MOST_NAMED else ""
        return [f"The vertices are numbered here: {names}{more}."]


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

    _has_picture = False

    def __init__(
        self,
        options: Text | Iterable[Iterable[Hashable]],
        *,
        secondary: Iterable[Hashable] = (),
        times: Times | None = None,
        cover_format: str | None = None,
    ) -> None:
        secondary = _files.distinct("`secondary`", secondary)
        self._positions: list[int] | None = None
        """Where each option of the file is in the user's list, unless the two are the same."""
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
        super().__init__({"cover_format": cover_format}, files)

    def _parts(self, numbered: list[Any]) -> list[int]:
        if self._positions is None:
            return numbered
        return [self._positions[number] for number in numbered]

    def _numbered(self, parts: list[Any]) -> list[Any]:
        chosen = [whole_number("the position of an option", position) for position in parts]
        if self._positions is None:
            return chosen
        numbers = {position: number for number, position in enumerate(self._positions)}
        for position in chosen:
            if position not in numbers:
                raise CheckFailed(f"the option at position {position} is empty, or there is none")
        return [numbers[position] for position in chosen]

    def _numbering(self) -> list[str]:
        return ["The options are numbered from 1 here, and an empty one has no number."]
