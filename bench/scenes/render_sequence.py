"""Renders a model of render_model.py in motion, with the passes of samples/blender.

    blender -b --factory-startup -P render_sequence.py -- MODEL OUTPUT_DIRECTORY [options]

It writes frame.####.exr. With --shutter or --fstop, it also writes sharp.####.exr and options.txt, which has the
options of `exrink draw` for that blur. Unless --frame-only is given, the directory #### gets the frame's references:
one for each instant and point of the lens.
"""

import argparse
import math
import sys
from pathlib import Path

import bpy

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parents[2] / "samples/blender")]
sys.dont_write_bytecode = True
from enable_passes import add_rest_positions, enable_passes, list_blur_options  # noqa: E402
from render_model import SENSOR_WIDTH, build_scene, create_parser, render_image, render_reference  # noqa: E402

BLUR_SAMPLE_COUNT = 16
BLUR_REFERENCE_SCALE = 3


def parse_arguments() -> argparse.Namespace:
    parser = create_parser(__doc__)
    parser.add_argument("--frame-count", type=int, default=1)
    parser.add_argument("--orbit", type=float, default=0, help="the camera's degrees per frame")
    parser.add_argument("--twist", type=float, default=0, help="the model's degrees per frame")
    parser.add_argument("--shutter", type=float, default=0, help="in frames")
    parser.add_argument("--fstop", type=float, help="focuses in front of the model")
    return parser.parse_args(sys.argv[sys.argv.index("--") + 1 :])


def animate_scene(arguments: argparse.Namespace) -> None:
    """The camera gets a parent that holds its pose, so that its own location is a point of the lens."""
    scene, camera = bpy.context.scene, bpy.context.scene.camera
    pivot, rig = bpy.data.objects.new("pivot", None), bpy.data.objects.new("rig", None)
    rig.parent, rig.location, rig.rotation_euler = pivot, camera.location, camera.rotation_euler
    camera.data.dof.focus_distance = 0.93 * camera.location.length
    camera.parent, camera.location, camera.rotation_euler = rig, (0, 0, 0), (0, 0, 0)
    shapes = [item for item in scene.objects if item.type in ("MESH", "CURVE") and arguments.twist]
    origin = bpy.data.objects.new("origin", None)
    for item in (pivot, rig, origin):
        scene.collection.objects.link(item)
    # A twist by the angle times the height is the same deformation for every object.
    twists = []
    for item in shapes:
        twist = item.modifiers.new("twist", "SIMPLE_DEFORM")
        twist.origin, twist.deform_axis = origin, "Z"
        heights = [(item.matrix_world @ vertex.co).z for vertex in item.to_mesh().vertices]
        twists.append((twist, max(heights) - min(heights)))
    for frame in range(-1, arguments.frame_count + 3):
        pivot.rotation_euler.z = math.radians(arguments.orbit * (frame - 1))
        pivot.keyframe_insert("rotation_euler", frame=frame)
        for twist, height in twists:
            twist.angle = math.radians(arguments.twist * (frame - 1)) * height
            twist.keyframe_insert("angle", frame=frame)


def set_time(time: float) -> None:
    bpy.context.scene.frame_set(math.floor(time), subframe=time % 1)


def render_frames(arguments: argparse.Namespace, frames: range) -> None:
    scene, lens = bpy.context.scene, bpy.context.scene.camera.data.dof
    scene.cycles.use_animated_seed = True
    scene.render.motion_blur_shutter, lens.aperture_fstop = arguments.shutter, arguments.fstop or 8
    for frame in frames:
        set_time(frame)
        scene.render.use_motion_blur, lens.use_dof = arguments.shutter > 0, bool(arguments.fstop)
        render_image(arguments.output_directory / f"frame.{frame:04}.exr")
        if options := list_blur_options(scene):
            (arguments.output_directory / "options.txt").write_text(" ".join(options))
            scene.render.use_motion_blur = lens.use_dof = False
            render_image(arguments.output_directory / f"sharp.{frame:04}.exr")


def render_references(arguments: argparse.Namespace, frame: int) -> None:
    camera, layer = bpy.context.scene.camera, bpy.context.view_layer
    layer.use_pass_vector = layer.use_pass_cryptomatte_material = False
    directory = arguments.output_directory / f"{frame:04}"
    if not arguments.shutter and not arguments.fstop:
        set_time(frame)
        render_reference(directory / "reference.exr")
        return
    aperture_radius = arguments.lens / 2000 / arguments.fstop if arguments.fstop else 0
    for index in range(BLUR_SAMPLE_COUNT):
        fraction = (index + 0.5) / BLUR_SAMPLE_COUNT
        radius, angle = aperture_radius * math.sqrt(fraction), index * math.pi * (3 - math.sqrt(5))
        camera.location = (radius * math.cos(angle), radius * math.sin(angle), 0)
        shift_per_unit = -arguments.lens / SENSOR_WIDTH / camera.data.dof.focus_distance
        camera.data.shift_x, camera.data.shift_y = camera.location.xy * shift_per_unit
        set_time(frame + (fraction - 0.5) * arguments.shutter)
        render_reference(directory / f"reference{index}.exr", BLUR_REFERENCE_SCALE)


def main() -> None:
    arguments = parse_arguments()
    build_scene(arguments)
    enable_passes(bpy.context.scene)
    add_rest_positions()
    animate_scene(arguments)
    frames = range(1, arguments.frame_count + 1)
    render_frames(arguments, frames)
    for frame in () if arguments.frame_only else frames:
        render_references(arguments, frame)


main()
