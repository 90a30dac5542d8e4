"""Scores exrink's lines in motion: flicker between frames, and their error under motion blur and depth of field."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from common import EXRINK, call
from line_quality import render_scene
from line_score import Array, read_channels, score_lines
from measure import row, table
from scipy import ndimage

SEQUENCES = {
    "Twisting figure": "figure --zoom 1.1 --twist 0.6 --frame-count 4",
    "Portrait, orbiting camera": "figure --lens 85 --zoom 3 --target-height 0.83 --orbit 0.5 --frame-count 4",
    "Flange, orbiting camera": "flange --elevation 30 --zoom 1.3 --orbit 0.5 --frame-count 4",
}
STYLES = ("width=2", "taper=12", "dash=8,6", "wobble=2")
STILL = "figure --zoom 1.5 --target-height 0.65 --frame-count 2 --frame-only"
BLURRED_SCENES = {
    "Figure, motion blur": "figure --zoom 1.1 --twist 6 --orbit 4 --shutter 0.5",
    "Plate, motion blur": "plate --elevation 35 --zoom 1.2 --orbit 6 --shutter 0.5",
    "Figure, defocus": "figure --lens 85 --zoom 1.1 --fstop 0.25",
    "Gear, defocus": "gear --elevation 30 --zoom 1.3 --fstop 0.2",
}


def render_sequence(options: str) -> Path:
    return render_scene(options, "render_sequence.py")


def draw_sequence(directory: Path, name: str, *arguments: str) -> list[Array]:
    call(EXRINK, "draw", directory / f"{name}.####.exr", "-o", directory / "lines.####.exr", "--lines-only", *arguments)
    return [read_channels(path, "A")[..., 0] for path in sorted(directory.glob("lines.*.exr"))]


def find_previous_positions(path: Path) -> Array:
    """Returns each pixel's row and column one frame earlier. A line moves with the nearest surface within 2 pixels."""
    planes = read_channels(path, "Depth.Z", "Vector.X", "Vector.Y").transpose(2, 0, 1)
    depth, right, up = (
        np.lib.stride_tricks.sliding_window_view(np.pad(plane, 2, "edge"), (5, 5)).reshape(*plane.shape, 25)
        for plane in planes
    )
    # One pixel on a silhouette may have a mixed vector; the median of the 5 nearest rarely has.
    nearest = np.argsort(depth, -1)[..., :5]
    offsets = [np.median(np.take_along_axis(window, nearest, -1), -1) for window in (-up, right)]
    return np.indices(planes[0].shape) + offsets


def measure_flicker(alphas: list[Array], positions: list[Array]) -> float:
    """Returns the change between frames that motion does not explain, after a Gaussian of 1 pixel, over the ink."""
    change = sum(
        np.abs(ndimage.gaussian_filter(current - ndimage.map_coordinates(previous, moved, order=1), 1)).sum()
        for (previous, current), moved in zip(pairwise(alphas), positions, strict=True)
    )
    return float(change / np.sum(alphas[1:]))


def animation(_run_count: int) -> None:
    """Flicker of lines, dashes, taper and wobble; the error of blurred lines."""
    table("Flicker", "Sequence", *STYLES, "Reference")
    for title, options in SEQUENCES.items():
        directory = render_sequence(options)
        positions = [find_previous_positions(path) for path in sorted(directory.glob("frame.*.exr"))[1:]]
        results = [draw_sequence(directory, "frame", "edges", style) for style in STYLES]
        results.append([np.load(path)["lower"] for path in sorted(directory.glob("*/reference.npz"))])
        row(title, *(f"{measure_flicker(alphas, positions):.3f}" for alphas in results))
    first, second = draw_sequence(render_sequence(STILL), "frame")
    changed = (abs(first - second) > 0.5).sum() / (np.maximum(first, second) > 0.5).sum()
    print(f"\nAnother render seed changes {changed:.2%} of the ink pixels by more than half.")

    table("Error under blur", "Scene", "blur=none", "Blurred passes", "Sharp passes and options")
    for title, options in BLURRED_SCENES.items():
        directory = render_sequence(options)
        jobs = (["frame", "edges", "blur=none"], ["frame"], ["sharp", *(directory / "options.txt").read_text().split()])
        row(title, *(f"{score_lines(directory / '0001', draw_sequence(directory, *job)[0]).error:.3f}" for job in jobs))
