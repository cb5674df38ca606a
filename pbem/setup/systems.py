"""How each system is told to run a command for this user, now and after each restart."""

import getpass
import plistlib
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_config_path, user_log_path

from pbem.translator import Translator


class Manager(ABC):
    """Its methods raise `OSError`."""

    @property
    @abstractmethod
    def file(self) -> Path:
        """It is there while the service is on."""

    @abstractmethod
    def install(self, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        """`arguments` are those of `pbem`."""

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def stop(self) -> None:
        """Give up what `start` has begun, so that it is not retried and does not come up late."""

    def remove(self) -> None:
        """A server that is running goes on."""
        self.file.unlink(missing_ok=True)

    @abstractmethod
    def notes(self, words: Translator) -> list[str]: ...

    def _write(self, content: bytes) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        self.file.touch(mode=0o600)
        self.file.write_bytes(content)


def manager() -> Manager | None:
    if sys.platform == "win32":
        return Windows()
    if shutil.which("systemctl"):
        return Systemd()
    return Launchd() if shutil.which("launchctl") else None


_UNIT = """\
[Unit]
Description=pbem, games by mail

[Service]
Environment={environment}
ExecStart={command}
Restart=on-failure
RestartSec=5
KillMode=mixed
UMask=0077

[Install]
WantedBy=default.target
"""


class Systemd(Manager):
    _lingers = False

    @property
    def file(self) -> Path:
        return user_config_path("systemd") / "user" / "pbem.service"

    def install(self, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        unit = _UNIT.format(
            environment=" ".join(_quoted(f"{name}={text}") for name, text in environment.items()),
            command=" ".join(map(_quoted, [sys.executable, "-m", "pbem", *arguments])),
        )
        self._write(unit.encode())
        with suppress(OSError):
            _run("loginctl", "--no-ask-password", "enable-linger")
            self._lingers = True
        _run("systemctl", "--user", "daemon-reload")
        _run("systemctl", "--user", "enable", "pbem")

    def start(self) -> None:
        _run("systemctl", "--user", "restart", "pbem")

    def stop(self) -> None:
        with suppress(OSError):
            _run("systemctl", "--user", "stop", "pbem")

    def remove(self) -> None:
        with suppress(OSError):  # it may never have been enabled
            _run("systemctl", "--user", "disable", "pbem")
        super().remove()

    def notes(self, words: Translator) -> list[str]:
        log = words._("Its log: {log}", log="journalctl --user -u pbem")
        linger = words._(
            "It runs only while you are logged in, until you run: {command}",
            command=f"sudo loginctl enable-linger {getpass.getuser()}",
        )
        return [log] if self._lingers else [log, linger]


class Launchd(Manager):
    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / "pbem.plist"

    @property
    def _log(self) -> Path:
        return Path.home() / "Library" / "Logs" / "pbem.log"

    def install(self, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        job = {
            "Label": "pbem",
            "ProgramArguments": [sys.executable, "-m", "pbem", *arguments],
            "EnvironmentVariables": dict(environment),
            "KeepAlive": {"SuccessfulExit": False},  # so that the host can stop it
            "RunAtLoad": True,
            "StandardErrorPath": str(self._log),
        }
        self._write(plistlib.dumps(job))

    def start(self) -> None:
        self.stop()
        _run("launchctl", "load", "-w", str(self.file))

    def stop(self) -> None:
        with suppress(OSError):  # it may not be loaded
            _run("launchctl", "unload", str(self.file))

    def notes(self, words: Translator) -> list[str]:
        return [
            words._("It runs while you are logged in."),
            words._("Its log: {log}", log=self._log),
        ]


_LAUNCHER = """\
# Windows runs this when you log in. The host's page of pbem turns that on and off.
import os, runpy, sys
os.environ.update({environment!r})
sys.stdout = sys.stderr = open({log!r}, "w", encoding="utf-8", buffering=1)
sys.argv[1:] = {arguments!r}
runpy.run_module("pbem", run_name="__main__")
"""
_RUN_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"


class Windows(Manager):
    """The user's own list of programs to run at login, which needs no administrator."""

    _started: subprocess.Popen[bytes]

    @property
    def file(self) -> Path:
        return user_config_path("pbem") / "autostart.pyw"

    @property
    def _log(self) -> Path:
        return user_log_path("pbem") / "pbem.log"

    @property
    def _command(self) -> list[str]:
        return [str(Path(sys.executable).with_name("pythonw.exe")), str(self.file)]  # no window

    def install(self, arguments: Sequence[str], environment: Mapping[str, str]) -> None:
        self._log.parent.mkdir(parents=True, exist_ok=True)
        launcher = _LAUNCHER.format(
            environment=dict(environment), log=str(self._log), arguments=list(arguments)
        )
        self._write(launcher.encode())
        _run(
            "reg", "add", _RUN_KEY, "/v", "pbem", "/d", subprocess.list2cmdline(self._command), "/f"
        )

    def start(self) -> None:
        nowhere = subprocess.DEVNULL
        self._started = subprocess.Popen(
            self._command, stdin=nowhere, stdout=nowhere, stderr=nowhere
        )

    def stop(self) -> None:
        self._started.kill()
        self._started.wait()

    def remove(self) -> None:
        with suppress(OSError):  # it may never have been added
            _run("reg", "delete", _RUN_KEY, "/v", "pbem", "/f")
        super().remove()

    def notes(self, words: Translator) -> list[str]:
        return [
            words._("It runs while you are logged in."),
            words._("Its log: {log}", log=self._log),
        ]


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _run(*command: str) -> None:
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise OSError(f"{' '.join(command)}: {done.stderr.decode(errors='replace').strip()}")
