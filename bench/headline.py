"""The figures that exrink has targets for."""

import frames
from baseline import the_copy
from common import EXRINK
from measure import Job, at_least, at_most, draw, footprint, race, row, table

FOUR_EFFECTS = "edges outline show=hidden glow ghost"
SHOT_LENGTH = 24


def shot_jobs():
    """A shot in one process: exrink's job, and the copy's."""
    pattern, files = frames.shot(frames.hd(), SHOT_LENGTH)
    return [draw(pattern, out="out.####.exr"), the_copy().job(*files)]


def headline(runs):
    """Time, memory and file size at 1080p and 4K, against the copy."""
    table("Against the copy", "Frame", "Job", "ms", "Peak MB", "Size over the copy's", "Time over the copy's", "Target")
    for size, frame, bare_limit in (("1080p", frames.hd(), 0.5), ("4K", frames.uhd(), 0.45)):
        cases = [("", "exr", bare_limit), ("edges method=scharr", "exr", 0.5),
                 ("outline method=sum width=3 show=hidden", "exr", 0.5), (FOUR_EFFECTS, "exr", 0.7), ("", "png", 2)]
        jobs = [draw(frame, words, f"out.{kind}") for words, kind, _ in cases]
        copy, *costs = race([the_copy().job(frame), *jobs], runs)
        row(size, "the copy", copy.ms, copy.mb, 1.0, 1.0, "")
        for (words, kind, limit), cost in zip(cases, costs):
            row(size, f"`{words or 'draw'}` to {kind.upper()}", cost.ms, cost.mb, cost.written / copy.written,
                *at_most(cost.over(copy), limit))
    ours, copy = race(shot_jobs(), runs)
    row("1080p", f"a shot, per frame of {SHOT_LENGTH}", f"{ours.seconds * 1000 / SHOT_LENGTH:.0f}", ours.mb,
        ours.written / copy.written, *at_most(ours.over(copy), 0.45))


def scaling(runs):
    """Wide lines, threads, a very tall frame, and start-up."""
    table("Scaling", "Measure", "Value", "Target")
    for effect, key in (("edges", "width=100"), ("outline", "width=100"), ("glow", "radius=200")):
        usual, large = race([draw(frames.hd(), effect), draw(frames.hd(), f"{effect} {key}")], runs)
        row(f"`{effect} {key}`: time over `{effect}`, 1080p", *at_most(large.over(usual), 2))
    one, two = race([draw(frames.uhd(), f"--threads {count}") for count in (1, 2)], runs)
    row("Speed of two threads over one, 4K", *at_least(one.over(two), 1.8))
    usual, tall = race([draw(frames.uhd()), draw(frames.stacked(frames.uhd(), 10))], min(runs, 3))
    row("Peak MB, 4K", *at_most(usual.megabytes, 120, 0))
    row("Ten times as tall: memory over 4K's", *at_most(tall.megabytes / usual.megabytes, 1.25))
    row("Ten times as tall: time over 4K's", *at_most(tall.over(usual), 11))
    row("`exrink --version`, ms", *at_most(race([Job([EXRINK, "--version"])], 21)[0].seconds * 1000, 10, 1))


def long_shot(_runs):
    """Memory over 48 and 480 frames. It writes 4 GB for a minute or so."""
    short, long = (footprint(draw(frames.shot(frames.hd(), length)[0], out="out.####.exr"))[0] for length in (48, 480))
    table("A long 1080p shot", "Peak MB, 48 frames", "Peak MB, 480 frames", "Ratio", "Target")
    row(f"{short:.0f}", f"{long:.0f}", *at_most(long / short, 1.1))
