exrink_add_library(contours
  SOURCES chain_attributes.cpp chain_fit.cpp chain_shapes.cpp chains.cpp contour_set.cpp end_matching.cpp
    links.cpp stair_runs.cpp
  USES edges)
