"""The mails that a player asks for by a command: the board, help, the rules and the like."""

from pbem.games.titles import default_title
from pbem.mail.commands.help import listed_commands
from pbem.mail.writing.answers import actor_of, answer_mail, answer_view
from pbem.mail.writing.at_table import AtTable
from pbem.mail.writing.club_mails import open_tables, standings
from pbem.mail.writing.personal_mails import games
from pbem.mail.writing.views import MailView, Reader, Story
from pbem.present.chronicle import items
from pbem.service.notifications.answer_kinds import CommandMail

MOST_HISTORY = 300  # entries; more would pass the size at which Gmail clips a mail


@answer_mail
def asked_for(content: CommandMail, reader: Reader, at: AtTable | None) -> MailView:
    words = reader.words
    if content.command == "help":
        view = _help(reader, at)
    elif content.command == "rules":
        view = answer_view("rules", words._("How to play"))
        rules = (at.title if at else default_title()).rules_in_short(words)
        view.stories = [Story(heading, text, None) for heading, text in rules.items()]
    elif content.command in ("games", "tables", "standings"):
        view = {"games": games, "tables": open_tables, "standings": standings}[content.command](
            reader
        )
    elif content.command == "said" or at is None:
        headline = words._("Your message is at the table")
        view = answer_view("receipt", headline, words._("No move was played."))
    else:
        view = {"board": _board, "history": _history, "log": _log}[content.command](at)
    if at and at.seat.status == "seated" and not view.buttons:
        view.buttons = [at.button()]
    return view


def _help(reader: Reader, at: AtTable | None) -> MailView:
    words = reader.words
    view = answer_view("help", words._("What you can reply now"))
    if at and at.prompt:
        view.headline = words._("How to write a move")
        view.paragraphs.append(at.title.how_to_write(words))
        examples = at.title.notation_help(words, at.table.aggregate.position)
        view.help = [(each.move, each.label) for each in examples]
    if at and at.seat.status == "seated":
        view.paragraphs.append(words._("To talk to the table, begin a line with “say”."))
    view.commands = listed_commands(words, actor_of(reader, at))
    return view


def _board(at: AtTable) -> MailView:
    view = answer_view("board", at.reader.words._("Today's board"))
    at.add_news(view)
    at.add_board(view)
    return view


def _history(at: AtTable) -> MailView:
    words, table = at.reader.words, at.table
    left_out = max(0, table.row.version - MOST_HISTORY)
    told = [" ".join(item.sentences) for item in items(words, table, table.entries(after=left_out))]
    view = answer_view("history", words._("The game so far"), *told)
    if left_out:
        view.paragraphs.insert(
            0, words._("The earlier moves are in the log. Reply “log” to get it.")
        )
    view.head = table.row.head
    return view


def _log(at: AtTable) -> MailView:
    words = at.reader.words
    about = words._("The log is attached. “pbem verify FILE” checks it.")
    view = answer_view("log", words._("The log"), about)
    at.add_log(view)
    return view
