"""Runs a command line, and turns its ending into an exception."""

import json
import logging
import math
import warnings
from collections.abc import Generator, Mapping
from contextlib import closing
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from . import _native

if TYPE_CHECKING:
    from ._placement import Placement

Record = dict[str, Any]
"""A line of the command's JSON."""


class Options(TypedDict, total=False):
    """The keywords that every function takes. They are the command's options of the same names."""

    engine: str | None
    threads: int | None
    time_limit: float | None
    """In seconds."""
    memory_limit: int | str | None
    """In bytes, or as in `"4GiB"`."""
    seed: int | None
    amo: str | None
    cardinality: str | None
    cardinality_order: str | None
    break_symmetry: bool
    sat_solver: str | None


class Stopped(Exception):
    """A run reached its time or memory limit, and has no full answer."""

    lower: int | None = None
    """What was proved of the answer: a bound on a count or on an optimum, or `None`."""
    upper: int | None = None
    best: "Placement[Any] | None" = None
    """The best solution so far, if an optimum was being sought."""


class CheckFailed(Exception):
    """Engines disagree, or the answer is not the one that was expected."""


class Call(NamedTuple):
    """A command line, and the bytes of the files that it names."""

    words: list[str]
    files: dict[str, bytes]


SWITCHES = ("unique", "shifts", "by_size", "random", "all", "break_symmetry")
"""The options that take no value."""


def is_on(name: str, value: object) -> bool:
    """A string such as `"no"` would be true, so only truth values are taken."""
    if value is None or (not isinstance(value, str) and value in (True, False)):
        return bool(value)
    raise ValueError(f"`{name}` is True or False, not {value!r}")


def flags(values: Mapping[str, object]) -> list[str]:
    """Keywords as the command's options. `None` gives none, and a list gives several."""
    words = []
    for name, value in values.items():
        flag = "--" + name.rstrip("_").replace("_", "-")
        if name in SWITCHES:
            words += [flag] if is_on(name, value) else []
        elif isinstance(value, bool) or (isinstance(value, list) and not value):
            raise ValueError(f"`{name}` takes a value, not {value!r}; for its default, give None")
        elif value is not None:
            words += [f"{flag}={each}" for each in (value if isinstance(value, list) else [value])]
    return words


def search_flags(options: Options) -> list[str]:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(
            f"unexpected keyword {min(unknown)!r}; the options are {', '.join(Options.__annotations__)}"
        )
    seconds = options.get("time_limit")
    is_limited = seconds is not None and seconds != math.inf
    return flags({**options, "time_limit": f"{seconds:.9f}s" if is_limited else None})


def whole(digits: str | None) -> int | None:
    """A number from a record. By way of `Decimal` it may have more digits than `int` reads."""
    return int(Decimal(digits)) if digits is not None and digits.isdigit() else None


def output(call: Call) -> Generator[bytes, None, None]:
    """What a command prints, piece by piece. It waits while nothing is taken, and ends when this is closed."""
    run = _native.Run(call.words, call.files)
    try:
        while piece := run.read():
            yield piece
    finally:
        ending = json.loads(run.close())
    for kind, remark in ending["remarks"]:
        # Notes go to a log that few read, but the caller should know of input that was not used.
        if kind in ("warning", "omission"):
            warnings.warn(remark, stacklevel=2)
        elif kind == "note":
            logging.getLogger("boardcover").info("%s", remark)
    if status := ending["status"]:
        # For bad input the error says all. Otherwise the notes tell what each engine did, apart from the one
        # about the default number of pieces.
        told = [remark for kind, remark in ending["remarks"] if kind == "error" or status != 2]
        message = "\n".join(it for it in told if not it.startswith("by default "))
        raise {1: CheckFailed, 2: ValueError}.get(status, Stopped)(message)


def text(call: Call) -> str:
    return b"".join(output(call)).decode()


def records(call: Call) -> Generator[Record, None, None]:
    """What a command prints as JSON Lines."""
    unfinished = bytearray()
    with closing(output(call)) as pieces:
        for piece in pieces:
            lines, is_end, rest = piece.rpartition(b"\n")
            unfinished += lines
            if is_end:
                yield from map(json.loads, unfinished.split(b"\n"))
                unfinished.clear()
            unfinished += rest
