"""The autostart on macOS and Windows, with stand-ins for their commands."""

import plistlib
import subprocess
import sys

import pytest

from pbem.setup import autostart, systems
from pbem.translator import ENGLISH


@pytest.fixture
def calls(monkeypatch, tmp_path):
    made = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr(systems, "_run", lambda *command: made.append(command))
    return made


def test_launchd_gets_the_store_and_a_denied_folder_is_named(calls, monkeypatch, on_sqlite):
    monkeypatch.setattr(autostart, "manager", systems.Launchd)
    monkeypatch.setattr(autostart, "PATIENCE", 0)
    autostart.turn_on(ENGLISH, on_sqlite, is_running=True)
    job = plistlib.loads(systems.Launchd().file.read_bytes())
    assert job["ProgramArguments"] == [sys.executable, "-m", "pbem", "serve", "--service"]
    assert job["EnvironmentVariables"] == on_sqlite

    with pytest.raises(autostart.NotStarted, match="Downloads, Documents and Desktop"):
        autostart.turn_on(ENGLISH, on_sqlite)
    assert [each[1] for each in calls] == ["unload", "load", "unload"]
    assert not autostart.is_on()


def test_the_service_gets_whole_paths_as_it_starts_in_another_folder(calls, monkeypatch, tmp_path):
    monkeypatch.setattr(autostart, "manager", systems.Launchd)
    monkeypatch.chdir(tmp_path)
    names = (
        "PBEM_DATA_DIR",
        "PBEM_BACKUP_DIR",
        "PBEM_COMPONENTS",
        "PBEM_DKIM_KEY",
        "SSL_CERT_FILE",
    )
    autostart.turn_on(ENGLISH, {name: name.lower() for name in names}, is_running=True)
    job = plistlib.loads(systems.Launchd().file.read_bytes())
    assert job["EnvironmentVariables"] == {name: str(tmp_path / name.lower()) for name in names}


@pytest.mark.slow
def test_windows_runs_a_launcher_that_has_the_settings_and_keeps_a_log(calls, tmp_path):
    windows, store = systems.Windows(), tmp_path / "Moje hry ž"
    windows.install(["doctor"], {"PBEM_DATA_DIR": str(store)})
    subprocess.run([sys.executable, windows.file], check=True)
    (log,) = tmp_path.rglob("pbem.log")
    assert str(store) in log.read_text("utf-8")
    windows.remove()
    added, deleted = calls
    assert "pythonw.exe" in added[-2] and str(windows.file) in added[-2]
    assert (deleted[:5], windows.file.exists()) == (("reg", "delete", *added[2:5]), False)


def test_on_windows_a_service_that_is_too_late_is_ended(calls, monkeypatch, on_sqlite):
    windows = systems.Windows()
    monkeypatch.setattr(systems.Windows, "_command", ["sleep", "60"])
    monkeypatch.setattr(autostart, "manager", lambda: windows)
    monkeypatch.setattr(autostart, "PATIENCE", 0)
    with pytest.raises(autostart.NotStarted, match="turned off again"):
        autostart.turn_on(ENGLISH, on_sqlite)
    assert windows._started.poll() is not None
