exrink_add_library(io
  SOURCES codec_support.cpp deflate.cpp display_transform.cpp display_writer.cpp exr_header.cpp
    exr_library_decoder.cpp exr_reader.cpp exr_writer.cpp fingerprint.cpp jpeg_writer.cpp module_loader.cpp
    oiio_reader.cpp open_image.cpp output_file.cpp png_writer.cpp svg_writer.cpp tiff_writer.cpp zip_chunk.cpp
  USES image
  LINKS OpenEXR::OpenEXR OpenEXR::OpenEXRCore PkgConfig::deflate PkgConfig::isal ZLIB::ZLIB PNG::PNG JPEG::JPEG
    ${CMAKE_DL_LIBS})

# OpenImageIO and OpenColorIO take longer to load than a frame takes to draw, and libtiff brings five more libraries. So
# each sits in a module that is opened only when a job needs it. They are found relative to the program or library.

set(EXRINK_MODULE_DIR "${CMAKE_INSTALL_LIBDIR}/exrink")
file(RELATIVE_PATH modules_from_program "/${CMAKE_INSTALL_BINDIR}" "/${EXRINK_MODULE_DIR}")
target_compile_definitions(exrink_io PRIVATE EXRINK_MODULE_DIR="${modules_from_program}")

# exrink_add_module(NAME LIBRARY) builds modules/NAME.cpp of the calling directory.
function(exrink_add_module name library)
  add_library(exrink-${name} MODULE modules/${name}.cpp)
  target_link_libraries(exrink-${name} PRIVATE exrink_options ${library})
  set_target_properties(exrink-${name} PROPERTIES PREFIX "")
  target_link_options(exrink-${name} PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/module-exports.map")
  add_dependencies(exrink_io exrink-${name})
  set_property(GLOBAL APPEND PROPERTY EXRINK_MODULES exrink-${name})
  install(TARGETS exrink-${name} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/exrink")
endfunction()

exrink_add_module(tiff TIFF::TIFF)
if(EXRINK_OIIO)
  exrink_add_module(oiio OpenImageIO::OpenImageIO)
endif()
if(ocio_FOUND)
  exrink_add_module(ocio PkgConfig::ocio)
else()
  message(STATUS "OpenColorIO was not found: this build will refuse --ocio-display and --ocio-view")
endif()
