add_library(clgate_gate STATIC)
clgate_sources(clgate_gate gate)
target_compile_definitions(clgate_gate PUBLIC SPDLOG_FMT_EXTERNAL CLGATE_VERSION="${PROJECT_VERSION}")
target_include_directories(clgate_gate SYSTEM PRIVATE "${SPDLOG_INCLUDE_DIR}" "${RAPIDJSON_INCLUDE_DIR}")
target_link_libraries(clgate_gate PUBLIC clgate_core_casefile
                      PRIVATE clgate_gate_data clgate_warnings "${PUGIXML_LIBRARY}" "${ZLIB_LIBRARY}")
target_precompile_headers(clgate_gate REUSE_FROM clgate_core_system)
# GCC uses a precompiled header only for code that is as position-independent as the header.
set_target_properties(clgate_gate PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Each group of files compiles the same JSON and container templates again, so the gate's groups are larger.
math(EXPR group_size "${CMAKE_UNITY_BUILD_BATCH_SIZE} * 3")
set_target_properties(clgate_gate PROPERTIES UNITY_BUILD_BATCH_SIZE ${group_size})
# A fleet or a year of runs is gigabytes of JSON, all of which passes through this file.
set_source_files_properties(fleet/run_stream.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON
                                                            SKIP_PRECOMPILE_HEADERS ON)

set(data report.html "${CMAKE_CURRENT_SOURCE_DIR}/report/report.html")
list(APPEND data page_head.html "${CMAKE_CURRENT_SOURCE_DIR}/report/page_head.html")
list(APPEND data page.css "${CMAKE_CURRENT_SOURCE_DIR}/report/page.css")
list(APPEND data page.js "${CMAKE_CURRENT_SOURCE_DIR}/report/page.js")
list(APPEND data history.html "${CMAKE_CURRENT_SOURCE_DIR}/history/history.html")
list(APPEND data repro.c "${CMAKE_CURRENT_SOURCE_DIR}/repro/skeleton.c.in")
list(APPEND data fleet.html "${CMAKE_CURRENT_SOURCE_DIR}/fleet/fleet.html")
file(GLOB issue_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/known-issues/*.toml")
foreach(name IN LISTS issue_files)
  list(APPEND data "${name}" "${PROJECT_SOURCE_DIR}/${name}")
endforeach()
add_library(clgate_gate_data STATIC)
clgate_embed(clgate_gate_data ${data})

add_executable(clgate main.cpp)
target_link_libraries(clgate PRIVATE clgate_gate clgate_warnings CLI11::CLI11)
add_dependencies(clgate clgate-suite clgate-probe clgate-capture)
