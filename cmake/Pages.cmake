# exrink_embed_page(TARGET NAME)
# Compiles web/NAME/index.html into TARGET as the function get_NAME_page, with its styles and scripts inlined. The
# modules of web/shared and web/NAME become one script, with main.js last, so their top-level names must be unique.
function(exrink_embed_page target name)
  set(web "${PROJECT_SOURCE_DIR}/web")
  foreach(kind css js)
    file(GLOB shared CONFIGURE_DEPENDS "${web}/shared/*.${kind}")
    file(GLOB own CONFIGURE_DEPENDS "${web}/${name}/*.${kind}")
    if(kind STREQUAL js)
      list(REMOVE_ITEM own "${web}/${name}/main.js")
      list(APPEND own "${web}/${name}/main.js")
    endif()
    set(EXRINK_PAGE_${kind} "")
    foreach(path IN LISTS shared own)
      file(READ "${path}" text)
      string(APPEND EXRINK_PAGE_${kind} "\n${text}")
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shared} ${own} "${web}/${name}/index.html")
  endforeach()
  string(REGEX REPLACE "\nimport [^;]+;" "" EXRINK_PAGE_js "${EXRINK_PAGE_js}")
  string(REPLACE "\nexport " "\n" EXRINK_PAGE_js "${EXRINK_PAGE_js}")
  file(READ "${web}/${name}/index.html" html)
  string(CONFIGURE "${html}" page @ONLY)
  file(CONFIGURE OUTPUT ${name}_page.cpp @ONLY CONTENT [[
#include <string_view>

namespace exrink {

std::string_view get_@name@_page() { return R"page(@page@)page"; }

}  // namespace exrink
]])
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}_page.cpp")
  set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/${name}_page.cpp" PROPERTIES
                              SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
