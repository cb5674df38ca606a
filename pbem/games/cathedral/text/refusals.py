"""Why a move was refused and what would work, in the player's terms."""

from collections.abc import Iterator
from contextlib import contextmanager

from pbem.games.cathedral.narrator import Narrator, narrator
from pbem.games.cathedral.text.cards import terms_in_words
from pbem.games.cathedral.text.notation_help import in_own_words
from pbem.games.values import IllegalMove
from pbem.notation import refusals as wording
from pbem.notation.refusals import Refusal
from pbem.notation.writing import write_move, write_step
from pbem.rules import refusals as no
from pbem.rules.refusals import Reason
from pbem.translator import Translator

MOST_SUGGESTIONS = 6
_EXAMPLES = {
    "claim": "claim B1 white1 pay",
    "build": "build A1 wood wood",
    "decorate": "decorate A1 emerald",
    "move": "move white +2",
    "take": "take 2",
    "workshop": "workshop red",
    "guild": "guild b pay wood get gold",
    "cash": "cash 1",
    "reroll": "reroll 3",
    "end": "end",
}


def explain(words: Narrator, refusal: Refusal) -> str:
    sentences = [reason_in_words(words, refusal.reason)]
    if refusal.step:
        sentences[0] = f"{_quoted(words, refusal.step[:80])}: {sentences[0]}"
    if refusal.defaults:
        added = _quoted(words, in_own_words(words, write_move(refusal.defaults)))
        sentences.append(words._("Added by default: {steps}.", steps=added))
    if refusal.instead:
        steps = map(write_step, refusal.instead[:MOST_SUGGESTIONS])
        options = (_quoted(words, in_own_words(words, step)) for step in steps)
        sentences.append(words._("What would work: {steps}.", steps=words.one_of(options)))
    return " ".join(sentences)


def _quoted(words: Narrator, text: str) -> str:
    return words._("“{text}”", text=text)


def reason_in_words(words: Narrator, reason: Reason) -> str:
    for topic in (_wording, _turn, _means, _cathedral, _market):
        if sentence := topic(words, reason):
            return sentence
    raise NotImplementedError(reason)


def _wording(words: Narrator, reason: Reason) -> str | None:
    match reason:
        case wording.EmptyMove():
            return words._("There is no move here. A move looks like “move red”.")
        case wording.TooLong():
            return words._(
                "A move may have {steps} steps and {characters} characters at most.",
                steps=reason.steps,
                characters=reason.characters,
            )
        case wording.UnknownWord(suggestion=str(step)):
            return words._(
                "“{word}” is not a word of the notation. Did you mean “{step}”?",
                word=reason.word[:40],
                step=in_own_words(words, step[:80]),
            )
        case wording.UnknownWord():
            return words._(
                "“{word}” is not a word of the notation. A move looks like “move red”.",
                word=reason.word[:40],
            )
        case wording.Misshapen():
            example = in_own_words(words, _EXAMPLES[reason.verb or "move"])
            return words._("This is not a whole step. One looks like “{step}”.", step=example)
        case wording.RublesNamed():
            return words._("Name only materials; a guild's rubles are counted for you.")
        case wording.FaceNotChosen():
            return words._("Add “pay” to lay the tile face up, or “free” to lay it face down.")
        case wording.WorkshopNotChosen():
            return words._("Both white workshops fit this die; say which one to use.")
        case wording.SecondThoughts():
            return words._("This may correct an earlier step. Send only the steps that you mean.")
        case wording.NoSuchMove():
            return words._("This fits no move that you can make now.")
        case wording.TooInvolved():
            return words._("This is too much to work out from words. Please use the notation.")
        case wording.NoSuchChoice(listed=0):
            return words._("The mail that you answered has no numbered moves.")
        case wording.NoSuchChoice():
            return words._("The moves in that mail are numbered 1 to {last}.", last=reason.listed)
        case wording.Ambiguous():
            return words._("This could mean more than one thing.")
    return None


def _turn(words: Narrator, reason: Reason) -> str | None:
    match reason:
        case wording.AfterEnd():
            return words._("Nothing may follow “end”.")
        case wording.AfterReroll():
            return words._("Only “end” may follow a reroll. Stop there to see the dice and go on.")
        case no.GameOver():
            return words._("The game is over.")
        case no.ActionTaken():
            return words._("A turn has one action, and you have already taken it.")
        case no.NoAction():
            return words._("A turn needs an action: move a die, claim or build.")
        case no.AlreadyDone():
            verb = in_own_words(words, reason.verb)
            return words._("“{verb}” is allowed once a turn.", verb=verb)
        case no.CashesNothing():
            return words._("Cash at least 1 prestige, or leave the step out.")
        case no.CashesOnlyOne():
            return words._("The simple rules let you cash exactly 1 prestige.")
        case no.NoDiceThere():
            return words._("There are no dice on space {space}.", space=reason.space)
    return None


def _means(words: Narrator, reason: Reason) -> str | None:
    match reason:
        case no.TooFewRubles():
            return _shortfall(words, "rubles", reason.price, reason.held)
        case no.TooFewMaterials():
            return _shortfall(words, reason.material, reason.wanted, reason.held, reason.section)
        case no.TooLittlePrestige(held=0):
            return words._("There is no prestige mark behind your marker to spend.")
        case no.TooLittlePrestige():
            return words._(
                "You can spend {goods} at most.", goods=words.amount("prestige", reason.held)
            )
        case no.NoRoom():
            return words._(
                "Your inventory has room for {room}, and this gives {wanted}.",
                room=reason.room,
                wanted=reason.wanted,
            )
        case no.SupplyShort():
            return words._(
                "The supply is short of this: {material}.", material=words.good(reason.material)
            )
        case no.TooFewDeliveries(left=0):
            return words._("You have no deliveries to spend.")
        case no.TooFewDeliveries():
            return _shortfall(words, "deliveries", reason.wanted, reason.left)
    return None


def _shortfall(
    words: Narrator, kind: str, wanted: int, held: int, section: str | None = None
) -> str:
    facts = {"what": section or words._("This"), "wanted": words.amount(kind, wanted)}
    if held:
        return words._("{what} needs {wanted}; you have {held}.", held=held, **facts)
    return words._("{what} needs {wanted}; you have none.", **facts)


def _cathedral(words: Narrator, reason: Reason) -> str | None:
    match reason:
        case no.NoSuchSection():
            return words._("This cathedral has no section {section}.", section=reason.section)
        case no.AlreadyClaimed():
            return words._("{section} is already claimed.", section=reason.section)
        case no.NothingBelow():
            return words._(
                "{below} must be claimed before {section}.",
                section=reason.section,
                below=reason.below,
            )
        case no.NoBanners():
            return words._("All your banners are placed.")
        case no.SlotTaken():
            return words._(
                "That workshop ({slot}) already holds a tile.", slot=words.slot(reason.slot)
            )
        case no.NotYours():
            return words._("You have not claimed {section}.", section=reason.section)
        case no.AlreadyComplete():
            return words._("{section} is already complete.", section=reason.section)
        case no.NotNeeded():
            return words._(
                "{section} needs only {goods}.",
                section=reason.section,
                goods=words.goods(reason.needs),
            )
        case no.NotComplete():
            return words._(
                "{section} must be complete before it is decorated.", section=reason.section
            )
        case no.AlreadyDecorated():
            return words._("{section} already has an ornament.", section=reason.section)
        case no.NoOrnament():
            return words._(
                "This needs {ornament}, and you have none left.",
                ornament=words.ornament(reason.ornament),
            )
        case no.WrongGems():
            return words._(
                "Name only the gems, two at most; the ornament's own material is paid for you."
            )
    return None


def _market(words: Narrator, reason: Reason) -> str | None:
    match reason:
        case no.NotAtMarket():
            return words._("This comes only after moving a die.")
        case no.NotYourDie():
            return words._(
                "You cannot pay to move {die} further: only the white one and your own.",
                die=words.die(reason.die),
            )
        case no.SpaceFull():
            return words._("Space {space} already holds three dice.", space=reason.space)
        case no.TakesTooMuch(most=0):
            return words._("There is no room or supply to take anything here.")
        case no.TakesTooMuch():
            return words._(
                "You can take {goods} at most.", goods=words.amount(reason.token, reason.most)
            )
        case wording.OtherToken():
            return words._(
                "This space yields something else: {token}.", token=words.good(reason.token)
            )
        case no.WrongWorkshop():
            return words._(
                "That workshop ({slot}) does not match {die}.",
                slot=words.slot(reason.slot),
                die=words.die(reason.die),
            )
        case no.NoFaceUpTile():
            return words._(
                "That workshop ({slot}) has no face-up tile.", slot=words.slot(reason.slot)
            )
        case no.VisitOver():
            return words._("Your visit to the guild ended with “take” or “workshop”.")
        case no.OtherGuildAction():
            return words._(
                "A visit uses one of the two actions, and you chose {action}.", action=reason.used
            )
        case no.NotRepeatable():
            return words._("Action {action} can be used only once.", action=reason.action)
        case no.WrongPayment() if not reason.terms.materials:
            return words._("This action takes no materials.")
        case no.WrongPayment():
            return words._(
                "For this action you pay {terms}.", terms=terms_in_words(words, reason.terms)
            )
        case no.WrongReward():
            return words._("This action gives {terms}.", terms=terms_in_words(words, reason.terms))
    return None


class _Refused(IllegalMove):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(type(refusal.reason).__name__)
        self._refusal, self.code, self.step = refusal, refusal.code, refusal.step

    def explain(self, words: Translator) -> str:
        return explain(narrator(words), self._refusal)


@contextmanager
def as_illegal_move() -> Iterator[None]:
    """Turns the notation's refusal into the one that the server knows."""
    try:
        yield
    except Refusal as refusal:
        raise _Refused(refusal) from None
