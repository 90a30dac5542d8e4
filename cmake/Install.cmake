# `cmake --install`, and `cpack`, which makes a tarball and a .deb. src/io installs the modules.
# The program finds them by a relative path, so an installed tree can be moved.

install(TARGETS exrink RUNTIME DESTINATION "${CMAKE_INSTALL_BINDIR}")
install(TARGETS exrink_library EXPORT exrink FILE_SET HEADERS)
set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/exrink")
install(EXPORT exrink NAMESPACE exrink:: FILE exrink-config.cmake DESTINATION "${package_directory}")
include(CMakePackageConfigHelpers)
write_basic_package_version_file(exrink-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/exrink-config-version.cmake" DESTINATION "${package_directory}")

install(DIRECTORY looks samples DESTINATION "${CMAKE_INSTALL_DATADIR}/exrink" USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY man/ DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" FILES_MATCHING PATTERN "*.1")
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES completion/exrink.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME exrink)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
else()
  message(STATUS "dpkg-shlibdeps (Debian's dpkg-dev) was not found: cpack will make no .deb")
endif()
set(CPACK_PACKAGE_CONTACT "The exrink maintainers" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_PACKAGE_DESCRIPTION "Inks edges, outlines, glows and hidden parts from the depth, normal, ID and
Cryptomatte passes of a finished render, and compares renders.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "exrink-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
