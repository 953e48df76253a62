"""The recipes' own commands, with stand-ins for the schedulers. ci/rehearse.sh runs Slurm and Ansible themselves."""

import os
import string

import pytest
import yaml
from conftest import APPROVED, BLOCKED, NO_VERDICT, ONE_CASE, PROJECT, Machine

STAND_INS = {
    "sinfo": "if [[ $* == *%G ]]; then cat gres; else cat reason; fi",
    "squeue": "cat jobs",
    "scontrol": 'if [[ $3 == State=DRAIN ]]; then echo "${4#Reason=}"; else echo none; fi >reason',
}


class Runner(Machine):
    def __init__(self, folder):
        super().__init__(folder)
        (folder / "bin").mkdir()
        self.variables["PATH"] = f"{folder}/bin:{os.environ['PATH']}"
        self.install_clgate()

    def script(self, name, text):
        self.write(f"bin/{name}", f"#!/bin/bash\n{text}\n").chmod(0o755)

    def install_clgate(self):
        self.script("clgate", f'[[ $1 != run ]] || set -- "$@" --filter {ONE_CASE}\nexec "{self.program}" "$@"')


class SlurmNode(Runner):
    def __init__(self, folder):
        super().__init__(folder)
        for name, text in STAND_INS.items():
            self.script(name, text)
        for name, text in dict(gres="gpu:h100:2(S:0,1),mps:200", reason="none", jobs="").items():
            self.write(name, text)
        exports = "".join(f"export {name}='{self.variables[name]}'\n" for name in ("OCL_ICD_VENDORS", "LD_PRELOAD"))
        settings = self.write("settings", f"state=state\n{exports}")
        self.variables.update(CLGATE_SETTINGS=str(settings), SLURMD_NODENAME="n1", CLGATE_CHECK_SECONDS="60")

    @property
    def reason(self):
        return (self.folder / "reason").read_text().strip()

    def plug(self, address, vendor, kind, module):
        card = self.folder / "root/sys/bus/pci/devices" / address
        card.mkdir(parents=True)
        (card / "class").write_text(f"{kind}\n")
        (card / "vendor").write_text(f"{vendor}\n")
        (card / "driver").symlink_to(f"../../drivers/{module}")

    def gate(self, **options):
        return self.execute(PROJECT / "ci/slurm/gate-node.sh", "results", **options)

    def reason_after_check(self):
        result = self.execute(PROJECT / "ci/slurm/health-check.sh")
        assert result.status == 0, result
        return self.reason


@pytest.fixture
def node(tmp_path):
    return SlurmNode(tmp_path)


def test_slurm_leaves_a_node_without_a_gpu_in_service(node):
    node.write("gres", "(null)")
    node.plug("0000:03:00.0", "0x1a03", "0x030000", "ast")
    node.plug("0000:0d:00.0", "0x1002", "0x030000", "amdgpu")
    node.plug("0000:3b:00.0", "0x10de", "0x030200", "vfio-pci")
    (node.vendors / "faulty.icd").unlink()
    assert node.gate().status == NO_VERDICT and (node.folder / "results/n1.no-gpu").exists()
    (node.folder / "bin/clgate").unlink()
    assert node.reason_after_check() == "none"


@pytest.mark.parametrize("sign", ["gres", "bus"])
def test_slurm_drains_a_gpu_node_that_was_never_gated(node, sign):
    if sign == "bus":
        node.write("gres", "(null)")
        node.plug("0000:3b:00.0", "0x10de", "0x030200", "nvidia")
    assert node.reason_after_check().startswith("clgate: NO VERDICT")


def test_slurm_drains_on_a_block_and_resumes_on_an_approval(node):
    assert node.gate(fault="wrong_value").status == BLOCKED
    assert node.reason.startswith("clgate: BLOCKED") and node.reason_after_check().startswith("clgate: BLOCKED")
    # The submitter's variable would hide the driver from the gate, and not from the health check.
    node.variables.update(OPENCL_LAYERS="libnothing.so")
    assert node.gate().status == APPROVED and node.reason == "none"
    del node.variables["OPENCL_LAYERS"]
    assert node.reason_after_check() == "none"


@pytest.mark.parametrize("broken", ["exec sleep 600", "echo version GLIBC_9 not found >&2; exit 1"])
def test_a_clgate_that_cannot_run_is_no_block_and_its_drain_lifts_itself(node, broken):
    assert node.gate().status == APPROVED
    node.script("clgate", broken)
    if "exit" in broken:
        assert node.gate().status == NO_VERDICT and node.reason == "none"
    node.variables["CLGATE_CHECK_SECONDS"] = "1"
    assert node.reason_after_check().startswith("clgate: the check itself cannot run")
    node.install_clgate()
    node.variables["CLGATE_CHECK_SECONDS"] = "60"
    assert node.reason_after_check() == "none"


def test_slurm_does_not_gate_cards_that_are_busy_or_withheld(node):
    node.write("jobs", "7\n8\n")
    node.variables.update(SLURM_JOB_ID="7", SLURM_GPUS_ON_NODE="1")
    assert node.gate().last_line == "NO VERDICT: n1 is busy with the jobs 8"
    node.write("jobs", "7\n")
    assert node.gate().last_line == "NO VERDICT: the job has 1 of the 2 GPUs of n1"
    del node.variables["SLURM_GPUS_ON_NODE"]
    assert node.gate().last_line == "NO VERDICT: the job has 0 of the 2 GPUs of n1"
    assert node.reason == "none"


def test_the_gitlab_job_ends_as_clgate_does_and_accepts_only_when_asked(tmp_path):
    runner = Runner(tmp_path)
    job = yaml.safe_load((PROJECT / "ci/gitlab/nightly.yml").read_text())["clgate"]
    runner.variables.update(job["variables"], EXPECTED_GPUS="gpu:1", BASELINE="approved")

    def status(fault="", **variables):
        assignments = [f"{name}={value}" for name, value in variables.items()]
        script = "\n".join(job["script"])
        return runner.execute(
            "env", *assignments, "bash", "-eo", "pipefail", "-c", script, fault=f"is_a_card{fault}"
        ).status

    assert status(CLGATE_ACCEPT="true", EXPECTED_GPUS="gpu:2") == BLOCKED and not (tmp_path / "approved").exists()
    assert status(CLGATE_ACCEPT="true") == APPROVED
    assert status(",wrong_value") == BLOCKED and (tmp_path / job["artifacts"]["reports"]["junit"]).exists()
    assert status(EXPECTED_GPUS="gpu:0") == NO_VERDICT


def test_the_kubernetes_job_gives_clgate_arguments_that_it_takes(tmp_path):
    runner = Runner(tmp_path)
    runner.accepted(fault="is_a_card")
    (tmp_path / "baseline").rename(tmp_path / "approved")
    text = string.Template((PROJECT / "ci/kubernetes/job.yaml").read_text().replace("=/results", f"={tmp_path}"))
    job = yaml.safe_load(text.substitute(NODE="n1", GPUS=1, ROLLOUT="next", IMAGE="clgate"))
    [container] = job["spec"]["template"]["spec"]["containers"]
    assert runner.execute("clgate", *container["args"], fault="is_a_card").status == APPROVED
    assert runner.clgate("fleet", "next", "--expect-hosts", runner.write("hosts", "n1\n")).status == APPROVED
