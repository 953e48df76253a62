"""Intel's own runtime for GPUs, without a card. It lists, answers and compiles as on one, and runs no kernel.

CLGATE_TEST_NEO is the folder of its libraries.
"""

import os
from pathlib import Path

import pytest
from conftest import need
from prepared_host import Host

NEEDS_A_CARD = {"health/compiler/one_line_kernel", "api/clGetDeviceAndHostTimer/unbroken"}
WITHOUT_EXECUTION = (
    "@(query/@(device|platform|agreement|context|queue)/*|context/several_devices/@(queries|binary_for_one)"
    "|extension/@(*/listing|cl_khr_device_uuid/*)|api/@(clCreateContext*|clGetDevice*|clCreateCommandQueue)/*)"
)
# What release 22.43 gets wrong among those (docs/drivers.md).
ITS_OWN_FAULTS = {
    "query/context/ignores_repeated_device",
    *(f"query/device/{kind}_vector_width_double" for kind in ("native", "preferred")),
    *(f"query/queue/from_bits/{mode}" for mode in ("plain", "profiling", "out_of_order", "both")),
    *(f"api/{function}/property_twice" for function in ("clCreateContext", "clCreateContextFromType")),
}


@pytest.fixture
def neo(tmp_path):
    folder = os.environ.get("CLGATE_TEST_NEO")
    need(folder, "Intel's runtime for GPUs in CLGATE_TEST_NEO")
    host = Host(tmp_path)
    for library in Path(folder).glob("lib*"):
        (host.libraries / library.name).symlink_to(library)
    host.register(Path(folder) / "intel-opencl/libigdrcl.so")
    # Its commands go to a file in place of a card, and it copies buffers on the host.
    host.variables.update(NEOReadDebugKeys="1", SetCommandStreamReceiver="1", AUBDumpCaptureFileName="/dev/null")
    host.variables.update(ProductFamilyOverride="tgllp", DoCpuCopyOnReadBuffer="1", DoCpuCopyOnWriteBuffer="1")
    return host


@pytest.mark.parametrize("cards", [1, 2])
def test_nothing_but_the_launch_is_blamed(neo, cards):
    neo.variables["CreateMultipleRootDevices"] = str(cards)
    assert len(neo.broken("launch", "wrong values")["devices"]) == cards
    result = neo.run("--expect-device", f"gpu:{cards}", only=WITHOUT_EXECUTION)
    assert result.failures_by_device == [NEEDS_A_CARD | ITS_OWN_FAULTS] * cards, result
    assert "unexpected" not in {found["kind"] for found in result.findings()}
    assert {"health/queue/by_type", "health/queue/whole_platform"} <= result.ids("pass")
    assert ("context/several_devices/queries" in result.ids("pass")) == (cards == 2)


@pytest.mark.parametrize("version, has_sub_groups", [("12", False), ("21", True), ("0", True)])
def test_each_version_announces_sub_groups_in_its_way(neo, version, has_sub_groups):
    """Version 0 is its own, 3.0."""
    neo.variables.update(ProductFamilyOverride="skl", ForceOCLVersion=version)
    result = neo.run(only="@(sub_group/program/layout/source|query/agreement/*)")
    assert result.failures_by_device == [{"health/compiler/one_line_kernel"}], result
    assert ("sub_group/program/layout/source" in result.ids("pass")) == has_sub_groups
    assert result.run["devices"][0]["shares_host_memory"]


@pytest.mark.parametrize("library", ["libigc.so.1", "libigdfcl.so.1", "libopencl-clang.so.14"])
def test_the_doctor_names_a_missing_library_of_the_compiler(neo, library):
    (neo.libraries / library).unlink()
    found = neo.broken("platform", f"could not load {library}")
    assert found["next_steps"][0].startswith(f"install {library}")
