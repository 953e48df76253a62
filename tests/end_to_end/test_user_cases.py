"""A team's own kernels on a driver: data of every kind, recordings, and whose fault a refusal is."""

import json
import shutil

import numpy as np
import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, PROJECT, write_case

EXAMPLES = PROJECT / "examples"
ADD_ONE = "kernel void add_one(global float* data, float more) { data[get_global_id(0)] += more; }\n"
RECORDED = """source = "add_one.cl"
kernel = "add_one"
global = [8]
[[arg]]
name = "data"
buffer = "float"
count = 8
seed = 1
expect = "baseline"
[[arg]]
name = "more"
scalar = "float"
value = 1
"""


def users(result):
    return {key[5:]: case for key, case in result.cases.items() if key.startswith("user/")}


@pytest.fixture
def cases(machine):
    folder = machine.folder / "my cäses"
    folder.mkdir()
    (folder / "add_one.cl").write_text(ADD_ONE)
    return folder


def test_the_examples_catch_the_incidents(machine):
    machine.need_il()
    faults = "fp64_invalid_binary,il_kernel_renamed"
    result = machine.run("--cases", EXAMPLES, "--tier", "smoke", only="user/incidents/*[4r]/[is]*", fault=faults)
    assert result.status == BLOCKED and result.run["cases_folder"] == str(EXAMPLES), result
    found = users(result)
    assert "window_level.1" in found["incidents/window_level/r/il"]["message"]
    assert "CL_INVALID_BINARY" in found["incidents/index3d/fp64/source"]["message"]
    assert found["incidents/window_level/r/source"]["outcome"] == "pass"


def split_mix(seed, count):
    for _ in range(count):
        mixed = seed = (seed + 0x9E3779B97F4A7C15) % 2**64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        yield mixed ^ mixed >> 31


def forms_of_data(folder):
    """Each argument's keys, and an array with the bytes that a kernel must see."""

    def saved(array, version=None):
        name = f"in{len(list(folder.iterdir()))}.npy"
        with open(folder / name, "wb") as file:
            np.lib.format.write_array(file, array, version)
        return name

    names = "char uchar short ushort int uint long ulong".split()
    for name, code in zip(names, "i1 u1 i2 u2 i4 u4 i8 u8".split(), strict=True):
        ends = [np.iinfo(code).min, np.iinfo(code).max - 1]
        yield {"buffer": name + "2", "values": [ends[0], str(ends[1])]}, np.array(ends, code)
    for name, code in {"half": "f2", "float": "f4", "double": "f8"}.items():
        yield {"buffer": name, "values": [1, 0.1, -np.inf]}, np.array([1, 0.1, -np.inf], code)
    cube = np.arange(24, dtype="f4").reshape(2, 4, 3)
    for version in (1, 0), (2, 0), (3, 0):
        yield {"buffer": "float", "file": saved(np.asfortranarray(cube.astype(">f4")), version)}, cube
    padded = np.pad(cube, [(0, 0), (0, 0), (0, 1)])
    yield {"buffer": "float3", "file": saved(cube)}, padded
    yield {"buffer": "float3", "file": saved(padded)}, padded
    yield {"buffer": "float2", "file": saved(np.array([1 + 2j], ">c8"))}, np.array([1, 2], "f4")
    struct = np.array([(1, [2, 3])] * 2, [("a", "<i4"), ("ü", "<i2", (2,))])
    yield {"buffer": "bytes", "file": saved(struct.astype(struct.dtype.newbyteorder()))}, struct
    cube.tofile(folder / "raw.bin")
    yield {"buffer": "float8", "file": "raw.bin"}, cube
    yield {"buffer": "int2", "count": 2, "fill": [7, -7]}, np.array([7, -7] * 2, "i4")
    yield {"buffer": "uint", "count": 3, "start": 9, "step": -2}, np.array([9, 7, 5], "u4")
    drawn = list(split_mix(5, 4))
    yield {"buffer": "int", "count": 4, "seed": 5, "min": -3, "max": 9}, np.array([x % 13 - 3 for x in drawn], "i4")
    yield {"buffer": "float", "count": 4, "seed": 5}, np.array([(x >> 11) / 2**53 for x in drawn], "f4")


def test_every_kind_of_argument_reaches_the_kernel(machine, cases):
    (cases / "inc dir").mkdir()
    windows = {"encoding": "utf-8-sig", "newline": "\r\n"}
    (cases / "inc dir/pair.h").write_text("#pragma once\ntypedef struct { int a; float b; } Pair;\n", **windows)
    source = """#include "inc dir/pair.h"
    #include <pair.h>
    kernel void copy(global uchar* to, global const void* from) {
      to[get_global_id(0)] = ((global const uchar*)from)[get_global_id(0)];
    }
    kernel void values(global float3* out, Pair pair, short3 v, ulong big, constant float* table) {
      *out = (float3)(pair.a + pair.b, v.x + v.y * v.z, big == ULONG_MAX - 1 ? table[1] : 0);
    }
    kernel void sample(write_only image2d_array_t out, read_only image3d_t in, sampler_t how) {
      int layer = get_global_id(0);
      write_imagef(out, (int4)(0, 0, layer, 0), read_imagef(in, how, (float4)(1.75f, 0.5f, 0.25f + layer / 2.0f, 0)));
    }
    """
    (cases / "all.cl").write_text(source, **windows)
    rgba = {"format": "CL_RGBA/CL_UNORM_INT8"}
    arguments = [
        {"name": "sums", "buffer": "float3", "expect": [3.5, 7, np.nan]},
        {"name": "pair", "scalar": "bytes", "value": "03000000 0000003f"},
        {"name": "v", "scalar": "short3", "value": [1, 2, 3]},
        {"name": "big", "scalar": "ulong", "value": "0xfffffffffffffffe"},
        {"name": "table", "buffer": "float", "values": [0, np.nan]},
        {"name": "picked", "image": "2d_array", **rgba, "expect": [[[[4, 5, 6, 7]]], [[[12, 13, 14, 15]]]]},
        {"name": "volume", "image": "3d", **rgba, "size": [2, 1, 2], "start": 0},
        {"name": "how", "sampler": "repeat", "normalized": True},
    ]
    launches = [
        {"kernel": "values", "global": [1], "args": ["sums", "pair", "v", "big", "table"]},
        {"kernel": "sample", "global": [2], "args": ["picked", "volume", "how"]},
    ]
    for number, (keys, array) in enumerate(list(forms_of_data(cases))):
        names = [f"out{number}", f"in{number}"]
        arguments += [
            {"name": names[0], "buffer": "bytes", "expect": array.tobytes().hex()},
            {"name": names[1], **keys},
        ]
        launches.append({"kernel": "copy", "global": [array.nbytes], "args": names})
    write_case(cases / "all.toml", source="all.cl", options='-I "inc dir"', arg=arguments, launch=launches)

    result = machine.run("--cases", cases, only="user/*")
    assert result.user_outcomes == {"all/source": "pass", "all/link": "pass", "all/binary": "pass"}, result


def test_mistakes_are_the_cases_and_wrong_values_block(machine, cases):
    data = {"buffer": "float", "values": [1, 2], "expect": [2, 3]}
    one = {"scalar": "float", "value": 1}
    common = {"source": "add_one.cl", "kernel": "add_one", "global_": [2], "arg": [data, one]}
    mistakes = {
        "name": ({"kernel": "addone"}, 'the nearest is "add_one"'),
        "count": ({"arg": [data]}, "takes 2 arguments, and is given 1"),
        "kind": ({"arg": [{"scalar": "long", "value": 1}, data]}, "argument 0 of add_one is a buffer"),
        "type": ({"arg": [data, {"scalar": "int", "value": 1}]}, "is a scalar of type float"),
    }
    for name, (keys, _) in mistakes.items():
        write_case(cases / f"{name}.toml", **common | keys)
    write_case(cases / "builds.toml", source="add_one.cl", build_only=True)
    write_case(cases / "needs.toml", **common, requires=["cl_khr_d3d11_sharing"])
    write_case(cases / "wrong.toml", **common | {"global_": [1]})
    result = machine.run("--cases", cases, only="user/*/source")
    assert result.status == BLOCKED and "1 of 2 values wrong; [1] is 2, expected 3" in result.stdout, result
    expected = {"wrong": "fail", "builds": "pass", "needs": "unsupported"} | dict.fromkeys(mistakes, "not_run")
    assert result.user_outcomes == {f"{name}/source": outcome for name, outcome in expected.items()}
    for name, (_, cause) in mistakes.items():
        assert cause in users(result)[f"{name}/source"]["message"]


def test_a_refusal_blocks_where_the_unchanged_case_passed(machine, cases):
    (cases / "a.toml").write_text(RECORDED.replace("seed = 1", "fill = 0").replace('"baseline"', str([1] * 8)))
    run = {"only": "user/a/source"}
    before = machine.run("--cases", cases, **run)
    run["fault"] = "source_kernel_renamed=add_one"
    alone = machine.run("--cases", cases, **run)
    assert (before.status, alone.status) == (APPROVED, NO_VERDICT), alone
    gated = machine.run("--cases", cases, "--baseline", before.out, **run)
    for result in gated, machine.clgate("compare", before.out, alone.out):
        assert result.status == BLOCKED and "the unchanged case passed in the baseline" in result.stdout, result


def test_recorded_outputs_gate_a_rollout(machine, cases):
    for name in "same", "tolerant", "changed", "gone":
        (cases / f"{name}.toml").write_text(RECORDED)

    def run(*arguments, only="user/*/source", **options):
        return machine.run("--cases", cases, *arguments, only=only, **options)

    def assert_no_verdict(result, cause):
        assert result.status == NO_VERDICT and cause in result.last_line, result

    first = run("--record")
    assert machine.clgate("accept", first.out, "--out", "approved").status == APPROVED, first
    shutil.rmtree(first.out)
    second = run("--baseline", "approved")
    assert second.status == APPROVED, second
    assert machine.clgate("accept", second.out, "--out", "approved").status == APPROVED

    shutil.copy(machine.folder / "approved/run.json", machine.folder / "lone.json")
    for recording in [], ["--record"]:
        assert_no_verdict(run("--baseline", "lone.json", *recording, only="user/same/source"), "output is missing")
    assert_no_verdict(machine.clgate("accept", "lone.json", "--out", "other"), "recorded is missing")

    fewer = second.run
    fewer["devices"][0]["cases"].remove(second.cases["user/gone/source"])
    assert_no_verdict(
        machine.clgate("compare", "approved", machine.write("fewer.json", json.dumps(fewer))), "not given"
    )

    (cases / "tolerant.toml").write_text(RECORDED.replace("seed", "ulp = 1\nseed"))
    (cases / "changed.toml").write_text(RECORDED.replace("seed = 1", "seed = 2"))
    (cases / "gone.toml").rename(cases / "new.toml")
    # The lowest bit of one value.
    fault = "wrong_value=add_one"
    gated = run("--baseline", "approved/run.json", fault=fault)
    compared = machine.clgate("compare", "approved", run("--record", fault=fault).out, "--out", "compared")
    compared.out = machine.folder / "compared"
    for result in gated, compared:
        assert result.status == BLOCKED, result
        found = {key.removesuffix("/source"): (case["outcome"], case["message"]) for key, case in users(result).items()}
        for name, outcome, cause in [
            ("same", "fail", "1 of 8 values wrong; [6]"),
            ("tolerant", "pass", ""),
            ("changed", "not_run", "changed since the baseline recorded"),
            ("new", "not_run", "no output is recorded"),
            ("gone", "not_run", "was not given"),
        ]:
            assert found[name][0] == outcome and cause in found[name][1], found


def test_compare_names_a_recorded_output_that_is_damaged_or_missing(machine, cases):
    (cases / "a.toml").write_text(RECORDED)
    before, after = (
        machine.run("--cases", cases, "--record", only="user/a/source", fault=fault).out
        for fault in ("", "wrong_value=add_one")
    )
    (recorded,) = (before / "recorded-outputs").iterdir()
    recorded.write_bytes(b"damage")
    damaged = machine.clgate("compare", before, after)
    recorded.unlink()
    missing = machine.clgate("compare", before, after)
    for result, cause in (damaged, "is damaged"), (missing, "No such file"):
        assert result.status == NO_VERDICT and recorded.name in result.last_line and cause in result.last_line, result


def test_an_output_that_does_not_repeat_is_not_recorded(machine, cases):
    (cases / "flaky.toml").write_text(RECORDED)
    (cases / "half.cl").write_text("kernel void first(global float* data, float more) { data[0] = more; }\n")
    unwritten = RECORDED.replace("add_one.cl", "half.cl").replace("add_one", "first").replace("seed = 1\n", "")
    (cases / "unwritten.toml").write_text(unwritten.replace("global = [8]", "global = [1]"))
    machine.schedule("..x")
    result = machine.run("--cases", cases, "--record", only="user/*/source", fault="wrong_value=add_one")
    assert result.status == NO_VERDICT, result
    assert "not repeatable" in users(result)["flaky/source"]["message"]
    assert "7 of 8 values wrong (never written)" in users(result)["unwritten/source"]["message"]
    assert not (result.out / "recorded-outputs").exists()


def test_one_new_recording_is_adopted_and_the_others_are_kept(machine, cases):
    for name in "first", "second":
        (cases / f"{name}.toml").write_text(RECORDED)
    baseline = machine.accepted("--cases", cases, "--record", only="user/*/source")
    run = {"only": "user/*/source", "fault": "wrong_value=add_one"}
    differing = machine.run("--cases", cases, "--baseline", baseline, **run)
    adopt = "--out", baseline, "--filter", "user/first/*"
    assert "with --record" in machine.clgate("accept", differing.out, *adopt).last_line
    assert machine.clgate("accept", machine.run("--cases", cases, "--record", **run).out, *adopt).status == 0
    after = machine.run("--cases", cases, "--baseline", baseline, **run)
    assert after.user_outcomes == {"first/source": "pass", "second/source": "fail"}, after


def test_a_recording_is_not_dropped_for_a_case_that_gave_no_output(machine, cases):
    (cases / "a.toml").write_text(RECORDED)
    baseline = machine.accepted("--cases", cases, "--record", only="user/a/source")
    (cases / "a.toml").write_text('requires = ["cl_nv_device_attribute_query"]\n' + RECORDED)
    run = machine.run("--cases", cases, "--record", only="user/a/source")
    for how in [], ["--filter", "user/a/*"]:
        result = machine.clgate("accept", run.out, "--out", baseline, *how)
        assert result.status == NO_VERDICT and "recorded output" in result.last_line, result
    assert list((baseline / "recorded-outputs").iterdir())


def test_a_recording_notices_a_header_that_a_macro_names(machine, cases):
    (cases / "step.h").write_text("#define STEP 1\n")
    include = f'#define HEADER "{cases}/step.h"\n#ifndef STEP\n#include HEADER\n#endif\n'
    (cases / "add_one.cl").write_text(include + ADD_ONE.replace("more;", "STEP;"))
    (cases / "a.toml").write_text(RECORDED)
    baseline = machine.accepted("--cases", cases, "--record", only="user/a/source")
    assert machine.run("--cases", cases, "--baseline", baseline, only="user/a/source").status == APPROVED
    (cases / "step.h").write_text("#define STEP 2\n")
    result = machine.run("--cases", cases, "--baseline", baseline, only="user/a/source")
    assert result.status == NO_VERDICT and "changed since the baseline recorded" in result.stdout, result


def test_a_misspelt_requirement_is_the_cases_mistake(machine, cases):
    write_case(cases / "a.toml", source="add_one.cl", build_only=True, requires=["cl_khr_subgroup"])
    result = machine.run("--cases", cases, only="user/*")
    assert result.status == NO_VERDICT and "cl_khr_subgroups" in result.stdout + result.stderr, result


def test_source_and_options_reach_only_the_owner(machine, cases):
    (cases / "a.cl").write_text("kernel void k(global float* d) { d[0] = GAIN * secret_filter(d[0]); }\n")
    write_case(cases / "a.toml", source="a.cl", build_only=True, options="-DGAIN=42.4242f")
    result = machine.run("--cases", cases, only="user/*", umask=0o022)
    assert result.status == BLOCKED and ".private.log" in result.stdout, result
    assert machine.clgate("accept", result.out, "--out", "baseline", umask=0o022).status == 0
    files = [file for folder in (result.out, machine.folder / "baseline") for file in folder.rglob("*")]
    for secret in "secret_filter", "42.4242":
        assert secret not in result.stdout + result.stderr
        holders = [file for file in files if file.is_file() and secret in file.read_text()]
        assert [(file.name, file.stat().st_mode & 0o777) for file in holders] == [(".private.log", 0o600)]


def test_a_comparison_with_one_baseline_leaves_no_trace_for_the_next(machine):
    only = "@(user/incidents/*|health/*)"
    with_cases = machine.run("--cases", PROJECT / "examples", "--record", "--tier", "smoke", only=only)
    plain, after = (machine.run("--tier", "smoke", only=only) for _ in range(2))
    assert machine.clgate("compare", with_cases.out, after.out, "--out", after.out).status == NO_VERDICT
    assert machine.clgate("compare", plain.out, after.out).status == APPROVED
