"""What real programs do, in cases that are written by hand."""

from conftest import APPROVED, BLOCKED, REAL_DRIVER, need, write_case

KERNELS = """
kernel void add(global int* to, global const int* from) { to[get_global_id(0)] += from ? from[get_global_id(0)] : 100; }
kernel void digits(global int* number, int digit) { *number = *number * 10 + digit; }
kernel void put_row(write_only image1d_buffer_t row) { write_imagei(row, (int)get_global_id(0), (int4)(1, 2, 3, 4)); }
kernel void copy(global float* to, global const float* from) { to[get_global_id(0)] = from[get_global_id(0)]; }
"""


def run_cases(machine, *arguments, path="source", fault="", **cases):
    for name, keys in cases.items():
        write_case(machine.folder / f"cases/{name}.toml", **{"source": "all.cl", "global": [2]} | keys)
    machine.write("cases/all.cl", KERNELS)
    return machine.run("--cases", "cases", *arguments, only=f"user/*/{path}", fault=fault)


def assert_pass_unless_never_run(machine, kernel, cases):
    assert set(run_cases(machine, **cases).user_outcomes.values()) == {"pass"}
    skipped = run_cases(machine, fault=f"kernel_never_runs={kernel}")
    assert skipped.user_outcomes == {f"{name}/source": "fail" for name in cases}


def ints(name, **keys):
    return {"name": name, "buffer": "int", **keys}


def test_arguments_may_be_null_shared_or_parts(machine):
    whole = ints("whole", count=1026, start=0, checked=[1023, 3], expect=[1023, 1025, 1027])
    parts = [ints("to", count=2, part_of="whole", origin=4096), ints("from", values=[1, 2], expect="unchanged")]
    add = {"kernel": "add", "args": ["to", "from"]}
    cases = {
        "null": {**add, "arg": [ints("to", values=[1, 2], expect=[101, 102]), ints("from", null=True)]},
        "twice": {**add, "args": ["to", "to"], "arg": [ints("to", values=[1, 2], expect=[2, 4])]},
        "sub_buffer": {**add, "arg": [whole, *parts]},
        "svm": {**add, "arg": [whole | {"svm": "coarse"}, *parts]},
    }
    assert_pass_unless_never_run(machine, "add", cases)


def test_an_image_may_lie_in_a_buffer(machine):
    need("libpocl" not in REAL_DRIVER, "a driver other than PoCL, which before 7.1 crashes on these launches")
    row = {"name": "row", "image": "1d_buffer", "format": "CL_RGBA/CL_SIGNED_INT32", "size": [2]}
    cases = {
        "row": {"kernel": "put_row", "arg": [row | {"expect": [1, 2, 3, 4] * 2}]},
        "row_of": {
            "kernel": "put_row",
            "args": ["row"],
            "arg": [row | {"part_of": "b"}, ints("b", fill=9, expect=[1, 2, 3, 4] * 2 + [9])],
        },
    }
    assert_pass_unless_never_run(machine, "put_row", cases)


def test_a_pipeline_has_several_programs_and_changing_scalars(machine):
    (machine.folder / "cases").mkdir()
    machine.write("cases/other.cl", "kernel void digits(global int* number, int digit) { *number -= digit * TIMES; }")
    arguments = [
        ints("number", values=[0], expect=[1357 - 2 * 90]),
        {"name": "odd", "scalar": "int", "start": 1, "step": 2},
        {"name": "listed", "scalar": "int", "values": [40, 50]},
    ]
    launches = [
        {"args": ["number", "odd"], "repeat": 4},
        {"source": "other.cl", "options": "-DTIMES=2", "args": ["number", "listed"], "repeat": 2},
    ]
    many = {"arg": [ints("number", values=[0], expect=[0]), {"name": "zero", "scalar": "int", "value": 0}]}
    common = {"kernel": "digits", "global": [1]}
    result = run_cases(
        machine,
        path="*",
        a={**common, "arg": arguments, "launch": launches},
        many=common | many | {"launch": [{}] * 1000},
    )
    assert result.status == APPROVED and list(result.user_outcomes.values()) == ["pass"] * 6, result


def test_an_output_is_judged_as_a_whole(machine):
    def copying(expect, **keys):
        given = {"buffer": "float", "values": [3, 0, 4, 0]}
        return {"kernel": "copy", "global": [4], "arg": [{"buffer": "float", "expect": expect, **keys}, given]}

    cases = {
        "norm": (copying([3, 0.04, 4, 0], norm=0.01), copying([3, 0.06, 4, 0], norm=0.01)),
        "order": (copying([4, 0, 3, 0], order="any", record=2), copying([0, 3, 4, 0], order="any", record=2)),
        "outliers": (copying([3, 0, 9, 0], outliers=0.25), copying([9, 0, 9, 0], outliers=0.25)),
        "part": (copying([0, 4], count=9, checked=[1, 2]), copying([0, 4], count=9, checked=[3, 2])),
    }
    named = {f"{name}_{end}": pair[i] for name, pair in cases.items() for i, end in enumerate(["pass", "fail"])}
    assert run_cases(machine, **named).user_outcomes == {f"{name}/source": name[-4:] for name in named}


def test_a_header_that_macros_name_follows_the_drivers_conditions(machine):
    (machine.folder / "cases/inc").mkdir(parents=True)
    for number in 1, 2:
        machine.write(f"cases/inc/v{number}.h", f"#define VALUE {number}\n")
    machine.write(
        "cases/pick.cl",
        "#define TEXT(x) #x\n#define HEADER(n) TEXT(v##n.h)\n#define PICK(n) HEADER(n)\n"
        "#if SIZE > 4\n#define NUMBER 2\n#else\n#define NUMBER 1\n#endif\n#include PICK(NUMBER)\n"
        "kernel void k(global int* out) { out[0] = VALUE; out[1] = __LINE__; }\n",
    )
    common = {"source": "pick.cl", "kernel": "k", "global": [1]}
    cases = {
        f"v{n}": {**common, "options": f"-I inc -DSIZE={4 * n}", "arg": [ints("o", expect=[n, 10])]} for n in (1, 2)
    }
    assert run_cases(machine, **cases).user_outcomes == {"v1/source": "pass", "v2/source": "pass"}


def test_a_kernel_that_becomes_much_slower_is_a_finding(machine):
    case = {"kernel": "add", "arg": [ints("to", values=[1, 2], expect=[101, 102]), ints("from", null=True)]}
    before = run_cases(machine, a=case)
    result = run_cases(machine, "--baseline", before.out, fault="launch_takes=300")
    assert result.status == BLOCKED and [(it["kind"], it["cause"]) for it in result.findings()] == [
        ("slower", "user/a")
    ]
