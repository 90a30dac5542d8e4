"""The speed targets, each as how many times as fast as the copy exrink is."""

import os
from pathlib import Path

import frames
import numpy as np
from animation_quality import render_sequence
from baseline import the_copy
from common import EXRINK, cached
from headline import shot_jobs
from measure import Job, at_least, at_most, draw, race, row, table

CHARACTERS = "workshop --size 1920x1080 --zoom 2 --target-height 0.65 --samples 8 --frame-only"


def write_id_noise(path: Path) -> None:
    """Writes the densest frame there can be: each pixel has a border on all sides."""
    ids = np.random.default_rng(1).integers(1, 256, (1080, 1920)).astype(np.float32)
    frames.write(path, [{name: np.ones_like(ids) for name in "RGBA"} | {"IndexOB.X": ids}])


def targets(run_count: int) -> None:
    """The speed targets, beside the copy."""
    foliage = frames.rendered("1920x1080", 4, "--foliage", "--crypto")
    cases = [("Courtyard, 1080p", frames.hd(), "", 2.4), ("Courtyard, 4K", frames.uhd(), "", 2.7),
             ("Characters and parts, with Cryptomatte", render_sequence(CHARACTERS) / "frame.0001.exr", "", 2.0),
             ("Foliage with Cryptomatte", foliage, "", 1.5), ("The same, `toon`", foliage, "--look toon", 1.3),
             ("The same, `sketch`", foliage, "--look sketch", 1.0),
             ("Courtyard, PIZ", frames.stored_as(frames.hd(), "piz"), "", 1.3),
             ("Courtyard, DWAA", frames.stored_as(frames.hd(), "dwaa"), "", 1.3)]
    table("Against the copy", "Job", "ms", "Peak MB", "The copy's ms", "Times as fast", "Target")
    jobs = [(title, draw(frame, words), the_copy().job(frame), limit) for title, frame, words, limit in cases]
    jobs.insert(2, ("A sequence of 24 frames", *shot_jobs(), 2.5))
    for title, job, baseline, limit in jobs:
        ours, copy = race([job, baseline], run_count)
        row(title, ours.ms, ours.mb, copy.ms, *at_least(copy.over(ours), limit))

    table("Other targets", "Measure", "Value", "Target")
    usual, wide = race([draw(frames.hd(), "outline"), draw(frames.hd(), "outline width=100")], run_count)
    row("`outline width=100`: time over `outline`", *at_most(wide.over(usual), 2))
    one, two, sketch = race([draw(frames.uhd(), words) for words in ("--threads 1", "--threads 2", "--look sketch")],
                            run_count)
    row("Speed of two threads over one, 4K", *at_least(one.over(two), 1.85))
    row("Peak MB, 4K `sketch`", *at_most(sketch.megabytes, 110, 0))
    (noise,) = race([draw(cached("id-noise.exr", write_id_noise), out="out.svg")], 1)
    row("A random ID in each pixel, 1080p to SVG: seconds; peak MB", f"{noise.seconds:.1f}; {noise.mb}", "")
    on_disk = Path(os.environ.get("TMPDIR", "/var/tmp")) / f"exrink-bench-{os.getpid()}.exr"
    memory, disk = race([draw(frames.hd()), Job([EXRINK, "draw", frames.hd(), "-o", on_disk])], run_count)
    on_disk.unlink()
    row("1080p to disk, with the sync: added ms", f"{1000 * (disk.seconds - memory.seconds):.0f}", "")
