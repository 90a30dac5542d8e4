"""Builds the copy, peers/exr_copy.cpp, against which everything is timed."""

import functools
import hashlib
import os
import shutil
from pathlib import Path

from common import CACHE, PEERS, cached, call, note
from measure import OUT, Job


class Copy:
    """The program, built on the OpenEXR under `prefix`, or on the system's."""

    def __init__(self, prefix=None):
        environment = dict(os.environ, **({"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"} if prefix else {}))
        version = call("pkg-config", "--modversion", "OpenEXR", env=environment).strip()
        self.library = f"OpenEXR {version} from {'conda-forge' if prefix else 'the system'}"
        flags = call("pkg-config", "--cflags", "--libs", "OpenEXR", env=environment).split()
        if prefix:
            flags += [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
        source = PEERS / "exr_copy.cpp"
        digest = hashlib.sha256(source.read_bytes() + repr(flags).encode()).hexdigest()[:8]
        self.program = cached(f"exr_copy-{version}-{digest}",
                              lambda path: call("g++", "-std=c++20", "-O2", source, "-o", path, *flags))

    def job(self, *frames, options=""):
        pairs = [path for number, frame in enumerate(frames) for path in (frame, OUT / f"{number}.exr")]
        return Job([self.program, *options.split(), *pairs])


@functools.cache
def system_copy():
    return Copy()


@functools.cache
def the_copy():
    """The copy on OpenEXR 3.4, which is much faster than Debian 12's and so the harder baseline."""
    given = os.environ.get("EXRINK_BENCH_OPENEXR")
    prefix = Path(given).resolve() if given else CACHE / "openexr-3.4"
    if not (prefix / "lib/pkgconfig/OpenEXR.pc").exists():
        if given:
            raise SystemExit(f"EXRINK_BENCH_OPENEXR: {prefix} holds no OpenEXR.")
        if not shutil.which("micromamba"):
            print("\nThere is no micromamba, so the copy uses the system's OpenEXR. An old one flatters exrink.")
            return system_copy()
        note(f"Installing OpenEXR 3.4 from conda-forge in {prefix}")
        call("micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "openexr=3.4")
    return Copy(prefix)
