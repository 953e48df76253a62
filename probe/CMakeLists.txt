add_executable(clgate-probe main.cpp)
clgate_sources(clgate-probe probe)
target_link_libraries(clgate-probe PRIVATE clgate_core_records clgate_warnings ${CMAKE_DL_LIBS})
