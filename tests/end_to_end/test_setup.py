"""What set-up installs, on prepared system trees."""

import os
import subprocess

import pytest
from conftest import PROJECT

NVIDIA_GPU = {"sys/bus/pci/devices/a/class": "0x030200", "sys/bus/pci/devices/a/vendor": "0x10de"}
AMD_ACCELERATOR = {"sys/bus/pci/devices/a/class": "0x120000", "sys/bus/pci/devices/a/vendor": "0x1002"}
INTEL_NETWORK = {"sys/bus/pci/devices/a/class": "0x020000", "sys/bus/pci/devices/a/vendor": "0x8086"}
SERVER_CONSOLE = {"sys/bus/pci/devices/a/class": "0x030000", "sys/bus/pci/devices/a/vendor": "0x1a03"}
LOADER, POCL = "ocl-icd-libopencl1", "pocl-opencl-icd"


@pytest.mark.parametrize(
    "files, variables, installed",
    [
        ({}, {}, [LOADER, POCL]),
        (INTEL_NETWORK, {}, [LOADER, POCL]),
        (SERVER_CONSOLE, {}, [LOADER, POCL]),
        (NVIDIA_GPU, {}, [LOADER]),
        (AMD_ACCELERATOR, {}, [LOADER]),
        ({"dev/nvidiactl": ""}, {}, [LOADER]),
        ({"etc/OpenCL/vendors/any.icd": "libany.so"}, {}, [LOADER]),
        ({"cuda/libOpenCL.so.1": ""}, {"OCL_ICD_FILENAMES": "libany.so", "LD_LIBRARY_PATH": "cuda"}, []),
    ],
)
def test_pocl_is_installed_only_without_driver_and_gpu(tmp_path, files, variables, installed):
    for name, text in {**files, "bin/ldconfig": "#!/bin/sh"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    (tmp_path / "bin/ldconfig").chmod(0o755)
    script = 'set -euo pipefail; source "$0"; install_packages() { echo "$@" >&2; }; install_runtime'
    result = subprocess.run(
        ["bash", "-c", script, PROJECT / "ci/machine.sh"],
        cwd=tmp_path,
        env={"PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "CLGATE_SYSTEM_ROOT": str(tmp_path), **variables},
        capture_output=True,
        text=True,
        check=True,
    )
    assert result.stderr.split() == installed
    assert ("PoCL" in result.stdout) == (POCL in installed)
