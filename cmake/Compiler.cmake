# Checks the compiler, and defines the settings that every target shares as the interface library exrink_options.

# Clang serves only for libFuzzer, on GCC 16's standard library.
if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND NOT EXRINK_FUZZ)
  message(FATAL_ERROR
    "exrink needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. "
    "Configure a new build directory with -DCMAKE_CXX_COMPILER=g++-16, or use conda-forge's compiler as "
    "docs/install.md describes.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_library(exrink_options INTERFACE)
target_include_directories(exrink_options INTERFACE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(exrink_options INTERFACE EXRINK_VERSION="${PROJECT_VERSION}")
target_compile_options(exrink_options INTERFACE
  -ffp-contract=off  # A fused multiply-add rounds differently, so machines would disagree.
  -fno-math-errno
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wold-style-cast -Wnon-virtual-dtor
  -Woverloaded-virtual -Wimplicit-fallthrough -Wno-missing-field-initializers
  $<$<BOOL:${EXRINK_WERROR}>:-Werror>)

if(EXRINK_SANITIZE)
  add_compile_options(-fsanitize=${EXRINK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${EXRINK_SANITIZE})
  target_compile_definitions(exrink_options INTERFACE EXRINK_SANITIZED)
else()
  # GCC 16's libstdc++ is newer than that of the systems that run the binaries, so each binary has a private copy. The
  # system's C++ libraries keep the system's. libgcc_s stays shared, since exceptions pass between the two.
  target_link_options(exrink_options INTERFACE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a LINKER:--gc-sections)
  # The arithmetic helpers for bfloat16, which std::format refers to, come from the static libgcc for the same reason.
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a -lgcc")
endif()


