"""A hint in words."""

from collections.abc import Mapping

from pbem.bot.hints import explain as reasons_for
from pbem.games.cathedral.narrator import Narrator
from pbem.games.cathedral.text.sentences import tell
from pbem.notation.moves import play
from pbem.rules.state import Game


def hint_in_words(words: Narrator, game: Game, names: Mapping[str, str], move: str) -> list[str]:
    """What the move does, then why."""
    hint = reasons_for(game, move)
    lines = [" ".join(tell(words, names, game.to_move, play(game, move).effects))]
    if hint.completes:
        lines.append(words._("Complete sections bring points, and a share of their tower."))
    if hint.decorates:
        lines.append(words._("An ornament adds to your share of its tower."))
    if hint.advances:
        lines.append(
            words._(
                "This brings {sections} nearer to completion, and frees room.",
                sections=words.all_of(hint.advances),
            )
        )
    if hint.opens_workshop:
        lines.append(words._("The workshop pays out each time that you move its die."))
    elif hint.claims:
        lines.append(
            words._("You can build only what you have claimed, and the banner frees room.")
        )
    for each in hint.prepares:
        facts = {"section": each.section, "goods": words.goods(each.materials)}
        if each.lacking:
            lines.append(
                words._(
                    "You get {goods} for {section}, which then lacks only {rest}.",
                    rest=words.goods(each.lacking),
                    **facts,
                )
            )
        else:
            lines.append(words._("You get {goods}, and so have all that {section} needs.", **facts))
    if hint.for_ornaments:
        lines.append(
            words._("You can use {goods} for an ornament.", goods=words.goods(hint.for_ornaments))
        )
    if hint.penalises:
        lines.append(words._("Whoever lags below you in that tower loses points."))
    if hint.triggers_end:
        lines.append(words._("Only the first to complete six sections gets that prestige."))
    if len(lines) == 1:
        lines.append(words._("Of the moves that the bot tried, this one left you furthest ahead."))
    return lines
