"""The Python module, against the command."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import exrink
import numpy as np
import OpenImageIO
import pytest
from exrink.testing import assert_images_match
from sample_frames import write_image

ROOT = Path(__file__).resolve().parents[2]
EXRINK = os.environ.get("EXRINK", str(ROOT / "build/exrink"))
SAMPLE = ROOT / "samples/courtyard.exr"
DEPTH = np.where(np.hypot(*np.ogrid[-20:20, -30:30]) < 12, 5, 9).astype(np.float32)
GRAY = np.full((40, 60, 3), 0.5, np.float32)


@pytest.fixture(autouse=True)
def _enter_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_command(*arguments):
    return subprocess.run([EXRINK, *map(str, arguments)], capture_output=True, check=False).stdout


def read_channels(path, *names):
    source = OpenImageIO.ImageInput.open(str(path))
    return source.read_image("float")[..., [source.spec().channelnames.index(name) for name in names]]


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_arrays_give_the_pixels_of_the_command(dtype):
    def read_layer(layer, components):
        return read_channels(SAMPLE, *(f"ViewLayer.{layer}.{component}" for component in components))

    beauty = read_layer("Combined", "RGBA").astype(dtype)
    passes = {
        "depth": read_layer("Depth", "Z")[..., 0],
        "normal": read_layer("Normal", "XYZ"),
        "id": read_layer("IndexOB", "X").astype(np.int64),
    }
    run_command(
        "draw",
        SAMPLE,
        "-o",
        "out.exr",
        "--cryptomatte",
        "none",
        "--type",
        {"f2": "half", "f4": "float"}[dtype],
        "--look",
        "toon",
        "edges",
        "dash=4,3",
        "palette.1=red",
        "crease-angle=40",
    )
    effects = [{"type": "edges", "dash": (4, 3), "palette": {1: "red"}, "crease_angle": 40}]
    result = exrink.draw_image(beauty, **passes, look="toon", effects=effects)
    assert result.dtype == dtype
    assert np.array_equal(result, read_channels("out.exr", *"RGBA"))
    assert exrink.compare_images("out.exr", result)


def test_strides_and_types_do_not_matter():
    ids = (DEPTH < 6).astype(np.uint8)
    expected = exrink.draw_image(GRAY, depth=DEPTH, id=ids)
    assert expected.shape == GRAY.shape and expected.min() == 0
    for convert in (np.asfortranarray, lambda a: a[::-1].copy()[::-1], lambda a: a.repeat(2, 1)[:, ::2]):
        assert np.array_equal(exrink.draw_image(convert(GRAY), depth=convert(DEPTH), id=convert(ids)), expected)
    for depth_type, id_type in [(">f4", "?"), ("f8", "i4"), ("i2", "u8"), ("f4", "f8"), ("f4", "u2")]:
        result = exrink.draw_image(
            np.broadcast_to(0.5, GRAY.shape), depth=DEPTH.astype(depth_type), id=ids.astype(id_type)
        )
        assert np.array_equal(result, expected)
    assert exrink.draw_image(np.full((40, 60, 3), 255, np.uint8), depth=DEPTH)[0, 0].tolist() == [1, 1, 1]
    ink = exrink.draw_image(
        None, depth=DEPTH, layers={"half": GRAY[..., 0]}, effects=[{"type": "edges", "mask": "half"}]
    )
    assert ink[..., 3].max() == 0.5


@pytest.mark.parametrize(
    ("error", "text", "arguments"),
    [
        (ValueError, "depth", {"depth": DEPTH[:10]}),
        (ValueError, r"normal has the shape \(40, 60, 1\)", {"normal": DEPTH}),
        (ValueError, r"id has the shape \(3,\)", {"id": [1, 2, 3]}),
        (TypeError, "depth must be an array of numbers", {"depth": DEPTH.astype(complex)}),
        (ValueError, "needs a depth", {"depth": None}),
        (ValueError, r"effects\[0\].*width=0", {"effects": [{"type": "edges", "width": 0}]}),
        (ValueError, "Did you mean 'width'", {"effects": [{"type": "edges", "thickness": 3}]}),
        (TypeError, "list of dictionaries", {"effects": {"type": "edges"}}),
        (TypeError, "'shuter'. Did you mean 'shutter'", {"shuter": 1}),
        (TypeError, "'compression'", {"compression": "piz"}),
        (ValueError, "depth_is cannot be 'far'", {"depth_is": "far"}),
        (ValueError, "'tooon'", {"look": "tooon"}),
        (FileNotFoundError, "absent.toml", {"look": "absent.toml"}),
    ],
)
def test_wrong_arguments_are_named(error, text, arguments):
    with pytest.raises(error, match=text):
        exrink.draw_image(GRAY, **{"depth": DEPTH} | arguments)


def test_files_equal_those_of_the_command():
    Path("look.toml").write_text('[[effect]]\ntype = "edges"\n[options]\nlines-only = true\ntype = "uint8"\n')
    exrink.draw_file(SAMPLE, Path("module.tif"), look="look.toml", type="uint16", reference_height=100, threads=1)
    run_command(
        "draw", SAMPLE, "-o", "command.tif", "--look", "look.toml", "--type", "uint16", "--reference-height", 100
    )
    assert Path("module.tif").read_bytes() == Path("command.tif").read_bytes()
    assert exrink.inspect_file(SAMPLE) == json.loads(run_command("inspect", SAMPLE, "--json"))
    assert exrink.inspect_file(SAMPLE, normal="none").passes.normal is None


def test_file_errors_and_warnings():
    Path("damaged.exr").write_text("not an image")
    with pytest.raises(FileNotFoundError):
        exrink.draw_file("absent.exr", "out.exr")
    with pytest.raises(OSError, match=r"damaged\.exr"):
        exrink.compare_files("damaged.exr", SAMPLE)
    with pytest.raises(OSError, match=r"damaged\.exr/out\.exr"):
        exrink.draw_file(SAMPLE, "damaged.exr/out.exr")
    with pytest.warns(exrink.ExrinkWarning, match="matches no name") as caught:
        exrink.draw_file(SAMPLE, "out.exr", effects=[{"type": "edges", "exclude": "nothing*"}])
    assert caught[0].filename == __file__


def test_comparisons_have_the_members_of_the_json(tmp_path):
    changed = GRAY.copy()
    changed[3, 4, 1] = 0.75
    for name, pixels in (("a.exr", GRAY), ("b.exr", changed)):
        write_image(tmp_path / name, dict(zip("RGB", pixels.transpose(2, 0, 1), strict=True)))
    expected = json.loads(run_command("compare", "a.exr", "b.exr", "--metric", "flip", "--json"))["images"][0]
    assert exrink.compare_files("a.exr", "b.exr", metric="flip").items() >= expected.items()
    result = exrink.compare_images(GRAY, changed)
    assert (
        not result and not result.match and (result.pixels, result.max_error_at.x, result["max_error"]) == (1, 4, 0.25)
    )
    assert exrink.compare_images(GRAY, changed, tolerance=0.3).match
    with pytest.raises(ValueError, match="max_flip has no effect"):
        exrink.compare_images(GRAY, changed, max_flip=0.1)


def test_a_failed_assertion_leaves_a_report():
    assert_images_match(GRAY, GRAY)
    assert not Path("exrink-reports").exists()
    with pytest.raises(AssertionError, match="2400 pixels"):
        assert_images_match(GRAY, GRAY * 2)
    (report,) = Path("exrink-reports").iterdir()
    assert "test_a_failed_assertion" in report.name and 'id="views-0"' in report.read_text()


def test_the_example_passes_and_fails():
    command = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider", ROOT / "samples/pytest"]
    for look, exit_code in (("toon", 0), ("comic", 1)):
        exrink.draw_file(SAMPLE, "golden/courtyard.exr", look=look)
        assert subprocess.run(command, capture_output=True, check=False).returncode == exit_code
    assert len(list(Path("exrink-reports").iterdir())) == 1


def test_another_thread_runs_and_can_interrupt():
    """The output's temporary file exists only during the call, so a thread that sees it shows that the GIL is free."""
    noise = np.random.default_rng(1).integers(1, 9, (1000, 1000)).repeat(2, 0).repeat(2, 1)
    write_image(Path("in/noise.exr").absolute(), {"R": noise, "G": noise, "B": noise, "id": noise})
    Path("out").mkdir()
    is_done = threading.Event()

    def interrupt():
        while not is_done.wait(0.001):
            if os.listdir("out"):
                return signal.raise_signal(signal.SIGINT)

    thread = threading.Thread(target=interrupt)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            exrink.draw_file("in/noise.exr", "out/inked.exr", look="toon", threads=1)
    finally:
        is_done.set()
        thread.join()
    assert os.listdir("out") == []


def test_a_host_cannot_replace_its_symbols():
    """Blender exports instances of C++ templates from another version of the standard library."""
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", exrink._native.__file__], text=True)
    assert symbols.split() == ["PyInit__native"]


def test_wide_types_keep_their_meaning():
    assert exrink.compare_images(np.full((4, 4), -1), np.full((4, 4), -2), tolerance=1)
    assert not exrink.compare_images(np.full((4, 4), 2**24), np.full((4, 4), 2**24 + 1))
    assert exrink.draw_image(GRAY, id=2.0**24 + (DEPTH < 6).astype(float)).min() == 0


def test_a_daemon_thread_does_not_abort_the_exit():
    script = """import exrink, numpy, threading, time
def draw():
    while True:
        exrink.draw_image(None, depth=numpy.eye(300) + 1)
threading.Thread(target=draw, daemon=True).start()
time.sleep(0.2)"""
    assert subprocess.run([sys.executable, "-B", "-W", "ignore", "-c", script], check=False).returncode == 0


def test_a_gray_beauty_overrides_and_strict():
    expected = exrink.draw_image(GRAY, depth=DEPTH, effects=[{"type": "edges", "width": 5}])
    assert np.array_equal(
        exrink.draw_image(GRAY[..., 0], depth=DEPTH, set={"width": 5}, strict=True)[..., :3], expected
    )
    with pytest.raises(ValueError, match="inked nothing"):
        exrink.draw_image(GRAY, depth=GRAY[..., 0], strict=True)
