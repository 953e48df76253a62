add_executable(clgate-suite main.cpp)
target_link_libraries(clgate-suite PRIVATE clgate_fixtures clgate_warnings)

# A target for each area: the linter reads a target as one translation unit.
file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
foreach(area IN LISTS areas)
  if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${area}")
    add_library(clgate_suite_${area} OBJECT)
    clgate_sources(clgate_suite_${area} ${area})
    target_link_libraries(clgate_suite_${area} PRIVATE clgate_fixtures clgate_warnings)
    target_precompile_headers(clgate_suite_${area} REUSE_FROM clgate_fixtures)
    target_link_libraries(clgate-suite PRIVATE clgate_suite_${area})
  endif()
endforeach()
