"""The host starts games, helps them along and ends them."""

from pbem.actions.action import Confirmation, GameAction, HostAction, Outcome
from pbem.actions.actor import Actor, Proof
from pbem.present.names import game_name, name_of
from pbem.service.games.ending import close_game, hand_over
from pbem.service.games.pace import mail_again
from pbem.service.games.seats import BOT, Guest, cleaned, is_own_seat, rename_seat
from pbem.service.games.starting import NewGame, create_game, replace_player
from pbem.service.games.transfer import import_game
from pbem.service.overview import waits_for
from pbem.service.people.preferences import suggest_timezone
from pbem.service.problems import about, require
from pbem.store.games import Pace
from pbem.store.seats import Seat
from pbem.translator import Translator


class CreateGame(HostAction, frozen=True, tag="new"):
    plan: NewGame = NewGame(())
    host_plays: bool = False  # then they are the first player, who needs no invitation
    timezone: str = ""  # their browser's

    def run(self, actor: Actor) -> Outcome:
        table = create_game(actor.services, self.plan, first_accepts=self.host_plays)
        if self.host_plays and (person := table.seats[0].person):
            suggest_timezone(actor.services, person, self.timezone)
        return Outcome(games=(table.row.id,))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The game is created.")


class ImportGame(HostAction, frozen=True, tag="import"):
    log: bytes = b""
    players: tuple[Guest, ...] = ()
    head: str | None = None
    pace: Pace = Pace()

    def run(self, actor: Actor) -> Outcome:
        table = import_game(actor.services, self.log, self.players, self.head, self.pace)
        return Outcome(games=(table.row.id,))


class MailAgain(GameAction, frozen=True, tag="fresh"):
    seat: str = ""  # without one, everyone whom the game waits for
    needs = Proof.HOST

    def seats(self, actor: Actor) -> list[Seat]:
        table = actor.table
        awaited = [seat for seat in table.seats if seat.person and waits_for(table, seat)]
        return [table.seat(self.seat)] if self.seat else awaited

    def run(self, actor: Actor) -> None:
        for seat in self.seats(actor):
            mail_again(actor.table, seat)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("A mail with a fresh link is on its way.")


class _GiveSeatAway(GameAction, frozen=True):
    seat: str = ""
    needs = Proof.HOST

    def check(self, actor: Actor) -> None:
        require(actor.table.seat(self.seat).status != "left", "changed")

    def stakes(self, actor: Actor) -> object:
        return actor.table.seat(self.seat).status

    def _facts(self, words: Translator, actor: Actor) -> dict[str, str]:
        table = actor.table
        return {"name": name_of(words, table.seat(self.seat)), "game": game_name(table.row.id)}


class GiveSeatToBot(_GiveSeatAway, frozen=True, tag="to-bot"):
    bot: Guest = BOT
    always_asks = True

    def run(self, actor: Actor) -> None:
        replace_player(actor.table, actor.table.seat(self.seat), self.bot, "host")

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        facts = self._facts(words, actor)
        question = words._("Give the bot the seat that {name} has in {game}?", **facts)
        return Confirmation(question, words._("Give the seat to the bot"))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The bot has taken the seat.")


class GiveSeatToPerson(_GiveSeatAway, frozen=True, tag="replace"):
    name: str = ""
    email: str = ""

    def check(self, actor: Actor) -> None:
        super().check(actor)
        with about("email" if self.name.strip() else "name"):
            cleaned(Guest(self.name, self.email))

    def _corrects_name(self, actor: Actor) -> bool:
        seat, guest = actor.table.seat(self.seat), cleaned(Guest(self.name, self.email))
        stays = seat.status != "declined" and is_own_seat(actor.table, seat, guest)
        return stays and guest.name != seat.name

    def asks_first(self, actor: Actor) -> bool:
        seat = actor.table.seat(self.seat)
        return bool(seat.person) and seat.status == "seated" and not self._corrects_name(actor)

    def run(self, actor: Actor) -> Outcome:
        seat, guest = actor.table.seat(self.seat), cleaned(Guest(self.name, self.email))
        if self._corrects_name(actor):
            rename_seat(actor.table, seat, guest.name)
            return Outcome("renamed")
        replace_player(actor.table, seat, guest, "host")
        return Outcome()

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        return Confirmation(
            words._("Give away the seat that {name} has in {game}?", **self._facts(words, actor)),
            words._("Invite this person"),
            (words._("{name} is invited to take it.", name=self.name),),
        )

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        if outcome.how == "renamed":
            return words._("The name is corrected.")
        return words._("The seat is offered.")


class _CloseGame(HostAction, frozen=True):
    always_asks = True

    def stakes(self, actor: Actor) -> object:
        return actor.table.row.status, [seat.id for seat in actor.table.seats]

    def _details(self, words: Translator, actor: Actor) -> tuple[str, ...]:
        names = words.all_of(name_of(words, seat) for seat in actor.table.seats)
        return (words._("At the table: {names}.", names=names),)


class EndGame(_CloseGame, frozen=True, tag="end"):
    def check(self, actor: Actor) -> None:
        require(actor.table.running, "game-over")

    def run(self, actor: Actor) -> None:
        close_game(actor.services, actor.table.row.id)

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        question = words._("End {game}?", game=game_name(actor.table.row.id))
        return Confirmation(question, words._("End the game"), self._details(words, actor))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The game is ended.")


class HandOver(_CloseGame, frozen=True, tag="hand-over"):
    def asks_first(self, actor: Actor) -> bool:
        return actor.table.running

    def run(self, actor: Actor) -> None:
        hand_over(actor.services, actor.table.row.id)
        actor.forget_table()

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        question = words._("Close {game} here, to hand it over?", game=game_name(str(actor.game)))
        return Confirmation(question, words._("Hand the game over"), self._details(words, actor))
