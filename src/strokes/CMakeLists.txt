exrink_add_library(strokes
  SOURCES anchors.cpp bezier_fit.cpp brush.cpp curve_joins.cpp curve_layer.cpp curve_offset.cpp curve_style.cpp
    curves.cpp dashes.cpp density_grid.cpp end_grid.cpp ink.cpp line_maps.cpp path_ends.cpp rasterizer.cpp
    segment_fit.cpp stroke_layer.cpp stroke_segments.cpp stroke_settings.cpp stroke_vertex.cpp styled_contours.cpp
    taper.cpp wobble.cpp
  USES contours selection)
