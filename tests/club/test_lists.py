"""Lists as people have them: address books, odd headings, and last year's list again."""

import io

import openpyxl
import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.service.club.members import import_members, member_list, remove_member
from pbem.service.club.spreadsheet import BadRows, read_members
from pbem.service.people.addresses import ask_for_address, confirm_by_mailbox
from pbem.service.people.erasure import erase
from pbem.service.problems import Problem
from tests.support.forms import press

LIST = b"name,email\nAnna,anna@example.org\nBoris,boris@example.org"
ADDRESS_BOOKS = {
    "Google, before 2024": "Name,Given Name,Family Name,E-mail 1 - Type,E-mail 1 - Value\n"
    "Anna Nová,Anna,Nová,* Home,anna@example.org ::: anna@work.example.org\n"
    "Boris,,,,boris@example.org",
    "Outlook": "First Name,Middle Name,Last Name,E-mail Address,E-mail Display Name,Language\n"
    "Anna,,Nová,anna@example.org,Anna (anna@example.org),\nBoris,,,boris@example.org,,",
    "Thunderbird": "First Name,Last Name,Display Name,Nickname,Primary Email,Secondary Email\n"
    "Anna,Nová,Nová Anna,,anna@example.org,\n,,Boris,,boris@example.org,",
    "Apple": "BEGIN:VCARD\nVERSION:3.0\nN:Nová;Anna;;;\nFN:Anna Nová\n"
    "item1.EMAIL;type=INTERNET;type=pref:anna@example.org\nEMAIL:anna@work.example.org\nEND:VCARD\n"
    "BEGIN:VCARD\nVERSION:3.0\nN:;Boris;;;\nEMAIL:boris@example.org\nEND:VCARD\n",
    "Android": "BEGIN:VCARD\r\nVERSION:2.1\r\n"
    "FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=41=6E=6E=61=20=4E=6F=\r\n=76=C3=A1\r\n"
    "EMAIL;HOME:anna@example.org\r\nEND:VCARD\r\n"
    "BEGIN:VCARD\r\nVERSION:2.1\r\nFN:Boris\r\nEMAIL;PREF:boris@example.org\r\nEND:VCARD\r\n",
}


def members(site):
    return [(member.name, person.email) for member, person in member_list(site.services)]


def upload(site, data):
    club = site.parts.links.host() + "/club/members"
    return site.web.post(club, data={"file": (io.BytesIO(data), "list.csv")})


def imported(site, data, **options):
    return [each.what for each in import_members(site.services, read_members(data), **options)]


@pytest.mark.parametrize("program", ADDRESS_BOOKS)
def test_an_address_books_export_is_read(program):
    rows = read_members(ADDRESS_BOOKS[program].encode())
    assert [(row.guest.name, row.guest.email) for row in rows] == [
        ("Anna Nová", "anna@example.org"),
        ("Boris", "boris@example.org"),
    ]


@pytest.mark.parametrize("cells", ["An\0na,a@example.org,cs", "Anna,a@example.org,Czech (Czechia)"])
def test_a_stray_sign_changes_nothing(cells):
    (row,) = read_members(f"Name,E-mail,Language\n{cells}".encode())
    assert (row.guest.name, row.guest.language) == ("Anna", "cs")


def test_a_card_that_is_cut_short_is_named_as_such():
    with pytest.raises(Problem, match="list-cards"):
        read_members(ADDRESS_BOOKS["Apple"].encode()[:-12])


def test_the_sheet_that_was_open_is_read():
    book = openpyxl.Workbook()
    for sheet, name in ((book.active, "Old"), (book.create_sheet(), "New")):
        sheet.append(["Name", "E-mail"]), sheet.append([name, "a@example.org"])
    book.active = 1
    book.save(file := io.BytesIO())
    assert [row.guest.name for row in read_members(file.getvalue())] == ["New"]


def test_the_host_picks_the_columns_when_no_heading_fits(site):
    data = "Nr;Vorname;Nachname;Post\n\n1;Anna;Nová;anna@example.org\n2;Boris;;boris@example.org"
    page = upload(site, data.encode())
    assert "Anna, Boris" in page.text
    page = press(site.web, page, "Show what", **{"column-1": ""})
    assert (page.status_code, "Pick a column for the name" in page.text) == (400, True)
    page = press(site.web, page, "Show what", **{"column-1": "name", "column-2": "surname"})
    assert members(site) == []
    press(site.web, page, "Import these members")
    assert members(site) == [("Anna Nová", "anna@example.org"), ("Boris", "boris@example.org")]
    assert "Row 5:" in press(site.web, upload(site, f"{data}\n3;C;;c@".encode()), "Show what").text


def test_the_command_takes_the_columns_too(site):
    def run(*options):
        arguments, data = ["members", "import", "-", *options], "anna@example.org,7,Anna"
        return CliRunner().invoke(main, arguments, input=data, env=site.environment)

    assert (run().exit_code, "--columns" in run().output) == (1, True)
    assert run("--columns", "email,,name").exit_code == 0
    assert members(site) == [("Anna", "anna@example.org")]


def test_members_get_the_hosts_language_unless_the_list_names_one_that_is_spoken(site):
    site.restart(PBEM_LANGUAGE="cs")
    data = "Jméno;E-mail;Jazyk\nA;a@example.org;\nB;b@example.org;en\nC;c@example.org;Deutsch"
    page = upload(site, data.encode())
    shown = ("a@example.org · Čeština", "b@example.org · English", "c@example.org · Čeština")
    assert all(each in page.text for each in (*shown, "Deutsch"))
    press(site.web, page, "Nahrát")
    spoken = [site.services.language_of(person) for _, person in member_list(site.services)]
    assert spoken == ["cs", "en", "cs"]


def test_two_people_with_one_address_are_named_beside_other_bad_rows():
    with pytest.raises(BadRows) as error:
        read_members(b"name,email\nA,a@example.org\nB,A@example.org\nC,nonsense")
    assert [(n, e.cause) for n, e in error.value.problems] == [(3, "row-twice"), (4, "bad-email")]


@pytest.mark.parametrize("megabytes", [3, 9])
def test_a_list_that_is_too_large_is_told_its_own_limit(site, megabytes):
    page = upload(site, bytes(megabytes * 10**6))
    assert "5000 rows and 2 MB at most" in page.text and 'type="file"' in page.text


def test_the_old_list_knows_a_member_who_has_moved(system):
    imported(system, LIST)
    anna = system.person("Anna").id
    ask_for_address(system.services, anna, "new@example.org", player_agrees=True)
    confirm_by_mailbox(system.services, anna, system.person("Anna").pending.id)
    assert imported(system, LIST) == ["moved", "unchanged"]
    assert members(system) == [("Anna", "new@example.org"), ("Boris", "boris@example.org")]
    erase(system.services, system.person("new"))
    assert "anna" not in repr(system.everything_stored()).lower()


def test_a_new_address_in_the_list_makes_no_second_member_unless_both_are_listed(site):
    imported(site, LIST)
    assert imported(site, LIST.replace(b"anna@", b"new@")) == ["namesake", "unchanged"]
    assert len(members(site)) == 2
    assert imported(site, LIST + b"\nAnna,new@example.org")[2] == "added"


def test_a_removed_member_comes_back_only_if_the_host_says_so(system):
    imported(system, LIST)
    remove_member(system.services, system.person("Anna").id)
    page = upload(system, LIST)
    assert "You have removed this member" in page.text
    press(system.web, page, "Import these members")
    assert len(members(system)) == 1
    press(system.web, upload(system, LIST), "Import these members", everyone="on")
    assert imported(system, LIST) == ["unchanged", "unchanged"]
