#!/usr/bin/env python3
"""Checks a boardcover certificate of format 2, 5 or 8, and prints the answer that it proves.

usage: python3 -I check.py [FOLDER]        (Python 3.11 or later)
exit:  0 proved, 1 false or damaged, 2 of a newer format or past a limit

The problem is restated as facts, which start at 0, and steps, which change some facts when they
are taken. A sum-check then counts the sets of steps that leave every fact with an accepted value.
The proof is probabilistic: a forger needs about 2^100 hashes. boardcover's docs/certificates.md
defines the format.
"""

import hashlib
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import product
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

Point = tuple[int, int]
Piece = tuple[int, Point]  # A kind and a square. A graph's vertices are one row of squares.
Range = tuple[int, int]
Table = dict[str, Any]
Change = Callable[[int], int]  # The new value. One that the fact does not have is forbidden.
FORBIDDEN = MOST_VALUES = 4096
ENDLESS = 2**64
ANY = (0, ENDLESS)
NUMBERS_PER_KIND = 10**15  # What each kind adds to the number of a step.
PIECE: Table = {"piece": str, "plural": str, "leaps": list, "rides": list, "rule": str}
# In the position of a name, 4 transposes, then 2 flips the rows and 1 the columns.
SYMMETRIES = ["identity", "mirror-columns", "mirror-rows", "half-turn", "diagonal",
              "quarter-turn", "three-quarter-turn", "antidiagonal"]

# TOML's four sorts of string, a comment, or the start of an inline table.
TOKENS = "|".join([r'"""(?:[^\\"]+|\\.|"(?!""))*"{3,5}', r'"(?:[^\\"]+|\\.)*"',
                   "'''.*?'{3,5}", "'[^']*'", "#[^\n]*", "{"])


class Fact(NamedTuple):
    name: Hashable
    values: int = 2  # It has one of 0 to values - 1,
    least: int = 0  # and a solution leaves it with this or more,
    ranges: tuple[Range, Range] = (ANY, ANY)  # and within these: if it is even, and if it is odd.

    def accepts(self, value: int) -> bool:
        least, most = self.ranges[value % 2]
        return max(least, self.least) <= value <= most


class Step(NamedTuple):
    changes: dict[Fact, Change]
    size: int = 1
    is_forced: bool = False


def require(holds: object, field: str, why: str, status: int = 1) -> None:
    if not holds:
        place = field if "." in field else f"certificate.toml, `{field}`"
        print(f"{'rejected' if status == 1 else 'not checked'}: {place}: {why}", file=sys.stderr)
        sys.exit(status)


def require_fields(
    table: Table, name: str, optional: Table | None = None, /, **types: type
) -> None:
    found = {field: type(value) for field, value in table.items()}
    types |= {field: sort for field, sort in (optional or {}).items() if field in table}
    require(found == types, name, f"expected just the fields {', '.join(types)}")


def number(word: str, field: str, most: int) -> int:
    is_plain = len(word) <= most.bit_length() // 3 + 1 and re.fullmatch("0|[1-9][0-9]*", word)
    require(is_plain and int(word) <= most, field, f"{word[:40]!r} is no number in range")
    return int(word)


def words_of(text: str) -> list[str]:
    return re.findall("[^ \t\n\f\r]+", text)


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def read_text(path: Path) -> str:
    require(path.stat().st_size <= 2**28, path.name, "too large", 2)
    return re.sub("\r\n?", "\n", path.read_bytes().decode().removeprefix("\ufeff"))


def read_toml(text: str) -> Table:
    """Refuses inline tables and two escapes, on which the versions of TOML differ."""
    require(not text.startswith("\ufeff"), "format", "there is a second byte-order mark")
    statement = tomllib.loads(text)
    require(statement["format"] <= 8, "format", "use the check.py that came with it", 2)
    for token in re.findall(TOKENS, text, re.DOTALL):
        escapes = re.findall(r"\\(.)", token) if token[0] == '"' else []
        require(token != "{" and not {"e", "x"} & set(escapes), "format",
                r"inline tables and the escapes \e and \x are not allowed")
    return statement


def add(amount: int) -> Change:
    return lambda value: value + amount


def raise_to(highest: int, amount: int = 1) -> Change:
    return lambda value: min(value + amount, highest)


def turn(amount: int, values: int) -> Change:
    return lambda value: (value + amount) % values


def visit(fact: Fact, attackers: int, occupies: bool) -> Change:
    """The value is twice a square's attackers, plus 1 if it is occupied."""

    def change(value: int) -> int:
        new = 2 * min(value // 2 + attackers, fact.values // 2 - 1) + (value % 2 | occupies)
        return new if any(x <= fact.ranges[x % 2][1] for x in (new, new | 1)) else FORBIDDEN

    return change


def share(colour: int) -> Change:
    """The colour 1 stands for a use without a colour, which nobody shares."""
    return lambda value: colour if value == 0 or value == colour > 1 else FORBIDDEN


def read_moves(table: Table) -> tuple[list[Point], list[Point]]:
    leaps, rides = ([(d, r) for d, r in table[field]] for field in ("leaps", "rides"))
    moves = leaps + rides
    require(all(type(x) is int and abs(x) <= 10**7 for move in moves for x in move)
            and all(listed == sorted(listed) for listed in (leaps, rides))
            and min(moves, default=(1, 1)) > (0, 0) and len(set(moves)) == len(moves) <= 512,
            "leaps", "the moves must be distinct and lead forwards, in ascending order")
    return leaps, rides


def is_connected(squares: list[Point]) -> bool:
    unreached, frontier = set(squares[1:]), squares[:1]
    for r, c in frontier:
        beside = unreached & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        unreached -= beside
        frontier += beside
    return not unreached


def motion_name(symmetry: str, swap: int, shift: Point) -> str:
    return symmetry + " swapped" * swap + f" shifted {shift[0]},{shift[1]}" * any(shift)


class Grid:
    """The squares of a board, and the moves on it."""

    def __init__(self, table: Table, symbols: str, optional: Table, fields: Table = PIECE) -> None:
        require_fields(table, "board", optional, **fields, pieces=str, symmetry=str, topology=str,
                       rows=int, columns=int, grid=str)
        self.rows, self.columns = table["rows"], table["columns"]
        grid = lines_of(table["grid"])
        require(len(grid) == self.rows, "grid", "it must have `rows` lines")
        require(0 <= self.columns < 2**32, "columns", "it is out of range")
        require(all(len(row) == self.columns and set(row) <= set(symbols) for row in grid),
                "grid", f"a line must have `columns` symbols from {symbols}")
        require(max(self.rows, self.columns) <= 10**7 and self.rows * self.columns <= 10**8,
                "grid", "too large", 2)
        self.cells = {(r, c): symbol for r, row in enumerate(grid) for c, symbol in enumerate(row)}
        joins = {"plane": (False, False), "cylinder": (False, True), "torus": (True, True)}
        require(table["topology"] in joins, "topology", "no such topology")
        self.joins = joins[table["topology"]]
        is_square = self.rows == self.columns and self.joins[0] == self.joins[1]
        self.symmetries = SYMMETRIES[: 8 if is_square else 4]

    def image(self, symmetry: str, point: Point, is_move: bool = False) -> Point:
        bits = SYMMETRIES.index(symmetry)
        row, column = point[::-1] if bits & 4 else point
        last_row, last_column = (0, 0) if is_move else (self.rows - 1, self.columns - 1)
        return last_row - row if bits & 2 else row, last_column - column if bits & 1 else column

    def shifts(self, table: Table) -> Iterator[Point]:
        are_wanted = table["symmetry"] == "unique-shifts"
        require(not are_wanted or self.joins[1], "symmetry", "a plane has no shifts")
        require(not are_wanted or len(self.cells) <= 2500, "symmetry", "too many shifts", 2)
        sides = zip((self.rows, self.columns), self.joins, strict=True)
        downs, rights = (range(side if are_wanted and is_joined and self.cells else 1)
                         for side, is_joined in sides)
        return product(downs, rights)

    def keeps_moves(self, symmetry: str, *lists: list[Point]) -> bool:
        both_ways = [{*moves, *((-d, -r) for d, r in moves)} for moves in lists]
        return all(moves == {self.image(symmetry, move, True) for move in moves}
                   for moves in both_ways)

    def landing(self, start: Point, move: Point, times: int) -> Point:
        row, column = start[0] + times * move[0], start[1] + times * move[1]
        return (row % self.rows if self.joins[0] else row,
                column % self.columns if self.joins[1] else column)

    def ridden(self, start: Point, ride: Point) -> Iterator[Point]:
        """A ride goes both ways, and stops at a wall, an edge or its own start."""
        for way in (1, -1):
            square = self.landing(start, ride, way)
            while square != start and self.cells.get(square, "#") != "#":
                yield square
                square = self.landing(square, ride, way)


class Board(Grid):
    """A board in format 2."""

    def __init__(self, table: Table) -> None:
        super().__init__(table, ".*#@", {})
        self.sites = {square for square, symbol in self.cells.items() if symbol in ".@"}
        self.rule, (self.leaps, self.rides) = table["rule"], read_moves(table)
        rules = ("nonattacking", "dominating", "independent-dominating")
        require(self.rule in rules, "rule", "no such rule")
        require(table["symmetry"] in ("none", "unique", "half-turn", "quarter-turn"), "symmetry",
                "the problem has no such symmetry")
        self.group = [name for name in self.symmetries if self.is_kept_by(name)]
        self.initial: list[Fact] = []  # The facts that count even if no step changes them.

    def is_kept_by(self, symmetry: str) -> bool:
        return self.keeps_moves(symmetry, self.leaps, self.rides) and all(
            self.cells[self.image(symmetry, square)] == symbol
            for square, symbol in self.cells.items())

    def line(self, start: Point, ride: Point) -> frozenset[Point]:
        return frozenset({start, *self.ridden(start, ride)} & self.sites)

    def steps(self, symmetry: str, order: list[int]) -> Iterator[Step]:
        """A step for each orbit of sites, from the last to the first."""
        orbits = {}
        for site in self.sites:
            orbit = {site}
            for _ in range(3):
                orbit |= {self.image(symmetry, square) for square in orbit}
            orbits[min(orbit)[0] * self.columns + min(orbit)[1]] = orbit
        require(sorted(order) == sorted(orbits), "order", "it must name each step once")
        position = {site: at for at, step in enumerate(order) for site in orbits[step]}
        if self.rule != "nonattacking":
            self.initial = [Fact(("dominated", at), 2, 1) for at in range(len(order))]
        known: dict[tuple[Point, Point], frozenset[Point]] = {}
        for at, step in reversed(list(enumerate(order))):
            orbit, lines, leapt_to = orbits[step], [], set()
            for site in orbit:
                for ride in self.rides:
                    if (site, ride) not in known:
                        line = self.line(site, ride)
                        known |= {(member, ride): line for member in line}
                    lines.append((ride, known[site, ride]))
                landings = {self.landing(site, leap, way) for leap in self.leaps for way in (1, -1)}
                leapt_to |= {position[to] for to in landings - {site} if to in position}
            changes = {}
            if self.rule != "dominating":
                changes[Fact(("ruled out", at))] = add(1)
                changes |= {Fact(("ruled out", later)): raise_to(1)
                            for later in leapt_to if later > at}
                changes |= {Fact(line): add(1) for line in lines}
            if self.rule != "dominating" and (at in leapt_to or len(set(lines)) < len(lines)):
                changes = {Fact("never", 1): add(1)}  # The orbit attacks itself.
            elif self.rule != "nonattacking":
                reached = {at, *leapt_to, *(position[site] for _, line in lines for site in line)}
                changes |= {self.initial[other]: raise_to(1) for other in reached}
            yield Step(changes, len(orbit), self.cells[min(orbit)] == "@")


class GeneralRules:
    """A board or a graph in format 5, with any rules."""

    def __init__(self, table: Table, is_graph: bool, steps: int) -> None:
        rules = {"nonattacking": [(0, 0), ANY], "dominating": [ANY, (1, ENDLESS)],
                 "independent-dominating": [(0, 0), (1, ENDLESS)],
                 "total-dominating": [(1, ENDLESS)] * 2, "peaceable": [ANY, ANY]}
        require(table["rule"] in rules, "rule", "no such rule")
        ranges: Table = {"piece_attackers": str, "empty_attackers": str}
        self.is_peaceable = table["rule"] == "peaceable"
        self.piece, self.empty = (
            self.read_range(field, table[field]) if field in table else usual
            for field, usual in zip(ranges, rules[table["rule"]], strict=True))
        self.kinds, self.zones = 1 + self.is_peaceable, dict[Point, list[Hashable]]()
        self.motions: dict[str, Callable[[Piece], Piece]] = {"identity": lambda piece: piece}
        optional = {} if self.is_peaceable else ranges
        if is_graph:
            self.read_graph(table, optional, steps)
        else:
            on_boards = {"quota": int, "regions": str, "with": list}
            self.read_board(table, optional and optional | on_boards)
        self.group = list(self.motions)
        self.sites = [square for square, symbol in self.cells.items() if symbol in ".@?"]
        self.watches = {square: watch for square in self.cells if (watch := self.watch(square))}
        self.balance = Fact("balance", len(self.sites) + 3, 0, ((0, 0), (0, 0)))
        counts = {zone: table["quota"] for zones in self.zones.values() for zone in zones}
        counts |= {("kind", at): kind["count"] for at, kind in enumerate(table.get("with", []), 1)}
        require(all(0 <= count < 2**32 for count in counts.values()), "quota",
                "a count is out of range")
        within_reach = {name: min(count, len(self.sites) + 1) for name, count in counts.items()}
        self.counters = {name: Fact(name, count + 1, count) for name, count in within_reach.items()}
        self.initial = [*self.counters.values(), *(fact for fact, _ in self.watches.values()),
                        *[self.balance] * self.is_peaceable]
        require(all(fact.values <= MOST_VALUES for fact in self.initial), "rule", "too large", 2)

    @staticmethod
    def read_range(field: str, text: str) -> Range:
        ends = text.split("..")
        least = number(ends[0], field, 2**32 - 1)
        most = number(ends[-1], field, 2**32 - 1) if ends[-1] else ENDLESS
        require(len(ends) <= 2 and least <= most, field, "expected a range such as 2, 1..3 or 1..")
        return least, most

    def read_graph(self, table: Table, optional: Table, steps: int) -> None:
        require_fields(table, "graph", optional, rule=str, pieces=str, vertices=int, edges=str)
        require(0 <= table["vertices"] <= steps, "order", "it must name each step once")
        edges = lines_of(table["edges"])
        require(table["vertices"] <= 4_000_000 and len(edges) <= 20_000_000, "graph",
                "too large", 2)
        self.columns, self.cells = 0, {(0, vertex): "." for vertex in range(table["vertices"])}
        neighbours = {vertex: set[Point]() for vertex in self.cells}
        for line in edges:
            a, b = (number(word, "edges", len(neighbours)) - 1 for word in line.split(" "))
            require(0 <= a < b, "edges", "an edge has two vertices in ascending order")
            neighbours[0, a].add((0, b))
            neighbours[0, b].add((0, a))
        self.attacked_by: Callable[[Piece], set[Point]] = lambda piece: neighbours[piece[1]]

    def read_board(self, table: Table, optional: Table) -> None:
        grid = Grid(table, ".*#@+?", optional)
        for other in table.get("with", []):
            require_fields(other, "with", piece=str, plural=str, leaps=list, rides=list, count=int)
        moves = [read_moves(kind) for kind in [table] * self.kinds + table.get("with", [])]
        require(len(moves) <= 10, "with", "too many kinds", 2)
        plain = {"+": "*", "?": "."} if self.empty == ANY else {}
        self.cells = {square: plain.get(symbol, symbol) for square, symbol in grid.cells.items()}
        self.kinds, self.columns = len(moves), grid.columns

        def attacked_by(piece: Piece) -> set[Point]:
            (leaps, rides), start = moves[piece[0]], piece[1]
            squares = {grid.landing(start, leap, way) for leap in leaps for way in (1, -1)}
            return squares.union(*(grid.ridden(start, ride) for ride in rides)) - {start}

        self.attacked_by = attacked_by
        regions = {(r, c): number(word, "regions", grid.rows)
                   for r, line in enumerate(lines_of(table.get("regions", "")))
                   for c, word in enumerate(line.split(" "))}
        require("regions" not in table or "quota" in table and regions.keys() == self.cells.keys()
                and set(regions.values()) == set(range(1, grid.rows + 1)),
                "regions", "expected a quota, and each number from 1 to `rows` on the squares")
        if "quota" in table:
            require(grid.rows == grid.columns, "quota", "the board must be square")
            require(not regions or grid.rows <= 2000, "regions", "too many", 2)
            others = sum(other["count"] for other in table.get("with", []))
            require(0 <= table["quota"] < 2**32 and others <= table["quota"] * grid.rows, "quota",
                    "it is out of range, or leaves no room for the further kinds")
            for square in self.cells:
                self.zones[square] = [("row", square[0]), ("column", square[1])]
                self.zones[square] += [("region", regions[square])] if regions else []

        swaps = range(1 + (self.is_peaceable and "@" not in table["grid"]))

        def motion(symmetry: str, swap: int, shift: Point) -> Callable[[Piece], Piece]:
            def moved(piece: Piece) -> Piece:
                kind, square = piece
                return kind ^ swap, grid.landing(grid.image(symmetry, square), shift, 1)

            return moved

        for shift, swap, symmetry in product(grid.shifts(table), swaps, grid.symmetries):
            image = motion(symmetry, swap, shift)
            if (all(grid.keeps_moves(symmetry, *of_kind) for of_kind in moves)
                    and all(self.cells[image((0, at))[1]] == symbol
                            for at, symbol in self.cells.items())
                    and len({(region, regions[image((0, at))[1]])
                             for at, region in regions.items()})
                    == len(set(regions.values()))):
                self.motions[motion_name(symmetry, swap, shift)] = image

    def watch(self, square: Point) -> tuple[Fact, int | None] | None:
        """A square's fact, if it needs one. If that only counts, also what its own piece adds."""
        piece = ANY if self.piece[1] == 0 else self.piece  # Being ruled out sees to that.
        ranges = {".": [self.empty, piece], "@": [self.empty, piece], "?": [ANY, piece],
                  "+": [self.empty] * 2}.get(self.cells[square], [ANY, ANY])
        sites = len(self.sites)
        empty, piece = ((min(a, sites + 1), b if b < sites else ENDLESS) for a, b in ranges)
        if empty == piece == ANY:
            return None
        if empty[1] == piece[1] == ENDLESS and piece[0] <= empty[0]:
            return Fact(("square", square), empty[0] + 1, empty[0]), empty[0] - piece[0]
        top = max(a if b == ENDLESS else max(a, b + 1) for a, b in (empty, piece))
        even, odd = (2 * empty[0], 2 * empty[1]), (2 * piece[0] + 1, 2 * piece[1] + 1)
        return Fact(("square", square), 2 * top + 2, 0, (even, odd)), None

    def rivals(self, piece: Piece) -> Iterator[Piece]:
        """The other pieces that cannot be there with one. Attack is mutual within a kind."""
        kind, square = piece
        for other in range(self.kinds):
            if other != kind:
                yield other, square
            if self.piece[1] == 0 or self.is_peaceable and other != kind:
                attacked = self.attacked_by(piece) | self.attacked_by((other, square))
                yield from ((other, target) for target in attacked)

    def steps(self, symmetry: str, order: list[int]) -> Iterator[Step]:
        """A step for each orbit of pieces, from the last to the first."""
        orbits = {}
        for kind, (row, column) in product(range(self.kinds), self.sites):
            orbit = [(kind, (row, column))]
            while (image := self.motions[symmetry](orbit[-1])) > orbit[0]:
                orbit.append(image)
            if image == orbit[0]:
                orbits[kind * NUMBERS_PER_KIND + row * self.columns + column] = orbit
        require(sorted(order) == sorted(orbits), "order", "it must name each step once")
        position = {piece: at for at, step in enumerate(order) for piece in orbits[step]}
        for at, step in reversed(list(enumerate(order))):
            orbit = orbits[step]
            rivals = {position[rival] for piece in orbit for rival in self.rivals(piece)
                      if rival in position}
            changes = {Fact(("ruled out", at)): add(1)}
            changes |= {Fact(("ruled out", rival)): raise_to(1) for rival in rivals if rival > at}
            occupied = {square for _, square in orbit}
            attackers = Counter(square for piece in orbit for square in self.attacked_by(piece))
            for square in (occupied | attackers.keys()) & self.watches.keys():
                (fact, own), count = self.watches[square], attackers[square]
                changes[fact] = (visit(fact, count, square in occupied) if own is None
                                 else raise_to(fact.least, count + own * (square in occupied)))
            counted = Counter(name for kind, square in orbit
                              for name in [("kind", kind), *self.zones.get(square, [])])
            changes |= {self.counters[name]: add(n) for name, n in counted.items()
                        if name in self.counters}
            size = counted["kind", 0]
            if self.is_peaceable:
                changes[self.balance] = turn(2 * size - len(orbit), self.balance.values)
            if at in rivals:
                changes = {Fact("never", 1): add(1)}  # The orbit is at odds with itself.
            yield Step(changes, size, orbit[0][0] == 0 and self.cells[orbit[0][1]] == "@")


class Cover:
    def __init__(self, table: Table) -> None:
        require_fields(table, "cover", primary=list, secondary=list, options=list)
        bounds = {name: (least, most) for name, least, most in table["primary"]}
        colours: dict[str, dict[str, int]] = {name: {"": 1} for name in table["secondary"]}
        require(len(bounds | colours) == len(table["primary"] + table["secondary"])
                and all(re.fullmatch("[^:|]+", name) for name in bounds | colours)
                and all(type(a) is type(b) is int and 0 <= a <= b and 0 < b < 2**32
                        for a, b in bounds.values()),
                "primary", "an item is declared twice, or has a bad name or bounds")
        self.options = {}
        for at, words in enumerate(table["options"]):
            option = dict(word.partition(":")[::2] for word in words)
            require(type(words) is list and len(option) == len(words)
                    and all(re.fullmatch("[^:|]+(:[^:|]+)?", word) for word in words)
                    and all(name in colours or name in bounds and not option[name]
                            for name in option),
                    "options", f"option {at + 1} has a repeated or unknown item")
            for name in option.keys() & colours.keys():
                colours[name].setdefault(option[name], len(colours[name]) + 1)
            if any(name in bounds for name in option):
                self.options[at] = option
        uses = Counter(name for option in self.options.values() for name in option)
        steps = len(self.options)
        # An item that is in every option limits the size of a solution, and so every other item.
        largest = min((bounds[name][1] for name in bounds if uses[name] == steps), default=steps)
        self.changes: dict[tuple[str, str], tuple[Fact, Change]] = {}
        for name, (least, most) in bounds.items():
            if least > uses[name]:
                self.changes[name, ""] = Fact(name, 1, 1), raise_to(0)
            elif most >= uses[name] or uses[name] < steps and most >= largest:
                self.changes[name, ""] = Fact(name, least + 1, least), raise_to(least)
            else:
                self.changes[name, ""] = Fact(name, most + 1, least), add(1)
        for name, values in colours.items():
            fact = Fact(name, len(values) + 1)
            self.changes |= {(name, colour): (fact, share(value))
                             for colour, value in values.items()}
        self.initial, self.group = [fact for fact, _ in self.changes.values()], ["identity"]
        require(all(fact.values <= MOST_VALUES for fact in self.initial), "primary", "too large", 2)

    def steps(self, _: str, order: list[int]) -> Iterator[Step]:
        require(sorted(order) == list(self.options), "order", "it must name each step once")
        for at in reversed(order):
            yield Step(dict(self.changes[entry] for entry in self.options[at].items()))


class Puzzle:
    """A tiling or a Sudoku in format 5 or 8, as items that are covered so often, and options."""

    def __init__(self, family: str, table: Table, steps: int) -> None:
        self.most_options = 4 * steps  # No orbit of the first claim is longer than 4.
        self.wanted: dict[Hashable, tuple[int, float]] = {}  # The least times, and the most.
        self.numbers: dict[frozenset[Hashable], int] = {}  # The first option that has these items.
        self.given: set[frozenset[Hashable]] = set()
        self.motions: dict[str, Callable[[Any], Hashable]] = {"identity": lambda item: item}
        {"tiling": self.read_tiling, "sudoku": self.read_sudoku}[family](table)
        # A fact with no upper bound stops counting at the lower one.
        self.facts = {item: Fact(item, (least if most == inf else int(most)) + 1, least)
                      for item, (least, most) in self.wanted.items()}
        self.initial, self.group = list(self.facts.values()), list(self.motions)
        require(all(fact.values <= MOST_VALUES for fact in self.initial), "copies", "too large", 2)

    @staticmethod
    def is_extended(table: Table) -> bool:
        return (any(field in table for field in ("regions", "diagonals", "copies_of", "given"))
                or not re.fullmatch("any|[1-9][0-9]*", table.get("copies", "any"))
                or "?" in table["grid"])

    def read_sudoku(self, table: Table) -> None:
        require_fields(table, "sudoku", {"regions": str, "diagonals": str}, grid=str)
        rows = lines_of(table["grid"])
        side, values = len(rows), "123456789ABCDEFGHIJKLMNOP"[: len(rows)]
        require(side in (range(1, 26) if "regions" in table else (4, 9, 16, 25))
                and all(len(row) == side and set(row) <= {".", *values} for row in rows),
                "grid", "expected 4, 9, 16 or 25 rows of as many values or dots")
        require(table.get("diagonals", "yes") == "yes", "diagonals", "it is yes, or is left out")
        width, letters = round(side**0.5), "ABCDEFGHIJKLMNOPQRSTUVWXY"[:side]
        boxes = lines_of(table["regions"]) if "regions" in table else [
            "".join(letters[r // width * width + c // width] for c in range(side))
            for r in range(side)]
        require([len(row) for row in boxes] == [side] * side
                and Counter("".join(boxes)) == dict.fromkeys(letters, side),
                "regions", "expected a letter from A for each cell, and each equally often")

        def items_of(r: int, c: int, value: str) -> frozenset[Hashable]:
            units: list[Hashable] = [("row", r), ("column", c), ("box", boxes[r][c])]
            if "diagonals" in table:
                units += ["down"] * (r == c) + ["up"] * (r + c == side - 1)
            return frozenset({(r, c), *((unit, value) for unit in units)})

        options = [(rows[r][c] == value, items_of(r, c, value))
                   for r, c, value in product(range(side), range(side), values)]
        taken = {item for is_given, items in options if is_given for item in items}
        self.wanted = {item: (1, 1) for _, items in options for item in items}
        self.numbers = {items: at for at, (is_given, items) in enumerate(options)
                        if is_given or not items & taken}

    def read_tiling(self, table: Table) -> None:
        grid = Grid(table, ".*?", {"copies_of": list, "given": list},
                    {"name": str, "tiles": list, "turns": str, "copies": str})
        turns = {"free": range(8), "one-sided": [0, 3, 5, 6], "fixed": [0]}[table["turns"]]

        def read_copies(text: str) -> tuple[int, float]:
            first, dots, last = ("0.." if text == "any" else text).partition("..")
            least = number(first, "copies", 2**32 - 1)
            most = least if not dots else number(last, "copies", 2**32 - 1) if last else inf
            require(least <= most, "copies", "the range is empty")
            return least, most

        copies, own = read_copies(table["copies"]), table.get("copies_of", [])
        own_copies = {name: read_copies(text) for name, text in own}
        named: dict[str, int] = {}

        def posed(symmetry: str, squares: Iterable[Point]) -> tuple[Point, ...]:
            images = sorted(grid.image(symmetry, square, True) for square in squares)
            return tuple((r - images[0][0], c - images[0][1]) for r, c in images)

        squares = {square for square, symbol in grid.cells.items() if symbol != "*"}
        self.wanted = {square: (int(grid.cells[square] == "."), 1) for square in squares}
        poses: dict[tuple[Point, ...], int] = {}
        require(table["tiles"], "tiles", "there is no tile")
        require(len(table["tiles"]) <= 2000, "tiles", "too many", 2)
        for at, entry in enumerate(table["tiles"]):  # A tile's item is its number.
            require(type(entry) is list and list(map(type, entry)) == [str, str], "tiles",
                    "expected a name and a drawing")
            drawing = entry[1]
            require(drawing.count("#") <= 400, "tiles", "too large", 2)
            require(re.fullmatch("[./]*#[#./]*", drawing), "tiles", "a tile is drawn with # . /")
            drawn = [(r, c) for r, row in enumerate(drawing.split("/"))
                     for c, symbol in enumerate(row) if symbol == "#"]
            require(is_connected(drawn), "tiles", "the squares must be joined edge to edge")
            tile = poses.get(posed("identity", drawn), at)
            poses |= {posed(SYMMETRIES[turn], drawn): tile for turn in turns}
            earlier, more = self.wanted.get(tile, (0, 0)), own_copies.get(entry[0], copies)
            self.wanted[tile], named[entry[0]] = (earlier[0] + more[0], earlier[1] + more[1]), tile
        self.wanted = {item: times for item, times in self.wanted.items() if times != (0, inf)}
        require(len(own_copies) == len(own) and own_copies.keys() <= named.keys()
                and (len(named) == len(table["tiles"]) or not {"copies_of", "given"} & set(table)),
                "tiles", "a name is repeated or unknown")
        require(len(grid.cells) * sum(map(len, poses)) <= 50_000_000, "tiles", "too large", 2)
        for at, (first, pose) in enumerate(product(grid.cells, sorted(poses))):
            covered = {grid.landing(first, step, 1) for step in pose} & squares
            if len(covered) == len(pose):
                self.numbers.setdefault(frozenset({*covered, poses[pose]}), at)
                require(len(self.numbers) <= self.most_options, "order", "steps are missing")

        for name, pairs in table.get("given", []):
            items = frozenset({*((r - 1, c - 1) for r, c in pairs), named[name]})
            require(items in self.numbers and len(items) == len(pairs) + 1
                    and all(type(x) is int for pair in pairs for x in pair),
                    "given", "this is no place of a tile")
            self.given.add(items)

        tiles = {symmetry: {tile: poses.get(posed(symmetry, pose)) for pose, tile in poses.items()}
                 for symmetry in grid.symmetries}

        def motion(symmetry: str, shift: Point) -> Callable[[Any], Hashable]:
            return lambda item: (tiles[symmetry][item] if type(item) is int
                                 else grid.landing(grid.image(symmetry, item), shift, 1))

        for shift, symmetry in product(grid.shifts(table), grid.symmetries):
            image = motion(symmetry, shift)
            if all((moved := image(item)) is not None
                   and self.wanted.get(item) == self.wanted.get(moved)
                   for item in [*tiles[symmetry], *squares]
                   ) and all(frozenset(map(image, items)) in self.given for items in self.given):
                self.motions[motion_name(symmetry, 0, shift)] = image

    def steps(self, symmetry: str, order: list[int]) -> Iterator[Step]:
        """A step for each orbit of options, from the last to the first."""
        orbits = {}
        for items, at in self.numbers.items():
            orbit = [items]
            while self.numbers[image := frozenset(map(self.motions[symmetry], orbit[-1]))] > at:
                orbit.append(image)
            if image == items:
                orbits[at] = orbit
        require(sorted(order) == sorted(orbits), "order", "it must name each step once")
        for at in reversed(order):
            times = Counter(item for items in orbits[at] for item in items if item in self.wanted)
            changes = {self.facts[item]: raise_to(self.wanted[item][0], count)
                       if self.wanted[item][1] == inf else add(count)
                       for item, count in times.items()}
            if any(count > self.wanted[item][1] for item, count in times.items()):
                changes = {Fact("never", 1): add(1)}  # The orbit is at odds with itself.
            yield Step(changes, len(orbits[at]), not self.given.isdisjoint(orbits[at]))


class Proof:
    """Reads the rounds. Each random number is a hash of all that came before it."""

    def __init__(self, statement: str, rounds: str) -> None:
        numbered = enumerate(rounds.split("\n"), 1)
        self.lines = ((f"rounds.txt, line {at}", words) for at, line in numbered
                      if (words := words_of(line)))
        self.digest = bytes(32)
        self.hash("statement", statement.rstrip("\n"))
        while True:  # Miller and Rabin's test, on numbers of 124 bits that are 3 modulo 4.
            self.prime = p = self.hash("prime") >> 132 | 1 << 123 | 3
            if all(pow(self.hash("base"), p // 2, p) in (1, p - 1) for _ in range(64)):
                break
        self.table_point = self.hash("table") % p

    def hash(self, tag: str, data: str = "") -> int:
        parts = (len(part).to_bytes(8, "big") + part for part in (tag.encode(), data.encode()))
        self.digest = hashlib.sha256(self.digest + b"".join(parts)).digest()
        return int.from_bytes(self.digest, "big")

    def interpolate(self, values: list[int], point: int) -> int:
        """Lagrange's formula, for the polynomial that has these values at 0, 1, 2 and so on."""
        total, earlier, divisor, p = 0, 1, 1, self.prime
        for at, value in enumerate(values):
            total = (total * (point - at) + value * earlier) % p
            earlier = earlier * (point - at) * (at + 1 - len(values)) * pow(at + 1, -1, p) % p
            divisor = divisor * (-at or 1) % p
        return total * pow(divisor, -1, p) % p

    def check(self, problem: Board | GeneralRules | Puzzle | Cover, claim: Table) -> dict[int, int]:
        """Checks a claim, and returns its counts by size. With `all` there is one, under 0."""
        order = [number(word, "order", 2**63) for word in words_of(claim["order"])]
        require(len(order) <= 4_000_000, "order", "too many steps", 2)
        most = 1 << len(order)
        counts = [number(word, "counts", most) for word in words_of(claim["counts"])]
        least, size_facts, p = 0, [], self.prime
        if claim["sizes"] in ("all", "each"):
            fits = len(counts) == 1 if claim["sizes"] == "all" else counts[-1:] != [0]
        else:
            ends = claim["sizes"].split("..")
            least, most = (number(end, "sizes", MOST_VALUES - 1) for end in ends)
            fits = len(counts) == most - least + 1 > 0
            size_facts = [Fact(("size",), most + 1, least)]
        require(fits, "counts", "they do not go with `sizes`")

        # The claimed sum: over all ways to make the remaining steps, the product of the weights
        # of the facts' values, and of r for each piece or option, adds up to `total`.
        r = 1 if claim["sizes"] == "all" else self.table_point
        total = sum(count * pow(r, size, p) for size, count in enumerate(counts, least)) % p
        weights: dict[Fact, list[int]] = {}
        place = "counts"
        for changes, size, is_forced in problem.steps(claim["symmetry"], order):
            changes |= {fact: add(size) for fact in size_facts}
            place, words = next(self.lines, ("rounds.txt, at its end", []))
            require(len(words) == len(changes) + 1, place, f"expected {len(changes) + 1} values")
            q = [number(word, place, p - 1) for word in words]
            require(((0 if is_forced else q[0]) + r**size * q[1]) % p == total, place,
                    "skipping and taking the step do not add up to the claim")
            s = self.hash("round", " ".join(words)) % p
            total = self.interpolate(q, s)
            for fact, change in changes.items():
                old = weights.get(fact) or [int(fact.accepts(x)) for x in range(fact.values)]
                taken = [old[new] if (new := change(x)) < len(old) else 0 for x in range(len(old))]
                weights[fact] = [(a + s * (b - a)) % p for a, b in zip(old, taken, strict=True)]
        empty = 1
        for fact in {*weights, *problem.initial, *size_facts}:
            empty = empty * (weights[fact][0] if fact in weights else fact.accepts(0)) % p
        require(empty == total, place, "the last claim is not the weight of the empty solution")
        return dict(enumerate(counts, least))


def answer(statement: Table, proof: Proof) -> str:
    families = {2: ["board", "cover"], 5: ["board", "graph", "puzzle"], 8: ["puzzle"]}
    possible = families[statement["format"]]
    family = next((name for name in possible if name in statement), possible[0])
    fields: dict[str, type] = {"format": int, "question": str, "answer": str, "claims": list}
    require_fields(statement, "format", **fields, **{family: dict})
    table, claims = statement[family], statement["claims"]
    require(claims, "claims", "there is none")
    for claim in claims:
        require_fields(claim, "claims", symmetry=str, sizes=str, counts=str, order=str)
    # Vertices and options are not spelled out, so no more are set up than the claims have steps for.
    steps = len(words_of(claims[0]["order"]))
    if family == "puzzle":
        [(family, table)] = table.items()
        problem: Board | GeneralRules | Puzzle | Cover = Puzzle(family, table, steps)
        require(Puzzle.is_extended(table) == (statement["format"] == 8), "format",
                "a puzzle takes format 5 if that can state it, and otherwise 8")
    elif statement["format"] == 5:
        problem = GeneralRules(table, family == "graph", steps)
    else:
        problem = Board(table) if family == "board" else Cover(table)
    question = statement["question"]
    require(question in ("count", "by-size", "max", "min"), "question", "no such question")
    implied = question if question in ("max", "min") else "any"
    pieces = table.get("pieces", implied)
    symmetry: str = table.get("symmetry", "none")
    require((question == "count" or pieces == implied) and (implied == "any" or symmetry == "none"),
            "question", "it does not go with `pieces` and `symmetry`")

    # The answer is the mean of the counts under these symmetries, by Burnside's lemma.
    turns: dict[str, list[str]] = {
        name: [name] for name in SYMMETRIES[1:]
        if name in problem.group and name != "three-quarter-turn"}
    classes = {"unique": problem.group, "unique-shifts": problem.group}
    terms = {"none": ["identity"], **classes, **turns}.get(symmetry, [])
    require(terms, "symmetry", "the problem has no such symmetry")
    needed = ["identity", *terms] if pieces in ("max", "min") and symmetry in turns else terms
    require([claim["symmetry"] for claim in claims] == needed, "claims", f"expected {needed}")
    tables = [(claim["sizes"], proof.check(problem, claim)) for claim in claims]
    for place, _ in proof.lines:
        require(False, place, "there is no step for this round")

    def mean(size: int | None) -> int:
        total = 0
        for sizes, counts in tables[-len(terms):]:
            is_known = sizes == "all" if size is None else sizes != "all" and size in counts
            require(is_known or sizes == "each", "sizes", "they do not give the count asked for")
            total += sum(counts.values()) if size is None else counts.get(size, 0)
        require(total % len(terms) == 0, "counts", "their mean is no whole number")
        return total // len(terms)

    if question == "by-size":
        require(all(sizes == "each" for sizes, _ in tables), "sizes", "expected `each`")
        return " ".join(str(mean(size)) for size in range(max(len(counts) for _, counts in tables)))
    if pieces not in ("max", "min"):
        return str(mean(None if pieces == "any" else number(pieces, "pieces", 2**64 - 1)))
    # The sizes that occur can have gaps, so every better size must be in the identity's table.
    sizes, occurring = tables[0][0], [size for size, count in tables[0][1].items() if count]
    require(sizes == "each" or pieces == "min" and sizes.startswith("0..") and occurring,
            "sizes", f"they do not settle the {pieces}")
    if not occurring:
        return "0" if question == "count" else "no solution"
    best = max(occurring) if pieces == "max" else min(occurring)
    return str(mean(best) if question == "count" else best)


def main() -> None:
    sys.set_int_max_str_digits(0)
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    try:
        text = read_text(folder / "certificate.toml")
        statement = read_toml(text)
        require(statement["format"] in (2, 5, 8), "format",
                "this script checks formats 2, 5 and 8")
        proved = answer(statement, Proof(text, read_text(folder / "rounds.txt")))
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        sys.exit(f"rejected: certificate.toml or rounds.txt is damaged: {error!r}")
    require(proved == statement["answer"], "answer", f"the claims give {proved[:80]!r}")
    problem = statement.get("board", "the problem in certificate.toml")
    print(f"proved: the {statement['question']} of {problem!a}", file=sys.stderr)
    by_size = (f"{size} {count}" for size, count in enumerate(proved.split() or ["0"]))
    print("\n".join(by_size) if statement["question"] == "by-size" else proved)


if __name__ == "__main__":
    main()
