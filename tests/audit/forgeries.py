"""Ways to forge a finished game. Each gives the file, and the line at which it must fail."""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

from pbem.log.dice import commitment_to
from pbem.rules.goods import COLOURS
from tests.support.logs import rehashed, written

VECTORS = json.loads((Path(__file__).parents[2] / "docs/test-vectors.json").read_bytes())


def edit(row, path, value):
    reduce(getitem, path[:-1], row)[path[-1]] = value


def forged_vector(forgery):
    rows = json.loads(json.dumps(VECTORS["log"]))
    edit(rows[forgery["line"] - 1], forgery["path"], forgery["value"])
    return rehashed(rows) if forgery["hashed_again"] else written(rows)


def leaves(value, path=()):
    """The path and value of every string, number and truth value."""
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


def another(value):
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int) else value + "x"


def of_type(rows, name):
    return [row for row in rows if row["type"] == name]


def effects(rows, name=None):
    return [
        (row, effect)
        for row in of_type(rows, "MovePlayed")
        for effect in row["data"]["effects"]
        if name in (None, effect["type"])
    ]


def edited(rows, rng):
    line = rng.randrange(len(rows))
    path, value = rng.choice(list(leaves(rows[line])))
    edit(rows[line], path, another(value))
    return written(rows), line + 1


def reordered(rows, rng):
    first, second = sorted(rng.sample(range(len(rows)), 2))
    rows[first], rows[second] = rows[second], rows[first]
    return written(rows), first + 1


def dropped(rows, rng):
    del rows[line := rng.randrange(len(rows) - 1)]
    return written(rows), line + 1


def doubled(rows, rng):
    line = rng.randrange(len(rows))
    rows.insert(line, rows[line])
    return written(rows), line + 2


def replaced_and_hashed_alone(rows, rng):
    """Only the next line's `prev` gives it away."""
    line = rng.randrange(1, len(rows))
    rows[line - 1]["at"] = "2030-01-01T00:00:00Z"
    return rehashed(rows[:line]) + written(rows[line:]), line + 1


def an_effect(rows, rng):
    row, effect = rng.choice([each for each in effects(rows) if each[1]["type"] != "DiceRolled"])
    path, value = rng.choice(list(leaves(effect)))
    edit(effect, path, another(value))
    return rehashed(rows), row["seq"]


def an_effect_left_out(rows, rng):
    row, effect = rng.choice(effects(rows))
    row["data"]["effects"].remove(effect)
    return rehashed(rows), row["seq"]


def an_effect_added(rows, rng):
    row = rng.choice(of_type(rows, "MovePlayed"))
    move = row["data"]
    gift = {"type": "Cashed", "gained": {"rubles": rng.randint(1, 9)}}
    move["effects"].insert(rng.randint(0, len(move["effects"])), gift)
    return rehashed(rows), row["seq"]


def a_marker(rows, rng):
    row, effect = rng.choice(effects(rows, "MarkerMoved"))
    effect["to"] += rng.randint(1, 5)
    return rehashed(rows), row["seq"]


def a_final_score(rows, rng):
    [(row, effect)] = effects(rows, "GameScored")
    score = rng.choice(list(effect["result"]["scores"].values()))
    score["track"] += 1
    score["total"] += 1
    return rehashed(rows), row["seq"]


def an_illegal_move(rows, rng):
    row = rng.choice(of_type(rows, "MovePlayed"))
    illegal = ["cash 99", "move white +999", "claim H8 red free", "build A1" + " gold" * 9]
    row["data"]["move"] = f"{rng.choice(illegal)}; {row['data']['move']}"
    return rehashed(rows), row["seq"]


def a_move_out_of_turn(rows, rng):
    row = rng.choice(of_type(rows, "MovePlayed"))
    row["data"]["player"] = rng.choice([each for each in COLOURS if each != row["data"]["player"]])
    return rehashed(rows), row["seq"]


def a_roll(rows, rng):
    row, effect = rng.choice(effects(rows, "DiceRolled"))
    die, pips = rng.choice(list(effect["pips"].items()))
    effect["pips"][die] = rng.choice([each for each in range(1, 7) if each != pips])
    return rehashed(rows), row["seq"]


def a_skipped_draw(rows, rng):
    row, _ = rng.choice(effects(rows, "DiceRolled"))
    row["data"]["draws"] += 1
    return rehashed(rows), row["seq"]


def a_card(rows, rng):
    [row] = of_type(rows, "GameStarted")
    first, second = (tower[0] for tower in rng.sample(row["data"]["deal"]["towers"], 2))
    part = rng.choice(["card", "tile"])
    first[part], second[part] = second[part], first[part]
    return rehashed(rows), row["seq"]


def a_first_roll(rows, rng):
    [row] = of_type(rows, "GameStarted")
    die = rng.choice(list(row["data"]["deal"]["dice"].values()))
    die["pips"] = die["pips"] % 6 + 1
    return rehashed(rows), row["seq"]


def the_seating(rows, rng):
    [row] = of_type(rows, "GameStarted")
    seating = row["data"]["seating"]
    seating.append(seating.pop(rng.randrange(len(seating) - 1)))
    return rehashed(rows), row["seq"]


def an_addition(rows, rng):
    rng.choice(of_type(rows, "RandomnessAdded"))["data"]["digest"] = rng.randbytes(32).hex()
    return rehashed(rows), of_type(rows, "GameStarted")[0]["seq"]


def the_secret(rows, rng):
    rows[-1]["data"]["secret"] = rng.randbytes(32).hex()
    return rehashed(rows), len(rows)


def the_secret_and_its_commitment(rows, rng):
    secret = rng.randbytes(32).hex()
    rows[0]["data"]["commitment"], rows[-1]["data"]["secret"] = commitment_to(secret), secret
    return rehashed(rows), of_type(rows, "GameStarted")[0]["seq"]


OF_THE_CHAIN = (edited, reordered, dropped, doubled, replaced_and_hashed_alone)
OF_THE_RULES = (
    an_effect,
    an_effect_left_out,
    an_effect_added,
    a_marker,
    a_final_score,
    an_illegal_move,
    a_move_out_of_turn,
)
OF_THE_DICE = (
    a_roll,
    a_skipped_draw,
    a_card,
    a_first_roll,
    the_seating,
    an_addition,
    the_secret,
    the_secret_and_its_commitment,
)
