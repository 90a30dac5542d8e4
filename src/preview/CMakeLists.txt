exrink_add_library(preview
  SOURCES display_target.cpp frame_cache.cpp frame_views.cpp look_json.cpp look_store.cpp pixel_runs.cpp server.cpp
    session.cpp
  USES batch
  LINKS nlohmann_json::nlohmann_json)
exrink_embed_page(exrink_preview preview)

# The HTTP library loads TLS and compression libraries, which would slow the start of every command.
exrink_add_module(http ${EXRINK_HTTP_LIBRARY})
