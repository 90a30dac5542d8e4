exrink_add_library(compare
  SOURCES accept.cpp compare.cpp config.cpp diff_images.cpp file_pairs.cpp layer_preview.cpp machine_formats.cpp
    outputs.cpp pair_result.cpp report.cpp report_tiles.cpp report_views.cpp result_text.cpp
  USES batch
  LINKS nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
exrink_embed_page(exrink_compare report)
