"""Mesh primitives for the procedural models. Z is up, and a model faces -Y."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

Object = Any  # bpy has no type annotations.
Point = Sequence[float]
Color = tuple[float, float, float]


def create_mesh(name: str, rings: Sequence[Sequence[Point]]) -> Object:
    """Returns a closed, smooth-shaded surface through `rings`, which have equally many points."""
    count = len(rings[0])
    faces = [
        [ring * count + i, ring * count + (i + 1) % count, (ring + 1) * count + (i + 1) % count, (ring + 1) * count + i]
        for ring in range(len(rings) - 1)
        for i in range(count)
    ]
    faces += [list(range(count))[::-1], list(range((len(rings) - 1) * count, len(rings) * count))]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([tuple(point) for ring in rings for point in ring], [], faces)
    item = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(item)
    return shade_smooth(item)


def shade_smooth(item: Object, max_degrees: float = 35) -> Object:
    item.data.polygons.foreach_set("use_smooth", [True] * len(item.data.polygons))
    item.data.use_auto_smooth, item.data.auto_smooth_angle = True, math.radians(max_degrees)
    return item


def create_lathe(profile: Sequence[Point], center: Point = (0, 0, 0), depth: float = 1, sides: int = 64) -> Object:
    """Revolves (radius, z) points, from the bottom up, about Z. `depth` scales Y."""
    angles = [2 * math.pi * i / sides for i in range(sides)]
    return create_mesh("lathe", [
        [(center[0] + radius * math.cos(a), center[1] + depth * radius * math.sin(a), center[2] + z) for a in angles]
        for radius, z in profile
    ])


def create_cylinder(center: Point, radius: float, height: float, sides: int = 64) -> Object:
    return create_lathe([(radius, -height / 2), (radius, height / 2)], center, sides=sides)


def create_ellipsoid(center: Point, radii: Point) -> Object:
    angles = np.linspace(-1.55, 1.55, 25)
    return create_lathe([(radii[0] * math.cos(a), radii[2] * math.sin(a)) for a in angles], center, radii[1] / radii[0])


def create_box(center: Point, size: Point, fillet: float = 0, segments: int = 5) -> Object:
    corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
    rings = [[np.add(center, np.multiply(size, (x, y, z))) for x, y in corners] for z in (-0.5, 0.5)]
    item = create_mesh("box", rings)
    if fillet:
        apply_modifier(item, "BEVEL", width=fillet, segments=segments)
    return item


def interpolate_spline(points: Sequence[Point], subdivisions: int = 8) -> Any:
    """Returns points along the Catmull-Rom spline through `points`, which may have any dimension."""
    knots = np.array(points, float)
    knots = np.vstack([2 * knots[0] - knots[1], knots, 2 * knots[-1] - knots[-2]])
    basis = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2
    weights = np.vander(np.arange(subdivisions) / subdivisions, 4, increasing=True) @ basis
    return np.vstack([*(weights @ knots[i : i + 4] for i in range(len(points) - 1)), knots[-2]])


def create_tube(path: Sequence[Point], thickness: float = 1, pole: Point = (0, -9, 0)) -> Object:
    """Sweeps an ellipse along (x, y, z, radius) points. Its axis towards `pole` is scaled by `thickness`."""
    points = interpolate_spline(path)
    rings = []
    for point, tangent in zip(points, np.gradient(points[:, :3], axis=0), strict=True):
        center, radius = Vector(point[:3]), max(point[3], 1e-4)
        side = Vector(tangent).cross(Vector(pole) - center).normalized()
        up = Vector(tangent).cross(side).normalized() * thickness
        rings.append([center + (side * math.cos(a) + up * math.sin(a)) * radius for a in np.arange(20) * math.pi / 10])
    return shade_smooth(create_mesh("tube", rings), 80)


def apply_modifier(item: Object, kind: str, **settings: object) -> Object:
    modifier = item.modifiers.new(kind, kind)
    for name, value in settings.items():
        setattr(modifier, name, value)
    item.data = bpy.data.meshes.new_from_object(item.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    item.modifiers.clear()
    return item


def apply_boolean(item: Object, operation: str, operands: Sequence[Object]) -> Object:
    for operand in operands:
        apply_modifier(item, "BOOLEAN", operation=operation, object=operand)
        bpy.data.objects.remove(operand)
    return item


def join_meshes(items: Sequence[Object]) -> Object:
    with bpy.context.temp_override(active_object=items[0], selected_editable_objects=items):
        bpy.ops.object.join()
    return items[0]


def fuse_meshes(items: Sequence[Object], voxel_size: float) -> Object:
    """Returns one smooth surface around `items`."""
    item = apply_modifier(join_meshes(items), "REMESH", mode="VOXEL", voxel_size=voxel_size)
    return shade_smooth(apply_modifier(item, "SMOOTH", iterations=10, factor=1), 180)


def finish_object(name: str, color: Color, *items: Object) -> Object:
    """Joins `items` into one named object with a material of the same name."""
    item = join_meshes(items) if len(items) > 1 else items[0]
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["Specular"].default_value = (*color, 1), 0
    # Keeps the faces beside a fillet flat.
    item.modifiers.new("normals", "WEIGHTED_NORMAL").keep_sharp = True
    item.name = name
    item.data.materials.clear()
    item.data.materials.append(material)
    return item
