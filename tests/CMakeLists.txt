find_package(doctest REQUIRED)

set(program "$<TARGET_FILE:exrink>")
if(CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT emulated-exrink CONTENT "#!/bin/sh\nexec '${emulator}' '${program}' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(program "${CMAKE_CURRENT_BINARY_DIR}/emulated-exrink")
endif()

add_library(exrink_test_options INTERFACE)
target_link_libraries(exrink_test_options INTERFACE exrink_options doctest::doctest OpenEXR::OpenEXR
                      OpenEXR::OpenEXRCore nlohmann_json::nlohmann_json)
target_include_directories(exrink_test_options INTERFACE .)
target_compile_definitions(exrink_test_options INTERFACE EXRINK_PROGRAM="${program}"
                           EXRINK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" EXRINK_BUILD_DIR="${PROJECT_BINARY_DIR}")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(exrink_test_support STATIC ${support_sources})
target_link_libraries(exrink_test_support PUBLIC exrink_test_options exrink_cli)
target_compile_options(exrink_test_support PRIVATE -O1)
set_target_properties(exrink_test_support PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(exrink_tests ${sources} support/main.cpp)
target_link_libraries(exrink_tests PRIVATE exrink_test_support)
target_compile_options(exrink_tests PRIVATE -O0)  # Optimizing the tests takes longer than running them.
target_precompile_headers(exrink_tests PRIVATE <doctest/doctest.h> <ImfHeader.h> <algorithm> <chrono> <cmath>
                          <filesystem> <format> <functional> <map> <random> <ranges> <set> <sstream>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(exrink_tests exrink exrink_library)

# Apart from the others, so that a ThreadSanitizer build of it is quick.
add_executable(exrink_concurrency_tests EXCLUDE_FROM_ALL api/concurrency_test.cpp support/main.cpp)
target_link_libraries(exrink_concurrency_tests PRIVATE exrink_test_options exrink_api)

# exrink_add_test(NAME DOCTEST_OPTION...)
function(exrink_add_test name)
  add_test(NAME ${name} COMMAND exrink_tests ${ARGN})
  set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "test cases: +0 " SKIP_RETURN_CODE 77)
endfunction()

# One CTest test for each source file.
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  exrink_add_test(${name} "--source-file=*/${name}.cpp")
endforeach()

# Debian's packages install their modules for this interpreter.
add_test(NAME web_test COMMAND /usr/bin/python3 -B -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/web")
set_tests_properties(web_test PROPERTIES ENVIRONMENT "EXRINK=${program};EXRINK_PIPELINE=checked" COST 100)
if(EXRINK_PYTHON)
  get_directory_property(python DIRECTORY ../python DEFINITION Python_EXECUTABLE)
  add_test(NAME python_test COMMAND "${python}" -B -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/python")
  set_tests_properties(python_test PROPERTIES ENVIRONMENT "EXRINK=${program};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
endif()
