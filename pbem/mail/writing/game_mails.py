"""The mails that a game sends of its own accord."""

from pbem.mail.writing.at_table import AtTable, game_mail
from pbem.mail.writing.views import Button, MailView
from pbem.present.names import full_name, name_of
from pbem.present.notices import notice_in_words
from pbem.present.status import bot_time, score_lines, terms_line, verdict
from pbem.present.words import words_in
from pbem.resources import LANGUAGES
from pbem.service.games.review import has_review
from pbem.service.notifications.game_kinds import (
    InvitationMail,
    NoticeMail,
    PokeMail,
    ReminderMail,
    ResultMail,
    TalkMail,
    Topic,
    TurnMail,
)
from pbem.service.people.lookup import has_played
from pbem.service.people.tokens import TABLE, history_share


@game_mail
def invitation(content: InvitationMail, at: AtTable) -> MailView:
    words, table = at.reader.words, at.table
    assert at.reader.person
    others = words.all_of(
        name_of(words, seat)
        for seat in table.seats
        if seat.id != at.seat.id and seat.status != "declined"
    )
    subject = words._(
        "An invitation to {title} ({game})", title=words.lookup(at.title.label), game=at.name
    )
    headline = words._("{name}, you are invited to a game", name=name_of(words, at.seat))
    view = MailView("reminder" if content.again else "invitation", subject, headline)
    view.paragraphs = [
        _who_invites(at),
        words._("Also at the table: {names}.", names=others),
        words._(
            "You get a mail when it is your turn, and play by replying to it. "
            "There is nothing to install, and no account."
        )
        if at.reader.mail_only
        else words._(
            "You get a mail when it is your turn, press a link, and play. "
            "There is nothing to install, and no account."
        ),
        terms_line(words, at.title, table.aggregate.rules, table.row.pace),
    ]
    if not has_played(table.services, at.reader.person):
        about = next(iter(at.title.rules_in_short(words).values()), [])
        view.paragraphs[1:1] = about[:1]
    if caveat := at.title.caveat(words, table.aggregate.components):
        view.paragraphs.append(caveat)
    if table.row.name:
        view.paragraphs.insert(0, full_name(table))
    if table.row.status == "playing":
        view.paragraphs.insert(0, words._("The game is under way, and you would take over a seat."))
    if content.again:
        view.paragraphs.append(words._("This is the only reminder."))
    link = at.reader.links.invitation(at.seat, at.reader.person)
    view.buttons = [Button(words._("Accept or decline"), link, "accept")]
    if at.reader.mail_only:
        view.buttons = [
            Button(words._("Accept"), "", "accept"),
            Button(words._("Decline"), "", "decline"),
        ]
    if at.reader.may_reply and not at.reader.brief:
        for other in (words_in(each) for each in LANGUAGES if each != words.language):
            # Translators: name your own language in both places
            view.paragraphs.append(other._("For mail in English, reply “English”."))
    view.hint = words._(
        "The dice are already sealed under this commitment: {hash}", hash=table.aggregate.commitment
    )
    return view


def _who_invites(at: AtTable) -> str:
    words, table = at.reader.words, at.table
    title = words.lookup(at.title.label)
    for seat in (each for each in table.seats if each.person and each.person == table.row.starter):
        return words._(
            "{name} invites you to play {title} by mail.", name=name_of(words, seat), title=title
        )
    return words._("The host of this server invites you to play {title} by mail.", title=title)


def _turn_subject(at: AtTable) -> str:
    number = at.table.aggregate.turn_number
    return at.reader.words._("Your turn in {game} (turn {n})", game=at.name, n=number)


@game_mail
def turn(_: TurnMail, at: AtTable) -> MailView:
    words, game = at.reader.words, at.table.aggregate.position
    headline = words._("{name}, it is your turn", name=name_of(words, at.seat))
    view = MailView("turn", _turn_subject(at), headline)
    view.paragraphs = at.title.turn_notes(words, game)
    at.add_news(view)
    at.add_board(view)
    if at.reader.person and at.reader.person.preferences.attach_log:
        at.add_log(view)
    return view


@game_mail
def reminder(content: ReminderMail, at: AtTable) -> MailView:
    words = at.reader.words
    headline = words._("{name}, it is still your turn", name=name_of(words, at.seat))
    view = _nudge("reminder", headline, at)
    if content.warning and (bot_at := bot_time(at.table, at.seat)):
        time = words.moment(bot_at, at.reader.zone)
        view.paragraphs.append(
            words._("If you do not move, the bot plays this turn for you: {time}.", time=time)
        )
    if "snooze" in at.offered():
        view.buttons.append(Button(words._("Remind me tomorrow"), f"{at.link()}/snooze", "snooze"))
    return view


@game_mail
def poke(content: PokeMail, at: AtTable) -> MailView:
    words, name = at.reader.words, name_of(at.reader.words, at.table.seat(content.by))
    return _nudge("poke", words._("{name} is waiting for your move", name=name), at)


def _nudge(kind: str, headline: str, at: AtTable) -> MailView:
    """It is short, as mail programs fold away what repeats the turn mail above it."""
    words = at.reader.words
    view = MailView(kind, f"Re: {_turn_subject(at)}", headline, buttons=[at.button()])
    view.paragraphs = at.title.turn_notes(words, at.table.aggregate.position)
    if at.reader.may_reply and not at.reader.brief:
        view.hint = words._(
            "Reply with your move, with its number in the turn mail, or with “board”."
        )
    return view


@game_mail
def result(_: ResultMail, at: AtTable) -> MailView:
    words = at.reader.words
    view = MailView(
        "result", words._("The result of {game}", game=at.name), verdict(words, at.table)
    )
    view.scores = score_lines(words, at.table)
    view.buttons = [
        Button(words._("See the board, or ask for a rematch"), at.link(TABLE), "rematch")
    ]
    if has_review(at.table):
        view.buttons.append(Button(words._("Review"), f"{at.link(TABLE)}/review"))
    if at.title.has_dice:
        # The hash is this mail's own, and stays in the browser.
        check = f"{at.link(TABLE)}/check?language={words.language}#{at.table.row.head}"
        view.buttons.append(Button(words._("Were the dice fair?"), check))
    view.hint = words._(
        "The whole log is attached. Anyone can check it at {url}",
        url=f"{at.reader.links.base}/check",
    )
    if at.reader.mail_only:
        view.buttons = [Button(words._("Ask for a rematch"), "", "rematch")]
        view.hint = words._("The log is attached. “pbem verify FILE” checks it.")
    at.add_news(view)
    at.add_picture(view)
    at.add_log(view)
    return view


@game_mail
def notice(content: NoticeMail, at: AtTable) -> MailView:
    words, table, person = at.reader.words, at.table, at.reader.person
    news = notice_in_words(words, table, content, at.reader.zone, at.seat)
    view = MailView("notice", news.subject, news.lines[0], news.lines[1:])
    if content.topic == "replaced" and person and at.seat.colour:
        link = at.reader.links.spectator(table.row.id, history_share(at.seat, person))
        view.buttons = [Button(words._("See the game and its history"), link)]
    elif at.seat.status == "seated" and not table.row.damaged:
        view.buttons = [at.button(), *_answers(at, content)]
    if content.topic == "ended":
        view.scores = score_lines(words, table) if table.aggregate.scored else []
        at.add_log(view)
    return view


def _answers(at: AtTable, content: NoticeMail) -> list[Button]:
    """Each leads to the page, where the press is, or does it by reply."""
    words = at.reader.words
    offers: dict[tuple[Topic, str], tuple[str, str]] = {
        ("proposed", "agree"): (words._("Agree"), "agree"),
        ("proposed", "object"): (words._("Object"), "object"),
        ("declined", "seat-bot"): (words._("Seat the bot"), "seat bot"),
        ("declined", "start-now"): (words._("Start as we are"), "start"),
        ("overdue", "propose-bot"): (words._("Propose that the bot takes over"), "propose bot"),
        ("overdue", "propose-end"): (words._("Propose to end the game"), "end game"),
    }
    now = at.offered()
    return [
        Button(label, f"{at.link()}#table", reply)
        for (topic, action), (label, reply) in offers.items()
        if topic == content.topic and action in now
    ]


@game_mail
def talk(_: TalkMail, at: AtTable) -> MailView:
    words = at.reader.words
    subject = words._("New talk in {game}", game=at.name)
    view = MailView("talk", subject, words._("Something was said at your table"))
    view.buttons = [at.button()]
    return view
