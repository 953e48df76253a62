add_executable(clgate-probe main.cpp)
clgate_sources(clgate-probe .)
target_link_libraries(clgate-probe PRIVATE clgate_records clgate_opencl_headers clgate_warnings ${CMAKE_DL_LIBS})
