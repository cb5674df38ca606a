import pytest

from tests.games.chess.playing import Game


@pytest.fixture
def game(harness, on_sqlite):
    """Anna has White against Boris. Chess has no SQL of its own, so one database will do."""
    return Game(harness(on_sqlite))
