"""Converts Python's arguments to what the extension takes: arrays of its sample types, and text as a look file has."""

import difflib
import os
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
FilePath: TypeAlias = str | bytes | os.PathLike[str]
Effects: TypeAlias = Sequence[Mapping[str, object]]

_SAMPLE_TYPES = ("uint8", "uint16", "float16", "float32")


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def encode_path(name: str, value: Any, *, must_exist: bool = False) -> bytes:
    if not is_path(value):
        raise TypeError(f"{name} must be a path, not {type(value).__name__}")
    path = os.fsencode(value)
    if not path or b"\0" in path:
        raise ValueError(f"{name} must be a path, not {value!r}")
    if must_exist:
        os.stat(value)
    return path


def encode_look(look: Any) -> bytes:
    if look is None:
        return b""
    return encode_path("look", look, must_exist=is_path(look) and os.fsencode(look).endswith(b".toml"))


def convert_array(name: str, value: Any, *, holds_ids: bool = False) -> Array:
    """Returns `value` with three axes. It is copied only if exrink has no such sample type."""
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        given = f"the path {value!r}; draw_file reads files" if is_path(value) else f"one of {array.dtype}"
        raise TypeError(f"{name} must be an array of numbers, not {given}")
    shape, array = array.shape, array[..., np.newaxis] if array.ndim == 2 else array
    if array.ndim != 3 or array.size == 0 or array.shape[2] > 4:
        raise ValueError(f"{name} has the shape {shape}; give (height, width) or (height, width, 1 to 4 channels)")
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    if array.dtype.name in _SAMPLE_TYPES or array.dtype == np.uint32:
        return array
    if holds_ids and array.dtype == np.int32:
        return array.view(np.uint32)
    floats = array.astype(np.float32)
    if (array.dtype.kind == "f" and not holds_ids) or np.array_equal(floats, array, equal_nan=True):
        return floats
    # These are whole numbers that float32 would merge, or else IDs with fractions.
    if array.dtype.kind == "f" and not np.array_equal(array, np.floor(array)):
        return floats
    if array.min() < -1 or array.max() >= 2**32:
        raise ValueError(f"{name} has values from {array.min()} to {array.max()}; give -1 to {2**32 - 1}")
    return array.astype(np.int64).astype(np.uint32)


def format_value(name: str, value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, Real):
        return str(value if isinstance(value, Integral) else float(value))
    if is_path(value):
        return os.fsdecode(value)
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1):
        return ",".join(format_value(name, item) for item in value)
    raise TypeError(f"{name} must be a string, a number, a bool or a list of them, not {type(value).__name__}")


def format_options(function: str, options: Mapping[str, object], known: Sequence[str]) -> dict[str, bytes]:
    options = dict(options)
    overrides = (options.pop("set", None) if "strict" in known else None) or {}
    if not isinstance(overrides, Mapping):
        raise TypeError(f'set must be a dictionary, such as {{"width": 3}}, not {overrides!r}')
    for name in options.keys() - known:
        nearest = difflib.get_close_matches(name, known, 1)
        hint = f"Did you mean {nearest[0]!r}?" if nearest else "A key such as width belongs in effects."
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}. {hint}")
    options |= {f"set:{key}": value for key, value in overrides.items()}
    return {name: os.fsencode(format_value(name, value)) for name, value in options.items() if value is not None}


def format_effects(effects: Any) -> list[tuple[str, dict[str, str]]]:
    if not isinstance(effects, list | tuple | None) or not all(isinstance(item, Mapping) for item in effects or ()):
        raise TypeError(f'effects must be a list of dictionaries, such as [{{"type": "edges"}}], not {effects!r}')
    result = []
    for index, effect in enumerate(effects or ()):
        settings = {}
        for key, value in effect.items():
            name, dot, selector = str(key).partition(".")
            prefix = name.replace("_", "-") + dot + selector
            entries = {f".{term}": item for term, item in value.items()} if isinstance(value, Mapping) else {"": value}
            for suffix, item in entries.items():
                setting = prefix + suffix
                if isinstance(item, Real) and name in ("color", "palette"):
                    raise TypeError(f'effects[{index}]: {setting} is the number {item}; give text, such as "#ff8800"')
                settings[setting] = format_value(f"effects[{index}]: {setting}", item)
        if "type" not in settings:
            raise ValueError(f'effects[{index}] has no type; add one, such as "type": "edges"')
        result.append((settings.pop("type"), settings))
    return result
