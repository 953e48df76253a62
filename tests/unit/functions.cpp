// The table of OpenCL's functions must fit whichever headers it was derived from.
#include "core/functions/functions.hpp"

#include <gmock/gmock.h>

#include <set>

#include "core/functions/call.hpp"
#include "core/functions/extensions.hpp"

namespace clgate {
namespace {

const ApiParameter& parameterOf(const char* function, const char* parameter) {
  return apiFunction(function).parameters[apiFunction(function).indexOf(parameter)];
}

TEST(Functions, EachDeclaredFunctionHasARow) {
  // The 114 of OpenCL 3.0, and the two that cases call through pointers.
  EXPECT_EQ(apiFunctions().size(), 116);
  for (const ApiFunction& function : apiFunctions()) {
    EXPECT_NE(function.section, "") << function.name << " has no row in specification.cpp";
    std::set<cl_int> seen;
    for (const ListedCode& code : function.codes) {
      EXPECT_TRUE(seen.insert(code.value).second) << function.name << " repeats " << codeName(code.value);
    }
  }
}

TEST(Functions, VersionsComeFromTheHeaders) {
  EXPECT_EQ(apiFunction("clCreateSubBuffer").firstVersion, 110);
  EXPECT_EQ(apiFunction("clGetKernelSuggestedLocalWorkSize").firstVersion, 310);
  // Their prototypes name only the version that deprecated them.
  EXPECT_EQ(apiFunction("clEnqueueTask").firstVersion, 100);
  EXPECT_EQ(apiFunction("clSetProgramReleaseCallback").firstVersion, 220);
}

// A parameter that a header has renamed would match no rule, or name a count that does not exist.
TEST(Functions, EachShapeFitsItsParameter) {
  for (const ApiFunction& function : apiFunctions()) {
    for (const ApiParameter& parameter : function.parameters) {
      SCOPED_TRACE(testing::Message() << function.name << " " << parameter.name);
      EXPECT_TRUE(parameter.count.empty() || function.has(parameter.count));
      EXPECT_EQ(parameter.shape == ParameterShape::properties,
                parameter.type.starts_with("const ") && parameter.baseType().ends_with("_properties"));
      EXPECT_FALSE(parameter.shape == ParameterShape::numberOut && parameter.baseType() == "void");
    }
  }
}

TEST(Functions, ShapesTellLengthsAndDirections) {
  EXPECT_EQ(parameterOf("clEnqueueTask", "event_wait_list").count, "num_events_in_wait_list");
  EXPECT_EQ(parameterOf("clEnqueueFillBuffer", "pattern").count, "pattern_size");
  EXPECT_EQ(parameterOf("clEnqueueSVMMemcpy", "dst_ptr").access, HostAccess::writtenByCommand);
  EXPECT_EQ(parameterOf("clEnqueueWriteBufferRect", "ptr").shape, ParameterShape::rectangle);
}

TEST(Functions, ExtensionsHaveAFormForEachRevision) {
  EXPECT_TRUE(extensionApiFunction("clCommandCopyBufferKHR", 12).has("properties"));
  EXPECT_FALSE(extensionApiFunction("clCommandCopyBufferKHR", 11).has("properties"));
  EXPECT_THROW(extensionApiFunction("clCommandNDRangeKernelKHR", 11), std::logic_error);
  EXPECT_EQ(apiFunction("clCommandCopyBufferKHR").section, "cl_khr_command_buffer");
  EXPECT_NE(apiFunction("clCommandCopyBufferKHR").findCode(CL_MEM_COPY_OVERLAP), nullptr);
  for (const ApiFunction& function : extensionApiFunctions()) {
    for (const ApiParameter& parameter : function.parameters) {
      SCOPED_TRACE(testing::Message() << function.name << " " << parameter.name);
      EXPECT_TRUE(parameter.count.empty() || function.has(parameter.count));
      EXPECT_EQ(parameter.shape == ParameterShape::properties, parameter.baseType().ends_with("_properties"));
      EXPECT_FALSE(parameter.shape == ParameterShape::numberOut && parameter.baseType() == "void");
    }
  }
}

TEST(Functions, ACallGivesArgumentsByName) {
  const Call call{&apiFunction("clSVMFree"), {CallValue::of(1), CallValue::of(2)}};
  EXPECT_EQ(call["svm_pointer"], 2);
  EXPECT_THROW(call["size"], std::logic_error);
}

TEST(Functions, CodesHaveTheHeadersNames) {
  EXPECT_EQ(codeName(-1), "CL_DEVICE_NOT_FOUND");
  EXPECT_EQ(describeCode(-72), "CL_MAX_SIZE_RESTRICTION_EXCEEDED (-72)");
  EXPECT_EQ(describeCode(1), "1, which is no OpenCL code");
}

}  // namespace
}  // namespace clgate
