#include "suites/api/error_table.hpp"

namespace clgate::api_cases {
namespace {

template <auto function>
void passNullObject(ValidObjects&) {
  function(nullptr);
}

template <class Object>
void ignoreDestruction(Object, void*) {}

template <auto retain, auto release>
void addNullReferences(ErrorRows& rows, const char* retainName, const char* releaseName, cl_int code) {
  rows.calls(retainName, {{"object_null/loader", code, passNullObject<retain>}});
  rows.calls(releaseName, {{"object_null/loader", code, passNullObject<release>}});
}

#define NULL_REFERENCES(Kind, code) \
  addNullReferences<clRetain##Kind, clRelease##Kind>(rows, "clRetain" #Kind, "clRelease" #Kind, code)

void referenceCounts(ErrorRows& rows) {
  NULL_REFERENCES(Device, CL_INVALID_DEVICE);
  NULL_REFERENCES(Context, CL_INVALID_CONTEXT);
  NULL_REFERENCES(CommandQueue, CL_INVALID_COMMAND_QUEUE);
  NULL_REFERENCES(MemObject, CL_INVALID_MEM_OBJECT);
  NULL_REFERENCES(Sampler, CL_INVALID_SAMPLER);
  NULL_REFERENCES(Program, CL_INVALID_PROGRAM);
  NULL_REFERENCES(Kernel, CL_INVALID_KERNEL);
  NULL_REFERENCES(Event, CL_INVALID_EVENT);
}

#undef NULL_REFERENCES

void destructorCallbacks(ErrorRows& rows) {
  rows.calls("clSetContextDestructorCallback",
             {
                 {"object_null/loader", CL_INVALID_CONTEXT,
                  [](ValidObjects&) { clSetContextDestructorCallback(nullptr, ignoreDestruction, nullptr); }},
                 {"callback_null", CL_INVALID_VALUE,
                  [](ValidObjects& a) { clSetContextDestructorCallback(a.context, nullptr, nullptr); }},
             });
  rows.calls(
      "clSetMemObjectDestructorCallback",
      {
          {"object_null/loader", CL_INVALID_MEM_OBJECT,
           [](ValidObjects&) { clSetMemObjectDestructorCallback(nullptr, ignoreDestruction, nullptr); }},
          {"callback_null", CL_INVALID_VALUE,
           [](ValidObjects& a) { clSetMemObjectDestructorCallback(a.buffer(), nullptr, nullptr); }},
      });
  rows.calls("clSetProgramReleaseCallback",
             {
                 {"object_null/loader", CL_INVALID_PROGRAM,
                  [](ValidObjects&) { clSetProgramReleaseCallback(nullptr, ignoreDestruction, nullptr); }},
                 // No query tells whether a device has the destructors that the function needs.
                 {"callback_null",
                  {CL_INVALID_VALUE, CL_INVALID_OPERATION},
                  [](ValidObjects& a) { clSetProgramReleaseCallback(a.unbuiltProgram(), nullptr, nullptr); }},
             });
}

CLGATE_SUITE(LifetimeErrors, TableCase<ErrorRow>, errorTable({referenceCounts, destructorCallbacks}));
TEST_P(LifetimeErrors, Call) { provoke(row()); }

}  // namespace
}  // namespace clgate::api_cases
