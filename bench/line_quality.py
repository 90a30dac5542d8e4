"""Scores the default lines of exrink, and Freestyle's, on meshes rendered with Cycles."""

import hashlib
import statistics
from pathlib import Path

from common import EXRINK, ROOT, blender, cached, call
from frames import SEED
from line_score import Array, Score, read_channels, reduce_reference, score_lines
from measure import row, table

SCENE_DIRECTORY = ROOT / "bench/scenes"
HALF_DEPTH = ", half depth"
SCENES = {
    "Portrait, 85 mm": "figure --lens 85 --zoom 3 --target-height 0.83",
    "Costume, 35 mm": "figure --lens 35 --zoom 1.9 --target-height 0.55 --azimuth -30",
    "Figure, 24 mm, 8 samples": "figure --lens 24 --azimuth 50 --samples 8",
    "Figure, 960 x 540" + HALF_DEPTH: "figure --size 960x540 --azimuth -10 --zoom 1.1",
    "Figure with bump": "figure --zoom 1.5 --target-height 0.65 --bump 0.5",
    "Plate, 300 mm": "plate --lens 300 --elevation 35 --zoom 1.2",
    "Plate, plan view": "plate --lens 0 --elevation 90 --azimuth 8 --zoom 1.2",
    "Flange, orthographic": "flange --lens 0 --elevation 35 --zoom 1.4",
    "Flange with bump": "flange --elevation 28 --zoom 1.3 --bump 0.8",
    "Gear, 24 mm" + HALF_DEPTH: "gear --lens 24 --elevation 45 --zoom 1.3",
    "Scan, 128 samples": "scan --zoom 1.4 --samples 128",
    "Wires": "wires --zoom 1.2",
    "Workshop, 16 samples": "workshop --azimuth 0 --zoom 2.4 --target-height 0.62 --samples 16",
}


def render_scene(options: str, script: str = "render_model.py") -> Path:
    def render(directory: Path) -> None:
        model, *settings = options.split()
        call(*blender(SCENE_DIRECTORY / script, model, directory, "--seed", SEED, *settings))
        for camera in list(directory.rglob("camera.json")):
            reduce_reference(camera.parent)

    return Path(cached(f"lines-{SEED}-{hashlib.sha256(options.encode()).hexdigest()[:8]}", render))


def draw_lines(directory: Path, has_half_depth: bool = False) -> Array:
    frame, options = directory / "frame.exr", []
    if has_half_depth:
        call("oiiotool", frame, "--ch", "Z=ViewLayer.Depth.Z", "-d", "half", "-o", directory / "depth.exr")
        options = ["--depth", str(directory / "depth.exr")]
    call(EXRINK, "draw", frame, "-o", directory / "lines.exr", "--lines-only", *options)
    return read_channels(directory / "lines.exr", "A")[..., 0]


def measure_retreat_change() -> float:
    """Returns the fraction of the ink that changes when an orthographic camera moves back by 100 units."""
    options = SCENES["Flange, orthographic"]
    near, far = (draw_lines(render_scene(options + more)) for more in ("", " --retreat 100 --frame-only"))
    return float(abs(far - near).sum() / near.sum())


def lines(_run_count: int) -> None:
    """Precision, recall and error of the default lines, and of Freestyle's, on characters and machined parts."""
    columns = [f"{tool} {name}" for tool in ("exrink", "Freestyle") for name in Score._fields]
    table("Lines on meshes", "Scene", *columns)
    results = []
    for title, options in SCENES.items():
        directory = render_scene(options)
        freestyle = read_channels(directory / "freestyle.exr", "Freestyle.A")[..., 0]
        alpha = draw_lines(directory, title.endswith(HALF_DEPTH))
        results.append([*score_lines(directory, alpha), *score_lines(directory, freestyle)])
        row(title, *(f"{value:.3f}" for value in results[-1]))
    by_column = list(zip(*results, strict=True))
    row("Mean", *(f"{statistics.mean(values):.3f}" for values in by_column))
    row("Worst", *(f"{max(values) if 'error' in name else min(values):.3f}"
                   for name, values in zip(columns, by_column, strict=True)))
    print(f"\nMoving an orthographic camera back by 100 units changes {measure_retreat_change():.1%} of the ink.")
