"""`start.py`, on a tiny project whose installing needs no network, and what it installs."""

import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pbem.cli.common import own_command

START = Path(__file__).parents[2] / "start.py"
PROJECT = tomllib.loads(START.with_name("pyproject.toml").read_text("utf-8"))["project"]
# It stands in for pip, as the folder comes first on the path of `python -m`.
PIP = """
import pathlib, shutil, sys, sysconfig
print("pip", *sys.argv[1:])
if pathlib.Path("offline").exists():
    sys.exit(1)
shutil.copytree("libraries", sysconfig.get_path("purelib"), dirs_exist_ok=True)
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Stažené hry"
    (folder / "libraries" / "pbem").mkdir(parents=True)
    shutil.copy(START, folder)
    (folder / "pip.py").write_text(PIP)
    (folder / "libraries/pbem/__main__.py").write_text("import sys; print('pbem', *sys.argv[1:])")
    for name in ("pyproject.toml", "libraries/click.py", "libraries/pbem/cli.py"):
        (folder / name).touch()
    return folder


def start(folder, *arguments):
    command = [sys.executable, folder / "start.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder.parent)


@pytest.mark.slow
def test_it_mends_what_was_left_half_made_and_then_installs_only_after_a_change(folder):
    (folder / ".venv" / "bin").mkdir(parents=True)
    (folder / ".venv/bin/python").symlink_to("/an/old/python")
    (folder / "offline").touch()
    failed = start(folder)
    assert (failed.returncode, "Check the connection" in failed.stderr) == (1, True)
    (folder / "offline").unlink()
    said = start(folder, "--port", "1").stdout
    assert "--only-binary :all:" in said and said.endswith("pbem serve --open --port 1\n")
    (folder.parent / "pbem.py").write_text("print('a stranger')")
    assert start(folder, "doctor").stdout == "pbem doctor\n"
    (folder / "pyproject.toml").write_text("# a new version")
    assert ".[chess]" in start(folder).stdout
    config = folder / ".venv" / "pyvenv.cfg"
    config.write_text(config.read_text().replace("version = 3.", "version = 2."))
    assert "Making a place" in start(folder).stdout  # as when Python is upgraded in place


def test_an_old_python_is_told_so_and_leaves_nothing_behind(folder):
    as_old = "import sys; sys.version_info = (3, 9, 6); __file__ = 'x'; "
    as_old += "exec(open('start.py').read())"
    done = subprocess.run(
        [sys.executable, "-c", as_old], capture_output=True, text=True, cwd=folder
    )
    assert "Python 3.9, which is too old" in done.stderr
    assert not (folder / ".venv").exists()


def test_advice_names_the_command_that_the_host_has(monkeypatch):
    monkeypatch.setenv("STARTED_AS", "python3 start.py")
    assert own_command() == "python3 start.py"


@pytest.mark.slow
def test_each_library_that_is_imported_is_asked_for():
    extras = PROJECT["optional-dependencies"]
    asked = PROJECT["dependencies"] + [e for name in extras if name != "dev" for e in extras[name]]
    graph = grimp.build_graph("pbem", include_external_packages=True, cache_dir=None)
    libraries = {each.partition(".")[0] for each in graph.modules} - {"pbem"}
    sources = packages_distributions()
    imported = {canonicalize_name(sources[e][0]) for e in libraries - sys.stdlib_module_names}
    assert imported - {canonicalize_name(Requirement(each).name) for each in asked} == set()


@pytest.mark.parametrize(("machine", "is_held"), [("x86_64", True), ("arm64", False)])
def test_only_an_intel_mac_is_held_to_the_last_cryptography_with_a_wheel(machine, is_held):
    (pin,) = (Requirement(e) for e in PROJECT["dependencies"] if e.startswith("cryptography"))
    assert pin.marker.evaluate({"sys_platform": "darwin", "platform_machine": machine}) is is_held
    assert list(pin.specifier.filter(["48.0.1", "49.0.0"])) == ["48.0.1"]
