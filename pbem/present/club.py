"""The club in words: standings, open tables, and what its chat hears."""

import csv
import re
from io import StringIO
from typing import Any

from pbem.games.titles import title_named, titles
from pbem.present.exports import as_text
from pbem.present.names import full_name, game_name, sanitize_name
from pbem.present.problems import problem_in_words
from pbem.present.status import score_lines, status_line, terms_line, verdict
from pbem.service.club.contacts import label_of
from pbem.service.club.members import Change
from pbem.service.club.spreadsheet import BadRows
from pbem.service.club.standings import StandingsLine, standings_of
from pbem.service.games.loading import load_table
from pbem.service.games.timetable import awaited
from pbem.service.services import Services
from pbem.store.club import Announcement, OpenTable
from pbem.translator import Translator

STANDINGS_COLUMNS = ("name", "games", "wins", "points", "rating", "place")
_LINES_IN_CHAT = 10
_LOOK_ALIKES = str.maketrans("[]*_`~|<>\\", "［］∗＿ˋ∼∣‹›＼")


def standings_rows(lines: list[StandingsLine]) -> list[dict[str, Any]]:
    return [{column: getattr(line, column) for column in STANDINGS_COLUMNS} for line in lines]


def standings_csv(lines: list[StandingsLine]) -> bytes:
    file = StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(STANDINGS_COLUMNS)
    for row in standings_rows(lines):
        writer.writerow(as_text("" if cell is None else cell) for cell in row.values())
    return file.getvalue().encode("utf-8-sig")


def standing_in_words(words: Translator, line: StandingsLine) -> str:
    return words._(
        "({place}) {name}: points {points}, wins {wins}, games {games}, rating {rating}",
        place=line.place or "–",
        name=sanitize_name(line.name),
        points=line.points,
        wins=line.wins,
        games=line.games,
        rating=line.rating,
    )


def open_table_in_words(words: Translator, services: Services, table: OpenTable) -> str:
    names = words.all_of(
        sanitize_name(label_of(services, each.person, each.name)) for each in table.players
    )
    title = " ".join(
        filter(None, (game_name(table.id), table.name and f"({sanitize_name(table.name)})"))
    )
    seats = words._(
        "{title}: {names}; {taken} of {size} seats taken.",
        title=title,
        names=names,
        taken=len(table.players),
        size=table.size,
    )
    return f"{seats} {terms_line(words, title_named(table.title), table.rules, table.pace)}"


def bad_rows_in_words(words: Translator, error: BadRows) -> list[str]:
    return [
        words._("Row {row}: {problem}", row=row, problem=problem_in_words(words, problem))
        for row, problem in error.problems
    ]


def change_notes(words: Translator, change: Change) -> list[str]:
    """What the host should know of one row of a list."""
    notes = {
        "moved": words._("This member has moved to {email}, which stays.", email=change.address),
        "removed": words._("You have removed this member."),
        "namesake": words._(
            "A member of this name is at {email}. If they have moved, change their address "
            "on the host's page.",
            email=change.address,
        ),
    }
    unknown = change.row.unknown_language
    language = words._("This server does not speak “{language}”.", language=unknown)
    return list(filter(None, (notes.get(change.what), unknown and language)))


def announcement_in_words(words: Translator, services: Services, news: Announcement) -> str:
    """Many chats read any text as Markdown, and each escapes it differently or not at all.

    So the signs that could make a link, a mention or an emphasis give way to their look-alikes.
    """
    plain = _announcement(words, services, news).translate(_LOOK_ALIKES)
    return re.sub(r"(?<=\w\.)(?=\w)|(?<=/)(?=/)", "\u200b", plain)


def _announcement(words: Translator, services: Services, news: Announcement) -> str:
    """It holds no link at all. Empty if it is no longer so."""
    store = services.store
    if news.topic == "open-table":
        offer = store.open_tables.get(news.about)
        if offer is None or offer.game or offer.title not in titles():
            return ""
        return words._("An open table. {table}", table=open_table_in_words(words, services, offer))
    if news.topic == "standings":
        season = store.seasons.get(news.about)
        lines = standings_of(services, news.about, _LINES_IN_CHAT)
        heading = words._(
            "Standings of {season}", season=sanitize_name(season.name) if season else ""
        )
        return "\n".join([heading, *(standing_in_words(words, each) for each in lines)])
    table = load_table(services, news.about)
    if news.topic == "result":
        scores = ", ".join(f"{line.name} {line.total}" for line in score_lines(words, table))
        return f"{full_name(table)}: {verdict(words, table)}" + (f" ({scores})" if scores else "")
    return (
        f"{full_name(table)}: {status_line(words, table, services.timezone)}"
        if awaited(table)
        else ""
    )
