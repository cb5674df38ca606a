"""The commands of a reply. Each stands for an action, which alone decides what happens."""

from collections.abc import Callable
from dataclasses import dataclass

from pbem.actions import addresses, club, personal, seat, table, turn
from pbem.actions.action import Action
from pbem.actions.actor import Actor
from pbem.mail.commands import arguments
from pbem.mail.reading.clauses import Request


@dataclass(frozen=True)
class Command:
    action: Action  # with no arguments yet, if there is a reader for them
    read: Callable[[Actor, Request], Action] | None = None
    in_fresh_mail: bool = False  # it is understood in a mail that answers none of ours
    takes_move: bool = False  # the reply's move is its to read, and is not played

    def action_for(self, actor: Actor, request: Request) -> Action:
        """Raises `Problem` if it is not possible, or if its arguments are not clear."""
        self.action.require_possible(actor)
        action = self.read(actor, request) if self.read else self.action
        action.require_possible(actor)
        return action


COMMANDS = {
    "help": Command(personal.Send("help")),
    "board": Command(personal.Send("board")),
    "rules": Command(personal.Send("rules")),
    "history": Command(personal.Send("history")),
    "log": Command(personal.Send("log")),
    "hint": Command(turn.AskForHint()),
    "accept": Command(seat.Accept(), arguments.acceptance),
    "decline": Command(seat.Decline()),
    "snooze": Command(turn.Snooze()),
    "notes": Command(turn.KeepNotes(), arguments.notes),
    "plan": Command(turn.KeepPlan(), arguments.plan, takes_move=True),
    "cancel plan": Command(turn.WithdrawPlan()),
    "undo": Command(turn.TakeBack()),
    "poke": Command(table.Poke()),
    "more time": Command(table.GiveMoreTime()),
    "propose bot": Command(table.ProposeBot()),
    "propose person": Command(table.ProposePerson(), arguments.successor),
    "end game": Command(table.ProposeEnd(), arguments.ending),
    "draw": Command(table.OfferDraw()),
    "agree": Command(table.Agree()),
    "object": Command(table.Object()),
    "seat bot": Command(seat.SeatBot()),
    "invite": Command(seat.InviteToSeat(), arguments.invitee),
    "start": Command(seat.StartAsWeAre()),
    "resign": Command(seat.Resign()),
    "rematch": Command(seat.Rematch()),
    "name table": Command(club.RenameTable(), arguments.table_name),
    "cancel table": Command(club.CancelTable()),
    "new game": Command(club.StartGame(), arguments.new_game, in_fresh_mail=True),
    "games": Command(personal.Send("games"), in_fresh_mail=True),
    "tables": Command(personal.Send("tables"), in_fresh_mail=True),
    "standings": Command(personal.Send("standings"), in_fresh_mail=True),
    "offer": Command(club.OfferTable(), arguments.offer, in_fresh_mail=True),
    "join": Command(club.Join(), arguments.table_to_join, in_fresh_mail=True),
    "leave": Command(club.Leave(), arguments.table_to_leave, in_fresh_mail=True),
    "sit out": Command(club.SetInLeague(wanted=False), in_fresh_mail=True),
    "league": Command(club.SetInLeague(wanted=True), in_fresh_mail=True),
    "away": Command(personal.GoAway(), arguments.absence),
    "back": Command(personal.ComeBack()),
    "language": Command(personal.SetLanguage(), arguments.language),
    "time zone": Command(personal.SetPreferences(), arguments.time_zone),
    "quiet hours": Command(personal.SetPreferences(), arguments.quiet_hours),
    "digest": Command(personal.SetPreferences(digest=True), arguments.switch),
    "receipts": Command(personal.SetPreferences(receipts=False), arguments.switch),
    "ask again": Command(personal.AskAgain()),
    "change address": Command(addresses.ChangeAddress(), arguments.new_address),
    "cancel address": Command(addresses.CancelAddress()),
    "stop": Command(personal.StopMail()),
    "resume": Command(personal.ResumeMail()),
    "revoke": Command(personal.RevokeLinks()),
}
