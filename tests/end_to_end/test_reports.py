"""run.json, junit.xml, report.html and the summary agree, and keep a driver's bytes as text."""

import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import jsonschema
import pytest
from conftest import APPROVED, BLOCKED, BUILD, NO_VERDICT, ONE_CASE, PROJECT, Machine, need

MARKUP = "</script><img src=x onerror=document.title='run'>&]]>\"{}"
HOSTILE = MARKUP + "\033[2J\x07\u202e" + os.fsdecode(b"\xff\xc3")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("reports"))
    good = machine.run(only="[ck]*/[ki][en][ed][pe]*[te]")
    made = {
        "good": good,
        "regressed": machine.run("--baseline", good.out, only=ONE_CASE, fault="wrong_value,driver_version=99"),
        "hostile": machine.run(only=ONE_CASE, fault=f"device_name={HOSTILE},build_log=error: {HOSTILE}"),
        "absent": machine.run("--expect-device", "gpu", only="health/*"),
        "unselected": machine.run("--device", "gpu"),
    }
    machine.variables.update(CLGATE_TEST_CARD=str(machine.folder), LD_LIBRARY_PATH=str(BUILD / "tests/nvml"))
    for name, figure in {"cards": 1, "celsius": 41, "throttles": 4}.items():
        machine.write(name, str(figure))
    swept = machine.run(only="sweep/log/float/sample", fault="is_a_card")
    drift = "is_a_card,function_gives=float:log:a == 32 ? as_float(as_int(RIGHT) + 1) : RIGHT"
    made["drifted"] = machine.run("--baseline", swept.out, only="sweep/log/float/sample", fault=drift)
    made["excused"] = machine.run("--baseline", made["regressed"].out, only=ONE_CASE, fault="wrong_value")
    return made


def in_browser(report, folder, expression):
    """The value of a JavaScript expression, once the page has drawn itself."""
    need(shutil.which("chromium"), "Chromium")
    probe = f"<script>document.body.textContent = 'VALUE' + JSON.stringify((() => {{ {expression} }})())</script>"
    (folder / "probe.html").write_text(report.read_text().replace("</body>", probe + "</body>"))
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
    flags += " --disable-sync --disable-quic" + (" --no-sandbox" if os.geteuid() == 0 else "")
    command = ["chromium", *flags.split(), f"--user-data-dir={folder}/profile", "--dump-dom", folder / "probe.html"]
    page = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
    return json.loads(html.unescape(re.search("<body>VALUE(.*?)\\s*</body>", page, re.S)[1]))


def test_every_run_fits_the_schema(runs):
    schema = json.loads((PROJECT / "docs/run.schema.json").read_text())
    # The published schema admits later fields. Here it must describe every field that is written.
    for definition in [schema, *schema["$defs"].values()]:
        if "properties" in definition:
            definition["additionalProperties"] = False
    for result in runs.values():
        jsonschema.validate(result.run, schema)


@pytest.mark.parametrize(
    "name, status",
    [
        ("good", APPROVED),
        ("excused", APPROVED),
        ("regressed", BLOCKED),
        ("absent", BLOCKED),
        ("hostile", BLOCKED),
        ("unselected", NO_VERDICT),
    ],
)
def test_junit_agrees_with_the_verdict(runs, name, status):
    result = runs[name]
    root = ElementTree.parse(result.out / "junit.xml").getroot()
    assert result.status == status
    assert bool(root.findall(".//failure")) == (status == BLOCKED)
    assert bool(root.findall(".//error")) == (status == NO_VERDICT)
    for node in [root, *root]:
        assert int(node.get("tests")) == len(node.findall(".//testcase"))
        assert int(node.get("failures")) == len(node.findall(".//failure"))
    names = [(case.get("classname"), case.get("name")) for case in root.iter("testcase")]
    assert len(set(names)) == 1 + sum(len(device["cases"]) for device in result.run["devices"])


def test_a_drivers_bytes_stay_text(runs, machine):
    result = runs["hostile"]
    listed = [machine.clgate("devices", *form, fault=f"device_name={HOSTILE}").stdout for form in ([], ["--json"])]
    files = [file.read_text(encoding="utf-8") for file in result.out.iterdir()]
    for text in [result.stdout, result.stderr, *listed, *files]:
        assert not re.search("[\033\x07\u202e]", text)
    assert result.run["devices"][0]["name"].startswith(MARKUP)
    assert MARKUP in ElementTree.parse(result.out / "junit.xml").findall(".//failure")[-1].text
    page = in_browser(
        result.out / "report.html",
        machine.folder,
        "return [document.title, document.images.length, document.querySelector('#cases pre').textContent,"
        " byId('doctor').innerText];",
    )
    assert page[0].startswith("BLOCKED") and page[1] == 0 and MARKUP in page[2]
    assert "broken: compiler" in page[3] and MARKUP in page[3]


def test_the_summary_keeps_a_drivers_text_in_code_spans(machine):
    hostile = "`` @all <!channel> [x](http://x) ![y](z) *bold* | # " + MARKUP
    result = machine.run(
        "--host-name", hostile, only=ONE_CASE, fault=f"device_name={hostile},build_log=error: {hostile}"
    )
    summary = (result.out / "summary.md").read_text()
    outside = re.sub("`[^`\n]+`", "", summary)
    assert summary.startswith("### clgate: BLOCKED") and "@all" in summary and len(summary) < 4000
    assert not re.search(r"[`@\[|]", outside) and "<" not in summary


def test_compare_writes_the_reports_of_run(runs, machine):
    result = machine.clgate("compare", runs["good"].out, runs["regressed"].out, "--out", "out")
    names = [{file.name for file in out.iterdir()} for out in (runs["regressed"].out, machine.folder / "out")]
    assert result.status == BLOCKED and names[0] - names[1] == {"clgate.log"} and "summary.md" in names[1]


def test_the_first_screen_has_the_verdict_and_a_click_shows_details(runs, tmp_path):
    script = """
        const texts = () => ['verdict', 'findings', 'matrix'].map((id) => byId(id).innerText);
        const [first, finding] = [texts(), document.querySelector('.finding summary')];
        finding.click();
        return [...first, texts()[1], finding.getBoundingClientRect().bottom < innerHeight];"""
    verdict, findings, matrix, opened, is_in_view = in_browser(runs["regressed"].out / "report.html", tmp_path, script)
    assert verdict.startswith("BLOCKED") and "\u2192 99" in verdict and "clgate waive" in verdict
    assert findings.startswith("Wrong results") and "[6] is" not in findings and is_in_view
    assert "[6] is 6.0000005" in opened and "clgate repro" in opened and "0 / 1" in matrix


def test_the_page_shows_accuracy_and_the_cards_evidence(runs, tmp_path):
    script = "return ['accuracy', 'cards'].map((id) => byId(id).innerText);"
    accuracy, cards = in_browser(runs["drifted"].out / "report.html", tmp_path, script)
    assert re.search(r"log of float\s+2\^17, a sample\s+3\s+[\d.]+\s+[\d.]+\s+log\(", accuracy), accuracy
    assert "changed within its bound, for arguments from 8 to 64" in accuracy
    assert re.search(r"celsius\s+41\s+41", cards) and "its power limit" in cards and "Not seen: memory errors" in cards


def test_fifty_thousand_cases_are_searched_and_not_all_drawn(runs, machine):
    run = runs["good"].run
    cases = run["devices"][0]["cases"]
    cases += [{"id": f"math/f{number}/source", "outcome": "pass"} for number in range(50000 - len(cases))]
    machine.write("old.json", json.dumps(run))
    for case in cases[-300:]:
        case.update(outcome="fail", message="wrong " + case["id"])
    machine.write("new.json", json.dumps(run))
    result = machine.clgate("compare", "old.json", "new.json", "--out", "out")
    assert result.status == BLOCKED and len(result.stdout.splitlines()) <= 24

    script = """
        const shown = () => [byId('cases').childElementCount, byId('count').textContent];
        const choose = (id, value) => { byId(id).value = value; byId('filters').oninput(); return shown(); };
        const seen = [shown(), choose('state', 'blocked')];
        byId('more').click();
        seen.push(shown());
        byId('reset').click();
        return [...seen, choose('search', 'F4321/ source')];"""
    assert in_browser(machine.folder / "out/report.html", machine.folder, script) == [
        [200, "50000 of 50000 cases"],
        [200, "300 of 50000 cases"],
        [300, "300 of 50000 cases"],
        [1, "1 of 50000 cases"],
    ]
