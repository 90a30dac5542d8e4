"""A cartoon character with hair, a face, fingers, a collar and a belt. The seed varies the hair and the pose."""

import math
import random

from mathutils import Vector
from meshes import (
    Object,
    apply_boolean,
    create_box,
    create_ellipsoid,
    create_lathe,
    create_tube,
    finish_object,
    fuse_meshes,
    interpolate_spline,
)

HEAD_CENTER = Vector((0, 0, 1.36))
HEAD_RADIUS = 0.23
SKIN, HAIR, CLOTH = (0.95, 0.62, 0.45), (0.62, 0.17, 0.06), (0.1, 0.42, 0.5)
LEATHER, BRASS, WHITE, DARK = (0.36, 0.17, 0.08), (0.95, 0.66, 0.18), (0.9, 0.88, 0.82), (0.03, 0.05, 0.08)


def locate_on_head(azimuth: float, elevation: float, height: float = 0) -> Vector:
    """Returns the point at `height` above the skull. The angles are in degrees, and 0, 0 is between the eyes."""
    a, e = math.radians(azimuth), math.radians(elevation)
    direction = Vector((math.sin(a) * math.cos(e), -math.cos(a) * math.cos(e), math.sin(e)))
    return HEAD_CENTER + direction * (HEAD_RADIUS + height)


def create_disc_on_head(azimuth: float, elevation: float, radii: tuple[float, float], height: float) -> Object:
    """Returns a flat ellipsoid that follows the skull. `radii` are in degrees."""
    item = create_ellipsoid((0, 0, 0), (radii[0], 1, radii[1]))
    for vertex in item.data.vertices:
        x, y, z = vertex.co
        vertex.co = locate_on_head(azimuth + x, elevation + z, height - 0.005 * y)
    return item


def create_stroke_on_head(*points: tuple[float, float, float]) -> Object:
    """Returns a tube through (azimuth, elevation, radius) points on the skull."""
    return create_tube([(*locate_on_head(a, e, 0.003), radius) for a, e, radius in points], 0.6, HEAD_CENTER)


def build_head() -> None:
    parts = [create_ellipsoid(HEAD_CENTER, [HEAD_RADIUS] * 3), create_ellipsoid((0, -0.06, 1.22), (0.11, 0.1, 0.1))]
    parts += [create_ellipsoid(locate_on_head(0, -19, -0.002), (0.018, 0.024, 0.018))]
    parts += [create_ellipsoid(locate_on_head(side * 90, -12), (0.035, 0.02, 0.05)) for side in (-1, 1)]
    parts += [create_tube([(0, 0, 1.02, 0.056), (0, 0, 1.2, 0.05)])]
    finish_object("Skin", SKIN, fuse_meshes(parts, 0.005))
    sides = (-1, 1)
    finish_object("Eyes", WHITE, *(create_disc_on_head(side * 25, -5, (12, 12.5), 0.001) for side in sides))
    finish_object("Irises", (0.1, 0.45, 0.25), *(create_disc_on_head(s * 23, -5, (7.5, 10), 0.005) for s in sides))
    finish_object("Pupils", DARK, *(create_disc_on_head(side * 23, -5, (3.5, 5.5), 0.008) for side in sides))
    finish_object("Brows", HAIR, *(
        create_stroke_on_head((s * 13, 14, 0.003), (s * 25, 16.5, 0.007), (s * 37, 12, 0.001)) for s in sides
    ))
    finish_object("Mouth", (0.6, 0.1, 0.1), create_stroke_on_head((-14, -29, 0.001), (0, -34, 0.011), (14, -29, 0.001)))


def build_hair(generator: random.Random) -> None:
    locks = [create_ellipsoid(HEAD_CENTER + Vector((0, 0.035, 0.03)), (0.232, 0.215, 0.222))]
    for index in range(22):
        azimuth = (index + generator.uniform(-0.2, 0.2)) * 360 / 22 - 180
        height = 0.022 + 0.014 * (index % 2) + generator.uniform(0, 0.008)
        is_fringe = abs(azimuth) < 52
        end = generator.uniform(17, 28) if is_fringe else generator.uniform(-50, -34)
        sweep = 12 if is_fringe else generator.uniform(-3, 3)
        locks.append(create_tube([
            (*locate_on_head(azimuth + sweep * t * t, 88 + (end - 88) * t, height + flare * (not is_fringe)), radius)
            for t, radius, flare in [(0, 0.008, 0), (0.3, 0.032, 0), (0.6, 0.046, 0), (0.85, 0.034, 0.02), (1, 0, 0.06)]
        ], 0.35, HEAD_CENTER))
    finish_object("Hair", HAIR, *locks)


def create_hand(wrist: Vector, direction: Vector, side: int, spread: float) -> Object:
    across = direction.cross(Vector((0, 1, 0))).normalized() * side
    profile = [(-0.04, 0.03), (0.01, 0.034), (0.055, 0.048), (0.085, 0.05), (0.105, 0.036)]
    palm = [(*(wrist + direction * distance), radius) for distance, radius in profile]
    parts = [create_tube(palm, 0.42)]
    for offset, start, length, angle in [(-1.5, 0.085, 0.07, -1.5), (-0.5, 0.09, 0.09, -0.5), (0.5, 0.09, 0.1, 0.5),
                                         (1.5, 0.085, 0.09, 1.5), (1.4, 0.02, 0.08, 0.9 / spread)]:
        base = wrist + direction * start + across * offset * 0.024
        tip = base + (direction + across * angle * spread + Vector((0, -0.2, 0))).normalized() * length
        parts += [create_tube([(*base, 0.0135), (*tip, 0.011)]), create_ellipsoid(tip, [0.011] * 3)]
    return fuse_meshes(parts, 0.0025)


def build_arms(generator: random.Random) -> None:
    sleeves, cuffs, hands = [], [], []
    for side, angles, spread in [(1, (-15, 70), 0.2), (-1, (-58, -68), 0.05)]:
        upper, lower = (
            Vector((side * math.cos(angle), -0.15, math.sin(angle))).normalized()
            for angle in (math.radians(degrees + generator.uniform(-8, 8)) for degrees in angles)
        )
        shoulder = Vector((side * 0.12, 0, 1.0))
        elbow = shoulder + upper * 0.24
        wrist = elbow + lower * 0.2
        sleeves.append(create_tube([(side * 0.04, 0, 1.0, 0.05), (*shoulder, 0.062), (*elbow, 0.055), (*wrist, 0.046)]))
        cuffs.append(create_tube([(*(wrist - lower * 0.04), 0.056), (*(wrist + lower * 0.005), 0.056)]))
        hands.append(create_hand(wrist + lower * 0.02, lower, side, spread))
    finish_object("Sleeves", CLOTH, *sleeves)
    finish_object("Cuffs", WHITE, *cuffs)
    finish_object("Hands", SKIN, *hands)


def build_clothes() -> None:
    profile = [(0.235, 0.55), (0.19, 0.66), (0.158, 0.75), (0.17, 0.88), (0.155, 1.01), (0.06, 1.08)]
    jacket = create_lathe(interpolate_spline(profile), depth=0.75)
    placket = create_tube([(0, -0.75 * radius - 0.001, z, 0.022) for radius, z in profile[:5]], 0.3, (0, 0, 0.8))
    pockets = [create_box((side * 0.085, -0.105, 0.9), (0.07, 0.04, 0.06), 0.006) for side in (-1, 1)]
    finish_object("Jacket", CLOTH, jacket, placket, *pockets)
    collar = [(0.135, 1.035), (0.14, 1.04), (0.085, 1.125), (0.075, 1.125), (0.06, 1.05)]
    notch = create_lathe([(0.05, 1.0), (0.012, 1.14)], (0, -0.1, 0), 2, 4)
    finish_object("Collar", WHITE, apply_boolean(create_lathe(collar, depth=0.9), "DIFFERENCE", [notch]))
    loops = [create_box((side * 0.085, -0.108, 0.735), (0.016, 0.03, 0.075)) for side in (-1, 1)]
    pouch = create_box((-0.17, -0.075, 0.66), (0.085, 0.085, 0.1), 0.015)
    flap = create_box((-0.17, -0.075, 0.695), (0.095, 0.095, 0.05), 0.012)
    finish_object("Belt", LEATHER, create_lathe([(0.178, 0.705), (0.168, 0.765)], depth=0.75), pouch, flap, *loops)
    buckle = create_box((0, -0.135, 0.735), (0.09, 0.025, 0.08), 0.005)
    apply_boolean(buckle, "DIFFERENCE", [create_box((0, -0.145, 0.735), (0.056, 0.03, 0.046))])
    finish_object("Buckle", BRASS, buckle, *(create_ellipsoid((0, -0.132, z), [0.012] * 3) for z in (0.83, 0.91)))
    legs = [[(s * 0.08, 0, 0.62, 0.085), (s * 0.1, -0.015, 0.4, 0.068), (s * 0.11, 0, 0.2, 0.05)] for s in (-1, 1)]
    finish_object("Trousers", (0.3, 0.3, 0.42), *map(create_tube, legs))
    boots = []
    for x in (-0.11, 0.11):
        shaft = create_tube([(x, 0, 0.03, 0.062), (x, 0, 0.22, 0.06)])
        toe = create_ellipsoid((x, -0.06, 0.05), (0.068, 0.11, 0.055))
        boots += [fuse_meshes([shaft, toe], 0.006), create_lathe([(0.07, 0.2), (0.078, 0.26)], (x, 0, 0))]
        boots += [create_lathe([(0.078, -0.01), (0.078, 0.025)], (x, -0.05, 0), 1.7)]
    finish_object("Boots", LEATHER, *boots)


def build_figure(generator: random.Random) -> None:
    build_head()
    build_hair(generator)
    build_arms(generator)
    build_clothes()
