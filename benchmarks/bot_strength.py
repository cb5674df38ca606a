"""The bot against weaker players, who fill every other seat. Ctrl-C reports the games so far."""

import random
import statistics
import time
from contextlib import suppress
from itertools import product
from math import inf, sqrt

import click
from msgspec import Struct

from pbem.bot.choice import SECONDS, choose_move, greedy_move
from pbem.bot.easy import easy_move
from pbem.notation.moves import play
from pbem.resources import SHIPPED_COMPONENTS
from pbem.rules.component_checks import components_from
from pbem.rules.components import Components
from pbem.rules.goods import COLOURS
from pbem.rules.rulesets import rules_named
from pbem.rules.setup import begin, deal, roll_die
from pbem.rules.state import Game, Result
from pbem.textfiles import read_toml

FIRST_SEED = 2_000_000  # the bot was tuned on other deals
RIVALS = {"greedy": greedy_move, "easy": easy_move}


class Stopwatch(Struct):
    """The seconds that each of the bot's moves took."""

    allowed: float
    elapsed: list[float] = []  # msgspec copies an empty default
    processor: list[float] = []

    def timed_move(self, game: Game) -> str:
        elapsed, processor = time.perf_counter(), time.process_time()
        move = choose_move(game, seconds=self.allowed)
        self.elapsed.append(time.perf_counter() - elapsed)
        self.processor.append(time.process_time() - processor)
        return move


class Outcome(Struct, frozen=True):
    won: bool  # a shared victory is not a win
    outscored_next: bool  # the rival in the next seat: one trial a game, whatever the table
    lead: int  # over the best rival
    rounds: float


def outcome(result: Result, bot: str, turns: int) -> Outcome:
    seats = list(result.scores)
    own = result.scores[bot].total
    rivals = {colour: result.scores[colour].total for colour in seats if colour != bot}
    following = seats[(seats.index(bot) + 1) % len(seats)]
    return Outcome(
        won=result.winners == (bot,),
        outscored_next=own > rivals[following],
        lead=own - max(rivals.values()),
        rounds=turns / len(seats),
    )


def play_game(
    components: Components, number: int, players: int, rival: str, stopwatch: Stopwatch
) -> Outcome:
    draw = random.Random(FIRST_SEED + number).randrange
    bot = COLOURS[number % players]
    game = begin(components, rules_named("standard"), players, deal(components, players, draw))
    while not game.result:
        move = stopwatch.timed_move(game) if game.to_move == bot else RIVALS[rival](game)
        game = play(game, move, lambda _: roll_die(draw)).after
    return outcome(game.result, bot, game.turn_number)


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% confidence interval of a win rate."""
    z = statistics.NormalDist().inv_cdf(0.975)
    centre = wins + z**2 / 2
    reach = z * sqrt(wins * (games - wins) / games + z**2 / 4)
    return (centre - reach) / (games + z**2), (centre + reach) / (games + z**2)


def summary(seconds: list[float]) -> str:
    p99 = statistics.quantiles(seconds, n=100, method="inclusive")[-1]
    return f"median {statistics.median(seconds):.3f} s, p99 {p99:.3f} s, max {max(seconds):.3f} s"


def rate(trials: list[bool]) -> str:
    low, high = wilson_interval(sum(trials), len(trials))
    share = statistics.fmean(trials)
    return f"{sum(trials)} of {len(trials)}: {share:.1%} (95% interval {low:.1%} to {high:.1%})"


def report(outcomes: list[Outcome]) -> None:
    click.echo(f"  Won {rate([each.won for each in outcomes])}")
    click.echo(f"  Outscored the next seat in {rate([each.outscored_next for each in outcomes])}")
    click.echo(f"  Mean lead: {statistics.fmean(each.lead for each in outcomes):.1f} points")
    click.echo(f"  Longest game: {max(each.rounds for each in outcomes):.0f} rounds")


@click.command(help=__doc__)
@click.option("--games", type=click.IntRange(min=1), default=200, show_default=True)
@click.option(
    "--table",
    type=(click.IntRange(2, 4), click.Choice(list(RIVALS))),
    multiple=True,
    default=[(2, "greedy")],
    help="How many play, and the rivals. Repeat it for more tables.  [default: 2 greedy]",
)
@click.option("--untimed", is_flag=True, help="No cut-off, so a busy machine plays the same games.")
def main(games: int, table: tuple[tuple[int, str], ...], untimed: bool) -> None:
    components = components_from(read_toml(SHIPPED_COMPONENTS))
    stopwatch = Stopwatch(inf if untimed else SECONDS)
    tables: dict[tuple[int, str], list[Outcome]] = {}
    with suppress(KeyboardInterrupt):
        for number, (seats, name) in product(range(games), table):
            played = play_game(components, number, seats, name, stopwatch)
            tables.setdefault((seats, name), []).append(played)
            click.echo(f"Game {number + 1}, {seats} players, {name}: {played}", err=True)
    if not tables:
        raise click.Abort
    for (seats, name), outcomes in tables.items():
        click.echo(f"{seats} players, against {name}")
        report(outcomes)
    cut_off = sum(seconds >= stopwatch.allowed for seconds in stopwatch.elapsed)
    click.echo(f"Thinking, on the clock: {summary(stopwatch.elapsed)}")
    click.echo(f"Thinking, processor time: {summary(stopwatch.processor)}")
    click.echo(f"Moves that reached the cut-off: {cut_off} of {len(stopwatch.elapsed)}")


if __name__ == "__main__":
    main()
