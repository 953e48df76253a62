"""The tarball and the .deb, unpacked outside the checkout."""

import re
import shutil
import subprocess

import pytest
from conftest import APPROVED, BUILD, SAMPLE, need


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moved here")
    subprocess.run(["cpack", "-G", "TGZ", "--config", BUILD / "CPackConfig.cmake", "-B", folder], check=True)
    subprocess.run(["tar", "-xf", *folder.glob("*.tar.gz"), "--strip-components=1"], cwd=folder, check=True)
    return folder


def test_the_tarball_runs_with_its_own_modules(machine, tree):
    machine.program = tree / "bin/clgate"
    result = machine.run("--tier", "nightly", only="math/hypot/float/*")
    assert result.status == APPROVED, result
    assert result.cases["math/hypot/float/source"]["outcome"] == "pass"


def test_the_tarball_captures(machine, tree):
    machine.program = tree / "bin/clgate"
    result = machine.clgate("capture", "--out", "cases", "--", SAMPLE, "add")
    assert "1 kernel case and the command" in result.stderr, result


def test_the_installed_tree_serves_ctest(machine, tree):
    machine.variables["PWD"] = str(machine.folder)
    result = machine.execute("ctest", "--test-dir", tree / "share/clgate", "-R", "^smoke/.*/health")
    assert result.status == 0 and "out of 1" in result.stdout, result
    assert list(machine.folder.glob("clgate-runs/ctest/smoke/*/health/run.json"))


def test_the_man_page_has_every_option(machine, tree):
    page = (tree / "share/man/man1/clgate.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  ([a-z][a-z-]*) ", machine.clgate("--help").stdout, re.MULTILINE)
    assert {"run", "check-cases", "fleet"} <= set(commands)
    for command in commands:
        assert f".SS {command}\n" in page
        assert all(
            f".B {flag}" in page
            for flag in re.findall(r"^  (--\S+)", machine.clgate(command, "--help").stdout, re.MULTILINE)
        )


@pytest.mark.parametrize(
    "words, completed",
    [("ch", "check-cases"), ("run --expect-", "--expect-device --expect-driver"), ("run --tier n", "nightly")],
)
def test_completion(machine, tree, words, completed):
    script = 'source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _clgate; echo "${COMPREPLY[@]}"'
    completion = tree / "share/bash-completion/completions/clgate"
    assert (
        machine.execute("bash", "-c", script, "-", completion, tree / "bin/clgate", *words.split()).stdout
        == completed + "\n"
    )


def test_the_deb_runs_and_brings_no_driver(machine):
    need(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "dpkg-dev and file")
    assert machine.execute("cpack", "-G", "DEB", "--config", BUILD / "CPackConfig.cmake").status == 0
    (package,) = machine.folder.glob("*.deb")
    assert re.fullmatch(r"libc6 \(>= [\d.]+\)\n", machine.execute("dpkg-deb", "-f", package, "Depends").stdout)
    machine.execute("dpkg-deb", "-x", package, "root")
    machine.program = machine.folder / "root/usr/bin/clgate"
    assert machine.run(only="health/*").status == APPROVED
