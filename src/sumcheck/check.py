#!/usr/bin/env python3
"""Checks a boardcover certificate of format 2, and prints the answer that it proves.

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
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

Point = tuple[int, int]
Table = dict[str, Any]
Change = Callable[[int], int]  # The new value. One that the fact does not have is forbidden.
FORBIDDEN = MOST_VALUES = 4096
# In the position of a name, 4 transposes, then 2 flips the rows and 1 the columns.
SYMMETRIES = ["identity", "mirror-columns", "mirror-rows", "half-turn", "diagonal",
              "quarter-turn", "three-quarter-turn", "antidiagonal"]


class Fact(NamedTuple):
    name: Hashable
    values: int = 2  # It has one of 0 to values - 1,
    least: int = 0  # and a solution leaves it with this or more.


class Step(NamedTuple):
    changes: dict[Fact, Change]
    size: int = 1
    is_forced: bool = False


def require(holds: object, field: str, why: str, status: int = 1) -> None:
    if not holds:
        place = field if field.startswith("rounds") else f"certificate.toml, `{field}`"
        print(f"{'rejected' if status == 1 else 'not checked'}: {place}: {why}", file=sys.stderr)
        sys.exit(status)


def require_fields(table: Table, name: str, **types: type) -> None:
    found = {field: type(value) for field, value in table.items()}
    require(found == types, name, f"expected just the fields {', '.join(types)}")


def number(word: str, field: str, most: int) -> int:
    is_plain = len(word) <= most.bit_length() // 3 + 1 and re.fullmatch("0|[1-9][0-9]*", word)
    require(is_plain and int(word) <= most, field, f"{word[:40]!r} is no number in range")
    return int(word)


def add(amount: int) -> Change:
    return lambda value: value + amount


def raise_to(highest: int) -> Change:
    return lambda value: min(value + 1, highest)


def share(colour: int) -> Change:
    """The colour 1 stands for a use without a colour, which nobody shares."""
    return lambda value: colour if value == 0 or value == colour > 1 else FORBIDDEN


class Board:
    def __init__(self, table: Table) -> None:
        require_fields(table, "board", piece=str, plural=str, leaps=list, rides=list, rule=str,
                       pieces=str, symmetry=str, topology=str, rows=int, columns=int, grid=str)
        self.rows, self.columns, self.rule = table["rows"], table["columns"], table["rule"]
        grid = table["grid"].removesuffix("\n").split("\n") if table["grid"] else []
        require(len(grid) == self.rows and self.columns >= 0, "grid", "it must have `rows` lines")
        require(all(len(row) == self.columns and set(row) <= set(".*#@") for row in grid),
                "grid", "a line must have `columns` symbols from . * # @")
        self.cells = {(r, c): it for r, row in enumerate(grid) for c, it in enumerate(row)}
        self.sites = {square for square, symbol in self.cells.items() if symbol in ".@"}
        joins = {"plane": (False, False), "cylinder": (False, True), "torus": (True, True)}
        require(table["topology"] in joins, "topology", "no such topology")
        self.joins = joins[table["topology"]]
        rules = ("nonattacking", "dominating", "independent-dominating")
        require(self.rule in rules, "rule", "no such rule")
        self.leaps, self.rides = ([(d, r) for d, r in table[it]] for it in ("leaps", "rides"))
        moves = self.leaps + self.rides
        require(all(type(x) is int and abs(x) <= 10**7 for move in moves for x in move)
                and all(it == sorted(it) for it in (self.leaps, self.rides))
                and min(moves, default=(1, 1)) > (0, 0) and len(set(moves)) == len(moves) <= 512,
                "leaps", "the moves must be distinct and lead forwards, in ascending order")
        is_square = self.rows == self.columns and self.joins[0] == self.joins[1]
        self.group = [it for it in SYMMETRIES[: 8 if is_square else 4] if self.is_kept_by(it)]
        self.initial: list[Fact] = []  # The facts that count even if no step changes them.

    def image(self, symmetry: str, point: Point, is_move: bool = False) -> Point:
        bits = SYMMETRIES.index(symmetry)
        row, column = point[::-1] if bits & 4 else point
        last_row, last_column = (0, 0) if is_move else (self.rows - 1, self.columns - 1)
        return last_row - row if bits & 2 else row, last_column - column if bits & 1 else column

    def is_kept_by(self, symmetry: str) -> bool:
        both_ways = [{*it, *((-d, -r) for d, r in it)} for it in (self.leaps, self.rides)]
        return all(it == {self.image(symmetry, m, True) for m in it} for it in both_ways) and all(
            self.cells[self.image(symmetry, square)] == it for square, it in self.cells.items())

    def landing(self, start: Point, move: Point, times: int) -> Point:
        row, column = start[0] + times * move[0], start[1] + times * move[1]
        return (row % self.rows if self.joins[0] else row,
                column % self.columns if self.joins[1] else column)

    def line(self, start: Point, ride: Point) -> frozenset[Point]:
        """The sites that a ride joins: it stops at a wall, an edge or its own start."""
        squares = {start}
        for way in (1, -1):
            square = self.landing(start, ride, way)
            while square != start and self.cells.get(square, "#") != "#":
                squares.add(square)
                square = self.landing(square, ride, way)
        return frozenset(squares & self.sites)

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
                leapt_to |= {position[it] for it in landings - {site} if it in position}
            changes = {}
            if self.rule != "dominating":
                changes[Fact(("ruled out", at))] = add(1)
                changes |= {Fact(("ruled out", it)): raise_to(1) for it in leapt_to if it > at}
                changes |= {Fact(line): add(1) for line in lines}
            if self.rule != "dominating" and (at in leapt_to or len(set(lines)) < len(lines)):
                changes = {Fact("never", 1): add(1)}  # The orbit attacks itself.
            elif self.rule != "nonattacking":
                reached = {at, *leapt_to, *(position[it] for _, line in lines for it in line)}
                changes |= {self.initial[it]: raise_to(1) for it in reached}
            yield Step(changes, len(orbit), self.cells[min(orbit)] == "@")


class Cover:
    def __init__(self, table: Table) -> None:
        require_fields(table, "cover", primary=list, secondary=list, options=list)
        bounds = {name: (least, most) for name, least, most in table["primary"]}
        colours: dict[str, dict[str, int]] = {name: {"": 1} for name in table["secondary"]}
        require(len(bounds | colours) == len(table["primary"] + table["secondary"])
                and all(re.fullmatch("[^:|]+", name) for name in bounds | colours)
                and all(type(a) is type(b) is int and 0 <= a <= b > 0 for a, b in bounds.values()),
                "primary", "an item is declared twice, or has a bad name or bounds")
        self.options = {}
        for at, words in enumerate(table["options"]):
            option = dict(word.partition(":")[::2] for word in words)
            require(type(words) is list and len(option) == len(words)
                    and all(re.fullmatch("[^:|]+(:[^:|]+)?", word) for word in words)
                    and all(it in colours or it in bounds and not option[it] for it in option),
                    "options", f"option {at + 1} has a repeated or unknown item")
            for name in option.keys() & colours.keys():
                colours[name].setdefault(option[name], len(colours[name]) + 1)
            if any(name in bounds for name in option):
                self.options[at] = option
        uses = Counter(name for option in self.options.values() for name in option)
        steps = len(self.options)
        # An item that is in every option limits the size of a solution, and so every other item.
        largest = min((bounds[it][1] for it in bounds if uses[it] == steps), default=steps)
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
            self.changes |= {(name, it): (fact, share(value)) for it, value in values.items()}
        self.initial, self.group = [fact for fact, _ in self.changes.values()], ["identity"]
        require(all(it.values <= MOST_VALUES for it in self.initial), "primary", "too large", 2)

    def steps(self, _: str, order: list[int]) -> Iterator[Step]:
        require(sorted(order) == list(self.options), "order", "it must name each step once")
        for at in reversed(order):
            yield Step(dict(self.changes[entry] for entry in self.options[at].items()))


class Proof:
    """Reads the rounds. Each random number is a hash of all that came before it."""

    def __init__(self, statement: str, rounds: str) -> None:
        numbered = enumerate(rounds.split("\n"), 1)
        self.lines = ((f"rounds.txt, line {at}", it.split()) for at, it in numbered if it.strip())
        self.digest = bytes(32)
        self.hash("statement", statement.rstrip("\n"))
        while True:  # Miller and Rabin's test, on numbers of 124 bits that are 3 modulo 4.
            self.prime = p = self.hash("prime") >> 132 | 1 << 123 | 3
            if all(pow(self.hash("base"), p // 2, p) in (1, p - 1) for _ in range(64)):
                break
        self.table_point = self.hash("table") % p

    def hash(self, tag: str, data: str = "") -> int:
        parts = (len(it).to_bytes(8, "big") + it for it in (tag.encode(), data.encode()))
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

    def check(self, problem: Board | Cover, claim: Table) -> dict[int, int]:
        """Checks a claim, and returns its counts by size. With `all` there is one, under 0."""
        order = [number(word, "order", 2**63) for word in claim["order"].split()]
        require(len(order) <= 4_000_000, "order", "too many steps", 2)
        most = 1 << len(order)
        counts = [number(word, "counts", most) for word in claim["counts"].split()]
        least, size_facts, p = 0, [], self.prime
        if claim["sizes"] in ("all", "each"):
            fits = len(counts) == 1 if claim["sizes"] == "all" else counts[-1:] != [0]
        else:
            ends = claim["sizes"].split("..")
            least, most = (number(it, "sizes", MOST_VALUES - 1) for it in ends)
            fits = len(counts) == most - least + 1 > 0
            size_facts = [Fact(("size",), most + 1, least)]
        require(fits, "counts", "they do not go with `sizes`")

        # The claim: over all ways to make the remaining steps, the product of the weights of the
        # facts' values, and of r for each piece or option, adds up to `total`.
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
                old = weights.get(fact) or [int(x >= fact.least) for x in range(fact.values)]
                taken = [old[new] if (new := change(x)) < len(old) else 0 for x in range(len(old))]
                weights[fact] = [(a + s * (b - a)) % p for a, b in zip(old, taken, strict=True)]
        product = 1
        for fact in {*weights, *problem.initial, *size_facts}:
            product = product * (weights[fact][0] if fact in weights else fact.least == 0) % p
        require(product == total, place, "the last claim is not the weight of the empty solution")
        return dict(enumerate(counts, least))


def answer(statement: Table, proof: Proof) -> str:
    kind = "board" if "board" in statement else "cover"
    fields: dict[str, type] = {"format": int, "question": str, "answer": str, "claims": list}
    require_fields(statement, "format", **fields, **{kind: dict})
    problem = Board(statement[kind]) if kind == "board" else Cover(statement[kind])
    question, claims = statement["question"], statement["claims"]
    require(question in ("count", "by-size", "max", "min"), "question", "no such question")
    implied = question if question in ("max", "min") else "any"
    pieces = statement[kind].get("pieces", implied)
    symmetry: str = statement[kind].get("symmetry", "none")
    require((question == "count" or pieces == implied) and (implied == "any" or symmetry == "none"),
            "question", "it does not go with `pieces` and `symmetry`")

    # The answer is the mean of the counts under these symmetries, by Burnside's lemma.
    turns: dict[str, list[str]] = {
        it: [it] for it in ("half-turn", "quarter-turn") if it in problem.group}
    terms = {"none": ["identity"], "unique": problem.group, **turns}.get(symmetry, [])
    require(terms, "symmetry", "the problem has no such symmetry")
    needed = ["identity", *terms] if pieces in ("max", "min") and symmetry in turns else terms
    for claim in claims:
        require_fields(claim, "claims", symmetry=str, sizes=str, counts=str, order=str)
    require([it["symmetry"] for it in claims] == needed, "claims", f"expected {needed}")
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
        return " ".join(str(mean(size)) for size in range(max(len(it) for _, it in tables)))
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
        text = (folder / "certificate.toml").read_text("utf-8-sig")
        statement = tomllib.loads(text)
        require(statement["format"] <= 2, "format", "use the check.py that came with it", 2)
        require(statement["format"] == 2, "format", "this script checks format 2")
        proved = answer(statement, Proof(text, (folder / "rounds.txt").read_text("utf-8-sig")))
    except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        sys.exit(f"rejected: certificate.toml or rounds.txt is damaged: {error!r}")
    require(proved == statement["answer"], "answer", f"the claims give {proved[:80]!r}")
    problem = statement.get("board", "the cover in certificate.toml")
    print(f"proved: the {statement['question']} of {problem!a}", file=sys.stderr)
    by_size = (f"{size} {count}" for size, count in enumerate(proved.split() or ["0"]))
    print("\n".join(by_size) if statement["question"] == "by-size" else proved)


if __name__ == "__main__":
    main()
