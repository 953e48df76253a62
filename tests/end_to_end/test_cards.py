"""The cases of card/, and the evidence from a stand-in for NVML and from prepared trees of /sys and /proc."""

import os
import struct
import subprocess

import pytest
from conftest import APPROVED, BLOCKED, BUILD, NO_VERDICT, ONE_CASE, PROJECT, Machine, need

ADDRESS = "0000:3b:00.0"
TIMED = "speed/launch_latency"
EVERYTHING = ["memory errors", "remapped rows", "throttling", "clocks", "temperature", "the PCIe link"]
EVERYTHING += ["other processes"]


class CardMachine(Machine):
    """Its one device passes for a card."""

    def __init__(self, folder):
        super().__init__(folder)
        self.state = folder / "card"
        self.variables.update(CLGATE_TEST_CARD=str(self.state), LD_LIBRARY_PATH=str(BUILD / "tests/nvml"))
        self.put("card/cards", 0)
        self.bus = f"root/sys/bus/pci/devices/{ADDRESS}"
        self.kind = "is_a_card"

    def environment(self, fault=""):
        return super().environment(",".join(filter(None, [self.kind, fault])))

    def put(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        self.write(name, text if isinstance(text, bytes) else f"{text}\n")

    def nvml(self, **figures):
        """A figure may have a value for each reading. Those that are left out are a healthy card's."""
        healthy = dict(cards=1, uncorrected=0, uncorrected_ever=0, corrected=0, remapped=0, throttles=1, clock=1980)
        healthy.update(celsius=36, lanes=16, most_lanes=16, starts=0)
        (self.state / "processes").mkdir(exist_ok=True)
        for name, values in {**healthy, **figures}.items():
            self.put(f"card/{name}", values)

    def module(self, name, **files):
        for file, text in {"current_link_width": 16, "max_link_width": 16, **files}.items():
            self.put(f"{self.bus}/{file}", text)
        self.put(f"{self.bus}/current_link_speed", "16.0 GT/s PCIe")
        link = self.folder / self.bus / "driver"
        if not link.is_symlink():
            link.symlink_to(f"../../../bus/pci/drivers/{name}")


@pytest.fixture
def card(tmp_path):
    return CardMachine(tmp_path)


def evidence(result):
    return result.run["devices"][0]["card"]


def causes(result, effect="approved"):
    return {finding["cause"] for finding in result.findings(effect)}


@pytest.mark.parametrize(
    "case, kernel",
    [("integer", "integers"), ("float", "reals"), ("double", "reals"), ("local_memory",) * 2, ("atomics",) * 2],
)
def test_one_wrong_group_among_thousands_blocks(machine, case, kernel):
    result = machine.run("--fail-fast", only=f"card/units/{case}", fault=f"one_group_wrong={kernel}")
    assert result.status == BLOCKED, result
    message = result.cases[f"card/units/{case}"]["message"]
    assert f"{kernel}: 1 of " in message and int(message.split()[3]) >= 2048
    assert "the same each time" in message and "work-item 0 of group 1000 " in message


def test_wrong_groups_that_move_name_the_card(machine):
    result = machine.run("--fail-fast", only="card/units/integer", fault="one_unit_wrong=integers")
    assert "not the same each time, so the card is the suspect" in result.cases["card/units/integer"]["message"]


def test_groups_that_are_wrong_for_their_values_do_not_name_the_card(machine):
    result = machine.run("--fail-fast", only="card/units/integer", fault="every_eighth_group_wrong=integers")
    assert result.status == BLOCKED and "FAULTY CARD" not in result.stdout, result
    assert "the same values, which points at the driver" in result.cases["card/units/integer"]["message"]


def test_memory_that_is_refused_at_its_first_use_is_no_fault(card):
    result = card.run(only="card/memory/quarter", fault="no_memory_for_launch=fill")
    assert result.cases["card/memory/quarter"]["outcome"] == "unsupported", result


def test_one_wrong_word_blocks(card):
    result = card.run(only="card/memory/quarter", fault="one_word_wrong=2")
    assert result.status == BLOCKED, result
    assert f"1 of {2**25} words wrong, so the card is the suspect; the word at byte 0x48d0 is" in result.stdout
    assert "wrong in 3 of 6 patterns" in result.cases["card/memory/quarter"]["message"]


def test_a_check_of_memory_that_does_not_look_fails(card):
    result = card.run(only="card/memory/quarter", fault="source_misread=all(value == expected)=>true")
    assert "missed a word that was written wrong" in result.last_line


def test_each_tier_and_the_policy_have_their_share_of_memory(card):
    def tested(result):
        cases = result.cases.items()
        return {
            key[12:]: case["measurements"]["bytes_tested"][0] / 2**20 for key, case in cases if "measurements" in case
        }

    assert tested(card.run(only="card/memory/*")) == {"quarter": 128}
    policy = card.write("policy.toml", "card_memory = 0.75\n")
    drained = card.run("--tier", "nightly", "--policy", policy, only="card/memory/*")
    assert tested(drained) == {"quarter": 128, "half": 256, "drained": 384}
    card.nvml(free=100 << 20)
    crowded = card.run("--baseline", drained.out, only="card/memory/*")
    assert (crowded.status, tested(crowded)) == (APPROVED, {"quarter": 95})
    assert "took less than its share" in crowded.stdout


@pytest.mark.parametrize("kind", ["buffers", "images", "queues", "contexts"])
def test_a_leak_on_the_card_blocks(card, kind):
    card.nvml(**{"processes/4242": 1 << 30})
    only = f"card/leak/{kind}"
    level = card.run("--tier", "nightly", only=only, fault="holds_card_memory")
    assert level.cases[only]["measurements"]["card_bytes_grown"] == [0] * 6
    result = card.run("--tier", "nightly", "--baseline", level.out, only=only, fault=f"holds_card_memory={kind}")
    assert causes(result, "blocked") == {f"{kind} leak memory on the card"}


def test_a_healthy_card_is_read_before_and_after(card):
    card.nvml()
    result = card.run(only=ONE_CASE)
    assert (result.status, result.run["findings"]) == (APPROVED, [])
    assert (evidence(result)["source"], evidence(result)["unseen"]) == ("NVML", [])
    assert [reading["moment"] for reading in evidence(result)["readings"]] == ["before", "after"]
    assert evidence(result)["readings"][1]["figures"]["clock_mhz"] == 1980


def test_new_uncorrected_errors_block_and_name_the_card(card):
    card.nvml(uncorrected="0 2")
    result = card.run(only=ONE_CASE)
    assert result.last_line.startswith("BLOCKED: the card is the suspect: it has new uncorrected memory errors")
    assert f"2 during this run, on the card {ADDRESS}" in result.stdout
    assert "next: drain and reset the card" in result.stdout
    assert card.clgate("accept", result.out, "--out", "baseline").status == NO_VERDICT


def test_what_only_warns_has_its_next_step(card):
    card.nvml(corrected="1 5", remap_pending=1, remap_failed=1, lanes=4, throttles=0x48, **{"processes/4242": 1})
    result = card.run(only=ONE_CASE)
    assert result.status == APPROVED, result
    assert len(result.run["findings"]) == 6
    assert "the card was throttled by a hardware slowdown and heat" in causes(result)
    assert all("next: " in finding["detail"] for finding in result.run["findings"])


def test_an_older_card_retires_pages(card):
    card.nvml(retired=3)
    (card.state / "remapped").unlink()
    assert evidence(card.run(only=ONE_CASE))["readings"][0]["figures"]["remapped_rows"] == 6


@pytest.mark.parametrize(
    "figures, why",
    [
        ({"throttles": "1 1 32 1"}, "the card was throttled by heat"),
        ({"capped_nanoseconds": f"0 0 {10**11}"}, "the card was throttled by its power limit"),
        ({"processes/4242": "0 0 1 0"}, "the card was shared with another process"),
    ],
)
def test_a_slowdown_on_a_hindered_card_has_no_verdict(card, figures, why):
    card.nvml()
    before = card.run(only=TIMED)
    card.nvml(**figures)
    result = card.run("--baseline", before.out, only=TIMED, fault="launch_takes=1,driver_version=99")
    assert result.last_line.startswith(f"NO VERDICT: speed is not judged: {why}"), result


@pytest.mark.parametrize(
    "figures, problem",
    [
        ({"cards": 0}, "neither NVML nor sysfs lists it"),
        ({"init_error": 18}, "NVML does not start (its error 18)"),
        ({"hangs": 1}, "the cards gave no answer in 3 s"),
        ({"crashes": 1}, "reading the cards ended with SIGABRT"),
    ],
)
def test_without_evidence_all_else_works(card, figures, problem):
    card.nvml(**figures)
    result = card.run("--case-timeout", "3", only=ONE_CASE)
    assert result.status == APPROVED, result
    assert (evidence(result)["problem"], evidence(result)["unseen"]) == (problem, EVERYTHING)
    assert "were not seen" in result.stdout


def amd_metrics(reasons):
    """struct gpu_metrics_v1_3"""
    return struct.pack("<HBB108xQ", 120, 1, 3, reasons)


def amd_card(card, uncorrected=0, reasons=0):
    card.kind = "is_a_card=amd"
    files = {
        "ras/umc_err_count": f"ue: {uncorrected}\nce: 4\nde: 0",
        "ras/gfx_err_count": "ue: 0\nce: 1",
        "ras/gpu_vram_bad_pages": "0x00000001 : 0x00001000 : R\n0x00000002 : 0x00001000 : R",
        "hwmon/hwmon3/temp1_input": 41000,
        "hwmon/hwmon3/temp2_input": 47000,
        "hwmon/hwmon3/freq1_input": 1700000000,
        "gpu_metrics": amd_metrics(reasons),
    }
    card.module("amdgpu", **files)
    kfd = "root/sys/class/kfd/kfd"
    card.put(f"{kfd}/topology/nodes/0/gpu_id", 0)
    card.put(f"{kfd}/topology/nodes/1/gpu_id", 51234)
    card.put(f"{kfd}/topology/nodes/1/properties", f"simd_count 440\nlocation_id {0x3B00}\ndomain 0")
    card.put(f"{kfd}/proc/31/vram_51234", 0)
    card.put(f"{kfd}/proc/31/vram_7", 4096)


def test_an_amd_card_is_read_from_sysfs(card):
    amd_card(card)
    before = card.run(only=TIMED)
    assert (before.run["findings"], evidence(before)["source"], evidence(before)["unseen"]) == ([], "amdgpu", [])
    expected = dict(corrected_errors=5, remapped_rows=2, celsius=47, clock_mhz=1700, pcie_generation=4, pcie_lanes=16)
    assert expected.items() <= evidence(before)["readings"][0]["figures"].items()

    amd_card(card, uncorrected=1)
    assert "1 since the baseline" in card.run("--baseline", before.out, only=TIMED).stdout
    amd_card(card, reasons=1 << 36)
    slow = card.run("--baseline", before.out, only=TIMED, fault="launch_takes=1")
    assert slow.last_line.startswith("NO VERDICT: speed is not judged: the card was throttled by heat"), slow
    card.put("root/sys/class/kfd/kfd/proc/32/vram_51234", 8192)
    assert evidence(card.run(only=ONE_CASE))["readings"][0]["processes"] == {"32": 8192}


@pytest.mark.parametrize(
    "module, files",
    [
        ("i915", {"drm/card1/gt/gt0/throttle_reason_pl1": 1, "drm/card1/gt_act_freq_mhz": 900}),
        ("xe", {"tile0/gt0/freq0/throttle/reason_pl1": 1, "tile0/gt0/freq0/act_freq": 900}),
    ],
)
def test_an_intel_card_is_read_from_sysfs(card, module, files):
    card.module(module, **files)
    for process, descriptor, address in [(50, 4, ADDRESS), (50, 5, ADDRESS), (60, 4, "0000:00:02.0")]:
        usage = f"drm-pdev:\t{address}\ndrm-client-id:\t{process}\ndrm-total-vram0:\t3 MiB\ndrm-total-cycles-rcs:\t99"
        card.put(f"root/proc/{process}/fdinfo/{descriptor}", f"pos:\t0\n{usage}\ndrm-total-system:\t4 KiB")
        (card.folder / f"root/proc/{process}/fd").mkdir(exist_ok=True)
        (card.folder / f"root/proc/{process}/fd/{descriptor}").symlink_to("/dev/dri/renderD128")
    found = evidence(card.run(only=ONE_CASE))
    reading = found["readings"][0]
    assert (reading["throttles"], reading["figures"]["clock_mhz"]) == (["its power limit"], 900)
    assert reading["processes"] == {"50": (3 << 20) + 4096}
    assert found["unseen"] == ["memory errors", "remapped rows", "temperature"]


CONSTANTS = dict(
    kSuccess="NVML_SUCCESS",
    kInsufficientSize="NVML_ERROR_INSUFFICIENT_SIZE",
    kCorrected="NVML_MEMORY_ERROR_TYPE_CORRECTED",
    kUncorrected="NVML_MEMORY_ERROR_TYPE_UNCORRECTED",
    kVolatile="NVML_VOLATILE_ECC",
    kAggregate="NVML_AGGREGATE_ECC",
    kRetiredForCorrected="NVML_PAGE_RETIREMENT_CAUSE_MULTIPLE_SINGLE_BIT_ECC_ERRORS",
    kRetiredForUncorrected="NVML_PAGE_RETIREMENT_CAUSE_DOUBLE_BIT_ECC_ERROR",
    kProcessorClock="NVML_CLOCK_SM",
    kMemoryClock="NVML_CLOCK_MEM",
    kDieSensor="NVML_TEMPERATURE_GPU",
    kPowerPolicy="NVML_PERF_POLICY_POWER",
    kThermalPolicy="NVML_PERF_POLICY_THERMAL",
    kApplicationClocks="nvmlClocksEventReasonApplicationsClocksSetting",
    kPowerCap="nvmlClocksEventReasonSwPowerCap",
    kHardwareSlowdown="nvmlClocksThrottleReasonHwSlowdown",
    kSoftwareThermal="nvmlClocksEventReasonSwThermalSlowdown",
    kHardwareThermal="nvmlClocksThrottleReasonHwThermalSlowdown",
    kPowerBrake="nvmlClocksThrottleReasonHwPowerBrakeSlowdown",
    kNotAvailable="Count(NVML_VALUE_NOT_AVAILABLE)",
)
STRUCTURES = {
    ("PciInfo", "nvmlPciInfo_t"): dict(domain="domain", bus="bus", device="device"),
    ("Process", "nvmlProcessInfo_t"): dict(id="pid", bytes="usedGpuMemory"),
    ("Memory", "nvmlMemory_t"): dict(free="free"),
    ("Utilization", "nvmlUtilization_t"): dict(processors="gpu"),
    ("Violation", "nvmlViolationTime_t"): dict(nanoseconds="violationTime"),
}


def test_our_declarations_are_those_of_nvidias_header():
    header = os.environ.get("CLGATE_TEST_NVML_HEADER")
    need(header, "NVIDIA's nvml.h in CLGATE_TEST_NVML_HEADER")
    claims = [f"{ours} == {theirs}" for ours, theirs in CONSTANTS.items()]
    for (ours, theirs), fields in STRUCTURES.items():
        claims.append(f"sizeof({ours}) == sizeof({theirs})")
        claims += [f"offsetof({ours}, {field}) == offsetof({theirs}, {same})" for field, same in fields.items()]
    reader = (PROJECT / "probe/cards/nvml.cpp").read_text()
    claims += [f"sizeof(&{name})" for name in reader.split('"')[1::2] if name.startswith("nvml")]
    source = "#include <cstddef>\nusing namespace clgate::nvml;\n" + "".join(f"static_assert({c});\n" for c in claims)
    command = ["c++", "-std=c++20", "-fsyntax-only", "-DNVML_NO_UNVERSIONED_FUNC_DEFS", "-include", header]
    command += ["-include", PROJECT / "probe/cards/nvml_api.hpp", "-xc++", "-"]
    subprocess.run(command, input=source, text=True, check=True)
