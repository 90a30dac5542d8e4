"""Times each feature through the command and through the library, on a small and a large frame."""

import functools
import statistics
from pathlib import Path
from typing import NamedTuple

from animation_quality import render_sequence
from baseline import the_copy
from measure import OUT, draw, row, seconds, table
from python_speed import import_module, measure_seconds

SCENE = "workshop --zoom 1.6 --target-height 0.6 --elevation 25 --orbit 3 --samples 8 --frame-only"
SIZES = ("480x270", "2560x1440")


class Feature(NamedTuple):
    keys: str = ""  # Of one `edges` effect, as KEY=VALUE words.
    options: str = ""  # As NAME=VALUE words, or NAME for a flag.
    extension: str = "exr"

    def format_arguments(self) -> str:
        return " ".join([*self.keys.split(), *(f"--{option}" for option in self.options.split())])


FEATURES = (
    Feature(),
    Feature("depth-sensitivity=4 crease-angle=10"),
    Feature("kinds=outer,intersection,material"),
    Feature("kinds=ridge,valley"),
    Feature("kinds=pass edge-pass=Normal"),
    Feature("width=5 light=1,1,1 color=surface"),
    Feature("max-density=0.3"),
    Feature("mask=Combined.A color-map=Combined"),
    Feature("taper=12 wobble=2"),
    Feature("dash=8,6"),
    Feature("width=5 brush=pencil"),
    Feature(options="shutter=0.5"),
    Feature(options="focus-distance=3 defocus=12"),
    Feature(options="ink-aovs"),
    Feature(extension="svg"),
)


def time_feature(feature: Feature, frame: Path, run_count: int) -> list[float]:
    """Returns how many times as fast as the copy the command and the library are."""
    name = f"out.{feature.extension}"
    options = feature.options.split()
    command = draw(frame, f"edges {feature.format_arguments()}", name)
    keywords = {key.replace("-", "_"): value or True for key, _, value in (word.partition("=") for word in options)}
    effect = {"type": "edges"} | dict(word.split("=") for word in feature.keys.split())
    call = functools.partial(import_module().draw_file, frame, OUT / name, effects=[effect], **keywords)
    rounds = [(seconds(the_copy().job(frame)), seconds(command), measure_seconds(call)) for _ in range(run_count + 1)]
    copy, *ours = map(statistics.median, zip(*rounds[1:], strict=True))
    return [copy / value for value in ours]


def features(run_count: int) -> None:
    """Each feature as a command and as `draw_file`. It needs a build with the module, as scripts/test makes."""
    frames = [render_sequence(f"{SCENE} --size {size}") / "frame.0001.exr" for size in SIZES]
    table("Features: times as fast as the copy", "Feature",
          *(f"{size}, {interface}" for size in SIZES for interface in ("command", "library")))
    for feature in FEATURES:
        arguments = feature.format_arguments()
        row(f"`{arguments}`" if arguments else f"`edges` to {feature.extension.upper()}",
            *(ratio for frame in frames for ratio in time_feature(feature, frame, run_count)))
