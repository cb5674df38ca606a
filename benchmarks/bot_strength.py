"""The bot against the same evaluation with no look ahead, in two-player games."""

import random
import statistics
import time
from math import sqrt

import click
from msgspec import Struct

from pbem.bot.choice import SECONDS, choose_move, greedy_move
from pbem.notation.moves import play
from pbem.resources import SHIPPED_COMPONENTS
from pbem.rules.component_checks import components_from
from pbem.rules.components import Components
from pbem.rules.goods import COLOURS
from pbem.rules.rulesets import rules_named
from pbem.rules.setup import begin, deal, roll_die
from pbem.rules.state import Game, Result
from pbem.textfiles import read_toml

FIRST_SEED = 2_000_000  # the bot was tuned on seeds below 10,000


class Stopwatch(Struct):
    """The seconds that each of the bot's moves took."""

    elapsed: list[float] = []  # msgspec copies an empty default
    processor: list[float] = []

    def timed_move(self, game: Game) -> str:
        elapsed, processor = time.perf_counter(), time.process_time()
        move = choose_move(game)
        self.elapsed.append(time.perf_counter() - elapsed)
        self.processor.append(time.process_time() - processor)
        return move


def play_game(components: Components, seed: int, bot: str, stopwatch: Stopwatch) -> Result:
    draw = random.Random(seed).randrange
    game = begin(components, rules_named("standard"), 2, deal(components, 2, draw))
    while not game.result:
        move = stopwatch.timed_move(game) if game.to_move == bot else greedy_move(game)
        game = play(game, move, lambda _: roll_die(draw)).after
    return game.result


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """The 95% confidence interval of a win rate."""
    z = statistics.NormalDist().inv_cdf(0.975)
    centre = wins + z**2 / 2
    reach = z * sqrt(wins * (games - wins) / games + z**2 / 4)
    return (centre - reach) / (games + z**2), (centre + reach) / (games + z**2)


def summary(seconds: list[float]) -> str:
    p99 = statistics.quantiles(seconds, n=100, method="inclusive")[-1]
    return f"median {statistics.median(seconds):.3f} s, p99 {p99:.3f} s, max {max(seconds):.3f} s"


@click.command(help=__doc__)
@click.option("--games", type=click.IntRange(min=1), default=200, show_default=True)
def main(games: int) -> None:
    components = components_from(read_toml(SHIPPED_COMPONENTS))
    stopwatch = Stopwatch()
    wins = lead = 0
    for number in range(games):
        bot, rival = COLOURS[number % 2], COLOURS[1 - number % 2]
        result = play_game(components, FIRST_SEED + number, bot, stopwatch)
        wins += result.winners == (bot,)  # a shared victory is not a win
        lead += result.scores[bot].total - result.scores[rival].total
        click.echo(f"\r{wins} of {number + 1}", nl=number + 1 == games, err=True)
    low, high = wilson_interval(wins, games)
    cut_off = sum(seconds >= SECONDS for seconds in stopwatch.elapsed)
    click.echo(f"Won {wins} of {games}: {wins / games:.1%} (95% interval {low:.1%} to {high:.1%})")
    click.echo(f"Mean lead: {lead / games:.1f} points")
    click.echo(f"Thinking, on the clock: {summary(stopwatch.elapsed)}")
    click.echo(f"Thinking, processor time: {summary(stopwatch.processor)}")
    click.echo(f"Moves that reached the cut-off: {cut_off} of {len(stopwatch.elapsed)}")


if __name__ == "__main__":
    main()
