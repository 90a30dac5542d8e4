"""Draws outlines on renders, and compares renders.

Arrays are (height, width) or (height, width, channels), of any strides. Keyword options are the command's long options
with underscores; `man exrink-draw` and `man exrink-compare` describe them. Every function releases the GIL, and Ctrl-C
interrupts it. A wrong argument raises ValueError or TypeError, and a file that cannot be used raises OSError.
"""

import json
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments, _native
from ._arguments import Array, Effects, FilePath

__all__ = ["Comparison", "ExrinkWarning", "Record", "compare_files", "compare_images", "draw_file", "draw_image",
           "inspect_file", "testing"]
__version__ = _native.VERSION


class ExrinkWarning(UserWarning):
    """Something that the command would print as a warning, such as a name that matches no object."""


class Record(dict[str, Any]):
    """A JSON object whose members are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Comparison(Record):
    """The members of an image in `exrink compare --json`, with `match` and `text`. It is true if the images match."""

    match: bool
    text: str

    def __bool__(self) -> bool:
        return self.match


def _issue_warnings(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, ExrinkWarning, stacklevel=3)


def draw_image(beauty: ArrayLike | None, *, depth: ArrayLike | None = None, normal: ArrayLike | None = None,
               id: ArrayLike | None = None, look: FilePath | None = None, effects: Effects | None = None,
               lines_only: bool = False, layers: Mapping[str, ArrayLike] | None = None,
               attributes: Mapping[str, str] | None = None, **options: Any) -> Array:
    """Returns `beauty` with ink, as linear, premultiplied color.

    A beauty of floats is linear and premultiplied; one of uint8 or uint16 is sRGB with straight alpha. The result is
    float16 for a beauty of float16, and otherwise float32. It is RGB for an RGB beauty without `lines_only`, and
    otherwise RGBA.

    `look` is a built-in look or a look file. `effects` follow it, as dictionaries like a look file's tables:
    [{"type": "edges", "width": 3}]. With neither, the effect is edges. set={"width": 3} changes their keys.

    Other passes are keywords too: custom_depth, custom_id, pref, position and motion. `layers` holds further ones by
    name, such as a mask or "CryptoObject00", and `attributes` their header's strings, such as Cryptomatte manifests.
    """
    passes = {"beauty": beauty, "depth": depth, "normal": normal, "id": id, **(layers or {})}
    passes |= {role: options.pop(role) for role in _native.ROLES if np.ndim(options.get(role)) > 0}
    arrays = {name: _arguments.convert_array(name, value, holds_ids=name.endswith("id"))
              for name, value in passes.items() if value is not None}
    if not arrays:
        raise ValueError("beauty is None, and there is no pass; give depth, normal or id")
    for name, count in (("depth", 1), ("normal", 3), ("pref", 3), ("position", 3), ("motion", 2)):
        if name in arrays and (arrays[name].shape[2] < count or (count == 1 and arrays[name].shape[2] == 2)):
            raise ValueError(f"{name} has the shape {arrays[name].shape}; give it {count} channels")
    first = next(iter(arrays.values()))
    is_rgb = beauty is not None and first.shape[2] == 3 and not lines_only
    is_half = beauty is not None and first.dtype == np.float16
    output = np.empty((*first.shape[:2], 3 if is_rgb else 4), np.float16 if is_half else np.float32)
    given = options | {"lines_only": bool(lines_only) or beauty is None}
    _issue_warnings(_native.draw_arrays(arrays, dict(attributes or {}), output, _arguments.encode_look(look),
                                        _arguments.format_effects(effects),
                                        _arguments.format_options("draw_image", given, _native.IMAGE_OPTIONS)))
    return output


def draw_file(input_path: FilePath, output_path: FilePath, *, look: FilePath | None = None,
              effects: Effects | None = None, **options: Any) -> None:
    """Inks one frame, and writes the format that the extension of `output_path` names, whole or not at all.

    `look` and `effects` are as for draw_image. `options` are those of `exrink draw`, such as depth="Z.exr",
    compression="piz" or skip_existing=True. They override the look's [options].
    """
    _issue_warnings(_native.draw_paths(_arguments.encode_path("input_path", input_path, must_exist=True),
                                       _arguments.encode_path("output_path", output_path), _arguments.encode_look(look),
                                       _arguments.format_effects(effects),
                                       _arguments.format_options("draw_file", options, _native.FILE_OPTIONS)))


def inspect_file(path: FilePath, **options: Any) -> Record:
    """Returns the `parts`, `passes` and `cryptomatte` names of a frame, as `exrink inspect --json` prints them."""
    given = _arguments.format_options("inspect_file", options, _native.INSPECTION_OPTIONS)
    text, messages = _native.inspect_path(_arguments.encode_path("path", path, must_exist=True), given)
    _issue_warnings(messages)
    return Record(json.loads(text, object_hook=Record))


def compare_images(golden: ArrayLike | FilePath, test: ArrayLike | FilePath, *, metric: str = "exact",
                   report: FilePath | None = None, **options: Any) -> Comparison:
    """Compares two arrays, or an array with a file.

    `metric` is "exact", "noise" or "flip". `options` are tolerance, allow_percent, max_patch, significance, max_flip,
    channels, threads and simd. If the images differ, `report` is written as an HTML page.
    """
    known = [name.replace("-", "_") for name in _native.COMPARISON_OPTIONS]
    given = _arguments.format_options("compare_images", options | {"metric": metric}, [*known, "threads", "simd"])
    images = [_arguments.encode_path(name, image, must_exist=True) if _arguments.is_path(image)
              else _arguments.convert_array(name, image)
              for name, image in (("golden", golden), ("test", test))]
    machine: dict[str, bytes] = {name: given.pop(name) for name in ("threads", "simd") if name in given}
    document, text = _native.compare_pair(images, {name.replace("_", "-"): value for name, value in given.items()},
                                          machine, b"" if report is None else _arguments.encode_path("report", report))
    run = json.loads(document, object_hook=Record)
    return Comparison(run.images[0], match=run.match, text=text)


def compare_files(golden_path: FilePath, test_path: FilePath, **options: Any) -> Comparison:
    """Compares two image or SVG files, with the options of compare_images."""
    _arguments.encode_path("golden_path", golden_path)
    _arguments.encode_path("test_path", test_path)
    return compare_images(golden_path, test_path, **options)


from . import testing  # noqa: E402  # It needs the functions above.
