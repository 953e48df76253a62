"""`clgate history`, on runs that are written here and on those that a folder keeps."""

import datetime
import json
import random

import pytest
from conftest import NO_VERDICT, ONE_CASE
from test_reports import MARKUP, in_browser


def wrong(case_id, cause):
    return {"id": case_id, "outcome": "fail", "signatures": [cause], "cause": cause, "message": cause}


def night(number):
    """The driver changes every tenth night. 2.0 brings a fault that 4.0 mends, and 3.0 one that stays."""
    release = 1 + number // 10
    failures = {
        "math/old/source": True,
        "math/sin/source": release in (2, 3),
        "image/read/source": release >= 3,
        "event/race": number in (3, 6, 7, 10),
        "card/units": number >= 35,
    }
    cases = [
        wrong(case_id, f"{case_id.split('/')[1]}: wrong values") if fails else {"id": case_id, "outcome": "pass"}
        for case_id, fails in failures.items()
        # One night's run is narrower, which mends nothing.
        if number != 15 or case_id == "card/units"
    ]
    for case_id, seconds in {"speed/drifts": 1 + number / 100, "speed/steady": 1 + number % 2 / 50}.items():
        cases.append({"id": case_id, "outcome": "pass", "measurements": {"seconds_per_launch": [seconds * 1e-5] * 3}})
    cases.append({"id": "limit/most", "outcome": "pass", "shows": ["all of it"] if release < 3 else []})
    cases.append({"id": "spir/load", "outcome": "pass" if release == 1 else "unsupported", "cause": "cl_khr_spir"})
    device = {
        "name": f"{MARKUP} {release}",
        "type": "cpu",
        "platform": "Vendor CL",
        "driver_version": f"{release}.0",
        "capabilities": {"offers": {"extensions": ["cl_khr_spir"] if release == 1 else []}},
        "cases": cases,
    }
    started = datetime.datetime(2026, 1, 1) + datetime.timedelta(days=number)
    return {"format": 1, "verdict": "approved", "started": f"{started:%FT%TZ}", "devices": [device]}


@pytest.fixture
def nights(machine):
    names = [f"{name}.json" for name in random.Random(1).sample(range(40), 40)]
    for number, name in enumerate(names):
        machine.write(name, json.dumps(night(number)))
    return sorted(names)


def test_each_fault_is_laid_on_the_release_that_brought_it(machine, nights):
    found = json.loads(machine.clgate("history", *nights, "--json").stdout)
    assert [run["drivers"][0]["driver_version"] for run in found["runs"]] == [f"{1 + n // 10}.0" for n in range(40)]
    spans = {
        it["cause"]: (it["origin"], it["first_seen"]["run"], it["went_away"] and it["went_away"]["driver"])
        for it in found["findings"]
        if not it["flaky"]
    }
    assert spans == {
        "old: wrong values": ("not_tested", 0, None),
        "sin: wrong values": ("worked", 10, "Vendor CL 4.0"),
        "read: wrong values": ("worked", 20, None),
        "units: wrong values": ("worked", 35, None),
        "no longer offered: all of it": ("worked", 20, None),
        "no longer offered: cl_khr_spir": ("worked", 10, None),
    }
    assert [(it["case"], it["failed_runs"], it["runs"]) for it in found["flaky"]] == [
        ("event/race", 1, 9),
        ("event/race", 3, 10),
    ]
    assert [(it["case"], round(it["drift"], 1)) for it in found["speed"]] == [
        ("speed/drifts", 1.3),
        ("speed/steady", 1),
    ]


def test_the_text_and_the_page_tell_the_same(machine, nights):
    text = machine.clgate("history", *nights, "--out", "out").stdout
    second, last = text.split("Vendor CL 2.0   10 runs")[1].split("2026-01-21")[0], text.split("4.0   10 runs")[1]
    assert "sin: wrong values  (math/sin/source; gone with Vendor CL 4.0 on 2026-01-31)" in second
    assert "race" not in second
    assert "from 2026-02-05, with no change of driver" in last and "event/race: failed in 3 of 10 runs" in last
    script = "return [document.images.length, document.querySelectorAll('svg circle').length, document.body.innerText];"
    images, dots, page = in_browser(machine.folder / "out/history.html", machine.folder, script)
    assert (images, dots) == (0, 80) and "sin: wrong values" in page and MARKUP in page


def test_a_file_that_is_no_run_is_named_and_the_rest_are_shown(machine, nights):
    machine.write("cut.json", json.dumps(night(0))[:200])
    result = machine.clgate("history", *nights, "cut.json")
    assert result.status == NO_VERDICT and result.stdout.startswith("40 runs") and "cut.json" in result.stderr


def test_a_folders_earlier_runs_are_compressed_and_open(machine):
    out = machine.folder / "latest"
    for fault in ("driver_version=1", "driver_version=2,wrong_value"):
        machine.run(only=ONE_CASE, out=out, fault=fault)
    [earlier] = (out / "earlier").iterdir()
    assert {file.suffix for file in earlier.iterdir()} == {".gz"}
    assert machine.clgate("accept", earlier, "--out", "baseline").status == 0
    assert machine.clgate("compare", earlier / "run.json", out).last_line.startswith("BLOCKED: wrong result")
    found = json.loads(machine.clgate("history", out, "baseline", "--json").stdout)
    assert len(found["runs"]) == 2 and found["findings"][0]["first_seen"]["driver"].endswith(" 2")

    packed = earlier / "run.json.gz"
    packed.write_bytes(packed.read_bytes()[:-20])
    assert "unexpected end of file" in machine.clgate("compare", earlier, out).last_line
