"""What all commands share: the parts, logging, and errors as one line."""

import logging
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import click
from msgspec import DecodeError

from pbem.actions.action import Action, Outcome
from pbem.actions.actor import Actor, Proof
from pbem.actions.performing import Unconfirmed, perform
from pbem.audit.verify import Unsound
from pbem.backups.opening import StoreVanished
from pbem.backups.phrase import WrongPhrase
from pbem.bootstrap import Parts, assemble, wall_clock
from pbem.games.titles import DEFAULT_TITLE, titles
from pbem.mail.sending.transport import ServerTrouble
from pbem.present.problems import problem_in_words
from pbem.present.words import words_in
from pbem.service.games.seats import BOT, EASY_BOT, Guest
from pbem.service.inputs import comparable
from pbem.service.problems import Problem
from pbem.settings import BadSetting, find_settings
from pbem.store.application import DamagedGame
from pbem.store.archive import BadBackup
from pbem.store.database import StoreUnavailable
from pbem.store.retirement import Retired
from pbem.store.schema import NewerStore

ENGLISH = words_in("en")
_SIGNATURE = re.compile(r"[a-z2-7]{26,}", re.IGNORECASE)


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            message = problem_in_words(ENGLISH, problem)
        except (StoreVanished, Retired, WrongPhrase) as error:
            message = str(error)
        except StoreUnavailable as error:
            message = store_unavailable(error)
        except DecodeError as error:
            message = f"the store is damaged: {error}. Run `pbem restore --replace`"
        except ServerTrouble as error:
            message = f"no mail can be sent, so it is kept (PBEM_SMTP_URL): {error}"
        except BrokenPipeError:
            raise
        except (BadSetting, BadBackup, DamagedGame, NewerStore, Unsound, OSError) as error:
            message = str(error)
        raise click.ClickException(message)


def store_unavailable(error: StoreUnavailable) -> str:
    return f"the store (PBEM_DATABASE_URL or PBEM_DATA_DIR) is unavailable: {error}"


def open_parts(now: Callable[[], int] = wall_clock) -> Parts:
    parts = assemble(find_settings(os.environ), now)
    click.get_current_context().call_on_close(parts.close)
    return parts


TITLE = click.option(
    "--title",
    type=click.Choice(list(titles()), case_sensitive=False),
    default=DEFAULT_TITLE,
    show_default=True,
    help="Which game.",
)
YES = click.option("--yes", is_flag=True, help="Do not ask.")


def as_host(game: str | None = None) -> Actor:
    """Whoever can run a command can read the store, and so is the host."""
    return Actor(open_parts().services, Proof.HOST, game=game)


def run_action(actor: Actor, action: Action, yes: bool = False, insist: bool = False) -> Outcome:
    """Where the action asks first, it asks at a terminal. With `insist`, it asks a script too."""
    try:
        return perform(actor, action, agreed=yes or not (insist or sys.stdin.isatty()))
    except Unconfirmed as unconfirmed:
        asked = action.confirmation(ENGLISH, actor)
        click.confirm("\n".join((*asked.details, asked.question)), abort=True, err=True)
        return perform(actor, action, shown=unconfirmed.shown, agreed=True)


def own_command() -> str:
    """As it was typed, since it may not be on the PATH. `start.py` names itself."""
    return sys.argv[0] if Path(sys.argv[0]).name == "pbem" else os.getenv("STARTED_AS", "pbem")


def next_line(file: BinaryIO) -> str:
    """The file is read as bytes, so that two options can each take a line of standard input."""
    return file.readline().decode("utf-8-sig", "replace").rstrip("\r\n")


class _WithoutTokens(logging.Formatter):
    """Libraries log paths and addresses, and ours hold signatures."""

    def format(self, record: logging.LogRecord) -> str:
        return _SIGNATURE.sub("…", super().format(record))


def start_logging(level: int) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutTokens("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("pbem").setLevel(level)


def _as_id(_context: click.Context, _parameter: click.Parameter, text: str) -> str:
    return text.strip().lower()


GAME = click.argument("game", callback=_as_id)


def guest_from(text: str) -> Guest:
    """`Anna <anna@example.org>`, a bare address, `bot` or `easy bot`."""
    text = text.strip().rstrip(",")
    if bot := {"bot": BOT, "easy bot": EASY_BOT}.get(comparable(text)):
        return bot
    name, _, address = text.removesuffix(">").rstrip().rpartition("<" if "<" in text else " ")
    if re.search(r"\S@[^\s>]+(>|[,;])", name):
        raise click.ClickException(f"“{text}” names several players; give each its own argument")
    return Guest(name.strip().strip('"') or address.partition("@")[0], address)
