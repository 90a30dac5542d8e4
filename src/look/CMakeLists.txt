exrink_add_library(look
  SOURCES effect_settings.cpp key.cpp key_reader.cpp look_file.cpp selector.cpp toml_values.cpp
  USES image
  LINKS tomlplusplus::tomlplusplus)

# Compiles the files of looks/ into the program.

file(GLOB look_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/looks/*.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${look_files})
set(EXRINK_LOOKS "")
foreach(look_file IN LISTS look_files)
  get_filename_component(look_name "${look_file}" NAME_WE)
  file(READ "${look_file}" look_text)
  string(APPEND EXRINK_LOOKS "{\"${look_name}\", R\"toml(${look_text})toml\"},\n")
endforeach()
configure_file(built_in_looks.cpp.in built_in_looks.cpp @ONLY)
target_sources(exrink_look PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/built_in_looks.cpp")
