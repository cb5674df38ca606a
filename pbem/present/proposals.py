"""An open proposal, as each player is to read it."""

from pbem.log.commands import score_as_it_stands
from pbem.present.chronicle import items
from pbem.present.names import name_of, names_at
from pbem.service.games.table import Table
from pbem.service.games.taking_back import last_move
from pbem.store.games import Proposal
from pbem.store.seats import Seat
from pbem.translator import Translator


def proposal_in_words(
    words: Translator, table: Table, proposal: Proposal, zone: str, reader: Seat | None = None
) -> list[str]:
    absent = None if proposal.needs_everyone else table.to_move
    is_absent = bool(absent and reader and absent.id == reader.id)
    facts = {
        "name": name_of(words, table.seat(proposal.by)),
        "absent": name_of(words, absent) if absent else "",
        "time": words.moment(proposal.passes_at, zone),
    }
    what = _outcome(words, proposal, facts["absent"], is_absent)
    if reader and reader.id == proposal.by:
        opening = words._("You propose {what}.", what=what)
    else:
        opening = words._("{name} proposes {what}.", what=what, **facts)
    if proposal.outcome == "draw":
        terms = words._(
            "The offer is open until {time}, and a move in answer declines it.", **facts
        )
    elif absent is None:
        names = words.all_of(
            name_of(words, s) for s in table.players if s.id not in proposal.agreed
        )
        terms = words._(
            "It needs everyone's yes by {time}, and a move ends it. Yet to agree: {names}.",
            names=names,
            **facts,
        )
    elif is_absent:
        terms = words._("To stop it, play your move. Otherwise it passes: {time}.", **facts)
    else:
        terms = words._("Unless someone objects or {absent} moves, it passes: {time}.", **facts)
    return [
        opening,
        *([standing_score(words, table)] if proposal.outcome == "score" else []),
        *([_what_goes_back(words, table, proposal)] if proposal.outcome == "undo" else []),
        terms,
    ]


def _what_goes_back(words: Translator, table: Table, proposal: Proposal) -> str:
    move = last_move(table, table.seat(proposal.by))
    told = [each for each in items(words, table, table.entries(move.seq - 1)) if each.move]
    return words._(
        "This would be undone, and any dice rolled afresh: {moves}",
        moves=" ".join(sentence for each in told for sentence in each.sentences),
    )


def standing_score(words: Translator, table: Table) -> str:
    """What the result would be if the game were scored as it stands."""
    result, names = score_as_it_stands(table.aggregate), names_at(words, table)
    return words._(
        "The score would be: {scores}. First place: {names}.",
        scores=", ".join(f"{names[colour]} {total}" for colour, total in result.scores.items()),
        names=words.all_of(names[colour] for colour in result.winners),
    )


def _outcome(words: Translator, proposal: Proposal, absent: str, is_absent: bool) -> str:
    if proposal.outcome == "undo":
        return words._("to take a move back")
    if proposal.outcome == "draw":
        return words.pgettext("what is proposed", "a draw")
    if proposal.outcome == "end":
        return words._("to end the game with no result")
    if proposal.outcome == "score":
        return words._("to end the game and score it as it stands")
    new = proposal.name or words._("the bot")
    if is_absent:
        return words._("that {new} take your seat", new=new)
    return words._("that {new} take the seat, as {absent} does not answer", new=new, absent=absent)
