"""Changing the settings file, and leaving alone whatever else the host has written in it."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from stat import S_IRGRP, S_IROTH
from tempfile import mkstemp
from typing import Any

import tomlkit

from pbem.settings import BadSetting, read_setting, setting_named
from pbem.textfiles import UnreadableFile, decode_text, read_toml

_HEADING = "# pbem's settings. This file can hold a password, so keep it private.\n"


def can_be_saved(path: Path) -> bool:
    """Saving puts a new file in its place, which must never happen to a device."""
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        return False
    return os.access(next(filter(os.path.exists, path.resolve().parents)), os.W_OK)


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        try:
            table = read_toml(path) if path.exists() else {}
        except UnreadableFile as error:
            raise BadSetting("config", f"{path}: {error}") from None
        self.values: dict[str, Any] = {setting_named(key): each for key, each in table.items()}

    def kept(self, name: str) -> Any:
        try:
            return read_setting(name, str(self.values[name]))
        except (KeyError, BadSetting):  # setup is also the way to mend a wrong one
            return None

    def is_of(self, address: str) -> bool:
        """Whether the file is about this mail account."""
        sender = self.kept("mail_from")
        return bool(sender and sender.addr_spec == address)

    @contextmanager
    def draft(self, changes: Mapping[str, str | bool | None]) -> Iterator[Path]:
        """A private copy with the changes, to try them. None removes a setting."""
        if not can_be_saved(self.path):
            raise BadSetting("config", f"{self.path} cannot be written")
        text = decode_text(self.path.read_bytes()) if self.path.exists() else _HEADING
        document = tomlkit.parse(text)
        spelt = {setting_named(key): key for key in document}
        for name, value in changes.items():
            if value is None:
                document.pop(spelt.get(name, name), None)
            else:
                document[spelt.get(name, name)] = value
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, name = mkstemp(dir=self.path.parent, suffix=".toml")
        try:
            with os.fdopen(handle, "w", encoding="utf-8") as file:
                tomlkit.dump(document, file)
                file.flush()
                os.fsync(handle)
            yield Path(name)
        finally:
            Path(name).unlink(missing_ok=True)

    def save(self, changes: Mapping[str, str | bool | None]) -> None:
        with self.draft(changes) as draft:
            if self.path.exists() and hasattr(os, "chown"):
                _keep_readers(self.path.stat(), draft)
            draft.replace(self.path)


def _keep_readers(old: os.stat_result, draft: Path) -> None:
    """Root may be changing a file that the server reads as its owner, or by its group."""
    is_for_group = old.st_mode & (S_IRGRP | S_IROTH) == S_IRGRP
    os.chown(draft, old.st_uid, old.st_gid if is_for_group else -1)
    draft.chmod(0o640 if is_for_group else 0o600)
