"""Why a request was turned down."""

from pbem.service.club.contacts import known_name, marked
from pbem.service.problems import GameProblem, Problem, ProblemFacts
from pbem.service.services import Services
from pbem.translator import Translator


def stored_problem_in_words(words: Translator, services: Services, stored: ProblemFacts) -> str:
    """The people whom it is about get the names that they have now."""
    names = [known_name(services, each) or words._("A former player") for each in stored.people]
    labels = (
        marked(name, person) if names.count(name) > 1 else name
        for name, person in zip(names, stored.people, strict=True)
    )
    problem = Problem(stored.cause)
    problem.facts = {"names": ", ".join(labels), **stored.facts}
    return problem_in_words(words, problem)


def problem_in_words(words: Translator, problem: Problem) -> str:
    facts = problem.facts
    match problem.cause:
        case "no-such-game":
            return words._("There is no game with the id “{game}”.", **facts)
        case "no-such-person":
            return words._("Nobody here has that address.")
        case "no-such-seat":
            return words._("That player is not in this game.")
        case "player-count" if facts["low"] == facts["high"]:
            return words._("This game has {low} players; name them all, in seat order.", **facts)
        case "player-count":
            return words._("A game needs {low} to {high} players.", **facts)
        case "name-missing":
            return words._("Every person needs a name.")
        case "email-missing":
            return words._("{name} needs a mail address.", **facts)
        case "too-long":
            return words._("“{start}…” is too long. The limit is {limit} characters.", **facts)
        case "bad-email":
            return words._("“{email}” is not a mail address that can be used.", **facts)
        case "email-twice":
            return words._(
                "{email} is in this game already. Each player needs their own address.", **facts
            )
        case "email-in-use":
            return words._("{email} belongs to another player here.", **facts)
        case "bad-language":
            return words._("“{language}” is not one of the languages here: {known}.", **facts)
        case "bad-timezone":
            return words._("“{zone}” is not a time zone. One looks like Europe/Prague.", **facts)
        case "bad-rules":
            return words._("The rule sets are: {known}.", **facts)
        case "bad-title":
            return words._("The games here are: {known}.", **facts)
        case "bad-number":
            return words._("“{given}” must be a whole number from {low} to {high}.", **facts)
        case "not-now":
            return words._("That is not possible as things stand now.")
        case "not-playing":
            return words._("Only a game that has begun and is not over can be handed over.")
        case "no-such-mail":
            return words._("No mail with that id is waiting or has failed.")
        case "link-is-old":
            return words._("This link only shows the game. Sign in, or use a newer mail.")
        case "too-often":
            return words._("That has been done often enough for now. Please try again later.")
        case "allowance":
            return words._(
                "That is more than you have left. Days away left this year: {days}.", **facts
            )
        case "too-far-ahead":
            return words._("An absence can be planned two years ahead at most.")
        case "cannot-continue":
            return words._("Only a game that has begun and is not over can be imported.")
        case "imported-before":
            return words._("This log was already imported here today.")
        case "store-not-empty":
            return words._("This store already holds games or people. Restore into an empty one.")
        case "store-in-use":
            return words._("A server is using this store. Stop it first.")
        case "mail-stopped":
            return words._("Mail to this player is stopped. They can sign in to turn it on again.")
        case "game-over":
            return words._("This game is over.")
        case "not-your-turn":
            return words._("It is not your turn.")
        case "nobody-awaited":
            return words._("The game is not waiting for another player's move.")
        case "nobody-declined":
            return words._("No seat is free at this table.")
        case "is-away":
            return words._(
                "{name} is away, and is left in peace until they are back.", name=facts["names"]
            )
        case "too-late-to-snooze":
            return words._("The deadline has passed, so the bot cannot be put off again.")
        case "not-overdue":
            return words._(
                "A seat can be handed on only when its player is a week past the deadline."
            )
        case "proposal-open":
            return words._("Another proposal is open. Answer that one first.")
        case "proposal-changed":
            return words._("That proposal is no longer open, so nothing was done.")
        case "object-by-moving":
            return words._("To stop this proposal, play your move.")
        case "link-used":
            return words._("This link has been used. Ask for a new one.")
        case "request-gone":
            return words._("This request was cancelled, replaced or is over a week old.")
        case "not-a-member":
            return words._("This is for the club's members.")
        case "name-unknown":
            return words._("Nobody whom you can invite is called “{given}”.", **facts)
        case "name-unclear":
            return words._("“{given}” could be: {names}. Say which.", **facts)
        case "player-twice":
            return words._("Somebody is named twice.")
        case "inviting-not-allowed":
            return words._("Only the host can invite a new address.")
        case "not-the-starter":
            return words._("Only whoever started this table can do that.")
        case "already-begun":
            return words._("That game has already begun.")
        case "table-gone":
            return words._("That table is no longer offered.")
        case "table-full":
            return words._("Somebody else has just taken the last seat.")
        case "list-empty":
            return words._("There is nobody in this list.")
        case "no-header":
            return words._(
                "No heading row was found. One column must be Name or Jméno "
                "and one E-mail, in a CSV or xlsx file. A vCard file needs none."
            )
        case "column-twice":
            return words._("These columns mean the same, so keep only one: {names}.", **facts)
        case "row-twice":
            return words._("{email} is in row {row} too, with another name or language.", **facts)
        case "list-too-large":
            return words._("A list may have {rows} rows and {megabytes} MB at most.", **facts)
        case "workbook-too-large":
            return words._(
                "This workbook is too large to read; it may unpack to {megabytes} MB at most. "
                "Copy the list into a new one, or save it as CSV UTF-8.",
                **facts,
            )
        case "list-format":
            return words._(
                "This is an old xls file, or has a password. Save it as xlsx with no password."
            )
        case "list-cards":
            return words._("This vCard file is damaged. Export the contacts again, or as CSV.")
        case "list-encoding":
            return words._(
                "This file does not say which alphabet it uses, so accented names would come "
                "out wrong. Save it as xlsx, or as CSV UTF-8."
            )
        case "no-such-season":
            return words._("There is no season “{given}”. The seasons are: {names}", **facts)
        case "season-exists":
            return words._("There is a season “{given}” already.", **facts)
        case "too-few-members":
            return words._("There are too few members to fill a table. Import them first.")
        case "season-over":
            return words._("That season is over.")
        case "no-last-day":
            return words._("No game of this round has a last day.")
        case "no-round-left":
            return words._("This is the last round. A newcomer can only take over a seat.")
        case "in-this-round":
            return words._("That member has a seat in this round already.")
        case "not-in-a-season":
            return words._("That game is not part of a season.")
        case "reason-missing":
            return words._("Give a reason. The members will see it.")
        case "round-ends-first":
            return words._("The round ends before that. Only the organiser can extend it.")
        case "already-joined":
            return words._("You have joined already. The welcome mail leads to your page.")
        case "columns-unclear":
            return words._("Pick a column for the name, and another for the mail address.")
        case "bad-chat-url":
            return words._(
                "That is not an address that Apprise knows. One looks like ntfys://ntfy.sh/our-club."
            )
        case "chat-not-installed":
            return words._("The chat needs pbem's extra: pip install '.[chat]'")
        case "pick-one":
            return words._("Pick one player for the seat.")
        case "your-turn-now":
            return words._("It is your turn now, so there is nothing to plan.")
        case "no-draw":
            return words._(
                "A draw can be agreed only between two people, in a game that has draws."
            )
        case "no-score-yet":
            return words._("This game has no score until it is over.")
        case "no-such-format":
            return words._("This game can be exported as: {known}.", **facts)
        case "no-turn-left":
            return words._("You have had your last turn.")
        case "plan-changed":
            return words._("The board has changed since you saw that move, so it was not kept.")
        case "no-hint":
            return words._("Hints are for your own turn, and only against bots.")
        case "game-has-no-hints":
            return words._("This game has no hints.")
        case "game-has-no-plans":
            return words._("In this game, a move cannot be left in advance.")
        case "worded-by-game":
            assert isinstance(problem, GameProblem)
            return problem.explain(words)
        case "changed":
            return words._("Nothing was done, as things have changed since you saw them.")
        case "nothing-said":
            return words._("The message is empty.")
        case "no-plan":
            return words._("You have no planned move.")
        case "plan-played":
            return words._("Too late: your plan has been played: {move}", **facts)
        case "move-refused":  # in the game's own words, as the game knows no names
            return str(facts["why"])
        case "no-undo":
            return words._("You have no move that can be taken back.")
        case "period-missing":
            return words._("Say for how long: “away 5 days”, or “away until 20 January”.")
        case "opponents-missing":
            example = words.pgettext("command", "new game with Anna and a bot")
            return words._("Say with whom: “{example}”.", example=example)
        case "table-unclear":
            return words._("We cannot tell which open table you mean. Reply “tables” to see them.")
        case "question-closed":
            return words._("That question is closed. Please send your reply afresh.")
        case "answered-no":
            return words._("As you wish.")
        case "invitation-unanswered":
            return words._("Reply “accept” to play, or “decline”.")
        case "nothing-to-do":
            return words._("There is nothing here to do. Reply “help” for what is possible.")
        case "mail-too-large":
            return words._("Your mail is too large to read ({limit}).", **facts)
        case "in-winmail":
            return words._(
                "Outlook packed your text into winmail.dat, which we cannot open. "
                "Send it again as HTML or plain text, not as Rich Text."
            )
        case "in-envelope":
            return words._(
                "Your text is inside a signed or encrypted envelope ({format}), which we cannot "
                "open. Send it again without signing or encryption.",
                **facts,
            )
