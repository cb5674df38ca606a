"""The final count in words."""

from pbem.games.values import ScorePart
from pbem.rules.cathedral import completed_by
from pbem.rules.scoring import score, tower_value
from pbem.rules.state import Game, Result
from pbem.translator import Translator


def standing(game: Game) -> Result:
    """Gives the result, or what it would be if the game ended here."""
    return game.result or score(game)


def score_parts(words: Translator, game: Game) -> dict[str, list[ScorePart]]:
    prestige, towers = words._("Prestige"), words._("Towers")
    leftovers = words._("Leftovers"), words._("Leftover rubles and materials")
    return {
        colour: [
            ScorePart(prestige, prestige, each.track),
            ScorePart(*leftovers, each.leftovers),
            ScorePart(
                towers,
                towers,
                sum(each.towers.values()),
                ", ".join(f"{tower} {points}" for tower, points in each.towers.items()),
            ),
        ]
        for colour, each in standing(game).scores.items()
    }


def tie_break(words: Translator, game: Game) -> str:
    result = standing(game)
    best = result.scores[winner := result.winners[0]].total
    beaten = [c for c, s in result.scores.items() if s.total == best and c not in result.winners]
    if not beaten:
        return ""
    if any(completed_by(game, colour) == completed_by(game, winner) for colour in beaten):
        return words._("With points and sections level, more ornaments decide.")
    return words._("With points level, more completed sections decide.")


def score_notes(words: Translator, game: Game) -> list[str]:
    """Says what the figures alone would leave a player wondering about."""
    scores = standing(game).scores.values()
    return [
        words._(
            "Tower {tower} is tied, and with two players a tied tower gives nothing.", tower=name
        )
        for name, tower in game.towers.items()
        if tower_value(tower) and not any(each.towers[name] for each in scores)
    ]
