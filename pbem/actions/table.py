"""What concerns the others at a table: talk, waiting for them, proposals and spectators."""

from pbem.actions.action import Confirmation, Outcome, SeatAction
from pbem.actions.actor import Actor, Proof
from pbem.present.names import game_name, sanitize_name
from pbem.present.proposals import standing_score
from pbem.service.club.inviting import check_invitation, count_invitation
from pbem.service.games import pace, proposals, talk
from pbem.service.games.seats import BOT, Guest, cleaned
from pbem.service.problems import about, require
from pbem.translator import Translator


class Say(SeatAction, frozen=True, tag="say"):
    text: str = ""
    once: bool = False  # it came with a move, and may come again with that move's correction

    def run(self, actor: Actor) -> None:
        with about("text"):
            require(self.text.strip(), "nothing-said")
            talk.say(actor.table, actor.seat, self.text, self.once)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Say at the table: “{text}”", text=self.text)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("Your message is at the table") + "."


class _AboutThisTurn(SeatAction, frozen=True):
    def stakes(self, actor: Actor) -> object:
        return actor.table.row.head


class Poke(_AboutThisTurn, frozen=True, tag="poke"):
    def check(self, actor: Actor) -> None:
        pace.check_poke(actor.table, actor.seat)

    def run(self, actor: Actor) -> Outcome:
        goes_at = pace.poke(actor.table, actor.seat)
        return Outcome("later" if goes_at > actor.services.now() else "")

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Poke the player whose turn it is")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        if outcome.how == "later":
            return words._("Your poke will reach them in their morning.")
        return words._("Your poke is on its way.")


class GiveMoreTime(_AboutThisTurn, frozen=True, tag="more-time"):
    def check(self, actor: Actor) -> None:
        pace.check_more_time(actor.table, actor.seat)

    def run(self, actor: Actor) -> None:
        pace.give_more_time(actor.table, actor.seat)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Give the player whose turn it is another day")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("You have given them another day.")


class _Propose(_AboutThisTurn, frozen=True):
    always_asks = True

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("Your proposal is made.")


class ProposeBot(_Propose, frozen=True, tag="propose-bot"):
    def check(self, actor: Actor) -> None:
        proposals.check_proposal(actor.table, actor.seat, for_seat=True)

    def run(self, actor: Actor) -> None:
        proposals.propose(actor.table, actor.seat, BOT)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Propose that the bot takes over")


def check_newcomer(actor: Actor, name: str, email: str) -> None:
    """The host alone brings people into a season, since they enter its standings."""
    require(actor.table.row.season is None, "inviting-not-allowed")
    if name or email:
        check_invitation(actor.services, actor.person_id, cleaned(Guest(name, email)))


class ProposePerson(_Propose, frozen=True, tag="propose-person"):
    name: str = ""
    email: str = ""
    needs = Proof.PERSON  # a link may have been forwarded

    def check(self, actor: Actor) -> None:
        proposals.check_proposal(actor.table, actor.seat, for_seat=True)
        check_newcomer(actor, self.name, self.email)

    def run(self, actor: Actor) -> None:
        count_invitation(actor.services, actor.person_id)
        proposals.propose(actor.table, actor.seat, Guest(self.name, self.email))

    def meaning(self, words: Translator, actor: Actor) -> str:
        name = sanitize_name(self.name)
        return words._("Propose that {name} ({email}) takes over", name=name, email=self.email)


def _ending_details(words: Translator, actor: Actor, scored: bool) -> tuple[str, ...]:
    details = [words._("Once everyone has agreed, the game cannot go on.")]
    if scored and actor.table.aggregate.has_begun:
        details.insert(0, standing_score(words, actor.table))
    return tuple(details)


def _confirm_ending(words: Translator, actor: Actor, scored: bool) -> Confirmation:
    question = words._("End {game}?", game=game_name(actor.table.row.id))
    return Confirmation(question, words._("End the game"), _ending_details(words, actor, scored))


class ProposeEnd(_Propose, frozen=True, tag="propose-end"):
    scored: bool = False

    def check(self, actor: Actor) -> None:
        proposals.check_proposal(actor.table, actor.seat)
        require(actor.table.title.scores_unfinished or not self.scored, "no-score-yet")

    def run(self, actor: Actor) -> None:
        proposals.propose(actor.table, actor.seat, None, self.scored)

    def meaning(self, words: Translator, actor: Actor) -> str:
        if self.scored:
            return words._("Propose to end the game, and score it as it stands")
        return words._("Propose to end the game")

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        if len(actor.table.players) == 1:  # nobody else is asked, so the game ends at once
            return _confirm_ending(words, actor, self.scored)
        question = f"{self.meaning(words, actor)}?"
        details = _ending_details(words, actor, self.scored)
        return Confirmation(question, words._("Propose"), details, is_final=False)


def _confirm_draw(words: Translator) -> Confirmation:
    details = (words._("The game ends in a draw."),)
    return Confirmation(words._("Accept the draw?"), words._("Accept the draw"), details)


class OfferDraw(SeatAction, frozen=True, tag="offer-draw"):
    """If the other player has offered one, it accepts that."""

    always_asks = True

    def check(self, actor: Actor) -> None:
        proposals.check_draw(actor.table, actor.seat)

    def _accepts(self, actor: Actor) -> bool:
        return proposals.is_offered_draw(actor.table, actor.seat)

    def is_useful(self, actor: Actor) -> bool:
        return not self._accepts(actor)

    def stakes(self, actor: Actor) -> object:
        """It may go with their own move, but lapses with the other's."""
        moves = actor.table.aggregate.last_moves
        theirs = [move.seq for colour, move in moves.items() if colour != actor.seat.colour]
        return theirs, self._accepts(actor)

    def run(self, actor: Actor) -> Outcome:
        if self._accepts(actor):
            proposals.agree(actor.table, actor.seat)
            return Outcome("drawn")
        proposals.propose_to_all(actor.table, actor.seat, "draw")
        return Outcome()

    def meaning(self, words: Translator, actor: Actor) -> str:
        if self._accepts(actor) or actor.table.result:
            return words._("Accept the draw")
        return words._("Offer a draw")

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        if self._accepts(actor):
            return _confirm_draw(words)
        details = (words._("The offer stands until the other player answers it or moves."),)
        question = f"{self.meaning(words, actor)}?"
        return Confirmation(question, self.meaning(words, actor), details, is_final=False)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The game is a draw.") if outcome.how else words._("Your offer is made.")


class _AboutProposal(SeatAction, frozen=True):
    def stakes(self, actor: Actor) -> object:
        return proposals.open_proposal(actor.table).id


class Agree(_AboutProposal, frozen=True, tag="agree"):
    always_asks = True

    def asks_first(self, actor: Actor) -> bool:
        """Only a proposal that ends the game is grave enough."""
        proposal = actor.table.row.proposal
        return proposal is None or proposal.outcome != "undo"

    def check(self, actor: Actor) -> None:
        proposals.check_agreement(actor.table, actor.seat)

    def run(self, actor: Actor) -> None:
        proposals.agree(actor.table, actor.seat)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Agree to the proposal")

    def confirmation(self, words: Translator, actor: Actor) -> Confirmation:
        proposal = actor.table.row.proposal
        if proposal and proposal.outcome == "undo":
            return super().confirmation(words, actor)
        if proposal and proposal.outcome == "draw":
            return _confirm_draw(words)
        scored = proposal is not None and proposal.outcome == "score"
        return _confirm_ending(words, actor, scored)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("You have agreed.")


class Object(_AboutProposal, frozen=True, tag="object"):
    def check(self, actor: Actor) -> None:
        proposals.check_objection(actor.table, actor.seat)

    def run(self, actor: Actor) -> None:
        proposals.object_to_proposal(actor.table, actor.seat)

    def meaning(self, words: Translator, actor: Actor) -> str:
        return words._("Turn the proposal down")

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The proposal is off.")


class Share(SeatAction, frozen=True, tag="share"):
    def run(self, actor: Actor) -> None:
        talk.share(actor.table, True)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The link for spectators is below.")


class Unshare(SeatAction, frozen=True, tag="unshare"):
    def stakes(self, actor: Actor) -> object:
        return actor.table.row.share

    def run(self, actor: Actor) -> None:
        talk.share(actor.table, False)

    @classmethod
    def report(cls, words: Translator, outcome: Outcome) -> str:
        return words._("The link for spectators no longer works.")
