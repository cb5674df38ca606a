"""Two people go from invitation to rematch through Postfix and Dovecot, and open no link."""

import json

from pbem.bot.choice import greedy_move
from pbem.games.cathedral.narrator import narrator
from pbem.games.cathedral.text.notation_help import in_own_words
from pbem.present.words import words_in
from tests.support.replies import mailto_links, sent_by_mailto
from tests.support.servers import Server

US = "play@games.example.org"


def test_from_invitation_to_rematch(postfix, account, on_sqlite, site):
    settings = {
        "PBEM_DATA_DIR": on_sqlite["PBEM_DATA_DIR"],
        "PBEM_MAIL_FROM": US,
        "PBEM_SMTP_URL": postfix.url,
        "PBEM_INBOUND_URL": postfix.start("imap", account),
        "PBEM_MAIL_ONLY": "true",
    }

    def reply(letter, text):
        postfix.send(letter.to, letter["Reply-To"].addresses[0].addr_spec, letter.reply(text))

    def next_mail(*kinds):
        letter = postfix.collect(*kinds)
        assert letter.links == []
        return letter

    with Server(settings) as server:
        players = ("Anna <anna@example.org>", "Boris <boris@example.org>")
        game = json.loads(server.run("new", *players, "--json").stdout)["game"]
        first, second = next_mail("invitation"), next_mail("invitation")
        reply(first, "Yes please, I accept")
        reply(second, "Ano, hraju")
        reply(next_mail("turn"), "Should I move the red die?")
        reply(next_mail("confirm"), "yes")
        reply(next_mail("turn"), "1")
        while (letter := next_mail("turn", "result", "refusal", "confirm")).kind == "turn":
            move = greedy_move(site.table(game).aggregate.position)
            reply(
                letter,
                f"Ahoj,\n{in_own_words(narrator(words_in('cs')), move)}\n\nOdesláno z iPhonu",
            )
        assert (letter.kind, site.table(game).row.status) == ("result", "finished")
        pressed = sent_by_mailto(mailto_links(letter)["rematch"], letter.to)
        postfix.send(letter.to, letter["Reply-To"].addresses[0].addr_spec, pressed)
        reply(next_mail("invitation"), "count me in")
        assert next_mail("turn")["X-PBEM-Game"] == site.table(game).row.rematch
        assert server.stop() == 0
        assert "Traceback" not in server.output
