"""Python's values as the files that the library reads."""

import operator
import os
import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Set
from numbers import Number
from pathlib import Path
from typing import Any, Final

Text = str | bytes | os.PathLike[str]
"""A file's text, or a `Path` to the file."""
Grid = Text | Iterable[Iterable[Any]]
File = tuple[str, bytes]
"""What messages call a file, and its bytes."""
Times = Mapping[Any, int | tuple[int, int | None]]
Entries = list[tuple[Hashable, Hashable]]
"""Each item of an option, with its colour or `None`."""

FILES: Final = (str, bytes, os.PathLike)
MOST_BYTES = 2**28


def given(name: str, source: Text) -> File:
    if isinstance(source, os.PathLike):
        with Path(source).open("rb") as file:
            # One byte past the library's limit is enough for it to refuse the file.
            return os.fspath(source), file.read(MOST_BYTES + 1)
    if isinstance(source, str) and os.path.isfile(source):
        raise ValueError(f"a string is the text of {name}; for the file, give Path({source!r})")
    return name, source.encode() if isinstance(source, str) else source


def listed(what: str, values: object) -> list[Any]:
    """A collection as a list of Python's own values. A string or a dict is refused: it would give letters or keys."""
    values = values.to_numpy() if hasattr(values, "to_numpy") else values
    values = values.tolist() if hasattr(values, "tolist") else values
    # NetworkX's edges and nodes are mappings, but also the sets of their keys.
    if isinstance(values, Mapping) and not isinstance(values, Set):
        raise ValueError(f"{what} is a dict; give a list, such as that of its values")
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise ValueError(f"{what} is {values!r}; give a list")
    return list(values)


def ordered(what: str, values: object) -> list[Any]:
    if type(values) is list:
        return values
    if isinstance(values, Set):
        raise ValueError(f"{what} is a set, which has no order; give a list")
    return listed(what, values)


def _present(what: str, value: Hashable) -> Hashable:
    """Refuses a missing value of NumPy or pandas. It does not equal itself, so each would be a name of its own."""
    # pandas' NA answers with itself, and NumPy with a truth value of its own.
    if str(operator.eq(value, value)) != "True":
        raise ValueError(f"{what} has the missing value {value!r}; fill it in, or leave it out")
    return value


def distinct(what: str, values: Iterable[Hashable]) -> list[Hashable]:
    return list(dict.fromkeys(_present(what, value) for value in listed(what, values)))


def _symbol(cell: object) -> str:
    """`True` and `1.0` are 1."""
    if isinstance(cell, int | float) and cell % 1 == 0:
        return str(int(cell))
    if isinstance(cell, str) and re.fullmatch(r'[^\s,;"\[\]]|\d+', cell):
        return cell
    raise TypeError(f"{cell!r} is neither a whole number nor one symbol")


def _rows(name: str, source: Iterable[Any], symbol: Callable[[Any], str]) -> list[list[str]]:
    rows: list[list[str]] = []
    for row in ordered(name, source):
        what = f"{name}, row {len(rows)}"
        try:
            cells = list(map(symbol, row if isinstance(row, str) else ordered(what, row)))
        except TypeError as error:
            raise ValueError(f"{what}: {error}; give rows of cells, text or a Path") from None
        rows.append(cells)
        if not cells or len(cells) != len(rows[0]):
            raise ValueError(
                f"{what} has the length {len(cells)}; give rows of one length, above 0"
            )
    return rows


def grid(name: str, source: Grid | None) -> File | None:
    if source is None or isinstance(source, FILES):
        return None if source is None else given(name, source)
    rows = _rows(name, source, _symbol)
    # Without a size line, a first row such as `1` could be taken for one.
    size = f"{len(rows)}x{len(rows[0])}" if rows else "0"
    return given(f"{name} (whose size is line 1)", "\n".join([size, *map(" ".join, rows)]))


def _nested(rows: list[list[str]]) -> str:
    """As lists in a list, in which no row can be taken for a title or a size."""
    return "[" + ",\n".join(f"[{', '.join(row)}]" for row in rows) + "]"


def board(source: Grid | None) -> File | None:
    """It gets no size line, since that would vouch for a board of zeros."""
    if source is None or isinstance(source, FILES):
        return grid("the board", source)
    rows = _rows("the board", source, _symbol)
    return given("the board", _nested(rows) if rows else "0")


def regions(source: Grid | None) -> File | None:
    """A cell may have any hashable label."""
    if source is None or isinstance(source, FILES):
        return grid("the regions", source)
    # Each label is looked at only once, since a generator of puzzles makes many such calls.
    names = _Names()
    rows = _rows("the regions", source, names.__getitem__)
    return "the regions", _nested(rows).encode()


class _Names(dict[Hashable, str]):
    """A short name for each label of a region."""

    def __missing__(self, label: Hashable) -> str:
        if label is None or (isinstance(label, str) and not label.strip()):
            raise ValueError(
                f"the regions have the missing value {label!r}; give each cell a label"
            )
        return self.setdefault(_present("the regions", label), f"r{len(self)}")


def matrix(source: Iterable[Any]) -> str:
    return _nested(_rows("the matrix", source, _symbol))


def _require_plain_view(edges: object, vertices: list[Hashable]) -> None:
    """NetworkX's edges are a view of their graph, which shows what the pairs alone do not."""
    whole = getattr(getattr(edges, "_viewer", edges), "_graph", None)
    if whole is None:
        return
    if whole.is_directed():
        raise ValueError(
            "these edges have a direction, but two vertices attack each other or neither does; "
            "give G.to_undirected().edges"
        )
    if not vertices and any(degree == 0 for _, degree in whole.degree):
        raise ValueError(
            "this graph has a vertex with no edge, which would be lost; give Graph(G.edges, G.nodes), "
            "or list(G.edges) to leave it out"
        )


def graph(edges: Iterable[Any], vertices: list[Hashable]) -> tuple[str, list[Hashable]]:
    """A graph's file, and all its vertices in the order of their numbers."""
    if hasattr(edges, "edges"):
        raise ValueError("give a graph's edges and its vertices, as in Graph(G.edges, G.nodes)")
    _require_plain_view(edges, vertices)
    numbers = {vertex: number for number, vertex in enumerate(vertices, 1)}
    lines: list[str] = []
    for edge in listed("`edges`", edges):
        what = f"edge {len(lines)}"
        ends = [_present(what, end) for end in listed(what, edge)]
        if len(ends) != 2:
            raise ValueError(f"an edge is a pair of vertices, but {what} is {edge!r}")
        lines.append("e {} {}".format(*(numbers.setdefault(end, len(numbers) + 1) for end in ends)))
    return "\n".join([f"p edge {len(numbers)} {len(lines)}", *lines]), list(numbers)


def _is_matrix(options: list[Collection[Any]]) -> bool:
    """Whether the options are equally long rows of 0s and 1s."""
    if any(isinstance(option, Mapping | Set) for option in options):
        return False
    cells = [cell for option in options for cell in option]
    is_binary = all(isinstance(cell, Number) for cell in cells) and set(cells) <= {0, 1}
    return bool(cells) and is_binary and len(set(map(len, options))) == 1


def entries(options: Iterable[Any], could_be_matrix: bool) -> list[Entries]:
    def collection(at: int, option: object) -> Collection[Any]:
        return option if isinstance(option, Mapping | Set) else listed(f"option {at}", option)

    def of(at: int, option: Collection[Any]) -> Entries:
        what = f"option {at}"
        if isinstance(option, Mapping):
            return [
                (_present(what, item), _present(what, colour)) for item, colour in option.items()
            ]
        items = [_present(what, item) for item in option]
        if len(set(items)) < len(items):
            [(item, _)] = Counter(items).most_common(1)
            raise ValueError(
                f"{what} repeats {item!r}; name each item once, or say cover_format='matrix' for 0s and 1s"
            )
        return [(item, None) for item in items]

    all_options = [collection(at, option) for at, option in enumerate(listed("`options`", options))]
    if could_be_matrix and _is_matrix(all_options):
        raise ValueError(
            "these could be the rows of a matrix, or options with the items 0 and 1; "
            "say cover_format='matrix', or give each option as a set"
        )
    return [of(at, option) for at, option in enumerate(all_options)]


def cover(options: list[Entries], secondary: list[Hashable], times: Times) -> tuple[str, str]:
    """A cover's file, and its form. A name is numbered to be unique, and shows its item for the sake of messages."""
    if both := [item for item in secondary if item in times]:
        raise ValueError(f"{both[0]!r} is secondary, so it takes no `times`")
    items = dict.fromkeys([*(item for option in options for item, _ in option), *times, *secondary])
    names = {
        item: re.sub(r"[^A-Za-z0-9]+", "_", str(item))[:30] + f"@{at}"
        for at, item in enumerate(items)
    }
    colours: dict[Hashable, int] = {}

    def declared(item: Hashable) -> str:
        bounds = times.get(item, 1)
        if not isinstance(bounds, tuple | list):
            return f"{bounds}|{names[item]}"
        least, most = bounds
        return f"{least}:{max(least, len(options), 1) if most is None else most}|{names[item]}"

    def entry(item: Hashable, colour: Hashable) -> str:
        return names[item] + (
            "" if colour is None else f":{colours.setdefault(colour, len(colours))}"
        )

    others = set(secondary)
    primary = [declared(item) for item in items if item not in others]
    if not primary:
        return "p xc 0 0", "numbers"
    heading = [*primary, *(["|"] if secondary else []), *(names[item] for item in secondary)]
    lines = [heading, *([entry(item, colour) for item, colour in option] for option in options)]
    return "\n".join(map(" ".join, lines)), "knuth"
