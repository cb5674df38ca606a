"""Hosting with no public address, and from a mailbox with no plus addresses."""

import re

import pytest

from pbem.service.people.sign_in import revoke_links
from tests.support.every_mail import every_kind_of_mail
from tests.support.replies import mailto_links, sent_by_mailto

PLAIN = "play@games.example.org"


@pytest.fixture(params=["true", "false"], ids=["plus", "no-plus"])
def alone(request, site):
    site.restart(PBEM_MAIL_ONLY="true", PBEM_PLUS_ADDRESSES=request.param)
    return site


@pytest.mark.slow
def test_no_mail_holds_a_web_address(alone):
    for letter in every_kind_of_mail(alone):
        headers = " ".join(map(str, letter.message.values()))
        assert not re.search(r"https?:|localhost", headers + letter.text + letter.html), letter
        assert all(len(each) < 2000 and "+" not in each for each in mailto_links(letter).values())


@pytest.mark.parametrize("mail_only", ["true", "false"])
@pytest.mark.parametrize("language", ["en", "cs"])
def test_each_ready_move_needs_only_send(site, mail_only, language):
    site.restart(PBEM_MAIL_ONLY=mail_only, PBEM_LANGUAGE=language)
    site.new_game()
    turn = site.mail_to("Anna")
    moves, links = re.findall(r"(?m)^\d+\. .* \[(.*)\]$", turn.text), mailto_links(turn)
    assert moves == list(links)[: len(moves)]
    assert ("?move=" in turn.html) == (mail_only == "false")
    assert site.receive(sent_by_mailto(links[moves[-1]], turn.to)) == "played"


def test_buttons_lead_from_an_invitation_through_a_digest_to_a_move(alone):
    def press(letter, command):
        return alone.receive(sent_by_mailto(mailto_links(letter)[command], letter.to))

    alone.new_game(start=False)
    invitations = alone.mail()
    for name in ("Anna", "Boris"):
        alone.prefer(name, digest=True)
    assert [press(each, "accept") for each in invitations] == ["done", "done"]
    alone.mail()
    (digest,) = (each for each in alone.mail(hours=20) if "1 game waits" in each.text)
    assert press(digest, "board") == "answered"
    (board,) = alone.mail()
    assert alone.receive(board.reply("move read")) == "asked"
    (asked,) = alone.mail()
    assert press(asked, "yes") == "played"
    assert alone.receive(digest.reply("away 2 days")) == "asked"


def test_a_mail_program_can_unsubscribe_by_mail(alone):
    alone.new_game()
    turn = alone.mail_to("Anna")
    link = turn["List-Unsubscribe"].strip().strip("<>")
    assert turn["List-Unsubscribe-Post"] is None
    sent = b"Auto-Submitted: auto-replied\n" + sent_by_mailto(link, turn.to)
    assert (alone.receive(sent), alone.person("Anna").blocked) == ("unsubscribed", "unsubscribed")


def test_revoking_ends_the_address_that_unsubscribes(alone):
    alone.new_game()
    turn = alone.mail_to("Anna")
    revoke_links(alone.services, alone.person("Anna").id)
    alone.receive(sent_by_mailto(turn["List-Unsubscribe"].strip().strip("<>"), turn.to))
    assert alone.person("Anna").blocked is None


def test_without_plus_addresses_or_our_message_id_the_subject_is_the_proof(site):
    site.restart(PBEM_PLUS_ADDRESSES="false")
    site.new_game()
    turn, replaced = site.mail_to("Anna"), {"In_Reply_To": "<1@provider.example.org>"}
    assert (turn["Reply-To"].addresses[0].addr_spec, turn.return_path) == (PLAIN, PLAIN)
    forged = re.sub(r"(.)\]$", lambda last: "b]" if last[1] == "a" else "a]", turn["Subject"])
    assert site.receive(turn.reply("move red", Subject=forged, **replaced)) == "no-token"
    site.mail()
    assert site.receive(turn.reply("move read", **replaced)) == "asked"
    asked = site.mail_to("Anna")
    assert asked["Subject"].count("[#") == 1
    assert site.receive(turn.reply("yes", **replaced)) == "refused"
    assert (
        site.receive(asked.reply("yes", Subject=f"AW: {asked['Subject']}", **replaced)) == "played"
    )


@pytest.mark.slow
@pytest.mark.parametrize("mail_only", ["true", "false"])
def test_a_digest_of_a_hundred_games_is_not_clipped(site, mail_only):
    site.restart(PBEM_MAIL_ONLY=mail_only, PBEM_LANGUAGE="cs")
    for _ in range(100):
        site.new_game()
    site.prefer("Anna", digest=True)
    site.mail()
    digest = site.mail_to("Anna", hours=20)
    assert len(set(re.findall(r'href="(.*?)"', digest.html))) > 100
    assert len(digest.message.get_body(("html",)).get_payload()) < 90_000
