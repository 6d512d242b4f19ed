"""What can be asked of a problem."""

import json
import operator
import os
from collections.abc import Generator, Iterable
from contextlib import closing
from decimal import Decimal
from typing import Any, Generic, Literal, Unpack, get_args, overload

from ._command import (
    Call,
    CheckFailed,
    Options,
    Record,
    Stopped,
    flags,
    is_on,
    records,
    search_flags,
    text,
    whole,
)
from ._placement import Part, Placement, Solvable

Ask = Literal["count", "max", "min"]


def _answers(
    problem: Solvable[Any], command: str, options: Options, **own: object
) -> Generator[Record, None, None]:
    """The records of a command, of which the last is its result. That also has the bounds of a stopped run."""
    if not isinstance(problem, Solvable):
        raise TypeError(f"expected a problem, such as Problem('queens', 8), but got {problem!r}")
    question = str(own.get("ask", command)).lower()
    goal = question if question in ("max", "min") else None
    call = problem._call(command, "--format=json", *search_flags(options), *flags(own), goal=goal)
    result: Record = {}
    try:
        with closing(records(call)) as printed:
            for result in printed:
                yield result
    except Stopped as stopped:
        stopped.lower, stopped.upper = whole(result.get("lower")), whole(result.get("upper"))
        if best := result.get("optimum", {}).get("best"):
            stopped.best = Placement(problem, best)
        raise


def _first(
    problem: Solvable[Part], command: str, options: Options, **own: object
) -> Placement[Part] | None:
    *found, _ = _answers(problem, command, options, **own)
    return Placement(problem, found[0]) if found else None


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
    [result] = _answers(problem, "count", options, by_size=by_size)
    return [whole(it) for it in result["by_size"]] if by_size else whole(result["answer"])


def solve(
    problem: Solvable[Part], *, random: bool = False, **options: Unpack[Options]
) -> Placement[Part] | None:
    """One solution, or `None`. With `random` it is drawn uniformly, by `seed` or else by a fresh one."""
    return _first(problem, "solve", options, random=random)


def solutions(
    problem: Solvable[Part],
    *,
    limit: int | None = None,
    random: bool = False,
    **options: Unpack[Options],
) -> Generator[Placement[Part], None, None]:
    """Each solution, or the first `limit`, or with `random` so many independent draws.

    The search goes on only while the next solution is waited for, and ends when the generator is closed or dropped.
    More `threads` than one would search ahead.
    """
    if is_on("random", random) and limit is None:
        raise ValueError("random draws never end; say how many with `limit`")
    options = {"threads": 1, **options}
    with closing(
        _answers(problem, "solve", options, all=limit is None, limit=limit, random=random)
    ) as answers:
        yield from (Placement(problem, it) for it in answers if it["type"] != "result")


def maximum(problem: Solvable[Part], **options: Unpack[Options]) -> Placement[Part] | None:
    """A solution with the most pieces, or `None`. The problem may have no number of `pieces`, and no `invariant`."""
    return _first(problem, "max", options)


def minimum(problem: Solvable[Part], **options: Unpack[Options]) -> Placement[Part] | None:
    """As `maximum`, but with the fewest. If the problem names no rule, it is `"dominating"`."""
    return _first(problem, "min", options)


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
    [result] = _answers(
        problem,
        "verify",
        options,
        ask=_asked(ask),
        engines=_joined(engines),
        expect=_digits(expect),
    )
    return whole(result["answer"])


def certify(
    problem: Solvable[Any],
    folder: str | os.PathLike[str],
    *,
    ask: Ask = "count",
    proof: str | None = None,
    **options: Unpack[Options],
) -> int | None:
    """As `verify`, and writes a proof to a new `folder`, for `boardcover check --certificate`."""
    [result] = _answers(
        problem, "verify", options, ask=_asked(ask), certificate=os.fspath(folder), proof=proof
    )
    return whole(result["answer"])


def _asked(ask: Ask) -> Ask:
    if ask not in get_args(Ask):
        raise ValueError(f"`ask` is count, max or min, not {ask!r}")
    return ask


def _joined(engines: Iterable[str] | None) -> str | None:
    return engines if engines is None or isinstance(engines, str) else ",".join(engines)


def _digits(number: int | None) -> str | None:
    return None if number is None else str(Decimal(operator.index(number)))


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
    own = {
        "ask": ask,
        "engines": _joined(engines or options.pop("engine", None)),
        "runs": runs,
        "warmup": warmup,
    }
    rows = []
    for problem in [problems] if isinstance(problems, Solvable) else problems:
        for result in _answers(problem, "compare", options, **own):
            numbers = {name: whole(result[name]) for name in ("answer", "lower", "upper")}
            flat = {name: it for name, it in result.items() if name not in ("type", "optimum")}
            rows.append({**flat, **numbers, "problem": str(problem)})
    return rows


class Cnf(Generic[Part]):
    """A formula that has one model for each solution of a problem. `str` gives it as DIMACS."""

    variables: int
    clauses: list[list[int]]
    """As PySAT takes them."""

    def __init__(self, problem: Solvable[Part], dimacs: str) -> None:
        self._problem, self._dimacs = problem, dimacs
        self.variables, self.clauses = json.loads(
            text(Call(["clauses", "cnf"], {"cnf": dimacs.encode()}))
        )

    def decode(self, model: Iterable[int]) -> Placement[Part]:
        """The solution that a solver's model stands for. It raises `ValueError` unless that satisfies the clauses."""
        files = {
            "the formula": self._dimacs.encode(),
            "the model": " ".join(["v", *map(str, model), "0"]).encode(),
        }
        try:
            found, _ = records(Call(["decode", "--format=json", *files], files))
        except CheckFailed as error:
            raise ValueError(*error.args) from None
        return Placement(self._problem, found)

    def __str__(self) -> str:
        return self._dimacs

    def __repr__(self) -> str:
        return f"<Cnf: {len(self.clauses)} clauses over {self.variables} variables>"


def cnf(problem: Solvable[Part], **options: Unpack[Options]) -> Cnf[Part]:
    """The problem as a formula. `amo`, `cardinality` and `break_symmetry` choose its encoding."""
    return Cnf(problem, text(problem._call("export", "--to=dimacs", *search_flags(options))))
