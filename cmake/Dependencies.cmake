# Libraries are header-only or static, so that an installed tree needs only the C library and an OpenCL loader.
find_package(Threads REQUIRED)
set(CLGATE_GTEST_SOURCE "" CACHE PATH "Build GoogleTest from this folder, rather than use the system's build")
if(CLGATE_GTEST_SOURCE)
  set(INSTALL_GTEST OFF)
  add_subdirectory("${CLGATE_GTEST_SOURCE}" googletest EXCLUDE_FROM_ALL SYSTEM)
else()
  find_package(GTest 1.12 REQUIRED)
endif()
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)

add_library(clgate_fmt STATIC cmake/fmt.cpp)
set_target_properties(clgate_fmt PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(clgate_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(clgate_fmt PRIVATE -fno-inline
                                          "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -mno-constructor-aliases>")

# Their CMake packages describe the shared libraries.
find_path(SPDLOG_INCLUDE_DIR spdlog/spdlog.h REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
find_library(ZLIB_LIBRARY libz.a REQUIRED)
find_library(PUGIXML_LIBRARY libpugixml.a REQUIRED)
find_library(SPIRV_TOOLS_LIBRARY libSPIRV-Tools.a REQUIRED)
find_path(SPIRV_HEADERS_INCLUDE_DIR spirv/unified1/spirv.hpp REQUIRED)

# The headers alone: the checked API opens the machine's own loader at run time.
find_path(OPENCL_INCLUDE_DIR CL/opencl.hpp REQUIRED)
add_library(clgate_opencl_headers INTERFACE)
target_include_directories(clgate_opencl_headers SYSTEM INTERFACE "${OPENCL_INCLUDE_DIR}")
target_compile_definitions(
  clgate_opencl_headers
  INTERFACE CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_0_APIS= CL_USE_DEPRECATED_OPENCL_1_1_APIS=
            CL_USE_DEPRECATED_OPENCL_1_2_APIS= CL_USE_DEPRECATED_OPENCL_2_0_APIS=
            CL_USE_DEPRECATED_OPENCL_2_1_APIS= CL_USE_DEPRECATED_OPENCL_2_2_APIS=
            CL_HPP_TARGET_OPENCL_VERSION=300 CL_HPP_MINIMUM_OPENCL_VERSION=110 CL_HPP_ENABLE_EXCEPTIONS)

# llvm-spirv reads only the bitcode of its own LLVM version.
set(CLGATE_LLVM_VERSION 15 CACHE STRING "Version of the clang and llvm-spirv that make SPIR-V")
find_program(CLGATE_CLANG clang-${CLGATE_LLVM_VERSION} REQUIRED)
find_program(CLGATE_LLVM_SPIRV llvm-spirv-${CLGATE_LLVM_VERSION} REQUIRED)
find_program(CLGATE_SPIRV_AS spirv-as REQUIRED)
find_program(CLGATE_SPIRV_VAL spirv-val REQUIRED)
