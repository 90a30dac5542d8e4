"""Makes docs/gallery.md and its pictures, from samples/courtyard.exr and the built-in looks."""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import frames
from common import EXRINK, LOOKS, ROOT, call

SAMPLE = "samples/courtyard.exr"
PAGE = ROOT / "docs/gallery.md"
IMAGES = ROOT / "docs/images"
README_SAMPLE = "samples/workshop.exr"
CROP_SIZE = "320x200"
CROPS = {"head": "+330+440", "ring": "+1030+520", "crate": "+1400+400"}  # Their corners in a 1080p frame.

INTRODUCTION = """# Gallery

Every picture here is drawn on `samples/courtyard.exr`, a 576x288 Blender frame whose custom passes hold the monkey, the
ball, the ring and the crate. `exrink looks NAME` prints a look as a file to start from. `scripts/gallery` makes this
page, and `scripts/gallery --check` fails if it is out of date.
"""

FREESTYLE = """## Beside Freestyle

The same scene at 1080p, enlarged twice. On the left is Blender's Freestyle, which works from the meshes
(`samples/courtyard.py --freestyle`). On the right is `--look hidden-line`, which has only the finished render.
Its custom passes include a normal (`samples/courtyard.py --custom-normal`), without which hidden creases are not drawn.
`scripts/gallery --freestyle` makes these pictures.

{pictures}

### What a finished render cannot give

- **Lines that an object hides from itself.** A pass holds one surface a pixel, so the far edges of the crate, which
  Freestyle dashes, are not in the file.
- **Lines that one custom object hides from another**, such as the ring behind the ball. Render each in its own layer,
  and give each effect its own `custom=`.
- **Hidden lines of anything outside the custom passes**, and anything outside the frame.
- **Detail under a pixel within one object**, such as a fine seam, unless the depth steps there.
- **Edges marked on the mesh**, and lines seen in a mirror or through glass.
"""


def entries():
    """The name, summary and words of each picture."""
    yield "default", "With no look and no effect, the effect is `edges`", ""
    for look in sorted(LOOKS, key=lambda name: name.startswith("engine-")):
        summary = (ROOT / f"looks/{look}.toml").read_text().splitlines()[0].removeprefix("# ")
        yield look, summary, f"--look {look}"
    yield "by-name", "Objects chosen by their Cryptomatte names", "glow 'select=pillar*' color=gold outline select=monkey"


def page():
    parts = [INTRODUCTION]
    for name, summary, words in entries():
        command = f"exrink draw {SAMPLE} -o {name}.png {words}".strip()
        parts.append(f"## {name}\n\n{summary}.\n\n    {command}\n\n![{name}](images/{name}.png)\n")
    pictures = "\n\n".join(f"![The {name}: Freestyle, and exrink](images/freestyle-{name}.png)" for name in CROPS)
    return "\n".join([*parts, FREESTYLE.format(pictures=pictures)])


def draw(frame, out, words):
    call(EXRINK, "draw", frame, "-o", out, *shlex.split(words))
    return out


def beauty(frame, out):
    """The frame with no ink, through the same sRGB curve as the inked pictures."""
    return draw(frame, out, "edges opacity=0")


def side_by_side(left, right, out, *steps):
    call("oiiotool", "--nosoftwareattrib", left, *steps, right, *steps, "--mosaic:pad=4", "2x1", "-d", "uint8", "-o", out)


def draw_looks(folder, scratch):
    for name, _, words in entries():
        draw(ROOT / SAMPLE, folder / f"{name}.png", words)
    draw(ROOT / README_SAMPLE, folder / "workshop.png", "")


def draw_freestyle(scratch):
    theirs = beauty(frames.rendered("1920x1080", 16, "--freestyle"), scratch / "theirs.png")
    ours = draw(frames.rendered("1920x1080", 16, "--custom-normal"), scratch / "ours.png", "--look hidden-line")
    for name, corner in CROPS.items():
        side_by_side(theirs, ours, IMAGES / f"freestyle-{name}.png",
                     "--cut", CROP_SIZE + corner, "--resize:filter=box", "200%")


def check(scratch):
    fresh = scratch / "fresh"
    draw_looks(fresh, scratch)
    stale = [picture.name for picture in sorted(fresh.iterdir())
             if subprocess.run([EXRINK, "compare", IMAGES / picture.name, picture], check=False).returncode]
    if not PAGE.exists() or PAGE.read_text() != page():
        stale.append(PAGE.name)
    if stale:
        sys.exit(f"Out of date: {', '.join(stale)}. Run scripts/gallery.")
    print("The gallery is up to date.")


def main():
    parser = argparse.ArgumentParser(prog="scripts/gallery", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true",
                      help="change nothing, and fail if the page or a picture of the sample would change")
    mode.add_argument("--freestyle", action="store_true",
                      help="also make the Freestyle crops, from two 1080p renders that scripts/bench's cache keeps")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.check:
            check(Path(folder))
            return
        draw_looks(IMAGES, Path(folder))
        PAGE.write_text(page())
        if arguments.freestyle:
            draw_freestyle(Path(folder))


if __name__ == "__main__":
    main()
