"""Scores exrink's lines against the known edges of analytic.py."""

import multiprocessing
import os
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import analytic
from common import CACHE, EXRINK, cached, call
from frames import SEED
from measure import at_least, at_most, row, table

SCENES = ["--scale 0.01", "--scale 0.1 --radial --no-id", "--scale 1 --radial", "--scale 100 --no-id", "--scale 1000"]

# Passes, width, output, and the targets: the least precision and recall, and the most error.
CASES = [("filtered", 2, "exr", 0.995, 0.07), ("aliased", 2, "exr", 0.995, 0.14),
         ("filtered", 8, "exr", 0.995, 0.02), ("aliased", 8, "exr", 0.995, 0.04), ("filtered", 2, "svg", 0.99, None)]
SVG_ERROR_OVER_RASTER = 0.03


def frame(seed, options):
    def make(folder):
        folder.mkdir(exist_ok=True)
        call(sys.executable, analytic.__file__, "render", folder / "frame.exr", "--seed", seed, *options)

    return cached(f"analytic-{seed}{''.join(options)}", make) / "frame.exr"


def score_scene(index):
    """One scene's scores, in the order of CASES."""
    seed, options = 1000 * int(SEED) + index, SCENES[index].split()
    inputs = {"filtered": frame(seed, options), "aliased": frame(seed, [*options, "--aliased"])}
    truth = analytic.Truth(inputs["filtered"])
    scores = []
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        for passes, width, kind, *_ in CASES:
            lines = Path(folder, f"{passes}-{width}.{kind}")  # OpenImageIO caches pixels by file name.
            call(EXRINK, "draw", inputs[passes], "-o", lines, "--lines-only", "edges", f"width={width}")
            if kind == "svg":
                call("rsvg-convert", lines, "-o", lines.with_suffix(".png"))
                lines = lines.with_suffix(".png")
            scores.append(truth.score(lines, width))
    return scores


def quality(_runs):
    """Precision, recall and coverage error of `edges` on five ray-cast scenes."""
    # A forked worker would wait for ever on the threads that OpenImageIO has started in this process.
    with ProcessPoolExecutor(min(len(SCENES), os.cpu_count()), multiprocessing.get_context("spawn")) as pool:
        by_case = list(zip(*pool.map(score_scene, range(len(SCENES)))))
    errors = [statistics.mean(score["error"] for score in scores) for scores in by_case]
    table(f"Line quality over {len(SCENES)} scenes", "Passes", "Width", "Output", "Worst precision", "Target",
          "Worst recall", "Target", "Mean error", "Target")
    for (passes, width, kind, least, most), scores, error in zip(CASES, by_case, errors):
        precision, recall = (min(score[name] for score in scores) for name in ("precision", "recall"))
        row(passes, width, kind.upper(), *at_least(precision, least, 4), *at_least(recall, least, 4),
            *at_most(error, most or round(errors[0] + SVG_ERROR_OVER_RASTER, 4), 4))
