"""The benchmark's inputs: frames of samples/courtyard.py and files derived from them, each made once."""

import hashlib
import itertools
import os
import shutil
import struct
from pathlib import Path

import numpy as np
import OpenImageIO as oiio

from common import CACHE, ROOT, blender, cached, call

SCENE = ROOT / "samples/courtyard.py"
SEED = os.environ.get("EXRINK_BENCH_SEED", "1")


def render_command(pattern, size, samples, *options):
    return blender(SCENE, pattern, "--size", size, "--samples", samples, "--seed", SEED, *options)


def rendered(size, samples, *options):
    def make(path):
        call(*render_command(f"{path}.####.exr", size, samples, *options))
        Path(f"{path}.0001.exr").rename(path)

    return cached(f"courtyard-{SEED}-{size}-{samples}{''.join(options)}.exr", make)


def ready(variable):
    return Path(os.environ[variable]).resolve(strict=True) if variable in os.environ else None


def hd():
    return ready("EXRINK_BENCH_1080P") or rendered("1920x1080", 16)


def uhd():
    return ready("EXRINK_BENCH_4K") or rendered("3840x2160", 4)


def derived(source, label, make):
    identity = hashlib.sha256(f"{source} {source.stat().st_mtime_ns}".encode()).hexdigest()[:8]
    return cached(f"{label}-{identity}.exr", make)


def read(path):
    """Each channel's pixels by name, in their stored type."""
    source = oiio.ImageInput.open(str(path))
    spec, pixels = source.spec(), source.read_image(oiio.FLOAT)
    return {name: pixels[..., i].astype(np.float16 if spec.channelformat(i) == oiio.TypeHalf else np.float32)
            for i, name in enumerate(spec.channelnames)}


def write(path, parts, compression="zip", tile=0):
    """Writes a list of parts, each as `read` returns them."""
    specs = []
    for channels in parts:
        height, width = next(iter(channels.values())).shape
        spec = oiio.ImageSpec(width, height, len(channels), oiio.FLOAT)
        spec.channelnames = tuple(channels)
        spec.channelformats = tuple(oiio.TypeHalf if plane.itemsize == 2 else oiio.TypeFloat
                                    for plane in channels.values())
        spec.tile_width = spec.tile_height = tile
        spec.attribute("compression", compression)
        if len(parts) > 1:
            spec.attribute("name", layer_of(spec.channelnames[0]))
        specs.append(spec)
    out = oiio.ImageOutput.create(str(path))
    for index, (spec, channels) in enumerate(zip(specs, parts)):
        opened = out.open(str(path), spec, "AppendSubimage") if index else out.open(str(path), tuple(specs))
        if not (opened and out.write_image(np.dstack(list(channels.values())))):
            raise SystemExit(out.geterror())
    out.close()


def layer_of(channel):
    return channel.rpartition(".")[0]


def stored_as(source, compression, tile=0):
    return derived(source, f"{compression}-{tile}", lambda path: write(path, [read(source)], compression, tile))


def multi_part(source):
    """One part a pass, as Blender 5 writes."""
    def make(path):
        passes = itertools.groupby(read(source).items(), lambda item: layer_of(item[0]))
        write(path, [dict(channels) for _, channels in passes])

    return derived(source, "parts", make)


def with_channels(source, count):
    """With 9, the main view layer alone. Above 15, light passes are added: the beauty, shifted and dimmed."""
    def make(path):
        channels = read(source)
        if count < len(channels):
            channels = {name: plane for name, plane in channels.items() if name.startswith("ViewLayer.")}
        for extra in range(count - len(channels)):
            light, colour = extra // 3, "RGB"[extra % 3]
            plane = np.roll(channels[f"ViewLayer.Combined.{colour}"], 61 * (light + 1), axis=0)
            channels[f"ViewLayer.Light{light:02}.{colour}"] = plane * np.float16(0.9 / (1 + 0.37 * light))
        write(path, [channels])

    return derived(source, f"channels-{count}", make)


def shifted(source):
    """The frame moved one pixel to the right."""
    return derived(source, "shifted",
                   lambda path: write(path, [{name: np.roll(plane, 1, 1) for name, plane in read(source).items()}]))


def four_up(source):
    """The frame twice across and twice down."""
    return derived(source, "four-up",
                   lambda path: write(path, [{name: np.tile(plane, (2, 2)) for name, plane in read(source).items()}]))


def stacked(source, times):
    """A scan-line ZIP frame repeated downwards. Its chunks are copied as they are, which takes seconds, not minutes."""
    spec = oiio.ImageInput.open(str(source)).spec()
    rows = 16
    if spec.getattribute("compression") != "zip" or spec.tile_width or spec.y or spec.height % rows:
        raise SystemExit(f"{source} must be in ZIP scan lines, start at row 0, and have a multiple of {rows} rows.")

    def make(path):
        data = bytearray(source.read_bytes())
        position = 8
        while data[position]:  # Each attribute is a name, a type, a size and a value.
            name_end = data.index(0, position)
            value = data.index(0, name_end + 1) + 5
            if data[position:name_end] in (b"dataWindow", b"displayWindow"):
                struct.pack_into("<i", data, value + 12, spec.height * times - 1)
            position = value + struct.unpack_from("<i", data, value - 4)[0]
        header = data[: position + 1]
        offsets = struct.unpack_from(f"<{spec.height // rows}Q", data, len(header))
        chunks = [data[at + 4 : at + 8 + struct.unpack_from("<i", data, at + 4)[0]] for at in offsets] * times
        starts = itertools.accumulate((4 + len(chunk) for chunk in chunks[:-1]), initial=len(header) + 8 * len(chunks))
        with path.open("wb") as out:
            out.write(header + struct.pack(f"<{len(chunks)}Q", *starts))
            for index, chunk in enumerate(chunks):
                out.write(struct.pack("<i", index * rows) + chunk)

    return derived(source, f"stacked-{times}", make)


def shot(source, length):
    """The pattern and the files of a sequence whose every frame is a link to `source`."""
    folder = CACHE / f"shot-{length}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    files = [folder / f"shot.{number:04}.exr" for number in range(1, length + 1)]
    for file in files:
        file.symlink_to(source)
    return folder / "shot.####.exr", files
