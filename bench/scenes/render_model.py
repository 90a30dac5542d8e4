"""Renders a procedural model with Cycles as a user would, and again supersampled as the reference for its lines.

    blender -b --factory-startup -P render_model.py -- MODEL OUTPUT_DIRECTORY [options]

It writes frame.exr and, unless --frame-only is given, freestyle.exr with Freestyle's lines at the same sample count,
reference.exr with one centered sample per pixel and no bump, and camera.json.
"""

import argparse
import json
import math
import random
import sys
from pathlib import Path

import bpy
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
sys.dont_write_bytecode = True
from meshes import Object  # noqa: E402
from models import MODELS  # noqa: E402

REFERENCE_SCALE = 5
SENSOR_WIDTH = 36


def create_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--size", default="640x360")
    parser.add_argument("--samples", type=int, default=32)
    parser.add_argument("--seed", type=int, default=1, help="varies the model")
    parser.add_argument("--lens", type=float, default=50, help="focal length in mm; 0 is orthographic")
    parser.add_argument("--retreat", type=float, default=0, help="moves the camera back by this many units")
    parser.add_argument("--azimuth", type=float, default=25, help="degrees")
    parser.add_argument("--elevation", type=float, default=10, help="degrees")
    parser.add_argument("--zoom", type=float, default=1, help="1 fits the model")
    parser.add_argument("--target-height", type=float, default=0.5, help="0 is the model's bottom, 1 its top")
    parser.add_argument("--bump", type=float, default=0, help="strength of a noise bump on every material")
    parser.add_argument("--frame-only", action="store_true")
    return parser


def compute_bounds() -> tuple[Vector, Vector]:
    bpy.context.view_layer.update()
    corners = [item.matrix_world @ Vector(corner) for item in bpy.context.scene.objects for corner in item.bound_box]
    axes = list(zip(*corners, strict=True))
    return Vector(map(min, axes)), Vector(map(max, axes))


def add_bumps(strength: float, model_size: float) -> list[Object]:
    """Returns the bump nodes."""
    bumps = []
    for material in bpy.data.materials:
        nodes, links = material.node_tree.nodes, material.node_tree.links
        texture, bump = nodes.new("ShaderNodeTexNoise"), nodes.new("ShaderNodeBump")
        texture.inputs["Scale"].default_value = 60 / model_size
        bump.inputs["Distance"].default_value, bump.inputs["Strength"].default_value = model_size / 40, strength
        links.new(nodes.new("ShaderNodeNewGeometry").outputs["Position"], texture.inputs["Vector"])
        links.new(texture.outputs["Fac"], bump.inputs["Height"])
        links.new(bump.outputs["Normal"], nodes["Principled BSDF"].inputs["Normal"])
        bumps.append(bump)
    return bumps


def build_camera(arguments: argparse.Namespace, lower: Vector, upper: Vector) -> None:
    scene, model_size = bpy.context.scene, (upper - lower).length
    target = (lower + upper) / 2
    target.z = lower.z + arguments.target_height * (upper.z - lower.z)
    view_width = 0.85 * model_size * scene.render.resolution_x / scene.render.resolution_y / arguments.zoom
    distance = arguments.retreat + (view_width * arguments.lens / SENSOR_WIDTH if arguments.lens else 2 * model_size)
    camera = scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    camera.data.clip_start, camera.data.clip_end = distance / 100, distance * 100
    if arguments.lens:
        camera.data.lens = arguments.lens
    else:
        camera.data.type, camera.data.ortho_scale = "ORTHO", view_width
    camera.rotation_euler = (math.radians(90 - arguments.elevation), 0, math.radians(arguments.azimuth))
    camera.location = target + camera.rotation_euler.to_matrix() @ Vector((0, 0, distance))
    scene.collection.objects.link(camera)


def build_lights() -> None:
    scene = bpy.context.scene
    sun = bpy.data.objects.new("sun", bpy.data.lights.new("sun", "SUN"))
    sun.data.energy, sun.rotation_euler = 1.8, (1.05, 0, 0.6)
    scene.collection.objects.link(sun)
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.72, 0.76, 0.82, 1)


def render_image(path: Path) -> None:
    bpy.context.scene.render.filepath = str(path.resolve())
    bpy.ops.render.render(write_still=True)


def render_freestyle(path: Path) -> None:
    scene, settings = bpy.context.scene, bpy.context.view_layer.freestyle_settings
    scene.render.use_freestyle = bpy.context.view_layer.use_freestyle = settings.as_render_pass = True
    # Freestyle's own triangulation of concave faces would add false lines.
    for item in scene.objects:
        if item.type == "MESH":
            item.modifiers.new("triangles", "TRIANGULATE").keep_custom_normals = True
    settings.crease_angle = math.radians(145)
    lines = settings.linesets[0] if settings.linesets else settings.linesets.new("lines")
    lines.select_silhouette = lines.select_border = lines.select_crease = lines.select_contour = True
    lines.linestyle = bpy.data.linestyles.new("lines")
    lines.linestyle.thickness, lines.linestyle.caps = 2, "ROUND"
    render_image(path)
    scene.render.use_freestyle = False


def render_reference(path: Path, scale: int = REFERENCE_SCALE) -> None:
    scene, camera = bpy.context.scene, bpy.context.scene.camera.data
    scene.render.resolution_percentage = 100 * scale
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.filter_width = 1, 0, 0.01
    scene.render.image_settings.exr_codec = "NONE"
    bpy.context.view_layer.use_pass_cryptomatte_object, bpy.context.view_layer.use_pass_object_index = False, True
    render_image(path)
    is_orthographic = camera.type == "ORTHO"
    pixel_size = (camera.ortho_scale if is_orthographic else SENSOR_WIDTH / camera.lens) / scene.render.resolution_x
    settings = {"scale": scale, "is_orthographic": is_orthographic, "pixel_size": pixel_size}
    (path.parent / "camera.json").write_text(json.dumps(settings))


def build_scene(arguments: argparse.Namespace) -> list[Object]:
    """Returns the bump nodes."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, layer = bpy.context.scene, bpy.context.view_layer
    MODELS[arguments.model](random.Random(arguments.seed))
    for index, item in enumerate(scene.objects, 1):
        item.pass_index = index
    lower, upper = compute_bounds()
    bumps = add_bumps(arguments.bump, (upper - lower).length) if arguments.bump else []
    scene.render.resolution_x, scene.render.resolution_y = map(int, arguments.size.split("x"))
    build_camera(arguments, lower, upper)
    build_lights()

    scene.render.engine, scene.cycles.use_denoising, scene.cycles.use_adaptive_sampling = "CYCLES", False, False
    scene.cycles.samples, scene.cycles.max_bounces = arguments.samples, 1
    scene.render.use_stamp_filename = scene.render.use_stamp_date = scene.render.use_stamp_render_time = False
    layer.use_pass_z = layer.use_pass_normal = layer.use_pass_cryptomatte_object = True
    layer.pass_cryptomatte_depth = 4
    image = scene.render.image_settings
    image.file_format, image.color_depth, image.exr_codec = "OPEN_EXR_MULTILAYER", "16", "ZIP"
    return bumps


def main() -> None:
    arguments = create_parser(__doc__).parse_args(sys.argv[sys.argv.index("--") + 1 :])
    bumps = build_scene(arguments)
    render_image(arguments.output_directory / "frame.exr")
    if arguments.frame_only:
        return
    for bump in bumps:
        bump.inputs["Strength"].default_value = 0
    render_freestyle(arguments.output_directory / "freestyle.exr")
    render_reference(arguments.output_directory / "reference.exr")


if __name__ == "__main__":
    main()
