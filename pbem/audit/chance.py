"""The deal and the rolls: possible ones always, and the secret's own once it is known."""

from collections.abc import Collection, Iterator, Sequence

from pbem.audit.faults import Fault
from pbem.log import commands
from pbem.log.aggregate import GameAggregate
from pbem.log.dice import Dice
from pbem.log.events import GameStarted, MovePlayed
from pbem.rules.components import Components
from pbem.rules.effects import DiceRolled
from pbem.rules.goods import DICE, GUILDS, SPACES, TOKENS
from pbem.rules.setup import Deal, deal, kinds_in_tower, roll_die

PIPS = range(1, 7)


def check_start(aggregate: GameAggregate, start: GameStarted, secret: str | None) -> None:
    places = tuple(range(aggregate.players))
    if tuple(sorted(start.seating) if start.seating_drawn else start.seating) != places:
        raise Fault("the seating is not a possible one")
    _check_market(start.deal)
    _check_guilds(aggregate.components, start.deal.guilds)
    _check_towers(aggregate.components, aggregate.players, start.deal)
    if secret is None:
        seating_draws = aggregate.players if start.seating_drawn else 0
        _check_counter(aggregate, start.draws, seating_draws + _draws_in_deal(aggregate))
    else:
        _compare_start(start, commands.start(aggregate, secret, start.seating_drawn))


def _check_market(dealt: Deal) -> None:
    if sorted(dealt.tokens) != sorted(TOKENS):
        raise Fault("the deal does not have each market token once")
    first = dealt.tokens.index("recognition")
    spaces = {(first + offset) % len(SPACES) + 1 for offset in range(len(DICE))}
    if dealt.dice.keys() != set(DICE) or {die.space for die in dealt.dice.values()} != spaces:
        raise Fault("the deal does not put the five dice in a row from the recognition token")
    for name, die in dealt.dice.items():
        _check_pips(name, die.pips)


def _check_guilds(components: Components, cards: Sequence[str]) -> None:
    shares = [sum(card in components.guilds[guild] for card in cards) for guild in GUILDS]
    if len(cards) != len(GUILDS) or set(shares) != {1}:
        raise Fault("the deal does not have one card of each guild")


def _check_towers(components: Components, players: int, dealt: Deal) -> None:
    if tuple(map(len, dealt.towers)) not in components.plans[str(players)]:
        raise Fault(f"the towers follow none of the plans for {players} players")
    sites = [site for tower in dealt.towers for site in tower]
    kinds = [kind for tower in dealt.towers for kind in kinds_in_tower(len(tower))]
    for kind, deck in components.cards.items():
        cards = [site.card for site, its in zip(sites, kinds, strict=True) if its == kind]
        _check_drawn_from(deck, cards, f"{kind} card")
    _check_drawn_from(components.tiles_for(players), [site.tile for site in sites], "tile")


def _check_drawn_from(deck: Collection[str], drawn: Sequence[str], what: str) -> None:
    for name in drawn:
        if name not in deck:
            raise Fault(f"the deal has {name!r}, which is no {what} of this game")
        if drawn.count(name) > 1:
            raise Fault(f"the deal has the {what} {name!r} twice")


def _draws_in_deal(aggregate: GameAggregate) -> int:
    """Every deal shuffles the same decks whole, so any one shows how many draws it takes."""
    asked: list[int] = []

    def draw(choices: int) -> int:
        asked.append(choices)
        return 0

    deal(aggregate.components, aggregate.players, draw)
    return len(asked)


def _compare_start(logged: GameStarted, due: GameStarted) -> None:
    if logged.seating != due.seating:
        raise Fault("the seating is not the one that the revealed secret gives")
    for part in Deal.__struct_fields__:
        if getattr(logged.deal, part) != getattr(due.deal, part):
            raise Fault(f"the {part} in the deal are not those that the revealed secret gives")
    _compare_counter(logged.draws, due.draws)


def rolls_in(move: MovePlayed) -> Iterator[tuple[str, int]]:
    """Each die with its pips, in the order of the draws."""
    for effect in move.effects:
        if isinstance(effect, DiceRolled):
            yield from ((die, effect.pips[die]) for die in DICE if die in effect.pips)


def check_rolls(aggregate: GameAggregate, move: MovePlayed, secret: str | None) -> None:
    rolls = list(rolls_in(move))
    for die, pips in rolls:
        _check_pips(die, pips)
    if secret is None:
        _check_counter(aggregate, move.draws, len(rolls))
        return
    dice = Dice(secret, aggregate.additions, aggregate.draws)
    for die, pips in rolls:
        if pips != (due := roll_die(dice.draw)):
            raise Fault(f"the {die} die shows {pips}, but the revealed secret gives {due}")
    _compare_counter(move.draws, dice.counter)


def _check_pips(die: str, pips: int) -> None:
    if pips not in PIPS:
        raise Fault(f"the {die} die shows {pips}, which no die can")


def _check_counter(aggregate: GameAggregate, counter: int, draws: int) -> None:
    """A draw may skip values, so without the secret only the least advance is known."""
    advance = counter - aggregate.draws
    if advance < draws or (advance and not draws):
        raise Fault(
            f"the dice counter cannot go from {aggregate.draws} to {counter} in {draws} draws"
        )


def _compare_counter(logged: int, due: int) -> None:
    if logged != due:
        raise Fault(f"the dice counter is {logged}, but the revealed secret gives {due}")
