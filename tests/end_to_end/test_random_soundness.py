"""Two checkers that share no code with the interpreter find no undefined behaviour in random kernels.

CLGATE_SOUNDNESS_SEEDS sets how many seeds each is given.
"""

import os
import re
import struct
import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import BUILD, need

SEEDS = int(os.environ.get("CLGATE_SOUNDNESS_SEEDS", "150"))
OCLGRIND = next(Path("/usr/lib").glob("oclgrind/liboclgrind-rt-icd.so"), None)
NOT_PLAIN_C = {"vectors", "half", "convert_", "built-ins", "bounded math", "wide shifts", "images", "atomics"}
NOT_PLAIN_C |= {"work-group functions", "sub-group functions"}
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow,bounds-strict", "-fsigned-char", "-ffp-contract=off"]
SIZES = {"bytes": 1, "char": 1, "short": 2, "int": 4, "long": 8, "float": 4, "double": 8}


def write_cases(folder, count, fault=""):
    """Gives each kernel's features, by its name."""
    lines = subprocess.check_output([BUILD / "bin/random_tool", "write", "0", str(count), folder, fault], text=True)
    return {line.split("\t")[0]: set(line.split("\t")[1:]) for line in lines.splitlines()}


def bytes_of(value, kind):
    if kind == "bytes":
        return bytes.fromhex(value) if isinstance(value, str) else bytes([value])
    if kind in ("float", "double"):
        return struct.pack(kind[0], value)
    return (int(value) % 2**64).to_bytes(8, "little")[: SIZES[kind.removeprefix("u")]]


def as_c(folder, name):
    """The kernel, and a function `check_<name>` that launches it and compares its outputs."""
    case = tomllib.loads((folder / f"{name}.toml").read_text())
    source = re.sub(r"(?m)^  local ([^*\n]*;)$", r"  static \1", (folder / case["source"]).read_text())
    [launch] = case["launch"]
    places = {argument["name"]: place for place, argument in enumerate(case.get("arg", []))}
    parameters = re.search(rf"{name}\((.*)\) {{", source)[1].split(", ")
    values = [
        f"argument[{places[given]}]" if "*" in declared else f"*({declared.split()[0]}*)argument[{places[given]}]"
        for given, declared in zip(launch["args"], parameters, strict=False)
    ]
    axes = [(launch.get(key, []) + [rest] * 3)[:3] for key, rest in (("global", 1), ("local", 1), ("offset", 0))]
    before, after = [f"range = (struct Range){str(axes).replace('[', '{').replace(']', '}')};"], []
    for place, argument in enumerate(case.get("arg", [])):
        kind = next(argument[key] for key in ("buffer", "scalar", "local") if key in argument)
        size = argument.get("count", 1) * SIZES[kind.removeprefix("u")]
        if "scalar" in argument and kind == "bytes":
            size = f"sizeof({parameters[launch['args'].index(argument['name'])].split()[0]})"
        if "value" in argument:
            argument["file"] = f"{name}.{place}.bin"
            (folder / argument["file"]).write_bytes(bytes_of(argument["value"], kind))
        file = f'"{argument["file"]}"' if "file" in argument else "NULL"
        before.append(f"argument[{place}] = load({file}, {size});")
        if "expect_file" in argument:
            after.append(f'expect(argument[{place}], "{argument["expect_file"]}", {size});')
    return f"""{source}static void call_{name}(void) {{ {name}({", ".join(values)}); }}
        static void check_{name}(void) {{ {" ".join(before)} launch(call_{name}); {" ".join(after)} }}\n"""


def on_host(folder, count, fault=""):
    """Gives how many kernels are plain C, and what the sanitizers and the comparison print about them."""
    names = [name for name, features in write_cases(folder, count, fault).items() if not features & NOT_PLAIN_C]

    def check(first):
        part = names[first : first + 50]
        program = folder / f"host{first}"
        calls = " ".join(f"check_{name}();" for name in part)
        text = "".join(as_c(folder, name) for name in part) + f"int main(void) {{ {calls} }}\n"
        program.with_suffix(".c").write_text(text)
        header = Path(__file__).with_name("opencl_as_c.h")
        subprocess.run(["gcc", "-w", *SANITIZERS, "-include", header, f"{program}.c", "-o", program], check=True)
        options = {"ASAN_OPTIONS": "detect_leaks=0"}
        done = subprocess.run([program], cwd=folder, env=options, capture_output=True, text=True, timeout=120)
        return done.stdout + done.stderr + ("" if done.returncode == 0 else f"exit status {done.returncode}")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return len(names), "".join(pool.map(check, range(0, len(names), 50)))


def on_oclgrind(machine, count, fault=""):
    """Gives how many kernels ran to their end, and Oclgrind's reports.

    Its tracking of uninitialized values takes pixels and the lanes of swizzles for such values, and may crash on them.
    So the kernels with vectors are checked only for races, bounds and divergence, and are not counted.
    """
    need(OCLGRIND, "Oclgrind")
    (machine.vendors / "faulty.icd").write_text(f"{OCLGRIND}\n")
    # An optimizer can hide a fault, and makes instructions that Oclgrind lacks.
    machine.variables |= {"OCLGRIND_DATA_RACES": "1", "OCLGRIND_BUILD_OPTIONS": "-cl-opt-disable", "LD_PRELOAD": ""}
    cases = machine.folder / "cases"
    features = write_cases(cases, count, fault)
    for file in list(cases.iterdir()):
        name = file.name.split(".")[0]
        # A folder holds at most 20,000 cases.
        folder = cases / f"{'vectors' if 'vectors' in features[name] else 'scalars'}{int(name.split('_')[1]) // 20000}"
        folder.mkdir(exist_ok=True)
        file.rename(folder / file.name)
    policy = machine.write("policy.toml", '[[waiver]]\ncases = ["*"]\nreason = "Only its reports count here"\n')
    checked, reports = 0, []
    for folder in cases.iterdir():
        is_counted = folder.name.startswith("scalars")
        machine.variables["OCLGRIND_UNINITIALIZED"] = str(int(is_counted))
        result = machine.run("--cases", folder, "--policy", policy, "--jobs", os.cpu_count(), only="user/*/source")
        assert not result.ids("crash", "timeout", "not_run"), result
        # The log starts a line wherever a worker's output was cut.
        printed = re.sub(r"\n?\S* ?worker \d+ printed: ", "", (result.out / ".private.log").read_text())
        reports += re.findall(r"(?s).{,100}Kernel: \w*", printed)
        ended = [name for name, case in result.cases.items() if case["outcome"] == "pass" or "sizes" in case]
        checked += is_counted * sum(name.startswith("user/") for name in ended)
    return checked, reports


def test_sanitizers_find_nothing_and_the_host_agrees(tmp_path):
    checked, printed = on_host(tmp_path, SEEDS)
    print(f"{checked} kernels are plain C")
    assert checked > SEEDS / 10
    assert printed == ""


@pytest.mark.parametrize(("fault", "report"), [("overflow", "signed integer overflow"), ("index_too_large", "bounds")])
def test_sanitizers_catch_a_faulty_generator(tmp_path, fault, report):
    source = on_host(tmp_path, 40, fault)[1]
    assert report in source


def test_oclgrind_finds_nothing(machine):
    checked, reports = on_oclgrind(machine, SEEDS)
    print(f"{checked} kernels ran to their end")
    assert checked > SEEDS * 0.4
    assert reports == []


@pytest.mark.parametrize(("fault", "report"), [("no_barriers", "data race"), ("no_initializers", "Uninitialized")])
def test_oclgrind_catches_a_faulty_generator(machine, fault, report):
    assert report in str(on_oclgrind(machine, 12, fault)[1])
