"""The host runs the club: its members and its chat."""

from pbem.actions.action import Confirmation, HostAction, Outcome
from pbem.actions.actor import Actor
from pbem.service.club.announcing import set_chat
from pbem.service.club.contacts import label_of, require_member
from pbem.service.club.inviting import allow_inviting
from pbem.service.club.joining import set_joining
from pbem.service.club.members import Change, import_members, remove_member
from pbem.service.club.spreadsheet import MemberRow
from pbem.service.problems import about
from pbem.translator import Translator


class Imported(Outcome, frozen=True):
    changes: tuple[Change, ...] = ()


class ImportMembers(HostAction, frozen=True, tag="import-members"):
    rows: tuple[MemberRow, ...] = ()
    dry_run: bool = False
    everyone: bool = False

    def run(self, actor: Actor) -> Imported:
        changes = import_members(actor.services, list(self.rows), self.dry_run, self.everyone)
        return Imported(changes=tuple(changes))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The members are imported.")


class RemoveMember(HostAction, frozen=True, tag="remove"):
    member: str = ""
    always_asks = True

    def check(self, actor: Actor) -> None:
        require_member(actor.services, self.member)

    def run(self, actor: Actor) -> None:
        remove_member(actor.services, self.member)

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        member = require_member(actor.services, self.member)
        name = label_of(actor.services, member.id, member.name)
        return Confirmation(words._("Take {name} out of the club?", name=name), words._("Remove"))


class SetJoining(HostAction, frozen=True, tag="joining"):
    wanted: bool = False

    def run(self, actor: Actor) -> None:
        set_joining(actor.services, self.wanted)


class SetInviting(HostAction, frozen=True, tag="inviting"):
    wanted: bool = False

    def run(self, actor: Actor) -> None:
        allow_inviting(actor.services, self.wanted)


class SetChat(HostAction, frozen=True, tag="chat"):
    url: str = ""
    turns: bool = False

    def run(self, actor: Actor) -> None:
        with about("url"):
            set_chat(actor.services, self.url, self.turns)
