"""`start.py`, on a tiny project whose installing needs no network."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

START = Path(__file__).parents[2] / "start.py"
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
    assert start(folder, "doctor").stdout == "pbem doctor\n"
    (folder / "pyproject.toml").write_text("# a new version")
    assert ".[chess]" in start(folder).stdout


def test_an_old_python_is_told_so_and_leaves_nothing_behind(folder):
    as_old = "import sys; sys.version_info = (3, 9, 6); __file__ = 'x'; "
    as_old += "exec(open('start.py').read())"
    done = subprocess.run(
        [sys.executable, "-c", as_old], capture_output=True, text=True, cwd=folder
    )
    assert "Python 3.9, which is too old" in done.stderr
    assert not (folder / ".venv").exists()
