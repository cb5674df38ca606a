"""Make a server send every kind of mail that it has."""

from pbem.service.games import absence, pace, proposals, talk
from pbem.service.games.ending import close_game
from pbem.service.games.seats import Guest
from pbem.service.games.starting import decline
from pbem.service.people.addresses import ask_for_address
from pbem.service.people.sign_in import ask_to_sign_in

KINDS = {
    *("invitation", "turn", "reminder", "poke", "digest", "notice", "result", "receipt"),
    *("refusal", "help", "board", "turns", "sign-in", "address", "host"),
    *("confirm", "rules", "history", "log", "talk"),
}


def _latest(site, game):
    site.mail()
    return [e for e in site.sent if (e["X-PBEM-Game"], e.to) == (game, "anna@example.org")][-1]


def every_kind_of_mail(site, anna="Anna", boris="Boris", chat="Good luck!", language=None):
    """The names can be anything; the addresses are Anna's and Boris's. Her turn stays open."""
    players = [
        Guest(anna, "anna@example.org", language),
        Guest(boris, "boris@example.org", language),
    ]
    invited, running, finished = (
        site.new_game(*players, start=start) for start in (False, True, True)
    )

    def act(game, place, action, *arguments):
        site.act(game, site.table(game).seats[place].name, action, *arguments)
        return site.mail()

    act(running, 0, talk.keep_notes, chat)
    turn = next(each for each in site.sent if each["X-PBEM-Game"] == running)
    act(invited, 1, decline)
    for text in ("help", "board", "move red\nguld a", f"say {chat}", "move white"):
        site.receive(turn.reply(text))
        site.mail()
    act(running, 1, talk.say, chat)
    site.move(running)
    for text in ("rules", "history", "log", "claim B1", "snooze"):
        site.receive(_latest(site, running).reply(text))
    act(running, 1, pace.poke)
    site.receive(turn.reply("move red"))
    site.receive(turn.reply("move red", From="anna@work.example.org"))
    site.receive(turn.reply("move red", To=turn["From"], In_Reply_To=None, Subject="Hi"))
    ask_to_sign_in(site.services, site.person("Anna"))
    ask_for_address(site.services, site.person("Anna").id, "anna@new.example.org")
    site.finish(finished)
    site.mail()
    site.mail(hours=240)
    act(running, 1, proposals.propose, Guest(boris, "cyril@example.org"))
    site.prefer("Boris", digest=True, language=language)
    absence.set_days_away(site.services, site.person("Anna").id, 2)
    close_game(site.services, site.new_game(*players))
    site.mail()
    site.mail(hours=20)
    assert {letter.kind for letter in site.sent} == KINDS
    return list(site.sent)
