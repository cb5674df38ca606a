import pytest

from pbem.rules.scoring import score, tower_points
from tests.support.games import holding, position


@pytest.mark.parametrize(
    ("players", "rules", "tower", "points"),
    [
        (
            4,
            "standard",
            "red/red red/red blue/blue green/blue yellow/green",
            {"red": 15, "blue": 7, "green": 3, "yellow": 1},
        ),
        (3, "standard", "red/red blue/blue red/blue red/blue", {"red": 9, "blue": 9}),
        (3, "standard", "red/red blue/blue red/blue green/", {"red": 8, "blue": 8, "green": 2}),
        (2, "standard", "red/ red/ red/ blue/", {"red": 8, "blue": 2}),
        (2, "standard", "red/ red/ red/ red/", {"red": 8}),
        (2, "standard", "red/ blue/", {"red": 0, "blue": 0}),
        (2, "simple", "red/ blue/", {"red": 3, "blue": 3}),
        (2, "simple", "red/ red/ red/ blue/", {"red": 8, "blue": 4}),
    ],
)
def test_a_tower(players, rules, tower, points):
    """Each section is written as owner/ornament."""
    built = {f"A{n}": each.replace("/", " complete ") for n, each in enumerate(tower.split(), 1)}
    game = position(players, rules, sections=built)
    assert tower_points(game, game.towers["A"]) == points


def test_rubles_and_materials_are_counted_together():
    result = score(position(red=holding("wood wood", rubles=8, position=9)))
    assert (result.scores["red"].leftovers, result.scores["red"].total) == (2, 4)


def test_ties_go_to_sections_then_ornaments_and_are_otherwise_shared():
    assert score(position()).winners == ("red", "blue")
    assert score(position(sections={"A1": "blue complete"}, red={"position": 9})).winners == (
        "blue",
    )
    built = {"A1": "red complete red", "B1": "blue complete"}
    assert score(position(sections=built, blue={"position": 5})).winners == ("red",)
