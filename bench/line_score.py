"""Scores lines 2 pixels wide against a supersampled reference render.

An edge is required at an object border, at a depth step of over 3 pixel widths, or where the normal turns by over 40
degrees between adjacent reference samples. It is optional at a step of over 0.5 pixel widths, or where the normal turns
by over 25 degrees within 2 pixels. Any alpha between the coverage of the required edges and that of all edges is right.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import OpenImageIO as oiio  # noqa: N813
from scipy import ndimage

Array = Any  # NumPy is not among the type checker's packages.
LINE_WIDTH = 2
BACKGROUND_DEPTH = 1e9


@dataclass
class Camera:
    scale: int  # Reference samples per pixel side.
    is_orthographic: bool
    pixel_size: float  # For a perspective camera, at a depth of 1.


class Score(NamedTuple):
    precision: float  # The fraction of the alpha within 2 pixels of any edge.
    recall: float  # The fraction of the required coverage that has a line within 1 pixel.
    error: float  # The alpha outside the right interval, over the required coverage.


def read_channels(path: Path, *suffixes: str) -> Array:
    source = oiio.ImageInput.open(str(path))
    if not source:
        raise SystemExit(oiio.geterror())
    names = source.spec().channelnames
    indices = [next(i for i, name in enumerate(names) if f".{name}".endswith(f".{suffix}")) for suffix in suffixes]
    return source.read_image(oiio.FLOAT)[..., indices]


def find_row_edges(samples: Array, camera: Camera) -> tuple[Array, Array]:
    """Returns the required edges, and all edges, between each sample and the next in its row."""

    def shift_columns(array: Array, offset: int) -> Array:
        return array[:, np.clip(np.arange(array.shape[1]) + offset, 0, array.shape[1] - 1)]

    def exceeds_turn(first: int, second: int, degrees: float) -> Array:
        cosine = (shift_columns(normal, first) * shift_columns(normal, second)).sum(-1)
        is_valid = shift_columns(is_surface, first) & shift_columns(is_surface, second)
        return is_valid & (cosine < np.cos(np.radians(degrees)))

    depth, object_id, normal = samples[..., 0].astype(np.float64), samples[..., 1], samples[..., 2:]
    is_surface = depth < BACKGROUND_DEPTH
    slope = shift_columns(depth, 1) - depth
    before, after = shift_columns(slope, -1), shift_columns(slope, 1)
    step = np.abs(slope - np.clip(slope, np.minimum(before, after), np.maximum(before, after)))
    step /= camera.pixel_size * (1 if camera.is_orthographic else np.minimum(depth, shift_columns(depth, 1)))
    required = (object_id != shift_columns(object_id, 1)) | (step > 3) | exceeds_turn(0, 1, 40)
    # A turn across a required edge would only widen that edge.
    crosses_required = ndimage.maximum_filter1d(required, 2 * camera.scale + 1, axis=1)
    return required, required | (step > 0.5) | (exceeds_turn(-camera.scale, camera.scale, 25) & ~crosses_required)


def compute_coverage(edges: Array, scale: int) -> Array:
    distance = ndimage.distance_transform_edt(~edges) + 0.5
    coverage = np.clip(LINE_WIDTH / 2 * scale - distance + 0.5, 0, 1)
    return coverage.reshape(edges.shape[0] // scale, scale, -1, scale).mean((1, 3))


def reduce_reference(directory: Path) -> None:
    """Replaces reference*.exr by reference.npz, which has the mean coverage of the required edges and of all edges."""
    camera = Camera(**json.loads((directory / "camera.json").read_text()))
    coverages = []
    for path in sorted(directory.glob("reference*.exr")):
        samples = read_channels(path, "Depth.Z", "IndexOB.X", "Normal.X", "Normal.Y", "Normal.Z")
        rows, columns = find_row_edges(samples, camera), find_row_edges(samples.transpose(1, 0, 2), camera)
        coverages.append([
            compute_coverage(across | np.roll(across, 1, 1) | down.T | np.roll(down.T, 1, 0), camera.scale)
            for across, down in zip(rows, columns, strict=True)
        ])
        path.unlink()
    lower, upper = np.mean(coverages, 0).astype(np.float32)
    np.savez_compressed(directory / "reference.npz", lower=lower, upper=upper)


def score_lines(directory: Path, alpha: Array) -> Score:
    reference = np.load(directory / "reference.npz")
    lower, upper = reference["lower"], reference["upper"]
    return Score(
        float(alpha[ndimage.maximum_filter(upper, 3) > 0.25].sum() / max(alpha.sum(), 1e-9)),
        float(lower[ndimage.maximum_filter(alpha, 3) >= 0.4].sum() / lower.sum()),
        float(np.abs(alpha - np.clip(alpha, lower, upper)).sum() / lower.sum()),
    )
