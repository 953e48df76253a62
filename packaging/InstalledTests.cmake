# ctest's entries for an installed tree. Results go to clgate-runs/, in the folder where ctest was started.
get_filename_component(here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
set(clgate "${here}/../../bin/clgate")
set(runs "$ENV{PWD}/clgate-runs/ctest")
include("${here}/AddDeviceTests.cmake")
