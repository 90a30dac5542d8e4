"""Renders the scene that an earlier script has built, at several sample counts and seeds.

    blender -b -P SCENE.py -P render_seeds.py -- [the options of SCENE.py]

The frames are SAMPLES-SEED.exr in the directory $EXRINK_SEED_DIRECTORY.
"""

import os
from pathlib import Path

import bpy

SEED_COUNTS = {8: 5, 16: 5, 64: 3, 256: 2}

scene = bpy.context.scene
scene.render.use_persistent_data = True
for sample_count, seed_count in SEED_COUNTS.items():
    for seed in range(seed_count):
        scene.cycles.samples, scene.cycles.seed = sample_count, seed
        scene.render.filepath = str(Path(os.environ["EXRINK_SEED_DIRECTORY"]) / f"{sample_count}-{seed}.exr")
        bpy.ops.render.render(write_still=True)
