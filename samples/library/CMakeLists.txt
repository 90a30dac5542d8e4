# cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_EXRINK_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 4.4)
project(exrink_library_sample LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(exrink REQUIRED)

foreach(sample draw_buffers draw_file)
  add_executable(${sample} ${sample}.cpp)
  target_link_libraries(${sample} PRIVATE exrink::exrink)
endforeach()
