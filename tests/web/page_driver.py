"""Drives a page in headless Chromium."""

import base64
import os
from pathlib import Path

import numpy as np
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

ROOT = Path(__file__).resolve().parents[2]
EXRINK = os.environ.get("EXRINK", str(ROOT / "build/exrink"))


class Page:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def find_all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def get_texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((element) => element.textContent)", selector)

    def wait_until(self, condition):
        return WebDriverWait(self.browser, 60, 0.02).until(lambda _: condition())

    def wait_until_idle(self):
        self.wait_until(lambda: self.find("#viewer").get_attribute("aria-busy") == "false")

    def open_url(self, url):
        self.browser.get(url)
        self.wait_until_idle()

    def click(self, selector):
        self.find(selector).click()
        self.wait_until_idle()

    def choose_option(self, selector, text):
        Select(self.find(selector)).select_by_visible_text(text)
        self.wait_until_idle()

    def enter_text(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)
        self.wait_until_idle()

    def press_key(self, key, modifier=None):
        actions = ActionChains(self.browser, duration=0)
        (actions.key_down(modifier).send_keys(key).key_up(modifier) if modifier else actions.send_keys(key)).perform()
        self.wait_until_idle()

    def point_at_pixel(self, pane, x, y):
        """Returns actions that start with the pointer on a pixel of the pane's first canvas."""
        canvas = self.find(f"[data-pane={pane}] canvas")
        box, zoom = canvas.rect, canvas.rect["width"] / int(canvas.get_attribute("width"))
        actions = ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(box["x"] + (x + 0.5) * zoom, box["y"] + (y + 0.5) * zoom)
        actions.w3c_actions.key_action.pause()
        return actions

    def read_pixels(self, pane):
        width, data = self.browser.execute_script("""
            const { width, height } = arguments[0], context = arguments[0].getContext("2d");
            return [width, new Uint8Array(context.getImageData(0, 0, width, height).data.buffer).toBase64()];
            """, self.find(f"[data-pane={pane}] canvas"))
        return np.frombuffer(base64.b64decode(data), np.uint8).reshape(-1, width, 4)

    def read_clipboard(self):
        """Pastes into a new field, as a user would."""
        area = self.browser.execute_script("return document.body.appendChild(document.createElement('textarea'))")
        area.send_keys(Keys.CONTROL, "v")
        text = area.get_property("value")
        self.browser.execute_script("arguments[0].remove()", area)
        return text

    def has_horizontal_overflow(self):
        return self.browser.execute_script("return document.documentElement.scrollWidth > innerWidth")
