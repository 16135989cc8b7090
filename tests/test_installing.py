"""The declared versions keep an installer away from releases that have no wheel."""

import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from support.cases import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_only_pythons_for_which_ortools_has_wheels():
    allowed = SpecifierSet(PROJECT["requires-python"])
    assert list(allowed.filter(["3.10", "3.11", "3.14.9", "3.15"])) == ["3.11", "3.14.9"]


@pytest.mark.parametrize(("machine", "newest"), [("x86_64", "0.62.1"), ("arm64", "0.68.1")])
def test_a_mac_gets_a_numba_with_a_wheel(machine, newest):
    mac, releases = {"sys_platform": "darwin", "platform_machine": machine}, ["0.62.1", "0.68.1"]
    for wanted in map(Requirement, PROJECT["dependencies"]):
        if wanted.name == "numba" and (not wanted.marker or wanted.marker.evaluate(mac)):
            releases = list(wanted.specifier.filter(releases))
    assert releases[-1] == newest
