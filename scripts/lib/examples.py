"""Makes docs/recipes.md, the images of docs/animation.md and the screenshot of the preview."""

import shlex
import tempfile
from pathlib import Path

from animation_quality import BLURRED_SCENES, render_sequence
from common import EXRINK, ROOT, call
from preview_latency import WAIT_FOR_PAINT, open_preview
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.support.ui import WebDriverWait

# By default, oiiotool writes its command line into the image.
OIIOTOOL = ("oiiotool", "--nosoftwareattrib")
IMAGE_DIRECTORY = ROOT / "docs/images"
ANIMATION = "figure --size 240x300 --zoom 0.88 --samples 16 --twist 1.5 --orbit 1 --frame-count 12 --frame-only"


PORTRAIT = "figure --size 300x340 --zoom 1.9 --target-height 0.76 --samples 32 --frame-only"
RECIPES_HEAD = """# Recipes

Each pair shows `exrink draw frame.exr -o inked.png` with the first effects, and then with the second. `exrink inspect`
lists a frame's names, and `man exrink-draw` describes the keys. `scripts/examples` makes this page.
"""
# By the name of its image: a title, and the effects before and after.
RECIPES = {
    "outer": ("A thicker outer contour", "edges width=1", "edges width=1 edges kinds=outer merge=true width=4"),
    "intersection": ("Only where objects meet", "edges", "edges kinds=intersection"),
    "suppress": ("No lines on the eyes", "edges", "edges suppress=Eyes,Irises,Pupils"),
    "kinds": ("No lines inside the hair", "edges", "edges kinds.Hair=outer"),
    "thresholds": ("Fewer lines on one object", "edges", "edges crease-angle.Hair=180 depth-sensitivity.Hair=0.03"),
    "palette": ("Colored lines on skin", "edges", "edges 'palette.Skin,Hands=#b0503c'"),
    "materials": ("Object and material names together", "edges kinds=material",
                  "edges kinds=material widths.object:Hair=4 'palette.material:Jacket,material:Sleeves=navy'"),
    "opacity": ("Fainter lines on one object", "edges", "edges opacity.Hair=0.3"),
    "light": ("Thinner in the light", "edges width=3.5", "edges width=3.5 light=1,-0.5,1 light-width=0.2"),
    "width-map": ("Width from a pass", "edges width=3.5", "edges width=3.5 width-map=Combined width-map-range=0.9,0"),
    "color-map": ("Color from a pass", "edges width=3", "edges width=3 color-map=Pref"),
    "mask": ("Opacity from a pass", "edges", "edges mask=Normal.X"),
    "pass": ("Lines from a pass", "edges kinds=outer", "edges kinds=pass edge-pass=Normal edge-threshold=0.3"),
    "density": ("Thinner where lines crowd", "edges width=3", "edges width=3 max-density=0.2"),
    "valley": ("The muscles of a smooth sculpture", "edges", "edges edges kinds=valley width=1.3"),
    "fillets": ("The tangent edges of fillets", "edges", "edges edges kinds=ridge,valley width=1"),
    "curvature": ("Fewer curvature lines", "edges kinds=outer,valley curvature-scale=1.5",
                  "edges kinds=outer,valley curvature-scale=1.5 curvature-sensitivity=0.3"),
    "brush": ("Brushes", "edges width=2.6 brush=pencil",
              "edges width=1 edges kinds=outer merge=true width=8 brush=dry"),
}
TORSO = "torso --size 340x400 --zoom 0.92 --samples 32 --frame-only"
CASTING = "casting --size 480x400 --zoom 0.95 --elevation 30 --samples 32 --frame-only"
# The scenes of the recipes that do not use the portrait.
RECIPE_SCENES = {"valley": TORSO, "curvature": TORSO, "fillets": CASTING}


def make_recipes(scratch: Path) -> None:
    text = RECIPES_HEAD
    for name, (title, *jobs) in RECIPES.items():
        frame = render_sequence(RECIPE_SCENES.get(name, PORTRAIT)) / "frame.0001.exr"
        tiles: list[str | Path] = []
        for index, effects in enumerate(jobs):
            call(EXRINK, "draw", frame, "-o", scratch / f"recipe{index}.png", "--strict", *shlex.split(effects))
            tiles += [scratch / f"recipe{index}.png", "--ch", "R,G,B"]
        call(*OIIOTOOL, *tiles, "--mosaic", "2x1", "--quality", "92", "-o", IMAGE_DIRECTORY / f"recipe-{name}.jpg")
        text += f"\n## {title}\n\n`{jobs[0]}`, and `{jobs[1]}`\n\n![{title}](images/recipe-{name}.jpg)\n"
    (ROOT / "docs/recipes.md").write_text(text)


def make_animation(scratch: Path) -> None:
    """Three styles side by side, played forward and back."""
    frames = render_sequence(ANIMATION) / "frame.####.exr"
    styles = ("edges width=1.5", "edges width=1.5 dash=6,4", "--look sketch --reference-height 450")
    for index, style in enumerate(styles):
        call(EXRINK, "draw", frames, "-o", scratch / f"{index}.####.png", *style.split())
    numbers = sorted(path.name.split(".")[1] for path in scratch.glob("0.*.png"))
    arguments: list[str | Path] = []
    for number in numbers + numbers[-2:0:-1]:
        arguments += [*sorted(scratch.glob(f"?.{number}.png")), "--mosaic", f"{len(styles)}x1", "--ch", "R,G,B"]
        arguments += ["--attrib:type=rational", "FramesPerSecond", "12/1"]
    call(*OIIOTOOL, *arguments, "--siappendall", "-o", IMAGE_DIRECTORY / "animation.gif")


def make_blur_comparison(scratch: Path) -> None:
    directory = render_sequence(BLURRED_SCENES["Figure, defocus"])
    blurred, sharp = directory / "frame.0001.exr", directory / "sharp.0001.exr"
    options = (directory / "options.txt").read_text().split()
    tiles: list[str | Path] = []
    jobs: list[list[str | Path]] = [[blurred, "edges", "blur=none"], [blurred], [sharp, "--beauty", blurred, *options]]
    for index, job in enumerate(jobs):
        call(EXRINK, "draw", *job, "-o", scratch / f"blur{index}.png")
        tiles += [scratch / f"blur{index}.png", "--ch", "R,G,B", "--cut", "280x360+180+0"]
    call(*OIIOTOOL, *tiles, "--mosaic", "3x1", "-o", IMAGE_DIRECTORY / "blur.png")


def make_preview_screenshot() -> None:
    with open_preview("workshop.exr", "--look", "comic", "--save", "mine.toml", directory=ROOT / "samples") as browser:
        browser.find_element("id", "wipe").click()
        pane = browser.find_element("css selector", "[data-pane=after]")
        ActionChains(browser).move_to_element_with_offset(pane, 30, 60).click().perform()
        WebDriverWait(browser, 30).until(lambda _: browser.find_elements("css selector", ".label"))
        browser.execute_async_script(WAIT_FOR_PAINT + "poll();")
        browser.save_screenshot(str(IMAGE_DIRECTORY / "preview.png"))


make_preview_screenshot()
with tempfile.TemporaryDirectory() as name:
    make_recipes(Path(name))
    make_animation(Path(name))
    make_blur_comparison(Path(name))
