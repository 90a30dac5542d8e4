exrink_add_library(edges
  SOURCES curvature_edges.cpp curvature_map.cpp edge_map.cpp pass_edges.cpp sample_noise_filter.cpp transparency.cpp
  USES aov)
