"""Small frames for the tests of the pages."""

import json

import numpy as np
import OpenImageIO

# Markup, and every character that a selector or TOML escapes.
BALL_NAME = '<img src=x onerror="alert(1)">, *a=b\\'


def write_image(path, channels, attributes=None):
    pixels = np.dstack(list(channels.values())).astype(np.float32)
    spec = OpenImageIO.ImageSpec(pixels.shape[1], pixels.shape[0], len(channels), "float")
    spec.channelnames = tuple(channels)
    for name, value in (attributes or {}).items():
        spec.attribute(name, value)
    path.parent.mkdir(parents=True, exist_ok=True)
    output = OpenImageIO.ImageOutput.create(str(path))
    assert output.open(str(path), spec) and output.write_image(pixels) and output.close()


def read_png(path):
    config = OpenImageIO.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    return OpenImageIO.ImageInput.open(str(path), config).read_image("uint8")


def write_frame(path, shift=0):
    """160 by 90 pixels, with a disc around (45 + shift, 45) and a square around (115, 45)."""
    y, x = np.mgrid[:90, :160]
    ball, box = np.hypot(x - 45 - shift, y - 45) < 25, (abs(x - 115) < 20) & (abs(y - 45) < 20)
    ones, ids = np.ones(x.shape), {BALL_NAME: 0x3F812345, "box": 0x40054321}
    channels = {"R": 0.2 + 0.6 * ball, "G": 0.3 + 0.5 * box, "B": x / 160, "A": ones, "Z": 20 - 10 * (ball | box),
                "id": ball + 2 * box, "shadow": y / 90,
                "CryptoObject00.R": (ball * ids[BALL_NAME] + box * ids["box"]).astype(np.uint32).view(np.float32),
                "CryptoObject00.G": ball | box, "CryptoObject00.B": 0 * ones, "CryptoObject00.A": 0 * ones}
    manifest = json.dumps({name: f"{value:08x}" for name, value in ids.items()})
    write_image(path, channels, {"cryptomatte/0000000/name": "CryptoObject", "cryptomatte/0000000/manifest": manifest})
