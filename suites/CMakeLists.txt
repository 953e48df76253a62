add_executable(clgate-suite main.cpp)
target_link_libraries(clgate-suite PRIVATE clgate_warnings)
target_precompile_headers(clgate-suite REUSE_FROM clgate_fixtures_journal)

# Each area is a target, so no area can include another's helpers.
file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *)
foreach(area IN LISTS areas)
  if(IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${area}")
    clgate_layer(suites/${area} OBJECT USES fixtures/tables)
    clgate_expose(clgate_suites_${area} suites/suite.hpp)
    target_precompile_headers(clgate_suites_${area} REUSE_FROM clgate_fixtures_journal)
    target_link_libraries(clgate-suite PRIVATE clgate_suites_${area})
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
