"""Where things are, and how programs are called, for the benchmark and the gallery."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "bench/peers"
EXRINK = os.environ.get("EXRINK", ROOT / "build/exrink")
CACHE = Path(os.environ.get("EXRINK_BENCH_CACHE", ROOT / "build/bench")).resolve()
LOOKS = sorted(path.stem for path in (ROOT / "looks").glob("*.toml"))


def note(text):
    print(text, file=sys.stderr, flush=True)


def call(*command, code=0, **options):
    """Returns what a program prints. Any exit code but the expected one ends the run."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    if done.returncode != code:
        raise SystemExit(f"{shlex.join(words)}\nexited with {done.returncode}:\n{done.stdout[-2000:]}{done.stderr}")
    return done.stdout


def blender(script, *arguments):
    return ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", script, "--", *arguments]


def cached(name, make):
    """The path of a file of the cache, which `make(path)` writes the first time."""
    path = CACHE / name
    if not path.exists():
        note(f"Making {path}")
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name("unfinished-" + name)
        make(unfinished)
        unfinished.rename(path)
    return path
