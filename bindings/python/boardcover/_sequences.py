"""A problem on several boards: its terms, and their formula."""

import itertools
import json
import math
import operator
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING, Any, SupportsIndex, Unpack, cast

from . import _files, _native
from ._keywords import Options, search_settings, whole_number
from ._placement import Solvable, native_spec
from ._problems import on_a_board
from ._questions import Ask, asked, count, maximum, minimum
from ._replies import LOGGER, Stopped, require_answer, tell
from ._tiles import Shape

if TYPE_CHECKING:
    from ._native import _Found

Sides = int | str | range


def _sides(sides: Sides) -> str:
    if not isinstance(sides, range):
        return str(sides)
    if not sides or sides.step < 0:
        raise ValueError(f"{sides!r} has no sides, or runs backwards")
    return f"{sides.start}..{sides[-1]}:{sides.step}"


class Family:
    """One problem on several boards, for `terms` and `formula`.

    `sizes` is a `range` of sides, `(rows, columns)` of which one or both are ranges, or the command's text, such as
    `"3x0.."`. `offset` numbers the boards from there, and `antidiagonals` takes an array in the order of a b-file. The
    other keywords are those of `Problem` or of `Tiling`.
    """

    def __init__(
        self,
        piece: str | Mapping[str, Shape],
        sizes: Sides | tuple[Sides, Sides],
        *,
        offset: int | None = None,
        antidiagonals: bool = False,
        **keywords: object,
    ) -> None:
        size = "x".join(map(_sides, sizes)) if isinstance(sizes, tuple | list) else _sides(sizes)
        keywords |= {"offset": offset, "antidiagonals": antidiagonals}
        self._spec = native_spec(*on_a_board(piece, size, keywords))
        # A bad value is refused now, and not at the first question.
        self._boards()

    def _boards(self) -> _native.Boards:
        return _native.Boards(*self._spec)


def terms(
    family: Family, *, ask: Ask = "count", **options: Unpack[Options]
) -> dict[Any, int | None]:
    """The answer for each n, or for each `(rows, columns)` of an array. `None` is an optimum of nothing.

    The time limit is for all the boards together. If it is reached, `Stopped.terms` has the answers so far.

    >>> terms(Family("kings", (2, range(1, 5)), pieces="any"))
    {1: 3, 2: 5, 3: 11, 4: 21}
    """
    if not isinstance(family, Family):
        raise TypeError(f"expected a family, such as Family('queens', '1..8'), but got {family!r}")
    answers, last = family._boards().terms(asked(ask), search_settings(options))
    tell(last["notes"])
    try:
        require_answer(None, last)
    except Stopped as stopped:
        stopped.terms = dict(answers)
        raise
    return dict(answers)


@dataclass(frozen=True)
class Formula:
    """The shortest linear recurrence of a sequence, and what follows from it. `print` gives the command's lines.

    SymPy and PARI/GP read its expressions.
    """

    signature: tuple[int, ...]
    """From n = `recurrence_from` on, a(n) is the first of these times a(n-1), plus the second times a(n-2), …"""
    recurrence_from: int
    generating_function: str
    """In x. `numerator` and `denominator` have its coefficients, by ascending powers."""
    numerator: tuple[int, ...]
    denominator: tuple[int, ...]
    closed_forms: tuple[str, ...]
    """A polynomial in n for each residue of n modulo their number, from n = `closed_forms_from` on. Most have none."""
    closed_forms_from: int | None
    growth: float | None
    """The limit superior of a(n)^(1/n), if it is above 1."""
    proved: bool
    predicted: int | None
    """If it is not proved, how many terms it has predicted."""
    _lines: tuple[str, ...] = field(repr=False, compare=False)

    def __str__(self) -> str:
        return "\n".join(self._lines)


def _formula(found: "_Found") -> Formula:
    tell(found["notes"])
    record = json.loads(found["record"])
    if not record["complete"]:
        raise Stopped(found["account"])
    LOGGER.info("%s", found["account"])

    def numbers(name: str) -> tuple[int, ...]:
        # By way of `Decimal` a number may have more digits than `int` reads.
        return tuple(int(Decimal(number)) for number in record[name])

    return Formula(
        signature=numbers("signature"),
        recurrence_from=record["recurrence_from"],
        generating_function=record["generating_function"],
        numerator=numbers("numerator"),
        denominator=numbers("denominator"),
        closed_forms=tuple(record["closed_forms"]),
        closed_forms_from=record["closed_forms_from"],
        growth=record["growth"] and float(record["growth"]),
        proved=record["proved"],
        predicted=record["predicted"],
        _lines=tuple(found["lines"]),
    )


def formula(
    sequence: Family | Callable[[int], Solvable[Any]] | Iterable[int],
    *,
    ask: Ask = "count",
    offset: int | None = None,
    **options: Unpack[Options],
) -> Formula:
    """The formula of a family's answers. It raises `Stopped` if there is none by `time_limit`, 60 seconds unless set.

    It also takes a function from n to a problem, or a list of terms, none of which is negative. Their first n is
    `offset`, or else 0, and their formula is never proved.

    >>> formula(Family("knights", "0..", pieces=2)).closed_forms
    ('(n^4 - 9*n^2 + 24*n - 16)/2',)
    """
    if isinstance(sequence, Family):
        if offset is not None:
            raise ValueError("a family numbers its own boards; give `offset` to `Family`")
        return _formula(sequence._boards().formula(asked(ask), _timed(options)))

    first = 0 if offset is None else whole_number("`offset`", offset)
    conjecturer = _native.Conjecturer(first, _timed(options))
    if callable(sequence):
        for n in itertools.count(first):
            left: Options = {**options, "time_limit": conjecturer.seconds_left()}
            if not conjecturer.push(_answer(sequence(n), n, ask, left)) or conjecturer.has_enough():
                break
    elif isinstance(sequence, Solvable):
        raise TypeError("a formula is for several boards; give a Family, such as one on '3x0..'")
    elif ask != "count" or options.keys() - {"time_limit"}:
        raise ValueError(
            "nothing is searched for in a list of terms; give only `offset` and `time_limit`"
        )
    else:
        given = _files.ordered("the terms", sequence)
        all(conjecturer.push(_term(term)) for term in given)
    return _formula(conjecturer.found())


def _timed(options: Options) -> list[tuple[str, str]]:
    """No time limit would be the default one, so an endless one becomes some centuries."""
    is_endless = options.get("time_limit") == math.inf
    return search_settings({**options, "time_limit": 1e10} if is_endless else options)


def _term(term: object) -> int:
    with suppress(TypeError):
        number = operator.index(cast(SupportsIndex, term))
        if number >= 0 and not isinstance(term, bool):
            return number
    raise ValueError(f"a term is {term!r}; give whole numbers from 0")


def _answer(problem: Solvable[Any], n: int, ask: Ask, options: Options) -> int:
    try:
        if asked(ask) == "count":
            return count(problem, **options)
        best = maximum(problem, **options) if ask == "max" else minimum(problem, **options)
    except Stopped as stopped:
        raise Stopped(
            f"no recurrence has predicted enough of the terms before n = {n}"
        ) from stopped
    if best is None:
        raise ValueError(f"there is no solution for n = {n}, and so no term; give a later `offset`")
    return best.kinds.count(0)
