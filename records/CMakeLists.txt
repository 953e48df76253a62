add_library(clgate_records STATIC)
clgate_sources(clgate_records .)
target_include_directories(clgate_records SYSTEM PRIVATE "${TOMLPLUSPLUS_INCLUDE_DIR}")
target_link_libraries(clgate_records PUBLIC clgate_fmt nlohmann_json::nlohmann_json
                      PRIVATE clgate_warnings)
