"""Keywords as the library's options: pairs of a name and a value in text."""

import math
import operator
from collections.abc import Mapping
from contextlib import suppress
from typing import SupportsIndex, TypedDict, cast

Settings = list[tuple[str, str]]


class Options(TypedDict, total=False):
    """The keywords that every function takes. They are the command's options of the same names."""

    engine: str | None
    threads: int | None
    time_limit: float | None
    """In seconds."""
    memory_limit: int | str | None
    """In bytes, or as in `"4GiB"`."""
    seed: int | None
    branching: str | None
    amo: str | None
    cardinality: str | None
    cardinality_order: str | None
    break_symmetry: bool
    sat_solver: str | None


SWITCHES = ("unique", "shifts", "antidiagonals", "packing", "diagonals", "break_symmetry")
"""The options that are on or off."""


def is_on(name: str, value: object) -> bool:
    """A string such as `"no"` would be true, so only truth values are taken."""
    if value is None or (not isinstance(value, str) and value in (True, False)):
        return bool(value)
    raise ValueError(f"`{name}` is True or False, not {value!r}")


def whole_number(what: str, value: object, least: int = 0, most: int = 2**32 - 1) -> int:
    """An integer of Python or NumPy, which is no truth value and lies within the bounds."""
    with suppress(TypeError):
        number = operator.index(cast(SupportsIndex, value))
        if least <= number <= most and not isinstance(value, bool):
            return number
    raise ValueError(f"{what} is {value!r}; give a whole number from {least} to {most}")


def settings(keywords: Mapping[str, object]) -> Settings:
    """`None` gives no option, and a list for `with_` or `copies` gives one for each entry."""
    pairs = []
    for keyword, value in keywords.items():
        if value is None:
            continue
        name = keyword.rstrip("_").replace("_", "-")
        if keyword in SWITCHES:
            if is_on(keyword, value):
                pairs.append((name, "yes"))
        elif isinstance(value, bool) or (isinstance(value, list) and not value):
            raise ValueError(
                f"`{keyword}` takes a value, not {value!r}; for its default, give None"
            )
        elif keyword in ("with_", "copies") and isinstance(value, list):
            pairs += [(name, str(entry)) for entry in value]
        else:
            pairs.append((name, str(value)))
    return pairs


def search_settings(options: Options) -> Settings:
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"unexpected keyword {min(unknown)!r}; the options are {known}")
    if options.get("time_limit") == math.inf:
        return settings({**options, "time_limit": None})
    return settings(options)
