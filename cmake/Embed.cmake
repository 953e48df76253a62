# clgate_embed(TARGET name path [name path]...) defines embeddedFiles() (cmake/embedded.hpp) in TARGET.
function(clgate_embed target)
  set(index 0)
  while(ARGN)
    list(POP_FRONT ARGN name path)
    string(APPEND blobs "CLGATE_BLOB(blob${index}, \"${path}\")\n")
    string(APPEND entries "      {R\"(${name})\", {blob${index}, blob${index}_end}},\n")
    list(APPEND paths "${path}")
    math(EXPR index "${index} + 1")
  endwhile()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in" "${source}" @ONLY)
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${paths}" SKIP_UNITY_BUILD_INCLUSION ON
                                                     SKIP_PRECOMPILE_HEADERS ON)
  target_sources(${target} PRIVATE "${source}")
  clgate_expose(${target} cmake/embedded.hpp)
  # A compiler cache does not see the embedded files change.
  set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
endfunction()
