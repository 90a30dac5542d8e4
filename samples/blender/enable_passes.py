"""Prepares a Cycles scene for exrink.

    blender -b shot.blend -P enable_passes.py -- shot-ink.blend

Or run it in Blender's text editor, and save. It enables the passes, and gives each material the AOV Pref. If the scene
has motion blur or depth of field, it adds a linked scene that renders the same passes without them. Running it again
changes nothing.
"""

import sys
from pathlib import Path
from typing import Any

import bpy

Scene = Any  # Blender has no type stubs.
SHARP_SUFFIX = " sharp"
SHARP_SAMPLE_COUNT = 16


def enable_passes(scene: Scene) -> None:
    for layer in scene.view_layers:
        layer.use_pass_z = layer.use_pass_normal = layer.use_pass_vector = True
        layer.use_pass_cryptomatte_object = layer.use_pass_cryptomatte_material = True
        if "Pref" not in [aov.name for aov in layer.aovs]:
            layer.aovs.add().name = "Pref"
    image = scene.render.image_settings
    if hasattr(image, "media_type"):  # Blender 5.0 and later
        image.media_type = "MULTI_LAYER_IMAGE"
    image.file_format, image.exr_codec = "OPEN_EXR_MULTILAYER", "ZIP"


def add_rest_positions() -> None:
    """Generated coordinates are those of the mesh before it is deformed."""
    for material in bpy.data.materials:
        if not material.node_tree or material.library:
            print(f"The material {material.name!r} has no editable nodes, so it gets no Pref.")
            continue
        nodes = material.node_tree.nodes
        if any(node.type == "OUTPUT_AOV" and getattr(node, "aov_name", node.name) == "Pref" for node in nodes):
            continue
        aov = nodes.new("ShaderNodeOutputAOV")
        setattr(aov, "aov_name" if hasattr(aov, "aov_name") else "name", "Pref")
        material.node_tree.links.new(nodes.new("ShaderNodeTexCoord").outputs["Generated"], aov.inputs["Color"])


def create_sharp_scene(scene: Scene) -> Scene:
    """Depth of field belongs to the camera, so a view layer cannot turn it off. The new scene shares every object."""
    if existing := bpy.data.scenes.get(scene.name + SHARP_SUFFIX):
        return existing
    sharp = scene.copy()
    sharp.name = scene.name + SHARP_SUFFIX
    sharp.use_fake_user = True  # Otherwise a file is saved without it.
    sharp.render.filepath = scene.render.filepath + "sharp."
    sharp.render.use_motion_blur = sharp.render.use_compositing = sharp.cycles.use_denoising = False
    sharp.cycles.samples, sharp.cycles.max_bounces = SHARP_SAMPLE_COUNT, 0
    for holder in (sharp, *sharp.timeline_markers):
        if holder.camera:
            camera = holder.camera.copy()
            camera.data = camera.data.copy()
            camera.data.dof.use_dof = False
            sharp.collection.objects.link(camera)
            holder.camera = camera
    return sharp


def list_blur_options(scene: Scene) -> list[str]:
    """Returns the options of `exrink draw` that blur ink as the scene is blurred, at its current frame."""
    render, camera = scene.render, scene.camera
    options = [f"--shutter={render.motion_blur_shutter:g}"] if render.use_motion_blur else []
    if not camera or camera.data.type != "PERSP" or not camera.data.dof.use_dof:
        return options
    lens, distance = camera.data, camera.data.dof.focus_distance
    if lens.dof.focus_object:
        distance = abs((camera.matrix_world.normalized().inverted() @ lens.dof.focus_object.matrix_world.translation).z)
    pixels_per_millimeter = {
        "AUTO": max(render.resolution_x, render.resolution_y) / lens.sensor_width,
        "HORIZONTAL": render.resolution_x / lens.sensor_width,
        "VERTICAL": render.resolution_y / lens.sensor_height,
    }[lens.sensor_fit] * (render.resolution_percentage / 100)
    diameter = lens.lens / 1000 / lens.dof.aperture_fstop * lens.lens * pixels_per_millimeter / distance
    return [*options, f"--focus-distance={distance:g}", f"--defocus={diameter:g}"]


def main() -> None:
    scene = bpy.context.scene
    if scene.render.engine != "CYCLES":
        raise RuntimeError(f"The scene {scene.name!r} uses {scene.render.engine}. Switch it to Cycles.")
    enable_passes(scene)
    add_rest_positions()
    if options := list_blur_options(scene):
        print(f"Render the scene {create_sharp_scene(scene).name!r} too. Then:")
        print("  exrink draw SHARP.####.exr --beauty BLURRED.####.exr -o ink.####.exr", *options)
    if "--" in sys.argv[:-1]:
        bpy.ops.wm.save_as_mainfile(filepath=str(Path(sys.argv[-1]).resolve()))


if __name__ == "__main__":
    main()
