cmake_minimum_required(VERSION 3.25)
project(clgate VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# A layer needs only the headers of those that it uses, so it does not wait for them to be built.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
option(BUILD_TESTING "Build clgate's own tests" ON)
option(CLGATE_WERROR "Treat warnings in clgate's source as errors" OFF)
# Most of a file's time goes to headers, so files are compiled in groups. Turn it off for quick rebuilds.
option(CMAKE_UNITY_BUILD "Compile several files at once" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16 CACHE STRING "Files in each group")

# A run's time goes to the driver, so by default clgate optimizes only as far as is quick to compile.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O1)
endif()
# Host references must round each operation as written.
add_compile_options(-ffp-contract=off)
# A driver may need a newer libstdc++ than the system's, and gets it only if we have not loaded the older one.
add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
# A failure names the file of its check by the path in the project.
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Layers.cmake)

add_library(clgate_warnings INTERFACE)
target_compile_options(clgate_warnings INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                                 $<$<BOOL:${CLGATE_WERROR}>:-Werror>)

add_subdirectory(core)
add_subdirectory(fixtures)
add_subdirectory(suites)
add_subdirectory(probe)
add_subdirectory(capture)
add_subdirectory(gate)
install(TARGETS clgate clgate-suite clgate-probe)
add_subdirectory(packaging)

enable_testing()
# They list the devices with the built program.
if(NOT CMAKE_CROSSCOMPILING)
  include(cmake/DeviceTests.cmake)
endif()
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
