exrink_add_library(aov
  SOURCES channel_store.cpp cryptomatte.cpp depth_boundary.cpp depth_calibration.cpp detection.cpp encodings.cpp gbuffer.cpp id_channels.cpp id_decoding.cpp
    layers.cpp manifest.cpp matte_layers.cpp name_index.cpp pass.cpp pass_finder.cpp pass_planes.cpp pass_planes_depth.cpp depth_decoder.cpp depth_samples.cpp pass_planes_ids.cpp pass_planes_motion.cpp roles.cpp
  USES look pipeline
  LINKS nlohmann_json::nlohmann_json)
