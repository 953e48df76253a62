# One target for all areas, as each further one would cost seconds to compile GoogleTest's templates again.
add_executable(clgate-suite main.cpp)
clgate_sources(clgate-suite suites)
target_link_libraries(clgate-suite PRIVATE clgate_fixtures_tables clgate_warnings)
target_precompile_headers(clgate-suite REUSE_FROM clgate_fixtures_journal)

# Only the suite knows its generated kernels, so their SPIR-V is made after it and installed beside it.
set(table_modules "${PROJECT_BINARY_DIR}/share/clgate/il")
add_custom_command(
  OUTPUT table_modules.done
  COMMAND "${PROJECT_SOURCE_DIR}/cmake/compile_tables.sh" "${table_modules}" "${CLGATE_CLANG}" "${CLGATE_LLVM_SPIRV}"
          "${CLGATE_SPIRV_VAL}" ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:clgate-suite>
  COMMAND "${CMAKE_COMMAND}" -E touch table_modules.done
  DEPENDS clgate-suite "${PROJECT_SOURCE_DIR}/cmake/compile_tables.sh"
  VERBATIM)
add_custom_target(clgate_table_modules ALL DEPENDS table_modules.done)
install(DIRECTORY "${table_modules}" DESTINATION share/clgate)
