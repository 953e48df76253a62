add_library(faulty_driver MODULE)
clgate_sources(faulty_driver tests/faulty_driver)
target_link_libraries(faulty_driver PRIVATE clgate_opencl_headers ${CMAKE_DL_LIBS})

add_library(stub_driver MODULE)
clgate_sources(stub_driver tests/stub_driver)
target_link_libraries(stub_driver PRIVATE clgate_opencl_headers ${CMAKE_DL_LIBS})

add_library(stand_in_nvml MODULE stand_in_nvml/nvml.cpp)
clgate_expose(stand_in_nvml probe/cards)
set_target_properties(stand_in_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/nvml")

add_executable(application application/main.cpp)
clgate_sources(application tests/application)
target_include_directories(application PRIVATE "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(application PRIVATE clgate_opencl_headers Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(application PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_NAME sample)

add_executable(unit_tests)
clgate_sources(unit_tests tests/unit)
target_link_libraries(unit_tests PRIVATE clgate_gate GTest::gmock_main)
target_precompile_headers(unit_tests PRIVATE <gmock/gmock.h> <filesystem> <random>)
clgate_expose(unit_tests suites/app)
add_test(NAME unit COMMAND unit_tests)
set_tests_properties(unit PROPERTIES LABELS self)

# The host references that cases are judged by.
add_executable(reference_tests)
clgate_sources(reference_tests tests/reference)
target_link_libraries(reference_tests PRIVATE clgate_fixtures_tables GTest::gmock_main)
clgate_expose(reference_tests suites)
add_test(NAME reference COMMAND reference_tests)
set_tests_properties(reference PROPERTIES LABELS self)

add_executable(random_tool random_tool/main.cpp)
target_link_libraries(random_tool PRIVATE clgate_fixtures_random)
target_compile_options(random_tool PRIVATE -O0)

# The readers of a team's own cases.
add_executable(case_file_tests)
clgate_sources(case_file_tests tests/case_files)
target_link_libraries(case_file_tests PRIVATE clgate_core_casefile GTest::gmock_main)
target_compile_options(case_file_tests PRIVATE -O0)
add_test(NAME case_file_readers COMMAND case_file_tests)
set_tests_properties(case_file_readers PROPERTIES LABELS self)

# Optimizing tests takes longer than it saves.
target_compile_options(faulty_driver PRIVATE -O0)
target_compile_options(application PRIVATE -O0)
target_compile_options(unit_tests PRIVATE -O0)
target_compile_options(reference_tests PRIVATE -O0)

# The system's, which has the packages that ci/test.sh installs.
find_program(CLGATE_PYTHON python3 HINTS /usr/bin)
file(GLOB scripts CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REGEX REPLACE "^test_" "" name "${name}")
  add_test(NAME ${name} COMMAND "${CLGATE_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider "${script}")
  set_tests_properties(${name} PROPERTIES LABELS self TIMEOUT 1200 ENVIRONMENT "CLGATE_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
set_tests_properties(slow_and_leaking PROPERTIES RUN_SERIAL ON)
