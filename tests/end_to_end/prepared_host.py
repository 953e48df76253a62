"""A machine whose set-up a test of the doctor prepares.

Its drivers are copies of tests/stub_driver, and its /sys, /dev and /proc are a prepared tree.
CLGATE_TEST_KHRONOS_LOADER is a folder that holds Khronos' libOpenCL.so.1.
"""

import ctypes
import json
import os
import shutil
import subprocess
from pathlib import Path

from conftest import BUILD, OWN_CXX_RUNTIME, Machine

HEALTHY, BROKEN = 0, 1
NVIDIA_NODES = ("dev/nvidiactl", "dev/nvidia0", "dev/nvidia-uvm")
# What the machine that runs the tests may have set.
FOREIGN = (
    "OCL_",
    "OPENCL_",
    "CUDA_",
    "NVIDIA_",
    "POCL_",
    "ROCR_",
    "GPU_",
    "ZE_",
    "SLURM",
    "KUBERNETES_",
    "container",
    "LD_PRELOAD",
)


def obey_permissions():
    """Takes from root the right to ignore a file's mode. For other users the calls fail, and are not needed."""
    drop_from_bounding_set, dac_override, dac_read_search = 24, 1, 2
    for capability in (dac_override, dac_read_search):
        ctypes.CDLL(None).prctl(drop_from_bounding_set, capability, 0, 0, 0)


class Host(Machine):
    """A machine with no driver and no GPU, until a test adds them."""

    def __init__(self, folder):
        super().__init__(folder)
        (self.vendors / "faulty.icd").unlink()
        self.root, self.libraries, self.home, self.temporary = (
            folder / name for name in ("root", "lib", "home", "tmp")
        )
        for made in (self.root, self.libraries, self.home, self.temporary):
            made.mkdir()
        del self.variables["LD_PRELOAD"]
        self.variables.update(
            LD_LIBRARY_PATH=str(self.libraries),
            HOME=str(self.home),
            XDG_CACHE_HOME=str(self.home / ".cache"),
            TMPDIR=str(self.temporary),
            PATH=f"{self.root}/bin:{os.environ['PATH']}",
        )
        self.compute_mode("Default")

    def environment(self, fault=""):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(FOREIGN)}
        return {**inherited, **self.variables, "CLGATE_FAULT": fault}

    def driver(self, name="libstub.so", *does, registered=True):
        shutil.copy(BUILD / "tests/libstub_driver.so", self.libraries / name)
        (self.libraries / f"{name}.does").write_text("\n".join(does))
        if registered:
            self.register(name)

    def register(self, library):
        (self.vendors / f"{Path(library).name}.icd").write_text(f"{library}\n")

    def working_driver(self):
        """The faulty driver, which has no fault until a test names one."""
        self.register(BUILD / "tests/libfaulty_driver.so")
        self.variables["LD_PRELOAD"] = ":".join(OWN_CXX_RUNTIME)

    def compile(self, library, source, *options):
        command = ["cc", "-shared", "-fPIC", "-xc", "-", "-xnone", "-o", library, *options]
        subprocess.run(command, input=source, text=True, cwd=self.folder, check=True)

    def system(self, *names, text=""):
        for name in names:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def pocl_devices(self, count, library="libfaulty_driver.so"):
        """The faulty driver under that name, on as many devices of PoCL."""
        shutil.copy(BUILD / "tests/libfaulty_driver.so", self.libraries / library)
        self.register(library)
        self.variables.update(CLGATE_REAL_DRIVER="libpocl.so.2", POCL_DEVICES=" ".join(["pthread"] * count))

    def cards_on_bus(self, addresses, **kind):
        """Cards of one model."""
        for address in addresses:
            self.gpu(address, **kind)
            self.system(f"sys/bus/pci/devices/{address}/device", text="0x2330\n")

    def gpu(self, address="0000:3b:00.0", vendor="0x10de", module="nvidia", nodes=NVIDIA_NODES):
        device = f"sys/bus/pci/devices/{address}"
        self.system(f"{device}/class", text="0x030200\n")
        self.system(f"{device}/vendor", text=f"{vendor}\n")
        (self.root / device / "driver").symlink_to(f"../../drivers/{module}")
        self.system(*nodes)

    def compute_mode(self, mode):
        self.system("bin/nvidia-smi", text=f"#!/bin/sh\necho '00000000:3B:00.0, {mode}'\n")
        (self.root / "bin/nvidia-smi").chmod(0o755)

    def doctor(self, *arguments, **options):
        result = self.clgate("doctor", "--json", *arguments, **options)
        answer = json.loads(result.stdout)
        assert result.status == (HEALTHY if answer["healthy"] else BROKEN), result
        return answer

    def broken(self, link, *words, arguments=(), **options):
        """The one broken link, which must be this one and have these words in its title."""
        [found] = [it for it in self.doctor(*arguments, **options)["findings"] if it["severity"] == "broken"]
        assert found["link"] == link and all(word in found["title"] for word in words), found
        assert found["next_steps"]
        return found

    def warnings(self, **options):
        """The titles of the findings on a machine that must be healthy."""
        answer = self.doctor(**options)
        assert answer["healthy"], answer
        return [found["title"] for found in answer["findings"]]
