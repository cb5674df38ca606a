"""The things on the board, each explaining itself."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from pbem.games.cathedral.art.changes import Marks
from pbem.games.cathedral.art.pieces import slot_icon
from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.cards import tile_in_words
from pbem.rules.cathedral import MATERIAL_FOR, ORNAMENT_FOR
from pbem.rules.goods import SLOTS, goods, spread
from pbem.rules.market import tile_benefit, token_yield
from pbem.rules.state import Game, Player, Section
from pbem.rules.track import advance, marks_reached


class Caption(Struct, frozen=True):
    icons: tuple[str, ...]
    text: str


def status(words: Narrator, names: Mapping[str, str], section: Section) -> str:
    if section.owner is None:
        return words._("{section} is unclaimed.", section=section.name)
    facts = {"name": names[section.owner], "section": section.name}
    if section.complete:
        return words._("{name} has {section} complete.", **facts)
    return words._("{name} is building {section}.", **facts)


def section(
    words: Narrator, game: Game, names: Mapping[str, str], section: Section, marks: Marks
) -> Iterator[Caption]:
    if section.complete:
        yield _ornament(words, names, section)
    else:
        yield from _order(words, game, section)
    if section.tile:
        tile = game.components.tiles[section.tile]
        icons = (f"die-{tile.die}",) if tile.die else tuple(tile.gives)
        benefit = _benefit(words, game, section.tile)
        yield Caption(icons, words._("Its workshop tile gives {benefit}.", benefit=benefit))
    if section.name in marks.news.sections:
        yield Caption(("news",), words._("Changed since your last move"))


def _order(words: Narrator, game: Game, section: Section) -> Iterator[Caption]:
    needs, reward = game.needs(section), game.card(section).reward
    yield Caption(spread(needs), words._("It needs {goods}.", goods=words.goods(needs)))
    if section.delivered:
        delivered = words.goods(section.delivered)
        yield Caption((), words._("It has already received {goods}.", goods=delivered))
    yield Caption(tuple(reward), words._("Completing it gives {goods}.", goods=words.goods(reward)))


def _ornament(words: Narrator, names: Mapping[str, str], section: Section) -> Caption:
    kind = ORNAMENT_FOR[section.kind]
    ornament = words.ornament(kind)
    if section.ornament:
        name = names[section.ornament]
        return Caption(
            (kind,), words._("{name} has {ornament} here.", name=name, ornament=ornament)
        )
    text = words._(
        "Anyone may add {ornament} for {goods}, with up to two gems for prestige.",
        ornament=ornament,
        goods=words.amount(MATERIAL_FOR[kind], 1),
    )
    return Caption((kind,), text)


def _benefit(words: Narrator, game: Game, name: str) -> str:
    tile = game.components.tiles[name]
    benefit = tile_in_words(words, tile)
    if not tile.die:
        return benefit
    now = words.goods(tile_benefit(game, name))
    return words._("{benefit} (now {goods})", benefit=benefit, goods=now)


def space(words: Narrator, game: Game, number: int) -> Caption:
    gives = words.goods(token_yield(game, number, 1))
    sentences = [words._("Space {space} gives {goods} for each die.", space=number, goods=gives)]
    if dice := words.dice(game.pips_at(number)):
        sentences.append(words._("Dice here: {dice}.", dice=dice))
    return Caption((game.token_at(number),), " ".join(sentences))


def holdings(words: Narrator, player: Player) -> str:
    ornaments = [kind for kind, count in player.ornaments.items() for _ in range(count)]
    held = goods(**player.inventory, rubles=player.rubles)
    holds = (
        words._("Holds {goods}.", goods=words.goods(held)) if held else words._("Holds nothing.")
    )
    return f"{holds} " + words._(
        "Free places: {room}. Banners left: {banners}. Can still place {ornaments}.",
        room=player.room,
        banners=player.banners,
        ornaments=words.all_of(map(words.ornament, ornaments)) or words._("nothing"),
    )


def workshops(words: Narrator, game: Game, player: Player) -> Iterator[Caption]:
    for slot in SLOTS:
        workshop, label = player.workshops.get(slot), words.slot(slot).capitalize()
        if workshop is None:
            price = words.amount("rubles", game.components.workshops[slot])
            text = words._(
                "{slot} workshop: empty; a face-up tile costs {price}.", slot=label, price=price
            )
        elif workshop.face_up:
            benefit = _benefit(words, game, workshop.tile)
            text = words._("{slot} workshop gives {benefit}.", slot=label, benefit=benefit)
        else:
            text = words._("{slot} workshop: face down, so it gives nothing.", slot=label)
        yield Caption((slot_icon(slot),), text)


def points_line(words: Narrator, game: Game, player: Player) -> str:
    track = game.components.track
    return words._(
        "On space {space} with {prestige}; the next mark is on {mark}.",
        space=player.position,
        prestige=words.amount("prestige", marks_reached(track, player.position)),
        mark=advance(track, player.position, prestige=1),
    )
