"""Python's values as the lab takes them. A value stays a value: the native module spells it, and nothing parses it."""

import json
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

from . import _native


def plain(value: Any) -> Any:
    """The value as JSON has it. NaN in a mapping, as an empty cell of a data frame gives it, leaves its key out."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        entries = ((str(key), plain(entry)) for key, entry in value.items())
        return {key: entry for key, entry in entries if not (isinstance(entry, float) and math.isnan(entry))}
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers, and pandas' columns
        return plain(value.tolist())
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        return [plain(item) for item in value]
    return value


def to_json(value: Any) -> str:
    return json.dumps(plain(value), allow_nan=False)


def _paths(argument: str, given: Any) -> list[tuple[str, Any]]:
    if not isinstance(given, Mapping) or not all(isinstance(path, str) for path in given):
        raise TypeError(f"`{argument}` must be a dict whose keys are paths, such as 'characters.Troll.level'")
    return list(given.items())


def settings(argument: str, given: Mapping[str, Any] | None) -> list[str]:
    entries = _paths(argument, {} if given is None else given)
    return [f"{path}={_native.spelt(path, to_json(value))}" for path, value in entries]


def axes(given: Mapping[str, Any]) -> list[str]:
    """`vary`: a tuple is `(low, high)` or `(low, high, step)`, and anything else lists the values."""

    def spelt(path: str, values: Any) -> str:
        if isinstance(values, range) and values.step == 1 and values:
            values = (values[0], values[-1])
        listed = plain(values)
        if not isinstance(listed, list):
            raise TypeError(f"the values of {path!r} must be a list, a range or a tuple (low, high)")
        if not listed:
            raise ValueError(f"there are no values for {path!r}")
        if isinstance(values, tuple) and len(listed) in (2, 3) and all(isinstance(end, int | float) for end in listed):
            return f"{listed[0]}..{':'.join(map(str, listed[1:]))}"
        return ",".join(_native.spelt(path, to_json(value)) for value in listed)

    return [f"{path}={spelt(path, values)}" for path, values in _paths("vary", given)]
