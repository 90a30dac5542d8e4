exrink_add_library(pipeline
  SOURCES pipeline.cpp schedule.cpp
  USES image)
