"""The page of `exrink preview`."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from chromium import resize_window
from page_driver import EXRINK
from sample_frames import BALL_NAME, read_png, write_frame
from selenium.webdriver.common.keys import Keys

WIDTH = "[data-key=width] input[type=text]"
OCIO_CONFIG = """ocio_profile_version: 2
roles: {scene_linear: linear, default: linear}
displays: {Monitor: [!<View> {name: Raw, colorspace: linear}]}
colorspaces: [!<ColorSpace> {name: linear}]
"""


@pytest.fixture(autouse=True)
def _write_input(tmp_path):
    write_frame(tmp_path / "frame.exr")


@pytest.fixture
def draw_pixels(run_exrink, tmp_path):
    def draw(*arguments, frame="frame.exr"):
        run_exrink("draw", frame, "-o", "expected.png", *arguments)
        return read_png(tmp_path / "expected.png")

    return draw


def test_edit_pick_undo_save_and_reload(page, start_preview, draw_pixels, tmp_path):
    page.open_url(start_preview("frame.exr", "--save", "mine.toml").geturl())
    assert np.array_equal(page.read_pixels("after"), draw_pixels())
    page.enter_text(WIDTH, "5")
    wide = draw_pixels("edges", "width=5")
    assert np.array_equal(page.read_pixels("after"), wide)

    page.point_at_pixel("after", 45, 45).click().perform()
    assert page.wait_until(lambda: page.get_texts(".label b")) == [BALL_NAME, "1"]
    assert page.find_all("img") == []
    page.click("[data-scope=object] [value=suppress]")
    assert np.array_equal(page.read_pixels("after"), draw_pixels("edges", "width=5", "select=box"))
    page.press_key("z", Keys.CONTROL)
    assert np.array_equal(page.read_pixels("after"), wide)

    page.choose_option("[data-scope=object] select", "color")
    page.enter_text("[data-key^=palette] input[type=text]", "123456")
    previewed = page.read_pixels("after")
    assert list(previewed[45, 20]) == [0x12, 0x34, 0x56, 255]
    page.click("#save")
    page.wait_until(lambda: not page.find_all("#save.unsaved"))
    assert np.array_equal(draw_pixels("--look", "mine.toml", "--strict"), previewed)
    page.open_url(page.browser.current_url)
    assert np.array_equal(page.read_pixels("after"), previewed)

    page.click("#copy")
    subprocess.run(page.read_clipboard(), shell=True, check=True, cwd=tmp_path, env={"PATH": str(Path(EXRINK).parent)})
    assert np.array_equal(read_png(tmp_path / "inked.png"), previewed)


def test_effects_are_added_reordered_muted_and_removed(page, start_preview, draw_pixels):
    page.open_url(start_preview("frame.exr").geturl())
    page.choose_option("#looks", "comic")
    assert np.array_equal(page.read_pixels("after"), draw_pixels("--look", "comic"))
    page.click(".effect [aria-label=Remove]")
    page.choose_option("#add", "glow")
    page.click(".open [aria-label='Move up']")
    contour = ["edges", "kinds=outer", "width=4", "max-density=0.45"]
    assert np.array_equal(page.read_pixels("after"), draw_pixels("glow", *contour))
    page.press_key("M")
    assert np.array_equal(page.read_pixels("after"), draw_pixels(*contour))
    page.click("#undo")
    page.click("#redo")
    assert len(page.find_all(".effect.muted")) == 1


def test_a_drag_is_one_undo_step(page, start_preview):
    page.open_url(start_preview("frame.exr").geturl())
    page.browser.execute_script("""
        for (const [value, type] of [[500, "input"], [600, "input"], [650, "input"], [650, "change"]]) {
          arguments[0].value = value;
          arguments[0].dispatchEvent(new Event(type));
        }""", page.find("[data-key=width] [type=range]"))
    assert float(page.find(WIDTH).get_property("value")) > 10
    page.click("#undo")
    assert page.find(WIDTH).get_property("value") == "2"
    assert not page.find("#undo").is_enabled()


def test_views(page, start_preview, draw_pixels, tmp_path):
    (tmp_path / "config.ocio").write_text(OCIO_CONFIG)
    page.open_url(start_preview("frame.exr", OCIO="config.ocio").geturl())
    page.press_key("4")
    assert np.array_equal(page.read_pixels("after")[..., 3], draw_pixels("--lines-only")[..., 3])
    page.press_key("2")
    assert np.array_equal(page.read_pixels("before"), draw_pixels("edges", "opacity=0"))
    assert page.get_texts("#pass option")[1:] == ["beauty", "depth", "id", "CryptoObject", "shadow"]
    page.choose_option("#pass", "depth")
    assert page.read_pixels("after")[45, 45, 0] > page.read_pixels("after")[5, 5, 0]
    page.choose_option("#pass", "shadow")
    assert np.all(np.diff(page.read_pixels("after")[:80:10, 0, 0].astype(int)) > 0)
    page.click("#result")
    page.choose_option("#ocio", "Monitor: Raw")
    assert list(page.read_pixels("after")[45, 45, :1]) == [round(0.8 * 255)]


def test_messages_appear_beside_their_controls(page, start_preview):
    page.open_url(start_preview("frame.exr").geturl())
    page.enter_text(WIDTH, "9000")
    assert "0.25 to 200" in page.find("[data-key=width] .error").text
    page.enter_text(WIDTH, "3")
    assert page.find_all(".message") == []
    page.click("summary")
    page.enter_text("[data-key=exclude] input", "bx*")
    assert "matches no name" in page.find("[data-key=exclude] .warning").text


def test_a_changed_file_is_loaded_unless_there_are_edits(page, start_preview, tmp_path):
    path = tmp_path / "mine.toml"
    look = '# Ours\n[[effect]]\ntype = "edges"\nwidth = {}\n\n[options]\ncompression = "piz"\n'
    path.write_text(look.format(3))
    page.open_url(start_preview("frame.exr", "--save", "mine.toml").geturl())
    path.write_text(look.format(4))
    page.wait_until(lambda: page.find(WIDTH).get_property("value") == "4")
    page.enter_text(WIDTH, "6")
    path.write_text(look.format(5))
    page.wait_until(lambda: page.find_all("#notices button"))[1].click()
    assert page.find(WIDTH).get_property("value") == "6"
    page.click("#save")
    overwrite = page.wait_until(lambda: page.find_all("#notices button"))[0]
    assert path.read_text() == look.format(5)
    overwrite.click()
    page.wait_until(lambda: path.read_text() == look.format(6))


def test_a_sequence_plays_past_an_unreadable_frame(page, start_preview, draw_pixels, tmp_path):
    write_frame(tmp_path / "shot.0001.exr")
    (tmp_path / "shot.0002.exr").write_text("damaged")
    write_frame(tmp_path / "shot.0003.exr", shift=9)
    page.open_url(start_preview("shot.####.exr", "--cache", "0").geturl())
    page.press_key(Keys.ARROW_RIGHT)
    assert "shot.0002.exr" in page.find("#notices .error").text
    page.press_key(Keys.ARROW_RIGHT)
    assert np.array_equal(page.read_pixels("after"), draw_pixels(frame="shot.0003.exr"))
    page.find("#play").click()
    for number in ("1", "3", "1"):
        page.wait_until(lambda number=number: page.get_texts("#frame-number") == [number])
    page.click("#play")


def test_narrow_layout(page, start_preview):
    resize_window(page.browser, 390, 800)
    page.open_url(start_preview("frame.exr", "--save", "mine.toml").geturl())
    assert not page.has_horizontal_overflow()
    assert page.find("[data-pane=after] canvas").size["width"] >= 380
    assert page.find(WIDTH).rect["y"] < 780


def test_a_saved_look_survives_a_change_of_the_starting_look(page, start_preview, tmp_path):
    look = '#\tOurs\n[[effect]]\ntype = "edges"\nwidth = {}\n'
    saved, options = tmp_path / "mine.toml", '\n[options]\ncompression = "piz"\n'
    (tmp_path / "base.toml").write_text(look.format(3))
    page.open_url(start_preview("frame.exr", "--look", "base.toml", "--save", "mine.toml").geturl())
    saved.write_text(look.format(4) + options)
    page.wait_until(lambda: page.find_all("#notices button"))[0].click()
    page.enter_text(WIDTH, "7")
    page.click("#save")
    page.wait_until(lambda: saved.read_text() == look.format(7) + options)
    (tmp_path / "base.toml").write_text(look.format(5))
    page.wait_until(lambda: page.find_all("#notices button"))
    assert page.find(WIDTH).get_property("value") == "7"
