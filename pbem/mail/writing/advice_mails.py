"""The mails about planned moves and hints."""

from pbem.mail.writing import game_mails
from pbem.mail.writing.at_table import AtTable, game_mail
from pbem.mail.writing.views import Button, MailView
from pbem.present.chronicle import item_at, news_before
from pbem.present.links import with_move
from pbem.present.names import names_at
from pbem.service.games.plans import planner_of
from pbem.service.notifications.advice_kinds import HintMail, PlanFailedMail, PlanPlayedMail


@game_mail
def plan_failed(content: PlanFailedMail, at: AtTable) -> MailView:
    view = game_mails.turn(content, at)
    words, game = at.reader.words, at.table.aggregate.position
    what = words._(
        "Your planned move “{move}” was not played.", move=at.spelling(content.plan.move)
    )
    why = planner_of(at.table).what_changed(words, game, names_at(words, at.table), content.plan)
    view.paragraphs.insert(0, f"{what} {why}")
    return view


@game_mail
def plan_played(content: PlanPlayedMail, at: AtTable) -> MailView:
    words = at.reader.words
    played = item_at(words, at.table, content.seq)
    view = MailView(
        "notice",
        f"{at.name}: {words._('your planned move is played')}",
        " ".join(played.sentences),
    )
    before = news_before(words, at.table, at.seat, content.seq)
    view.news = [" ".join(item.sentences) for item in before]
    view.buttons, view.head = [at.button()], played.entry.hash
    return view


@game_mail
def hint(content: HintMail, at: AtTable) -> MailView:
    words, table = at.reader.words, at.table
    view = MailView("hint", f"{at.name}: {words._('a hint')}", words._("The bot would play this"))
    view.paragraphs = at.title.hint(
        words, table.aggregate.position, names_at(words, table), content.move
    )
    view.buttons = [
        Button(
            words._("Take this move"),
            with_move(at.link(), content.move),
            at.spelling(content.move),
        )
    ]
    return view
