"""One table of every kind of job. Each group changes one thing about a bare `draw` of the 1080p frame to EXR."""

from dataclasses import dataclass

import frames
from baseline import system_copy, the_copy
from common import EXRINK, LOOKS, call
from headline import SHOT_LENGTH, shot_jobs
from measure import Job, draw, race, row, table


@dataclass
class Case:
    title: str
    ours: Job
    baseline: Job
    same_channels: Job | None = None
    same_library: Job | None = None


def case(title, frame, words="", out="out.exr", channels="", codec=False):
    """`channels` are the copy's options for handling the channels that this job does."""
    return Case(title, draw(frame, words, out), the_copy().job(frame),
                the_copy().job(frame, options=channels) if channels else None,
                system_copy().job(frame) if codec else None)


def sizes():
    yield case("256x256", frames.rendered("256x256", 16))
    yield case("960x540", frames.rendered("960x540", 16))
    yield case("1080p", frames.hd())
    yield case("4K", frames.uhd())
    yield case("8K (four 4K frames)", frames.four_up(frames.uhd()))


def channels():
    for count in (9, 20, 60):
        yield case(f"{count} channels", frames.with_channels(frames.hd(), count))


def codecs():
    for name in ("zips", "piz", "dwaa", "none"):
        title = "Uncompressed" if name == "none" else name.upper()
        yield case(title, frames.stored_as(frames.hd(), name), codec=True)
    yield case("ZIP, 64x64 tiles", frames.stored_as(frames.hd(), "zip", 64), codec=True)
    yield case("ZIP, one part a pass", frames.multi_part(frames.hd()), codec=True)


def looks():
    for look in LOOKS:
        yield case(f"`--look {look}`", frames.hd(), f"--look {look}")


def passes():
    frame, read = frames.rendered("1920x1080", 4, "--crypto"), "--read ViewLayer.CryptoObject"
    yield case("With Cryptomatte", frame, channels=read)
    yield case("`outline select=monkey,pillar*`", frame, "outline select=monkey,pillar*", channels=read)
    yield case("`--keep-passes`", frames.hd(), "--keep-passes", channels="--keep")
    yield case("`--ink-layers`", frames.hd(), "--ink-layers", channels="--empty-layer")


def outputs():
    for kind in ("png", "jpeg", "tiff", "svg"):
        yield case(f"To {kind.upper()}", frames.hd(), out=f"out.{kind}")


def running():
    yield Case(f"A shot of {SHOT_LENGTH} frames", *shot_jobs())
    yield Case("One thread each", draw(frames.hd(), "--threads 1"), the_copy().job(frames.hd(), options="--one-thread"))


def foliage():
    frame = frames.rendered("1920x1080", 4, "--foliage")
    yield case("Dense foliage", frame)
    yield case("Dense foliage, `--look toon`", frame, "--look toon")
    yield case("Dense foliage, `--look sketch`", frame, "--look sketch")


def compare():
    def inked(label, *words):
        return frames.derived(frames.hd(), label, lambda path: call(EXRINK, "draw", frames.hd(), "-o", path, *words))

    def pair(title, golden, test, our_code, idiff_code):
        return Case(f"`compare`, {title} (against `idiff`)", Job([EXRINK, "compare", golden, test], our_code),
                    Job(["idiff", golden, test], idiff_code))

    yield pair("15 equal channels in ZIP and ZIPS", frames.hd(), frames.stored_as(frames.hd(), "zips"), 0, 0)
    yield pair("15 channels that differ in every chunk", frames.hd(), frames.shifted(frames.hd()), 1, 2)
    yield pair("RGBA that differs", inked("thin"), inked("thick", "edges", "width=3"), 1, 2)


GROUPS = {group.__name__: group
          for group in (sizes, channels, codecs, looks, passes, outputs, running, foliage, compare)}


def wide(runs, groups=tuple(GROUPS)):
    """Every kind of job. `wide:GROUP,GROUP` runs some of its groups."""
    cases = [each for name in groups for each in GROUPS[name]()]
    table("Every kind of job: time over the copy's", "Job", "ms", "Peak MB", "The copy",
          "The copy of the same channels", f"The copy on {system_copy().library}")
    for each in cases:
        baselines = [each.baseline, each.same_channels, each.same_library]
        ours, *costs = race([each.ours, *filter(None, baselines)], runs)
        row(each.title, ours.ms, ours.mb, *(ours.over(costs.pop(0)) if job else "" for job in baselines))
