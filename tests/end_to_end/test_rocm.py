"""AMD's cards, on the stand-in for ROCm (tests/faulty_driver/rocm.cpp)."""

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, ONE_CASE, OWN_CXX_RUNTIME, REAL_DRIVER, need
from prepared_host import Host

ADDRESSES = ["0000:23:00.0", "0000:a3:00.0"]
QUERIES = "@(query/@(device|platform|agreement)/*|query/context/from_type|extension/*/listing)"
# The runtime gives 8, where OpenCL 2.0 requires 64.
ITS_OWN_FAULTS = {"query/device/max_write_image_args"}


class AmdNode(Host):
    def __init__(self, folder, devices, addresses=None, layout=""):
        super().__init__(folder)
        self.layout = layout
        self.pocl_devices(devices, "libamdocl64.so")
        self.compile("lib/libamd_comgr.so.2", "int compiler;")
        nodes = ("dev/kfd", "dev/dri/renderD128")
        self.cards_on_bus(addresses or ADDRESSES[:devices], vendor="0x1002", module="amdgpu", nodes=nodes)

    def environment(self, fault=""):
        return super().environment(f"rocm={self.layout},{fault}")


@pytest.mark.parametrize("cards", [1, 2])
def test_a_healthy_node_is_not_blamed(tmp_path, cards):
    node = AmdNode(tmp_path, cards)
    assert node.warnings() == []
    result = node.run("--expect-device", f"*MI210*:{cards}", "--expect-driver", "3581.*", only=QUERIES)
    assert result.failures_by_device == [ITS_OWN_FAULTS] * cards and len(result.findings()) == 1, result
    assert len(result.ids("pass")) > 90
    assert [device["card"]["source"] for device in result.run["devices"]] == ["amdgpu"] * cards


def test_a_card_without_images_lists_their_extensions_as_opencl_2_0_demands(tmp_path):
    result = AmdNode(tmp_path, 1).run(only="extension/*/listing", fault="without_images")
    assert result.status == APPROVED and "extension/cl_khr_depth_images/listing" in result.ids("pass"), result


def test_sub_groups_of_opencl_2_0_are_tested(tmp_path):
    need(OWN_CXX_RUNTIME, "Intel's runtime in CLGATE_TEST_DRIVER")
    node = AmdNode(tmp_path, 1)
    node.variables.update(CLGATE_REAL_DRIVER=REAL_DRIVER, LD_PRELOAD=":".join(OWN_CXX_RUNTIME))
    result = node.run(only="@(sub_group/layout/1d/source|limit/sub_group/most|query/kernel/sub_groups)")
    assert result.status == APPROVED and "sub_group/layout/1d/source" in result.ids("pass"), result
    # Those two ask what only OpenCL 2.1 answers.
    assert len(result.ids("unsupported")) == 2


def test_each_card_keeps_its_key_under_the_visibility_variables(tmp_path):
    node = AmdNode(tmp_path, 2)
    first, second = (device["key"] for device in node.devices())
    for variables, keys in [
        (dict(ROCR_VISIBLE_DEVICES="1,0"), [second, first]),
        (dict(ROCR_VISIBLE_DEVICES="1,0", GPU_DEVICE_ORDINAL="0"), [second]),
    ]:
        node.variables.update(variables)
        assert [device["key"] for device in node.devices()] == keys
    # As Slurm sets both, unless gres.conf has amd_gpu_env.
    node.variables.update(ROCR_VISIBLE_DEVICES="1", GPU_DEVICE_ORDINAL="1")
    node.broken("device", "lists no device", "hides 1 device")


def test_the_doctor_names_a_lost_card_and_a_missing_compiler(tmp_path):
    node = AmdNode(tmp_path, 1, ADDRESSES)
    node.variables["GPU_DEVICE_ORDINAL"] = ""
    assert node.broken("device", "has 2 GPUs from AMD, and the platforms list 1")["devices"] == ADDRESSES[1:]
    (node.libraries / "libamd_comgr.so.2").unlink()
    found = node.broken("device", "could not load libamd_comgr.so.2")
    assert found["next_steps"][0].startswith("install libamd_comgr.so.2")


def test_cards_that_differ_only_in_their_domain_are_all_counted(tmp_path):
    node = AmdNode(tmp_path, 2, ["0001:23:00.0", "0002:23:00.0"], "domains")
    assert node.warnings() == []
    assert node.run("--expect-device", "gpu:2", only=ONE_CASE).status == APPROVED


def test_partitions_do_not_stand_in_for_a_lost_card(tmp_path):
    node = AmdNode(tmp_path, 2, ADDRESSES, "partitions")
    result = node.run(only=ONE_CASE)
    assert result.status == BLOCKED and f"{ADDRESSES[1]} (gone)" in result.last_line, result
    assert [device["card"]["source"] for device in result.run["devices"]] == ["amdgpu"] * 2


def test_a_new_compiler_ends_an_approval(tmp_path):
    node = AmdNode(tmp_path, 1)
    out = node.run(only=ONE_CASE).out
    assert node.clgate("status", out).status == APPROVED
    node.compile("lib/libamd_comgr.so.2", "int compiler, newer;")
    assert node.clgate("status", out).status == NO_VERDICT
