"""The games that are installed, found by their entry points."""

import logging
import sys
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from pbem.games.interface import AnyTitle

ENTRY_POINTS = "pbem.games"
DEFAULT_TITLE = "cathedral"  # also that of every log that names none
DEFAULT_LABEL = "The Red Cathedral"  # here, so that reading the settings loads no game
_BUILT_IN = EntryPoint(DEFAULT_TITLE, f"pbem.games.{DEFAULT_TITLE}:TITLE", ENTRY_POINTS)

logger = logging.getLogger(__name__)


class UnknownTitle(LookupError):
    def __init__(self, name: str) -> None:
        super().__init__(f"the game {name[:40]!r} is not installed here")


@cache
def titles() -> dict[str, AnyTitle]:
    """All of them by name, the default first. A broken plug-in stops no other game."""
    found = {DEFAULT_TITLE: _load(_BUILT_IN)}
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            found.setdefault(entry.name, _load(entry))
        except Exception as error:
            # An entry point that names an extra is absent unless that extra is installed.
            if not (entry.extras and isinstance(error, ModuleNotFoundError)):
                logger.exception("the game %s cannot be loaded", entry.name)
    return found


def _load(entry: EntryPoint) -> AnyTitle:
    title: AnyTitle = entry.load()()
    title.name = entry.name
    return title


def title_named(name: str) -> AnyTitle:
    try:
        return titles()[name]
    except KeyError:
        raise UnknownTitle(name) from None


def default_title() -> AnyTitle:
    return titles()[DEFAULT_TITLE]


def folder_of(title: AnyTitle, name: str) -> Path | None:
    """Finds a game's `locales`, `templates` or `static`, beside the module of its class."""
    module = sys.modules[type(title).__module__]
    folder = Path(str(module.__file__)).with_name(name)
    return folder if module.__package__ and folder.is_dir() else None
