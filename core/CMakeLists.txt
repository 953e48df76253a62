# What needs neither a driver nor GoogleTest, so that both the suite and the gate can use it.
clgate_layer(core/system)
clgate_layer(core/values USES core/system)
clgate_layer(core/functions USES core/values)
clgate_layer(core/records USES core/functions)
clgate_layer(core/casefile USES core/records)

target_include_directories(clgate_core_system SYSTEM PRIVATE "${TOMLPLUSPLUS_INCLUDE_DIR}")
target_link_libraries(clgate_core_system PUBLIC clgate_fmt nlohmann_json::nlohmann_json Threads::Threads)
target_include_directories(clgate_core_values SYSTEM PUBLIC "${SPIRV_HEADERS_INCLUDE_DIR}")
target_link_libraries(clgate_core_values PUBLIC clgate_opencl_headers "${SPIRV_TOOLS_LIBRARY}")
