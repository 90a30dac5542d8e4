"""The built-in models. Each machined part is one object, so that no ID border helps to find its edges."""

import math
import random
from collections.abc import Callable

import bpy
from figure import build_figure
from mathutils import Matrix, Vector, noise
from meshes import (
    Object,
    Point,
    apply_boolean,
    apply_modifier,
    create_box,
    create_cylinder,
    create_lathe,
    create_tube,
    finish_object,
    shade_smooth,
)

STEEL = (0.55, 0.6, 0.68)


def list_circle_points(count: int, radius: float, z: float) -> list[tuple[float, float, float]]:
    angles = [2 * math.pi * i / count for i in range(count)]
    return [(radius * math.cos(angle), radius * math.sin(angle), z) for angle in angles]


def build_plate(generator: random.Random) -> Object:
    """Shallow pockets and pads, a counterbore, and blocks with chamfers and fillets."""
    plate = create_box((0, 0, 0), (2, 1.3, 0.2), 0.025, 1)
    pads = [create_box((-0.7 + 0.4 * i, 0.35, 0.15), (0.28, 0.3, 0.3), 0.012 * i) for i in range(3)]
    pads += [create_cylinder((0.62, 0.33, 0.15), 0.22, 0.24, 6)]
    pads += [create_box((-0.75 + 0.25 * i, -0.02, 0.1), (0.16, 0.14, generator.uniform(0.02, 0.07))) for i in range(4)]
    apply_boolean(plate, "UNION", pads)
    pockets = [create_box((-0.7 + 0.32 * i, -0.38, 0.1), (0.22, 0.28, generator.uniform(0.02, 0.09))) for i in range(3)]
    pockets += [create_cylinder((0.55, -0.28, 0.1), 0.2, 0.08), create_cylinder((0.55, -0.28, 0), 0.1, 0.5)]
    pockets += [create_cylinder((0.62, 0.33, 0.25), 0.1, 0.2)]
    return finish_object("Plate", STEEL, apply_boolean(plate, "DIFFERENCE", pockets))


def build_flange(generator: random.Random) -> Object:
    """A turned hub with a groove, ribs and counterbored holes."""
    flange = create_lathe([(1, 0), (1, 0.14), (0.96, 0.18), (0.52, 0.18), (0.52, 0.22), (0.44, 0.22), (0.44, 0.5),
                           (0.41, 0.5), (0.41, 0.56), (0.44, 0.56), (0.44, 0.68), (0.4, 0.72)], sides=96)
    hole_count = generator.choice([4, 6])
    ribs = [create_box((0.6, 0, 0.22), (0.5, 0.05, 0.2)) for _ in range(hole_count)]
    for index, rib in enumerate(ribs):
        rib.data.transform(Matrix.Rotation(2 * math.pi * (index + 0.5) / hole_count, 4, "Z"))
    apply_boolean(flange, "UNION", ribs)
    holes = [create_cylinder((0, 0, 0.4), 0.27, 1), create_box((0.27, 0, 0.4), (0.12, 0.1, 1.1))]
    for center in list_circle_points(hole_count, 0.76, 0.18):
        holes += [create_cylinder(center, 0.075, 0.6), create_cylinder(center, 0.125, 0.07)]
    return finish_object("Flange", STEEL, apply_boolean(flange, "DIFFERENCE", holes))


def build_gear(generator: random.Random) -> Object:
    tooth_count = generator.randrange(18, 30)
    gear = create_lathe([(1, 0), (1, 0.25)], sides=4 * tooth_count)
    for vertex in gear.data.vertices:
        if vertex.index % 4 < 2:
            vertex.co.xy *= 0.86
    apply_boolean(gear, "DIFFERENCE", [create_cylinder((0, 0, 0.25), 0.72, 0.1)])
    apply_boolean(gear, "UNION", [create_lathe([(0.26, 0.1), (0.26, 0.33), (0.23, 0.36)])])
    holes = [create_cylinder(center, 0.15, 1) for center in [(0, 0, 0), *list_circle_points(5, 0.49, 0)]]
    return finish_object("Gear", (0.85, 0.62, 0.25), apply_boolean(gear, "DIFFERENCE", holes))


def build_scan(generator: random.Random) -> Object:
    """A dense, rough sculpture of Blender's monkey."""
    bpy.ops.mesh.primitive_monkey_add()
    item = apply_modifier(bpy.context.object, "SUBSURF", levels=4)
    shift = Vector((generator.uniform(0, 99), 0, 0))
    normals = [vertex.normal.copy() for vertex in item.data.vertices]
    for vertex, normal in zip(item.data.vertices, normals, strict=True):
        vertex.co += normal * 0.035 * noise.fractal(vertex.co * 4 + shift, 1, 2, 4)
    return finish_object("Scan", (0.7, 0.65, 0.55), shade_smooth(item, 180))


def build_casting(_generator: random.Random) -> Object:
    """A block and a boss with wide fillets."""
    block = create_box((0, 0, 0), (2, 1.6, 0.6), 0.17, 16)
    angles = [math.pi / 2 * step / 16 for step in range(17)]
    foot = [(0.46 - 0.16 * math.sin(angle), 0.4601 - 0.16 * math.cos(angle)) for angle in angles]
    top = [(0.17 + 0.13 * math.cos(angle), 0.75 + 0.13 * math.sin(angle)) for angle in angles]
    apply_boolean(block, "UNION", [create_lathe([(0.46, 0.2), *foot, *top], sides=96)])
    shade_smooth(block, 30).modifiers.new("Normals", "WEIGHTED_NORMAL")
    return finish_object("Casting", STEEL, block)


def build_torso(_generator: random.Random) -> Object:
    """A smooth sculpture: muscles that are blended into a trunk."""
    muscles: list[tuple[Point, Point]] = [((0, 0.04, 0.9), (0.42, 0.26, 0.75)), ((0, 0.05, 1.7), (0.14, 0.14, 0.3))]
    for side in (-1, 1):
        muscles += [((0.2 * side, -0.08, 1.25), (0.26, 0.19, 0.2)), ((0.5 * side, 0.03, 1.36), (0.19, 0.19, 0.21)),
                    ((0.6 * side, 0, 1), (0.14, 0.16, 0.3)), ((0.27 * side, -0.02, 0.62), (0.16, 0.19, 0.3))]
        muscles += [((0.09 * side, -0.15, z), (0.12, 0.11, 0.13)) for z in (0.56, 0.76, 0.96)]
    parts = []
    for center, radii in muscles:
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5, location=center, scale=radii)
        parts.append(bpy.context.object)
    for part in parts:
        part.select_set(True)
    bpy.ops.object.join()
    item = apply_modifier(bpy.context.object, "REMESH", mode="VOXEL", voxel_size=0.008)
    item = apply_modifier(item, "SMOOTH", factor=1, iterations=40)
    return finish_object("Torso", (0.7, 0.65, 0.55), shade_smooth(item, 180))


def build_wires(generator: random.Random) -> None:
    """Sagging wires from a third of a pixel to four pixels wide, if the model fills 360 rows."""
    for index in range(20):
        radius, depth = 0.0013 * 12 ** (index / 19), generator.uniform(-0.3, 0.3)
        left, right = (0.1 * index + generator.uniform(-0.3, 0.3) for _ in range(2))
        middle = (left + right) / 2 - generator.uniform(0, 0.25)
        path = [(-1.5, depth, left, radius), (0, depth, middle, radius), (1.5, depth, right, radius)]
        finish_object(f"Wire{index}", STEEL, create_tube(path))


def build_workshop(generator: random.Random) -> None:
    """The figure between two machined parts, in front of wires."""
    build_figure(generator)
    for build, location, scale, tilt in [(build_flange, (-0.82, 0, 0.92), 0.36, (62, 0, 32)),
                                         (build_gear, (0.9, 0.1, 0.86), 0.3, (70, 0, -28))]:
        item = build(generator)
        item.location, item.scale, item.rotation_euler = location, [scale] * 3, [math.radians(angle) for angle in tilt]
    for index, radius in enumerate([0.0005, 0.001, 0.003]):
        path = [(x, 0.6, z + 0.07 * index, radius) for x, z in [(-1.8, 1.62), (-0.2, 1.36 + 0.04 * index), (1.8, 1.56)]]
        finish_object(f"Wire{index}", STEEL, create_tube(path))


MODELS: dict[str, Callable[[random.Random], object]] = {
        "casting": build_casting,
    "figure": build_figure,
    "flange": build_flange,
    "gear": build_gear,
    "plate": build_plate,
    "scan": build_scan,
        "torso": build_torso,
    "wires": build_wires,
    "workshop": build_workshop,
}
