import pytest

from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK
from pbem.mail.reading.reply import MAX_OWN_CHARACTERS, Reply, read_reply
from pbem.notation import refusals as why
from tests.mail.reading.mails import TURN, marked, our_mail
from tests.support.replies import ATTRIBUTIONS, quotations, with_angles

HEADER = ATTRIBUTIONS["english gmail"]
LONG = "I have been thinking about this all day long and next time I might just"


@pytest.mark.parametrize(
    "prose",
    [
        *("Take care", "Ed", "And", "Stan", "Jake", "Wood", "A.", "Thanks,\nCash", "Bye,\ned"),
        *("Take a look at this", "Let's build a house", "Get Outlook for iOS", "Měj se", ":-)"),
        *("+420 123 456 789", "anna@example.org", "-- \nCash\nBuild A1 Ltd", "That is the end"),
        *("Your move, Bob!", "I love red wine", "Díky a ahoj", "Petr Čech", "Good game. Move on"),
        *("Sorry for the wait", "No rush", "Just use the link", "Only 2 days left"),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_prose_is_ignored(prose, gap):
    assert read_reply(f"move red{gap}{prose}") == Reply("move red")


@pytest.mark.parametrize(
    "line",
    [
        *("then guild a", "take 2 please", "guld a", "guilda", "gu ild a", "guil da", "guild c"),
        *("guild", "then cash", "csah", "Csah", "Cas", "Workshp", "cash l", "cash one", "cash?"),
        *("workshop rde", "then guld a", "biuld A1 wod", "build AA1 wood", "get gold", "cehc a"),
        *("guild a?", "guild a :)", "Guild a, take care", "guild a anna@example.org", "m0ve red"),
        *("Jake\nguild a", "a pak cech a", "guild b pay 2 rubles", "take just one", "use guild"),
        *("guild action a", "cech akce a", "use the guild, action a", "no workshop"),
        *("no wait, blue", "Ne, radši modrou"),
    ],
)
def test_a_near_step_refuses_the_whole_mail(line):
    reply = read_reply(f"move red\n{line}")
    assert (reply.move, reply.refusal.code) == ("", "unreadable")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("move red?", why.AmongProse),
        (f"{LONG}\nmove red", why.AmongProse),
        (f"say {LONG[4:]}\nmove red", why.AmongProse),
        ("build A1 wood\n\nStone", why.BrokenStep),
        ("build A1 wood\nwod", why.BrokenStep),
        ("build A1 wood\nwood please", why.BrokenStep),
        ("move red\nguild a\nsorry, I mean\nguild b", why.SecondThoughts),
        ("move red\n-- \nAnna\nguild a", why.InSignature),
        ("move red\n\nCash", why.NameOrStep),
        ("build A1 wood\n\n2\n\nstone", why.BrokenStep),
        ("move white\nplus 2", why.AmongProse),
        ("move red\nmov; white +2", why.AmongProse),
        ("move red\nGuild", why.Misshapen),
        ("claim", why.Misshapen),
        ("cash 1\n" * 201, why.TooLong),
        ("move red\n" + "la " * MAX_OWN_CHARACTERS + "\nguild a", why.TooLong),
    ],
    ids=lambda value: str(value)[:30],
)
def test_doubt_is_refused_with_its_reason(text, reason):
    reply = read_reply(text)
    assert (reply.move, type(reply.refusal.reason)) == ("", reason)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("move white\n+2", "move white +2"),
        ("move red; guild\nb pay wood\nget gold; end", "move red; guild b pay wood get gold; end"),
        ("build A1\n\nwood wood", "build A1 wood wood"),
        ("move white\n+\n2", "move white + 2"),
        ("move red\nx", "move red"),
        ("move red\nHmm,\nCash\nguild a", "move red\nCash\nguild a"),
        ("*move red*", "move red"),
        ("move red\ntake nothing", "move red\ntake nothing"),
        ("1. move red\n2. guild a", "move red\nguild a"),
        ("move red\nand then\nguild a", "move red\nguild a"),
        ("Cash\nMove red\nEnd", "Cash\nMove red\nEnd"),
        ("Hi,\ncash\nmove red", "cash\nmove red"),
        ("Jake,\nmove red", "move red"),
        ("I write from anna@example.org today\nmove red", "move red"),
        (f"take\n\n5. 1. 2027 v 18:00, Bob <bob@example.org>:\n{marked()}", "take"),
        (f"move red\n{HEADER}\n{with_angles(marked())}\nguild a", "move red\nguild a"),
        (f"> {TOP_MARK}\n> Your turn\n\nmove red\n\n> move blue\n> {FOOT_MARK}", "move red"),
        (f"{HEADER}\n> {TOP_MARK}\n> Your turn\n\nmove red", "move red"),
        (f"move red\n{HEADER}\n{TURN}{FOOT_MARK}", "move red"),
        (f"{HEADER}\n{TURN}{FOOT_MARK}\nmove red", "move red"),
        (f"{TURN}{FOOT_MARK}\nmove red", "move red"),
        (f"{TURN}{FOOT_MARK}", ""),
        (f"{HEADER}\n{TURN}", ""),
        (marked().replace(".", "\\.") + "move red", "move red"),
    ],
    ids=lambda value: value[:30],
)
def test_the_move_is_found(text, move):
    assert read_reply(text) == Reply(move)


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("Help!", Reply(command="help")),
        ("Nápověda", Reply(command="help")),
        (f"deska\n{HEADER}\nmove blue", Reply(command="board")),
        ("Thanks for the help", Reply()),
        ("Řekni Příště  vezmi 2!", Reply(say="Příště  vezmi 2!")),
        ("say: move blue", Reply(say="move blue")),
        ("move red; say Sorry, Bob", Reply("move red", say="Sorry, Bob")),
        ("take\nsay I am a@example.org\nend", Reply("take\nend", say="I am a@example.org")),
        (f"say {LONG[4:]}\nwin\nmove red", Reply("move red", say=f"{LONG[4:]} win")),
        ("say Hi\nAnna\nsay Bye", Reply(say="Hi\nBye")),
    ],
)
def test_commands_and_chat(text, reply):
    assert read_reply(text) == reply


@pytest.mark.parametrize(
    "chat",
    ["", FOOT_MARK, TOP_MARK, "::.\\:.::", "::.\u200b:.::", "::.::.:.::.:.::", "> quoted", "-- "],
)
def test_our_own_mail_never_yields_a_step(chat):
    for style, quoted in quotations(our_mail(f"{chat}\n{TURN}")):
        assert read_reply(quoted) == Reply(), style
        assert read_reply(f"move red\n\n{quoted}") == Reply("move red"), style
        if "foot cut off" not in style:
            assert read_reply(f"{quoted}\nmove red") == Reply("move red"), style


@pytest.mark.parametrize("text", ["move red\ntake one", "move red\nvezmi jednu"])
def test_a_number_in_words_is_answered_with_its_digit(text):
    assert read_reply(text).refusal.reason.suggestion == "take 1"
