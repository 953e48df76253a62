add_library(clgate_gate STATIC)
clgate_sources(clgate_gate gate)
target_compile_definitions(clgate_gate PUBLIC SPDLOG_FMT_EXTERNAL CLGATE_VERSION="${PROJECT_VERSION}")
target_include_directories(clgate_gate SYSTEM PRIVATE "${SPDLOG_INCLUDE_DIR}")
target_link_libraries(clgate_gate PUBLIC clgate_core_casefile
                      PRIVATE clgate_gate_data clgate_warnings "${PUGIXML_LIBRARY}")
target_precompile_headers(clgate_gate PRIVATE <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp> <filesystem>
                          <fstream> <thread> <mutex> <set>)

set(data report.html "${CMAKE_CURRENT_SOURCE_DIR}/report/report.html")
list(APPEND data page.css "${CMAKE_CURRENT_SOURCE_DIR}/report/page.css")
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
add_dependencies(clgate clgate-suite clgate-probe)
