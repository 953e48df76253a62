# clgate_layer(FOLDER [USES folder...]) makes the library of one folder, such as clgate_core_system for
# core/system.
#
# Its include path holds a link to that folder alone, and is handed on to the targets that link to it. So an
# include of a folder that a target does not use, directly or through another, does not compile.

# Every .cpp file below a folder belongs to its target, so that a new case needs no change to the build.
function(clgate_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  target_sources(${target} PRIVATE ${sources})
  clgate_expose(${target} ${folder})
endfunction()

# Lets the target, and those that link to it, include this file or folder by its path in the project.
function(clgate_expose target path)
  set(root "${PROJECT_BINARY_DIR}/include/${target}")
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY "${root}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${path}" "${root}/${path}" SYMBOLIC)
  target_include_directories(${target} PUBLIC "${root}")
  # So that a check in a header is named by its path in the project.
  target_compile_options(${target} PUBLIC "-fmacro-prefix-map=${root}/=")
endfunction()

function(clgate_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES")
  string(MAKE_C_IDENTIFIER "clgate_${folder}" target)
  add_library(${target} STATIC)
  clgate_sources(${target} ${folder})
  list(TRANSFORM layer_USES REPLACE "/" "_")
  list(TRANSFORM layer_USES PREPEND clgate_)
  target_link_libraries(${target} PUBLIC ${layer_USES} PRIVATE clgate_warnings)
endfunction()
