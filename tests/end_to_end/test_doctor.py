"""The doctor names each broken set-up, and passes a healthy one."""

import json
import os
import resource

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, REAL_DRIVER
from prepared_host import BROKEN, HEALTHY, NVIDIA_NODES, Host, obey_permissions

NVIDIA = "libnvidia-opencl.so.1"


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


def said(found, part):
    return "\n".join(found[part])


def test_a_healthy_driver_passes(host):
    host.driver("libstub.so", "tries libabsent.so.1")
    result = host.clgate("doctor")
    assert result.status == HEALTHY and result.last_line == "HEALTHY: a kernel builds and runs on 1 device"
    assert "(ocl-icd)" in result.stdout and f'OCL_ICD_VENDORS="{host.vendors}/"' in result.stdout


def test_the_real_driver_works_and_no_cache_is_written(host):
    host.register(REAL_DRIVER)
    answer = host.doctor()
    assert [device["works"] for device in answer["drivers"][0]["devices"]] == [True]
    assert {found["link"] for found in answer["findings"]} <= {"cxx_runtime"}
    assert not list(host.home.iterdir()) and not list(host.temporary.iterdir())


def test_no_loader(host):
    host.driver()
    (host.libraries / "libOpenCL.so.1").touch()
    host.broken("loader", "no OpenCL loader", "file too short")


def test_no_vendor_file(host):
    (host.vendors / "nvidia.icd.bak").write_text(NVIDIA)
    assert "nvidia.icd.bak is passed over" in said(host.broken("vendor_file", "no vendor file"), "observed")


def test_the_usual_vendor_folder_is_read_without_a_variable(host):
    del host.variables["OCL_ICD_VENDORS"]
    host.driver(registered=False)
    host.system("etc/OpenCL/vendors/stub.icd", text="libstub.so")
    assert host.warnings() == []


def test_each_bad_vendor_file_is_named(host):
    host.driver()
    (host.vendors / "dangling.icd").symlink_to("nowhere")
    expected = {"dangling": "cannot be read: No such file"}
    for name, text, words in [
        ("empty", "", "is empty"),
        ("crlf", "libstub.so\r\n", "has CRLF line ends"),
        ("space", "libstub.so \n", "has stray spaces"),
        ("blank", "\nlibstub.so\n", "starts with a blank line"),
        ("mark", "\ufefflibstub.so\n", "starts with a byte order mark"),
        ("missing", "libgone.so.1\n", "names libgone.so.1, which is missing"),
        ("other", "libm.so.6\n", "names: it is no OpenCL driver"),
    ]:
        (host.vendors / f"{name}.icd").write_bytes(text.encode())
        expected[name] = words
    titles = [found["title"] for found in host.doctor()["findings"] if found["severity"] == "broken"]
    assert len(titles) == len(expected)
    for name, words in expected.items():
        assert any(f"{name}.icd {words}" in title for title in titles), titles


def test_what_only_ocl_icd_forgives_or_ignores(host):
    host.driver()
    (host.vendors / "again.icd").write_text("libstub.so\n\n")
    host.variables["OCL_ICD_FILENAMES"] = "libgone.so"
    ignored, lines, twice = host.warnings()
    assert "OCL_ICD_FILENAMES is set, but this loader ignores it" in ignored
    assert "more than one line" in lines and "name the same library" in twice


def test_khronos_loader_obeys_other_variables(host):
    host.use_khronos_loader()
    host.driver(registered=False)
    host.variables.update(OCL_ICD_FILENAMES="libstub.so", OPENCL_VENDOR_PATH="/elsewhere")
    answer = host.doctor()
    assert answer["healthy"] and answer["loader"]["kind"] == "Khronos-style"
    assert answer["loader"]["obeys"]["OCL_ICD_FILENAMES"] == "libstub.so"
    assert answer["loader"]["ignores"]["OPENCL_VENDOR_PATH"] == "/elsewhere"


def test_what_khronos_loader_does_not_forgive(host):
    host.use_khronos_loader()
    host.driver()
    host.variables["OCL_ICD_VENDORS"] = str(host.vendors)
    host.broken("loader", "the loader does not list it", "does not end in a slash")

    host.variables.update(OCL_ICD_VENDORS=f"{host.vendors}/", OCL_ICD_FILENAMES=":libstub.so")
    host.broken("vendor_file", "empty entry", arguments=("--timeout", 1))

    del host.variables["OCL_ICD_FILENAMES"]
    (host.vendors / "empty.icd").touch()
    found = host.broken("vendor_file", "empty.icd is empty", arguments=("--timeout", 1))
    assert "hung in clGetPlatformIDs" in said(found, "observed")


def test_a_library_that_does_not_load(host):
    host.compile("libhelper.so.3", "int help;")
    host.compile("lib/libneedy.so", "extern int help; int *use = &help;", "-L.", "-l:libhelper.so.3")
    host.register("libneedy.so")
    host.broken("library", "libneedy.so does not load", "libhelper.so.3: cannot open shared object file")


def test_a_library_that_loads_in_c_and_not_in_cxx(host):
    """The driver finds a newer libstdc++ through its run path, unless the system's is loaded already."""
    (host.folder / "own").mkdir()
    script = host.write("versions", "CXXABI_99 { newer; };")
    host.compile("own/libstdc++.so.6", "int newer;", f"-Wl,-soname,libstdc++.so.6,--version-script,{script}")
    host.driver("libinner.so", registered=False)
    needs = ["-Wl,--no-as-needed", "-Llib", "-linner", "own/libstdc++.so.6", f"-Wl,-rpath,{host.folder}/own"]
    host.compile("lib/libmodern.so", "extern int newer; int *use = &newer;", *needs)
    host.register("libmodern.so")
    found = host.broken("cxx_runtime", "libmodern.so loads in C programs, but not beside")
    assert "version `CXXABI_99' not found" in said(found, "observed")
    host.register("libpocl.so.2")
    result = host.run("--device", "Portable*", only="health/*")
    assert result.status == BLOCKED and found["title"] in result.last_line, result


@pytest.mark.parametrize("moment, findings", [("listing", 1), ("build", 2)])
def test_drivers_that_crash_together(host, moment, findings):
    host.driver("libbystander.so")
    for name in ("libone.so", "libtwo.so"):
        host.driver(name, f"conflicts {moment}")
    found = host.doctor()["findings"]
    assert [it["link"] for it in found] == ["coexistence"] * findings
    titles = " ".join(it["title"] for it in found)
    assert "libone.so" in titles and "libtwo.so" in titles and "SIGABRT" in titles and "bystander" not in titles


@pytest.mark.parametrize(
    "does, link, words",
    [
        ("hangs listing", "platform", "hung in clIcdGetPlatformIDsKHR"),
        ("hangs build", "compiler", "hung in clBuildProgram"),
        ("no_device", "device", "lists no device"),
        ("busy", "queue", "CL_INVALID_DEVICE (-33)"),
        ("wrong_values", "launch", "wrong values"),
    ],
)
def test_the_first_broken_link_is_named(host, does, link, words):
    host.driver("libgood.so")
    host.driver("libbad.so", does)
    assert host.broken(link, words, arguments=("--timeout", 1))["driver"] == "libbad.so"


@pytest.mark.parametrize(
    "does, library, link, code",
    [
        ("compiler_needs", "libnvidia-nvvm.so.4", "compiler", "(-11) with an empty log"),
        ("context_needs", "libnvidia-ptxjitcompiler.so.1", "context", "221, which is no OpenCL code"),
    ],
)
def test_the_library_that_the_driver_could_not_load_is_named(host, does, library, link, code):
    host.driver(NVIDIA, f"{does} {library}", "tries liboptional.so.1")
    (host.libraries / library).touch()
    found = host.broken(link, code, f"could not load {library}")
    assert f"{host.libraries / library}: file too short" in said(found, "observed")
    assert "liboptional" not in json.dumps(found)


def test_a_container_is_told_what_to_pass_in(host):
    host.driver(NVIDIA, "compiler_needs libnvidia-nvvm.so.0")
    host.system(".dockerenv")
    found = host.broken("compiler", "could not load libnvidia-nvvm.so.0")
    assert "this is a container: the host's libnvidia-nvvm.so.0 must be passed in" in said(found, "next_steps")
    text = host.clgate("doctor").stdout
    assert all(line in text for part in ("observed", "likely", "next_steps") for line in found[part])


def test_a_visibility_variable_hides_the_gpu_beside_a_working_driver(host):
    host.driver()
    host.driver(NVIDIA, "hidden_by CUDA_VISIBLE_DEVICES")
    host.variables["CUDA_VISIBLE_DEVICES"] = ""
    assert host.broken("platform", 'CUDA_VISIBLE_DEVICES="" hides 1 device')["likely"] == []


def test_a_gpu_whose_driver_is_not_registered(host):
    host.driver()
    host.driver(NVIDIA, registered=False)
    host.gpu()
    host.variables["OCL_ICD_FILENAMES"] = NVIDIA
    found = host.broken("device", "no platform lists the NVIDIA GPU", f"no vendor file names {NVIDIA}")
    assert "0000:3b:00.0" in said(found, "observed") and "ignores OCL_ICD_FILENAMES" in said(found, "observed")


@pytest.mark.parametrize(
    "gpu, library, words",
    [
        ({"nodes": NVIDIA_NODES[:2]}, NVIDIA, "/dev/nvidia-uvm is missing"),
        ({"module": "nouveau", "nodes": ()}, NVIDIA, "nouveau drives 0000:3b:00.0"),
        (
            {"vendor": "0x1002", "module": "amdgpu", "nodes": ["dev/dri/renderD128"]},
            "libamdocl64.so",
            "/dev/kfd is missing",
        ),
    ],
)
def test_a_gpu_that_its_driver_cannot_reach(host, gpu, library, words):
    host.driver()
    host.driver(library, "no_platform")
    host.gpu(**gpu)
    host.broken("platform", words)


def test_a_device_node_that_is_not_permitted(host):
    host.driver(NVIDIA, "no_platform")
    host.gpu()
    (host.root / "dev/nvidia0").chmod(0)
    host.broken("platform", "may not open", "dev/nvidia0 (Permission denied", preexec_fn=obey_permissions)


def test_a_kernel_module_of_another_version(host):
    host.driver("libnvidia-opencl.so.580.178.04", registered=False)
    (host.libraries / NVIDIA).symlink_to("libnvidia-opencl.so.580.178.04")
    (host.libraries / f"{NVIDIA}.does").write_text("no_platform")
    host.register(NVIDIA)
    host.gpu()
    banner = (
        "NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  575.57.08  Release Build\nGCC version: gcc 12.2.0"
    )
    host.system("proc/driver/nvidia/version", text=banner)
    host.broken("platform", "the kernel module is version 575.57.08, and the library 580.178.04")


def test_exclusive_compute_mode(host):
    host.driver(NVIDIA)
    host.gpu()
    host.compute_mode("Exclusive_Process")
    assert host.warnings() == ["GPU 00000000:3B:00.0 is in the compute mode Exclusive_Process"]
    host.driver(NVIDIA, "busy")
    host.broken("queue", "CL_INVALID_DEVICE", "Exclusive_Process")


def test_the_hosts_gpus_do_not_break_a_container(host):
    host.driver(NVIDIA)
    host.driver("libigdrcl.so", "no_platform")
    host.driver("libMesaOpenCL.so.1", "no_device")
    host.system(".dockerenv", "proc/driver/nvidia/version")
    host.gpu()
    host.gpu("0000:5e:00.0")
    host.gpu("0000:00:02.0", vendor="0x8086", module="i915", nodes=())
    host.gpu("0000:af:00.0", vendor="0x1002", module="amdgpu", nodes=())
    assert "the PCI bus has 2 GPUs from NVIDIA, and the platforms list 1" in host.warnings()


def test_a_container_without_any_device_is_broken(host):
    host.driver(NVIDIA, "no_platform")
    host.system(".dockerenv")
    assert "--gpus all" in said(host.broken("platform", "/dev/nvidiactl is missing"), "next_steps")


def test_a_read_only_cache_breaks_pocl(host):
    host.register("libpocl.so.2")
    host.home.chmod(0o555)
    [found] = host.doctor(preexec_fn=obey_permissions)["findings"]
    assert found["severity"] == "broken" and "PoCL's compiler cache" in found["title"], found
    assert "is read-only" in found["title"] and "POCL_CACHE_DIR" in said(found, "next_steps")


def test_a_folder_that_a_driver_does_without_is_a_warning(host):
    host.driver(NVIDIA)
    host.home.chmod(0o555)
    host.temporary.chmod(0o555)
    cache, temporary = host.warnings(preexec_fn=obey_permissions)
    assert ".nv/ComputeCache is read-only" in cache and f"temporary folder {host.temporary} is read-only" in temporary


def test_a_full_folder(host):
    """On a tiny file system where the test may mount one, and else under a limit on the size of files."""
    host.driver()
    in_tiny = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=4k tiny "$TMPDIR" && exec "$@"', "sh"]
    if host.execute(*in_tiny, "true").status == 0:
        result, words = host.execute(*in_tiny, host.program, "doctor"), "is full"
    else:
        result = host.clgate("doctor", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        words = "cannot be written (File too large)"
    assert f"the temporary folder {host.temporary} {words}" in result.stdout


def test_a_vendor_files_bytes_stay_text(host):
    (host.vendors / os.fsdecode(b"\033[2J\xff.icd")).write_bytes(b"lib\033[2J\xff.so\n")
    for form in ([], ["--json"]):
        result = host.clgate("doctor", *form)
        assert result.status == BROKEN and "\033" not in result.stdout and "cannot open shared" in result.stdout


def test_a_run_without_its_device_carries_the_finding(host):
    host.register("libgone.so.1")
    result = host.run("--fail-fast")
    [found] = result.run["doctor"]
    assert result.status == BLOCKED and "libgone.so.1, which is missing" in found["title"]
    assert found["title"] in result.stdout and found["next_steps"][0] in result.stdout
    assert found["title"] in (result.out / "report.html").read_text()


def test_a_run_that_fails_a_health_case_carries_the_finding(host):
    host.working_driver()
    result = host.run(only="health/*", fault="missing_compiler")
    assert result.status == BLOCKED and result.run["doctor"][0]["link"] == "compiler"
    assert "BROKEN       compiler, on " in result.stdout and len(result.stdout.splitlines()) <= 24


@pytest.mark.parametrize("is_registered", [True, False])
def test_a_cpu_driver_does_not_stand_in_for_a_card_on_the_bus(host, is_registered):
    host.working_driver()
    assert host.run(only="health/*").status == APPROVED
    host.gpu()
    if is_registered:
        host.register("libnvidia-opencl.so.1")
    result = host.run(only="health/*")
    assert result.status == BLOCKED and "nvidia" in result.last_line.lower(), result
    assert host.clgate("accept", result.out, "--out", "baseline").status == NO_VERDICT

    policy = host.write("policy.toml", '[[waiver]]\nsetup = ["*nvidia*", "*NVIDIA*"]\nreason = "for the display"')
    waived = host.run("--policy", policy, only="health/*")
    assert waived.status == APPROVED and host.clgate("accept", waived.out, "--out", "baseline").status == 0, waived
