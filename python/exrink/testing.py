"""An assertion for golden-image tests."""

import os
import re
import uuid
import zlib
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from . import compare_images
from ._arguments import FilePath


def assert_images_match(golden: ArrayLike | FilePath, test: ArrayLike | FilePath, *, report: FilePath | None = None,
                        **options: Any) -> None:
    """Raises AssertionError, and writes an HTML report, unless two arrays or files match.

    `options` are those of exrink.compare_images. By default the report is named after the running pytest test, in
    $EXRINK_REPORT_DIRECTORY or else in exrink-reports.
    """
    __tracebackhide__ = True
    if report is None:
        test_id = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0] or uuid.uuid4().hex[:8]
        name = re.sub(r"[^\w-]+", "_", test_id, flags=re.ASCII)[-200:]
        name += f"-{zlib.crc32(os.fsencode(test_id)):08x}"  # Different IDs may have the same letters.
        report = Path(os.environ.get("EXRINK_REPORT_DIRECTORY") or "exrink-reports", f"{name}.html")
    result = compare_images(golden, test, report=report, **options)
    if not result.match:
        raise AssertionError(f"The images differ:\n{result.text}\nReport: {os.fsdecode(os.path.abspath(report))}")
