# Makes validated SPIR-V from kernels/ and spirv/, and lists all that the suite embeds.
#
# A kernel file gives one module, or one for each of its "// variant: -DNAME=VALUE ..." lines. A module is
# embedded as "il:<file> <defines>".

# Every driver with IL takes 1.0 or a version that holds it.
set(spirv_version 1.0)

function(clgate_compile_module source defines module)
  separate_arguments(flags UNIX_COMMAND "${defines}")
  if(source MATCHES "\\.clcpp$")
    list(PREPEND flags -cl-std=clc++ -O1)
  else()
    # llvm-spirv makes invalid SPIR-V of optimized loops. The driver is left free to optimize.
    list(PREPEND flags -cl-std=CL1.2 -O0 -Xclang -disable-O0-optnone)
  endif()
  add_custom_command(
    OUTPUT "${module}"
    COMMAND "${CLGATE_CLANG}" -target spir64 -Wall -Werror -emit-llvm -c ${flags} -MD -MF "${module}.d" -MT
            "${module}" -o "${module}.bc" "${source}"
    COMMAND "${CLGATE_LLVM_SPIRV}" --spirv-max-version=${spirv_version} -o "${module}" "${module}.bc"
    COMMAND "${CLGATE_SPIRV_VAL}" --target-env spv${spirv_version} "${module}"
    DEPENDS "${source}"
    DEPFILE "${module}.d"
    VERBATIM)
endfunction()

function(clgate_assemble_module source module)
  add_custom_command(
    OUTPUT "${module}"
    COMMAND "${CLGATE_SPIRV_AS}" --target-env spv${spirv_version} -o "${module}" "${source}"
    COMMAND "${CLGATE_SPIRV_VAL}" --target-env spv${spirv_version} "${module}"
    DEPENDS "${source}"
    VERBATIM)
endfunction()

function(clgate_module_path result name)
  string(MAKE_C_IDENTIFIER "${name}" file)
  set(${result} "${CMAKE_CURRENT_BINARY_DIR}/il/${file}.spv" PARENT_SCOPE)
endfunction()

function(clgate_kernel_files result)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/il")
  set(kernels "${PROJECT_SOURCE_DIR}/kernels")
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${kernels}" "${kernels}/*.cl" "${kernels}/*.clcpp"
       "${kernels}/*.h")
  foreach(name IN LISTS names)
    set(source "${kernels}/${name}")
    list(APPEND files "${name}" "${source}")
    if(name MATCHES "\\.h$")
      continue()
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    file(STRINGS "${source}" variants REGEX "^// variant:")
    if(NOT variants)
      set(variants "// variant:")
    endif()
    foreach(variant IN LISTS variants)
      string(REGEX REPLACE "^// variant: *" "" defines "${variant}")
      clgate_module_path(module "${name} ${defines}")
      clgate_compile_module("${source}" "${defines}" "${module}")
      list(APPEND files "il:${name} ${defines}" "${module}")
    endforeach()
  endforeach()

  set(assembly "${PROJECT_SOURCE_DIR}/spirv")
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${assembly}" "${assembly}/*.spvasm")
  foreach(name IN LISTS names)
    clgate_module_path(module "${name}")
    clgate_assemble_module("${assembly}/${name}" "${module}")
    list(APPEND files "il:${name} " "${module}")
  endforeach()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()
