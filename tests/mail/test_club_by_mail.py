"""Starting games, open tables, joining, plans and hints, all by mail."""

from email.message import EmailMessage
from email.utils import make_msgid

import pytest

from pbem.present.links import Links
from pbem.service.club.inviting import allow_inviting
from pbem.service.club.joining import join_code, set_joining
from pbem.service.club.members import enrol
from pbem.service.games.seats import Guest
from tests.support.harness import address, kinds
from tests.support.replies import mailto_links, sent_by_mailto

US = "play@games.example.org"
MEMBERS = {"Anna": "anna", "Bořek Král": "borek", "Cyril": "cyril"}


@pytest.fixture
def club(site):
    site.restart(PBEM_MAIL_ONLY="true")
    with site.store.transaction():
        for name, mailbox in MEMBERS.items():
            enrol(site.services, Guest(name, address(mailbox)))
    return site


def fresh(sender, text="", subject="Hello"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = address(sender), US, subject
    message["Message-ID"] = make_msgid(domain="example.org")
    message.set_content(text)
    return message.as_bytes()


def confirmed(site, raw):
    assert site.receive(raw) == "asked"
    (asked,) = site.mail()
    assert site.receive(asked.reply("yes")) == "done"
    return asked, site.mail()


def game_of(site, mails):
    return site.table(next(each["X-PBEM-Game"] for each in mails if each["X-PBEM-Game"]))


@pytest.mark.parametrize(
    ("mail", "people", "bots"),
    [
        ({"text": "Hi,\nnew game with Bořek and Cyril please.\nAnna"}, ["Bořek Král", "Cyril"], 0),
        ({"subject": "Nová hra s Bořkem a se dvěma boty"}, ["Bořek Král"], 2),
        ({"text": "New game with Cyril, an easy bot and a bot, called Friday"}, ["Cyril"], 2),
    ],
)
def test_a_member_who_has_had_no_mail_starts_a_game(club, mail, people, bots):
    asked, mails = confirmed(club, fresh("anna", **mail))
    table = game_of(club, mails)
    assert [each.name for each in table.seats if each.person] == ["Anna", *people]
    assert (len(table.seats), table.row.name in ("", "Friday")) == (1 + len(people) + bots, True)
    assert all(name in asked.text for name in people)
    assert "borek@" not in asked.text


@pytest.mark.parametrize(
    "text", ["new game", "new game with Xaver", "new game with Eva eva@example.org"]
)
def test_a_game_with_nobody_known_is_refused(club, text):
    assert club.receive(fresh("anna", text)) == "refused"
    assert kinds(club.mail()) == [("refusal", "anna")]


def test_a_new_address_is_invited_once_the_host_allows_it_and_the_table_can_be_cancelled(club):
    allow_inviting(club.services, True)
    _, mails = confirmed(club, fresh("anna", "new game with Eva Nová <eva@example.org>"))
    (invitation,) = (each for each in mails if each.to == "eva@example.org")
    club.receive(invitation.reply("decline"))
    club.receive(club.mail_to("eva").reply("yes"))
    notice = club.mail_to("Anna")
    assert club.receive(notice.reply("name table: Friday game")) == "done"
    club.mail()
    confirmed(club, notice.reply("cancel table"))
    table = game_of(club, mails)
    assert (table.row.name, table.running) == ("Friday game", False)


def test_a_fresh_mail_can_do_nothing_else_and_a_stranger_gets_nothing(club):
    mails = [fresh("anna", "resign"), fresh("anna", "yes"), fresh("eva", "new game with Anna")]
    assert ([club.receive(each) for each in mails], club.mail()) == (["stranger"] * 3, [])


def test_an_open_table_is_offered_found_left_and_filled(club):
    confirmed(club, fresh("anna", "offer a table for three, 24 hours a turn"))
    assert club.receive(fresh("borek", subject="stoly")) == "answered"
    tables = club.mail_to("borek")
    (link,) = (link for text, link in mailto_links(tables).items() if text.startswith("join"))
    confirmed(club, sent_by_mailto(link, tables.to))
    confirmed(club, fresh("borek", "leave"))
    assert club.receive(fresh("cyril", "join Atlantis 7")) == "refused"
    club.mail()
    confirmed(club, fresh("cyril", "join"))
    table = game_of(club, confirmed(club, fresh("borek", "přidat se"))[1])
    assert (table.row.status, len(table.players), table.row.pace.turn_hours) == ("playing", 3, 24)


@pytest.mark.slow
def test_standings_and_sitting_out(club):
    club.finish(club.new_game("Anna", "Cyril"))
    club.mail()
    assert club.receive(fresh("anna", "standings")) == "answered"
    assert "Cyril: points" in club.mail_to("Anna").text
    for text, in_league in (("sit out", False), ("play league", True)):
        confirmed(club, fresh("anna", text))
        assert club.store.members.get(club.person("Anna").id).in_league is in_league


@pytest.mark.parametrize("plus", ["true", "false"])
def test_a_newcomer_joins_by_mail_alone(club, plus):
    club.restart(PBEM_PLUS_ADDRESSES=plus)
    set_joining(club.services, True)
    link = Links(club.services, "", US).join(join_code(club.services))
    assert club.receive(sent_by_mailto(link, "Eva Nová <eva@example.org>")) == "asked"
    (check,) = club.mail()
    assert (check.links, "Eva" in check.text) == ([], False)
    others = [check.reply("yes", From="x@example.org"), check.reply("I am out of the office.")]
    assert [club.receive(each) for each in others] == ["stranger"] * 2
    assert club.receive(sent_by_mailto(mailto_links(check)["yes"], check.to)) == "done"
    (welcome,) = club.mail()
    assert club.store.members.get(club.person("Eva").id).name == "Eva Nová"
    assert club.receive(welcome.reply("tables")) == "answered"
    set_joining(club.services, False)
    assert club.receive(sent_by_mailto(link, "fred@example.org")) == "stranger"


@pytest.fixture
def waiting(site):
    """Anna's receipt, while it is Boris's turn."""
    site.game = site.new_game()
    site.receive(site.mail_to("Anna").reply("claim A1 red free"))
    return site.mail_to("Anna")


@pytest.mark.parametrize(
    "text", ["plan claim B1 blue free", "Plán:\nzaberu B1 zdarma na modrou\n\nAnna"]
)
def test_a_plan_is_shown_confirmed_and_played(site, waiting, text):
    asked, _ = confirmed(site, waiting.reply(text))
    assert "Plan [claim B1 blue free]" in asked.text
    site.move(site.game, "claim C1 red free")
    site.mail()
    assert site.table(site.game).entries()[-1].event.move == "claim B1 blue free; end"


def test_a_plan_can_be_withdrawn_and_an_unclear_one_is_refused(site, waiting):
    confirmed(site, waiting.reply("plan move red"))
    confirmed(site, waiting.reply("cancel plan"))
    assert site.receive(waiting.reply("plan I'll claim B1")) == "refused"
    assert "[claim B1 white1 pay]" in site.mail_to("Anna").text
    assert site.table(site.game).seats[0].plan is None


def test_a_late_move_or_a_late_yes_never_becomes_a_plan(site, waiting):
    assert site.receive(waiting.reply("claim B1 blue free")) == "too-late"
    site.mail()
    site.receive(waiting.reply("plan claim B1 blue free"))
    asked = site.mail_to("Anna")
    site.move(site.game, "claim C1 red free")
    site.move(site.game, "claim A2 green free")
    assert site.receive(asked.reply("yes")) == "refused"
    assert site.table(site.game).seats[0].plan is None


@pytest.mark.parametrize(("opponent", "kind"), [("bot", "hint"), ("Boris", "refusal")])
def test_a_hint_is_given_only_among_bots(site, opponent, kind):
    site.new_game("Anna", opponent)
    site.receive(site.mail_to("Anna").reply("hint please"))
    assert site.mail_to("Anna").kind == kind
