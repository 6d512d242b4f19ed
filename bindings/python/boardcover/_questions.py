"""What can be asked of a problem."""

import json
import operator
import os
from collections.abc import Generator, Iterable, Set
from contextlib import closing
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal, Unpack, get_args, overload

from . import _files, _native
from ._cnf import Cnf
from ._files import Text
from ._frequencies import Frequencies
from ._keywords import Options, is_on, search_settings, whole_number
from ._placement import Part, Placement, Solvable
from ._replies import answered, require_answer, tell

if TYPE_CHECKING:
    from ._native import _Reply

Ask = Literal["count", "max", "min"]


def _required(problem: Solvable[Part]) -> Solvable[Part]:
    if not isinstance(problem, Solvable):
        raise TypeError(f"expected a problem, such as Problem('queens', 8), but got {problem!r}")
    return problem


def _wrapped_of(problem: Solvable[Any]) -> _native.Wrapped:
    return _required(problem)._wrapped


def _first(problem: Solvable[Part], reply: "_Reply") -> Placement[Part] | None:
    found = answered(problem, reply)["solutions"]
    return problem._placement(found[0]) if found else None


@overload
def count(
    problem: Solvable[Any], *, by_size: Literal[False] = False, **options: Unpack[Options]
) -> int: ...
@overload
def count(
    problem: Solvable[Any], *, by_size: Literal[True], **options: Unpack[Options]
) -> list[int]: ...
def count(problem: Solvable[Any], *, by_size: bool = False, **options: Unpack[Options]) -> object:
    """The number of solutions. With `by_size`, a list of those with 0 pieces, with 1, and so on."""
    reply = _wrapped_of(problem).count(is_on("by_size", by_size), search_settings(options))
    answered(problem, reply)
    return reply["by_size"] if by_size else reply["number"]


def frequencies(
    problem: Solvable[Any], *, verify: bool = False, **options: Unpack[Options]
) -> Frequencies:
    """In how many solutions each square, vertex, tile, value or option occurs. With `verify`, two ways must agree.

    >>> from boardcover import Problem
    >>> found = frequencies(Problem("kings", (1, 3), pieces=2))
    >>> found.total, found[0, 1], found.forced
    (1, 0, [(0, 0), (0, 2)])
    """
    reply = _wrapped_of(problem).frequencies(is_on("verify", verify), search_settings(options))
    answered(problem, reply)
    total, tallies = reply["number"], reply["tallies"]
    assert total is not None and tallies is not None, "an answer has both"
    return Frequencies(problem, total, tallies)


def obstacle(problem: Solvable[Any]) -> str | None:
    """Why there is no solution, if that is known without a search. `None` does not mean that there is one.

    It knows of givens or placed pieces that clash, an item that no option covers, an area and a colouring. Its rows and
    columns count from 1.
    """
    return _wrapped_of(problem).obstacle()


def solve(
    problem: Solvable[Part], *, random: bool = False, **options: Unpack[Options]
) -> Placement[Part] | None:
    """One solution, or `None`. With `random` it is drawn uniformly, by `seed` or else by a fresh one."""
    return _first(
        problem, _wrapped_of(problem).solve(is_on("random", random), search_settings(options))
    )


def solutions(
    problem: Solvable[Part],
    *,
    limit: int | None = None,
    random: bool = False,
    **options: Unpack[Options],
) -> Generator[Placement[Part], None, None]:
    """Each solution, or the first `limit`, or with `random` so many independent draws.

    The search goes on only while the next solution is waited for, and ends when the generator is closed or dropped.
    More `threads` than one would search ahead. With `limit=1` it gives that of `solve`, which may not be the first.
    """
    wrapped = _wrapped_of(problem)
    random = is_on("random", random)
    if limit is not None:
        limit = whole_number("`limit`", limit, least=1, most=2**64 - 1)
    elif random:
        raise ValueError("random draws never end; say how many with `limit`")
    if options.get("threads") is None:
        options["threads"] = 1
    settings = search_settings(options)

    def listed() -> Generator[Placement[Part], None, None]:
        with closing(wrapped.solutions(limit, random, settings)) as listing:
            while True:
                reply = listing.read()
                tell(reply["notes"])
                yield from map(problem._placement, reply["solutions"])
                if reply["ending"] is not None:
                    return require_answer(problem, reply)

    return listed()


def maximum(problem: Solvable[Part], **options: Unpack[Options]) -> Placement[Part] | None:
    """A solution with the most pieces, or `None`. The problem may have no number of `pieces`, and no `invariant`.

    It replaces the problem's default number of pieces, so to `check` the result, state the problem with `pieces="max"`.
    """
    return _first(problem, _wrapped_of(problem).maximum(search_settings(options)))


def minimum(problem: Solvable[Part], **options: Unpack[Options]) -> Placement[Part] | None:
    """As `maximum`, but with the fewest. If the problem names no rule, it is `"dominating"`; `check` needs that."""
    return _first(problem, _wrapped_of(problem).minimum(search_settings(options)))


def check(
    problem: Solvable[Any],
    solution: Iterable[Any] | Text,
    *,
    kinds: Iterable[int] | None = None,
    **options: Unpack[Options],
) -> Literal[True]:
    """`True` if this is a solution of the problem. Otherwise it raises `CheckFailed`, which says what is wrong.

    `solution` is a `Placement`, or such parts as one has: squares, vertices, tiles, rows or options. `kinds` then has
    the kind of each piece, if there are several. The text or the `Path` of a file that the command's `check` reads will
    also do. If the problem asks for the most or the fewest pieces, that number is found, and the solution must have it.

    >>> from boardcover import Problem
    >>> check(Problem("queens", 4), [(0, 1), (1, 3), (2, 0), (3, 2)])
    True
    """
    wrapped = _wrapped_of(problem)
    settings = search_settings(options)
    if isinstance(solution, _files.FILES):
        if kinds is not None:
            raise ValueError("a file has its own kinds; leave out `kinds`")
        answered(problem, wrapped.check_file(_files.given("the solution", solution), settings))
        return True

    parts = _files.listed("the solution", solution)
    if kinds is None:
        kinds = solution.kinds if isinstance(solution, Placement) else [0] * len(parts)
    elif isinstance(solution, Set):
        raise ValueError(
            "the solution is a set, which has no order to go with `kinds`; give a list"
        )
    numbers = [whole_number("a kind", kind) for kind in _files.ordered("`kinds`", kinds)]
    if len(numbers) != len(parts):
        raise ValueError(f"the solution has {len(parts)} parts, but `kinds` has {len(numbers)}")
    reply = wrapped.check(problem._numbered(parts), numbers, settings)
    reply["story"] += problem._numbering()
    answered(problem, reply)
    return True


@overload
def verify(
    problem: Solvable[Any],
    *,
    ask: Literal["count"] = "count",
    engines: Iterable[str] | None = None,
    expect: int | None = None,
    **options: Unpack[Options],
) -> int: ...
@overload
def verify(
    problem: Solvable[Any],
    *,
    ask: Ask,
    engines: Iterable[str] | None = None,
    expect: int | None = None,
    **options: Unpack[Options],
) -> int | None: ...
def verify(
    problem: Solvable[Any],
    *,
    ask: Ask = "count",
    engines: Iterable[str] | None = None,
    expect: int | None = None,
    **options: Unpack[Options],
) -> int | None:
    """The answer, once independent engines agree on it or a proof of it is checked. `None` is an optimum of nothing.

    It raises `CheckFailed` if anything contradicts it, such as `expect`, and `Stopped` if nothing confirms it.
    """
    # By way of `Decimal` a number may have more digits than `str` writes.
    digits = None if expect is None else str(Decimal(operator.index(expect)))
    names = _engines(engines, options)
    reply = _wrapped_of(problem).verify(asked(ask), names, digits, search_settings(options))
    return answered(problem, reply)["number"]


def certify(
    problem: Solvable[Any],
    folder: str | os.PathLike[str],
    *,
    ask: Ask = "count",
    proof: str | None = None,
    **options: Unpack[Options],
) -> int | None:
    """As `verify`, and writes a proof to a new `folder`, for `boardcover check --certificate`."""
    path = os.fspath(folder)
    reply = _wrapped_of(problem).certify(asked(ask), path, proof, search_settings(options))
    return answered(problem, reply)["number"]


def asked(ask: Ask) -> Ask:
    if ask not in get_args(Ask):
        raise ValueError(f"`ask` is count, max or min, not {ask!r}")
    return ask


def _engines(engines: Iterable[str] | None, options: Options) -> list[str]:
    if engines is None:
        return []
    names = engines.split(",") if isinstance(engines, str) else list(engines)
    if not names:
        raise ValueError("`engines` is empty; name some, or for the default give None")
    if options.get("engine") is not None:
        raise ValueError("give `engine` or `engines`, not both")
    return names


def compare(
    problems: Solvable[Any] | Iterable[Solvable[Any]],
    *,
    ask: Ask | Literal["solve"] = "count",
    engines: Iterable[str] | None = None,
    runs: int | None = None,
    warmup: int | None = None,
    **options: Unpack[Options],
) -> list[dict[str, Any]]:
    """Times the engines on a problem or on several, and gives a flat row for each, as `pandas.DataFrame` takes them.

    A row has the fields of the command's JSON, with times in seconds. `time_limit` is for each run: an engine that
    passes it has that as its `status`. Answers that differ raise `CheckFailed`.
    """
    if ask != "solve":
        asked(ask)
    names = _engines(engines or None, options)
    runs = None if runs is None else whole_number("`runs`", runs, least=1)
    warmup = None if warmup is None else whole_number("`warmup`", warmup)
    settings = search_settings(options)
    rows = []
    for problem in [problems] if isinstance(problems, Solvable) else problems:
        reply = answered(problem, _wrapped_of(problem).compare(ask, names, runs, warmup, settings))
        rows += [{**_row(record), "problem": reply["subject"]} for record in reply["records"]]
    return rows


def _row(record: str) -> dict[str, Any]:
    """A record without its nested fields. Its answers are strings in JSON, and become numbers."""
    row: dict[str, Any] = json.loads(record)
    for name in ("answer", "lower", "upper"):
        # By way of `Decimal` a number may have more digits than `int` reads.
        row[name] = int(Decimal(row[name])) if (row[name] or "").isdigit() else None
    return {name: value for name, value in row.items() if name not in ("type", "optimum")}


def cnf(problem: Solvable[Part], **options: Unpack[Options]) -> Cnf[Part]:
    """The problem as a formula. `amo`, `cardinality` and `break_symmetry` choose its encoding."""
    return Cnf(_required(problem), search_settings(options))
