"""What the contributor's page promises: a folder for each area, source lines, and launches as case files."""

import re

import numpy as np
from conftest import APPROVED, BLOCKED, PROJECT


def test_every_area_of_ids_has_its_folder(machine):
    ids = machine.clgate("cases", "--tier", "nightly").stdout.split()
    areas = {case_id.split("/")[0] for case_id in ids if "/" in case_id}
    assert areas | {"user"} == {folder.name for folder in (PROJECT / "suites").iterdir() if folder.is_dir()}


def test_no_area_includes_another():
    includes = {
        (file.parent.name, area)
        for file in (PROJECT / "suites").glob("*/*")
        for area in re.findall(r'#include "suites/(\w+)/', file.read_text())
    }
    assert ("api", "api") in includes
    assert [(user, area) for user, area in includes if user != area] == []


def test_no_two_areas_share_a_namespace():
    """Areas are compiled together, so a private name of one could otherwise hide a name that another means."""
    used = {
        (namespace, file.parent.name)
        for file in (PROJECT / "suites").glob("*/*")
        for namespace in re.findall(r"^namespace (clgate\S*) \{", file.read_text(), re.MULTILINE)
    }
    namespaces = [namespace for namespace, _ in used]
    assert "clgate::api_cases" in namespaces
    assert [(name, area) for name, area in used if name == "clgate" or namespaces.count(name) > 1] == []


def test_a_failure_names_the_line_of_its_check(machine):
    result = machine.run(only="app/sha256/source", fault="rotate_by_7_drops_a_bit")
    assert result.status == BLOCKED, result
    [location] = result.cases["app/sha256/source"]["locations"]
    file, line = location.split(":")
    assert "HasValues" in (PROJECT / file).read_text().splitlines()[int(line) - 1]
    assert f"at {location}" in (result.out / "junit.xml").read_text()


def test_a_failed_call_names_its_case(machine):
    case = machine.run(only="kernel/histogram/source", fault="unlisted_code=histogram").cases["kernel/histogram/source"]
    file, line = case["locations"][-1].split(":")
    assert re.match(r"TEST_P\(\w+, Histogram\)", (PROJECT / file).read_text().splitlines()[int(line) - 1])


def test_the_suites_launches_are_written_as_cases_that_run(machine):
    folder = machine.folder / "written"
    machine.variables["CLGATE_WRITE_CASES"] = str(folder)
    assert machine.run(only="@(kernel/histogram|kernel/reduce/fp32|image/blur)/source").status == APPROVED
    del machine.variables["CLGATE_WRITE_CASES"]
    [bytes_file] = folder.glob("histogram_*.1.npy")
    assert (np.load(bytes_file).dtype, np.load(bytes_file).shape) == (np.uint8, (5003,))

    result = machine.run("--cases", folder, "--record", only="user/*/source")
    assert result.status == APPROVED, result
    assert len([case_id for case_id in result.ids("pass") if case_id.startswith("user/")]) == 3
    outputs = [np.fromfile(file, np.uint32) for file in (result.out / "recorded-outputs").iterdir()]
    assert list(np.bincount(np.load(bytes_file) // 8)) in [list(output) for output in outputs]
