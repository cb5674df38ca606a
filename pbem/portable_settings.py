"""These are the settings that a backup takes along to another machine."""

from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from pbem.resources import SHIPPED_COMPONENTS
from pbem.settings import Settings

# The folders and the database belong to the machine. The servers and the password are typed anew.
_CARRIED = ("base_url", "host_email", "language", "timezone", "mail_from", "dkim_selector")
_FILES = {"components": "restored-box.toml", "dkim_key": "restored-dkim.pem"}


class PortableSettings(Struct):
    values: dict[str, str | bool]
    files: dict[str, bytes]  # what the settings that name a file found there

    @classmethod
    def of(cls, settings: Settings) -> Self:
        values = {name: str(value) for name in _CARRIED if (value := getattr(settings, name))}
        paths = {"components": settings.components, "dkim_key": settings.dkim_key}
        return cls(
            {**values, "games_only": settings.games_only},
            {
                name: path.read_bytes()
                for name, path in paths.items()
                if path and path != SHIPPED_COMPONENTS
            },
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        return msgspec.json.decode(text, type=cls)

    def as_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def unpack(self, folder: Path) -> dict[str, str | bool]:
        """This writes the files into the folder, and returns the settings with their new paths."""
        values = dict(self.values)
        for name, file in _FILES.items():
            if name in self.files:
                (folder / file).touch(mode=0o600)
                (folder / file).write_bytes(self.files[name])
                values[name] = str(folder / file)
        return values
