"""The rules in a few paragraphs."""

from pbem.games.cathedral.narrator import Narrator


def rules_in_short(words: Narrator) -> dict[str, list[str]]:
    """Paragraphs, by their heading."""
    return {
        words._("Build one cathedral, as rivals"): [
            words._(
                "You gather materials and build sections of the towers. Whoever has the most "
                "prestige at the end wins."
            ),
            words._(
                "On your turn you do one of three things: go to market, claim a section, or build."
            ),
        ],
        words._("Go to market"): [
            words._(
                "Move any die clockwise by its pips and take that space's goods once for every "
                "die there. A space holds three dice at most, and its dice are rolled after your "
                "turn."
            ),
            words._(
                "The white die and the die of your colour can go further, for 1 ruble a space."
            ),
            words._(
                "You may also use one of the two actions of the guild on that quarter of the ring."
            ),
        ],
        words._("Claim a section"): [
            words._(
                "Hang one of your six banners on a free base, or just above any claimed section. "
                "Your first four banners each free a place in your inventory."
            ),
            words._(
                "The section's tile goes to one of your workshops. Pay to lay it face up, and it "
                "gives its benefit at once and whenever you move the die of that workshop's "
                "colour. Face down it is free and gives nothing."
            ),
        ],
        words._("Build and decorate"): [
            words._(
                "Deliver up to three materials to your sections. A section shows what it still "
                "needs, and under that the recognition and rubles that completing it gives."
            ),
            words._(
                "Deliveries can also decorate anyone's complete section: a door costs wood, an "
                "arch stone and a cross gold. Add one or two gems to gain up to 3 prestige."
            ),
            words._(
                "Do not dawdle. Under the standard rules, whenever a section above your "
                "unfinished one is completed, you lose 1 recognition for each complete section of"
                " another player up there."
            ),
        ],
        words._("Points and the end"): [
            words._(
                "Recognition moves your marker one space. Prestige moves it to the next crown. "
                "Once a turn you may cash prestige for 2 rubles each, and once you may spend 1 to"
                " reroll a space."
            ),
            words._(
                "The first to complete six sections gains 3 prestige, and everyone else has one "
                "last turn. You then score the crowns you have reached, 1 for every five leftover"
                " rubles and materials, and the towers."
            ),
            words._(
                "A tower is worth 2 for each complete section and 1 for each ornament. Whoever "
                "has most sections and ornaments in it gets all of that, and the others with a "
                "share get less."
            ),
        ],
    }
