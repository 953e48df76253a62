"""Each planted fault of buffers, images and SVM blocks against a clean baseline, and is named."""

import pytest
from conftest import APPROVED, BLOCKED, Machine, need

FAULTS = [
    ("copy_drops_odd_tail", "buffer/copy/plain", "clEnqueueCopyBuffer: wrong bytes in buffer 2"),
    ("fill_halves_widest_pattern", "buffer/fill/plain", "clEnqueueFillBuffer with a pattern of 128: wrong bytes"),
    ("read_rect_ignores_host_origin", "buffer/read_rect/plain", "wrong bytes in the host's memory"),
    ("write_mapping_is_blank", "buffer/map_write/plain", "clEnqueueMapBuffer to write: wrong bytes in the mapping"),
    ("migration_to_host_refused", "image/2d/migrate", "clEnqueueMigrateMemObjects returned CL_INVALID_VALUE"),
    ("large_write_stops_at_16_mib", "large/read_write", "wrong bytes in buffer 1"),
    ("copy_offset_has_32_bits", "large/past_32_bits/copy", "offset 4294971392"),
    ("rare_write_is_lost", "sequence/buffers/seed_1", "seed 1; the commands since the last check:\n  "),
    ("image_write_ignores_row_pitch", "image/2d/float/read_write", "clEnqueueWriteImage: wrong bytes in image 1"),
    ("half_fill_is_off", "image/2d/float/fill", "CL_RGBA/CL_HALF_FLOAT: clEnqueueFillImage with a colour in range"),
    ("image_copy_drops_last_slice", "image/3d/integer/copy", "clEnqueueCopyImage from 3d to 3d: wrong bytes"),
    ("mandatory_format_unlisted", "image/2d/formats/read_only", "CL_BGRA/CL_UNORM_INT8 is mandatory"),
    ("sub_buffer_offset_is_zero", "query/sub_buffer/plain", "CL_MEM_OFFSET: wrong value: it is 0"),
    ("destructors_out_of_order", "lifetime/destructor_callbacks/buffer", "ran in the order 312, expected 321"),
    ("svm_fill_misses_last_pattern", "svm/coarse/fill", "clEnqueueSVMMemFill with a pattern of 8: wrong bytes"),
    ("pipe_capacity_misreported", "pipe/queries", "CL_PIPE_MAX_PACKETS: wrong value: it is 97"),
]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    result = Machine(tmp_path_factory.mktemp("clean")).run(only="memory/*")
    assert result.status == APPROVED, result
    return result


@pytest.mark.parametrize("fault, case, message", FAULTS, ids=[row[0] for row in FAULTS])
def test_fault_blocks(machine, clean, fault, case, message):
    case = f"memory/{case}"
    need(clean.cases[case]["outcome"] != "unsupported", f"a driver in CLGATE_TEST_DRIVER that can run {case}")
    assert clean.cases[case]["outcome"] == "pass"

    result = machine.run("--baseline", clean.out, only=case, fault=fault)
    assert result.status == BLOCKED, result
    assert message in result.cases[case]["message"]
    assert any(case in finding.get("cases", []) for finding in result.findings())
