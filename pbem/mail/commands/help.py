"""The commands as `help` lists them, and as a mail's buttons type them."""

from pbem.actions.actor import Actor
from pbem.actions.answering import is_at_table
from pbem.actions.performing import is_offered
from pbem.games.titles import default_title
from pbem.mail.commands.commands import COMMANDS
from pbem.translator import Translator


def listed_commands(words: Translator, actor: Actor) -> list[tuple[str, str]]:
    """Each that is possible now, as this reader would type it, and what it does."""
    typed, summaries = examples(words), _summaries(words)
    title = actor.table.title if is_at_table(actor) else default_title()
    if title.planner and (example := title.planner.example(words)):
        typed["plan"] = example
    if not title.scores_unfinished:
        del summaries["end game"]
    return [
        (typed[name], summaries.get(name) or command.action.meaning(words, actor))
        for name, command in COMMANDS.items()
        if is_offered(actor, command.action)
    ]


def examples(words: Translator) -> dict[str, str]:
    return {
        "help": words.pgettext("command", "help"),
        "board": words.pgettext("command", "board"),
        "rules": words.pgettext("command", "rules"),
        "history": words.pgettext("command", "history"),
        "log": words.pgettext("command", "log"),
        "hint": words.pgettext("command", "hint"),
        "accept": words.pgettext("command", "accept"),
        "decline": words.pgettext("command", "decline"),
        "snooze": words.pgettext("command", "snooze"),
        "notes": words.pgettext("command", "notes: my idea for later"),
        "plan": words.pgettext("command", "plan {move}", move=default_title().example_move(words)),
        "cancel plan": words.pgettext("command", "cancel plan"),
        "undo": words.pgettext("command", "undo"),
        "poke": words.pgettext("command", "poke"),
        "more time": words.pgettext("command", "give time"),
        "propose bot": words.pgettext("command", "propose bot"),
        "propose person": words.pgettext("command", "propose Eva eva@example.org"),
        "end game": words.pgettext("command", "end game"),
        "draw": words.pgettext("command", "offer a draw"),
        "agree": words.pgettext("command", "agree"),
        "object": words.pgettext("command", "object"),
        "seat bot": words.pgettext("command", "seat bot"),
        "invite": words.pgettext("command", "invite Eva eva@example.org"),
        "start": words.pgettext("command", "start"),
        "resign": words.pgettext("command", "resign"),
        "rematch": words.pgettext("command", "rematch"),
        "name table": words.pgettext("command", "name table: Friday game"),
        "cancel table": words.pgettext("command", "cancel table"),
        "new game": words.pgettext("command", "new game with Anna and a bot"),
        "games": words.pgettext("command", "my games"),
        "tables": words.pgettext("command", "tables"),
        "standings": words.pgettext("command", "standings"),
        "offer": words.pgettext("command", "offer a table for 3"),
        "join": words.pgettext("command", "join Suzdal 42"),
        "leave": words.pgettext("command", "leave table"),
        "sit out": words.pgettext("command", "sit out"),
        "league": words.pgettext("command", "play league"),
        "away": words.pgettext("command", "away until Monday"),
        "back": words.pgettext("command", "back"),
        # Translators: name a language other than your own
        "language": words.pgettext("command", "language Czech"),
        "time zone": words.pgettext("command", "time zone Europe/Prague"),
        "quiet hours": words.pgettext("command", "quiet hours 22 to 8"),
        "digest": words.pgettext("command", "digest on"),
        "receipts": words.pgettext("command", "receipts off"),
        "ask again": words.pgettext("command", "ask again"),
        "change address": words.pgettext("command", "new address me@example.org"),
        "cancel address": words.pgettext("command", "cancel address"),
        "stop": words.pgettext("command", "stop mail"),
        "resume": words.pgettext("command", "resume"),
        "revoke": words.pgettext("command", "revoke links"),
    }


def _summaries(words: Translator) -> dict[str, str]:
    """For the commands whose meaning depends on their arguments."""
    return {
        "plan": words._("Leave your next move in advance"),
        "propose person": words._("Propose that someone else takes over"),
        "end game": words._("Propose to end the game; add “and score” to count the points"),
        "invite": words._("Invite someone else to the declined seat"),
        "new game": words._("Start a game with people whom you know here, or with bots"),
        "offer": words._("Offer a table that any member can join"),
        "join": words._("Join an open table"),
        "leave": words._("Leave an open table"),
        "away": words._("Stop your clocks for some days, or until a date"),
        "language": words._("Change your language"),
        "time zone": words._("Change your time zone"),
        "quiet hours": words._("Change your quiet hours"),
        "change address": words._("Move your games to another address"),
    }
