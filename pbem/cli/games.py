"""Commands that start games and move their logs."""

import json
from collections.abc import Callable
from typing import Any, BinaryIO, Literal

import click

from pbem.actions.host.games import CreateGame, HandOver, ImportGame
from pbem.audit import verify as audit
from pbem.audit.reading import MAX_BYTES
from pbem.cli.common import ENGLISH, GAME, TITLE, YES, as_host, guest_from, open_parts, run_action
from pbem.games.titles import titles
from pbem.present import exports
from pbem.present.api_state import creation
from pbem.present.names import game_name
from pbem.present.status import status_line
from pbem.present.words import words_in
from pbem.service.games.loading import load_table
from pbem.service.games.starting import NewGame, hours_from
from pbem.store.games import Pace

_USUAL = Pace()
_PLAYERS = click.argument("players", nargs=-1, required=True, metavar='"NAME <ADDRESS>"|bot ...')
_JSON = click.option("--json", "as_json", is_flag=True, help="Answer as the API does.")
_HEAD = click.option("--head", metavar="HASH", help="A hash from a mail, which must be in the log.")


def pace_options(command: Callable[..., None]) -> Callable[..., None]:
    usual_reminders = ",".join(map(str, _USUAL.reminder_hours))
    for option in (
        click.option(
            "--free-undo/--no-free-undo",
            default=_USUAL.free_undo,
            help="Whether a slip can be taken back without the others' leave.",
        ),
        click.option(
            "--on-timeout",
            type=click.Choice(["wait", "bot"]),
            default=_USUAL.on_timeout,
            show_default=True,
        ),
        click.option("--reminder-hours", default=usual_reminders, show_default=True),
        click.option("--turn-hours", default=_USUAL.turn_hours, show_default=True),
    ):
        command = option(command)
    return command


def pace_from(
    turn_hours: int, reminder_hours: str, on_timeout: Literal["wait", "bot"], free_undo: bool
) -> Pace:
    return Pace(turn_hours, hours_from(reminder_hours), on_timeout, free_undo)


def _rule_sets() -> str:
    return "; ".join(f"{name}: {' or '.join(each.rule_sets)}" for name, each in titles().items())


def _create(action: CreateGame | ImportGame, with_seats: bool, as_json: bool) -> None:
    host = as_host()
    table = load_table(host.services, run_action(host, action).games[0])
    if as_json:
        click.echo(json.dumps(creation(table, with_seats)))
    else:
        status = status_line(ENGLISH, table, table.services.timezone)
        click.echo(f"Game {table.row.id} ({game_name(table.row.id)}). {status}")


@click.command()
@_PLAYERS
@click.option("--start", is_flag=True, help="Vouch for the addresses, and start now in this order.")
@TITLE
@click.option("--rules", default="standard", show_default=True, help=_rule_sets())
@pace_options
@_JSON
def new(
    players: tuple[str, ...], start: bool, title: str, rules: str, as_json: bool, **pace: Any
) -> None:
    """Invite two to four players to a game."""
    plan = NewGame(tuple(map(guest_from, players)), rules.lower(), start, pace_from(**pace), title)
    _create(CreateGame(plan), start, as_json)


@click.command()
@GAME
@click.option(
    "--format",
    "form",
    type=click.Choice(list(exports.forms_of(*titles().values()))),
    default="log",
    show_default=True,
)
def export(game: str, form: str) -> None:
    """Write a game's log to standard output."""
    services = open_parts().services
    click.echo(
        exports.export(
            words_in(services.language), load_table(services, game), form, services.timezone
        ),
        nl=False,
    )


@click.command()
@click.argument("file", type=click.File("rb"))
@_HEAD
def verify(file: BinaryIO, head: str | None) -> None:
    """Check a log, with no server or settings."""
    try:
        click.echo("\n".join(audit.verify(file.read(MAX_BYTES + 1), head).lines))
    except audit.Unsound as fault:
        click.echo(fault)
        raise SystemExit(1) from None


@click.command("hand-over")
@GAME
@YES
def hand_over_command(game: str, yes: bool) -> None:
    """Close a game here, and write its log."""
    run_action(host := as_host(game), HandOver(), yes)
    click.echo(host.table.log(), nl=False)


@click.command("import")
@click.argument("file", type=click.File("rb"))
@_PLAYERS
@_HEAD
@pace_options
@_JSON
def import_command(
    file: BinaryIO, players: tuple[str, ...], head: str | None, as_json: bool, **pace: Any
) -> None:
    """Continue a game from its log. Name the players in seat order."""
    log, guests = file.read(MAX_BYTES + 1), tuple(map(guest_from, players))
    _create(ImportGame(log, guests, head, pace_from(**pace)), True, as_json)


COMMANDS = (new, export, verify, hand_over_command, import_command)
