from typing import Any, TypeAlias

from numpy.typing import NDArray

_Effects: TypeAlias = list[tuple[str, dict[str, str]]]

VERSION: str
INSPECTION_OPTIONS: list[str]
IMAGE_OPTIONS: list[str]
FILE_OPTIONS: list[str]
COMPARISON_OPTIONS: list[str]
ROLES: list[str]

def draw_arrays(
    layers: dict[str, NDArray[Any]],
    attributes: dict[str, str],
    output: NDArray[Any],
    look: bytes,
    effects: _Effects,
    options: dict[str, bytes],
    /,
) -> list[str]: ...
def draw_paths(
    source: bytes, output: bytes, look: bytes, effects: _Effects, options: dict[str, bytes], /
) -> list[str]: ...
def inspect_path(path: bytes, options: dict[str, bytes], /) -> tuple[str, list[str]]: ...
def compare_pair(
    images: list[bytes | NDArray[Any]], options: dict[str, bytes], machine: dict[str, bytes], report: bytes, /
) -> tuple[str, str]: ...
