"""Seasons for tests, and their standings as names and numbers."""

import random

from pbem.service.club.members import enrol
from pbem.service.club.ratings import count_finished_games
from pbem.service.club.seasons import SeasonPlan, start_season
from pbem.service.club.standings import standings_of
from pbem.service.games.loading import lock_table
from pbem.service.games.playing import play_move
from tests.support.games import random_move
from tests.support.harness import guest

NAMES = ("Anna", "Boris", "Cyril", "Dana", "Eva", "Filip", "Gita", "Hana")


def begin(site, members=4, **plan):
    """Gives the season's id and its first round's games."""
    for name in NAMES[:members]:
        enrol(site.services, guest(name))
    usual = {"name": "Spring", "rounds": 1, "vouched": True, "days": 10}
    tables = start_season(site.services, SeasonPlan(**usual | plan))
    return tables[0].row.season, [table.row.id for table in tables]


def names_at(site, game):
    return [seat.name for seat in site.table(game).seats]


def play_out(site, game, moves=10**6):
    """Quickly, and not well."""
    rng = random.Random(game)
    with lock_table(site.services, game) as table:
        while table.running and table.aggregate.moves < moves:
            play_move(
                table,
                table.to_move,
                table.aggregate.prompt,
                str(random_move(table.aggregate.position, rng)),
                "api",
            )


def play_until_mover_leads(site, game):
    """Gives that player's name. Everybody has moved by then."""
    while True:
        site.move(game)
        table = site.table(game)
        if table.aggregate.moves > 4 and table.aggregate.standing.winners == (
            table.to_move.colour,
        ):
            return table.to_move.name


def points(site, season):
    count_finished_games(site.services)
    return {line.name: line.points for line in standings_of(site.services, season)}


def pass_days(site, days):
    return [letter for _ in range(days) for letter in site.mail(hours=24)]


def flat(letter):
    return " ".join(letter.text.split())
