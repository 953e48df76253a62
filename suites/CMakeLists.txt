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

# Only the suite knows its generated kernels, so their SPIR-V is made after it and installed beside it.
set(table_modules "${PROJECT_BINARY_DIR}/share/clgate/il")
add_custom_command(
  OUTPUT table_modules.done
  COMMAND "${PROJECT_SOURCE_DIR}/cmake/compile_tables.sh" $<TARGET_FILE:clgate-suite> "${table_modules}"
          "${CLGATE_CLANG}" "${CLGATE_LLVM_SPIRV}" "${CLGATE_SPIRV_VAL}"
  COMMAND "${CMAKE_COMMAND}" -E touch table_modules.done
  DEPENDS clgate-suite "${PROJECT_SOURCE_DIR}/cmake/compile_tables.sh"
  VERBATIM)
add_custom_target(clgate_table_modules ALL DEPENDS table_modules.done)
install(DIRECTORY "${table_modules}" DESTINATION share/clgate)
