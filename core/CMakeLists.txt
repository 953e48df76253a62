# What needs neither a driver nor GoogleTest, so that both the suite and the gate can use it.
# It is position-independent, so that a shared library can link it too.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
clgate_layer(core/system)
clgate_layer(core/values USES core/system)
clgate_layer(core/functions USES core/values)
clgate_layer(core/records USES core/functions)
clgate_layer(core/casefile USES core/records)

# The gate reuses this precompiled header too.
target_precompile_headers(clgate_core_system PRIVATE <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp> <filesystem>
                          <fstream> <future> <mutex> <set> <sstream> <thread>)
foreach(layer values functions records casefile)
  target_precompile_headers(clgate_core_${layer} REUSE_FROM clgate_core_system)
endforeach()

target_include_directories(clgate_core_system SYSTEM PRIVATE "${TOMLPLUSPLUS_INCLUDE_DIR}")
target_link_libraries(clgate_core_system PUBLIC clgate_fmt nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(clgate_core_values SYSTEM PUBLIC "${SPIRV_HEADERS_INCLUDE_DIR}")
target_link_libraries(clgate_core_values PUBLIC clgate_opencl_headers "${SPIRV_TOOLS_LIBRARY}")

target_link_libraries(clgate_core_functions PUBLIC ${CMAKE_DL_LIBS})

include(functions/read_headers.cmake)
clgate_read_opencl_headers(clgate_core_functions)
