# Every library comes from the system; scripts/lib/packages.sh lists Debian's names for them.

# With a conda environment's compiler, CMake would pair that environment's libraries with the system's headers.
if(DEFINED ENV{CONDA_PREFIX})
  set(conda_prefix "$ENV{CONDA_PREFIX}")
  cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" NORMALIZE compiler_is_condas)
  if(compiler_is_condas)
    list(APPEND CMAKE_PREFIX_PATH "${conda_prefix}")
  endif()
endif()

find_package(PkgConfig REQUIRED)
find_package(xsimd REQUIRED)
find_package(TBB REQUIRED)
find_package(Imath REQUIRED)
find_package(OpenEXR REQUIRED)
pkg_check_modules(ocio IMPORTED_TARGET OpenColorIO)  # Debian's CMake package for it cannot be found.
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)

# Debian has a compiled cpp-httplib with a pkg-config file; conda-forge has the header with a CMake package.
find_package(httplib CONFIG QUIET)
set(EXRINK_HTTP_LIBRARY httplib::httplib)
if(NOT httplib_FOUND)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  set(EXRINK_HTTP_LIBRARY PkgConfig::httplib)
endif()

if(EXRINK_OIIO)
  find_package(OpenImageIO REQUIRED)
  # Debian's lists OpenCV's include directory without depending on it, and CMake refuses a missing directory.
  get_target_property(oiio_includes OpenImageIO::OpenImageIO INTERFACE_INCLUDE_DIRECTORIES)
  list(FILTER oiio_includes EXCLUDE REGEX "opencv")
  set_target_properties(OpenImageIO::OpenImageIO PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${oiio_includes}")
endif()
