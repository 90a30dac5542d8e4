"""Times the Python module beside the command, and beside the arithmetic of the OpenCV baseline."""

import importlib
import runpy
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

import numpy as np
from common import EXRINK, PEERS
from frames import hd
from measure import at_least, draw, row, seconds, table


def measure_seconds(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def import_module() -> ModuleType:
    """Returns the `exrink` module of the program's build directory."""
    sys.path.insert(0, str(Path(EXRINK).parent / "python"))
    return importlib.import_module("exrink")


def python(run_count: int) -> None:
    """`draw_image` on 1080p arrays. It needs a build with the module, as scripts/test makes."""
    exrink = import_module()
    with patch.object(sys, "argv", ["", "edges"]):
        peer = runpy.run_path(str(PEERS / "opencv_outline.py"))
    passes = peer["read"](str(hd()), peer["BEAUTY"] + peer["SURFACE"])
    beauty = np.dstack([passes[name] for name in peer["BEAUTY"]])
    depth, normal = passes[peer["SURFACE"][0]].copy(), np.dstack([passes[name] for name in peer["SURFACE"][1:]])
    half, scratch = beauty.astype(np.float16), beauty.copy()
    jobs: list[Callable[[], object]] = [
        lambda: exrink.draw_image(half, depth=depth, normal=normal),
        lambda: exrink.draw_image(beauty, depth=depth, normal=normal),
        lambda: peer["edges"](passes, scratch),
    ]
    rounds = [[*map(measure_seconds, jobs), seconds(draw(hd()))] for _ in range(run_count + 1)]
    *ours, opencv, command = map(statistics.median, zip(*rounds[1:], strict=True))
    table("The Python module", "Beauty", "ms", "Times as fast as the command", "Target", "As OpenCV", "Target")
    for name, value in zip(("float16", "float32"), ours, strict=True):
        row(name, f"{1000 * value:.0f}", *at_least(command / value, 3), *at_least(opencv / value, 3))
