"""The rules as answers, under the topics of `locales/replies/en.toml`."""

from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.rules_in_short import rules_in_short


def rules_by_topic(words: Narrator) -> dict[str, list[str]]:
    aim, market, claim, build, points = rules_in_short(words).values()
    return {
        "end": [points[1]],
        "penalty": [build[2]],
        "tie": [
            words._(
                "A tie goes to more complete sections, then to more ornaments, and is otherwise "
                "shared. Players who are level in a tower share its places; with two players "
                "under the standard rules, neither scores it."
            )
        ],
        "reroll": [
            words._(
                "Once a turn you may spend 1 prestige to roll all the dice on one space. "
                "Your turn then goes on. The dice on the space that you visit are rolled anyway."
            )
        ],
        "push": [market[1]],
        "deliveries": [
            words._(
                "A delivery takes one material from your inventory to a section of yours. Building "
                "gives three. The teamsters give deliveries during a market visit, also for what "
                "you have just taken, and those that you do not use then are lost."
            )
        ],
        "ornament": [
            build[1],
            words._(
                "One gem gives 1 prestige and two different ones 3. An ornament also adds to "
                "your share of its tower."
            ),
        ],
        "workshop": [claim[1], words._("A tile that lies face down stays so for the whole game.")],
        "prestige": [
            points[0],
            words._(
                "The track counts recognition, and only its crowns are prestige. Your score is "
                "the crowns that you have reached, with the towers and what you have left over."
            ),
        ],
        "towers": [points[2]],
        "score": [],
        "room": [
            words._(
                "Your inventory has 6 places at first, and each of your first four claims frees "
                "one more. What does not fit stays in the supply, and nothing can be thrown away: "
                "deliver it, or trade it at a guild. Rubles take no room."
            )
        ],
        "needs": [],
        "goods": [],
        "guild": [
            market[2],
            words._("A guild is optional, and you may take the space's goods before you use it."),
        ],
        "claim": [claim[0]],
        "build": [build[0]],
        "dice": [market[0]],
        "turn": aim,
        "choices": [],
        "where": [],
    }
