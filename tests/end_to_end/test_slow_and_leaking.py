"""A driver that is right but slower, or leaking, blocks against a clean baseline. These tests run alone."""

import pytest
from conftest import APPROVED, BLOCKED, NO_VERDICT, Machine


def blocking(result):
    return {finding["cause"] for finding in result.findings()}


@pytest.mark.parametrize(
    "only, fault, causes",
    [
        ("speed/launch_latency", "launch_delay", {"launch latency"}),
        ("speed/event_latency", "wait_polls_slowly", {"event latency"}),
        ("speed/transfer_to_device", "slow_transfers", {"transfer to device"}),
    ],
)
def test_a_slowdown_blocks_or_noise_is_named(machine, only, fault, causes):
    before = machine.run(only=only)
    result = machine.run("--baseline", before.out, only=only, fault=f"{fault},driver_version=99.1")
    (finding,) = [finding for finding in result.run["findings"] if finding.get("cases") == [only]]
    # Whether this machine is busy is not the test's to decide; tests/unit has each ruling on fixed figures.
    assert (finding["kind"], result.status) in {("slower", BLOCKED), ("noisy", NO_VERDICT)}, result
    assert blocking(result) == (causes if result.status == BLOCKED else set())
    assert machine.clgate("compare", before.out, result.out).status == result.status
    assert only in result.run["changes"][0]["baseline_times"]


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    result = Machine(tmp_path_factory.mktemp("level")).run(only="@(leak/launches|leak/queues|leak/callbacks)")
    assert result.status == APPROVED, result
    return result


def test_leaks_of_memory_and_descriptors_block(machine, level):
    only = "@(leak/launches|leak/queues)"
    result = machine.run("--baseline", level.out, only=only, fault="launch_leaks_memory,queue_leaks_descriptor")
    assert result.status == BLOCKED, result
    assert blocking(result) == {"launches leak memory", "queues leak file descriptors"}


def test_a_small_leak_in_each_callback_blocks(machine, level):
    result = machine.run("--baseline", level.out, only="leak/callbacks", fault="callback_leaks_memory")
    assert result.status == BLOCKED, result
    assert blocking(result) == {"callbacks leak memory"}


def test_a_leak_of_threads_blocks(machine, level):
    result = machine.run("--baseline", level.out, only="leak/queues", fault="queue_leaks_thread")
    assert result.status == BLOCKED, result
    assert result.cases["leak/queues"]["measurements"]["threads_grown"] == [25] * 6


def test_the_soak_finds_a_launch_that_is_lost_late(machine):
    result = machine.run("--tier", "nightly", "--fail-fast", only="soak/short_launches", fault="late_launch_lost")
    assert result.status == BLOCKED, result
    assert "is 69999, expected 70000" in result.cases["soak/short_launches"]["message"]
