exrink_add_library(cli
  SOURCES compare.cpp draw.cpp effect_words.cpp inspect.cpp look_options.cpp looks.cpp machine_options.cpp
    named_options.cpp pass_options.cpp preview.cpp
  USES compare preview
  LINKS CLI11::CLI11 nlohmann_json::nlohmann_json)

target_compile_options(exrink_cli PRIVATE -O1)  # Nothing here is hot, and CLI11 is slow to optimize.

add_executable(exrink main.cpp)
target_link_libraries(exrink PRIVATE exrink_cli CLI11::CLI11)
target_compile_options(exrink PRIVATE -O1)
