cmake_minimum_required(VERSION 4.4)
project(exrink VERSION 0.2.0 DESCRIPTION "Draws outlines on multi-layer EXR renders" LANGUAGES C CXX)

option(EXRINK_TESTS "Build the tests" ON)
option(EXRINK_OIIO "Read formats other than EXR, through OpenImageIO" ON)
option(EXRINK_PYTHON "Build the Python module, in python/ of the build directory" OFF)
option(EXRINK_FUZZ "Offer the libFuzzer targets" OFF)
option(EXRINK_WERROR "Treat warnings as errors" OFF)
set(EXRINK_SANITIZE "" CACHE STRING "Sanitizers for -fsanitize, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Pages.cmake)

# exrink_add_library(NAME SOURCES file... [USES directory...] [LINKS library...])
# Defines exrink_NAME for the directory src/NAME. A test checks its includes against USES.
function(exrink_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES;LINKS")
  add_library(exrink_${name} STATIC ${ARG_SOURCES})
  list(TRANSFORM ARG_USES PREPEND exrink_)
  target_link_libraries(exrink_${name} PUBLIC exrink_options ${ARG_USES} PRIVATE ${ARG_LINKS})
  # One translation unit for each directory: instantiating std::format in each file would triple the build time.
  set_target_properties(exrink_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

foreach(directory base simd image pipeline look aov edges contours selection strokes blur effects render metrics io
                  api batch compare preview cli)
  add_subdirectory(src/${directory})
endforeach()

if(EXRINK_PYTHON)
  add_subdirectory(python)
endif()

include(cmake/Install.cmake)

if(EXRINK_FUZZ)
  include(cmake/Fuzz.cmake)
endif()

if(EXRINK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
