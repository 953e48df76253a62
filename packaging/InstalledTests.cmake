# ctest's entries for an installed tree. Results go to clgate-runs/, in the folder where ctest was started.
# ctest enters this folder, and sets no variable that names it.
get_filename_component(here /proc/self/cwd REALPATH)
set(clgate "${here}/../../bin/clgate")
set(runs "$ENV{PWD}/clgate-runs/ctest")
include("${here}/AddDeviceTests.cmake")
