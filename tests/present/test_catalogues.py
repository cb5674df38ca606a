import re
import shutil
import subprocess
import sys
from string import Formatter

import pytest
from babel.messages.catalog import Catalog

from pbem.games.cathedral.narrator import narrator
from pbem.games.cathedral.text.notation_help import in_own_words, notation_help
from pbem.games.cathedral.text.sentences import tell
from pbem.notation.moves import play
from pbem.notation.reading import read_move
from pbem.notation.vocabulary import VERBS, tokens
from pbem.present.words import words_in
from pbem.resources import LANGUAGES
from pbem.rules import effects
from tests.support.catalogues import (
    CATALOGUES,
    ROOT,
    all_uses,
    as_text,
    forms,
    read,
    updated,
    uses_for,
    uses_in,
)
from tests.support.games import holding, position

USES = list(all_uses())
ENGLISH, CZECH = narrator(words_in("en")), narrator(words_in("cs"))
MAY_LEAVE_OUT = {
    "Your mail is too large to read ({limit}).": {"limit"},  # it is named in English
    "one yield of the space that holds {die}": {"die"},  # {colour} says the same
}


def fields_of(text):
    return {field for _, field, _, _ in Formatter().parse(text) if field is not None}


def faults(catalogue, uses):
    used = {(use.context, use.id) for use in uses}
    yield from (
        ("obsolete", each.id)
        for each in (*catalogue, *catalogue.obsolete.values())
        if each.id and (each.context, each.id) not in used
    )
    for use in uses:
        if fault := fault_in(catalogue, use):
            yield fault, use.id


def fault_in(catalogue, use):
    message = catalogue.get(use.id, use.context)
    if message is None:
        return "missing"
    texts, wanted = forms(message.string), fields_of(forms(use.id)[-1])
    checks = {
        "fuzzy": message.fuzzy,
        "empty": not all(text.strip() for text in texts),
        "plural forms": len(texts) != (catalogue.num_plurals if message.pluralizable else 1),
        "unknown field": any(fields_of(text) - (use.fields or wanted) for text in texts),
        "lost field": wanted - MAY_LEAVE_OUT.get(use.id, set()) - fields_of(texts[-1]),
    }
    return next((fault for fault, found in checks.items() if found), None)


@pytest.mark.parametrize("path", CATALOGUES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_every_catalogue_is_whole(path):
    assert list(faults(read(path), uses_for(path, USES))) == [], (
        "run `make messages`, and translate"
    )


def test_every_call_passes_the_fields_of_its_message():
    known = (use for use in USES if use.fields is not None)
    assert [use for use in known if fields_of(" ".join(forms(use.id))) - use.fields] == []


@pytest.mark.parametrize(
    ("translation", "flags", "fault"),
    [
        (("{n} věž", "{n} věže", "{n} věží"), (), None),
        (("{n} věž", "{n} věže", "{n} věží"), ("fuzzy",), "fuzzy"),
        (("{n} věž", "", "{n} věží"), (), "empty"),
        (("{n} věž", "{n} věže"), (), "plural forms"),
        (("{m} věž", "{n} věže", "{n} věží"), (), "unknown field"),
        (("věž", "věže", "věží"), (), "lost field"),
    ],
)
def test_a_bad_translation_is_noticed(translation, flags, fault):
    (use,) = uses_in("a.py", "words.ngettext('{n} tower', '{n} towers', 2)")
    catalogue = Catalog(locale="cs")
    catalogue.add(use.id, translation, flags=flags)
    assert fault_in(catalogue, use) == fault


def test_an_update_keeps_adds_and_drops(tmp_path):
    old = Catalog(locale="cs")
    old.add("Kept", "Zůstává")
    old.add("Gone", "Pryč")
    uses = list(uses_in("a.py", "_('Kept')\n# Translators: a button\nwords._('New')"))
    assert list(faults(old, uses)) == [("obsolete", "Gone"), ("missing", "New")]

    path = tmp_path / "cs.po"
    path.write_text(as_text(updated(old, uses)), "utf-8")
    assert [(each.id, each.string, each.auto_comments) for each in read(path) if each.id] == [
        ("Kept", "Zůstává", []),
        ("New", "", ["a button"]),
    ]
    assert as_text(updated(read(path), uses)) == path.read_text("utf-8")


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.py", "f\"{self.pgettext('tower', 'Dome')}!\""),
        ("a.html", "{% macro m(x=words.pgettext('tower', 'Dome')) %}{% endmacro %}"),
        ("a.txt", "{{ pgettext('tower', 'Dome') | upper }}"),
    ],
)
def test_messages_are_found_wherever_they_stand(path, source):
    assert [(use.context, use.id) for use in uses_in(path, source)] == [("tower", "Dome")]


@pytest.mark.parametrize(("path", "source"), [("a.py", "_(f'{x}')"), ("a.html", "{{ _(x) }}")])
def test_a_message_must_be_a_literal(path, source):
    with pytest.raises(ValueError, match=f"{path}:1: .* must be a literal"):
        list(uses_in(path, source))


def steps_in(text):
    return [written.wish for written in read_move(text)]


def examples(words):
    return [example for example, _ in notation_help(words)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_examples_of_notation_mean_what_the_english_ones_do(language):
    translated = list(map(steps_in, examples(narrator(words_in(language)))))
    assert all(translated)
    assert translated == list(map(steps_in, examples(ENGLISH)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_word_of_notation_reads_back(language):
    for canonical in (use.id for use in USES if use.context == "notation"):
        assert tokens(in_own_words(narrator(words_in(language)), canonical)) == tokens(canonical)


def test_czech_sentences_quote_the_same_notation_in_czech():
    quoting = 0
    for message in (each for path in CATALOGUES if path.stem == "cs" for each in read(path)):
        english = re.findall("“(.+?)”", forms(message.id)[0])
        czech = re.findall("„(.+?)“", forms(message.string)[0])
        for quote in (each for each in english if tokens(each)[0] in VERBS):
            quoting += 1
            assert tokens(quote) in map(tokens, czech), message.id
            assert quote not in czech, message.id
    assert quoting


@pytest.mark.parametrize(
    ("n", "taken"),
    [
        (1, "1 cihlu, 1 rubl a 1 bod uznání"),
        (2, "2 cihly, 2 rubly a 2 body uznání"),
        (5, "5 cihel, 5 rublů a 5 bodů uznání"),
    ],
)
def test_czech_counts_in_the_accusative(n, taken):
    effect = effects.TokenTaken(gained={"brick": n, "rubles": n, "recognition": n})
    (sentence,) = tell(CZECH, {"red": "Anna"}, "red", [effect])
    assert sentence.replace("\xa0", " ") == f"Anna bere {taken}."


def test_czech_verbs_agree_with_the_number():
    one, many = "{n} game waits for you", "{n} games wait for you"
    assert [CZECH.ngettext(one, many, n) for n in (1, 2, 5)] == [
        "Čeká na vás 1 hra",
        "Čekají na vás 2 hry",
        "Čeká na vás 5 her",
    ]


def test_czech_dates():
    assert CZECH.moment(1799136300, "Europe/Prague") == "úterý 5.\xa01.\xa02027, 9:05"
    assert CZECH.day(1799136300, "Europe/Prague") == "5. ledna"


def test_a_czech_player_can_reply_as_the_mails_say(harness, on_sqlite):
    system = harness(on_sqlite | {"PBEM_LANGUAGE": "cs"})
    system.new_game()
    turn = system.mail_to("Anna")
    assert "„posuň červenou“" in " ".join(turn.text.split())
    for reply, answer in (
        ("nápověda", "Jak zapsat tah"),
        ("deska", "Aktuální herní deska"),
        ("řekni Ahoj", "Vzkaz je předán spoluhráčům"),
        ("zaber A1 červená", "Šlo by: „zaber A1 červená zaplať“ nebo"),
        ("posuň červenou", "Anna posouvá červenou kostku"),
    ):
        system.receive(turn.reply(reply))
        assert answer in system.mail_to("Anna").text


FIRST_MAIL_IN_SLOVAK = """
from tests.support.harness import Harness
system = Harness({"PBEM_DATA_DIR": "data", "PBEM_LANGUAGE": "sk"})
system.new_game()
letter = system.mail_to("Anna")
print(letter["Subject"], system.web.get(letter.link).text)
"""


@pytest.mark.slow
def test_a_third_language_is_one_file(tmp_path):
    for folder in ("pbem", "templates", "config", "tests/support"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    czech = (ROOT / "config/locales/cs.po").read_text("utf-8")
    slovak = czech.replace("Language: cs", "Language: sk").replace("Jste na tahu", "Ste na ťahu")
    (tmp_path / "config/locales/sk.po").write_text(slovak, "utf-8")
    (tmp_path / "tests/__init__.py").touch()

    command = [sys.executable, "-X", "utf8", "-c", FIRST_MAIL_IN_SLOVAK]
    shown = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
    assert shown.startswith("Ste na ťahu")
    assert '<html lang="sk"' in shown


def test_in_czech_a_workshops_colour_agrees_with_it():
    game, words = position(red=holding(face_up={"red": "gold-1"})), narrator(words_in("cs"))
    told = [
        " ".join(tell(words, {"red": "Anna"}, "red", play(game, move).effects))
        for move in ("move red", "claim A1 white1 pay", "claim A1 green free")
    ]
    phrases = ["díky červené dílně", "otevírá první bílou dílnu", "do zelené dílny"]
    assert [phrase in text for phrase, text in zip(phrases, told, strict=True)] == [True] * 3
