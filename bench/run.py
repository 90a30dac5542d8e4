"""Times exrink beside its peers, as whole processes run in turn, and prints Markdown tables.

Frames are rendered with Blender the first time, which takes minutes, and kept.
"""

import argparse
import functools
import os
import platform
import re
from pathlib import Path

from baseline import the_copy
from common import EXRINK, call
from headline import headline, long_shot, scaling
from animation_quality import animation
from features import features
from line_quality import lines
from noise_gate import metrics, noise
from preview_latency import preview
from python_speed import python
from quality import quality
from rivals import freestyle, peers
from targets import targets
from wide import GROUPS, wide

SECTIONS = {section.__name__.replace("_", "-"): section
            for section in (targets, headline, scaling, long_shot, peers, quality, lines, animation, freestyle, wide,
                            preview, noise, metrics, python, features)}
DEFAULT = ("targets", "peers", "quality")
ENVIRONMENT = """environment:
  EXRINK                the program to time, instead of building build/exrink
  EXRINK_BENCH_CACHE    the folder for frames and outputs, instead of build/bench
  EXRINK_BENCH_OPENEXR  a conda-forge prefix that holds the copy's OpenEXR, instead of installing one
  EXRINK_BENCH_1080P    a ready 1920x1080 frame of samples/courtyard.py
  EXRINK_BENCH_4K       a ready 3840x2160 one
  EXRINK_BENCH_SEED     another number gives fresh scenes; default 1"""


def section(word):
    name, _, groups = word.partition(":")
    if name in SECTIONS and not groups:
        return SECTIONS[name]
    if name == "wide" and set(groups.split(",")) <= set(GROUPS):
        return functools.partial(wide, groups=groups.split(","))
    raise argparse.ArgumentTypeError(f"there is no section '{word}'; --help lists them")


def processor():
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return found[1] if found else platform.machine()


def main():
    listing = "".join(f"  {name:<10} {function.__doc__}\n" for name, function in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="scripts/bench", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog=f"sections:\n{listing}\ngroups of wide: {', '.join(GROUPS)}\n\n{ENVIRONMENT}")
    parser.add_argument("sections", nargs="*", type=section, metavar="SECTION", help=f"default: {' '.join(DEFAULT)}")
    parser.add_argument("--runs", type=int, default=5, choices=range(1, 100), metavar="N",
                        help="timed runs, of which the median counts; default 5, and at most 3 for slow tables")
    arguments = parser.parse_args()

    print(f"{call(EXRINK, '--version').strip()} on {len(os.sched_getaffinity(0))} CPUs of {processor()}, "
          f"load {os.getloadavg()[0]:.1f}. The copy uses {the_copy().library}.")
    for run in arguments.sections or map(section, DEFAULT):
        run(arguments.runs)


if __name__ == "__main__":
    main()
