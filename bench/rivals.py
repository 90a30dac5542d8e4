"""exrink beside the other ways to get lines."""

import sys

import frames
from baseline import the_copy
from common import PEERS, blender
from measure import OUT, Job, at_most, draw, race, row, seconds, table


def peers(runs):
    """The same kinds of job with OpenCV, oiiotool and Blender's compositor."""
    frame, out = frames.hd(), OUT / "out.exr"

    def opencv(job):
        return {"Python with OpenCV": Job([sys.executable, PEERS / "opencv_outline.py", job, frame, out])}

    outline = "outline method=sum side=inside width=3 show=hidden"
    contests = {
        "Edges": ("edges", {
            "exrink `edges method=scharr`": draw(frame, "edges method=scharr"),
            **opencv("edges"),
            "oiiotool": Job([PEERS / "oiiotool_edges.sh", frame, out]),
            "Blender's compositor": Job(blender(PEERS / "blender_edges.py", "1920x1080", frame, out)),
        }),
        "Hidden outline": (outline, opencv("outline")),
        "Glow": ("glow", opencv("glow")),
        "All three": (f"edges glow {outline}", opencv("all")),
    }
    table("Against the peers, 1080p", "Job", "Tool", "ms", "Time over exrink's", "Peak MB")
    for title, (words, others) in contests.items():
        jobs = {f"exrink `{words}`": draw(frame, words), **others}
        costs = race(list(jobs.values()), min(runs, 3))
        for tool, cost in zip(jobs, costs):
            row(title, tool, cost.ms, f"{cost.over(costs[0]):.1f}", cost.mb)


def freestyle(runs):
    """The curve looks, against the copy and the time that Freestyle adds to a render."""
    plain, lined = (seconds(Job(frames.render_command(OUT / "out.####.exr", "1920x1080", 1, *options)))
                    for options in ([], ["--freestyle"]))
    cases = {f"`--look {look}` to {kind.upper()}": draw(frames.hd(), f"--look {look}", f"out.{kind}")
             for look in ("hidden-line", "sketch") for kind in ("exr", "svg")}
    copy, *costs = race([the_copy().job(frames.hd()), *cases.values()], runs)
    table("Against Freestyle, 1080p", "Job", "ms", "Time over Freestyle's", "Time over the copy's", "Target")
    added = lined - plain
    row(f"Freestyle: a render of {lined:.1f} s less one of {plain:.1f} s, timed once", f"{added * 1000:.0f}", "1",
        added / copy.seconds, "")
    for title, cost in zip(cases, costs):
        row(title, cost.ms, f"{cost.seconds / added:.3f}", *at_most(cost.over(copy), 1))
