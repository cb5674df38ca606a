"""News of the table, in the second person where it is about its reader."""

from msgspec import Struct

from pbem.log.events import MovePlayed
from pbem.present.chronicle import item_at
from pbem.present.names import game_name, name_of
from pbem.present.proposals import proposal_in_words
from pbem.present.status import damage_in_words, status_line
from pbem.service.games.table import Table
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.store.seats import Seat
from pbem.translator import Translator


class News(Struct, frozen=True):
    subject: str  # free of users' text
    lines: list[str]  # what happened, then what follows from it


def notice_in_words(
    words: Translator, table: Table, notice: NoticeMail, zone: str, reader: Seat
) -> News:
    for subject in (_seats, _time, _proposals, _game):
        if found := subject(_Telling(words, table, notice, zone, reader)):
            return News(f"{game_name(table.row.id)}: {found[0]}", found[1:])
    raise NotImplementedError(notice)


class _Telling(Struct, frozen=True):
    words: Translator
    table: Table
    notice: NoticeMail
    zone: str
    reader: Seat

    def name(self, seat: str | None) -> str:
        return name_of(self.words, self.table.seat(seat)) if seat else ""


def _seats(telling: _Telling) -> list[str] | None:
    words, notice, name = telling.words, telling.notice, telling.name(telling.notice.about)
    match notice.topic:
        case "declined":
            return [
                words._("an invitation is declined"),
                words._("{name} declines the invitation.", name=name),
                words._(
                    "Any of you can seat the bot, invite someone else, or start "
                    "with those who are left."
                ),
            ]
        case "joined":
            return [words._("a player joins"), words._("{name} accepts the seat.", name=name)]
        case "regrouped":
            return [
                words._("your table goes on"),
                words._("Your table goes on without whoever declined, as this new game."),
            ]
        case "to-bot" | "to-person":
            return _seat_change(telling, name)
        case "replaced":
            reasons = {
                "resigned": words._("You have resigned, and the bot takes your seat."),
                "agreed": words._(
                    "As you did not move, the others have agreed to hand your seat on."
                ),
                "host": words._("The host has handed your seat on."),
            }
            unknown = words._("Your seat in this game has been handed on.")
            return [words._("you have left the game"), reasons.get(notice.why, unknown)]
        case "uninvited" if notice.why == "ended":
            return [
                words._("your invitation is off"),
                words._("The game that you were invited to is called off."),
            ]
        case "uninvited":
            return [
                words._("your invitation is off"),
                words._("The seat that you were invited to has gone to someone else."),
            ]
        case "bounced" | "unsubscribed":
            return [
                words._("a player gets no mail"),
                words._("{name} is not getting our mail: it comes back undelivered.", name=name)
                if notice.topic == "bounced"
                else words._("{name} no longer takes mail from this server.", name=name),
                words._("Please tell them some other way. They or the host can set a new address."),
            ]
    return None


def _seat_change(telling: _Telling, name: str) -> list[str]:
    words, notice = telling.words, telling.notice
    if not telling.table.seat(notice.about).played:
        what = words._("{name} will not be playing.", name=name)
    elif notice.why == "resigned":
        what = words._("{name} resigns.", name=name)
    else:
        what = words._("{name} leaves the game.", name=name)
    if notice.topic == "to-bot":
        lines = [words._("the bot takes a seat"), what, words._("The bot takes the seat.")]
    else:
        lines = [
            words._("a new player is invited"),
            what,
            words._("A new player is invited to the seat."),
        ]
    return [*lines, words._("The open proposal has lapsed.")] if notice.number else lines


def _time(telling: _Telling) -> list[str] | None:
    words, notice, name = telling.words, telling.notice, telling.name(telling.notice.about)
    match notice.topic:
        case "away" if notice.number > telling.table.services.now():
            time = words.moment(notice.number, telling.zone)
            return [
                words._("a player is away"),
                words._("{name} is away. Back: {time}.", name=name, time=time),
                words._("Their clock stops until then."),
            ]
        case "away" | "back":  # an absence can run out while its notice is held
            return [words._("a player is back"), words._("{name} is back.", name=name)]
        case "more-time" if notice.about == telling.reader.id:
            return [
                words._("you have more time"),
                words._("{name} gives you more time.", name=telling.name(notice.by)),
            ]
        case "more-time":
            return [
                words._("the deadline has moved"),
                words._("{name} gets more time for this turn.", name=name),
            ]
        case "overdue":
            return [
                words._("a player is not answering"),
                words._("{name} has kept the table waiting for over a week.", name=name),
                words._(
                    "You can propose to hand the seat to the bot or to a new person, "
                    "or to end the game."
                ),
            ]
        case "stood-in":
            return [
                words._("the bot played your turn"),
                words._("Your time ran out, so the bot played one turn for you."),
                " ".join(item_at(words, telling.table, notice.number).sentences),
            ]
    return None


def _proposals(telling: _Telling) -> list[str] | None:
    words, notice, name = telling.words, telling.notice, telling.name(telling.notice.about)
    is_reader, off = notice.about == telling.reader.id, words._("the proposal is off")
    match notice.topic:
        case "proposed":
            proposal = telling.table.row.proposal
            assert proposal
            if proposal.outcome in ("end", "score"):
                subject = words._("a proposal to end the game")
            elif proposal.outcome == "draw":
                subject = words._("an offer of a draw")
            elif proposal.outcome == "undo":
                subject = words._("a proposal to take a move back")
            elif telling.table.prompt_of(telling.reader):
                subject = words._("move, or your seat is handed on")
            else:
                subject = words._("a proposal to hand a seat on")
            return [
                subject,
                *proposal_in_words(words, telling.table, proposal, telling.zone, telling.reader),
            ]
        case "objected" | "withdrawn" if is_reader:
            return [off, words._("You have stopped the proposal, so the game goes on.")]
        case "objected":
            return [off, words._("{name} objects to the proposal, so the game goes on.", name=name)]
        case "withdrawn":
            return [off, words._("{name} withdraws the proposal, so the game goes on.", name=name)]
        case "proposal-off" if notice.why == "unanswered":
            return [off, words._("Not everyone has agreed in time, so the game goes on.")]
        case "proposal-off":
            return [off, words._("The game has moved on, so the proposal has lapsed.")]
    return None


def _game(telling: _Telling) -> list[str] | None:
    words, table = telling.words, telling.table
    match telling.notice.topic:
        case "ended":
            return [
                words._("the game has ended"),
                status_line(words, table, telling.zone),
                words._("The whole log is attached."),
            ]
        case "taken-back":
            return [
                words._("a move is taken back"),
                *item_at(words, table, telling.notice.number).sentences,
                words._("A turn mail from before this can no longer be played."),
            ]
        case "damaged":
            return [words._("the game cannot go on"), damage_in_words(words, table)]
        case "resumed":
            return [
                words._("the game goes on with new dice"),
                *_resumption(words, table, telling.notice.number),
            ]
    return None


def _resumption(words: Translator, table: Table, seq: int) -> list[str]:
    resumed = item_at(words, table, seq)
    moves = [each.event for each in table.entries(upto=seq) if isinstance(each.event, MovePlayed)]
    last = f" ({table.title.spelling(words, moves[-1].move)})" if moves else ""
    return [
        resumed.sentences[0],
        words._("It goes on after move {move}, from this hash:", move=f"{len(moves)}{last}"),
        resumed.entry.prev,
        words._(
            "If you remember a later move, it has been lost. Compare with your last turn mail."
        ),
    ]
