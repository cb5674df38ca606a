"""The automatic backups lie in one folder. Their names say all that is needed to manage them."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Self

from filelock import FileLock

DIGEST_LENGTH = 8
BEFORE_UPGRADE = "upgrade"  # in place of the digests, which only today's format has

_TIME = "%Y-%m-%dT%H%M%SZ"
_NAME = re.compile(
    r"(\d{4}-\d\d-\d\dT\d{6}Z)-(\w+)-(\w+)-n(\d+)-(\w+)-(\w+)-e(\d+)-d(\d+)\.backup", re.ASCII
)
_LATEST = 3
_PERIODS = {"%Y-%j": 7, "%G-%V": 5, "%Y-%m": 12}  # how many days, weeks and months keep one


def place_tag(location: str) -> str:
    return sha256(location.encode(errors="replace")).hexdigest()[:DIGEST_LENGTH]


@dataclass(frozen=True)
class BackupName:
    taken: int
    store: str  # the store's id
    place: str  # a digest of where that store was
    serial: int  # this orders a store's backups, whatever the clock has done
    content: str  # a digest of what the store held
    protections: str  # a digest of its protections
    erasures: int  # how many erasures have reached it
    damaged: int  # how many of its games are damaged

    @classmethod
    def parse(cls, text: str) -> Self | None:
        if not (match := _NAME.fullmatch(text)):
            return None
        time, store, place, serial, content, protections, erasures, damaged = match.groups()
        taken = int(datetime.fromisoformat(time.replace("-", "")).timestamp())
        return cls(
            taken, store, place, int(serial), content, protections, int(erasures), int(damaged)
        )

    @property
    def time(self) -> datetime:
        return datetime.fromtimestamp(self.taken, UTC)

    def __str__(self) -> str:
        return (
            f"{self.time:{_TIME}}-{self.store}-{self.place}-n{self.serial}-{self.content}"
            f"-{self.protections}-e{self.erasures}-d{self.damaged}.backup"
        )


@dataclass(frozen=True)
class BackupFolder:
    path: Path
    place: str  # a digest of where our store is
    has_siblings: bool = False  # the folders beside it are those of the user's other stores

    def file(self, name: BackupName) -> Path:
        return self.path / str(name)

    def _all(self) -> list[BackupName]:
        return list(filter(None, (BackupName.parse(e.name) for e in self.path.glob("*.backup"))))

    def of(self, store: str) -> list[BackupName]:
        """The newest comes first."""
        theirs = (each for each in self._all() if each.store == store)
        return sorted(theirs, key=lambda each: (each.serial, each.taken), reverse=True)

    def of_latest_store(self) -> list[BackupName]:
        """These are the backups of the store that was here last, or failing that, of any."""
        latest = max(
            self._all(), key=lambda e: (e.place == self.place, e.serial, e.taken), default=None
        )
        return self.of(latest.store) if latest else []

    def nearest_with(self, store: str) -> "BackupFolder":
        """A store that goes to another database or data folder finds its old backups so."""
        if self.of(store) or not self.has_siblings:
            return self
        siblings = (BackupFolder(each, each.name) for each in self.path.parent.glob("*"))
        holders = (each for each in siblings if each.of(store))
        return max(holders, key=lambda each: each.of(store)[0].taken, default=self)

    def next_serial(self, store: str, after: int) -> int:
        """Serials also rise from one store to the next one that is started in its place."""
        earlier = (e.serial for e in self._all() if e.store == store or e.place == self.place)
        return max([after, *earlier]) + 1

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One thread of one process at a time may change the folder."""
        self.create()
        with FileLock(self.path / ".lock"):
            yield

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """This gives the name for a backup that is not yet checked. It needs the lock."""
        scratch = self.path / ".draft"
        shutil.rmtree(scratch, ignore_errors=True)  # a killed process may have left one
        scratch.mkdir(mode=0o700)
        try:
            yield scratch / "draft"
        finally:
            shutil.rmtree(scratch)

    def thin(self, store: str) -> None:
        """Only periods that have a backup count, so neither a pause nor a wrong clock costs any."""
        names = self.of(store)
        kept = {*names[:_LATEST], *_newest_of_each(names, lambda each: each.damaged)}
        kept.update([each for each in names if each.content == BEFORE_UPGRADE][:1])
        for period, count in _PERIODS.items():
            kept.update(_newest_of_each(names, partial(_period_of, period))[:count])
        for name in set(names) - kept:
            self.file(name).unlink()


def _period_of(pattern: str, name: BackupName) -> str:
    return name.time.strftime(pattern)


def _newest_of_each(
    names: list[BackupName], group: Callable[[BackupName], object]
) -> list[BackupName]:
    newest: dict[object, BackupName] = {}
    for name in names:
        newest.setdefault(group(name), name)
    return list(newest.values())
