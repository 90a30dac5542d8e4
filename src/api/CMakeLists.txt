exrink_add_library(api
  SOURCES compare.cpp context.cpp exr_parts.cpp file_target.cpp frame_sources.cpp inspect.cpp look.cpp
    packed_channels.cpp renderer.cpp
  USES io metrics render)

# The installed library. It exports only what include/exrink/ declares.
add_library(exrink_library SHARED $<TARGET_OBJECTS:exrink_api>)
add_library(exrink::exrink ALIAS exrink_library)
target_link_libraries(exrink_library PRIVATE exrink_options exrink_io exrink_metrics exrink_render)
target_link_options(exrink_library PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_compile_features(exrink_library PUBLIC cxx_std_23)
file(GLOB public_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/exrink/*.h")
target_sources(exrink_library PUBLIC FILE_SET HEADERS BASE_DIRS "${PROJECT_SOURCE_DIR}/include" FILES ${public_headers})
set_target_properties(exrink_library PROPERTIES OUTPUT_NAME exrink EXPORT_NAME exrink VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
