find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# The directory python of the build is a package root, for PYTHONPATH.
set(package "${PROJECT_BINARY_DIR}/python/exrink")
pybind11_add_module(exrink_python MODULE NO_EXTRAS native.cpp)
target_link_libraries(exrink_python PRIVATE exrink_cli)
target_link_options(exrink_python PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/module-exports.map")
target_compile_options(exrink_python PRIVATE -O1)  # Nothing here is hot, and pybind11 is slow to optimize.
set_target_properties(exrink_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY "${package}")

file(GLOB package_files CONFIGURE_DEPENDS exrink/*.py exrink/*.pyi exrink/py.typed)
get_property(modules GLOBAL PROPERTY EXRINK_MODULES)
list(TRANSFORM modules REPLACE ".+" "${PROJECT_BINARY_DIR}/\\0.so" OUTPUT_VARIABLE module_files)
file(MAKE_DIRECTORY "${package}")
foreach(path IN LISTS package_files module_files)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK "${path}" "${package}/${name}" SYMBOLIC)
endforeach()

# The wheel. The program and the extension each find the modules by a path relative to themselves.
if(SKBUILD)
  install(TARGETS exrink_python ${modules} LIBRARY DESTINATION exrink COMPONENT wheel)
  install(TARGETS exrink RUNTIME DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT wheel)
  install(TARGETS ${modules} LIBRARY DESTINATION "${SKBUILD_DATA_DIR}/${CMAKE_INSTALL_LIBDIR}/exrink" COMPONENT wheel)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/man/" DESTINATION "${SKBUILD_DATA_DIR}/share/man/man1" COMPONENT wheel)
endif()
