exrink_add_library(blur
  SOURCES blur_map.cpp exposure.cpp ink_blur.cpp occluder_map.cpp soft_lines.cpp splat_buffer.cpp surface_sampler.cpp
  USES strokes)
