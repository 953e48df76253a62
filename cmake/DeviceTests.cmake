# ctest reads this script each time that it starts, so its entries are those of the devices that are there now.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/device_tests.cmake" CONTENT
"set(clgate [==[$<TARGET_FILE:clgate>]==])
set(runs [==[${PROJECT_BINARY_DIR}/Testing/runs]==])
include([==[${PROJECT_SOURCE_DIR}/cmake/AddDeviceTests.cmake]==])
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/device_tests.cmake")
