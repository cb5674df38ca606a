"""A player's own games, and what a member does in the club."""

from msgspec import Struct

from pbem.actions.action import Confirmation, GameAction, Outcome
from pbem.actions.actor import Actor, Proof
from pbem.actions.personal import PersonalAction
from pbem.games.titles import titles
from pbem.present.club import open_table_in_words
from pbem.present.names import game_name, sanitize_name
from pbem.service.club import open_tables, own_games
from pbem.service.club.contacts import Contact, contact_named, contacts_of, require_member
from pbem.service.club.inviting import check_invitation
from pbem.service.club.members import set_in_league
from pbem.service.club.own_games import TablePlan
from pbem.service.games.ending import end_game
from pbem.service.games.seats import Guest, cleaned
from pbem.service.games.starting import checked_title
from pbem.service.inputs import comparable
from pbem.service.problems import Problem, require
from pbem.store.club import OpenTable
from pbem.translator import Translator


class Pick(Struct, frozen=True, omit_defaults=True):
    """Whom a player wants at their table: a contact by id, or else a bot or a typed address."""

    person: str = ""
    guest: Guest | None = None
    is_guess: bool = False  # the typed name was only like the contact's

    @classmethod
    def named(cls, contacts: list[Contact], typed: str) -> "Pick":
        found = contact_named(contacts, typed)
        return cls(found.person, is_guess=comparable(typed) != comparable(found.label))

    def resolved(self, actor: Actor) -> Contact | Guest:
        if self.guest:
            if not self.guest.bot:
                check_invitation(actor.services, actor.person_id, cleaned(self.guest))
            return self.guest
        for contact in contacts_of(actor.services, actor.person_id):
            if contact.person == self.person:
                return contact
        raise Problem("no-such-person")

    def label(self, words: Translator, actor: Actor) -> str:
        if self.guest is None:
            contacts = contacts_of(actor.services, actor.person_id)
            labels = (sanitize_name(each.label) for each in contacts if each.person == self.person)
            return next(labels, words._("A former player"))
        if not self.guest.bot:
            return f"{sanitize_name(self.guest.name)} ({self.guest.email})"
        if self.guest.level:
            return words.pgettext("opponent", "an easy bot")
        return words.pgettext("opponent", "a bot")


def _called(words: Translator, outcome: Outcome) -> list[str]:
    return [words._("The game is called {title}.", title=game_name(e)) for e in outcome.games]


class StartGame(PersonalAction, frozen=True, tag="new-game"):
    picks: tuple[Pick, ...] = ()
    plan: TablePlan = TablePlan()

    def stakes(self, actor: Actor) -> object:
        return [each.resolved(actor) for each in self.picks]

    def asks_first(self, actor: Actor) -> bool:
        return any(each.is_guess for each in self.picks)

    def run(self, actor: Actor) -> Outcome:
        others = [each.resolved(actor) for each in self.picks]
        table = own_games.start_game(actor.services, actor.person_id, others, self.plan)
        return Outcome(games=(table.row.id,))

    def meaning(self, words: Translator, actor: Actor) -> str:
        names = words.all_of(each.label(words, actor) for each in self.picks)
        if len(titles()) == 1:
            return words._("Start a new game. The others at the table: {names}", names=names)
        label = words.lookup(titles()[self.plan.title].label) if self.plan.title in titles() else ""
        return words._(
            "Start a new game ({title}). The others at the table: {names}", title=label, names=names
        )

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return " ".join(_called(words, outcome))


class _AsStarter(GameAction, frozen=True):
    needs = Proof.PERSON

    def check(self, actor: Actor) -> None:
        require(actor.table.row.starter == actor.person_id, "not-the-starter")


class RenameTable(_AsStarter, frozen=True, tag="rename"):
    name: str = ""
    needs = Proof.TABLE

    def run(self, actor: Actor) -> None:
        actor.table.row.name = own_games.clean_table_name(self.name)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Give your table a name")


class _BeforeTheStart(_AsStarter, frozen=True):
    def check(self, actor: Actor) -> None:
        super().check(actor)
        require(actor.table.row.status == "inviting", "already-begun")


class FillSeat(_BeforeTheStart, frozen=True, tag="fill"):
    seat: str = ""
    pick: Pick = Pick()

    def asks_first(self, actor: Actor) -> bool:
        return self.pick.is_guess

    def run(self, actor: Actor) -> None:
        table = actor.table
        own_games.fill_seat(
            table, actor.person_id, table.seat(self.seat), self.pick.resolved(actor)
        )

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Invite {name}", name=self.pick.label(words, actor))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The seat is filled.")


class CancelTable(_BeforeTheStart, frozen=True, tag="cancel"):
    always_asks = True

    def run(self, actor: Actor) -> None:
        end_game(actor.table, "agreed")

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Call this game off before it begins")

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        question = words._("End {game}?", game=game_name(actor.table.row.id))
        return Confirmation(question, words._("Cancel the game"))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The game is called off.")


class _AsMember(PersonalAction, frozen=True):
    def check(self, actor: Actor) -> None:
        require_member(actor.services, actor.person_id)


class OfferTable(_AsMember, frozen=True, tag="offer"):
    size: int | None = 2  # None for all of the game's seats
    plan: TablePlan = TablePlan()

    def run(self, actor: Actor) -> Outcome:
        offer = open_tables.offer_table(actor.services, actor.person_id, self.size, self.plan)
        return Outcome(games=(offer.id,))

    def meaning(self, words: Translator, actor: Actor) -> str:
        title = checked_title(self.plan.title)
        facts = {"size": self.size or len(title.colours), "hours": self.plan.pace.turn_hours}
        offer = words._("Offer a table. Seats: {size}. Hours for a turn: {hours}", **facts)
        return f"{words.lookup(title.label)}: {offer}" if len(titles()) > 1 else offer

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return " ".join([words._("Your table is offered."), *_called(words, outcome)])


class AtOpenTable(_AsMember, frozen=True):
    table: str = ""

    def candidates(self, actor: Actor) -> list[OpenTable]:
        """The open tables that this action could be about."""
        return [
            table
            for table in open_tables.offered_to(actor.services, actor.person_id)
            if any(e.person == actor.person_id for e in table.players) == isinstance(self, Leave)
        ]

    def is_useful(self, actor: Actor) -> bool:
        return bool(self.candidates(actor))

    def _about(self, words: Translator, actor: Actor) -> str:
        table = actor.services.store.open_tables.get(self.table)
        about = open_table_in_words(words, actor.services, table) if table else ""
        return about.rstrip(".") or game_name(self.table)


class Join(AtOpenTable, frozen=True, tag="join"):
    def run(self, actor: Actor) -> Outcome:
        table = open_tables.join_table(actor.services, actor.person_id, self.table)
        return Outcome("begun" if table.game else "")

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Join {about}", about=self._about(words, actor))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        if outcome.how == "begun":
            return words._("The table is full, and the game begins.")
        return words._("You have a seat. The game starts when the table is full.")


class Leave(AtOpenTable, frozen=True, tag="leave"):
    def _others_at_own_offer(self, actor: Actor) -> list[str]:
        table = actor.services.store.open_tables.get(self.table)
        is_own = table is not None and table.person == actor.person_id
        return [each.person for each in table.players[1:]] if table and is_own else []

    def stakes(self, actor: Actor) -> object:
        return self._others_at_own_offer(actor)

    def asks_first(self, actor: Actor) -> bool:
        return bool(self._others_at_own_offer(actor))

    def run(self, actor: Actor) -> None:
        open_tables.leave_table(actor.services, actor.person_id, self.table)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Leave {about}", about=self._about(words, actor))

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        is_off = words._("You offered it, so it is then off for the others too.")
        details = (is_off,) if self.asks_first(actor) else ()
        return Confirmation(f"{self.meaning(words, actor)}?", words._("Leave"), details)


class SetInLeague(_AsMember, frozen=True, tag="league"):
    wanted: bool = False

    def is_useful(self, actor: Actor) -> bool:
        is_change = require_member(actor.services, actor.person_id).in_league != self.wanted
        return is_change and bool(actor.services.store.seasons.newest_first())

    def run(self, actor: Actor) -> None:
        set_in_league(actor.services, actor.person_id, self.wanted)

    def meaning(self, words: Translator, actor: Actor) -> str:
        if self.wanted:
            return words._("Take part in the league from its next round on")
        return words._("Stay out of the league from its next round on")
