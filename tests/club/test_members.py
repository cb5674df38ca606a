import io
import json
from zipfile import ZipFile

import openpyxl
import pytest
from click.testing import CliRunner

from pbem.cli import main
from pbem.service.club import spreadsheet
from pbem.service.club.joining import REQUESTS_A_DAY, join_code, set_joining
from pbem.service.club.members import import_members, member_list
from pbem.service.club.spreadsheet import BadRows, read_members
from pbem.service.games.seats import Guest
from pbem.service.problems import Problem
from tests.support.forms import press
from tests.support.games import FIXTURES

LISTS = FIXTURES / "member-lists"
PEOPLE = [
    Guest("Bořek Šťastný", "borek@example.org", "cs"),
    Guest("Žofie Čížková", "zofie@example.org"),
    Guest("Ann O'Neil, Jr.", "ann@example.org", "en"),
]
ROWS = [
    ["Členové 2027"],
    [],
    ["Č.", "E-MAIL ", "Příjmení", "Telefon", "jméno", "Jazyk"],
    [1, " Borek@Example.org", "Šťastný", "601", "Bořek", "čeština"],
    ["", "", "", "", "", ""],
    [2, "zofie@example.org", "Čížková", "", "Žofie", ""],
    [3, "ann@example.org", "O'Neil, Jr.", "", "Ann", "EN"],
    [4],
]


def text(delimiter):
    cells = ([f'"{c}"' if "," in str(c) else str(c) for c in row] for row in ROWS)
    return "".join(delimiter.join(row) + "\r\n" for row in cells)


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes, on a sheet of their own"])
    sheet = book.create_sheet()
    for row in ROWS:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_list_is_read_as_people_save_it(delimiter, encoding):
    assert [row.guest for row in read_members(text(delimiter).encode(encoding))] == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1250"])
@pytest.mark.parametrize("name", ["Eva", "Věra", "Jiří", "Ľuboš", "Zoë", "Ťuk Žluťoučký"])
def test_even_one_short_row_keeps_its_letters(name, encoding):
    (row,) = read_members(f"Name;Email\n{name};a@example.org".encode(encoding))
    assert row.guest.name == name


def test_a_workbook_is_read_with_its_row_numbers():
    assert [(row.number, row.guest) for row in read_members(workbook())] == list(
        zip((4, 6, 7), PEOPLE, strict=True)
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "list-empty"),
        (b"Name,E-mail\n,\n", "list-empty"),
        (b"Anna,anna@example.org", "no-header"),
        (b"PK\x03\x04 cut short", "no-header"),
        (b"\x89PNG\r\n\x1a\n\xff\x81\x83", "no-header"),
        (b"Name,E-mail,Mail\nA,a@example.org,b@example.org", "column-twice"),
        (b" " * (spreadsheet.MAX_BYTES + 1), "list-too-large"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_list_is_refused_with_its_cause(data, cause):
    with pytest.raises(Problem, match=cause):
        read_members(data)


def test_every_bad_row_is_named():
    with pytest.raises(BadRows) as error:
        read_members(
            b"name,email,language\nA,a@example\nB,b@example.org\n,c@example.org\nD,\nE,e@example.org,xx"
        )
    assert [(row, problem.cause) for row, problem in error.value.problems] == [
        (2, "bad-email"),
        (4, "name-missing"),
        (5, "email-missing"),
    ]


def test_nothing_is_half_imported_and_twice_is_once(system):
    empty = system.everything_stored()
    with pytest.raises(BadRows):
        import_members(
            system.services, read_members(b"name,email\nA,a@example.org\nB,A@example.org")
        )
    rows = read_members(workbook())
    assert {each.what for each in import_members(system.services, rows, dry_run=True)} == {"added"}
    assert system.everything_stored() == empty
    import_members(system.services, rows)
    once = system.everything_stored()
    assert {each.what for each in import_members(system.services, rows)} == {"unchanged"}
    assert (system.everything_stored(), system.mail()) == (once, [])


def test_from_a_spreadsheet_to_six_running_tables_in_two_commands(site, tmp_path):
    def run(*arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), env=site.environment)
        assert result.exit_code == code, result.output
        return result.output

    file = tmp_path / "club.csv"
    file.write_text("Name;E-mail\nAnna;nonsense")
    assert "Row 2:" in run("members", "import", file, code=1)
    file.write_text("Name;E-mail\n" + "".join(f"=M{n};m{n}@example.org\n" for n in range(24)))
    run("members", "import", file)
    tables = json.loads(
        run("season", "start", "Jaro", "--rounds", 4, "--table", 4, "--start", "--json")
    )
    assert [len(each["players"]) for each in tables] == [4] * 6
    token = {"Authorization": f"Bearer {site.services.keys.host_token}"}
    listed = site.web.get("/api/games", headers=token).json
    assert {(g["status"], g["season"], g["round"]) for g in listed["games"]} == {
        ("playing", "Jaro", 1)
    }
    first = listed["games"][0]
    seat = {"Authorization": f"Bearer {first['players'][0]['token']}"}
    assert site.web.get(f"/api/games/{first['game']}", headers=seat).json["you"] == "red"
    assert site.web.get("/api/games", headers=seat).status_code == 401
    assert json.loads(run("members", "list", "--json"))[0] == {
        "name": "=M0",
        "email": "m0@example.org",
        "language": "en",
    }
    assert len(json.loads(run("standings", "--season", "jaro", "--format", "json"))) == 24
    assert run("standings", "--format", "csv").splitlines()[1].startswith("\"'=M")


def test_the_host_imports_with_a_preview_and_starts_a_season(site):
    club = site.parts.links.host() + "/club"
    bad = site.web.post(f"{club}/members", data={"file": (io.BytesIO(b"name,email\nA,b"), "a.csv")})
    assert (bad.status_code, "Row 2:" in bad.text) == (400, True)
    padded = text(";").encode("cp1250") + b"\r\n" * 50_000  # past the limit of other requests
    preview = site.web.post(f"{club}/members", data={"file": (io.BytesIO(padded), "a.csv")})
    assert ("Žofie Čížková" in preview.text, member_list(site.services)) == (True, [])
    page = press(site.web, preview, "Import these members")
    assert [member.name for member, _ in member_list(site.services)] == [
        PEOPLE[n].name for n in (2, 0, 1)
    ]
    assert "has begun" in press(site.web, page, "Start a season", name="Jaro").text
    assert "Bořek" in site.web.get(f"{club}/standings").text


def test_a_newcomer_joins_by_the_link_and_a_mail_that_holds_none_of_their_text(site, join):
    join(site, "Anna")
    set_joining(site.services, True)
    link, browser = f"/join/{join_code(site.services)}", site.browser()
    page = press(browser, browser.get(link), "Join", name="Buy pills", email="new@example.org")
    (letter,) = site.mail()
    assert (letter.to, b"pills" in letter.raw, "Anna" in page.text) == (
        "new@example.org",
        False,
        False,
    )
    assert len(member_list(site.services)) == 1
    assert "Welcome" in press(browser, browser.get(letter.link), "Join").text
    assert [member.name for member, _ in member_list(site.services)] == ["Anna", "Buy pills"]
    assert site.mail_to("new")["Subject"] == "Welcome to the club"
    assert "You have joined already" in site.web.get(letter.link).text


def test_joining_is_limited_and_can_be_revoked(site):
    set_joining(site.services, True)
    link = f"/join/{join_code(site.services)}"
    for number in (0, 0, 0, *range(1, 60)):
        site.web.post(link, data={"name": "X", "email": f"n{number}@example.org"})
    letters = site.mail()
    assert (len(letters), sum(each.to == "n0@example.org" for each in letters)) == (
        REQUESTS_A_DAY,
        2,
    )
    set_joining(site.services, False)
    assert [site.web.get(each).status_code for each in (link, letters[0].link)] == [403, 403]


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def list_of_anna(**cells):
    book = openpyxl.Workbook()
    book.active.append(["Name", "E-mail"])
    book.active.append(["Anna", "anna@example.org"])
    for place, value in cells.items():
        book.active[place] = value
    return book


def with_part(workbook, name, change):
    with ZipFile(io.BytesIO(workbook)) as old, ZipFile(file := io.BytesIO(), "w", 8) as new:
        for each in old.namelist():
            new.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return file.getvalue()


@pytest.mark.parametrize("file", ["hidden-sheet.xlsx", "google-contacts.csv"])
def test_the_list_that_its_owner_sees_is_read(file):
    assert [row.guest.name for row in read_members((LISTS / file).read_bytes())] == [
        "Anna Dvořáková",
        "Boris Kral",
    ]


def test_a_western_list_is_refused_with_the_remedy_and_not_garbled(site):
    data = (LISTS / "windows-1252.csv").read_bytes()
    done = CliRunner().invoke(main, ["members", "import", "-"], input=data, env=site.environment)
    assert (done.exit_code, "as CSV UTF-8" in done.output) == (1, True)
    assert read_members(data.decode("cp1252").encode())[0].guest.name == "Agnès Lefèvre"


@pytest.mark.parametrize("name", ["Agnès Lefèvre", "Søren Bjørnsen", "Loïc Niccolò", "Løkke"])
def test_western_letters_are_not_taken_for_czech_ones(name):
    with pytest.raises(Problem, match="list-encoding"):
        read_members(f"Name;E-mail\n{name};a@example.org".encode("cp1252"))


@pytest.mark.parametrize(
    "name",
    [
        *("Bořek Král", "Věra Malá", "Jan Kovář", "Čeněk", "José Müller"),
        *("Jana Sedláčková", "Zdeňka Horn", "Eva Konečná", "Petr Kočka", "Hana Petrů Nová"),
    ],
)
def test_a_list_in_windows_1250_is_read(name):
    (row,) = read_members(f"Name;E-mail\n{name};a@example.org".encode("cp1250"))
    assert row.guest.name == name


def test_an_old_excel_file_is_named_as_such():
    with pytest.raises(Problem, match="list-format"):
        read_members(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600))


@pytest.mark.slow
@pytest.mark.parametrize("place", ["Z1000000", "CU1000000", "XFD1048576"])
def test_a_stray_cell_far_away_is_passed_over(place):
    (row,) = read_members(saved(list_of_anna(**{place: "x"})))
    assert row.guest.name == "Anna"


@pytest.mark.slow
def test_a_workbook_that_expands_is_refused():
    sheet = "xl/worksheets/sheet1.xml"
    padded = with_part(saved(list_of_anna()), sheet, lambda xml: xml + b" " * 21_000_000)
    repeated = list_of_anna(**{f"C{row}": "x" * 30_000 for row in range(3, 1000)})
    for data in (padded, saved(repeated)):
        assert len(data) < 100_000
        with pytest.raises(Problem, match="workbook-too-large"):
            read_members(data)


@pytest.mark.parametrize(
    ("part", "end", "padding"),
    [
        ("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 100_000),
        ("xl/workbook.xml", b"</bookViews>", b"<workbookView/>" * 100_000),
        ("xl/worksheets/sheet1.xml", b"</sheetData>", b"<row/>" * 1_000_000),
    ],
    ids=["styles", "views", "rows"],
)
def test_a_workbook_of_too_many_elements_is_refused(part, end, padding):
    data = with_part(saved(list_of_anna()), part, lambda xml: xml.replace(end, padding + end))
    with pytest.raises(Problem, match="workbook-too-large"):
        read_members(data)


def test_a_workbook_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr("pbem.service.club.workbook.MAX_SECONDS", 0)
    with pytest.raises(Problem, match="workbook-too-large"):
        read_members(workbook())


def test_the_limit_on_rows_is_exact():
    lines = ["name,email", *(f"M,m{n}@example.org" for n in range(spreadsheet.MAX_ROWS + 1))]
    with pytest.raises(Problem, match="list-too-large"):
        read_members("\n".join(lines).encode())
    assert len(read_members("\n".join(lines[:-1]).encode())) == spreadsheet.MAX_ROWS
