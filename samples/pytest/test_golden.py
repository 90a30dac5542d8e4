"""A golden-image test. Run it with `pytest`; a failure leaves a page in exrink-reports/.

The first run has no golden image. Look at the frame that it names, and copy it to golden/.
"""

from pathlib import Path

import exrink
import pytest
from exrink.testing import assert_images_match

FRAME = Path(__file__).resolve().parent.parent / "courtyard.exr"
GOLDEN = Path("golden/courtyard.exr")


def test_inked_frame(tmp_path: Path) -> None:
    inked = tmp_path / "courtyard.exr"
    exrink.draw_file(FRAME, inked, look="toon")
    if not GOLDEN.exists():
        pytest.fail(f"There is no golden image. To accept this one: exrink compare {GOLDEN} {inked} --accept")
    assert_images_match(GOLDEN, inked, metric="noise")
