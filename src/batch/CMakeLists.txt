exrink_add_library(batch
  SOURCES batch_job.cpp console.cpp overwriting.cpp process.cpp progress.cpp sequence.cpp
  USES api
  LINKS nlohmann_json::nlohmann_json)
