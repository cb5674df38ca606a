"""A Czech host goes from the first page to a friend's first move, and never sees a terminal."""

import re

import pytest

from pbem.bot.choice import greedy_move
from tests.support.laptop import Laptop
from tests.support.mail_system import CZECH_PASSWORD, why_no_mail_system
from tests.support.pressing import Person
from tests.support.provider import GAMES, Provider
from tests.support.servers import eventually


@pytest.fixture
def provider():
    if reason := why_no_mail_system():
        pytest.skip(reason)
    with Provider() as running:
        yield running


class Host(Person):
    def go(self, name):
        target = self.page.locator("button, a", has_text=name).last
        self.reveal(target)
        with self.page.expect_navigation():
            self.press(target)

    def fill(self, **values):
        for name, value in values.items():
            self.reveal(field := self.page.locator(f"[name={name}]").first)
            is_choice = field.evaluate("(it) => it.tagName") == "SELECT"
            field.select_option(value) if is_choice else field.fill(value)

    def reads(self, text):
        self.page.get_by_text(text).first.wait_for()
        assert self.page.locator("html").get_attribute("lang") == "cs"
        assert not re.search("PBEM_|b'|sezame|mistyped", self.page.content())
        self.check_page()


def test_from_the_first_page_to_a_friends_first_move(browser, provider, tmp_path, harness):
    _, _, _, imap, _, smtp = provider.options
    host = Host(browser, locale="cs-CZ", timezone_id="Europe/Prague")
    with Laptop(tmp_path, provider) as laptop:
        host.page.goto(laptop.opened[0])
        host.press(host.page.locator("[data-offers-timezone]"))
        host.reads("Jazyk a časové pásmo")
        host.go("Uložit")
        host.page.get_by_text("Hrát se skutečnými přáteli").wait_for()
        host.fill(name0="Hana", email0="host@example.org", name1="Bob", email1="boris@example.org")
        host.go("Založit hru")

        host.page.goto(laptop.opened[0])
        host.go("Hrát se skutečnými přáteli")
        host.fill(address=GAMES, provider="other")
        host.go("Pokračovat")
        host.reads("heslo pro aplikace")
        host.fill(imap=imap, smtp=smtp, password="mistyped")
        host.go("Vyzkoušet a uložit")
        host.reads("nepřijímá adresu a heslo")
        assert "smtp_url" not in laptop.saved
        host.go("Zkusit znovu")
        host.fill(password=CZECH_PASSWORD)
        host.go("Vyzkoušet a uložit")
        host.reads("Účet je připojen")
        host.go("Pokračovat")
        host.reads(re.compile(r"(\w{4}-){5}\w{4}"))
        host.go("Mám ji opsanou")
        host.go("Pozvat přítele")
        host.fill(name1="Anna", email1="anna@example.org", bots="1")
        host.go("Založit hru")

        def reply(letter, text):
            to = letter["Reply-To"].addresses[0].addr_spec
            provider.postfix.send(letter.to, to, letter.reply(text))

        invitation = provider.collect(["anna"], "invitation")
        assert ('lang="cs"' in invitation.html, invitation.links) == (True, [])
        reply(invitation, "ano")
        turn = provider.collect(["anna"], "turn")
        site = harness({"PBEM_DATA_DIR": str(laptop.data_dir)})
        before = site.table(game := turn["X-PBEM-Game"]).aggregate
        moves = before.moves
        reply(turn, greedy_move(before.position))
        eventually(lambda: site.table(game).aggregate.moves > moves)

        host.go("Server")
        host.reads("Správa serveru")
        host.go("Spustit kontrolu")
        host.reads("Vše je v pořádku.")
        assert site.store.games.running() == [game]  # the trial's has ended, and nobody has heard
        assert list(provider.accounts["boris"].maildir.glob("new/*")) == []
        assert (laptop.saved["language"], laptop.saved["timezone"]) == ("cs", "Europe/Prague")
        assert "Traceback" not in laptop.output
