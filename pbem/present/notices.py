"""News of the table, for players and for the host."""

from pbem.log.events import MovePlayed
from pbem.present.chronicle import ending_in_words, item_at
from pbem.present.names import name_of
from pbem.present.words import Words
from pbem.service.games.table import Table
from pbem.service.notifications.game_kinds import NoticeMail
from pbem.store.games import Proposal


def notice_in_words(words: Words, table: Table, notice: NoticeMail, zone: str) -> list[str]:
    """The news, then what follows from it."""
    name = name_of(words, table.seat(notice.about)) if notice.about else ""
    match notice.topic:
        case "declined":
            return [
                words._("{name} declines the invitation.", name=name),
                words._("The host can invite someone else."),
            ]
        case "bounced":
            return [
                words._("{name} is not getting our mail: it comes back undelivered.", name=name),
                _reach_them(words),
            ]
        case "unsubscribed":
            return [
                words._("{name} no longer takes mail from this server.", name=name),
                _reach_them(words),
            ]
        case "away":
            time = words.moment(notice.number, zone)
            return [
                words._("{name} is away. Back: {time}.", name=name, time=time),
                words._("Their clock stops until then."),
            ]
        case "more-time":
            return [words._("{name} gives you more time.", name=name)]
        case "overdue":
            return [
                words._("{name} is a week past the deadline.", name=name),
                words._(
                    "You can propose to hand the seat to the bot or to a new person, "
                    "or to end the game."
                ),
            ]
        case "proposed":
            assert table.row.proposal
            return proposal_in_words(words, table, table.row.proposal, zone)
        case "objected":
            return [
                words._("{name} objects to the proposal, so the game keeps waiting.", name=name)
            ]
        case "to-bot":
            return [words._("{name} leaves the game, and the bot takes the seat.", name=name)]
        case "to-person":
            return [
                words._(
                    "{name} leaves the game, and a new player is invited to the seat.", name=name
                )
            ]
        case "replaced":
            return [words._("Your seat in this game has been handed on.")]
        case "stood-in":
            played = item_at(words, table, notice.number)
            return [
                words._("Your time ran out, so the bot played one turn for you."),
                " ".join(played.sentences),
            ]
        case "ended":
            return [
                ending_in_words(words, table.aggregate.ending),
                words._("The log is attached, with the dice secret."),
            ]
        case "damaged":
            return [words._("This game's record is damaged, so it cannot go on.")]
        case "resumed":
            return _resumption(words, table, notice.number)


def _reach_them(words: Words) -> str:
    return words._("Please tell them some other way. They or the host can set a new address.")


def _resumption(words: Words, table: Table, seq: int) -> list[str]:
    resumed = item_at(words, table, seq)
    moves = [each.event for each in table.entries(upto=seq) if isinstance(each.event, MovePlayed)]
    last = f" ({moves[-1].move})" if moves else ""
    return [
        resumed.sentences[0],
        words._("It goes on after move {move}, from this hash:", move=f"{len(moves)}{last}"),
        resumed.entry.prev,
        words._(
            "If you remember a later move, it has been lost. Compare with your last turn mail."
        ),
    ]


def proposal_in_words(words: Words, table: Table, proposal: Proposal, zone: str) -> list[str]:
    assert table.to_move
    facts = {
        "name": name_of(words, table.seat(proposal.by)),
        "absent": name_of(words, table.to_move),
    }
    if proposal.outcome == "end":
        what = words._("As {absent} does not answer, {name} proposes to end the game.", **facts)
    elif proposal.outcome == "bot":
        what = words._(
            "As {absent} does not answer, {name} proposes that the bot take the seat.", **facts
        )
    else:
        what = words._(
            "As {absent} does not answer, {name} proposes that {new} take the seat.",
            new=proposal.name,
            **facts,
        )
    time = words.moment(proposal.passes_at, zone)
    return [
        what,
        words._(
            "It passes unless someone objects or {absent} moves. Deadline: {time}.",
            time=time,
            **facts,
        ),
    ]
