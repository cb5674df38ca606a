"""Taking a seat and leaving it, and going on with the same people."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from pbem.actions.action import Confirmation, Outcome, SeatAction
from pbem.actions.actor import Actor, Proof
from pbem.actions.table import check_newcomer
from pbem.present.names import game_name, name_of, sanitize_name
from pbem.service.games import ending, pace, regrouping, starting
from pbem.service.games.seats import BOT, Guest
from pbem.service.people.preferences import set_preferences, suggest_timezone
from pbem.service.problems import require
from pbem.translator import Translator


class _AnswerInvitation(SeatAction, frozen=True):
    seat_statuses = ("invited",)

    def check(self, actor: Actor) -> None:
        require(actor.table.running, "game-over")


class Accept(_AnswerInvitation, frozen=True, tag="accept"):
    words: str = ""  # they go into the dice
    timezone: str = ""  # their browser's
    language: str = ""  # if they have switched the page to it

    @contextmanager
    def lock(self, actor: Actor) -> Iterator[None]:
        """A person is locked before their games."""
        with actor.services.store.transaction():
            actor.services.store.people.get(actor.person_id, lock=True)
            with actor.locking_table():
                yield

    def run(self, actor: Actor) -> Outcome:
        if self.language:
            wanted = replace(actor.person.preferences, language=self.language)
            set_preferences(actor.services, actor.person_id, wanted)
        suggest_timezone(actor.services, actor.person_id, self.timezone)
        starting.accept(actor.table, actor.seat, self.words)
        return Outcome(text=self.words if actor.seat.addition else "")

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Accept the invitation")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        if not outcome.text:
            return ""
        return words._("These words of yours went into the dice: {text}", text=outcome.text)


class Decline(_AnswerInvitation, frozen=True, tag="decline"):
    always_asks = True

    def run(self, actor: Actor) -> None:
        starting.decline(actor.table, actor.seat)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Decline the invitation")

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        table, seat = actor.table, actor.seat
        others = words.all_of(name_of(words, each) for each in table.seats if each != seat)
        facts = {"name": name_of(words, seat), "game": game_name(table.row.id)}
        return Confirmation(
            words._("{name}, decline the invitation to {game}?", **facts),
            words._("Decline"),
            (words._("Also at the table: {names}.", names=others),),
        )

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("You have declined. You will hear no more of this game.")


class MailAgain(SeatAction, frozen=True, tag="fresh"):
    needs = Proof.KNOWN  # the mail goes to the registered address

    def run(self, actor: Actor) -> None:
        pace.mail_again(actor.table, actor.seat)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("A mail with a fresh link is on its way.")


class Resign(SeatAction, frozen=True, tag="resign"):
    needs = Proof.PERSON
    always_asks = True

    def check(self, actor: Actor) -> None:
        require(actor.table.running, "game-over")

    def run(self, actor: Actor) -> Outcome:
        table = actor.table
        if not table.title.is_duel:
            starting.replace_player(table, actor.seat, BOT, "resigned")
            return Outcome()
        if table.aggregate.has_begun:
            ending.decide_duel(table, loser=actor.seat)
        else:
            ending.end_game(table, "agreed")  # nobody else has accepted
        return Outcome("over")

    def stakes(self, actor: Actor) -> object:
        """A yes to calling a duel off must not lose one that has begun since."""
        return self._loses(actor) or None

    def _loses(self, actor: Actor) -> bool:
        return actor.table.title.is_duel and actor.table.aggregate.has_begun

    def meaning(self, words: Translator, actor: Actor) -> str:
        if actor.game and actor.table.title.is_duel:  # a receipt may be about no game any more
            return words._("Resign")
        return words._("Resign, and leave your seat to the bot for good")

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        facts = {"name": name_of(words, actor.seat), "game": game_name(actor.table.row.id)}
        if self._loses(actor):
            what_follows = words._("You lose the game.")
        elif actor.table.title.is_duel:
            what_follows = words._("The game is called off.")
        else:
            what_follows = words._("The bot takes your seat for the rest of the game.")
        question = words._("{name}, resign from {game}?", **facts)
        return Confirmation(question, words._("Resign"), (what_follows,))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        if outcome.how == "over":
            return words._("You have resigned.")
        return words._("The bot has taken the seat.")


class Rematch(SeatAction, frozen=True, tag="rematch"):
    def check(self, actor: Actor) -> None:
        require(regrouping.may_rematch(actor.table))

    def run(self, actor: Actor) -> Outcome:
        return Outcome(games=(regrouping.rematch(actor.table, actor.seat).row.id,))

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Invite the same table to a new game")


class _AfterDecline(SeatAction, frozen=True):
    always_asks = True

    def check(self, actor: Actor) -> None:
        regrouping.declined_seat(actor.table)

    def stakes(self, actor: Actor) -> object:
        return [(seat.id, seat.status == "declined") for seat in actor.table.seats]


class SeatBot(_AfterDecline, frozen=True, tag="seat-bot"):
    def run(self, actor: Actor) -> None:
        regrouping.fill_declined_seat(actor.table, actor.seat, BOT)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Give the declined seat to the bot")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The seat is filled.")


class InviteToSeat(_AfterDecline, frozen=True, tag="invite"):
    name: str = ""
    email: str = ""
    needs = Proof.PERSON  # a link may have been forwarded

    def check(self, actor: Actor) -> None:
        regrouping.declined_seat(actor.table)
        check_newcomer(actor, self.name, self.email)

    def run(self, actor: Actor) -> None:
        regrouping.fill_declined_seat(actor.table, actor.seat, Guest(self.name, self.email))

    def meaning(self, words: Translator, actor: Actor) -> str:
        name = sanitize_name(self.name)
        return words._("Invite {name} ({email}) to the declined seat", name=name, email=self.email)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The seat is offered.")


class StartAsWeAre(_AfterDecline, frozen=True, tag="start-now"):
    def check(self, actor: Actor) -> None:
        regrouping.check_start_as_we_are(actor.table, actor.seat)

    def run(self, actor: Actor) -> Outcome:
        return Outcome(games=(regrouping.start_as_we_are(actor.table, actor.seat).row.id,))

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Start without those who declined")
