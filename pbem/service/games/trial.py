"""Leaving the trial, whose players' addresses may be made up, or a stranger's."""

from pbem.service.games.ending import close_game
from pbem.service.services import Services


def close_trial_games(services: Services) -> None:
    """Nobody is told, and mail that was waiting never leaves."""
    for game in services.store.games.running():
        close_game(services, game)
    with services.store.transaction():
        services.store.outbox.drop_unsent()
