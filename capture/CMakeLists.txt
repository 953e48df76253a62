# The library that is loaded into applications. It must leave no trace in their names, and stay loaded.
add_library(clgate-capture MODULE)
clgate_sources(clgate-capture capture)
target_link_libraries(clgate-capture PRIVATE clgate_core_casefile clgate_warnings)
target_link_options(clgate-capture PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                    LINKER:-z,nodelete LINKER:--no-undefined)
set_target_properties(clgate-capture PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/clgate")
install(TARGETS clgate-capture LIBRARY DESTINATION lib/clgate)
