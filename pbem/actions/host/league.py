"""The host organises a season."""

from contextlib import AbstractContextManager

from msgspec import field

from pbem.actions.action import Confirmation, HostAction, Outcome
from pbem.actions.actor import Actor
from pbem.present.names import game_name, name_of, sanitize_name
from pbem.service.club import organising
from pbem.service.club.contacts import is_member, label_of, require_member
from pbem.service.club.members import enrol
from pbem.service.club.seasons import SeasonPlan, mails_a_day, start_season
from pbem.service.games.loading import load_table
from pbem.service.games.seats import Guest, cleaned, person_for
from pbem.service.problems import Problem, about, require
from pbem.store.club import Season
from pbem.store.seats import Seat
from pbem.translator import Translator


class StartSeason(HostAction, frozen=True, tag="season"):
    plan: SeasonPlan = SeasonPlan(name="", rounds=0)

    def asks_first(self, actor: Actor) -> bool:
        return mails_a_day(actor.services) > self.plan.mail_limit

    def run(self, actor: Actor) -> Outcome:
        return Outcome(games=tuple(each.row.id for each in start_season(actor.services, self.plan)))

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        details = (
            words._(
                "At a turn a day, this season sends about {n} mails a day, "
                "and the mail provider's daily limit is {limit}.",
                n=mails_a_day(actor.services),
                limit=self.plan.mail_limit,
            ),
            words._(
                "What is over the limit waits, and a turn's time starts only when its mail has "
                "left. So give the rounds more days, or use a provider with a higher limit."
            ),
        )
        question = words._("Start the season all the same?")
        return Confirmation(question, words._("Start a season"), details, is_final=False)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The season has begun.")


class _InSeason(HostAction, frozen=True):
    season: str = ""

    def _season(self, actor: Actor) -> Season:
        return organising.running_season(actor.services, self.season)

    def check(self, actor: Actor) -> None:
        self._season(actor)

    def stakes(self, actor: Actor) -> object:
        return self._season(actor).round


class ExtendRound(_InSeason, frozen=True, tag="extend"):
    days: int = 0

    def check(self, actor: Actor) -> None:
        super().check(actor)
        require(organising.last_day_of(actor.services, self.season), "no-last-day")

    def run(self, actor: Actor) -> None:
        organising.extend_round(actor.services, self.season, self.days)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The round is extended, and its players are told.")


class EndSeason(_InSeason, frozen=True, tag="end-season"):
    always_asks = True

    def run(self, actor: Actor) -> None:
        organising.end_after_round(actor.services, self.season)

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        name = sanitize_name(self._season(actor).name)
        question = words._("Make this round the last of {season}?", season=name)
        details = (words._("Its games are played out, and count."),)
        return Confirmation(question, words._("End after this round"), details)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("This round is the last.")


class StopSeason(_InSeason, frozen=True, tag="stop-season"):
    always_asks = True

    def run(self, actor: Actor) -> None:
        organising.stop_season(actor.services, self.season)

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        question = words._("Stop {season} now?", season=sanitize_name(self._season(actor).name))
        details = (words._("Its running games end, and count for nobody. All other results stay."),)
        return Confirmation(question, words._("Stop the season"), details)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The season is stopped.")


class _WithNewcomer(_InSeason, frozen=True):
    """The newcomer is a member, or becomes one by their name and address."""

    member: str = ""
    name: str = ""
    email: str = ""

    def _guest(self) -> Guest:
        with about("email" if self.name.strip() else "name"):
            return cleaned(Guest(self.name, self.email))

    def check(self, actor: Actor) -> None:
        super().check(actor)
        require(not (self.member and self.email.strip()), "pick-one")
        self._label(actor)

    def _label(self, actor: Actor) -> str:
        if not self.member:
            return sanitize_name(self._guest().name)
        member = require_member(actor.services, self.member)
        return sanitize_name(label_of(actor.services, member.id, member.name))

    def lock(self, actor: Actor) -> AbstractContextManager[None]:
        return actor.services.store.transaction()

    def _newcomer(self, actor: Actor) -> str:
        person = self.member or person_for(actor.services, self._guest()).id
        if not is_member(actor.services, person):
            enrol(actor.services, self._guest())
        return person


class AddLatecomer(_WithNewcomer, frozen=True, tag="latecomer"):
    def run(self, actor: Actor) -> Outcome:
        is_seated = organising.add_latecomer(actor.services, self.season, self._newcomer(actor))
        return Outcome("now" if is_seated else "")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        if outcome.how:
            return words._("They play this round, against the member who had a bye.")
        return words._("They play from the next round on.")


class ReplaceEntrant(_WithNewcomer, frozen=True, tag="replace-entrant"):
    seat: str = ""
    always_asks = True

    def _seat(self, actor: Actor) -> Seat:
        for seat in organising.seats_in_round(actor.services, self._season(actor)):
            if seat.id == self.seat:
                return seat
        raise Problem("no-such-seat")

    def run(self, actor: Actor) -> None:
        organising.replace_entrant(
            actor.services, self.season, self._seat(actor), self._newcomer(actor)
        )

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        seat = self._seat(actor)
        facts = {"name": name_of(words, seat), "game": game_name(seat.game)}
        details = [words._("{name} takes it, and plays for its points.", name=self._label(actor))]
        if seat.person:
            details.append(words._("{name} sits out the next rounds.", name=facts["name"]))
        question = words._("Give away the seat that {name} has in {game}?", **facts)
        return Confirmation(question, words._("Replace"), tuple(details))

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The seat is filled.")


class RuleOnTable(HostAction, frozen=True, tag="ruling"):
    """With no places, it voids the table."""

    game: str = ""
    places: dict[str, int] = field(default_factory=dict)  # by seat
    reason: str = ""

    def check(self, actor: Actor) -> None:
        with about("reason"):
            require(self.reason.strip(), "reason-missing")

    def asks_first(self, actor: Actor) -> bool:
        return load_table(actor.services, self.game).running

    def run(self, actor: Actor) -> None:
        organising.rule_on(actor.services, self.game, self.places, self.reason)

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        details = (words._("It is still being played, and your decision ends it."),)
        question = words._("End {game}?", game=game_name(self.game))
        return Confirmation(question, words._("End the game"), details)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The result is changed, and the table is told.")
