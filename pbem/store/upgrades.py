"""What each format does to the rows of an older store, once, so that no reader needs to.

A step runs after today's columns have been added. It uses plain SQL and JSON, because the row
classes describe only today's rows.
"""

import json
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from pbem.games.titles import DEFAULT_TITLE
from pbem.log import commands
from pbem.log.aggregate import GameAggregate, project
from pbem.log.chain import seal, unseal
from pbem.store.application import GameApplication
from pbem.store.database import Database
from pbem.store.game_names import game_name

_DAY = 24 * 3600
# Format 2's commands, with the action that each became and the arguments that it keeps.
_ACTIONS: dict[str, Callable[[dict[str, str]], dict[str, Any]]] = {
    "accept": lambda d: {"type": "accept", "words": d["dice"]},
    "add address": lambda d: {"type": "add-sender", "email": d["answerer"]},
    "away": lambda d: {"type": "away", "days": int(d["days"]), "until": int(d["until"])},
    "change address": lambda d: {"type": "new-address", "email": d["email"]},
    "confirm address": lambda d: {
        "type": "confirm-address" if "answerer" in d else "approve-address",
        "request": d["request"],
    },
    **dict.fromkeys(("language", "time zone"), lambda d: {"type": "preferences", **d}),
}
_SAME_NAME = ("back", "decline", "poke", "rematch", "resign", "resume", "revoke", "snooze", "stop")


def _edited(database: Database, table: str, column: str) -> Iterator[tuple[str, Any]]:
    """Yields each row's id and decoded JSON, and stores what the loop's body changes in it."""
    sql = f"SELECT id, {column} FROM {table} WHERE {column} <> 'null'"
    for key, text in map(tuple, database.execute(sql)):
        yield key, (value := json.loads(text))
        if value != json.loads(text):
            _put(database, table, column, key, value)


def _put(database: Database, table: str, column: str, key: str, value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    database.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", (text, key))


def _replayed(database: Database, game: str) -> GameAggregate | None:
    """None for a game whose log is damaged, which is left as it is."""
    try:
        entries = (unseal(each.state) for each in database.recorder.select_events(game))
        aggregate = reduce(project, entries, None)
    except (ValueError, LookupError, TypeError):
        return None
    head = database.execute("SELECT head FROM games WHERE id = ?", (game,))[0][0]
    return aggregate if aggregate and aggregate.head == head else None


def _complete_rows_of_format_1(database: Database) -> None:
    """A store of format 2 may still hold these, as that format had no step of its own."""
    for _, proposal in _edited(database, "games", "proposal"):
        proposal.setdefault("id", "first")
    _complete_old_mail(database)
    latest = database.execute("SELECT COALESCE(MAX(created), 0) FROM outbox")[0][0]
    for _, absence in _edited(database, "people", "absence"):
        if absence.get("since") is None:
            absence["since"] = absence["until"] + (latest - absence["until"]) // _DAY * _DAY
    _mark_talk_as_mailed(database)


def _complete_old_mail(database: Database) -> None:
    """Format 1 left out some facts that these kinds of mail now hold."""
    about = """SELECT seat, person, created, (SELECT clock FROM games WHERE id = outbox.game)
        FROM outbox WHERE id = ?"""
    for key, mail in _edited(database, "outbox", "content"):
        seat, person, created, clock = database.execute(about, (key,))[0]
        match mail:
            case {"type": "Notice", "topic": "proposed"} if not mail.get("why"):
                mail["why"] = "first"
            case {"type": "Notice", "topic": "more-time"} if not mail.get("by"):
                mail |= {"by": mail["about"], "about": seat, "number": json.loads(clock)["started"]}
            case {"type": "Trouble", "topic": "rejected"}:
                del mail["topic"]
                mail |= {"type": "Undelivered", "fault": "other", "answer": ""}
            case {"type": "ConfirmAddress", "email": email} if not mail.get("request"):
                mail["request"] = email
                asked = {"id": email, "email": email, "purpose": "move"}
                database.execute(
                    "UPDATE people SET pending = ? "
                    "WHERE id = ? AND email <> ? AND pending = 'null'",
                    (json.dumps(asked | {"expires": created + 7 * _DAY}), person, email),
                )


def _mark_talk_as_mailed(database: Database) -> None:
    """Format 1 mailed whatever had been said since a player's last turn."""
    for (game,) in database.execute("SELECT DISTINCT game FROM remarks"):
        aggregate = _replayed(database, game)
        for colour, turn in aggregate.last_turns.items() if aggregate else ():
            database.execute(
                """UPDATE seats SET last_remark_mailed =
                    (SELECT MAX(id) FROM remarks WHERE game = ? AND after_seq < ?)
                WHERE game = ? AND colour = ? AND last_remark_mailed IS NULL""",
                (game, turn.seq, game, colour),
            )


def _to_format_3(database: Database) -> None:
    _complete_rows_of_format_1(database)
    _log_scores(database)
    _store_answers_as_facts(database)
    _store_orders_as_actions(database)
    _make_room_for_titles(database)
    for (game,) in database.execute("SELECT id FROM games UNION SELECT id FROM open_tables"):
        sql = "INSERT INTO game_names (id, game) VALUES (?, ?) ON CONFLICT DO NOTHING"
        database.execute(sql, (game_name(game), game))
    for index in ("standings_by_points", "standings_by_rating"):
        database.execute(f"DROP INDEX IF EXISTS {index}")
    # Two markers among the rate limits became a part of the game's row.
    database.execute(
        "UPDATE games SET last_day_told = TRUE WHERE 'last-day:' || id IN (SELECT id FROM counters)"
    )
    database.execute("DELETE FROM counters WHERE substr(id, 1, 9) IN ('last-day:', 'forgiven:')")
    # A mail's role was the start of its id.
    for role in ("digest", "later", "own"):
        database.execute("UPDATE outbox SET role = ? WHERE id LIKE ?", (role, f"{role}-%"))
    # Whoever typed a new address, the player has yet to agree to it.
    for _, pending in _edited(database, "people", "pending"):
        pending["by_host"] = pending["purpose"] == "move" and pending.get("player_agrees", False)
        pending["player_agrees"] = False
    # Moves may have been played since these were made, so they lapse at the next tick.
    for game, proposal in _edited(database, "games", "proposal"):
        if proposal.get("needs_everyone"):
            proposal["passes_at"] = 0
            database.execute("UPDATE games SET wake_at = 0 WHERE id = ?", (game,))


def _store_answers_as_facts(database: Database) -> None:
    """Answers were stored as sentences, which may hold names. Those that have gone are deleted."""
    for key, mail in _edited(database, "outbox", "content"):
        if mail["type"] == "Answer" and mail["command"] == "welcome":
            mail["type"] = "Welcome"
        if mail["type"] in ("Receipt", "Done", "Confirm", "Refusal"):
            database.execute("DELETE FROM outbox WHERE id = ? AND status = 'sent'", (key,))
            for sentences in ("also_done", "sentences", "acts"):
                mail.pop(sentences, None)
            if mail.get("why") == "grave":
                mail["why"] = "doubt"
            if "explanation" in mail:
                mail["problem"] = {
                    "cause": "move-refused",
                    "facts": {"why": mail.pop("explanation")},
                }


def _store_orders_as_actions(database: Database) -> None:
    """A question about any other command is closed, as it did not keep what it had shown."""
    for key, pending in _edited(database, "questions", "pending"):
        old, said = pending["orders"], pending.pop("say")
        actions = [{"type": "say", "text": said}] if said else []
        for command, details in ((each["command"], each["details"]) for each in old):
            if command in _ACTIONS or command in _SAME_NAME:
                actions.append(_ACTIONS[command](details) if details else {"type": command})
            else:
                database.execute("UPDATE questions SET is_answered = TRUE WHERE id = ?", (key,))
            if "answerer" in details:
                pending["answerer"] = details["answerer"]
                pending["to_new_mailbox"] = command == "confirm address"
        pending["orders"] = [{"action": each} for each in actions]


def _make_room_for_titles(database: Database) -> None:
    """`title` was a table's name, and a plan had columns that only the default game fills."""
    database.execute("UPDATE open_tables SET name = title, title = ?", (DEFAULT_TITLE,))
    if "title" in database.columns_of("games"):
        database.execute("UPDATE games SET name = title")
        database.execute("ALTER TABLE games DROP COLUMN title")
    for _, plan in _edited(database, "seats", "plan"):
        _gather_facts(plan)
    for _, mail in _edited(database, "outbox", "content"):
        if mail["type"] == "PlanFailed":
            _gather_facts(mail["plan"])


def _gather_facts(plan: dict[str, Any]) -> None:
    plan["shown"] += "!" if plan.pop("is_last_turn", False) else ""
    plan["facts"] = {name: plan.pop(name, []) for name in ("paid", "gained", "effects")}


def _log_scores(database: Database) -> None:
    """That a game was scored as it stood moves from its row into its log."""
    if "scored" not in database.columns_of("games"):
        return
    application = GameApplication(database)
    for (game,) in database.execute("SELECT id FROM games WHERE scored"):
        if aggregate := _replayed(database, game):
            (last,) = application.entries(game, aggregate.version - 1, aggregate.version)
            entry = seal(last.seq + 1, last.at, commands.score_as_it_stands(aggregate), last.hash)
            application.append(game, [entry])
            sql = "UPDATE games SET version = ?, head = ? WHERE id = ?"
            database.execute(sql, (entry.seq, entry.hash, game))
    database.execute("ALTER TABLE games DROP COLUMN scored")


DATA_STEPS: dict[int, Callable[[Database], None]] = {3: _to_format_3}
