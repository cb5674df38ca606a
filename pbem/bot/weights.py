"""What things are worth to the bot, in points of the final score."""

RECOGNITION = 0.42  # promised by an unfinished section
SPENDING_MONEY = 0.1  # on top of its leftover value, for each of the first few rubles
DELIVERY = 0.37
MATERIAL = 0.25  # with SCARCITY, what it costs to fetch one
SCARCITY = 0.37  # divided by what one die yields
SPARE_MATERIAL = 0.07  # on top of its leftover value, while there are sections to claim
CROWDING = 0.15  # times the square of the working room that spare materials take up
COMPLETION = 0.6  # the part of a section's tower points that a claim does not count yet
CLAIM_SHARE = 0.55  # how much of a share in a tower an unfinished section is
OVERTAKEN = 0.8  # for each rival's section above an unfinished one
ORNAMENT_IN_HAND = 0.5
ORNAMENT_MATERIAL = 0.4  # on top of its leftover value, as is the next
ORNAMENT_GEM = 0.28
WORKSHOP_USE = 0.1  # the chance in each turn that a face-up tile pays out
DIE_TILE = 0.7  # each time it pays out, as is the next
PLAIN_INCOME = 0.3  # a ruble or a point of recognition
VICTORY = 4.0
