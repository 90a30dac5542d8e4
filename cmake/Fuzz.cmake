# The libFuzzer targets of fuzz/, which scripts/fuzz builds and runs. Each names the few sources that it needs, so that
# it builds in seconds.

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang" OR NOT EXRINK_SANITIZE MATCHES "fuzzer-no-link")
  message(FATAL_ERROR "EXRINK_FUZZ needs Clang and EXRINK_SANITIZE=fuzzer-no-link,...; scripts/fuzz sets both")
endif()

function(exrink_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LINKS")
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL fuzz/${name}.cpp ${ARG_SOURCES})
  target_link_libraries(fuzz_${name} PRIVATE exrink_simd ${ARG_LINKS})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

exrink_add_fuzzer(frames SOURCES src/batch/sequence.cpp)
exrink_add_fuzzer(selector SOURCES src/look/selector.cpp)
exrink_add_fuzzer(look SOURCES src/cli/effect_words.cpp LINKS exrink_effects)
exrink_add_fuzzer(manifest SOURCES src/aov/manifest.cpp LINKS nlohmann_json::nlohmann_json)
exrink_add_fuzzer(zip_chunk SOURCES src/io/zip_chunk.cpp src/io/deflate.cpp
              LINKS exrink_image PkgConfig::deflate PkgConfig::isal)
