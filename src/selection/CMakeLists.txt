exrink_add_library(selection
  SOURCES object_styles.cpp selection.cpp selector_index.cpp shown_runs.cpp
  USES edges)
