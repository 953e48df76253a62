"""What clgate says about a team's case files, on a machine without any driver."""

import shutil

import numpy as np
import pytest
from conftest import NO_VERDICT, PROJECT

HEAD = 'source = "k.cl"\nkernel = "k"\nglobal = [4]\n'
OUT = '[[arg]]\nbuffer = "float"\nexpect = [1, 2, 3, 4]\n'
IMAGE = '[[arg]]\nimage = "2d"\nformat = "CL_R/CL_FLOAT"\nexpect = "baseline"\n'
MODULE = 'spirv = "window_level.spv"\nglobal = [4]\n'
PART = '[[arg]]\nbuffer = "float"\ncount = 2\npart_of = "a"\n'

# The text of a case, the line of its problem, and a part of the cause.
MISTAKES = [
    (HEAD + "globl = [4]\n" + OUT, 4, 'unknown key "globl"; the nearest valid one is "global"'),
    (HEAD + OUT + "options = '-DA'\n", 7, "goes before the first [[arg]]"),
    (HEAD + OUT + "ulps = 1\n", 7, 'the nearest valid one is "ulp"'),
    (HEAD + OUT + "filter = 'linear'\n", 7, '"filter" does not go with "buffer"'),
    (HEAD + OUT.replace("float", "flaot4"), 5, 'the nearest valid one is "float4"'),
    (HEAD + OUT.replace("float", "FLOAT"), 5, 'the nearest valid one is "float"'),
    (HEAD + OUT.replace("float", "float64"), 5, 'float64 is "double" here'),
    (HEAD + '[[arg]]\nbuffer = "uint8"\nexpect_file = "octets.npy"\n', 6, 'uint8 is "uchar" here'),
    (HEAD + 'requires = ["fp46"]\n' + OUT, 4, 'unknown feature "fp46"'),
    (HEAD.replace("k.cl", "gone.cl") + OUT, 1, "gone.cl: No such file"),
    (HEAD.replace("k.cl", "headless.cl") + OUT, 1, 'headless.cl:2: the header "gone.h" is missing'),
    (HEAD + 'options = "-I gone"\n' + OUT, 4, "which is no folder"),
    (HEAD + OUT + 'file = "gone.npy"\n', 7, "gone.npy: No such file"),
    (HEAD + OUT + "values = [1, 2, 3]\n", 6, '"expect" has 4 elements of float, and "values" has 3'),
    (HEAD + OUT + "values = [1, 2, 3, 4]\nseed = 1\n", 8, 'only one of "values" and "seed"'),
    (HEAD + OUT + "values = [[1, 2, 3], [4]]\n", 7, "lists of one length"),
    (HEAD + OUT.replace("float", "float3"), 6, "whole elements of float3"),
    (HEAD + OUT + "values = [1, 2,\n3, 1e39]\n", 8, "out of range for float"),
    (HEAD + OUT.replace("float", "uchar") + "values = [1, 2, 3, 256]\n", 7, "256 is out of range for uchar"),
    (HEAD + OUT.replace("float", "int") + "values = [1, 2, 3, 0.5]\n", 7, "0.5 is out of range for int"),
    (HEAD + OUT.replace("float", "char") + "start = 126\n", 7, "out of range for char"),
    (HEAD + OUT.replace("float", "int") + "ulp = 1\n", 7, 'give "absolute"'),
    (HEAD + OUT + "values = [18446744073709551615]\n", 7, "in quotes"),
    (HEAD + OUT + 'file = "double.npy"\n', 7, "it holds float64, and float needs float32"),
    (HEAD + OUT + 'file = "pickled.npy"\n', 7, "pickled"),
    (HEAD + OUT + 'file = "cut.npy"\n', 7, "promises 24 bytes of data, and it has 23"),
    (HEAD + OUT + 'file = "huge.bin"\n', 7, "limit of 4096 MB"),
    (HEAD + OUT + "count = 9223372036854775807\n", 7, "limit of 4096 MB"),
    (HEAD + IMAGE + 'size = [2, 3]\nfile = "wide.npy"\n', 9, "shape (2, 3), and this image needs (3, 2)"),
    (HEAD + "local = [3]\n" + OUT, 4, "the local size [3] does not divide the global size [4]"),
    (HEAD + "local = [2, 2]\n" + OUT, 4, '"local" has 2 dimensions'),
    (HEAD + OUT.replace("expect", "values"), 1, "checks no output"),
    (HEAD + "build_only = true\n" + OUT, 5, "launches nothing"),
    (HEAD + OUT + "[[launch]]\nargs = []\n", 7, "no launch is given it"),
    (HEAD + OUT + 'name = "out"\n[[launch]]\nargs = ["uot"]\n', 9, 'the nearest valid one is "out"'),
    (HEAD + OUT + '[[variant]]\nname = "a"\n[[variant]]\nname = "a"\n', 10, 'two variants are named "a"'),
    (HEAD + 'spirv = "cut.spv"\n' + OUT, 4, "invalid SPIR-V"),
    (MODULE + 'kernel = "window"\n' + OUT, 3, 'the nearest is "window_level"'),
    (MODULE + 'kernel = "window_level"\n' + OUT, 3, "takes 4 arguments, and is given 1"),
    (HEAD + OUT + "null = true\n", 6, '"expect" does not go with a null buffer'),
    (HEAD + OUT + 'name = "a"\n' + PART + "origin = 12\n", 11, 'end past the 16 of "a"'),
    (HEAD + OUT + 'name = "b"\n' + PART, 11, 'the nearest valid one is "b"'),
    (HEAD + OUT + '[[arg]]\nscalar = "int"\nvalues = [1, 2]\n', 9, "one for each of the 1 launches"),
    (HEAD + OUT + "count = 6\nchecked = [3, 4]\n", 8, "ends past the last of 6"),
    (HEAD + OUT + 'order = "any"\nrecord = 3\n', 8, "does not go evenly"),
    (HEAD + 'paths = ["il"]\n' + OUT, 4, "the paths of this program are source, link, binary"),
    (HEAD + 'expect_output = "ok"\n' + OUT, 4, '"expect_output" needs "command"'),
    ('command = "ls -l"\n', 1, "no shell reads"),
    ('command = ["ls"]\nexpect_output = "(a"\n', 2, "no regular expression"),
    ('command = ["ls"]\nkernel = "k"\n', 2, '"kernel" does not go with "command"'),
    (HEAD + "[[arg]\n", 4, "expected ']'"),
]


@pytest.fixture
def cases(machine):
    (machine.vendors / "faulty.icd").unlink()
    folder = machine.folder / "cases"
    folder.mkdir()
    (folder / "k.cl").write_text("kernel void k(global float* out) {}\n")
    return folder


def test_every_problem_is_listed_with_its_line(machine, cases):
    (cases / "headless.cl").write_text('\n#include "gone.h"\n')
    np.save(cases / "double.npy", np.zeros(4))
    np.save(cases / "octets.npy", np.zeros(8, "u1"))
    np.save(cases / "pickled.npy", np.array([{}, [], 3, 4], dtype=object))
    np.save(cases / "wide.npy", np.zeros((2, 3), "f4"))
    (cases / "cut.npy").write_bytes((cases / "wide.npy").read_bytes()[:-1])
    with open(cases / "huge.bin", "wb") as sparse:
        sparse.truncate(5 << 30)
    shutil.copy(PROJECT / "examples/incidents/window_level.spv", cases)
    (cases / "cut.spv").write_bytes((cases / "window_level.spv").read_bytes()[:-8])
    for number, (text, _, _) in enumerate(MISTAKES):
        (cases / f"m{number}.toml").write_text(text)

    result = machine.clgate("check-cases", "cases")
    assert result.status == NO_VERDICT, result
    lines = result.stderr.splitlines()
    for number, (_, line, cause) in enumerate(MISTAKES):
        own = [text for text in lines if text.startswith(f"cases/m{number}.toml:")]
        assert len(own) == 1 and own[0].startswith(f"cases/m{number}.toml:{line}: ") and cause in own[0], (cause, own)

    refused = machine.run("--cases", "cases")
    assert (refused.status, refused.stderr) == (NO_VERDICT, result.stderr)
    assert not refused.out.exists()


def test_one_file_may_have_many_problems(machine, cases):
    text = 'sourc = "k.cl"\nglobal = [0]\n' + OUT + "valeus = 1\nulp = -1\n" + '[[arg]]\nscalar = "int"\n'
    (cases / "many.toml").write_text(text)
    lines = machine.clgate("check-cases", "cases").stderr.splitlines()[:-1]
    assert sorted(int(line.split(":")[1]) for line in lines) == [1, 1, 1, 2, 6, 7, 9], lines


@pytest.mark.parametrize("folder, cause", [("cases", "holds no case"), ("gone", "No such file")])
def test_a_folder_without_cases_is_refused(machine, cases, folder, cause):
    result = machine.clgate("check-cases", folder)
    assert result.status == NO_VERDICT and cause in result.stderr, result


def test_ids_follow_folders_and_variants(machine, cases):
    (cases / "größe 2").mkdir()
    (cases / "loop").symlink_to(".")
    (cases / "._resource.toml").write_bytes(b"\0")
    long_line = OUT.replace("1, 2, 3, 4", "0.125, " * 5000)
    text = HEAD.replace("k.cl", "../k.cl") + long_line + '[[variant]]\nname = "a"\n[[variant]]\nname = "b"\n'
    (cases / "größe 2/v1.5.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    listed = machine.clgate("cases", "--cases", "cases/", "--tier", "smoke", "--filter", "user/*")
    paths = ("source", "link", "binary")
    assert listed.stdout.splitlines() == [f"user/größe 2/v1.5/{name}/{path}" for name in "ab" for path in paths]
    assert machine.clgate("check-cases", "cases").last_line == "OK: 6 cases, no problem"


def test_the_manual_starts_with_the_first_example():
    example = (PROJECT / "examples/scale.toml").read_text()
    assert (PROJECT / "docs/your-kernels.md").read_text().split("```toml\n")[1].startswith(example + "```")
    assert len(example.splitlines()) == 10
