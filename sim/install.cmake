# What `cmake --install` and CPack deliver: the command, and the library behind weft::weft.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS weft)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/languages/textmate
        DESTINATION ${CMAKE_INSTALL_DATADIR}/weft)

set(libraries base sources machine image link tungsten paint csl fabric engine analysis arrays api)
list(TRANSFORM libraries PREPEND weft_)
set_target_properties(weft_api PROPERTIES EXPORT_NAME weft)
install(TARGETS ${libraries} EXPORT weft ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# The public headers all go under weft/, and their includes follow, so that a name such as
# "arrays/array.hpp" never meets one of the user's.
foreach(header IN ITEMS api/weft/weft.hpp arrays/array.hpp base/error.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${header})
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${header} text)
  string(REPLACE "#include \"" "#include \"weft/" text "${text}")
  string(REPLACE "api/weft/" "" place ${header})
  file(CONFIGURE OUTPUT include/weft/${place} CONTENT "@text@" @ONLY)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/weft TYPE INCLUDE)

get_target_property(engine_libraries weft_engine LINK_LIBRARIES)
if(MPI::MPI_CXX IN_LIST engine_libraries)
  set(built_with_mpi TRUE)
else()
  set(built_with_mpi FALSE)
endif()
set(config ${PROJECT_BINARY_DIR}/package/weft-config)
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
configure_file(${CMAKE_CURRENT_LIST_DIR}/weft-config.cmake.in ${config}.cmake @ONLY)
write_basic_package_version_file(${config}-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${config}.cmake ${config}-version.cmake DESTINATION ${config_folder})
install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION ${config_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Weft authors")
set(CPACK_PACKAGE_DESCRIPTION "The weft command, and a static C++ library for find_package(weft).")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For PDF and PNG. The library is loaded, not linked, so nothing else would find it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "librsvg2-2 (>= 2.52), fonts-liberation2, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-droid-fallback, python3-numpy") # For CJK; for `weft sdk`.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libtomlplusplus-dev, libtbb-dev, libcereal-dev, libhwy-dev")
string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", libicu-dev, libcsv-dev, libhwloc-dev")
if(built_with_mpi)
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", libopenmpi-dev")
endif()
include(CPack)
