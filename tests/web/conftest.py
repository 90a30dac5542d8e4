"""Fixtures for the tests that use the program's pages in headless Chromium."""

import os
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
from chromium import resize_window, start_browser
from page_driver import EXRINK, Page


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("chromium or chromium-driver is not installed")
    with start_browser(tmp_path_factory.mktemp("profile")) as driver:
        yield driver


@pytest.fixture
def page(browser, start_preview):
    """It depends on `start_preview`, so that the page is closed before its server stops."""
    result = Page(browser)
    resize_window(browser, 1366, 768)
    browser.get_log("browser")
    yield result
    console = browser.get_log("browser")
    browser.get("about:blank")
    assert [entry for entry in console if entry["level"] == "SEVERE"] == []


@pytest.fixture
def run_exrink(tmp_path):
    def run(*arguments, exit_code=0):
        result = subprocess.run([EXRINK, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False)
        assert result.returncode == exit_code, result.stderr
        return result

    return run


@pytest.fixture
def start_preview(tmp_path):
    """Returns a function that starts a preview in `tmp_path`, and returns its split URL."""
    processes = []

    def start(*arguments, **environment):
        process = subprocess.Popen([EXRINK, "preview", "--no-browser", *arguments], cwd=tmp_path, text=True,
                                   stdout=subprocess.PIPE, env=os.environ | environment)
        processes.append(process)
        return urlsplit(process.stdout.readline().strip())

    yield start
    is_running = [process.poll() is None for process in processes]
    for process in processes:
        process.terminate()
        process.communicate()
    assert all(is_running)
