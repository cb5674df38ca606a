"""The whole board in lines of text: enough to choose a move without the picture."""

from collections.abc import Iterator, Mapping

from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.cards import action_in_words, tile_in_words
from pbem.games.values import TextBlock
from pbem.rules.goods import SLOTS, SPACES, goods
from pbem.rules.market import token_yield
from pbem.rules.scoring import score, tower_points
from pbem.rules.state import Game, Player, Section
from pbem.rules.track import spendable_prestige


def summary(
    words: Narrator, game: Game, names: Mapping[str, str], you: str | None
) -> list[TextBlock]:
    return [
        *(
            TextBlock(f"{names[each]} ({words.colour(each)})", player_lines(words, game, each))
            for each in sorted(game.players, key=lambda colour: colour != you)
        ),
        *(quadrant_block(words, game, first) for first in SPACES[::2]),
        *(tower_block(words, game, names, name) for name in game.towers),
    ]


def player_lines(words: Narrator, game: Game, colour: str) -> list[str]:
    """Gives their goods, their points, their pieces, and then their workshops."""
    player = game.players[colour]
    prestige = spendable_prestige(game.components.track, player.position)
    held = goods(**player.inventory, rubles=player.rubles)
    holds = words._("Has {goods}.", goods=words.goods(held)) if held else words._("Has nothing.")
    holds += " " + words._("Free places: {room}.", room=player.room)
    points = words._(
        "Track: {position}. Prestige to spend: {prestige}. Score if the game ended now: {score}.",
        position=player.position,
        prestige=prestige,
        score=score(game).scores[colour].total,
    )
    ornaments = [
        words.ornament(kind) + (f" ({n}×)" if n > 1 else "") for kind, n in player.ornaments.items()
    ]
    pieces = words._(
        "Banners left: {banners}. Can still place {ornaments}.",
        banners=player.banners,
        ornaments=words.all_of(ornaments) if ornaments else words._("no ornament"),
    )
    return [holds, points, pieces, *_workshops(words, game, player)]


def _workshops(words: Narrator, game: Game, player: Player) -> Iterator[str]:
    for slot, workshop in player.workshops.items():
        if workshop.face_up:
            benefit = tile_in_words(words, game.components.tiles[workshop.tile])
            yield words._(
                "{slot} workshop gives {benefit}.",
                slot=words.slot(slot).capitalize(),
                benefit=benefit,
            )
    empty = [
        f"{words.slot(slot)} ({game.components.workshops[slot]})"
        for slot in SLOTS
        if slot not in player.workshops
    ]
    if empty:
        yield words._(
            "Empty workshops, with their price in rubles: {slots}.", slots=", ".join(empty)
        )


def quadrant_block(words: Narrator, game: Game, first: int) -> TextBlock:
    guild = words.guild(game.guild_kind_at(first))
    card = game.guild_card_at(first)
    lines = [space_line(words, game, space) for space in (first, first + 1)]
    lines += [
        f"{guild}, {letter}: {action_in_words(words, card.action(letter))}" for letter in "ab"
    ]
    return TextBlock(
        words._("Market spaces {first} and {second}", first=first, second=first + 1), lines
    )


def space_line(words: Narrator, game: Game, space: int) -> str:
    line = words._(
        "Space {space} yields {goods} a die.",
        space=space,
        goods=words.goods(token_yield(game, space, 1)),
    )
    dice = words.dice(game.pips_at(space))
    return f"{line} {words._('Dice: {dice}.', dice=dice)}" if dice else line


def tower_block(words: Narrator, game: Game, names: Mapping[str, str], name: str) -> TextBlock:
    tower = game.towers[name]
    lines = [section_line(words, game, names, section) for section in reversed(tower)]
    shares = [colour for each in tower if each.complete for colour in (each.owner, each.ornament)]
    if most := max((shares.count(colour) for colour in game.players), default=0):
        leaders = [colour for colour in game.players if shares.count(colour) == most]
        facts = {"names": words.all_of(names[colour] for colour in leaders)}
        worth = words.amount("prestige", tower_points(game, tower)[leaders[0]])
        if len(leaders) == 1:
            lines.insert(0, words._("{names} leads here, for {worth}.", worth=worth, **facts))
        else:
            lines.insert(0, words._("{names} are level, for {worth} each.", worth=worth, **facts))
    return TextBlock(words._("Tower {tower}", tower=name), lines)


def section_line(words: Narrator, game: Game, names: Mapping[str, str], section: Section) -> str:
    card = game.card(section)
    label = f"{section.name} ({names[section.owner] if section.owner else words._('unclaimed')})"
    if section.ornament:
        return words._(
            "{section} is complete. Ornament: {name}.", section=label, name=names[section.ornament]
        )
    if section.complete:
        return words._("{section} is complete.", section=label)
    line = words._(
        "{section} needs {cost}, and gives {reward}.",
        section=label,
        cost=words.goods(game.needs(section)),
        reward=words.goods(card.reward),
    )
    if section.tile:
        benefit = tile_in_words(words, game.components.tiles[section.tile])
        line += " " + words._("Its tile gives {benefit}.", benefit=benefit)
    return line
