"""Times `exrink preview` from an edit in the page to the frame that shows it."""

import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from chromium import Browser, resize_window, start_browser
from common import EXRINK
from frames import hd
from measure import at_most, row, table

# A task that an animation frame queues runs once that frame has been painted.
WAIT_FOR_PAINT = """
    const done = arguments[arguments.length - 1], start = performance.now();
    const finish = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    const poll = () => (document.querySelector("#viewer").ariaBusy === "false" ? finish() : setTimeout(poll, 1));
"""
EDIT_KEY = """
    const input = document.querySelector(`[data-key=${arguments[0]}] input[type=text]`);
    input.value = arguments[1];
    input.dispatchEvent(new Event("change"));
    poll();
"""
EDITS = [("width", ("3", "1.5"), 100), ("color", ("red", "navy"), 100), ("crease-angle", ("20", "45"), 200),
         ("depth-sensitivity", ("2", "0.5"), 200)]


@contextmanager
def open_preview(*arguments: str | Path, directory: Path | None = None) -> Iterator[Browser]:
    """Yields a browser that has drawn the first frame of `exrink preview ARGUMENTS`."""
    command = [EXRINK, "preview", "--no-browser", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=directory) as server:
        try:
            with tempfile.TemporaryDirectory() as profile, start_browser(Path(profile)) as browser:
                assert server.stdout
                resize_window(browser, 1440, 860)
                browser.get(server.stdout.readline().decode())
                browser.execute_async_script(WAIT_FOR_PAINT + "poll();")
                yield browser
        finally:
            server.terminate()


def preview(run_count: int) -> None:
    """The time from an edit in the preview to its pixels on screen, at 1080p."""
    table("Preview", "Changed key", "ms", "Target")
    with open_preview(hd()) as browser:
        for key, values, limit in EDITS:
            script = WAIT_FOR_PAINT + EDIT_KEY
            times = [browser.execute_async_script(script, key, value) for value in values * run_count]
            row(f"`{key}`", *at_most(statistics.median(times), limit, 0))
