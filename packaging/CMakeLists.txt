# What is installed beside the programs, and the .deb and tarball that CPack makes of it.
add_custom_command(
  OUTPUT clgate.1
  COMMAND "${CMAKE_COMMAND}" "-Dclgate=$<TARGET_FILE:clgate>" "-Demulator=${CMAKE_CROSSCOMPILING_EMULATOR}"
          "-Dversion=${PROJECT_VERSION}" -P "${CMAKE_CURRENT_SOURCE_DIR}/WriteManPage.cmake"
  DEPENDS clgate WriteManPage.cmake clgate.1.in
  VERBATIM)
add_custom_target(clgate_man_page ALL DEPENDS clgate.1)
# All that `cmake --install` needs, without clgate's own tests.
add_custom_target(clgate_product)
add_dependencies(clgate_product clgate clgate_table_modules clgate_man_page)

install(FILES "${CMAKE_CURRENT_BINARY_DIR}/clgate.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES completion.sh DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME clgate)
install(FILES ../cmake/AddDeviceTests.cmake DESTINATION share/clgate)
install(FILES InstalledTests.cmake DESTINATION share/clgate RENAME CTestTestfile.cmake)
install(DIRECTORY ../docs ../examples DESTINATION "${CMAKE_INSTALL_DOCDIR}")
install(FILES ../README.md ../CHANGELOG.md DESTINATION "${CMAKE_INSTALL_DOCDIR}")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Says whether an OpenCL driver may roll out")
set(CPACK_PACKAGE_FILE_NAME "clgate-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clgate project" CACHE STRING "The .deb's maintainer")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "An OpenCL conformance suite that tests every device and gives a verdict.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only suggested: a vendor's loader may come from no package, and installing another would displace it.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ocl-icd-libopencl1 | libopencl1, cmake, gcc | c-compiler")
set(CPACK_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CPackConfig.cmake")
include(CPack)
