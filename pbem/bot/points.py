"""Where each player's final points came from."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from pbem.rules import effects as fx
from pbem.rules.state import Game, Result
from pbem.rules.track import marks_reached


class PointSources(Struct, frozen=True, kw_only=True):
    """These add up to the final score. A mark counts for what took the marker to it."""

    start: int = 0  # marks at or behind the starting space
    sections: int = 0
    ornaments: int = 0
    market: int = 0
    workshops: int = 0
    guilds: int = 0
    ending: int = 0  # for the first sixth section
    penalties: int = 0  # never positive, nor is the next
    spent: int = 0  # on cash and rerolls
    leftovers: int = 0
    towers: int = 0


_SOURCES: dict[type[fx.Fact], str] = {
    fx.SectionCompleted: "sections",
    fx.OrnamentPlaced: "ornaments",
    fx.TokenTaken: "market",
    fx.SectionClaimed: "workshops",
    fx.WorkshopUsed: "workshops",
    fx.GuildUsed: "guilds",
    fx.EndTriggered: "ending",
    fx.Penalised: "penalties",
    fx.Cashed: "spent",
    fx.Rerolled: "spent",
}


def point_sources(
    start: Game, effects: Iterable[fx.Effect], result: Result
) -> dict[str, PointSources]:
    """`effects` are those of every move since `start`, in order."""
    track = start.components.track
    marks = {colour: marks_reached(track, each.position) for colour, each in start.players.items()}
    points = {
        colour: Counter(
            start=marks[colour], leftovers=score.leftovers, towers=sum(score.towers.values())
        )
        for colour, score in result.scores.items()
    }
    for cause, effect in pairwise(effects):
        if isinstance(effect, fx.MarkerMoved):
            reached = marks_reached(track, effect.to)
            points[effect.player][_SOURCES[type(cause)]] += reached - marks[effect.player]
            marks[effect.player] = reached
    return {colour: PointSources(**own) for colour, own in points.items()}
