"""The page of `exrink compare --report`."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from chromium import resize_window
from page_driver import EXRINK
from sample_frames import write_image
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys

NAME = "<img src=x onerror=alert(1)>.exr"
LAYER = ']]>&"</script><!--'
MAGENTA = [255, 0, 255, 255]


def make_channels(**changes):
    """100 by 100 pixels. Each change is a list of (x, y, value) for a channel."""
    y, x = np.mgrid[:100, :100]
    channels = {"R": x / 128, "G": y / 128, "B": 0.25 + 0 * x, "A": 1.0 + 0 * x, f"{LAYER}.Z": 5.0 + x}
    for name, samples in changes.items():
        for column, row, value in samples:
            channels[name][row, column] = value
    return channels


@pytest.fixture
def open_report(page, run_exrink, tmp_path):
    def open_page(golden, test, *options):
        for side, images in (("old  images", golden), ("new", test)):
            for name, channels in images.items():
                write_image(tmp_path / side / name, channels)
        run_exrink("compare", "old  images", "new", "--report", "report.html", *options, exit_code=1)
        page.open_url((tmp_path / "report.html").as_uri())

    return open_page


@pytest.fixture
def mixed_report(open_report):
    golden = make_channels(G=[(10, 10, 1000)])
    test = make_channels(G=[(10, 10, 1004), (70, 20, 0.75), (30, 80, 0.5)]) | {f"{LAYER}.Z": golden[f"{LAYER}.Z"] * 2}
    open_report({NAME: golden, "same.exr": golden, "gone.exr": golden},
                {NAME: test, "same.exr": golden, "new.exr": test}, "--tolerance", "0.01")


def get_canvas_box(page):
    return page.find("[data-pane=golden] canvas").rect


@pytest.mark.parametrize("width", [390, 1366])
def test_layout_and_clipboard(page, mixed_report, tmp_path, width):
    resize_window(page.browser, width, 800)
    assert not page.has_horizontal_overflow()
    page.wait_until(lambda: get_canvas_box(page)["width"] > 200)
    assert page.find("#name").text == f"different: {NAME}"
    assert page.find_all("img") == []
    assert "'old  images'" in page.find("#accept-command").text
    page.click("#copy")
    subprocess.run(page.read_clipboard(), shell=True, check=True, cwd=tmp_path, env={"PATH": str(Path(EXRINK).parent)})
    assert (tmp_path / "old  images" / NAME).read_bytes() == (tmp_path / "new" / NAME).read_bytes()


def test_worst_pixel_next_difference_and_values(page, mixed_report):
    marked = np.argwhere((page.read_pixels("difference") == MAGENTA).all(-1))
    assert marked.tolist() == [[20, 70], [80, 30]]
    page.point_at_pixel("test", 10, 10).perform()
    assert "G 1000 → 1004" in page.find("#values").text
    page.press_key("W")
    assert page.find("#zoom").text == "1600%"
    assert page.find("#values").text.startswith("(70, 20): R 0.546875, G 0.15625 → 0.75")
    assert LAYER not in page.find("#lines").text
    for expected in ("(70, 20)", "(30, 80)", "(0, 0)"):
        page.press_key("n")
        assert page.find("#values").text.startswith(expected)
    assert LAYER in page.find("#lines").text and "'G'" not in page.find("#lines").text


def test_list_and_urls(page, mixed_report):
    assert page.get_texts("#images div") == [NAME, "gone.exr", "new.exr", "same.exr"]
    assert len(page.find_all("nav [tabindex], nav button")) == 1
    for name, shown, absent in (("gone.exr", "golden", "test"), ("new.exr", "test", "golden")):
        page.press_key(Keys.ARROW_DOWN)
        assert page.find("#name").text.endswith(name)
        assert page.read_pixels(shown)[50, 50, 2] == 137
        assert page.find_all(f"[data-pane={absent}] canvas") == []
    url = page.browser.current_url
    page.browser.get("about:blank")
    page.open_url(url)
    assert page.find("#name").text == "extra: new.exr"
    page.find("#filter").send_keys("same")
    assert [item.is_displayed() for item in page.find_all("#images div")] == [False, False, False, True]


def test_wipe_pan_and_pinch(page, mixed_report):
    page.press_key("2")
    ActionChains(page.browser, duration=0).drag_and_drop_by_offset(page.find(".wipe-handle"), 200, 0).perform()
    assert int(page.find(".wipe-handle").get_attribute("aria-valuenow")) > 60
    before = get_canvas_box(page)
    page.press_key(Keys.ARROW_LEFT, Keys.SHIFT)
    assert get_canvas_box(page)["x"] == pytest.approx(before["x"] + 60, abs=1)
    for kind, gap in (("touchStart", 30), ("touchMove", 60), ("touchMove", 90), ("touchEnd", 0)):
        points = [{"id": index, "x": 600 + side * gap, "y": 400} for index, side in enumerate((-1, 1)) if gap]
        page.browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_until(lambda: get_canvas_box(page)["width"] > 2.5 * before["width"])


@pytest.mark.parametrize(("channel", "before", "after"), [("A", 1, 0.5), ("G", 4, 8)])
def test_changes_in_alpha_and_above_one_show(page, open_report, channel, before, after):
    open_report(*({"a.exr": make_channels(**{channel: [(5, 6, value)]})} for value in (before, after)))
    assert page.read_pixels("golden")[6, 5, 1] != page.read_pixels("test")[6, 5, 1]
    dark = page.read_pixels("test")
    page.press_key("]")
    assert page.read_pixels("test").sum() > dark.sum()


@pytest.mark.parametrize("metric", ["noise", "flip"])
def test_other_metrics_show_where_the_change_is(page, open_report, metric):
    test = make_channels()
    test["B"][20:60, 20:60] = 1
    open_report({"a.exr": make_channels()}, {"a.exr": test}, "--metric", metric)
    difference = page.read_pixels("difference")[..., 0]
    assert difference[40, 40] > 150 and difference[92, 92] == 0
