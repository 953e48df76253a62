"""Machines with several cards, which are devices of PoCL behind the fault `cards`."""

import pytest
from conftest import APPROVED, BLOCKED, BUILD, NO_VERDICT, ONE_CASE
from prepared_host import Host

TWO_CARDS = "context/several_devices/pass_buffer_to_and_fro"
SOME_CASES = f"@({ONE_CASE}|{TWO_CARDS}|query/context/from_type)"
WHOLE, SEVENTH, HALF = (132, "H100"), (16, "H100 MIG 1g.10gb"), (60, "H100 MIG 3g.40gb")


def address(number):
    return f"0000:{0x3B + number:02x}:00.0"


class Node(Host):
    def __init__(self, folder, cards):
        super().__init__(folder)
        self.cards_on_bus(map(address, range(cards)))
        self.plug(*["sound"] * cards)

    def environment(self, fault=""):
        return super().environment(f"cards={self.folder}/cards")

    def lists(self, *devices):
        """Each is a card's number, a serial number, a kind and a state."""
        self.pocl_devices(len(devices))
        lines = [f"{0x3B + card} {serial} {units} {state} {name}\n" for card, serial, (units, name), state in devices]
        self.write("cards", "".join(lines))

    def plug(self, *states):
        self.lists(*[(number, number, WHOLE, state) for number, state in enumerate(states)])

    def keys(self):
        return {it["pci_address"]: it["key"] for it in self.devices()}


def named_cards(result):
    return result.last_line.split("; on ")[1].split(";")[0]


def blocked_addresses(result):
    keys = {key for found in result.findings() for key in (found.get("device"), *found.get("other_devices", {}))}
    return [device["pci_address"] for device in result.run["devices"] if device["key"] in keys]


def test_of_eight_cards_the_faulty_and_the_vanished_one_are_named(tmp_path):
    node = Node(tmp_path, 8)
    baseline = node.accepted("--expect-device", "gpu:8", only=SOME_CASES)
    node.plug("sound", "sound", "flawed", "sound", "sound", "gone", "sound", "sound")
    result = node.run("--baseline", baseline, only=SOME_CASES)
    assert result.status == BLOCKED, result
    assert named_cards(result) == f"2 of 8 devices: H100 [{address(2)}], H100 [{address(5)}] (gone)"
    assert blocked_addresses(result) == [address(2)]
    for device in result.run["devices"]:
        outcomes = {case["id"]: case["outcome"] for case in device["cases"]}
        assert outcomes[TWO_CARDS] == ("fail" if device["pci_address"] == address(2) else "pass")


def test_without_a_baseline_the_bus_tells_which_card_is_gone(tmp_path):
    node = Node(tmp_path, 3)
    node.plug("gone", "sound", "idle")
    result = node.run(only=ONE_CASE)
    assert named_cards(result) == f"2 of 3 devices: H100 [{address(2)}], {address(0)} (gone)"
    assert [found["devices"] for found in result.run["doctor"]] == [[f"H100 [{address(2)}]"], [address(0)]]


@pytest.mark.parametrize("state, mark", [("vanishes", " (lost)"), ("taken", "")])
def test_a_card_is_not_blamed_for_its_neighbour(tmp_path, state, mark):
    node = Node(tmp_path, 3)
    node.plug("sound", state, "sound")
    result = node.run(only=SOME_CASES)
    assert result.status == BLOCKED, result
    assert named_cards(result) == f"1 of 3 devices: H100 [{address(1)}]{mark}"
    first, _, last = result.failures_by_device
    assert not first and not last and TWO_CARDS in result.ids("pass")


def test_a_card_that_is_not_selected_serves_as_a_neighbour_if_it_works(tmp_path):
    node = Node(tmp_path, 2)
    first = ("--device", node.keys()[address(0)])
    baseline = node.run(*first, only=SOME_CASES)
    assert TWO_CARDS in baseline.ids("pass"), baseline
    node.plug("sound", "taken")
    result = node.run("--baseline", baseline.out, *first, only=SOME_CASES)
    assert result.status == APPROVED, result
    assert {TWO_CARDS, "health/queue/by_type", "health/queue/whole_platform"} <= result.ids("unsupported")


def test_a_card_keeps_its_identity_in_any_order_and_alone(tmp_path):
    node = Node(tmp_path, 3)
    node.plug("sound", "flawed", "sound")
    keys, baseline = node.keys(), node.accepted(only=SOME_CASES)
    node.variables["CUDA_VISIBLE_DEVICES"] = "1,2,0"
    assert node.keys() == keys and list(node.keys()) != list(keys)
    assert node.run("--baseline", baseline, only=SOME_CASES).status == APPROVED
    node.variables["CUDA_VISIBLE_DEVICES"] = "2"
    assert node.keys() == {address(2): keys[address(2)]}
    assert node.warnings() == ["the PCI bus has 3 GPUs from NVIDIA, and the platforms list 1"]


def test_a_reproducer_runs_on_the_card_that_failed(tmp_path):
    node = Node(tmp_path, 2)
    node.plug("sound", "flawed")
    result = node.clgate("repro", node.run(only=ONE_CASE).out, ONE_CASE, "--out", "repro")
    assert result.status == 0 and "did not reproduce" not in result.stdout, result
    assert 'pick_device("H100", 1);' in (tmp_path / "repro/repro.c").read_text()


def test_mig_instances_are_told_apart_and_hide_no_card(tmp_path):
    node = Node(tmp_path, 2)
    whole = node.accepted()
    node.lists((0, 10, SEVENTH, "sound"), (0, 11, SEVENTH, "flawed"))
    assert node.warnings() == []
    assert named_cards(node.run(only=ONE_CASE)) == f"1 of 2 devices: H100 MIG 1g.10gb [0b{'0' * 30}]"

    node.lists((0, 12, HALF, "sound"))
    result = node.run("--baseline", whole, only=ONE_CASE)
    assert result.status == NO_VERDICT and "divided into other parts" in result.last_line, result


def test_beside_a_mig_instance_nvml_tells_which_card_has_failed(tmp_path):
    node = Node(tmp_path, 2)
    node.lists((0, 10, SEVENTH, "sound"))
    node.variables.update(
        CLGATE_TEST_CARD=str(tmp_path / "root"), LD_LIBRARY_PATH=f"{node.libraries}:{BUILD}/tests/nvml"
    )
    node.system("cards", text="1")
    node.gpu("0000:c1:00.0", module="nouveau")
    assert node.broken("device", "does not answer")["devices"] == [address(1)]


def test_a_driver_in_two_vendor_files_counts_once(tmp_path):
    host = Host(tmp_path)
    host.register("libpocl.so.2")
    (host.vendors / "again.icd").write_text("libpocl.so.2\n")
    result = host.run("--expect-device", "cpu:2", only="health/*")
    assert result.status == BLOCKED and 'matching "cpu", tested 1' in result.last_line, result


def test_a_copy_of_a_driver_counts_once_and_another_build_does_not(tmp_path):
    host = Host(tmp_path)
    for folder in ("one", "two"):
        (host.libraries / folder).mkdir()
        host.driver(f"{folder}/libstub.so", registered=False)
        (host.vendors / f"{folder}.icd").write_text(f"{host.libraries}/{folder}/libstub.so\n")
    assert len(host.devices()) == 1
    with open(host.libraries / "two/libstub.so", "ab") as library:
        library.write(b"patched")
    assert len(host.devices()) == 2
