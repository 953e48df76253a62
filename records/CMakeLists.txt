add_library(clgate_records STATIC)
clgate_sources(clgate_records .)
target_link_libraries(clgate_records PUBLIC clgate_fmt nlohmann_json::nlohmann_json
                      PRIVATE clgate_warnings)
