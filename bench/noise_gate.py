"""Measures `compare --metric noise` on Cycles renders, and times the metrics."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import numpy as np
import OpenImageIO
from common import EXRINK, ROOT, blender, cached, call
from frames import SEED, hd, shifted
from line_score import Array
from measure import Job, at_most, race, row, table

MODEL_SCRIPT, COURTYARD_SCRIPT = ROOT / "bench/scenes/render_model.py", ROOT / "samples/courtyard.py"
# By name: the script and its options, in which {} is the directory.
SCENES = {
    "courtyard": (COURTYARD_SCRIPT, "{}/first.####.exr --crypto"),
    "foliage": (COURTYARD_SCRIPT, "{}/first.####.exr --crypto --foliage"),
    "defocus": (COURTYARD_SCRIPT, "{}/first.####.exr --dof --motion-blur --light-passes"),
    "workshop": (MODEL_SCRIPT, "workshop {} --frame-only"),
    "portrait": (MODEL_SCRIPT, "figure {} --frame-only --zoom 2.5 --target-height 0.8"),
    "flange": (MODEL_SCRIPT, "flange {} --frame-only --elevation 30 --bump 0.3"),
}
WIDTH, HEIGHT = 480, 270


def render_seeds(name: str) -> Path:
    script, options = SCENES[name]

    def render(directory: Path) -> None:
        arguments = [word.format(directory) for word in options.split()]
        command = blender(script, *arguments, "--size", f"{WIDTH}x{HEIGHT}", "--samples", 1, "--seed", SEED)
        index = command.index("--")
        command[index:index] = ["-P", ROOT / "bench/scenes/render_seeds.py"]
        call(*command, env=os.environ | {"EXRINK_SEED_DIRECTORY": str(directory)})

    return Path(cached(f"seeds-{SEED}-{name}", render))


def compare_noise(golden: Path, test: Path) -> tuple[bool, float]:
    """Returns whether they match, and the greatest z over its limit."""
    command = [EXRINK, "compare", golden, test, "--metric", "noise", "--json"]
    image = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["images"][0]
    return image["status"] == "match", image["noise"]["max_z"] / image["noise"]["z_limit"]


def write_changed_frame(source: Path, path: Path, change: Callable[[Array], Array]) -> None:
    """`change` takes and returns the RGB of the beauty."""
    reader = OpenImageIO.ImageInput.open(str(source))
    spec, pixels = reader.spec(), reader.read_image("float")
    layer = "ViewLayer.Combined." if "ViewLayer.Combined.R" in spec.channelnames else ""
    rgb = [spec.channelnames.index(layer + name) for name in "RGB"]
    pixels[..., rgb] = change(pixels[..., rgb])
    writer = OpenImageIO.ImageOutput.create(str(path))
    assert writer.open(str(path), spec) and writer.write_image(pixels) and writer.close()


def darken_patch(rgb: Array) -> Array:
    rgb[131:143, 203:215] *= 0.5
    return rgb


CHANGES: dict[str, Callable[[Array], Array]] = {
    "2% darker": lambda rgb: rgb * 0.98,
    "3% more red": lambda rgb: rgb * (1.03, 1, 1),
    "Shifted by a pixel": lambda rgb: np.concatenate([rgb[:, :1], rgb[:, :-1]], 1),
    "A 12-pixel patch at half": darken_patch,
}


def noise(_run_count: int) -> None:
    """False alarms and detections of `compare --metric noise`."""
    results: dict[str, list[tuple[bool, float]]] = {}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for scene in SCENES:
            plain = sorted(render_seeds(scene).glob("*-*.exr"))
            for path in plain:
                call(EXRINK, "draw", path, "-o", scratch / path.name)
            ink_style = "blurred ink" if scene == "defocus" else "inked"
            for style, paths in (("plain", plain), (ink_style, [scratch / path.name for path in plain])):
                for golden, test in combinations(paths, 2):
                    counts, seeds = zip(*(path.stem.split("-") for path in (golden, test)), strict=True)
                    if counts[0] == counts[1] or seeds == ("0", "1"):
                        kind = "Another seed" if counts[0] == counts[1] else "Another seed and sample count"
                        results.setdefault(f"{kind}, {style}", []).append(compare_noise(golden, test))
                for title, change in CHANGES.items():
                    write_changed_frame(paths[0].with_name("16-1.exr"), scratch / "changed.exr", change)
                    result = compare_noise(paths[0].with_name("16-0.exr"), scratch / "changed.exr")
                    results.setdefault(title, []).append(result)
    table("The noise metric", "Test image", "Pairs", "Matches", "Lowest z over its limit", "Highest")
    for title, outcomes in sorted(results.items()):
        matches, ratios = zip(*outcomes, strict=True)
        row(title, len(outcomes), sum(matches), min(ratios), max(ratios))


def metrics(run_count: int) -> None:
    """The time of `noise` and `flip`. FLIP's own test images are read from $EXRINK_PUBLIC_FILES/flip."""
    table("The time of the metrics", "Job", "ms", "Peak MB", "Baseline", "Time over the baseline's", "Target")

    def add_row(title: str, golden: Path, test: Path, metric: str, baseline: Job, limit: float) -> None:
        ours, other = race([Job([EXRINK, "compare", golden, test, "--metric", metric], 1), baseline], run_count)
        row(title, ours.ms, ours.mb, "`exact`" if metric == "noise" else "`idiff`", *at_most(ours.over(other), limit))

    pair = hd(), shifted(hd())
    add_row("`noise`, 15 channels at 1080p", *pair, "noise", Job([EXRINK, "compare", *pair], 1), 2)
    directory = Path(os.environ.get("EXRINK_PUBLIC_FILES", "")) / "flip"
    for extension, limit in (("png", 1.1), ("exr", 3.7)) if directory.is_dir() else ():
        pair = directory / f"reference.{extension}", directory / f"test.{extension}"
        add_row(f"`flip`, {extension.upper()} at 1080p", *pair, "flip", Job(["idiff", *pair], 2), limit)
