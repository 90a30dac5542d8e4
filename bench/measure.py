"""Times whole processes in turn, and prints Markdown tables."""

import os
import shutil
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

from common import CACHE, EXRINK, call

# In memory, since the copy does not sync its output and exrink does.
OUT = Path(f"/dev/shm/exrink-bench-{os.getuid()}")


@dataclass
class Job:
    command: list
    code: int = 0


@dataclass
class Cost:
    seconds: float
    megabytes: float
    """Peak resident memory."""
    written: int
    """Bytes of output."""

    @property
    def ms(self):
        return f"{self.seconds * 1000:.0f}"

    @property
    def mb(self):
        return f"{self.megabytes:.0f}"

    def over(self, other):
        return self.seconds / other.seconds


def draw(frame, words="", out="out.exr"):
    return Job([EXRINK, "draw", frame, "-o", OUT / out, *words.split()])


def empty_output():
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)


def seconds(job):
    empty_output()
    start = time.perf_counter()
    call(*job.command, code=job.code)
    return time.perf_counter() - start


def footprint(job):
    """Peak megabytes and bytes written. GNU time asks, since a child of Python would inherit Python's peak."""
    empty_output()
    report = CACHE / "peak"
    call("/usr/bin/time", "--quiet", "--format=%M", f"--output={report}", *job.command, code=job.code)
    written = sum(path.stat().st_size for path in OUT.iterdir())
    empty_output()
    return int(report.read_text()) * 1024 / 1e6, written


def race(jobs, runs):
    """Each job's Cost. One round warms the file cache and measures memory; the median of `runs` more is the time."""
    footprints = [footprint(job) for job in jobs]
    rounds = [[seconds(job) for job in jobs] for _ in range(runs)]
    return [Cost(statistics.median(times), *rest) for times, rest in zip(zip(*rounds), footprints)]


def at_most(value, limit, digits=2):
    """The two cells of a figure that has a target."""
    return f"{value:.{digits}f}", f"at most {limit}" + ("" if value <= limit else ": **missed**")


def at_least(value, limit, digits=2):
    return f"{value:.{digits}f}", f"at least {limit}" + ("" if value >= limit else ": **missed**")


def row(*cells):
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")
