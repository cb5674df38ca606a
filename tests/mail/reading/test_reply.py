"""Every line of a reply is accounted for, or makes us ask."""

import pytest

from pbem.games.cathedral.reading.verdict import judge
from pbem.mail.reading.marks import FOOT_MARK, TOP_MARK
from pbem.mail.reading.reply import MAX_OWN_CHARACTERS, Reply
from pbem.notation.refusals import TooLong
from tests.mail.reading.mails import TURN, marked, our_mail
from tests.support.games import holding, position
from tests.support.reading import START, outcome, read
from tests.support.replies import ATTRIBUTIONS, quotations, with_angles

HEADER = ATTRIBUTIONS["english gmail"]
LONG = "I have been thinking about this all day long and next time I might just"
BUILDER = position(sections={"A1": "red"}, red=holding("brick brick"))
LEGAL_FOOTER = """This e-mail and any attachments are confidential and may be privileged. If you
are not the intended recipient, please do not copy it or take any action in
reliance on it. Notify the sender and delete it."""


@pytest.mark.parametrize(
    "harmless",
    [
        *("Take care", "And", "A.", "x", "👍", "Get Outlook for iOS", "Měj se", ":-)"),
        *("Díky a ahoj", "Ahoj Borisi", "-- \nAnna", "Your move, Boris!", "Sorry for the wait"),
        *("No rush", "[image: cat.png]", "Sent from my Galaxy, please excuse typos"),
        *("Odesláno z aplikace Seznam Email", "Sent from Yahoo Mail on Android"),
        "Sent with Proton Mail secure email.",
    ],
    ids=lambda text: text[:25],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_what_is_plainly_harmless_does_not_hold_up_a_move(harmless, gap):
    assert outcome(f"move red{gap}{harmless}") == ("plays", "move red")


@pytest.mark.parametrize(
    "signature",
    [
        *(
            "Ed",
            "Stan",
            "Jake",
            "Thanks,\nCash",
            "Bye,\ned",
            "+420 123 456 789",
            "anna@example.org",
        ),
        *("-- \nCash\nBuild A1 Ltd", "Petr Čech", "Anna White", "Megan x", "-- \ndraft only"),
        "-- \nAnna\nNever put off till tomorrow what you can do today",
        "Kind regards,\nAnna Smith\nSenior engineer | Red Brick Ltd\n12 Green Street, Leeds"
        "\nTel: +44 113 496 0000\nE-mail: anna@example.org\nwww.example.org",
        "S pozdravem\n\nIng. Jana Nováková, Ph.D.\nvedoucí oddělení nákupu\nStavby Kámen s.r.o."
        "\nNa Příkopě 12, 110 00 Praha 1\ntel.: 777 123 456",
        f"Anna\n\n{'_' * 30}\n{LEGAL_FOOTER}",
        "Anna\n\nTato zpráva je důvěrná a je určena pouze adresátovi. Pokud jste ji\n"
        "dostali omylem, nečtěte ji a smažte ji.",
        "Anna\n\nPlease consider the environment before printing this email.",
    ],
    ids=lambda text: text[:25],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_signature_is_asked_about_until_it_is_taught(signature, gap):
    assert outcome(f"move red{gap}{signature}") == ("asks", "move red")
    assert outcome(f"move red{gap}{signature}", taught=True) == ("plays", "move red")


@pytest.mark.parametrize(
    "line",
    [
        *("Wait", "Never Mind", "DO NOT PLAY", "Scratch that", "Retracted", "Nehrát", "Počkej"),
        *("I love red wine", "Only 2 days left", "Is that allowed?", "🤔", "❌", "I will"),
        *("t\u0336a\u0336k\u0336e\u0336 \u03360\u0336", "Anna\nPS not yet", "Thanks,\nWait"),
        *("-- \nAnna\nPS not yet", "Sent from my iPhone, do not play it", "Cash", "Wood"),
        *("Odesláno omylem z mobilu", "Sent by mistake from my iPhone", "Thanks, Boring"),
        f"{LEGAL_FOOTER}\nPS: hold on",
        f"hold on\n{LEGAL_FOOTER}",
        "Anna Smith\nTel: 777 123 456\nMail: anna@example.org\n\nActually, do not play it",
        f"not before 18:00\n{HEADER}\n{with_angles(marked())}",
        "la\n" * 400,
        "la " * MAX_OWN_CHARACTERS,
    ],
    ids=lambda text: text[:25],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_anything_else_makes_us_ask(line, gap):
    assert outcome(f"move red{gap}{line}")[0] == "asks"


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        *((each, "guild b") for each in ("guld b", "cehc b", "guild b?", "Guld B", "-- \nguild b")),
        *((each, "cash 1") for each in ("csah 1", "Csah", "cash?")),
        ("Workshp none", "workshop none"),
        (f"say {LONG[4:]}\nguild b", "guild b"),
    ],
)
def test_a_mended_step_is_asked_about(line, meant):
    assert outcome(f"move red\n{line}") == ("asks", f"move red; {meant}")


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("move white\n+2", "move white +2"),
        ("move green; guild\na get\nwood; end", "move green; guild a get wood"),
        ("move white\n+\n2", "move white +2"),
        ("*move red*", "move red"),
        ("move red\ntake nothing", "move red; take 0"),
        ("1. move red\n2. guild b", "move red; guild b"),
        ("move red\nand then\nguild b", "move red; guild b"),
        ("Cash\nMove red\nEnd", "cash 1; move red"),
        ("Hi,\ncash\nmove red", "cash 1; move red"),
        ("Boris,\nmove red", "move red"),
        ("move red\n\n[cid:image001.png@01DC0000.00000000]\n\ntake 0", "move red; take 0"),
        (f"move red\n\n5. 1. 2027 v 18:00, Bob <bob@example.org>:\n{marked()}", "move red"),
        (f"move red\n{HEADER}\n{with_angles(marked())}\nguild b", "move red; guild b"),
        (f"> {TOP_MARK}\n> Your turn\n\nmove red\n\n> move blue\n> {FOOT_MARK}", "move red"),
        (f"{HEADER}\n> {TOP_MARK}\n> Your turn\n\nmove red", "move red"),
        (f"move red\n{HEADER}\n{TURN}{FOOT_MARK}", "move red"),
        (f"{HEADER}\n{TURN}{FOOT_MARK}\nmove red", "move red"),
        (f"{TURN}{FOOT_MARK}\nmove red", "move red"),
        (marked().replace(".", "\\.") + "move red", "move red"),
        ("move red\n\n" + "> a long quotation.\n" * 40_000, "move red"),
        ("move red\n\n---------- Forwarded message ---------\n" + "News.\n" * 40_000, "move red"),
    ],
    ids=lambda value: value[:30],
)
def test_the_move_is_found(text, move):
    assert outcome(text) == ("plays", move)


def test_a_step_may_go_on_after_a_blank_line():
    assert outcome("build A1\n\nbrick brick", BUILDER) == ("plays", "build A1 brick brick")


@pytest.mark.parametrize("above", ["Your turn", f"{LONG} win."])
def test_a_line_typed_straight_under_a_quoted_one_is_asked_about(above):
    text = f"move red\n\n> {TOP_MARK}\n> {LONG} win.\n> {above}\ntake 0\n\n> {FOOT_MARK}"
    assert outcome(text) == ("asks", "move red; take 0")


@pytest.mark.parametrize("text", ["cash 1\n" * 201, "move red " * MAX_OWN_CHARACTERS], ids=len)
def test_a_move_past_the_limits_is_refused_as_such(text):
    assert isinstance(judge(read(text), START).refusal.reason, TooLong)


@pytest.mark.parametrize(
    ("text", "commands", "said"),
    [
        ("Help!", ["help"], ""),
        ("How do I play this? Help please", ["help", "help"], ""),
        (f"deska\n{HEADER}\nmove blue", ["board"], ""),
        ("Hi all,\nI accept. Thanks, Anna", ["accept"], ""),
        ("I don't want to resign", [], ""),
        ("Řekni Příště  vezmi 2!", [], "Příště  vezmi 2!"),
        ("say: move blue", [], "move blue"),
        (f"say {LONG[4:]}\nwin", [], f"{LONG[4:]} win"),
        ("say Hi\nAnna\nsay Bye", [], "Hi\nBye"),
    ],
)
def test_commands_and_chat(text, commands, said):
    reply = read(text)
    assert ([each.name for each in reply.requests], reply.say) == (commands, said)
    assert not reply.mentions_a_move


def test_chat_may_follow_a_move_on_its_line():
    text = "move red; say Sorry, Bob"
    assert (outcome(text), read(text).say) == (("plays", "move red"), "Sorry, Bob")


@pytest.mark.parametrize(
    "chat",
    ["", FOOT_MARK, TOP_MARK, "::.\\:.::", "::.\u200b:.::", "::.::.:.::.:.::", "> quoted", "-- "],
)
def test_our_own_mail_never_yields_anything(chat):
    for style, quoted in quotations(our_mail(f"{chat}\nyes\n2\n{TURN}")):
        assert read(quoted) == Reply(), style
        assert outcome(f"move red\n\n{quoted}") == ("plays", "move red"), style
        if "foot cut off" not in style:
            assert outcome(f"{quoted}\nmove red") == ("plays", "move red"), style


@pytest.mark.parametrize("text", [f"{TURN}{FOOT_MARK}", f"{HEADER}\n{TURN}"])
def test_nor_does_one_that_has_lost_a_mark(text):
    assert read(text) == Reply()
