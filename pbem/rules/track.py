"""The one track that measures recognition and prestige."""

from bisect import bisect_right

from pbem.rules.components import Track


def marks_reached(track: Track, position: int) -> int:
    """Marks at or behind a position. Past the last printed one, every space is a mark."""
    return bisect_right(track.marks, position) + max(0, position - track.marks[-1])


def spendable_prestige(track: Track, position: int) -> int:
    return marks_reached(track, position - 1)


def mark_position(track: Track, number: int) -> int:
    """Where the mark with this number lies, counting from 1."""
    printed = len(track.marks)
    return track.marks[number - 1] if number <= printed else track.marks[-1] + number - printed


def advance(track: Track, position: int, recognition: int = 0, prestige: int = 0) -> int:
    """Gain points, or lose them if negative. Recognition counts first."""
    position = max(0, position + recognition)
    if prestige > 0:
        return mark_position(track, marks_reached(track, position) + prestige)
    if prestige < 0:
        return mark_position(track, spendable_prestige(track, position) + prestige + 1)
    return position
