set(CLGATE_BASELINE "" CACHE PATH "The baseline by which ctest judges this machine")
set(CLGATE_POLICY "" CACHE FILEPATH "The policy by which ctest judges this machine")
set(CLGATE_CASES "" CACHE PATH "The folder of your own cases, for ctest")
set(CLGATE_KNOWN_ISSUES "" CACHE FILEPATH "Your site's known issues, for ctest")

# ctest reads this script each time that it starts, so its entries are those of the devices that are there now.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/device_tests.cmake" CONTENT
"set(clgate [==[$<TARGET_FILE:clgate>]==])
set(runs [==[${PROJECT_BINARY_DIR}/Testing/runs]==])
set(CLGATE_BASELINE [==[${CLGATE_BASELINE}]==])
set(CLGATE_POLICY [==[${CLGATE_POLICY}]==])
set(CLGATE_CASES [==[${CLGATE_CASES}]==])
set(CLGATE_KNOWN_ISSUES [==[${CLGATE_KNOWN_ISSUES}]==])
include([==[${PROJECT_SOURCE_DIR}/cmake/AddDeviceTests.cmake]==])
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/device_tests.cmake")
