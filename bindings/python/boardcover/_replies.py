"""What a reply has to say besides its answer: warnings, lines for the log, and exceptions."""

import inspect
import logging
import os
import warnings
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._native import _Reply
    from ._placement import Placement, Solvable

LOGGER = logging.getLogger("boardcover")
CHECK_FAILED = 1
INCOMPLETE = 3


class Stopped(Exception):
    """A run reached its time or memory limit, and has no full answer."""

    lower: int | None = None
    """What was proved of the answer: a bound on a count or on an optimum, or `None`."""
    upper: int | None = None
    best: "Placement[Any] | None" = None
    """The best solution so far, if an optimum was being sought."""
    terms: dict[Any, int | None] | None = None
    """The answers that `terms` had found."""


class CheckFailed(Exception):
    """Engines disagree, the answer is not the one that was expected, or a solution is none."""


def tell(notes: list[tuple[bool, str]]) -> None:
    """Notes go to a log that few read, but the caller should know of input that was not used."""
    for is_warning, text in notes:
        if is_warning:
            warnings.warn(text, stacklevel=_level_of_the_user())
        else:
            LOGGER.info("%s", text)


def _level_of_the_user() -> int:
    """The `stacklevel` at which the caller's warning names the first line outside this package."""
    level = 0
    frame = inspect.currentframe()
    while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level += 1
        frame = frame.f_back
    return level


def require_answer(problem: "Solvable[Any] | None", reply: "_Reply") -> None:
    """Raises the exception for a reply that has failed its check, or has no full answer."""
    if reply["ending"] == CHECK_FAILED:
        raise CheckFailed("\n".join(reply["story"]))
    if reply["ending"] == INCOMPLETE:
        stopped = Stopped("\n".join(reply["story"]))
        stopped.lower = reply["lower"]
        stopped.upper = reply["upper"]
        if problem is not None and reply["best"] is not None:
            stopped.best = problem._placement(reply["best"])
        raise stopped


def answered(problem: "Solvable[Any]", reply: "_Reply") -> "_Reply":
    """The reply, once its notes have been told and it is known to have its answer."""
    tell(reply["notes"])
    require_answer(problem, reply)
    return reply
