# clgate_read_opencl_headers(TARGET) reads the system's OpenCL headers, and writes what they declare as lists
# that TARGET and its users can include:
#
#   opencl/functions.inc      {"clFlush", 100, "cl_int", {{"cl_command_queue", "command_queue"}}},
#   opencl/entry_points.inc   CLGATE_ENTRY_POINT(cl_int, clFlush, (cl_command_queue command_queue), (command_queue))
#   opencl/codes.inc          {-30, "CL_INVALID_VALUE"},
#   opencl/constants.inc      {0x1000, "CL_DEVICE_TYPE"},
#   opencl/flags.inc          {(1 << 0), "CL_MEM_READ_WRITE"},

# Sets `row` and `entry_point` to a prototype's lines in the first two lists.
function(clgate_read_prototype prototype version)
  string(REGEX REPLACE "extern|CL_(API|EXT)_[A-Z0-9_]+" "" prototype "${prototype}")
  string(REGEX REPLACE "[ \r\n]+" " " prototype "${prototype}")
  string(REGEX REPLACE " ?(\\*+) ?" "\\1 " prototype "${prototype}")
  string(REGEX REPLACE "\\* ([a-z_]+)\\[\\]" "** \\1" prototype "${prototype}")
  if(NOT prototype MATCHES "^ *([a-z_*]+) +(cl[A-Za-z0-9]+)\\( ?(.*)\\) *$")
    message(FATAL_ERROR "Cannot read this prototype in ${OPENCL_INCLUDE_DIR}/CL: ${prototype}")
  endif()
  set(result "${CMAKE_MATCH_1}")
  set(name "${CMAKE_MATCH_2}")
  set(signature "${CMAKE_MATCH_3}")
  string(REGEX REPLACE "void \\(CL_CALLBACK\\* ([a-z_]+)\\)\\([^)]*\\)" "callback \\1" plain "${signature}")
  string(REGEX REPLACE "^void$" "" plain "${plain}")
  set(parameter "([^ ,][^,]*) ([a-z_]+)")
  string(REGEX REPLACE "${parameter}" "{\"\\1\", \"\\2\"}" parameters "${plain}")
  string(REGEX REPLACE "${parameter}" "\\2" arguments "${plain}")
  set(row "{\"${name}\", ${version}, \"${result}\", {${parameters}}}," PARENT_SCOPE)
  set(entry_point "CLGATE_ENTRY_POINT(${result}, ${name}, (${signature}), (${arguments}))" PARENT_SCOPE)
endfunction()

# Sets `out` to the macros of `text` whose value matches a pattern.
function(clgate_read_macros out text value_pattern)
  string(REGEX MATCHALL "#define +CL_[A-Za-z0-9_]+ +${value_pattern}" macros "${text}")
  list(TRANSFORM macros REPLACE "#define +([^ ]+) +(.*)" "{\\2, \"\\1\"},")
  set(${out} ${macros} PARENT_SCOPE)
endfunction()

function(clgate_read_opencl_headers target)
  foreach(header cl cl_ext)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${OPENCL_INCLUDE_DIR}/CL/${header}.h")
    file(READ "${OPENCL_INCLUDE_DIR}/CL/${header}.h" text)
    # To CMake, a semicolon would separate the items of a list.
    string(REPLACE ";" "@" ${header} "${text}")
  endforeach()

  # A function's first version is that of the #ifdef around it. Those after 3.0 are not declared, as that is
  # our CL_TARGET_OPENCL_VERSION.
  string(REGEX MATCHALL "#ifdef CL_VERSION_[0-9]_[0-9]|#endif|extern CL_API_ENTRY[^@]*" pieces "${cl}")
  foreach(piece IN LISTS pieces)
    if(piece MATCHES "^#ifdef CL_VERSION_(.)_(.)")
      set(version ${CMAKE_MATCH_1}${CMAKE_MATCH_2}0)
    elseif(piece STREQUAL "#endif")
      set(version 100)
    elseif(version LESS_EQUAL 300)
      clgate_read_prototype("${piece}" ${version})
      list(APPEND functions "${row}")
      list(APPEND entry_points "${entry_point}")
    endif()
  endforeach()

  # Cases call two more through pointers, so they have no entry point. Older headers have the second, which is
  # of OpenCL 3.1, only under its extension's name.
  string(REPLACE "clGetKernelSuggestedLocalWorkSizeKHR" "clGetKernelSuggestedLocalWorkSize" cl_ext "${cl_ext}")
  set(names clCreateProgramWithILKHR clGetKernelSuggestedLocalWorkSize)
  set(versions 100 310)
  foreach(name version IN ZIP_LISTS names versions)
    string(REGEX MATCH "extern CL_API_ENTRY[^@(]*${name}\\([^@]*" prototype "${cl_ext}")
    clgate_read_prototype("${prototype}" ${version})
    list(APPEND functions "${row}")
  endforeach()

  # The error codes end at the next comment. Build statuses are negative too.
  string(REGEX MATCH "#define CL_SUCCESS[^/]*" error_codes "${cl}")
  clgate_read_macros(codes "${error_codes}" "-?[0-9]+")
  clgate_read_macros(constants "${cl}" "0x[0-9A-Fa-f]+")
  clgate_read_macros(flags "${cl}" "\\(1 << [0-9]+\\)")

  foreach(list functions entry_points codes constants flags)
    list(JOIN ${list} "\n" lines)
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/opencl/${list}.inc" CONTENT "@lines@\n" @ONLY)
  endforeach()
  target_include_directories(${target} PUBLIC "${PROJECT_BINARY_DIR}/generated")
endfunction()
