exrink_add_library(image
  SOURCES block_reader.cpp channel_rows.cpp color.cpp color_space.cpp compression.cpp downsampled_source.cpp float_rows.cpp image_info.cpp image_source.cpp
    layer_visualizer.cpp linear_filter.cpp offset_source.cpp strided_image.cpp
  USES base simd
  LINKS Imath::Imath)
