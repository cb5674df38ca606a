"""What things are worth, in points of the final score, and how many turns they take."""

from msgspec import Struct


class Weights(Struct, frozen=True, kw_only=True):
    recognition: float  # promised by an unfinished section
    head_start: float  # each space on the track, as the marks ahead lie closer together
    spending_money: float  # on top of its leftover value, for each of the first few rubles
    delivery: float
    material: float  # with `scarcity`, what it costs to fetch one
    scarcity: float  # divided by what one die yields
    spare_material: float  # on top of its leftover value, while there are sections to claim
    crowding: float  # times the square of the working room that spare materials take up
    completion: float  # what an unfinished section promises beyond its card
    completed: float  # what is kept of that, so that the last delivery is not put off
    backlog: float  # times the square of the number of unfinished sections
    towers: float  # how much of a tower's likely points is counted
    claim_share: float  # how much of a share in a tower an unfinished section is
    overtaken: float  # for each rival's section above an unfinished one
    ornament_in_hand: float
    ornament_material: float  # on top of its leftover value, as are the next two
    ornament_place: float  # more for that material, once a section is ready for the ornament
    ornament_gem: float
    workshop_use: float  # the chance in each turn that a face-up tile pays out
    pushable: float  # how many times likelier that is for a die that the player can push
    die_tile: float  # each time it pays out, as is the next
    plain_income: float  # a ruble or a point of recognition
    finishing_first: float
    delay: float  # each turn between the player and their sixth section
    turns_per_section: float  # that is not yet claimed
    turns_per_fetch: float
    last_rounds: float  # that are expected beyond the fastest player's work
    just_in_time: float  # the chance of finishing a section with no turn to spare


# `greedy_move` is the yardstick and the tests' player, so these never change.
GREEDY = Weights(
    recognition=0.42,
    head_start=0,
    spending_money=0.1,
    delivery=0.37,
    material=0.25,
    scarcity=0.37,
    spare_material=0.07,
    crowding=0.15,
    completion=0.6,
    completed=0,
    backlog=0,
    towers=1,
    claim_share=0.55,
    overtaken=0.8,
    ornament_in_hand=0.5,
    ornament_material=0,
    ornament_place=0.4,
    ornament_gem=0.28,
    workshop_use=0.1,
    pushable=1.3,
    die_tile=0.7,
    plain_income=0.3,
    finishing_first=0,
    delay=0,
    turns_per_section=3.6,
    turns_per_fetch=0.5,
    last_rounds=1,
    just_in_time=0.6,
)

# Tuned together, so one alone may not be what the thing is worth.
TUNED = Weights(
    recognition=0.45,
    head_start=0.22,
    spending_money=0.25,
    delivery=0.32,
    material=0.39,
    scarcity=0.67,
    spare_material=0.11,
    crowding=0.06,
    completion=2.1,
    completed=1.0,
    backlog=0.3,
    towers=0.76,
    claim_share=1.0,
    overtaken=0.6,
    ornament_in_hand=0.9,
    ornament_material=0.56,
    ornament_place=0.53,
    ornament_gem=0.49,
    workshop_use=0.04,
    pushable=2.11,
    die_tile=1.03,
    plain_income=0.65,
    finishing_first=2.01,
    delay=0.32,
    turns_per_section=4.43,
    turns_per_fetch=0.88,
    last_rounds=3.45,
    just_in_time=0.09,
)
