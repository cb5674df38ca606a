"""Guild cards and workshop tiles in plain words."""

from pbem.games.cathedral.narrator import Narrator
from pbem.rules.components import GuildAction, Price, Tile
from pbem.rules.goods import MATERIALS


def tile_in_words(words: Narrator, tile: Tile) -> str:
    """What it gives, as the object of a verb."""
    if tile.die:
        die, colour = words.die(tile.die), words.colour(tile.die)
        # Translators: {colour} may be used instead of {die}
        return words._("one yield of the space that holds {die}", die=die, colour=colour)
    return words.goods(tile.gives)


def action_in_words(words: Narrator, action: GuildAction) -> str:
    reward = terms_in_words(words, action.get)
    if action.pay == Price():
        deal = words._("Get {reward}", reward=reward)
    else:
        price = terms_in_words(words, action.pay)
        deal = words._("Pay {price}, get {reward}", price=price, reward=reward)
    return words._("{deal} (as often as you like)", deal=deal) if action.repeat else deal


def terms_in_words(words: Narrator, terms: Price) -> str:
    parts = [words.amount(kind, amount) for kind, amount in terms.fixed.items()]
    if terms.materials:
        parts.append(_choice_in_words(words, terms))
    return words.all_of(parts)


def _choice_in_words(words: Narrator, terms: Price) -> str:
    n = terms.materials
    if len(terms.of) == 1:
        return words.amount(terms.of[0], n)
    if n == 1 and terms.of != MATERIALS:
        return words.one_of(words.amount(kind, 1) for kind in terms.of)
    if terms.mix == "alike":
        choice = words.ngettext("{n} material", "{n} like materials", n)
    elif terms.mix == "different":
        choice = words.ngettext("{n} single material", "{n} different materials", n)
    else:
        choice = words.ngettext("any {n} material", "any {n} materials", n)
    return (
        choice if terms.of == MATERIALS else f"{choice} ({words.one_of(map(words.good, terms.of))})"
    )
