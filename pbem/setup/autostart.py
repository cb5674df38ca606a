"""Having the system run `pbem serve` for this user, also after a restart."""

import getpass
import plistlib
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_config_path

_COMMAND = (sys.executable, "-m", "pbem", "serve")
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


class NotInstalled(Exception):
    pass


def is_possible() -> bool:
    return bool(shutil.which("systemctl") or shutil.which("launchctl"))


def install(environment: Mapping[str, str]) -> str:
    """Starts the server, or starts it anew. Returns what the host should know."""
    if shutil.which("systemctl"):
        return _with_systemd(environment)
    if shutil.which("launchctl"):
        return _with_launchd(environment)
    raise NotInstalled("this system has neither systemd nor launchd")


def _with_systemd(environment: Mapping[str, str]) -> str:
    unit = _UNIT.format(
        environment=" ".join(_quoted(f"{name}={text}") for name, text in environment.items()),
        command=" ".join(map(_quoted, _COMMAND)),
    )
    _write(user_config_path("systemd") / "user" / "pbem.service", unit.encode())
    notes = "Its log: journalctl --user -u pbem. To stop it: systemctl --user disable --now pbem"
    try:
        _run("loginctl", "--no-ask-password", "enable-linger")
    except NotInstalled:
        linger = f"sudo loginctl enable-linger {getpass.getuser()}"
        notes += f"\nIt runs only while you are logged in, until you run: {linger}"
    for action in (["daemon-reload"], ["enable", "pbem"], ["restart", "pbem"]):
        _run("systemctl", "--user", *action)
    return notes


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _with_launchd(environment: Mapping[str, str]) -> str:
    library = Path.home() / "Library"
    agent, log = library / "LaunchAgents" / "pbem.plist", library / "Logs" / "pbem.log"
    if agent.exists():
        subprocess.run(["launchctl", "unload", agent], capture_output=True)  # it may not be loaded
    job = {
        "Label": "pbem",
        "ProgramArguments": _COMMAND,
        "EnvironmentVariables": dict(environment),
        "KeepAlive": True,
        "StandardErrorPath": str(log),
    }
    _write(agent, plistlib.dumps(job))
    _run("launchctl", "load", "-w", str(agent))
    return (
        f"It runs while you are logged in. Its log: {log}. To stop it: launchctl unload -w {agent}"
    )


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_bytes(content)


def _run(*command: str) -> None:
    try:
        subprocess.run(command, capture_output=True, text=True, check=True)
    except subprocess.CalledProcessError as error:
        raise NotInstalled(f"`{' '.join(command)}` failed: {error.stderr.strip()}") from None
    except OSError as error:
        raise NotInstalled(f"{command[0]}: {error.strerror}") from None
